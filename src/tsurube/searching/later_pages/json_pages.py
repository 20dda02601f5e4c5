"""Turn the pages of a JSON or XML reply, even if it doesn't say how to ask for them.

A feed or a bare array with ten results is far more often a first page than a whole list. So the
usual names of a page number and an offset are tried, and one counts if the server heeds it.
"""

import logging
from collections.abc import Iterator

from tsurube.errors import SiteError
from tsurube.pager import Next
from tsurube.pager.replies import next_in_json
from tsurube.payloads.turning import with_values
from tsurube.records import Hints, Listing
from tsurube.searching.first_page.visit import read_page
from tsurube.searching.later_pages.lost_query import texts_of
from tsurube.web.response import Response
from tsurube.web.visitor import Visitor

log = logging.getLogger(__name__)

_USUAL_SIZES = frozenset((10, 12, 15, 16, 20, 24, 25, 30, 32, 36, 40, 48, 50, 60, 64, 75))
# Above those, page sizes are multiples of this.
_LARGE_STEP = 50


def stated_next(page: Response, listing: Listing) -> Next | None:
    """The way on that a reply, its Link header or its request shows."""
    found, links = listing.item_list, ", ".join(page.headers.all("Link"))
    return next_in_json(page.tree, found, page.request, links) if found else None


def may_go_on(page: Response, listing: Listing, hints: Hints) -> bool:
    """Whether a search's reply is as long as a page, and doesn't say that it is the whole list."""
    if not (listing.item_list and page.is_json and _is_unsaid(listing)):
        return False
    count, size = len(listing.item_list.items), listing.item_list.said.size
    is_full = count >= size if size else count in _USUAL_SIZES or count % _LARGE_STEP == 0
    return bool(count) and is_full and bool(hints.query)


async def read_later(
    session: Visitor, page: Response, before: Response, earlier: Listing, hints: Hints, second: bool
) -> tuple[Response, Listing]:
    """The page that came after `before`, or another if the `second` was only the first again."""
    if page.status == 404 and _is_unsaid(earlier):  # Nothing had promised this page.
        return page, Listing(says_empty=True)
    listing = read_page(page, hints)
    is_repeat = second and before.is_json and texts_of(listing) == texts_of(earlier)
    if is_repeat and (following := await guess_next(session, before, earlier)):
        page = await session.follow(before, following)
        return await read_later(session, page, before, earlier, hints, second=False)
    return page, listing


async def guess_next(session: Visitor, page: Response, listing: Listing) -> Next | None:
    """The way to the second page, which may be empty. None if no usual parameter is heeded."""
    first, hints = texts_of(listing), Hints(rule=listing.rule)

    def way(name: str, value: int) -> Next:
        return Next(with_values(page.request, {name: value}), f"{name}={value}", page.tree.body)

    async def texts_at(name: str, value: int) -> list[str] | None:
        log.info("trying %s=%d for more records", name, value)
        try:
            later = await session.follow(page, way(name, value))
            return [] if later.status == 404 else texts_of(read_page(later, hints))
        except SiteError as error:
            log.info("%s", error)
            return None

    for name, later, starts in _guesses(len(listing.item_list.items) if listing.item_list else 0):
        found = await texts_at(name, later)
        if found is None or (found and set(found) <= set(first)):
            continue
        # It turns pages only if its first value brings the first page again.
        for start, second in starts:
            if await texts_at(name, start) == first:
                return way(name, second)
    return None


def _guesses(count: int) -> Iterator[tuple[str, int, list[tuple[int, int]]]]:
    """A name, a value that is surely beyond the first page, and those of the first two pages."""
    for name in ("page", "paged"):
        yield name, 2, [(1, 2), (0, 1)]
    for name in ("offset", "start", "from", "skip", "startIndex"):
        yield name, count, [(1, count + 1), (0, count)]
    yield "startRecord", count + 1, [(1, count + 1)]


def _is_unsaid(listing: Listing) -> bool:
    said = listing.item_list.said if listing.item_list else None
    return said is not None and said.total is None and said.more is None and said.pages is None
