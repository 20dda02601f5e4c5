"""Follow a pager to its real end."""

import logging
import math
import re
from collections.abc import AsyncGenerator, Callable

import msgspec
from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.html import Element, Tree, text
from tsurube.pager import Next, find_next
from tsurube.records import Hints, Listing, Record, find_records
from tsurube.records.widening import Widening
from tsurube.searching.first_page.page_size import best_size, size_offers
from tsurube.searching.first_page.visit import read_page
from tsurube.searching.judging.echo import echoes
from tsurube.searching.judging.false_results import is_unchanged
from tsurube.searching.later_pages.continuity import is_alike, records_before, skips, steps_too_far
from tsurube.searching.later_pages.lost_query import (
    forgot_query,
    has_fallen,
    has_only_a_position,
    lists_the_same,
    texts_of,
    went_blank,
    with_other_words,
    with_query,
)
from tsurube.searching.later_pages.promoted import Promoted
from tsurube.searching.later_pages.repeats import Repeats
from tsurube.searching.later_pages.stated_position import (
    links_far_ahead,
    marked_page,
    pages_offered,
    ranks_jump,
    stated_position,
)
from tsurube.searching.later_pages.tally import Tally
from tsurube.web.response import Response
from tsurube.web.visitor import Visitor

log = logging.getLogger(__name__)

# Over half an hour at the default pace; a pager that goes on longer is making pages up.
MAX_PAGES = 2000
_LOOP = "its pager goes round in a loop."
_NO_WAY = "the way to its second page was not found."


class ResultPage(msgspec.Struct, frozen=True):
    """A page's new records. `cut` says why the results end here though there may be more."""

    response: Response
    records: list[Record]
    more: bool = False
    cut: str | None = None
    note: str | None = None
    scripted: bool = False
    """It is cut at a pager that a browser could follow."""


