"""One caller's place in one site's feed."""

import math
from typing import Annotated

import msgspec
from msgspec.structs import replace

from tsurube.errors import Status
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.many_sites.feed import Feed

# Places come back from clients, in cursors.
Count = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_BUSY = "too many searches are waiting for it. Try again in a moment."


class Place(msgspec.Struct, frozen=True, array_like=True):
    """The next record of a site, how many came before it, and how the site ended if it has."""

    page: Count = 0
    offset: Count = 0
    count: Count = 0
    ended: Status | None = None
    complete: bool = False


class Reader:
    """Reads on from a place, for at most `pages` pages.

    With no `feed`, the site has ended in an earlier answer, or else its queue was full.
    """

    def __init__(self, site: str, feed: Feed | None, start: Place, pages: int | None) -> None:
        self.site, self.feed, self._start = site, feed, start
        self.page, self._offset, self.count = start.page, start.offset, start.count
        self._until = math.inf if pages is None else start.page + pages

    @property
    def ended(self) -> bool:
        """Whether the site has no more to give."""
        if self.feed is None:
            return self._start.ended is not None
        return self.feed.ended and self.page >= self.feed.fetched

    @property
    def done(self) -> bool:
        """Whether there is no more to be had from the site this time."""
        if self.feed is None:
            return True
        has_enough = not self.at_hand() and self.feed.search.has_the_best
        return has_enough or self.ended or self.page >= self._until

    @property
    def waiting(self) -> bool:
        """Whether it takes a fetch to go on."""
        return not self.done and not self.at_hand()

    def at_hand(self) -> list[Result]:
        """The page that has the next record, or no records if that has not been fetched."""
        while self.feed and self.page < min(self._until, self.feed.fetched):
            if self._offset < len(records := self.feed.pages[self.page]):
                return records
            self.feed.release(self.page)
            self.page, self._offset = self.page + 1, 0
        return []

    def peek(self) -> Result:
        """The next record, which must be at hand."""
        return self.at_hand()[self._offset]

    def take(self, most: int | None = None) -> list[Result]:
        """The next records of the page at hand."""
        records = self.at_hand()[self._offset : most and self._offset + most]
        self._offset += len(records)
        self.count += len(records)
        self.at_hand()  # Turns the page now, so that the last record is known to be the last.
        return records

    def status(self) -> SiteStatus:
        feed, start = self.feed, self._start
        if feed is None and start.ended:
            message = None if start.complete else "it ended early; an earlier answer says why."
            return SiteStatus(self.site, start.ended, start.count, start.complete, message)
        if feed is None:
            return SiteStatus(self.site, "error", self.count, False, _BUSY)
        if self.ended:
            return replace(feed.status, count=self.count)
        search = feed.search
        return SiteStatus(self.site, "ok", self.count, False, search.notes, not search.flawed)

    def place(self) -> Place:
        status = self.status()
        ended = status.status if self.ended else None
        return Place(self.page, self._offset, self.count, ended, status.complete)
