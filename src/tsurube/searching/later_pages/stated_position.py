"""Where a page stands in its list, by its own words ("Page 3 of 40"), its pager or its ranks."""

import re

import msgspec

from tsurube.html import Element, Tree, fold, is_shown, lines, text
from tsurube.pager.address import address, is_offset, is_position
from tsurube.pager.controls import find_labelled
from tsurube.pager.numbers import Row, find_rows
from tsurube.records import Listing
from tsurube.request import Request
from tsurube.web.response import Response
from tsurube.words import vocabulary

# A line longer than this is prose, or holds the records themselves.
_MAX_LINE = 80
_MAX_PAGE = 1000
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


def marked_page(tree: Tree) -> int | None:
    """The page that its pager marks as the current one, if all its rows of numbers agree."""
    rows = find_rows([click for click in find_labelled(tree.body) if click.meaning], None)
    marked = {row.current for row in rows if row.shown and _counts_pages(row)}
    return marked.pop() if len(marked) == 1 else None


def _counts_pages(row: Row) -> bool:
    """A row of ranges, of years or of page sizes does not."""
    numbers = {click.span[0] for click in row.clicks if click.span[0] == click.span[1]}
    current = row.current or 0
    return current < _MAX_PAGE and not numbers.isdisjoint((current - 1, current + 1))


def links_far_ahead(page: Response, number: int, count: int, size: int) -> bool:
    """Whether a page links to one of its own list that lies well beyond those that were read.

    `number` pages of `size` have brought `count` records. A pager may offer one page too many.
    """
    here = address(page.request)
    search = {pair for pair in here.parameters if not is_position(pair[0])}
    for link in page.tree.body.select("a[href*='='], a[href*='page' i]"):
        written = link.attr("href") or ""
        if not any(key in written for key, _ in here.positions):
            continue
        there = address(Request("GET", page.tree.link(written) or ""))
        if there.path != here.path or not search <= there.parameters:
            continue
        for key, position in there.positions:
            own = dict(here.positions).get(key)
            if own is None or own > (count + 1 if is_offset(key) else number):
                continue  # It is an id, which says nothing of how far the list goes.
            limit = count + size + 1 if is_offset(key) else number + 1
            if position > limit and is_shown(link):
                return True
    return False


def ranks_jump(first: Listing, latest: Listing, before: int) -> bool:
    """Whether records that are numbered from 1 have come to a higher number than they should."""
    rank = _first_rank(latest) if _first_rank(first) == 1 else None
    return rank is not None and rank > before + len(latest.records)


def _first_rank(listing: Listing) -> int | None:
    """The number before the first record, if those after it count on from it."""
    leads = [re.match(r"\W?(\d{1,6})\b", record.text) for record in listing.records]
    ranks = [int(lead[1]) for lead in leads if lead]
    if ranks and ranks == list(range(ranks[0], ranks[0] + len(leads))):
        return ranks[0]
    around = listing.elements[0][0].parent if listing.elements and listing.elements[0] else None
    if not isinstance(around, Element) or around.tag != "ol":
        return None
    start = around.attr("start") or "1"
    return int(start) if start.isdecimal() and len(start) < 8 else None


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
