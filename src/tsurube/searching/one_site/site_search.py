"""Search one site, in a browser if need be, and tell how that ended."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing, suppress
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from tsurube.conditions import Condition
from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.errors import (
    ChangedError,
    QueryError,
    Status,
    TsurubeError,
)
from tsurube.option_names import worded
from tsurube.request import Request
from tsurube.rules import Rule
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.later_pages.paging import ResultPage
from tsurube.searching.many_sites.filter_sort import passes
from tsurube.searching.one_site.browser_fallback import (
    Given,
    browser_advice,
    in_browser,
    with_browser_if_needed,
)
from tsurube.searching.one_site.site_pages import Findings, SitePages
from tsurube.searching.search_job import Job, SavedLists
from tsurube.searching.site import Site
from tsurube.web.access import has_browser
from tsurube.web.session import Session
from tsurube.web.settings import Settings

if TYPE_CHECKING:
    from tsurube.searching.one_site.by_endpoint import EndpointSearch
    from tsurube.searching.one_site.details import Details

log = logging.getLogger(__name__)

_SAVED_AT_ONCE = 1000
_SORTED_BY_SITE = "these are the first by its own sort. Without --limit, every record is compared."


class SiteSearch:
    """`run` yields each page's records; `status` tells how things stand at any time."""

    def __init__(self, job: Job, site: Site) -> None:
        self.job, self.site = job, site
        self.count = 0
        self.found = Findings(site.rule)
        self.pages = SitePages(job, site, self.found)
        self.in_browser = False
        self.has_the_best = False
        """Whether the site has sorted its records, and those that `job.best` wants have come."""
        self._details: Details | None = None
        self._session: Session | None = None
        self._ended = self._cut = False

    @property
    def rule(self) -> Rule | None:
        return self.found.rule

    @property
    def flawed(self) -> bool:
        return self.found.flawed

    @property
    def notes(self) -> str | None:
        return worded(" ".join(self.found.notes)) or None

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
        async with self.job.visit(self.site) as visit:
            return await self.pages.request(visit)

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
        from tsurube.searching.one_site.by_endpoint import endpoint_search  # Few sites have one.

        self._session = session = self.job.access.plain_session(self.site.settings)
        session.on_page = self.job.keep
        if self.job.visited:
            self.job.visited(self.site.name, session)
        return endpoint_search(session, self.job.file, self.site, self.job.query, self.job.wanted)

    async def _from_endpoint(self) -> AsyncGenerator[list[Result], None]:
        """By the request that `add` learned, or in a browser where that won't do."""
        access = self.job.access
        can_browse = has_browser() and not access.forbids_browser
        try:
            search, filters = self._endpoint_search()
            first = await search.first()
            if search.rarity and can_browse:
                raise UnlearnedError(search.rarity)
        except (ChangedError, UnlearnedError) as error:
            is_changed = isinstance(error, ChangedError)
            repair = "Run `tsurube check --repair`." if is_changed else ""
            if not can_browse:
                advice = repair or browser_advice(access, replace(self.site, settings=Settings()))
                raise type(error)(f"{error.args[0]} {advice}") from error
            log.info("using a browser: %s", error)
            self.found.note(f"{error.args[0]} A browser was used. {repair}" if is_changed else None)
            async with aclosing(self._from_site()) as in_browser_instead:
                async for results in in_browser_instead:
                    yield results
            return
        self.found.tally = search.tally
        if names := ", ".join(dict.fromkeys(condition.field for condition in filters)):
            self.found.note(f"its form cannot take {names}, so its records were filtered.")
        # The records' own pages may need scripts too. No browser starts unless one is fetched.
        settings = replace(self.site.settings, browser=can_browse and self.job.details)
        async with (
            self.job.visit(replace(self.site, settings=settings)) as visit,
            aclosing(search.pages(*first)) as pages,
        ):
            self._details = self.job.details_for(visit)
            async for page in pages:
                for doubt in filter(None, (search.doubt, search.rarity)):
                    self.found.note(doubt, flaw=True)
                records = [record for record in page.records if passes(record, filters)]
                yield await self._results(replace(page, records=records))

    async def _from_saved(self, read: SavedLists) -> AsyncGenerator[list[Result], None]:
        records = read(lambda problem: self.found.note(str(problem), flaw=True))
        while not self._ended:
            some = await asyncio.to_thread(list, islice(records, _SAVED_AT_ONCE))
            self._ended, self.count = len(some) < _SAVED_AT_ONCE, self.count + len(some)
            yield [Result(**asdict(record), site=self.site.name) for record in some]

    async def _from_site(self) -> AsyncGenerator[list[Result], None]:
        async with AsyncExitStack() as visits:

            async def start(site: Site) -> tuple[Site, AsyncGenerator[ResultPage, None]]:
                visit = await visits.enter_async_context(self.job.visit(site))
                self._details = self.job.details_for(visit)
                pages = await self.pages.start(visit)
                self._session = visit.session
                self.in_browser = visit.session.settings.browser
                return site, await visits.enter_async_context(aclosing(pages))

            usual, memory = self.site, self.job.memory
            if memory and memory.scripted.get(usual.url):
                usual = in_browser(self.job.access, usual) or usual
            site, pages = await with_browser_if_needed(self.job.access, usual, start)
            if memory and site is not usual:
                memory.scripted.put(usual.url, True)
            given = Given()
            async for page in pages:
                if page.scripted:
                    break
                given.add(page)
                yield await self._results(page)
            else:
                return
            # Only a script can turn the page. A browser has to begin again at the form.
            why = browser_advice(self.job.access, site)
            if scripted := in_browser(self.job.access, site):
                count, why = self.count, "A browser could not follow it either."
                try:
                    async for later in given.beyond((await start(scripted))[1]):
                        yield await self._results(later)
                    if self._ended:
                        return
                except TsurubeError as error:
                    if self.count > count:
                        raise
                    why = f"In a browser: {error}"
            yield await self._results(replace(page, cut=f"{page.cut} {why}".rstrip()))

    async def _results(self, page: ResultPage) -> list[Result]:
        records = list(page.records)
        if details := self._details:
            wanted = self.job.enough and max(self.job.enough - self.count, 0)
            records[:wanted] = await details.add(records[:wanted], page.response)
            for failure in details.failures[:1]:
                self.found.note(f"some records lack their details: {failure}", flaw=True)
        self._ended, self._cut = not page.more, bool(page.cut)
        self.found.note(page.cut and f"the results are incomplete: {page.cut}")
        self.found.note(page.note)
        self.found.note(self._session.garbled if self._session else None)
        if self.found.order:
            self.has_the_best = self.found.order.evidence.has_the_best(records)
            if self.has_the_best and page.more:
                self.found.note(_SORTED_BY_SITE)
        self.count += len(records)
        source = page.response.url if self.job.as_list else None
        return [Result(**asdict(r), site=self.site.name, source=source) for r in records]
