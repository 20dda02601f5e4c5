"""Search one site, from its form to its last page."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AsyncExitStack, aclosing, suppress
from itertools import islice
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import asdict, replace

from tsurube.conditions import Condition
from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.errors import (
    ChangedError,
    QueryError,
    SiteError,
    SiteTimeoutError,
    Status,
    TsurubeError,
)
from tsurube.forms import fill
from tsurube.option_names import worded
from tsurube.records import Listing, Record
from tsurube.records.reading import corrected
from tsurube.request import Request
from tsurube.rules import Field
from tsurube.searching.browser_fallback import browser_advice, in_browser, with_browser_if_needed
from tsurube.searching.column_names import echo_names, renamed
from tsurube.searching.ending import Tally
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.filter_sort import cell, passes
from tsurube.searching.ignored_conditions import ConditionCheck
from tsurube.searching.memory import Memory
from tsurube.searching.onward import in_turn
from tsurube.searching.page_size import sets_page_size, with_page_size
from tsurube.searching.paging import Paging, ResultPage
from tsurube.searching.pasted import Start, open_list, open_pasted_search
from tsurube.searching.query import Best, Query
from tsurube.searching.relearn import fits, mended, verified
from tsurube.searching.shifted_columns import may_have_swapped
from tsurube.searching.shortcut import by_shortcut
from tsurube.searching.silent_caps import silent_cap
from tsurube.searching.site import Site, SiteFile
from tsurube.searching.translate import Translation, own_names, translate
from tsurube.searching.verdict import judge
from tsurube.searching.visit import Answer, Opened, Visit
from tsurube.web.access import Access, has_browser
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.web.settings import Settings

if TYPE_CHECKING:
    from tsurube.searching.by_endpoint import EndpointSearch
    from tsurube.searching.details import Details
    from tsurube.searching.own_order import OwnOrder

log = logging.getLogger(__name__)

_SAVED_AT_ONCE = 1000
# It is given a function to call for each page that it leaves out.
SavedLists = Callable[[Callable[[object], None]], Iterator[Record]]


class Job(msgspec.Struct, frozen=True):
    """One query, and how each site is to be searched for it."""

    file: SiteFile
    query: Query
    access: Access
    enough: int | None = None
    """No site need give more records than this."""
    wanted: float = 0
    """How many records are to be read, which may be worth larger pages. `math.inf` is all."""
    best: Best | None = None
    form: int | None = None
    records: str | None = None
    columns: tuple[Field, ...] = ()
    """The user's own, which join those of each site's rule."""
    details: bool = False
    keep: Callable[[Response], None] | None = None
    visited: Callable[[str, Session], None] | None = None
    """Told of each visit's session, with its site's name."""
    memory: Memory | None = None
    as_list: bool = False
    """Each site's URL is a list to read, and no form is used."""
    saved: SavedLists | None = None
    """The records of saved pages, which stand in for the site that has no URL."""


