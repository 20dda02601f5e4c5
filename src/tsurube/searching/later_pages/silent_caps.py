"""Catch a site that cuts its list off, and doesn't say so.

No number of records proves that, but the very same number for a broad query does. So does a record
that another query finds, and that plainly belongs in the list too. Asking takes about as many
requests as the search did, so it is done only where a cap is likely, or the list is one page.
"""

import logging
import re
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing
from itertools import islice

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError
from tsurube.html import Element, fold
from tsurube.pager import find_next
from tsurube.records import Hints, Listing, Record, find_records
from tsurube.rules import Rule
from tsurube.searching.first_page.page_size import sets_page_size, with_page_size
from tsurube.searching.first_page.visit import Answer, Opened, Visit
from tsurube.searching.judging.probe_queries import guesses, typed_in
from tsurube.searching.later_pages.paging import Paging, ResultPage
from tsurube.searching.later_pages.stated_position import pages_offered
from tsurube.searching.later_pages.tally import Tally
from tsurube.searching.query import Query
from tsurube.words import Words

log = logging.getLogger(__name__)

_LEAST_CAP, _GREATEST_CAP = 20, 10_000
# Beside round numbers, programmers choose what fits in so many digits or bits.
_FULL_NUMBERS = frozenset((99, 999, 9999, *(2**bits - n for bits in range(7, 14) for n in (0, 1))))
# A site with a pager seldom stops before this, and one with none seldom goes beyond it uncapped.
_LONG_LIST = 50
# So many pages seldom end on a full one by chance, unless they are a cap.
_MANY_PAGES = 10
# Search engines that stop counting state their cap as the total, but seldom a cap below this.
_LEAST_STATED_CAP = 200
_MAX_PROBES = 4
# Shops show their goods in dozens, which fill rows of two, three or four.
_GRID = 12
_LEAST_SCREENFUL = 6
_MARKER = "div:empty:is([id], [class]):not([class*=clear i], [class*=pag i], [id*=pag i])"
_WATCHES_SCROLLING = (
    *(b"intersectionobserver", b"onscroll", b".scroll(", b"('scroll'", b'("scroll"'),
    *(b"infinite-scroll", b"infinitescroll", b"infinite_scroll"),
)


