"""Names that have moved to `html.markup` and `html.layout`."""

from weakref import WeakKeyDictionary

from tsurube.html import Element, Tree
from tsurube.html.layout import hidden_in, hides, is_for_screen_readers
from tsurube.html.markup import (
    CELLS,
    HEADINGS,
    ITEM_WORDS,
    LIST_TAGS,
    RESULT_WORDS,
    child_elements,
    kind_of,
    lasting_names,
    name_words,
)

__all__ = [
    "CELLS",
    "HEADINGS",
    "ITEM_WORDS",
    "LIST_TAGS",
    "RESULT_WORDS",
    "child_elements",
    "hidden_elements",
    "hides",
    "is_for_screen_readers",
    "kind_of",
    "lasting_names",
    "name_words",
]

_hidden: WeakKeyDictionary[Tree, frozenset[Element]] = WeakKeyDictionary()


def hidden_elements(tree: Tree) -> frozenset[Element]:
    """The elements that their own markup hides."""
    if tree not in _hidden:
        _hidden[tree] = frozenset(hidden_in(tree.body))
    return _hidden[tree]
