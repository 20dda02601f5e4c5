"""One client's place in one site's feed."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from tsurube.searching.events import Result, SiteStatus
from tsurube.serve.ask import Place
from tsurube.serve.feed import Feed
from tsurube.serve.feeds import Feeds

BUSY = "too many searches are waiting for it. Try again in a moment."


class Reader:
    """With no `feed`, the site has ended in an earlier answer, or else its queue was full."""

    def __init__(self, site: str, place: Place, feed: Feed | None) -> None:
        self.site, self.feed, self._start = site, feed, place
        self.page, self._offset, self.count = place.page, place.offset, place.count

    @property
    def ended(self) -> bool:
        if self.feed is None:
            return self._start.ended is not None
        return self.feed.ended and self.page >= len(self.feed.pages)

    async def wait(self, feeds: Feeds, pages: int, deadline: float) -> "Reader":
        """Have some pages fetched from here on. Past the deadline, one is enough."""
        while self.feed and self.feed.lacks(self.page + pages):
            if len(self.feed.pages) > self.page and time.monotonic() > deadline:
                break
            await feeds.advance(self.feed)
        return self

    def peek(self, until: int) -> Result | None:
        """The next record, if it has been fetched and is on a page before `until`."""
        pages = self.feed.pages if self.feed else []
        while self.page < min(until, len(pages)):
            if self._offset < len(pages[self.page]):
                return pages[self.page][self._offset]
            self.page, self._offset = self.page + 1, 0
        return None

    def step(self, until: int) -> None:
        self._offset, self.count = self._offset + 1, self.count + 1
        self.peek(until)  # Turns the page now, so that the last record is known to be the last.

    def read(self, pages: int) -> Iterator[Result]:
        until = self.page + pages
        while record := self.peek(until):
            self.step(until)
            yield record

    def status(self) -> SiteStatus:
        feed, start = self.feed, self._start
        if feed is None and start.ended:
            message = None if start.complete else "it ended early; an earlier answer says why."
            return SiteStatus(self.site, start.ended, start.count, start.complete, message)
        if feed is None:
            return SiteStatus(self.site, "error", self.count, False, BUSY)
        if self.ended:
            return replace(feed.status, count=self.count)
        message = None if feed.status.failed else feed.status.message
        return SiteStatus(self.site, "ok", self.count, False, message, stopped=True)

    def place(self) -> Place:
        status = self.status()
        ended = status.status if self.ended else None
        return Place(self.page, self._offset, self.count, ended, status.complete)