class Paging:
    """The pages that follow a first one. `tally` counts them as they come.

    With `pasted`, that first page was given by its address, and may be a later page of its list.
    `wanted` is how many records the caller means to read, which may be worth larger pages. With
    `widen`, a page may add columns to the rule. `newcomer` makes a visitor who has not searched.
    """

    def __init__(
        self,
        session: Visitor,
        page: Response,
        hints: Hints,
        listing: Listing,
        pasted: bool = False,
        wanted: float = 0,
        widen: Widening | None = None,
        newcomer: Callable[[], Visitor] | None = None,
    ) -> None:
        self._widen, self._newcomer = widen, newcomer
        self._session, self.hints, self._wanted = session, hints, wanted
        self.first, self.opening = page, listing
        self._page, self._listing = page, listing
        self._requests, self._forgetful, self._skipped = [page.request], False, False
        self._pasted, self._fell = pasted, False
        self._doubt: str | None = None
        self.may_go_on = False
        """The list is a reply as long as a page, with no word of its end and no way to more."""
        # The latest page that had records, its number, and how many records came before it.
        self._latest = page, listing, 1, 0
        self._control: Element | None = None
        self._repeats: Repeats | None = None
        self._promoted = Promoted(hints.query)
        self.tally = Tally(hints.before)
        self._passed = records_before(page, listing) if pasted else 0
        self.tally.count = self._passed

    async def pages(self) -> AsyncGenerator[ResultPage, None]:
        """Each page, fetched only when it is asked for."""
        tally, records = self.tally, self._promoted.sifted(self._listing.records)
        tally.add(self._listing, len(records), self._page.tree)
        number = 1 + self._passed // max(len(records), 1)
        for turns in range(MAX_PAGES):
            page, listing = self._page, self._listing
            has_pager = listing.records and not listing.single_item
            following = None
            if has_pager:
                self._latest = page, listing, number, tally.count - len(records)
                following = await self._session.find_next(page, number, listing.elements)
            if listing.item_list and has_pager and not (following or tally.has_all):
                from tsurube.searching.later_pages import json_pages  # Few lists are JSON.

                following = json_pages.stated_next(page, listing)
                if not (following or turns) and json_pages.may_go_on(page, listing, self.hints):
                    yield ResultPage(page, records, more=True)
                    following = await json_pages.guess_next(self._session, page, listing)
                    records, self.may_go_on = [], following is None
            scripted = following and not self._session.can_follow(following)
            if following is None or (scripted and tally.has_all):
                # A last page may lead to itself, but so does a pager that is broken.
                loops = has_pager and not tally.seems_last and _leads_to_itself(page, number)
                yield self._last(records, _LOOP if loops else None)
                return
            log.info("page %d has %d records; next: %s", number, len(records), following.label)
            if turns == MAX_PAGES - 1:
                limit = f"stopped at the limit of {MAX_PAGES:,} pages. Narrow the query."
                yield self._last(records, limit)
                return
            yield ResultPage(page, records, more=True)
            if not turns and await self._enlarge():
                self._repeats = Repeats(listing.records)
                records = self._promoted.sifted(self._repeats.new(self._listing.records) or [])
                self._repeats.moved = 0  # This was the first page again.
                tally.add(self._listing, len(records), self._page.tree)
                tally.sizes = [len(self._listing.records)]
                continue
            if following.refused or scripted:
                yield self._stopped_at(following)
                return
            self._control = following.element
            self._skipped |= steps_too_far(text(following.element), len(listing.records))
            if not await self._turn(following):
                yield self._last([], f"it forgot the query on page {number + 1}.")
                return
            # Pinned records repeat on every page, and a new record pushes an old one over the edge.
            self._repeats = self._repeats or Repeats(listing.records)
            new = self._repeats.new(self._listing.records)
            if self._page.missed and (new is None or not self._listing.records):
                raise self._page.missed
            is_form_again = not (self._listing.records or tally.seems_last) and is_unchanged(
                self._page.tree, self.hints
            )
            short = is_form_again or tally.mismatch() is not None
            page = self._page
            if not is_alike(page, self._listing, self.first, self.opening, self.hints, short):
                if tally.estimated or not tally.has_all:
                    raise SiteError(
                        f"{page.url} is unlike the result pages before it, so paging stopped."
                    )
                # All that the site states has come, and its pager only went one page too far.
                yield self._last([], None)
                return
            if new is None:
                why = _NO_WAY if listing.item_list and not turns else _LOOP
                yield self._last([], None if tally.seems_last or following.enlarges else why)
                return
            self._skipped |= bool(new) and skips(self._requests, max(tally.sizes))
            records = self._promoted.sifted(new)
            tally.add(self._listing, len(records), self._page.tree)
            number += 1

    def _stopped_at(self, following: Next) -> ResultPage:
        if following.refused:
            return self._last([], f"its {following.label} was not pressed: {following.refused}.")
        return ResultPage(self._page, [], cut="its pager needs JavaScript.", scripted=True)

    def _last(self, records: list[Record], cut: str | None) -> ResultPage:
        tally, repeated = self.tally, self._repeats.moved if self._repeats else 0
        cut = cut or self._doubt or tally.shortfall(repeated)
        cut = cut or (None if tally.has_all else self._missing_pages())
        if cut:
            return ResultPage(self._page, records, cut=cut)
        begun = "the pages before the one given were not read." if self._passed else None
        paid = self._promoted.unrelated
        left_out = f"{paid:,} left out as advertisements for other things." if paid else None
        return ResultPage(self._page, records, note=tally.mismatch() or begun or left_out)

    def _missing_pages(self) -> str | None:
        """What the pages say of their own place in the list, against the pages that were read."""
        page, listing, number, before = self._latest
        if not listing.records or listing.single_item:
            return None
        if self._fell and self.tally.count > (self.tally.total or math.inf):
            return "it gave more records than it states, and the later ones lack the query."
        stands, size = stated_position(page.tree, listing), len(listing.records)
        is_ahead = (stands.page or 0) > number or (stands.first_record or 0) > before + size
        if self._skipped or (not self._pasted and (is_ahead or self._has_jumped())):
            return "its pager skips pages."
        last, reached = stands.last_page or 0, stands.page or number
        if self._control and not self._listing.records:
            # A pager may offer one page too many, but not two.
            last = max(last, pages_offered(self._control) - 1)
        return f"it states {last:,} pages, but shows {reached:,}." if last > reached else None

    def _has_jumped(self) -> bool:
        """Whether the last page shows by its pager or its ranks that it stands further on."""
        page, listing, number, before = self._latest
        if page is self.first:
            return False
        # Records that were left out as repeats have had their ranks too.
        before = max(before, (number - 1) * len(self.opening.records))
        if ranks_jump(self.opening, listing, before):
            return True
        # A calendar marks today's number on the first page too.
        if (marked_page(page.tree) or 0) > number >= (marked_page(self.first.tree) or 0):
            return True
        count = before + len(listing.records)
        return links_far_ahead(page, number, count, len(self.opening.records))

    async def _enlarge(self) -> bool:
        """Read the first page again at a larger size, if it offers one that saves requests."""
        now, total = len(self._listing.records), self.tally.total
        wanted = min(self._wanted, total or math.inf)
        # The second page would be the last one needed, at whatever size.
        if self._passed or wanted <= 2 * now or self._session.settings.browser:
            return False
        offered = size_offers(self._page)
        size = best_size(offered, 2 * now - 1, wanted)
        if not (size and (request := offered[size].request())):
            return False
        log.info("asking for %d records to a page", size)
        hints = replace(self.hints, rule=self._listing.rule, selector=None, known=())
        try:
            page = await self._session.act(self._page, request)
            listing = read_page(page, hints)
        except SiteError as error:
            log.info("%s", error)
            return False
        if len(listing.records) <= now or not _is_same_list(self._listing, listing):
            return False
        if self._widen:
            listing = self._widen(page.tree, listing, self._listing, hints)
        self.first = self._page = page
        self.opening = self._listing = listing
        self._requests = [page.request]
        return True

    async def _turn(self, following: Next) -> bool:
        """Go to the next page. False if that is a page of some other list."""
        session, before, earlier = self._session, self._page, self._listing
        hints = replace(self.hints, rule=earlier.rule, selector=None, known=())
        whole = with_query(following, self.first)
        page = await session.follow(before, whole if whole and self._forgetful else following)
        if earlier.item_list:
            from tsurube.searching.later_pages.json_pages import read_later

            is_second = before is self.first
            page, listing = await read_later(session, page, before, earlier, hints, is_second)
            self._doubt = self._doubt or listing.doubt
        else:
            listing = read_page(page, hints)
        lost = forgot_query(page, listing, before, earlier, hints.query)
        fell = not lost and has_fallen(listing, earlier, hints.query)
        # A site may keep the query in its session, so a link without it is tried as it is first.
        is_unproved = before is self.first and not echoes(listing.records, hints.query)
        if whole and not self._forgetful and (lost or fell or is_unproved):
            again = await session.follow(before, whole)
            other = find_records(again.tree, hints) if again.status == 200 else Listing()
            if texts_of(other) not in ([], texts_of(self.opening), texts_of(listing)):
                page, listing, self._forgetful = again, other, True
                lost = forgot_query(page, listing, before, earlier, hints.query)
                fell = not lost and has_fallen(listing, earlier, hints.query)
            elif texts_of(other) == texts_of(self.opening):
                lost = False  # The query began the search anew, so the site keeps it in a session.
        if fell:
            self._fell = True
            lost = await self._has_lost_query(page, listing, hints)
        if self._widen:
            listing = self._widen(page.tree, listing, earlier, hints)
        self._page, self._listing = page, listing
        self._requests = [*self._requests[-2:], page.request]
        return not lost

    async def _has_lost_query(self, page: Response, listing: Listing, hints: Hints) -> bool:
        """Whether that is why fewer of a page's records show it than of the page before."""
        if self._page is not self.first and went_blank(
            page, listing, self._page, self._listing, hints.query
        ):
            return True
        if self._session.settings.browser or page.request.method != "GET":
            return False
        if urls := with_other_words(page, listing, hints):
            return await lists_the_same(self._session, urls, listing, hints)
        # The user's own cookie may be that of the session in which the site keeps the search.
        if not (self._newcomer and has_only_a_position(page)) or self._session.credentials:
            return False
        async with self._newcomer() as newcomer:
            return await lists_the_same(newcomer, [page.url], listing, hints)


def _is_same_list(small: Listing, large: Listing) -> bool:
    """Whether a larger page has the records of a smaller. Ties may fall in another order."""
    return texts_of(large)[: len(small.records)] == texts_of(small) or (
        set(texts_of(small)) <= set(texts_of(large)) and all(record.url for record in small.records)
    )


def _leads_to_itself(page: Response, number: int) -> bool:
    """The pager passes over a "next" that leads to the page itself, unless it has no address."""
    following = find_next(Tree(page.body, None, page.charset), page=number)
    if not (following and following.request and page.tree.link(following.request.url) == page.url):
        return False
    # Beside "page 2 of 2", that is how a last page looks.
    beside = re.findall(r"\d{1,9}", text(following.element.parent or following.element))
    return len(beside) < 2 or max(map(int, beside)) != number
