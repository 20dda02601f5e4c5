"""Every client's searches: a short cache, a queue for each site, and the visits left open."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Coroutine
from typing import Any

from msgspec.structs import replace

from tsurube.errors import SiteTimeoutError, TsurubeError
from tsurube.searching.many_sites.fan_out import MAX_AT_ONCE
from tsurube.searching.many_sites.feed import Feed
from tsurube.searching.query import Query
from tsurube.searching.search_job import Job
from tsurube.searching.site import Site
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

# A shared feed keeps every page, so that any cursor into it works. These bound what one can hold.
MAX_PAGES, MAX_FEED_BYTES = 500, 32 * 2**20
# A record's text is held about twice, at two bytes a character, in a few objects and two dicts.
_BYTES_PER_CHARACTER, _BYTES_PER_RECORD = 4, 1000
_NOT_ANSWERING = "is not answering other searches either. Try again later."
_NO_FURTHER = "the server reads no further. Narrow the query, or use `tsurube search --all`."

# The site file's identity, which a feed's job keeps alive; the site's name; the query; `details`.
Key = tuple[int, str, Query, bool]


class SharedFeed(Feed):
    """Each page is fetched once, however many clients read it."""

    def __init__(self, job: Job, site: Site, feeds: "SharedFeeds") -> None:
        super().__init__(job, site)
        self.site, self.settings = site, job.access.settings.over(site.settings)
        self.bytes = 0
        self.born = self.used = time.monotonic()
        self.fetching: asyncio.Task[None] | None = None
        self._feeds = feeds

    def lacks(self, pages: int) -> bool:
        """Whether it takes a fetch to have this many pages, or to know that there are fewer."""
        return self.fetched < pages and not self.ended

    async def advance(self) -> None:
        """Wait for the next page. A client that hangs up doesn't take it from the others."""
        if not self.ended:
            await asyncio.shield(self.fetching or self._feeds.start(self))

    def release(self, number: int) -> None:
        """Another reader may want the page, so it stays."""

    async def give_up(self, error: TsurubeError) -> None:
        await self.leave()
        self.status, self.error = self.search.status(error), error

    async def fetch(self) -> None:
        number = self.fetched
        await super().advance()
        if self.error:  # Its traceback holds the parsed pages, and a feed is kept for minutes.
            self.error.__traceback__ = self.error.__cause__ = self.error.__context__ = None
        for record in self.pages.get(number, ()):
            characters = len(record.text) + len(record.url or "")
            self.bytes += characters * _BYTES_PER_CHARACTER + _BYTES_PER_RECORD
        if not self.ended and (self.fetched >= MAX_PAGES or self.bytes > MAX_FEED_BYTES):
            self.status = replace(self.status, message=_NO_FURTHER, stopped=False)


class SharedFeeds:
    """`queue` is how many searches may wait for one site, if not what its pace allows."""

    def __init__(self, queue: int | None = None, cache_seconds: float = CACHE_SECONDS) -> None:
        self._queue, self._cache_seconds = queue, cache_seconds
        # Both are in order of last use.
        self._kept: dict[Key, SharedFeed] = {}
        self._open: dict[SharedFeed, int] = {}
        self._waiting = Counter[str]()
        self._turns = asyncio.Semaphore(MAX_AT_ONCE)
        self._site_turns = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(_AT_ONCE_PER_SITE)
        )
        self._timed_out: dict[str, float] = {}
        """When each site last missed its deadline, unless it has answered since."""
        self._tasks: set[asyncio.Task[None]] = set()
        self._sweep: asyncio.TimerHandle | None = None

    def admit(self, job: Job, site: Site, pages: int, resumed: bool) -> SharedFeed | None:
        """A feed that has this many pages or is on its way to them. None if the queue is full."""
        key, now = (id(job.file), site.name, job.query, job.details), time.monotonic()
        feed = self._kept.get(key)
        stale = feed and (feed.error or now - feed.born >= self._cache_seconds)
        if feed is None or (stale and not resumed and (feed.pages or not feed.fetching)):
            feed = SharedFeed(job, site, self)
        if feed.lacks(pages) and not feed.fetching:
            if self._waiting[site.name] >= self._queue_length(feed):
                return None
            self.start(feed)
        self._kept.pop(key, None)
        self._kept[key], feed.used = feed, now
        return feed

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

    def _queue_length(self, feed: SharedFeed) -> float:
        delay = feed.settings.delay
        seconds = _REQUESTS * (GAP if delay is None else delay)
        return self._queue or min(_QUEUE_SECONDS / (seconds or 1e-9), MAX_QUEUE)

    def start(self, feed: SharedFeed) -> asyncio.Task[None]:
        self._open.pop(feed, None)
        self._waiting[feed.site.name] += 1
        feed.fetching = self._spawn(self._fetch(feed))
        return feed.fetching

    async def _fetch(self, feed: SharedFeed) -> None:
        name, queued = feed.site.name, time.monotonic()
        try:
            async with self._site_turns[name]:
                # Those that waited behind a hanging site would each wait as long again.
                if self._timed_out.get(name, 0) > queued and not feed.pages:
                    await feed.give_up(SiteTimeoutError(f"{name} {_NOT_ANSWERING}"))
                else:
                    async with self._turns:
                        await feed.fetch()
                    self._timed_out.pop(name, None)
                    if isinstance(feed.error, SiteTimeoutError):
                        self._timed_out[name] = time.monotonic()
        finally:
            self._waiting[name] -= 1
            feed.fetching, feed.used = None, time.monotonic()
            self._open[feed] = _BROWSER_COST if feed.search.in_browser else 1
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

    def _leave(self, feed: SharedFeed) -> None:
        del self._open[feed]
        self._spawn(feed.leave())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
