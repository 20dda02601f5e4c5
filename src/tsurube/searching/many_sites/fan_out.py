"""Read many sites at once, and make one list of their records. Every face searches through this."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing
from heapq import heapify, heappop, heappush

import msgspec
from msgspec.structs import replace

from tsurube.errors import QueryError, TsurubeError, UsageError
from tsurube.rules import Rule
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.many_sites.open_dates import OpenDates
from tsurube.searching.many_sites.reader import Reader
from tsurube.searching.many_sites.shaping import AskedColumns, Shaping, Sieve, arranged

# Each site holds a socket or two, and 256 is the lowest common limit on open files.
MAX_AT_ONCE = 100


class Bounds(msgspec.Struct, frozen=True):
    """What makes an answer only a part of a search, for a face that answers in instalments."""

    deadline: float | None = None
    """By `time.monotonic`. The answer is then made of what has arrived."""
    fits: Callable[[Result], bool] | None = None
    """Asked before each record is added. The first "no" ends the answer."""
    resumed: bool = False
    given: int = 0
    """How many records of a sorted or merged list went out in earlier answers."""


class FanOut:
    """One pass over some readers. The records come in one of three orders:

    - sorted or merged, once all have been read;
    - under a limit, one from each site in turn, so that the quickest doesn't fill the answer;
    - otherwise as they arrive.

    No site runs more than a page ahead of whoever reads `events`, unless its dates are still open.
    """

    def __init__(
        self, readers: Sequence[Reader], shaping: Shaping, bounds: Bounds | None = None
    ) -> None:
        self.readers, self._shaping, self._bounds = readers, shaping, bounds or Bounds()
        self.count = 0
        """How many records have gone into the answer."""
        self.left_over = False
        """Whether a sorted or merged list has more records than went into the answer."""
        self._late = False
        self._by_site = {reader.site: reader for reader in readers}
        self._columns, self._sieve = AskedColumns(shaping), Sieve(shaping)
        self._seen: dict[Reader, int] = {}
        self._fetches: dict[Reader, asyncio.Task[None]] = {}
        self._held: dict[Reader, list[Result]] = {reader: [] for reader in readers}

    @property
    def errors(self) -> list[TsurubeError]:
        return [r.feed.error for r in self.readers if r.feed and r.feed.error]

    async def events(self) -> AsyncGenerator[Event, None]:
        """Records and statuses. Every site gets exactly one status, whatever ends the search."""
        shaping, bounds = self._shaping, self._bounds
        dealt = not shaping.arranges and (shaping.limit or bounds.fits)
        unreported = dict.fromkeys(self.readers)
        ready: list[Result] = []
        dates = OpenDates()
        try:
            async with aclosing(self._dealt() if dealt else self._arriving()) as steps:
                async for step in steps:
                    if isinstance(step, Reader):
                        del unreported[step]
                        ready += dates.rest()
                        if ready and self._may_give():
                            yield ready
                            ready = []
                        yield self.status(step)
                        continue
                    ready += dates.passing(step, self._rule_of)
                    if self._may_give():
                        yield ready
                        ready = []
                    else:
                        yield []
        finally:
            for fetch in self._fetches.values():
                fetch.cancel()
            await asyncio.gather(*self._fetches.values(), return_exceptions=True)
        ready += dates.rest()
        if ready and self._may_give():
            yield ready
            ready = []
        for reader in unreported:
            yield self.status(reader)
        if not bounds.resumed:
            self._columns.check()
        if shaping.arranges:
            self.left_over = not all(self._add(record, ready) for record in self.so_far())
        if ready or shaping.arranges:
            yield ready

    def so_far(self) -> list[Result]:
        """The sorted or merged list as it stands, less what earlier answers gave.

        It starts from the sites' order, never that of arrival, so that ties fall alike each time.
        """
        records = [record for held in self._held.values() for record in held]
        searches = [reader.feed.search for reader in self.readers if reader.feed]
        return arranged(records, searches, self._shaping)[self._bounds.given :]

    def status(self, reader: Reader) -> SiteStatus:
        status, feed = self._ending(reader), reader.feed
        return self._sieve.reported(status, feed.search, self._held[reader]) if feed else status

    def _may_give(self) -> bool:
        """A filter on a field that doesn't exist is refused before anything goes out."""
        return self._bounds.resumed or not self._columns.unseen

    def _rule_of(self, site: str) -> Rule | None:
        reader = self._by_site.get(site)
        return reader.feed.search.rule if reader and reader.feed else None

    def _ending(self, reader: Reader) -> SiteStatus:
        status, feed = reader.status(), reader.feed
        if self._late and not reader.done:
            came = f"only its first {reader.page} {'page' if reader.page == 1 else 'pages'} came"
            late = f"{came if reader.page else 'it did not answer'} in time. Ask again for more."
            return replace(status, message=" ".join(filter(None, (status.message, late))))
        # What a site holds back beyond a limit that was met is no loss to the caller.
        met = self.count == self._shaping.limit and not self._shaping.arranges
        if met and feed and status.failed and not (feed.error or feed.search.flawed):
            return replace(status, stopped=True)
        return status

    async def _arriving(self) -> AsyncGenerator[list[Result] | Reader, None]:
        """Each page's records as they arrive, and each reader as it is done."""
        live = dict.fromkeys(self.readers)
        while live:
            for reader in list(live):
                while reader.at_hand():
                    self._see(reader)
                    records = self._passing(reader, reader.take())
                    if self._shaping.arranges:
                        self._held[reader] += records
                        records = []
                    self.count += len(records)
                    yield records
                if reader.done:
                    del live[reader]
                    self._raise_misuse(reader)
                    yield reader
            # Another client may have brought a page while this one was passing records on.
            if live and all(r.waiting for r in live) and not await self._fetch(live):
                return

    async def _dealt(self) -> AsyncGenerator[list[Result] | Reader, None]:
        """The turn is that of the site from which least has been read, or of the first such."""
        limit = self._shaping.limit
        turns = [(reader.count, at) for at, reader in enumerate(self.readers)]
        heapify(turns)
        dealt: list[Result] = []
        while turns and self.count != limit:
            reader = self.readers[turns[0][1]]
            if reader.waiting and not self._late:
                yield dealt
                dealt = []
                # Sites whose turn may not come are not asked for another page yet.
                soon = limit - self.count if limit and self.count else None
                if reader.waiting:
                    await self._fetch(self.readers[at] for _, at in sorted(turns)[:soon])
                continue
            _, at = heappop(turns)
            if not reader.at_hand():
                self._raise_misuse(reader)
                continue
            self._see(reader)
            record = reader.peek()
            if self._passing(reader, [record]) and not self._add(record, dealt):
                break
            reader.take(1)
            heappush(turns, (reader.count, at))
        yield dealt

    async def _fetch(self, readers: Iterable[Reader]) -> bool:
        """Ask for the pages that these readers wait for. Says whether one came in time."""
        fetches, deadline = self._fetches, self._bounds.deadline
        if len(self.readers) == 1 and deadline is None and (feed := self.readers[0].feed):
            await feed.advance()  # There is nothing to wait for beside it.
            return True
        for reader in readers:
            if reader not in fetches and len(fetches) < MAX_AT_ONCE and reader.waiting:
                fetches[reader] = asyncio.create_task(_next_page(reader))
        left = None if deadline is None else max(deadline - time.monotonic(), 0)
        done, _ = await asyncio.wait(
            fetches.values(), timeout=left, return_when=asyncio.FIRST_COMPLETED
        )
        for reader in [reader for reader, fetch in fetches.items() if fetch in done]:
            fetches.pop(reader).result()
        self._late = not done
        return bool(done)

    def _see(self, reader: Reader) -> None:
        if reader.feed and self._seen.get(reader) != reader.page:
            self._seen[reader] = reader.page
            self._columns.see(reader.feed.search, reader.at_hand())

    def _passing(self, reader: Reader, records: list[Result]) -> list[Result]:
        return self._sieve.passing(reader.feed.search, records) if reader.feed else records

    def _add(self, record: Result, to: list[Result]) -> bool:
        fits = self._bounds.fits
        if self.count == self._shaping.limit or (fits and not fits(record)):
            return False
        self.count += 1
        to.append(record)
        return True

    def _raise_misuse(self, reader: Reader) -> None:
        """A wrong option is the caller's to mend. A query that doesn't fit is one site's matter."""
        error = reader.feed and reader.feed.error
        if isinstance(error, UsageError) and not isinstance(error, QueryError):
            raise error


async def _next_page(reader: Reader) -> None:
    # A shared feed may have got the page before this task starts, and would fetch the one after.
    if reader.feed and reader.waiting:
        await reader.feed.advance()
