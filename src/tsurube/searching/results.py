"""The records of a search, or of a batch of searches, fetched as they are read."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, closing, nullcontext
from copy import copy
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from tsurube.errors import InputError, QueryError, SiteError, UsageError
from tsurube.exporting.target import resumes
from tsurube.request import Request
from tsurube.searching.each import Row, filled
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.keeping import Keeper, Keeping
from tsurube.searching.many_sites.fan_out import FanOut
from tsurube.searching.many_sites.feed import Feed
from tsurube.searching.many_sites.reader import Place, Reader
from tsurube.searching.many_sites.shaping import Shaping
from tsurube.searching.one_site.site_search import SiteSearch
from tsurube.searching.search_job import Job
from tsurube.web.loop import iterate, run

if TYPE_CHECKING:
    from tsurube.exporting.rows import Row as FlatRow

_PREVIEWED = 20


class Results:
    """The records of a search, fetched as they are read, with `for` or `async for`.

    Each pass searches anew. `sites` gets a status as each site ends: in a batch, once a row.
    """

    def __init__(
        self,
        job: Job,
        shaping: Shaping,
        pages: int | None = None,
        rows: list[Row] | None = None,
        keeping: Keeping | None = None,
    ) -> None:
        self._job, self._shaping, self._pages = job, shaping, pages
        self._rows, self._keeping = rows, keeping or Keeping()
        # A batch writes JSON Lines row by row, so that it can resume.
        self._output = self._keeping.output if rows is not None else None
        if self._output and not resumes(self._output):
            self._output = None
        elif self._output and self._keeping.changes:
            raise UsageError("with --each and --changes, end --output in .csv, .xlsx or .json.")
        self.written: Path | None = None
        """The file that `output` went to. That of a failed run is beside the old one."""
        self.names = [site.name for site in job.file.sites]
        self.sites: list[SiteStatus] = []
        self.read = 0
        """How many records the sites have given so far, before any filter or merge."""

    def __iter__(self) -> Iterator[Result]:
        with closing(iterate(self._found())) as found:
            for records in found:
                yield from records

    async def __aiter__(self) -> AsyncIterator[Result]:
        async with aclosing(self._found()) as found:
            async for records in found:
                for record in records:
                    yield record

    async def _found(self) -> AsyncGenerator[list[Result], None]:
        async with aclosing(self.events()) as events:
            async for event in events:
                if isinstance(event, list) and event:
                    yield event

    def rows(self) -> "list[FlatRow]":
        """Search, and give flat dicts of plain values, for `pandas.DataFrame` and the like."""
        from tsurube.exporting.rows import flat_rows
        from tsurube.store.kept import kept

        return flat_rows(map(kept, self))

    def run(self) -> int:
        """Search for the sake of `output`, `db` or `download`. Gives the number of records."""
        return sum(1 for _ in self)

    def _repr_html_(self) -> str:
        """A notebook shows the first few records. Merely showing a search stores nothing."""
        from tsurube.exporting.rows import flat_rows, html_table
        from tsurube.store.kept import kept

        preview = copy(self)
        preview._keeping, preview._output = Keeping(), None
        records = list(islice(preview, _PREVIEWED + 1))
        more = f"<p>The first {_PREVIEWED}; <code>.rows()</code> gives them all.</p>"
        table = html_table(flat_rows(map(kept, records[:_PREVIEWED]))) or "<p>No records.</p>"
        return table + more * (len(records) > _PREVIEWED)

    def requests(self) -> list[tuple[str, Request]]:
        """A dry run: each site's name and the request that the search would send it.

        A site that would get none has its status in `sites`.
        """
        return run(self._requests())

    async def events(self) -> AsyncGenerator[Event, None]:
        """A list of records for each page that arrives, and a `SiteStatus` as each site ends."""
        self.sites, self.read = [], 0
        events = self._lone() if self._rows is None else self._batch(self._rows)
        keeping = replace(self._keeping, output=None) if self._output else self._keeping
        keeper = Keeper(keeping, self._job, self._what()) if keeping != Keeping() else None
        if keeper:
            self._job = replace(self._job, visited=keeper.note_visit)
            events = keeper.events(events)
        async with aclosing(events):
            async for event in events:
                if isinstance(event, SiteStatus):
                    self.sites.append(event)
                    self.written = keeper.written if keeper else None
                yield event

    def _what(self) -> str:
        """What makes this the same search as an earlier one. Its order and its length don't."""
        job = self._job
        where = sorted(f"{c.field}{c.operator}{c.text}" for c in self._shaping.where)
        asked = job.query.text, sorted(job.query.fields), where, job.form, job.records, job.details
        from hashlib import blake2b  # It loads OpenSSL, which only a kept search needs.

        rows = blake2b(msgspec.json.encode(self._rows), digest_size=8).hexdigest()
        return msgspec.json.encode((*asked, rows) if self._rows else asked).decode()

    async def _lone(self) -> AsyncGenerator[Event, None]:
        fan_out = self._fan_out(self._job)
        async with aclosing(self._stream(fan_out)) as events:
            async for event in events:
                yield event
        errors = fan_out.errors
        if error := errors[0] if errors and len(self.names) == 1 else _misfit(fan_out):
            raise error

    def _fan_out(self, job: Job) -> FanOut:
        readers = [
            # Saved pages, which have no URL, are all read: there is no pager to stop at.
            Reader(site.name, Feed(job, site), Place(), self._pages if site.url else None)
            for site in job.file.sites
        ]
        return FanOut(readers, self._shaping)

    async def _stream(self, fan_out: FanOut) -> AsyncGenerator[Event, None]:
        before = self.read
        try:
            async with aclosing(fan_out.events()) as events:
                async for event in events:
                    self.read = before + sum(reader.count for reader in fan_out.readers)
                    yield event
        finally:
            for reader in fan_out.readers:
                if reader.feed:
                    await reader.feed.leave()

    async def _batch(self, rows: list[Row]) -> AsyncGenerator[Event, None]:
        from tsurube.searching.each_output import open_journal

        job, misfits = self._job, list[Exception]()
        reading = self._pages, job.form, job.records, job.details
        what = [site.url for site in job.file.sites], job.query, reading, self._shaping
        joint = self._shaping.reads_on
        output = self._output
        with open_journal(output, what, rows, joint) if output else nullcontext() as journal:
            for number, row in journal.todo if journal else enumerate(rows, 1):
                records: list[Result] = []
                failed: list[str] = []
                async with aclosing(self._row(number, row, misfits)) as events:
                    async for event in events:
                        if isinstance(event, SiteStatus) and event.failed:
                            failed.append(event.site)
                        elif isinstance(event, list) and journal:
                            records += event
                        yield event
                if journal:
                    journal.add(row, records, failed)
        # If no row fits any site, the fault is the query's, such as a field that no form has.
        if rows and len(misfits) == len(rows):
            raise misfits[0]

    async def _row(
        self, number: int, row: Row, misfits: list[Exception]
    ) -> AsyncGenerator[Event, None]:
        try:
            fan_out = self._fan_out(replace(self._job, query=filled(self._job.query, row)))
            async with aclosing(self._stream(fan_out)) as events:
                async for event in events:
                    if isinstance(event, list):
                        yield [replace(record, input=row) for record in event]
                    else:
                        message = event.message and f"row {number}: {event.message}"
                        yield replace(event, message=message)
            if misfit := _misfit(fan_out):
                misfits.append(misfit)
        except (InputError, QueryError) as error:
            yield SiteStatus(f"row {number}", "error", 0, False, f"left out: {error}")

    async def _requests(self) -> list[tuple[str, Request]]:
        job, rows = self._job, self._rows
        queries = [job.query] if rows is None else [filled(job.query, row) for row in rows]
        requests, self.sites = [], []
        for query, site in product(queries, job.file.sites):
            search = SiteSearch(replace(job, query=query), site)
            try:
                requests.append((site.name, await search.request()))
            except (QueryError, SiteError) as error:
                if len(queries) * len(job.file.sites) == 1:
                    raise
                self.sites.append(search.status(error))
        return requests


def _misfit(fan_out: FanOut) -> QueryError | None:
    """Why the query doesn't fit, if it fits none of the sites."""
    misfits = [error for error in fan_out.errors if isinstance(error, QueryError)]
    return misfits[0] if len(misfits) == len(fan_out.readers) else None
