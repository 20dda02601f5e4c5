"""Follow a pager to its real end."""

import logging
import re
from collections.abc import AsyncGenerator

import msgspec
from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.html import Tree, fold, lines, text
from tsurube.pager import Next, find_next
from tsurube.pager.address import address
from tsurube.records import Listing, Record, find_records
from tsurube.request import Request
from tsurube.searching.form import search_forms
from tsurube.searching.repeats import Repeats
from tsurube.searching.verdict import echoed, stands_in
from tsurube.searching.visit import Answer, Visit, read_page
from tsurube.web.news import News, without_digits
from tsurube.web.response import Response
from tsurube.words import vocabulary

log = logging.getLogger(__name__)

# Over half an hour at the default pace; a pager that goes on longer is making pages up.
MAX_PAGES = 2000
# Even an exact total may count a few records that the site then hides or folds together.
_NEARLY_ALL = 0.9
# Characters before a number: room for "aproximadamente ". What follows one is shorter: "件程度".
_HEDGE_REACH = 18
_SMALLEST_PAGE = 3
_LOOP = "its pager goes round in a loop."


class ResultPage(msgspec.Struct, frozen=True):
    """A page's new records. `cut` says why the results end here though there may be more."""

    response: Response
    records: list[Record]
    more: bool = False
    cut: str | None = None
    note: str | None = None


async def result_pages(visit: Visit, answer: Answer) -> AsyncGenerator[ResultPage, None]:
    """Each page, fetched only when it is asked for."""
    session, page, listing = visit.session, answer.page, answer.listing
    records, repeats, forgetful = listing.records, None, False
    count, total, stating = 0, 0, page
    for number in range(1, MAX_PAGES + 1):
        count += len(records)
        if listing.total:  # Sites refine an estimate as the pages go by.
            total, stating = listing.total, page
        has_pager = listing.records and not listing.single_item
        following = await session.find_next(page, number) if has_pager else None
        # A last page may lead to itself or to the first, but so does a pager that is broken.
        ended_short = repeats.ended_short if repeats else count < _SMALLEST_PAGE
        seems_last = count == total if count <= total else ended_short
        if following is None:
            said = f"it states {total:,} results, but shows {count:,}." if total > count else None
            # A short last page is the pager's real end, whatever the total counts.
            if has_pager and not seems_last and _leads_to_itself(page, number):
                yield ResultPage(page, records, cut=_LOOP)
            elif (
                not ended_short
                and count < _NEARLY_ALL * total
                and _is_exact(total, stating, answer)
            ):
                yield ResultPage(page, records, cut=said)
            else:
                yield ResultPage(page, records, note=said)
            return
        log.info("page %d has %d records; next: %s", number, len(records), following.label)
        if not session.can_follow(following):
            yield ResultPage(page, records, cut="its pager needs JavaScript. Pass --browser.")
            return
        if number == MAX_PAGES:
            cut = f"stopped at the limit of {MAX_PAGES:,} pages. Narrow the query."
            yield ResultPage(page, records, cut=cut)
            return
        yield ResultPage(page, records, more=True)
        repeats = repeats or Repeats(records)
        hints = replace(answer.hints, rule=listing.rule, selector=None, known=())
        before, whole = page, _with_query(following, answer.page)
        page = await session.follow(before, whole if whole and forgetful else following)
        listing = read_page(page, hints)
        # A site may keep the query in its session, so a link without it is tried as it is first.
        if whole and number == 1 and not echoed(replace(answer, listing=listing)):
            again = await session.follow(before, whole)
            other = find_records(again.tree, hints) if again.status == 200 else Listing()
            if forgetful := _texts(other) not in ([], _texts(answer.listing), _texts(listing)):
                page, listing = again, other
        # Pinned records repeat on every page, and a new record pushes an old one over the edge.
        new = repeats.new(listing.records)
        if page.missed and (new is None or not listing.records):
            raise page.missed
        _check_later_page(page, listing, answer, short=total > count)
        if new is None:
            yield ResultPage(page, [], cut=None if seems_last or following.enlarges else _LOOP)
            return
        records = new


def _with_query(following: Next, first: Response) -> Next | None:
    """A link that has only a page number, with the first page's query put back in."""
    request, query = following.request, first.url.partition("?")[2]
    if not (request and request.method == first.request.method == "GET"):
        return None
    here, there = address(first.request), address(request)
    if here.path != there.path or here.positions or not here.parameters:
        return None
    if not there.positions or len(there.parameters) > len(there.positions):
        return None
    url = f"{request.url}{'&' if '?' in request.url else '?'}{query}"
    return replace(following, request=Request("GET", url))


def _texts(listing: Listing) -> list[str]:
    return [record.text for record in listing.records]


def _leads_to_itself(page: Response, number: int) -> bool:
    """The pager passes over a "next" that leads to the page itself, unless it has no address."""
    following = find_next(Tree(page.body, None, page.charset), page=number)
    if not (following and following.request and page.tree.link(following.request.url) == page.url):
        return False
    # Beside "page 2 of 2", that is how a last page looks.
    beside = re.findall(r"\d{1,9}", text(following.element.parent or following.element))
    return len(beside) < 2 or max(map(int, beside)) != number


def _is_exact(total: int, page: Response, first: Answer) -> bool:
    """Whether a page states a total with no "about" by it, and not as the form's page did."""
    number = r"[,. ']?".join(f"{total:,}".split(","))
    around = rf".{{0,{_HEDGE_REACH}}}(?<!\d){number}(?!\d).{{0,{_HEDGE_REACH // 3}}}"
    new = set(lines(page.tree.body)).difference(lines(first.opened.page.tree.body))
    places = [place for line in new for place in re.findall(around, fold(line))]
    hedges = vocabulary("totals")["estimate"]
    return bool(places) and not any(map(hedges.find, places))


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