class CapCheck:
    """For one search, which read `wanted` records by the `rule`."""

    def __init__(self, visit: Visit, query: Query, rule: Rule | None, wanted: float) -> None:
        self._visit, self._query, self._rule, self._wanted = visit, query, rule, wanted
        self._seen: set[int] = set()
        self._titles: list[str] = []

    async def pages(
        self, paging: Paging, opened: Opened | None, unless: Callable[[], bool]
    ) -> AsyncGenerator[ResultPage, None]:
        """The pages, the last one cut if it is at a cap. `opened` is the form, if it was read.

        A list is not tested if `unless` says that the rest of it is known to be elsewhere.
        """
        async with aclosing(paging.pages()) as pages:
            async for page in pages:
                if len(self._seen) < _GREATEST_CAP:
                    self._seen.update(map(_identity, page.records))
                    self._titles += [record.title or "" for record in page.records]
                is_whole = not (page.more or page.cut or unless())
                yield await self._checked(page, paging, opened) if is_whole else page

    async def _checked(self, last: ResultPage, paging: Paging, opened: Opened | None) -> ResultPage:
        tally, in_browser = paging.tally, self._visit.session.settings.browser
        scrolls = not in_browser and _may_scroll_on(last, tally, paging.opening)
        if not (scrolls or paging.may_go_on or _may_be_cap(tally, in_browser)):
            return last
        is_cap = await self._is_cap(tally.count, opened)
        if is_cap is None and paging.may_go_on:
            return replace(last, cut=f"{tally.count:,} may be only its first page.")
        if not is_cap:
            return last
        cap = f"it seems to list at most {tally.count:,} records for any query"
        if scrolls:
            return replace(last, cut=f"{cap}, until the page is scrolled.", scripted=True)
        return replace(last, cut=f"{cap}. Narrow the query.")

    async def _is_cap(self, count: int, opened: Opened | None) -> bool | None:
        """None if nothing shows it either way."""
        is_short = count < _LONG_LIST
        if is_short and self._visit.site.pager:  # `add` saw the site go on to a second page.
            return False
        log.info("checking whether %d records are the most that the site lists", count)
        try:
            opened = opened or await self._visit.open(Query(), to_submit=True)
        except (QueryError, SiteError) as error:
            log.info("%s", error)
            return None
        if opened.form.doubt:
            return None
        if is_short and self._lists_more_unasked(opened, count):
            return False
        for query in islice(self._broad_queries(opened), _MAX_PROBES):
            try:
                verdict = await self._probe(opened, query, count)
            except (QueryError, SiteError) as error:
                log.info("%s", error)
                continue
            if verdict is not None:
                return verdict
        return None

    def _lists_more_unasked(self, opened: Opened, count: int) -> bool:
        """Whether the form's own page has a longer list, which shows as much as a probe would."""
        if not self._rule:
            return False
        unasked = find_records(opened.page.tree, Hints(rule=self._rule))
        return len(unasked.records) > count and not unasked.reinferred

    def _broad_queries(self, opened: Opened) -> Iterator[Query]:
        """They have pages of the search's own size, since a cap may be on the number of pages."""
        form, size = opened.form, self._size_fields(opened)
        own = (guess for word in self._common_words() for guess in typed_in(form, word))
        for guess in dict.fromkeys([Query(), *own, *islice(guesses(opened), _MAX_PROBES)]):
            if (query := Query(guess.text, guess.fields + size)) != self._query:
                yield with_page_size(form, query, self._wanted)

    def _size_fields(self, opened: Opened) -> tuple[tuple[str, str], ...]:
        fields = self._query.fields
        return tuple(one for one in fields if sets_page_size(opened.form, Query(None, (one,))))

    def _common_words(self) -> list[str]:
        """The words that most titles have beside the query. A site may refuse the usual guesses."""
        asked = fold(" ".join([self._query.text or "", *(v for _, v in self._query.fields)]))
        words = (w for title in self._titles for w in re.findall(r"[^\W\d_]{4,}", fold(title)))
        counts = Counter(word for word in words if word not in asked)
        return [word for word, count in counts.most_common(2) if count > 1]

    async def _probe(self, opened: Opened, query: Query, count: int) -> bool | None:
        """Whether another query shows that `count` is a cap. None if it doesn't show either way."""
        has_others, is_only_text = False, self._size_fields(opened) == self._query.fields
        async with self._visit.asking_afresh(opened, query, self._rule) as (visit, answer):
            if answer.listing.reinferred:
                return None
            if _offers_more(answer, count):
                return False
            paging = Paging(
                visit.session, answer.page, answer.hints, answer.listing, wanted=self._wanted
            )
            async with aclosing(paging.pages()) as pages:
                async for page in pages:
                    others = [r for r in page.records if _identity(r) not in self._seen]
                    has_others |= bool(others)
                    found = paging.tally.total or paging.tally.count
                    if found > count:
                        return False
                    if is_only_text and self._any_belongs(others):
                        return True
                    # The same records again may be all that the site has.
                    is_counted = paging.tally.total or not page.more
                    if found == count and is_counted and has_others:
                        return True
        return None

    def _any_belongs(self, others: list[Record]) -> bool:
        """Whether one of some records has the query in its title, as those that it found have."""
        if not (others and self._query.text):
            return False
        phrase, titles = Words([self._query.text]), set(map(fold, self._titles))
        if sum(bool(phrase.find(title)) for title in titles) < len(titles) / 2:
            return False
        new = {fold(record.title or "") for record in others} - titles
        return any(map(phrase.find, new))


def _may_scroll_on(page: ResultPage, tally: Tally, listing: Listing) -> bool:
    """Whether a list's only page has a script that may fetch more as the reader scrolls."""
    if tally.total or len(tally.sizes) != 1 or tally.count < _LEAST_SCREENFUL:
        return False
    body = page.response.body.lower()
    if any(sign in body for sign in _WATCHES_SCROLLING):
        return True
    # A script in another file may watch for an empty marker under the list to come into view.
    last = listing.elements[-1][-1] if listing.elements else None
    ends = (
        [last, last.parent]
        if last and page.response.tree.document.select_one("script[src]")
        else []
    )
    after = (
        next((n for n in end.next_siblings if isinstance(n, Element)), None) for end in ends if end
    )
    return any(element and element.matches(_MARKER) for element in after)


def _may_be_cap(tally: Tally, in_browser: bool) -> bool:
    count, pages = tally.count, len(tally.sizes)
    if not _LEAST_CAP <= count <= _GREATEST_CAP:
        return False
    is_round = count % 10 == 0 or count % 25 == 0 or count in _FULL_NUMBERS
    if tally.total:
        return is_round and tally.has_all and count >= _LEAST_STATED_CAP
    if pages == 1 and in_browser:
        # A probe takes seconds there, and a script mostly lists all that it finds on one page.
        return count == _LEAST_CAP or count % 25 == 0
    if pages == 1:
        return is_round or count % _GRID == 0 or count >= _LONG_LIST
    are_full = len(set(tally.sizes)) == 1
    return (is_round and count >= _LONG_LIST) or (are_full and pages >= _MANY_PAGES)


def _offers_more(first: Answer, count: int) -> bool:
    """Whether a first page's pager leads well past so many records, which spares reading them."""
    following = find_next(first.page.tree, records=first.listing.elements)
    # The last page may be short, and a pager may offer one page too many.
    full_pages = pages_offered(following.element) - 2 if following else 0
    return full_pages * len(first.listing.records) >= count


def _identity(record: Record) -> int:
    """A record's text may quote the query, and so differ from one search to another."""
    return hash(record.url or record.text)
