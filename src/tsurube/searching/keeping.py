"""What becomes of a search's records beside being given: a file, a database, their documents."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, aclosing, closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import asdict, replace

from tsurube.errors import SiteError, UsageError
from tsurube.files import StrPath, locked
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.search_job import Job

if TYPE_CHECKING:
    from tsurube.exporting.downloads import Downloads
    from tsurube.exporting.output import OutputFile
    from tsurube.store.kept import Kept
    from tsurube.store.records import Run
    from tsurube.web.session import Session

_CHANGES_AT_ONCE = 500


class Keeping(msgspec.Struct, frozen=True):
    """The options of those names."""

    output: StrPath | None = None
    db: StrPath | None = None
    changes: bool = False
    key: tuple[str, ...] = ()
    download: StrPath | None = None

    def __post_init__(self) -> None:
        if (self.changes or self.key) and not self.db:
            flag = "--changes" if self.changes else "--key"
            raise UsageError(f"{flag} needs a database to remember in. Add --db FILE.")
        if self.output and self.db and Path(self.output).resolve() == Path(self.db).resolve():
            raise UsageError("--output and --db name one file. Give each its own.")


class Keeper:
    """One pass of a search. `what` names that search, so that its last run can be found."""

    def __init__(self, keeping: Keeping, job: Job, what: str) -> None:
        self._keeping, self._job, self._what = keeping, job, what
        self._sessions: dict[str, Session] = {}
        self._file: OutputFile | None = None
        self._run: Run | None = None
        self._downloads: Downloads | None = None
        self.written: Path | None = None
        """Where the output went. That of a failed run goes beside an older file, not over it."""

    def note_visit(self, site: str, session: "Session") -> None:
        """A document may be served only to the visitor who searched for it."""
        self._sessions[site] = session

    async def events(self, found: AsyncGenerator[Event, None]) -> AsyncGenerator[Event, None]:
        statuses: list[SiteStatus] = []
        failure = None
        with ExitStack() as stack:
            await asyncio.to_thread(self._open, stack)
            try:
                async with aclosing(found):
                    async for event in found:
                        if isinstance(event, SiteStatus):
                            statuses.append(event)
                        else:
                            yield await self._keep(event)
            except SiteError as error:
                failure = error
            finally:
                if self._run:
                    self._run.finish()
            statuses = [self._with_downloads(status) for status in statuses]
            async with aclosing(self._conclude(statuses, failure is None)) as ending:
                async for event in ending:
                    yield event
        if failure:
            raise failure

    def _open(self, stack: ExitStack) -> None:
        """Whatever cannot be written is found out before the first request."""
        from tsurube.exporting.downloads import Downloads
        from tsurube.exporting.output import OutputFile
        from tsurube.store.database import writing
        from tsurube.store.records import Run

        keeping = self._keeping
        if keeping.output:
            self._file = stack.enter_context(closing(OutputFile(keeping.output)))
        if keeping.download:
            self._downloads = Downloads(keeping.download)
        if keeping.db:
            urls = {site.name: site.url for site in self._job.file.sites}
            self._run = Run(stack.enter_context(writing(keeping.db)), urls, self._what, keeping.key)

    async def _keep(self, records: list[Result]) -> list[Result]:
        from tsurube.store.kept import kept

        if self._downloads and records:
            plain = list(map(kept, records))
            self._downloads.see(plain)
            files = [await self._files_of(record) for record in plain]
            records = [replace(r, files=own) for r, own in zip(records, files, strict=True)]
        if self._run and records:
            # Another run may hold the database, and a server's other searches must go on.
            storing = asyncio.create_task(
                asyncio.to_thread(self._run.add, list(map(kept, records)))
            )
            try:
                await asyncio.shield(storing)
            finally:
                await asyncio.wait([storing])
        if self._keeping.changes:
            return []
        if self._file:
            self._file.add(records)
        return records

    async def _files_of(self, record: "Kept") -> list[str]:
        from tsurube.web.documents import DocumentSession

        assert self._downloads
        files = []
        for offer in record.offers():
            site = next(site for site in self._job.file.sites if site.name == offer.site)
            session = DocumentSession(
                self._job.access, site.settings, self._sessions.get(site.name)
            )
            files += await self._downloads.files_of(offer, session)
        return files

    def _with_downloads(self, status: SiteStatus) -> SiteStatus:
        if not self._downloads:
            return status
        if failures := self._downloads.failures.get(status.site):
            note = f"{len(failures):,} of its documents could not be saved: {failures[0]}"
            status = replace(status, complete=False, stopped=False)
        elif status.count and not self._downloads.found:
            note = "its records link to no documents. If their own pages do, add --details."
        else:
            return status
        return replace(status, message=" ".join(filter(None, (status.message, note))))

    async def _conclude(
        self, statuses: list[SiteStatus], went_well: bool
    ) -> AsyncGenerator[Event, None]:
        """Give the changes, the file and the statuses. Only then is this run the last one."""
        from tsurube.store import changes

        names = [site.name for site in self._job.file.sites]
        # A row of --each that could not be searched has a status under a name of its own.
        short = {status.site for status in statuses if not status.complete}
        ended = {status.site for status in statuses} - short
        complete = ended if went_well and short <= set(names) else set()
        with ExitStack() as stack:
            if self._run:
                # Of two runs at once, the second is compared with the first.
                await asyncio.to_thread(stack.enter_context, locked(f"{self._keeping.db}-changes"))
            if self._run and self._keeping.changes:
                for some in _in_batches(changes.changes(self._run, names, complete)):
                    if self._file:
                        self._file.add(some)
                    yield some
            if self._file:
                whole = went_well and not any(status.failed for status in statuses)
                self.written = await asyncio.to_thread(self._file.save, whole=whole)
            for status in statuses:
                yield status
            if self._run:
                changes.close(self._run, names, complete)


def as_result(record: "Kept") -> Result:
    return Result(**asdict(record))


def _in_batches(records: Iterator["Kept"]) -> Iterator[list[Result]]:
    while some := list(map(as_result, islice(records, _CHANGES_AT_ONCE))):
        yield some
