"""Every client's searches: a short cache, a queue for each site, and the visits left open."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Coroutine
from typing import Any

from tsurube.searching.fan_out import MAX_AT_ONCE
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.site_search import Job
from tsurube.serve.catalogue import Catalogue, Edition
from tsurube.serve.feed import Feed
from tsurube.web.pace import GAP

# Long enough to sort, filter and reload without a fetch; too short for a price to go stale.
CACHE_SECONDS = 60.0
# A cursor is followed at a reader's pace, and sites forget a visitor not much later.
IDLE_SECONDS = 300.0
MAX_FEEDS, MAX_BYTES = 500, 128 * 2**20
# An open visit holds a socket and up to three parsed pages; one with a browser, a whole tab.
MAX_OPEN, _BROWSER_COST = 100, 25
# A queue is as long as its site's pace clears in a minute, at two requests a search.
_QUEUE_SECONDS, _REQUESTS, MAX_QUEUE = 60, 2, 256
# As many connections as a browser opens to a host.
_AT_ONCE_PER_SITE = 6

Key = tuple[Edition, str, Query]


class Feeds:
    """`queue` is how many searches may wait for one site, if not what its pace allows."""

    def __init__(self, catalogue: Catalogue, queue: int | None, cache_seconds: float) -> None:
        self._catalogue, self._queue, self._cache_seconds = catalogue, queue, cache_seconds
        # Both are in order of last use.
        self._kept: dict[Key, Feed] = {}
        self._open: dict[Feed, int] = {}
        self._waiting = Counter[str]()
        self._turns = asyncio.Semaphore(MAX_AT_ONCE)
        self._site_turns = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(_AT_ONCE_PER_SITE)
        )
        self._tasks: set[asyncio.Task[None]] = set()
        self._sweep: asyncio.TimerHandle | None = None

    def admit(
        self, edition: Edition, site: Site, query: Query, pages: int, resumed: bool
    ) -> Feed | None:
        """A feed that has this many pages or is on its way to them. None if the queue is full."""
        key, now = (edition, site.name, query), time.monotonic()
        feed = self._kept.get(key)
        stale = feed and (feed.error or now - feed.born >= self._cache_seconds)
        if feed is None or (stale and not resumed and (feed.pages or not feed.fetching)):
            feed = Feed(Job(edition.file, query, self._catalogue.access(site)), site)
        if feed.lacks(pages) and not feed.fetching:
            if self._waiting[site.name] >= self._queue_length(feed):
                return None
            self._start(feed)
        self._kept.pop(key, None)
        self._kept[key], feed.used = feed, now
        return feed

    async def advance(self, feed: Feed) -> None:
        """Wait for a feed's next page. A client that hangs up doesn't take it from the others."""
        await asyncio.shield(feed.fetching or self._start(feed))

    async def close(self) -> None:
        if self._sweep:
            self._sweep.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for feed in list(self._open):
            self._leave(feed)
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._kept.clear()

    def _queue_length(self, feed: Feed) -> float:
        delay = feed.settings.delay
        seconds = _REQUESTS * (GAP if delay is None else delay)
        return self._queue or min(_QUEUE_SECONDS / (seconds or 1e-9), MAX_QUEUE)

    def _start(self, feed: Feed) -> asyncio.Task[None]:
        self._open.pop(feed, None)
        self._waiting[feed.site.name] += 1
        feed.fetching = self._spawn(self._fetch(feed))
        return feed.fetching

    async def _fetch(self, feed: Feed) -> None:
        try:
            async with self._site_turns[feed.site.name], self._turns:
                await feed.fetch()
        finally:
            self._waiting[feed.site.name] -= 1
            feed.fetching, feed.used = None, time.monotonic()
            self._open[feed] = _BROWSER_COST if feed.settings.browser else 1
        if len(feed.pages) == 1:
            feed.born = feed.used  # Its time in the queue doesn't age it.
        if feed.ended:
            self._leave(feed)
        self._trim()

    def _trim(self) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        cost = sum(self._open.values())
        while (oldest := next(iter(self._open), None)) and (
            cost > MAX_OPEN or oldest.used < idle_since
        ):
            cost -= self._open[oldest]
            self._leave(oldest)
        size, count = sum([feed.bytes for feed in self._kept.values()]), len(self._kept)
        dropped = []
        for key, feed in self._kept.items():
            if size <= MAX_BYTES and count <= MAX_FEEDS and feed.used >= idle_since:
                break
            if not feed.fetching:
                size, count = size - feed.bytes, count - 1
                dropped.append(key)
        for key in dropped:
            del self._kept[key]
        if self._sweep:
            self._sweep.cancel()
        if self._kept or self._open:
            self._sweep = asyncio.get_running_loop().call_later(IDLE_SECONDS / 4, self._trim)

    def _leave(self, feed: Feed) -> None:
        del self._open[feed]
        if events := feed.leave():
            self._spawn(events.aclose())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
