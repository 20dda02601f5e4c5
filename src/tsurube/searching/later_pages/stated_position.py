"""Where a page of results says that it stands in its list: "Page 3 of 40", "21-30"."""

import re

import msgspec

from tsurube.html import Element, Tree, fold, lines, text
from tsurube.records import Listing
from tsurube.words import vocabulary

# A line longer than this is prose, or holds the records themselves.
_MAX_LINE = 80
_PAGE_OF = r"(?P<word>[^\W\d]+)\.?:? ?(?P<page>\d{1,5}) ?(?P<of>/|[^\W\d]+) ?(?P<last>\d{1,6})"
_OF_PAGES = r"(?P<page>\d{1,5}) ?/ ?(?P<last>\d{1,6}) ?(?P<word>[^\W\d]+)"
_RANGE = r"(?<![\d.,/-])(\d{1,6}) ?(?:[-–—~〜]|[^\W\d]{1,3}) ?(\d{1,6})(?![\d/-])"


class StatedPosition(msgspec.Struct, frozen=True):
    """Each part is None where the page doesn't say it."""

    page: int | None = None
    last_page: int | None = None
    first_record: int | None = None


def stated_position(tree: Tree, listing: Listing) -> StatedPosition:
    if not listing.elements:
        return StatedPosition()
    words, of = vocabulary("answers")["page"], vocabulary("records")["of"]
    page = last = first = None
    for line in _lines_beside(tree, listing):
        found = [*re.finditer(_PAGE_OF, line), *re.finditer(_OF_PAGES, line)]
        for said in (one for one in found if one["word"] in words):
            joint = said.groupdict().get("of") or "/"
            if joint == "/" or joint in of:
                page, last = int(said["page"]), int(said["last"])
        for low, high in re.findall(_RANGE, line):
            if int(high) - int(low) + 1 == len(listing.records) > 2 and not 1900 < int(low) < 2100:
                first = int(low)
    return StatedPosition(page, last, first)


def pages_offered(control: Element) -> int:
    """The highest page number that is linked to beside a pager's control."""
    for around in (control.parent, control.parent and control.parent.parent):
        links = around.select("a[href]") if isinstance(around, Element) else []
        numbers = [int(shown) for link in links if re.fullmatch(r"\d{1,3}", shown := text(link))]
        # Page numbers come in a row. Years, and the sizes of a page, don't start this low.
        row = [n for n in numbers if n - 1 in numbers or n + 1 in numbers]
        if row:
            return max(row)
    return 0


def _lines_beside(tree: Tree, listing: Listing) -> list[str]:
    """The short texts with a digit that stand outside the records."""
    inside = {element for record in listing.elements for element in record}
    found, waiting = [], [tree.body]
    holders = {around for element in inside for around in element.ancestors}
    while waiting:
        element = waiting.pop()
        if element in holders:
            children = element.children
            waiting += [c for c in children if isinstance(c, Element) and c not in inside]
            found.append(" ".join(c.text for c in children if not isinstance(c, Element)))
        else:
            found += lines(element)
    return [fold(line) for line in found if len(line) < _MAX_LINE and re.search(r"\d", line)]
