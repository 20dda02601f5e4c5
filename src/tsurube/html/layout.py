"""What a reader sees of a page: the one walk for visible text, and the decisions behind it.

Style sheets are not read. What they would do is told from tags, inline styles and the class names
that the common frameworks share.
"""

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

import msgspec
from turbohtml import Element, Node, Text

from tsurube.html.markup import child_elements
from tsurube.patterns import pattern
from tsurube.words import squeeze

# Elements that a browser sets apart from the text around them.
BLOCKS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl
    dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main
    menu nav ol option p pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
# Elements whose content is not part of the running text.
UNSEEN = frozenset(
    """datalist head iframe noembed noframes rp rt script select style svg template textarea
    title""".split()  # noqa: SIM905
)
# The end of a line. It is white space to `squeeze`, and a character that pages don't use.
BREAK = "\x1e"

# Elements that take up room in a line but have no running text.
_OBJECTS = frozenset({"img", "input", "select", "textarea"})
_HIDING_STYLE = pattern(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING = frozenset({"hidden", "hide", "d-none", "is-hidden", "ng-hide", "invisible"})
_SHOWN_WHEN_WIDE = pattern(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
# The parser tests this selector in less time than Python takes to read one attribute.
_HIDDEN_BY_ATTRIBUTE = "[hidden], [style*=none i], [style*=hidden i]"
MAYBE_HIDDEN = ", ".join([_HIDDEN_BY_ATTRIBUTE, *(f".{name}" for name in sorted(_HIDING))])
# The browser's snapshot marks what was still hidden after the page's scripts had run.
_LEFT_HIDDEN = "[hidden=rendered]"
_GAP = pattern(r"\{\{|\$\{|<%|\{\w+\}|__\w+__|%\w+%")
# Markup that may begin or end in the middle of a word.
_IN_A_WORD = frozenset({"mark", "ruby", "rb", "wbr"})
_EMPHASIS = frozenset({"b", "strong", "i", "em", "u", "font"})
_HIGHLIGHT = pattern(r"(?i)hi(?:gh)?li(?:gh)?t|match|found|\b(?:hl|hit|keyword|term)\b")

Piece = tuple[str, Node]
"""Some text and the node that it comes from. See `pieces`."""


class Line(msgspec.Struct, frozen=True):
    """The text between two breaks, its text nodes, and the block that it stands in."""

    text: str
    nodes: list[Text]
    block: Element


def text(node: Node | Iterable[Node], without: Container[Element] | None = None) -> str:
    """The visible text in a node, or of a run of siblings. A space stands for each break.

    `without` names the elements to leave out, in place of those that `is_hidden` holds for. With
    `hidden_in` for a whole list, that is quicker than asking again in every record.
    """
    if type(node) is Text:
        return " ".join(node.data.split())
    return " ".join("".join(_parts(node, without, None)).split())


def lines(node: Node | Iterable[Node], without: Container[Element] | None = None) -> list[str]:
    """The visible text in a node, a block at a time."""
    whole = "".join(_parts(node, without, None))
    return list(filter(None, map(squeeze, whole.split(BREAK))))


def placed_lines(element: Element, *, hidden_blocks: bool = False) -> list[Line]:
    """The same lines, each with its place in the tree.

    With `hidden_blocks`, blocks that a click would show, such as closed tabs, are read too.
    """
    without = {one for one in hidden_in(element) if not (hidden_blocks and one.tag in BLOCKS)}
    found: list[Line] = []
    blocks = [element]
    parts: list[str] = []
    nodes: list[Text] = []
    for shown, node in [*pieces(element, without), (BREAK, element)]:
        if type(node) is Element and shown == BREAK:
            if nodes:
                found.append(Line(squeeze("".join(parts)), nodes, blocks[-1]))
            parts, nodes = [], []
            if node == blocks[-1]:
                blocks.pop()
            else:
                blocks.append(node)
        else:
            parts.append(shown)
            if type(node) is Text and not shown.isspace():
                nodes.append(node)
    return found


def pieces(node: Node | Iterable[Node], without: Container[Element] | None = None) -> list[Piece]:
    """What is visible in a node, or of a run of siblings, in reading order. A piece is one of:

    - `(data, text node)`, with its white space as written;
    - `(BREAK, block)`, once where a block opens and once where it closes;
    - `(" ", inline element)`, where it touches the element before it but is another word;
    - `("", element)` for a picture or a form's control.

    The node itself is read even if it is hidden. `without` is as for `text`.
    """
    sources: list[Node] = []
    return list(zip(_parts(node, without, sources), sources, strict=True))


def _parts(
    node: Node | Iterable[Node], without: Container[Element] | None, sources: list[Node] | None
) -> list[str]:
    nodes = node.children if isinstance(node, Node) and type(node) is not Text else node
    if isinstance(nodes, Node):
        nodes = (nodes,)
    if without is None and isinstance(node, Node):
        without = hidden_in(node)
    elif without is None:
        nodes = tuple(nodes)
        tops = [top for top in nodes if type(top) is Element]
        without = set(filter(is_hidden, tops)).union(*map(hidden_in, tops))
    parts: list[str] = []
    _walk(nodes, without, parts, sources)
    return parts


def _walk(
    nodes: Iterable[Node], without: Container[Element], parts: list[str], sources: list[Node] | None
) -> None:
    """Add to `parts`, and to `sources` the node that each comes from, if that is wanted."""
    # The parser caps nesting at 512 levels, as browsers do, so one frame a level is safe.
    touched = None
    for node in nodes:
        if type(node) is Text:
            parts.append(node.data)
            touched = None
        elif type(node) is not Element or node in without:
            continue
        elif (tag := node.tag) in BLOCKS:
            parts.append(BREAK)
            if sources is not None:
                sources.append(node)
            _walk(node.children, without, parts, sources)
            parts.append(BREAK)
            touched = None
        elif tag in _OBJECTS:
            parts.append("")
        else:
            if tag not in UNSEEN and ((children := node.children) or tag == "wbr"):
                if touched is not None and stand_apart(touched, node):
                    parts.append(" ")
                    if sources is not None:
                        sources.append(node)
                _walk(children, without, parts, sources)
                touched = node
            continue
        if sources is not None:
            sources.append(node)


def stand_apart(left: Element, right: Element) -> bool:
    """Whether two inline elements with no text between them show two words.

    Style sheets set `<span>2</span><span>eggs</span>` apart. But `<b>gar</b><b>den</b>` is one
    word that a search has highlighted in two goes, and `<span>$</span><span>5</span>` one price.
    """
    before, after = left.text, right.text
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return False
    if left.tag in _IN_A_WORD or right.tag in _IN_A_WORD:
        return False
    classes = left.attr("class"), right.attr("class")
    if any(names and _is_highlight(names) for names in classes):
        return False
    if before[-1].isdigit() and after[0].isdigit():
        return True
    alike = left.tag == right.tag and classes[0] == classes[1]
    return not (alike and (left.tag in _EMPHASIS or len(before) == len(after) == 1))


def is_hidden(element: Element) -> bool:
    """Whether the element's own markup hides it: an attribute, an inline style or a class."""
    return is_surely_hidden(element) or hides(element.attr("class") or "")


def is_shown(element: Element) -> bool:
    """Whether neither the element nor anything around it is hidden."""
    suspect = element.closest(MAYBE_HIDDEN)
    while suspect and not is_hidden(suspect):
        parent = suspect.parent
        suspect = parent.closest(MAYBE_HIDDEN) if type(parent) is Element else None
    return suspect is None


def hidden_in(node: Node, *, by_class: bool = True) -> set[Element]:
    """The elements in a node that `is_hidden` holds for. One query is cheaper than asking each.

    A class is only a strong hint. Without `by_class`, just the surely hidden elements are given.
    """
    if by_class:
        return set(filter(is_hidden, node.select(MAYBE_HIDDEN)))
    return set(filter(is_surely_hidden, node.select(_HIDDEN_BY_ATTRIBUTE)))


def revealed(records: Sequence[Element]) -> list[Element]:
    """Those of a list's records that are shown, or that a script is only waiting to show.

    A script reveals a whole table, or the rows after the first few. But hidden rows between shown
    ones are their details or were filtered out, a hidden twin is for another size of screen, and a
    pattern with `{{gaps}}` is for the script to fill in. In a browser, scripts have had their turn.
    """
    hidden = {record for record in records if not is_shown(record)}
    if not hidden:
        return list(records)
    shown = [record for record in records if record not in hidden]
    texts = set(map(text, shown))
    widths = {len(child_elements(record)) for record in shown}
    at = {record: number for number, record in enumerate(records)}
    last_shown = {record.parent: at[record] for record in shown}
    mixed = {record.parent for record in hidden if at[record] < last_shown.get(record.parent, 0)}
    kept = set(shown)
    for record in records:
        if record in hidden and record.parent not in mixed and not record.closest(_LEFT_HIDDEN):
            own = text(record)
            fits = record.tag != "tr" or not widths or len(child_elements(record)) in widths
            if own and fits and own not in texts and not _GAP.search(own):
                kept.add(record)
                texts.add(own)
    return [record for record in records if record in kept]


def is_surely_hidden(element: Element) -> bool:
    """Whether more than a class hides an element."""
    if element.attr("hidden") is not None:
        return True
    style = element.attr("style")
    return bool(style and _HIDING_STYLE.search(style))


def hides(classes: str) -> bool:
    """Whether classes hide an element on a wide screen, by the common style sheets' conventions."""
    return not _HIDING.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes)


@lru_cache(1024)
def _is_highlight(classes: str) -> bool:
    return bool(_HIGHLIGHT.search(classes))
