"""A harvest as its caller sees it: the records and statuses of a search, with a budget."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from copy import copy
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError, Status, TsurubeError
from tsurube.forms import plan
from tsurube.harvesting.coverage import Coverage
from tsurube.harvesting.journal import Journal, open_journal
from tsurube.harvesting.openings import Openings
from tsurube.harvesting.register import Register
from tsurube.option_names import worded
from tsurube.searching.browser_fallback import with_browser_if_needed
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.filter_sort import passes
from tsurube.searching.keeping import as_result
from tsurube.searching.results import Results
from tsurube.searching.shaping import AskedColumns, Sieve, arranged
from tsurube.searching.site import Site
from tsurube.searching.site_search import SiteSearch
from tsurube.store.kept import Kept, kept
from tsurube.web.budget import Budgeted, SpentError


class Harvest(Results):
    """Every record that matches, each once. A site's status is `complete` only if that is proved.

    While it runs, `read` is the number of records so far, `expected` the number that there seem to
    be, and `sent` the number of requests.
    """

    def __init__(self, search: Results, budget: int) -> None:
        access = copy(search._job.access)
        access.network = self._network = Budgeted(access.network, budget)
        super().__init__(
            replace(search._job, access=access), search._shaping, keeping=search._keeping
        )
        self.budget = budget
        self.resumed = False
        """Whether it goes on from a run that was cut short."""
        self._coverage: Coverage | None = None
        self._before = 0

    @property
    def expected(self) -> int | None:
        size = self._coverage.size if self._coverage else None
        return size and self._before + size

    @property
    def sent(self) -> int:
        return self._network.sent

    async def _lone(self) -> AsyncGenerator[Event, None]:
        shaping, self._network.sent = self._shaping, 0
        sieve, columns = Sieve(shaping), AskedColumns(shaping)
        searches = [SiteSearch(self._job, site) for site in self._job.file.sites]
        held: list[Result] = []
        given, can_go_on = 0, False
        with open_journal(self._journal_path()) as journal:
            self.resumed = journal.resumes
            for search in searches:
                own: list[Result] = []
                run = _SiteHarvest(search, journal)
                self._before = self.read
                async with aclosing(run.pages()) as pages:
                    while (
                        given != shaping.limit and (records := await anext(pages, None)) is not None
                    ):
                        self.read, self._coverage = self.read + len(records), run.coverage
                        columns.see(search, records)
                        own += sieve.passing(search, records)
                        if not shaping.arranges and not columns.unseen:
                            ready, own = own[: shaping.limit and shaping.limit - given], []
                            given += len(ready)
                            yield ready
                        else:
                            yield []
                held += own
                can_go_on |= run.error is not None and bool(run.coverage and run.coverage.pages)
                can_go_on |= run.is_spent
                yield sieve.reported(run.status(self), search, own)
            columns.check()
            if held:
                yield arranged(held, searches, shaping)[: shaping.limit]
            journal.is_needed = can_go_on
        if run.error and len(searches) == 1 and not self.read:
            raise run.error

    def _journal_path(self) -> Path | None:
        """Beside the database or the output, named after what is asked."""
        if not (beside := self._keeping.db or self._keeping.output):
            return None
        job = self._job
        asked = [site.url for site in job.file.sites], job.query, job.form, job.records
        mark = blake2b(msgspec.json.encode(asked), digest_size=6).hexdigest()
        return Path(beside).resolve().with_name(f".{Path(beside).name}.{mark}.harvest")


class _SiteHarvest:
    """One site. The planner runs as a task, and waits while a page of records is not taken."""

    def __init__(self, search: SiteSearch, journal: Journal) -> None:
        self._search, self._journal = search, journal
        self.coverage: Coverage | None = None
        self.error: TsurubeError | None = None
        self.is_spent = False
        self._is_whole: bool | None = None
        self._count = 0
        self._notes: list[tuple[str, bool]] = []
        self._pages = asyncio.Queue[list[Result] | None](1)

    async def pages(self) -> AsyncGenerator[list[Result], None]:
        planner = asyncio.create_task(self._plan())
        try:
            while (records := await self._pages.get()) is not None:
                self._count += len(records)
                yield records
            await planner
        except SpentError:
            self.is_spent = True
        except (QueryError, SiteError) as error:
            self.error = error
        finally:
            planner.cancel()
            await asyncio.gather(planner, return_exceptions=True)

    def status(self, harvest: Harvest) -> SiteStatus:
        name, count, coverage = self._search.site.name, self._count, self.coverage
        notes = self._notes + (coverage.register.notes if coverage else [])
        said = [note for note, _ in notes]
        if self.error and not count:
            return SiteStatus(name, self.error.status, 0, False, str(self.error))
        if self._is_whole or not (self.error or self.is_spent or self._is_whole is False):
            whole = bool(self._is_whole) and not any(flaw for _, flaw in notes)
            kind: Status = "empty" if whole and not count else "ok"
            return SiteStatus(
                name, kind, count, whole, " ".join(said) or None, self._is_whole is None
            )
        if self.is_spent:
            resumes = harvest._journal_path() is not None
            remedy = "Run it again to go on, or raise --budget." if resumes else "Raise --budget."
            why = f"its budget of {harvest.budget:,} requests is spent. {remedy}"
        else:
            gaps = coverage.gaps if coverage else []
            why = (
                str(self.error)
                if self.error
                else f"{gaps[-1] if gaps else 'it was not proved whole'}."
            )
        message = " ".join([f"{_share(coverage)}. It stopped because {why}", *said])
        return SiteStatus(
            name, self.error.status if self.error else "ok", count, False, worded(message)
        )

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
