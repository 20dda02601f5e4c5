"""On a page known to list results: is a vague control the list's, or a record's or a widget's?"""

import re
from collections import Counter
from itertools import islice

from tsurube.html import Element, Tree, fold, text
from tsurube.pager.labels import read_label, read_spans

_ASIDE = (
    "aside, dialog, [class*=facet i], [id*=facet i], [class*=refine i], [class*=related i], "
    "[class*=recommend i], #sidebar, .sidebar, .filter, .filters"
)
_UNFOLDS = "[aria-expanded], [aria-haspopup], [data-toggle], [data-bs-toggle]"
_WIZARD = r"wizard|(?<![a-z])(?:steps?|tour)(?![a-z])|check.?out|survey|quiz|tutorial|onboard"
# A control has a wrapper or two of its own, and so has a list.
_WRAPPERS = 3
# Fewer or shorter items than these are the parts of one record, or the choices of a filter.
_FEWEST_RECORDS = 3
_SHORTEST_RECORD = 20  # In bytes of UTF-8, since a kanji says as much as three letters.
_SAMPLE = 8
# Like paragraphs are one text that "more" would show the rest of, and like cells are one record.
_PARTS = ("p", "td", "span")


def leads_on(tree: Tree, element: Element, names: str) -> bool:
    """Whether a bare "Next" is the list's. `names` are those around it and in its address."""
    if re.search(_WIZARD, names, re.IGNORECASE) or element.closest(f"{_ASIDE}, h1, h2, h3, h4"):
        return False
    return not is_a_title(tree, element)


def last_shown(tree: Tree, page: int) -> int | None:
    """Where the range of records ends, if the page states its own, as "11-20" on page 2."""
    spans = read_spans(fold(text(tree.body)))
    return next((z for a, z in spans if z > a and z == page * (z - a + 1)), None)


def is_aside(element: Element) -> bool:
    """Whether an element stands beside the results, among filters or suggestions."""
    return element.closest(_ASIDE) is not None


def ends_a_list(element: Element) -> bool:
    """Whether a control stands straight after a list of records, and unfolds nothing."""
    if element.matches(_UNFOLDS) or is_aside(element):
        return False
    for wrapper in (element, *islice(element.ancestors, _WRAPPERS)):
        near = islice(wrapper.previous_siblings, 4 * _SAMPLE)
        shown = (node for node in near if type(node) is Element and text(node))
        if before := [node for node in shown if not read_label(text(node))[0]]:
            return _is_a_list(before[:_SAMPLE], _WRAPPERS)
    return False


def _is_a_list(last_first: list[Element], depth: int) -> bool:
    """Whether some siblings are records, or the last of them holds records."""
    long = (e.tag for e in last_first if len(e.text.strip().encode()) >= _SHORTEST_RECORD)
    if any(n >= _FEWEST_RECORDS and tag not in _PARTS for tag, n in Counter(long).items()):
        return True
    kids = [node for node in last_first[0].children[-4 * _SAMPLE :] if type(node) is Element]
    return bool(depth and kids) and _is_a_list(kids[::-1][:_SAMPLE], depth - 1)


def is_a_title(tree: Tree, element: Element) -> bool:
    """A record may be called "Next". Then others have the same markup and a like address."""
    stem, markup = _stem(element), _markup(element)
    return element.tag == "a" and any(
        _stem(other) == stem and _markup(other) == markup and not read_label(other.text)[0]
        for other in tree.body.select("a[href]")
        if other.parent != element.parent
    )


def _stem(link: Element) -> str:
    href = (link.attr("href") or "").rstrip("/")
    return href[: max(href.rfind("/"), href.find("=")) + 1]


def _markup(link: Element) -> list[str]:
    around = [e for e in (link, *islice(link.ancestors, _WRAPPERS)) if type(e) is Element]
    # Rows are often striped by their classes, so only the nearest ones count.
    names = (f"{e.attr('class')} {e.attr('id')}" for e in around[:2])
    return [*(e.tag for e in around), *(re.sub(r"\d", "", name) for name in names)]
