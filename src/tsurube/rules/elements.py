"""The one way of reading an element for a value: whole, a line at a time, or a node at a time.

It adds to the walk of `html.layout` what sets a value apart from running text: words for screen
readers and the names of icons are left out, and raised cents and footnotes are understood.
"""

from collections.abc import Callable, Container, Sequence

import msgspec

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text
from tsurube.html.layout import BREAK, Piece, hidden_in, pieces
from tsurube.patterns import pattern
from tsurube.rules.raised import RAISED, lowered, may_have_cents

# Text that is shown but is no value: a word for screen readers, or the name of an icon.
NO_VALUE = (
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .element-invisible, "
    ".a11y, [class*=isuallyHidden], .material-symbols-outlined, :is(i, span)[class*=icons]"
)
_NOT_PLAIN = UNSEEN | {"sup"}
_ICON_NAME = pattern(r"\s*[a-z_]+\s*")


class Passage(msgspec.Struct, frozen=True, eq=False, gc=False):
    """A line or an element's whole text, with its text nodes and the element that it is from."""

    text: str
    nodes: list[Text]
    element: Element
    run: Sequence[Node] = ()
    """For a line, the element's children that it was read from. Several lines may share them."""
    is_own: bool = True
    """False if it is the line of a block further in, as that of the `p` in `<a><p>…</p></a>`."""


def unread_in(node: Node) -> set[Element]:
    """The elements in a node whose text is part of no value."""
    return hidden_in(node).union(filter(is_no_value, node.select(NO_VALUE)))


def is_no_value(element: Element) -> bool:
    """Whether a match of `NO_VALUE` is indeed none."""
    if element.matches("[class*=icons], [class*=symbols]"):
        return bool(_ICON_NAME.fullmatch(element.text))
    # Words for screen readers with no other text beside them say what an icon shows.
    parent = element.parent
    if parent is None or element.closest("a, button, label"):
        return True
    return len(parent.text.strip()) > len(element.text.strip())


def value_text(element: Element, unread: Container[Element]) -> str:
    """All the text of an element, in one line."""
    if only := only_text(element, unread):
        return " ".join(only.data.split())
    return joined(all_lines(element, unread))


def only_text(element: Element, unread: Container[Element]) -> Text | None:
    """The one text in an element, if that is all. Most values are so, and need no walk."""
    while True:
        children: Sequence[Node] = element.children
        if len(children) > 1:
            children = [one for one in children if type(one) is not Text or not one.data.isspace()]
        if len(children) != 1:
            return None
        (only,) = children
        if type(only) is Text:
            return only
        if type(only) is not Element or only in unread or only.tag in _NOT_PLAIN:
            return None
        element = only


def joined(lines: list[Passage]) -> str:
    """Some lines as one."""
    texts = [lines[0].text] if lines else []
    for line in lines[1:]:
        # With only a space between them, 425 over 500 would read as one number.
        are_numbers = texts[-1][-1].isdigit() and line.text[0].isdigit()
        texts += ["; " if are_numbers else " ", line.text]
    return "".join(texts)


def all_lines(element: Element, unread: Container[Element]) -> list[Passage]:
    """The lines of an element and of the blocks in it."""
    return lines_of([element.children], element, unread)


def own_lines(
    element: Element,
    unread: Container[Element],
    *,
    by_node: bool = False,
    dividers: Container[Element] = (),
) -> list[Passage]:
    """The lines between an element's blocks and `dividers` or, `by_node`, between any children."""
    runs = runs_of(element, lambda child: by_node or child.tag in BLOCKS or child in dividers)
    return lines_of(runs, element, unread)


def runs_of(element: Element, divides: Callable[[Element], bool]) -> list[list[Node]]:
    """An element's children, in the runs between those that divide them."""
    runs: list[list[Node]] = [[]]
    for child in element.children:
        if type(child) is not Element or not divides(child):
            runs[-1].append(child)
        elif runs[-1]:
            runs.append([])
    return runs


def lines_of(
    runs: Sequence[Sequence[Node]], parent: Element, unread: Container[Element]
) -> list[Passage]:
    """The lines of some runs of one element's children. Blank ones are left out."""
    lines: list[Passage] = []
    has_raised = None
    for run in runs:
        if len(run) == 1 and type(only := run[0]) is Text:
            if text := " ".join(only.data.split()):
                lines.append(Passage(text, [only], parent, run))
        elif run:
            found = pieces(run, unread)
            if has_raised is None:
                has_raised = parent.select_one(RAISED) is not None
            own = _parted(found, parent, run)
            if has_raised or any(may_have_cents(line.text, line.nodes) for line in own):
                own = _parted(lowered(found, parent), parent, run)
            lines += own
    return lines


def _parted(found: list[Piece], parent: Element, run: Sequence[Node]) -> list[Passage]:
    """Pieces as lines. A block gives one break where it opens, and another where it closes."""
    lines = []
    texts: list[str] = []
    nodes: list[Text] = []
    inside = None
    for shown, node in found:
        if shown != BREAK:
            texts.append(shown)
            if type(node) is Text and shown and not shown.isspace():
                nodes.append(node)
            continue
        if nodes:
            lines.append(
                Passage(" ".join("".join(texts).split()), nodes, parent, run, inside is None)
            )
        texts, nodes = [], []
        if inside is None:
            inside = node
        elif node == inside:
            inside = None
    if nodes:
        lines.append(Passage(" ".join("".join(texts).split()), nodes, parent, run))
    return lines