class SiteSearch:
    """`run` yields each page's records; `status` tells how things stand at any time."""

    def __init__(self, job: Job, site: Site) -> None:
        self.job, self.site = job, site
        self.count = 0
        self.rule = site.rule
        """The rule by which the first page was read."""
        self.flawed = False
        """Whether something is amiss with the records that were given, and not only after them."""
        self.tally = Tally()
        """What the site has stated of its total and its cap."""
        self.in_browser = False
        self.has_the_best = False
        """Whether the site has sorted its records, and those that `job.best` wants have come."""
        self._order: OwnOrder | None = None
        self._wanted = job.wanted
        self._details: Details | None = None
        self._session: Session | None = None
        self._ended = self._cut = False
        self._notes: list[str] = []

    @property
    def notes(self) -> str | None:
        return worded(" ".join(self._notes)) or None

    def status(self, error: TsurubeError | None = None) -> SiteStatus:
        """`error` is what `run` raised, if it did."""
        name, count = self.site.name, self.count
        if error:
            prefix = "left out: " if isinstance(error, QueryError) else ""
            return SiteStatus(name, error.status, count, False, f"{prefix}{error}")
        complete = self._ended and not (self._cut or self.flawed)
        status: Status = "empty" if complete and not count else "ok"
        return SiteStatus(name, status, count, complete, self.notes, not self._ended)

    async def request(self) -> Request:
        """What would be sent. Only the pages on the way to the form are fetched."""
        if self._has_endpoint:
            with suppress(UnlearnedError):
                return self._endpoint_search()[0].request()
        async with self.visit(self.site) as visit:
            opened, translation = await self.open(visit)
            query = _queries(opened, translation)[0]
            query = with_page_size(opened.form, query, self._wanted)
            return fill(opened.form, query.text, query.fields).request

    def run(self) -> AsyncGenerator[list[Result], None]:
        if self.job.saved and not self.site.url:
            return self._from_saved(self.job.saved)
        return self._from_endpoint() if self._has_endpoint else self._from_site()

    @property
    def _has_endpoint(self) -> bool:
        """`--browser`, and the options that speak of the page's elements, ask for the page."""
        job = self.job
        wants_page = job.access.settings.browser or job.form is not None or job.records
        return bool(self.site.endpoint and not wants_page and not job.columns)

    def _endpoint_search(self) -> "tuple[EndpointSearch, tuple[Condition, ...]]":
        from tsurube.searching.by_endpoint import endpoint_search  # Few sites have one.

        self._session = session = self.job.access.plain_session(self.site.settings)
        session.on_page = self.job.keep
        if self.job.visited:
            self.job.visited(self.site.name, session)
        return endpoint_search(session, self.job.file, self.site, self.job.query)

    async def _from_endpoint(self) -> AsyncGenerator[list[Result], None]:
        """By the request that `add` learned, or in a browser where that won't do."""
        access = self.job.access
        can_browse = has_browser() and not access.forbids_browser
        try:
            search, filters = self._endpoint_search()
            first = await search.first()
        except (ChangedError, UnlearnedError) as error:
            is_changed = isinstance(error, ChangedError)
            repair = "Run `tsurube check --repair`." if is_changed else ""
            if not can_browse:
                advice = repair or browser_advice(access, replace(self.site, settings=Settings()))
                raise type(error)(f"{error.args[0]} {advice}") from error
            log.info("using a browser: %s", error)
            self._note(f"{error.args[0]} A browser was used. {repair}" if is_changed else None)
            async with aclosing(self._from_site()) as in_browser_instead:
                async for results in in_browser_instead:
                    yield results
            return
        self.tally = search.tally
        if names := ", ".join(dict.fromkeys(condition.field for condition in filters)):
            self._note(f"its form cannot take {names}, so its records were filtered.")
        # The records' own pages may need scripts too. No browser starts unless one is fetched.
        settings = replace(self.site.settings, browser=can_browse and self.job.details)
        async with (
            self.visit(replace(self.site, settings=settings)) as visit,
            aclosing(search.pages(*first)) as pages,
        ):
            self._details = self.details_for(visit)
            async for page in pages:
                records = [record for record in page.records if passes(record, filters)]
                yield await self._results(replace(page, records=records))

    async def _from_saved(self, read: SavedLists) -> AsyncGenerator[list[Result], None]:
        records = read(lambda problem: self._note(str(problem), flaw=True))
        while not self._ended:
            some = await asyncio.to_thread(list, islice(records, _SAVED_AT_ONCE))
            self._ended, self.count = len(some) < _SAVED_AT_ONCE, self.count + len(some)
            yield [Result(**asdict(record), site=self.site.name) for record in some]

    async def _from_site(self) -> AsyncGenerator[list[Result], None]:
        async with AsyncExitStack() as visits:

            async def start(site: Site) -> tuple[Site, AsyncGenerator[ResultPage, None]]:
                visit = await visits.enter_async_context(self.visit(site))
                pages = await self._pages(visit)
                self._session = visit.session
                self.in_browser = visit.session.settings.browser
                return site, await visits.enter_async_context(aclosing(pages))

            site, pages = await with_browser_if_needed(self.job.access, self.site, start)
            given = Counter[str]()
            async for page in pages:
                if page.scripted:
                    break
                given.update(map(_name, page.records))
                yield await self._results(page)
            else:
                return
            # Only a script can turn the page. A browser has to begin again at the form.
            why = browser_advice(self.job.access, site)
            if scripted := in_browser(self.job.access, site):
                count, why = self.count, "A browser could not follow it either."
                try:
                    async for later in _beyond(given, (await start(scripted))[1]):
                        yield await self._results(later)
                    if self._ended:
                        return
                except TsurubeError as error:
                    if self.count > count:
                        raise
                    why = f"In a browser: {error}"
            yield await self._results(replace(page, cut=f"{page.cut} {why}".rstrip()))

    def visit(self, site: Site) -> Visit:
        visit = Visit(self.job.access, site, self.job.form, self.job.records, self.job.memory)
        visit.session.on_page = self.job.keep
        if self.job.visited:
            self.job.visited(site.name, visit.session)
        return visit

    async def _pages(self, visit: Visit) -> AsyncGenerator[ResultPage, None]:
        """Get the first page of results, and give the way to it and to all that follow."""
        self._details = self.details_for(visit)
        widens = not (self.job.columns or (self.site.rule and not self.job.records))
        pasted = await self._pasted(visit)
        if start := pasted or await self._by_shortcut(visit):
            page, hints, listing = start
            listing = corrected(page.tree, listing, self.job.columns, hints)
            paging = Paging(visit.session, page, hints, listing, bool(pasted), self._wanted, widens)
            return self._paging(paging, listing).pages()
        answer, filters = await self._first_page(visit)

        def pages_of(one: Answer, first: Answer) -> AsyncGenerator[ResultPage, None]:
            listing = corrected(first.page.tree, first.listing, self.job.columns, first.hints)
            paging = Paging(
                visit.session, first.page, first.hints, listing, False, self._wanted, widens
            )
            one = replace(one, listing=listing) if one is first else one
            return self._checked(visit, one, filters, self._paging(paging, one.listing))

        async def later_list(nth: int) -> AsyncGenerator[ResultPage, None]:
            other = await visit.later_list(answer, nth)
            return pages_of(other, other)

        if answer.lists > 1:
            return in_turn(pages_of(answer, answer), answer.lists, later_list)
        return pages_of(answer, await self._in_order(visit, answer))

    async def _pasted(self, visit: Visit) -> Start | None:
        job = self.job
        if job.as_list:
            return await open_list(visit)
        unasked = job.query == Query() and job.form is None and self.site.form is None
        return await open_pasted_search(visit) if unasked else None

    async def _by_shortcut(self, visit: Visit) -> Start | None:
        job = self.job
        if job.form is not None or job.records or job.best:
            return None
        return await by_shortcut(visit, job.file, job.query, self._wanted)

    async def _in_order(self, visit: Visit, answer: Answer) -> Answer:
        """The first page as the site sorts it, where that could spare a few pages."""
        best, listing = self.job.best, answer.listing
        if not (best and listing.records) or visit.session.settings.browser:
            return answer
        if listing.total and listing.total <= 2 * len(listing.records):
            return answer
        if not await visit.session.find_next(answer.page, 1, listing.elements):
            return answer
        from tsurube.searching.own_order import OwnOrder

        self._order = OwnOrder(best, listing)
        return await self._order.sorted_by_site(visit, answer)

    def _paging(self, paging: Paging, first: Listing) -> Paging:
        self.tally, self.rule = paging.tally, first.rule or self.rule
        if first.reason and not first.records:
            self._note(f'it says "{first.reason}"')
        if first.doubt:
            self._note(first.doubt, flaw=True)
        return paging

    async def _checked(
        self, visit: Visit, answer: Answer, filters: tuple[Condition, ...], paging: Paging
    ) -> AsyncGenerator[ResultPage, None]:
        """The pages of an answer, less the records that fail a condition."""
        conditions = ConditionCheck(visit, answer)
        async with aclosing(paging.pages()) as pages:
            async for page in pages:
                if page.response is answer.page and not (page.more or page.cut):
                    page = replace(page, cut=await silent_cap(visit, answer))
                records = [r for r in await conditions.passing(page.records) if passes(r, filters)]
                for note, flaw in conditions.notes:
                    self._note(note, flaw)
                yield replace(page, records=records)

    async def _results(self, page: ResultPage) -> list[Result]:
        records = list(page.records)
        if details := self._details:
            wanted = self.job.enough and max(self.job.enough - self.count, 0)
            records[:wanted] = await details.add(records[:wanted], page.response)
            for failure in details.failures[:1]:
                self._note(f"some records lack their details: {failure}", flaw=True)
        self._ended, self._cut = not page.more, bool(page.cut)
        self._note(page.cut and f"the results are incomplete: {page.cut}")
        self._note(page.note)
        self._note(self._session.garbled if self._session else None)
        self.has_the_best = bool(self._order and self._order.has_the_best(records))
        self.count += len(records)
        source = page.response.url if self.job.as_list else None
        return [Result(**asdict(r), site=self.site.name, source=source) for r in records]

    def _note(self, note: str | None, flaw: bool = False) -> None:
        self.flawed |= flaw
        if note and note not in self._notes:
            self._notes.append(note)

    async def open(self, visit: Visit) -> tuple[Opened, Translation]:
        """The form, and what is left of the query after the pages before it, in its own terms."""
        file, query = self.job.file, self.job.query
        own = own_names(file, self.site, query)
        asked = tuple((own[name], value) for name, value in query.fields if name in own)
        opened = await visit.open(Query(query.text, asked), to_submit=True)
        rest = tuple(field for field in query.fields if own.get(field[0]) not in opened.spent)
        return opened, translate(file, self.site, opened.form, Query(query.text, rest))

    async def _first_page(self, visit: Visit) -> tuple[Answer, tuple[Condition, ...]]:
        opened, translation = await self.open(visit)
        filters, queries = translation.filters, _queries(opened, translation)
        answer = await self._at_best_size(visit, opened, queries[0])
        if len(queries) > 1 and not _searches_column(answer.listing.records, filters):
            opened = await visit.reopen(opened, queries[1])
            answer = await self._at_best_size(visit, opened, queries[1])
            queries = queries[1:]
        if filters:
            names = ", ".join(dict.fromkeys(condition.field for condition in filters))
            # What comes unasked may be no list at all, but a form or a front page.
            shown = (cell(r, c.field)[0] for r in answer.listing.records for c in filters)
            is_shown = any(shown)
            if queries[0] == Query() and not is_shown:
                raise QueryError(
                    f"its form cannot search by {names}, and it lists nothing unasked."
                )
            if answer.listing.records and not self.site.rule and not is_shown:
                raise QueryError(f"its form cannot search by {names}, and its records lack that.")
            self._note(f"its form cannot take {names}, so its records were filtered.")
        if queries[0].fields and sets_page_size(opened.form, queries[0]):
            self._wanted = 0
        return answer, filters

    async def _at_best_size(self, visit: Visit, opened: Opened, query: Query) -> Answer:
        if (larger := with_page_size(opened.form, query, self._wanted)) != query:
            try:
                return await self._answer(visit, opened, larger)
            except SiteError as error:
                if type(error) not in (SiteError, SiteTimeoutError):
                    raise
                log.info("%s Asking for a page of the usual size.", error)
                self._wanted, opened = 0, await visit.reopen(opened, query)
        return await self._answer(visit, opened, query)

    async def _answer(self, visit: Visit, opened: Opened, query: Query) -> Answer:
        saved = None if self.job.records else self.site.rule
        answer = await visit.ask(opened, query, saved)
        answer = replace(answer, listing=await judge(visit, answer))
        if saved and not fits(self.site, answer.listing):
            answer = await mended(visit, answer)
        elif saved and may_have_swapped(self.site, answer.listing):
            answer = await verified(visit, answer)
        elif not saved:
            answer = renamed(answer, echo_names(answer))
        if answer.listing.rule:
            log.info("records: %s", answer.listing.rule.scope)
        return answer

    def details_for(self, visit: Visit) -> "Details | None":
        if not self.job.details:
            return None
        from tsurube.searching.details import Details  # The wrapper learner takes long to import.

        return Details(visit.session)


