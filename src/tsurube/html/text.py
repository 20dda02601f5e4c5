"""Text as a reader sees it, and the one way in which texts are compared."""

import re
from unicodedata import normalize

from turbohtml import Element, Node, Text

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
# White space to `squeeze`, and a character that pages don't use.
_BREAK = "\x1e"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def is_hidden(element: Element) -> bool:
    """Whether the element's own markup hides it. Style sheets are not read."""
    if element.attr("hidden") is not None:
        return True
    style = element.attr("style")
    return bool(style and _HIDING_STYLE.search(style))


def squeeze(raw: str) -> str:
    """Collapse white space."""
    return " ".join(raw.split())


def fold(raw: str) -> str:
    """The form in which texts are compared: case, width and spacing make no difference."""
    return squeeze(raw.lower() if raw.isascii() else normalize("NFKC", raw).casefold())


def text(node: Node) -> str:
    """The visible text in a node. Blocks are set apart by a space; inline tags split nothing."""
    if type(node) is Text:
        return squeeze(node.data)
    parts: list[str] = []
    _collect(node, parts)
    return squeeze("".join(parts))


def lines(node: Node) -> list[str]:
    """The visible text in a node, a block at a time."""
    parts: list[str] = []
    _collect(node, parts)
    return list(filter(None, map(squeeze, "".join(parts).split(_BREAK))))


def _collect(node: Node, parts: list[str]) -> None:
    # The parser caps nesting at 512 levels, as browsers do, so one frame a level is safe.
    for child in node.children:
        if type(child) is Text:
            parts.append(child.data)
        elif type(child) is Element:
            tag = child.tag
            if tag in UNSEEN or is_hidden(child):
                continue
            if tag in BLOCKS:
                parts.append(_BREAK)
                _collect(child, parts)
                parts.append(_BREAK)
            else:
                _collect(child, parts)
