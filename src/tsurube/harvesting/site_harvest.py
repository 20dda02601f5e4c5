"""Harvest one site: run its planner, pass its records on, and say how it ended."""

import asyncio
from collections.abc import AsyncGenerator

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError, Status, TsurubeError
from tsurube.forms import plan
from tsurube.harvesting.coverage import Coverage
from tsurube.harvesting.journal import Journal
from tsurube.harvesting.openings import Openings
from tsurube.harvesting.register import Register
from tsurube.option_names import worded
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.keeping import as_result
from tsurube.searching.many_sites.filter_sort import passes
from tsurube.searching.one_site.browser_fallback import with_browser_if_needed
from tsurube.searching.one_site.site_search import SiteSearch
from tsurube.searching.site import Site
from tsurube.store.kept import Kept, kept
from tsurube.web.budget import SpentError

# An estimate of the size takes a look-up for each record of a sample, so it is made so often.
_SIZE_EVERY = 10


class SiteHarvest:
    """One site. The planner runs as a task, and waits while a page of records is not taken."""

    def __init__(self, search: SiteSearch, journal: Journal) -> None:
        self._search, self._journal = search, journal
        self.coverage: Coverage | None = None
        self.error: TsurubeError | None = None
        self.is_spent = False
        self._is_whole: bool | None = None
        self.size: int | None = None
        """How many records the site seems to have."""
        self._count = self._turns = 0
        self._notes: list[tuple[str, bool]] = []
        self._pages = asyncio.Queue[list[Result] | None](1)

    async def pages(self) -> AsyncGenerator[list[Result], None]:
        planner = asyncio.create_task(self._plan())
        try:
            while (records := await self._pages.get()) is not None:
                self._count += len(records)
                if self.coverage and self._turns % _SIZE_EVERY == 0:
                    self.size = self.coverage.size
                self._turns += 1
                yield records
            await planner
        except SpentError:
            self.is_spent = True
        except (QueryError, SiteError) as error:
            self.error = error
        finally:
            planner.cancel()
            await asyncio.gather(planner, return_exceptions=True)

    @property
    def can_go_on(self) -> bool:
        """Whether it was cut short, so that running it again would get further."""
        return self.is_spent or bool(self.error and self.coverage and self.coverage.pages)

    def status(self, spent: str) -> SiteStatus:
        """`spent` is what to say if the budget ran out."""
        name, count, coverage = self._search.site.name, self._count, self.coverage
        if self.error and not count:
            return SiteStatus(name, self.error.status, 0, False, str(self.error))
        notes = self._notes + (coverage.register.notes if coverage else [])
        if coverage and coverage.register.doubt:
            notes.append((coverage.register.doubt, True))
        said = [note for note, _ in notes]
        if (age := self._journal.age) is not None:
            said.append(
                f"it resumed a run of {age / 3600:.0f} hours ago." if age > 3600 else "it resumed."
            )
        if why := self._why_short(spent):
            said.insert(0, f"{_share(coverage)}. It stopped because {why}")
        whole = bool(self._is_whole) and not any(flaw for _, flaw in notes)
        kind: Status = "empty" if whole and not count else "ok"
        if self.error:
            kind = self.error.status
        stopped = self._is_whole is None and not why
        return SiteStatus(name, kind, count, whole, worded(" ".join(said)) or None, stopped)

    def _why_short(self, spent: str) -> str | None:
        if self.is_spent or self.error:
            return str(self.error or spent)
        if self._is_whole is False and self.coverage:
            return f"{self.coverage.gaps[-1]}." if self.coverage.gaps else "no query was left."
        return None

    async def _plan(self) -> None:
        job = self._search.job
        try:
            self._is_whole = await with_browser_if_needed(
                job.access, self._search.site, self._harvest
            )
        except Exception:
            await self._pages.put(None)
            raise
        await self._pages.put(None)

    async def _harvest(self, site: Site) -> bool:
        job, search = self._search.job, self._search
        async with job.visit(site) as visit:
            opened, translation = await search.pages.open(visit)
            plan(opened.form, translation.query.text, translation.query.fields)
            openings = Openings(opened.form, translation.query)
            register = Register(visit, opened, openings.query, job, self._journal)
            details = job.details_for(visit)

            async def deliver(new: list[Kept]) -> None:
                search.found.rule = register.rule
                records = [r for r in _results(new, site.name) if passes(r, translation.filters)]
                if details and records:
                    added = await details.add(list(records), opened.page)
                    records = _results(list(map(kept, added)), site.name)
                    self._notes = [
                        (f"some records lack their details: {f}", True)
                        for f in details.failures[:1]
                    ]
                await self._pages.put(records)

            self.coverage = Coverage(register, self._journal, deliver)
            whole = await openings.harvest(self.coverage)
            if not self.coverage.count and not whole and register.last_error:
                raise register.last_error
            return whole


def _results(records: list[Kept], site: str) -> list[Result]:
    return [as_result(replace(record, site=site)) for record in records]


def _share(coverage: Coverage | None) -> str:
    if not coverage or not coverage.size:
        return "what share of its records that is cannot be told"
    share = min(int(100 * coverage.count / coverage.size), 99)
    if coverage.stated:
        return f"that is {share}% of the {coverage.size:,} that it states"
    return f"that is an estimated {share}% of its records"