async def _beyond(
    given: Counter[str], pages: AsyncGenerator[ResultPage, None]
) -> AsyncGenerator[ResultPage, None]:
    """A list that was begun again, from its first record that is not among those `given`.

    It gives no page at all unless it proves to be the same list, and a longer one.
    """
    left, has_new = given.copy(), False
    async for page in pages:
        new = []
        for record in page.records:
            left[_name(record)] -= 1
            if left[_name(record)] < 0:
                new.append(record)
        if given and not has_new and len(new) == len(page.records) and left + Counter() == given:
            return
        if has_new := has_new or bool(new):
            yield replace(page, records=new)


def _name(record: Record) -> str:
    """What stays the same from one visit to another, as a link's token and hidden text don't."""
    return record.title or record.text


def _queries(opened: Opened, translation: Translation) -> list[Query]:
    """What to submit, in turn. With only filters to go by, their words may narrow the list."""
    words = " ".join(
        condition.text for condition in translation.filters if condition.operator == "~"
    )
    has_box = any(parameter.main for parameter in opened.form.parameters)
    if translation.query == Query() and words and has_box:
        return [Query(words), translation.query]
    return [translation.query]


def _searches_column(records: list[Record], filters: tuple[Condition, ...]) -> bool:
    """Whether the free-text box found a record by the filtered column, and not by its title."""
    words = [condition for condition in filters if condition.operator == "~"]
    return any(
        passes(record, words)
        and any(c.field == "title" or not c.holds(*cell(record, "title")) for c in words)
        for record in records
    )
