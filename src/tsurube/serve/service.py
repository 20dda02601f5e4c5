"""Searches for many clients at once. The REST API and the MCP tools are two faces of this."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Unpack

import msgspec
from msgspec.structs import replace

from tsurube.conditions import parse_condition
from tsurube.errors import QueryError
from tsurube.files import StrPath
from tsurube.html import fold
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.fan_out import AskedColumns, Shaping, arranged, own_column
from tsurube.searching.filter_sort import OWN_KEYS, passes
from tsurube.searching.query import Query
from tsurube.searching.site import SiteFile
from tsurube.searching.translate import check_names, shared_field
from tsurube.serve.ask import Ask, Cursor, Place, read_cursor
from tsurube.serve.catalogue import Catalogue, Edition
from tsurube.serve.feed import MAX_PAGES
from tsurube.serve.feeds import CACHE_SECONDS, Feeds
from tsurube.serve.reader import Reader
from tsurube.serve.refusal import RefusedError, unknown
from tsurube.serve.schemas import search_fields
from tsurube.web.access import Fetching

# No further page is started after this, since proxies and MCP clients give up at about a minute.
PATIENCE_SECONDS = 25.0


class Answer(msgspec.Struct, frozen=True):
    records: list[Result]
    sites: list[SiteStatus]
    next: str | None


class Draft(msgspec.Struct, frozen=True):
    """A sorted or merged list as it stands while some sites are still out."""

    records: list[Result]


Event = list[Result] | Draft | SiteStatus | Answer
Fits = Callable[[Result], bool]


class Service:
    def __init__(
        self,
        path: StrPath,
        queue: int | None = None,
        cache_seconds: float = CACHE_SECONDS,
        **fetching: Unpack[Fetching],
    ) -> None:
        self.catalogue = Catalogue(path, **fetching)
        self.feeds = Feeds(self.catalogue, queue, cache_seconds)

    def search(self, ask: Ask, cursor: str | None = None, fits: Fits | None = None) -> "Search":
        """Start a search, or refuse it at once. `fits` is asked before each record is added."""
        edition = self.catalogue.now()
        file = edition.only(ask.site)
        if not file.sites:
            raise RefusedError(409, "there are no sites yet. Add one with `tsurube add`.")
        start = Cursor(ask, edition.roster, (Place(),) * len(file.sites))
        if cursor:
            start = read_cursor(cursor, ask)
            if start.roster != edition.roster or len(start.places) != len(file.sites):
                raise RefusedError(410, "the sites have changed since this cursor. Search again.")
        return Search(self.feeds, edition, file, start, bool(cursor), fits)


class Search:
    """One answer in the making."""

    def __init__(
        self,
        feeds: Feeds,
        edition: Edition,
        file: SiteFile,
        start: Cursor,
        resumed: bool,
        fits: Fits | None,
    ) -> None:
        self._feeds, self._start, self._resumed, self._fits = feeds, start, resumed, fits
        self._file = file
        self._ask = ask = start.ask
        self._shaping = Shaping(tuple(map(parse_condition, ask.where)), ask.sort, ask.merge)
        self._names = AskedColumns(self._shaping)
        self._deadline = time.monotonic() + PATIENCE_SECONDS
        self._records: list[Result] = []
        self._given, self._more = start.given, False
        query, pages = Query(ask.query, ask.fields), ask.pages or 1
        if ask.arranged or ask.limit:
            pages = ask.pages or MAX_PAGES
        try:
            check_names(file, query)
        except QueryError as error:
            raise RefusedError(400, str(error), [field.name for field in file.fields]) from None
        # Each reader, and how many pages it may read.
        self._readers: dict[Reader, int] = {}
        for site, place in zip(file.sites, start.places, strict=True):
            wanted, again = 0 if place.ended else pages, resumed and ask.arranged
            if again:  # The same pages must be arranged again, or the order would differ.
                wanted, self._deadline = place.page, math.inf
                place = Place() if wanted else replace(place, ended=place.ended or "error")
            first = place.page + (1 if ask.limit and not ask.arranged else wanted)
            feed = feeds.admit(edition, site, query, first, resumed) if wanted else None
            self._readers[Reader(site.name, place, feed)] = wanted
        # One crowded site doesn't sink the rest, unless the rest would then be out of order.
        busy = [reader.feed is None for reader in self._readers if not reader.ended]
        served = any(reader.feed for reader in self._readers)
        if any(busy) and (not served or (resumed and ask.arranged)):
            raise RefusedError(429, "too many searches are waiting. Try again in a moment.")

    async def answer(self) -> Answer:
        async with aclosing(self._read(drafts=False)) as events:
            async for _ in events:
                pass
        return self._ending()

    async def events(self) -> AsyncGenerator[Event, None]:
        """Records and statuses as they come, and then the whole answer."""
        async with aclosing(self._read(drafts=True)) as events:
            async for event in events:
                yield event
        yield self._ending()

    def _read(self, drafts: bool) -> AsyncGenerator[Event, None]:
        if self._ask.arranged:
            return self._arranged(drafts)
        return self._dealt() if self._ask.limit or self._fits else self._site_by_site()

    async def _site_by_site(self) -> AsyncGenerator[Event, None]:
        found: dict[Reader, list[Result]] = {reader: [] for reader in self._readers}
        async with aclosing(self._arrivals(self._readers)) as arrivals:
            async for readers in arrivals:
                for reader in readers:
                    found[reader] = self._taken(reader)
                    yield found[reader]
                    yield self._status(reader)
        self._records = [record for records in found.values() for record in records]

    async def _dealt(self) -> AsyncGenerator[Event, None]:
        """A record from each site in turn, so that the quickest doesn't fill the answer."""
        for _ in range(max(self._readers.values())):
            live = {reader: 1 for reader in self._readers if reader.feed and not reader.ended}
            async with aclosing(self._arrivals(live)) as arrivals:
                async for _ in arrivals:
                    pass
            before = len(self._records)
            full = self._deal({reader: reader.page + 1 for reader in live})
            yield self._records[before:]
            if full or not live or time.monotonic() > self._deadline:
                break
        for reader in self._readers:
            yield self._status(reader)

    def _deal(self, untils: dict[Reader, int]) -> bool:
        """Take records from the pages at hand. Says whether the answer is full."""
        while heads := [(r, head) for r, until in untils.items() if (head := r.peek(until))]:
            for reader, record in heads:
                if self._passing(reader, [record]) and not self._add(record):
                    return True
                reader.step(untils[reader])
        return len(self._records) == self._ask.limit

    async def _arranged(self, drafts: bool) -> AsyncGenerator[Event, None]:
        found: dict[Reader, list[Result]] = {reader: [] for reader in self._readers}
        out = len(found)
        async with aclosing(self._arrivals(self._readers)) as arrivals:
            async for readers in arrivals:
                found |= {reader: self._taken(reader) for reader in readers}
                if (out := out - len(readers)) and drafts and any(map(found.get, readers)):
                    yield Draft(self._arrange(found)[self._given :][: self._ask.limit])
                for reader in readers:
                    yield self._status(reader)
        self._more = not all(map(self._add, self._arrange(found)[self._given :]))
        self._given += len(self._records)
        yield self._records

    def _arrange(self, found: dict[Reader, list[Result]]) -> list[Result]:
        """In the site file's order, never that of arrival, so that ties fall alike each time."""
        records = [record for records in found.values() for record in records]
        return arranged(records, [r.feed.search for r in found if r.feed], self._shaping)

    async def _arrivals(self, pages: dict[Reader, int]) -> AsyncGenerator[list[Reader], None]:
        """The readers, as each gets its pages."""
        late = [r for r, n in pages.items() if r.feed and r.feed.lacks(r.page + n)]
        waits = {asyncio.create_task(r.wait(self._feeds, pages[r], self._deadline)) for r in late}
        try:
            yield [reader for reader in pages if reader not in late]
            while waits:
                done, waits = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
                yield [wait.result() for wait in done]
        finally:
            for wait in waits:
                wait.cancel()

    def _taken(self, reader: Reader) -> list[Result]:
        return self._passing(reader, list(reader.read(self._readers[reader])))

    def _passing(self, reader: Reader, records: list[Result]) -> list[Result]:
        if reader.feed is None:
            return records
        search = reader.feed.search
        self._names.see(search, records)
        where = [replace(c, field=own_column(search, c.field)) for c in self._shaping.where]
        return [record for record in records if passes(record, where)]

    def _add(self, record: Result) -> bool:
        if len(self._records) == self._ask.limit or (self._fits and not self._fits(record)):
            return False
        self._records.append(record)
        return True

    def _status(self, reader: Reader) -> SiteStatus:
        """No cursor leads to the pages that a sort or a merge left unread, so that is said."""
        status = reader.status()
        if not (self._ask.arranged and status.stopped) or self._ask.pages:
            return status
        pages = f"{reader.page} page{'s' * (reader.page != 1)}"
        return replace(status, message=f"only its first {pages} came in time. Ask again for more.")

    def _ending(self) -> Answer:
        sites = [self._status(reader) for reader in self._readers]
        errors = [
            reader.feed.error for reader in self._readers if reader.feed and reader.feed.error
        ]
        if errors and all(s.status not in ("ok", "empty") and not s.count for s in sites):
            raise self._failure(errors, sites)
        if not self._resumed:
            self._check_columns()
        more = self._more if self._ask.arranged else not all(r.ended for r in self._readers)
        if not more:
            return Answer(self._records, sites, None)
        places = tuple(reader.place() for reader in self._readers)
        cursor = replace(self._start, places=places, given=self._given)
        return Answer(self._records, sites, str(cursor))

    def _check_columns(self) -> None:
        try:
            self._names.check()
        except QueryError:
            rules = (reader.feed.search.rule for reader in self._readers if reader.feed)
            known = dict.fromkeys(column.name for rule in rules if rule for column in rule.columns)
            raise unknown("column", min(self._names.unseen), known or OWN_KEYS) from None

    def _failure(self, errors: list[RefusedError], sites: list[SiteStatus]) -> RefusedError:
        """It is the client's mistake only if the query fits no site."""
        codes = {error.code for error in errors}
        code = codes.pop() if len(codes) == 1 else 502
        if code == 400:
            choices = _options(self._file, self._ask, str(errors[0]))
            return RefusedError(code, str(errors[0]), choices, sites)
        alone = len(sites) == 1
        message = str(errors[0]) if alone else "no site could be searched. `sites` says why."
        return RefusedError(code, message, sites=sites)


def _options(file: SiteFile, ask: Ask, message: str) -> list[str]:
    """What all the sites offer in place of the value that an error quotes, if it is no option."""
    offered = {fold(p.key): [option.value for option in p.options] for p in search_fields(file)}
    for name, value in ask.fields:
        shared = shared_field(file, name)
        options = offered.get(fold(shared.name if shared else name), [])
        if f'"{value}"' in message and value not in options:
            return options
    return []
