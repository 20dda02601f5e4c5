"""Follow a pager to its real end."""

import logging
from collections.abc import AsyncGenerator

import msgspec
from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.records import Listing, Record
from tsurube.sites.offered import search_forms
from tsurube.sites.verdict import stands_in
from tsurube.sites.visit import Answer, Visit, read_page
from tsurube.web.news import News, without_digits
from tsurube.web.response import Response

log = logging.getLogger(__name__)

# Over half an hour at the default pace; a pager that goes on longer is making pages up.
MAX_PAGES = 2000


class ResultPage(msgspec.Struct, frozen=True):
    """A page's new records. `cut` says why the results end here though there are more."""

    response: Response
    records: list[Record]
    more: bool
    cut: str | None = None
    stated: int | None = None
    """On the last page, the site's own total if that was higher. It may be a mere estimate."""


async def result_pages(visit: Visit, answer: Answer) -> AsyncGenerator[ResultPage, None]:
    """Each page, fetched only when it is asked for."""
    session, page, listing = visit.session, answer.page, answer.listing
    records, count = listing.records, 0
    seen_pages, seen_records = {_print(records)}, set[int]()
    for number in range(1, MAX_PAGES + 1):
        count += len(records)
        seen_records.update(hash((r.url, r.text)) for r in records if r.url)
        has_pager = listing.records and not listing.single_item
        following = await session.find_next(page, number) if has_pager else None
        if following is None:
            yield ResultPage(page, records, False, stated=_unmet(answer.listing.total, count))
            return
        log.info("page %d has %d records; next: %s", number, len(records), following.label)
        if not session.can_follow(following):
            yield ResultPage(page, records, False, "its pager needs JavaScript. Pass --browser.")
            return
        if number == MAX_PAGES:
            cut = f"stopped at the limit of {MAX_PAGES:,} pages. Narrow the query."
            yield ResultPage(page, records, False, cut)
            return
        yield ResultPage(page, records, True)
        to_itself = following.request == page.request
        page = await session.follow(page, following)
        total, rule, before = listing.total, listing.rule, listing.records
        listing = read_page(page, replace(answer.hints, rule=rule, selector=None, known=()))
        if page.missed and (not listing.records or _print(listing.records) in seen_pages):
            raise page.missed
        _check_later_page(page, listing, answer, short=(total or 0) > count)
        if _print(listing.records) in seen_pages:
            # The last page often leads to itself or back to the first. The first never should.
            stuck = total > count if total is not None else number == 1 and not to_itself
            yield ResultPage(page, [], False, "its pager goes round in a loop." if stuck else None)
            return
        seen_pages.add(_print(listing.records))
        grown = _print(listing.records[: len(before)]) == _print(before)
        records = listing.records[len(before) :] if grown else listing.records
        # Pinned records repeat on every page, and a new record pushes an old one over the edge.
        records = [r for r in records if hash((r.url, r.text)) not in seen_records]


def _unmet(total: int | None, count: int) -> int | None:
    return total if total and total > count else None


def _print(records: list[Record]) -> int:
    """A link's query may hold a token that is new on every request."""
    return hash(tuple(((record.url or "").partition("?")[0], record.text) for record in records))


def _check_later_page(page: Response, listing: Listing, first: Answer, short: bool) -> None:
    """A page that isn't like the ones before is either past the end or no result page at all."""
    if listing.records and not listing.reinferred:
        return
    if blocked := stands_in(page, listing, first):
        raise blocked
    news = News(page.tree, first.opened.page.tree, first.typed.values())
    columns = {name for record in first.listing.records for name in record.fields}
    if listing.records:
        alike = 2 * len(columns & listing.records[0].fields.keys()) > len(columns)
    else:
        # Past the end, a page has the frame of those before it and nothing else to say.
        silent = set(map(without_digits, news.lines)) <= set(
            map(without_digits, first.news().lines)
        )
        alike = listing.says_empty or (not short and silent and bool(search_forms(page.tree)))
    if not alike:
        raise SiteError(f"{page.url} is unlike the result pages before it, so paging stopped.")
