"""What tags, classes and ids say about an element, whatever the site."""

import re
from functools import lru_cache
from weakref import WeakKeyDictionary

from tsurube.html import Element, Tree, is_hidden

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LIST_TAGS = frozenset({"ul", "ol", "table", "tbody"})
CELLS = frozenset({"td", "th"})
RESULT_WORDS = frozenset(
    "result results hit hits searchresult searchresults resultlist hitlist serp treffer".split()  # noqa: SIM905
)
ITEM_WORDS = frozenset(
    """item items product products record records entry entries post posts listing listings card
    book books doc document documents article topic thread offer tile teaser""".split()  # noqa: SIM905
)

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]*")
# Generated names (`sc-bdVaJa`, `kXzQpw`) change with every build of a site.
_GENERATED = re.compile(r"^(?:css|sc|jsx|svelte|ng)-|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]|[a-z][A-Z]$")
# Classes with these words differ between the records of one list, or say only how it is laid out.
_PASSING = frozenset(
    """odd even first last alt alternate alternating active selected current open closed new unread
    read visited hover focus has is no not with without clearfix clear cf left right center flex
    hidden visible dark light sticky featured""".split()  # noqa: SIM905
)
_STRIPES = ("oddrow", "evenrow", "oddline", "evenline", "altrow", "rowodd", "roweven")
_HIDING = frozenset({"hidden", "hide", "d-none", "is-hidden", "ng-hide", "invisible"})
_FOR_SCREEN_READERS = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible"}
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
# A page has a few hundred class attributes; the next page of the site has the same ones.
_REMEMBERED = 4096
_hidden: WeakKeyDictionary[Tree, frozenset[Element]] = WeakKeyDictionary()


@lru_cache(_REMEMBERED)
def name_words(names: str) -> tuple[str, ...]:
    """The words in class names or ids: `searchResult__item` has three."""
    return tuple(map(str.lower, _WORD.findall(names)))


def lasting_names(names: str) -> tuple[str, ...]:
    """Those of some class names that other records and later pages can be expected to share."""
    return tuple(filter(_lasts, names.split()))


@lru_cache(_REMEMBERED)
def _lasts(name: str) -> bool:
    return (
        bool(_PLAIN_NAME.fullmatch(name))
        and _PASSING.isdisjoint(name_words(name))
        and not _GENERATED.search(name)
        and not name.startswith(_STRIPES)
    )


@lru_cache(_REMEMBERED)
def kind_of(tag: str, classes: str | None) -> str:
    """A tag with its first lasting class, as in CSS."""
    name = next(filter(_lasts, classes.split()), None) if classes else None
    return f"{tag}.{name}" if name else tag


def hides(classes: str) -> bool:
    """Whether classes hide an element by the conventions of the common style sheets."""
    return not _HIDING.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes)


def is_for_screen_readers(classes: str) -> bool:
    return not _FOR_SCREEN_READERS.isdisjoint(classes.split())


def child_elements(element: Element) -> list[Element]:
    return [child for child in element.children if type(child) is Element]


def hidden_elements(tree: Tree) -> frozenset[Element]:
    """The elements that their own markup hides. One query is cheaper than asking each."""
    if tree not in _hidden:
        suspects = tree.body.select("[hidden], [style*=none i], [style*=hidden i]")
        _hidden[tree] = frozenset(filter(is_hidden, suspects))
    return _hidden[tree]
