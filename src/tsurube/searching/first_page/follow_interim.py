"""From the page that a form brought, go on to the results that it only leads to."""

import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from tsurube.errors import BlockedError, ScriptError
from tsurube.html import fold
from tsurube.records import Hints, Listing, find_records
from tsurube.request import Request
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.searching.to_form.terms import find_gate, pass_gate
from tsurube.web.obstacles import check_status, obstacle
from tsurube.web.response import Response
from tsurube.web.visitor import Visitor

if TYPE_CHECKING:
    from tsurube.searching.later_pages.paging import ResultPage

log = logging.getLogger(__name__)

# Terms, a "please wait" and a page of counts.
_MAX_PAGES_BETWEEN = 3
_PLAINLY_A_LIST = 20
Pages = AsyncGenerator["ResultPage", None]


class Reached(msgspec.Struct, frozen=True):
    """`lists` is how many lists the results are in, and `agreed` that terms were passed."""

    page: Response
    listing: Listing
    lists: int = 1
    agreed: bool = False


async def go_on(session: Visitor, first: Reached, hints: Hints, nth: int = 0) -> Reached:
    """The first page of results. Where a page of counts leads to several lists, that of the nth."""
    at = first
    for _ in range(_MAX_PAGES_BETWEEN):
        if _shows_query(at.listing, hints) or len(at.listing.records) > _PLAINLY_A_LIST:
            break
        if not (following := await _step(session, at, hints, nth)):
            break
        at = following
    return at


async def _step(session: Visitor, at: Reached, hints: Hints, nth: int) -> Reached | None:
    from tsurube.searching.first_page import interim_pages  # Slow to import, seldom needed.

    page, listing = at.page, at.listing

    def on(following: Response, **changes: object) -> Reached:
        check_status(following)
        return replace(at, page=following, listing=find_records(following.tree, hints), **changes)

    # The clauses of some terms may pass for records, but they lead nowhere.
    if not (at.agreed or listing.says_empty or any(record.url for record in listing.records)):
        gate = find_gate(page.tree, has_search=bool(search_forms(page.tree)))
        if gate and not (hints.before and find_gate(hints.before, has_search=True)):
            return on(await pass_gate(session, page, gate), agreed=True)
    counts = (
        interim_pages.counts(page.tree, listing, hints.before, hints.query) if at.lists == 1 else []
    )
    if nth < len(counts):
        log.info('following "%s"', counts[nth].name)
        if following := await session.click(page, counts[nth].link):
            return on(following, lists=len(counts))
        raise ScriptError(f"{page.url} needs JavaScript to list what it counts. Pass --browser.")
    if (
        listing.records
        or listing.says_empty
        or isinstance(obstacle(page, before=hints.before, own=hints.query), BlockedError)
    ):
        return None
    step = interim_pages.forwarded(page)
    # With no count beside it, "View list" may be the bestsellers'.
    if not step and listing.total and hints.before:
        step = interim_pages.listed(page, hints.before)
    if step:
        following = await session.act(page, step)
        return on(following) if following.status == 200 else None
    return await _framed(session, at, hints, interim_pages.frames(page))


async def _framed(
    session: Visitor, at: Reached, hints: Hints, frames: list[Request]
) -> Reached | None:
    """The results in one of a page's frames. A frame may hold a menu instead, or adverts."""
    empty = None
    for request in frames:
        inner = await session.act(at.page, request)
        listing = find_records(inner.tree, hints) if inner.status == 200 else Listing()
        if _shows_query(listing, hints):
            return replace(at, page=inner, listing=listing)
        if listing.says_empty and not empty:
            empty = replace(at, page=inner, listing=listing)
    return empty


def _shows_query(listing: Listing, hints: Hints) -> bool:
    shown = fold(" ".join(record.text for record in listing.records[:5]))
    is_list = len(listing.records) > 1 or any(record.url for record in listing.records)
    return is_list and any(fold(typed) in shown for typed in hints.query)


async def in_turn(first: Pages, count: int, later: Callable[[int], Awaitable[Pages]]) -> Pages:
    """The pages of several lists as if they were one's. A record in two of them comes once."""
    seen: set[tuple[str | None, str]] = set()
    cut = None
    for nth in range(count):
        own = set()
        async with aclosing(await later(nth) if nth else first) as pages:
            async for page in pages:
                own |= {(record.url, record.text) for record in page.records}
                new = [record for record in page.records if (record.url, record.text) not in seen]
                cut = cut or page.cut
                more = page.more or (nth < count - 1 and not page.scripted)
                yield replace(page, records=new, more=more, cut=None if more else cut)
        seen |= own
