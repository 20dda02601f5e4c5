"""A search answered a part at a time, each part saying where the next begins."""

import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing

import msgspec
from msgspec.structs import replace

from tsurube.errors import BusyError
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.many_sites.fan_out import Bounds, FanOut
from tsurube.searching.many_sites.reader import Count, Place, Reader
from tsurube.searching.many_sites.shaping import Shaping
from tsurube.searching.many_sites.shared_feeds import MAX_PAGES, SharedFeeds
from tsurube.searching.search_job import Job
from tsurube.searching.site import Site

# An answer is made of what has come by then. Proxies and MCP clients give up at about a minute.
PATIENCE_SECONDS = 25.0


class Position(msgspec.Struct, frozen=True, array_like=True):
    """How far a search has come: a place in each site.

    In a sorted or merged search the places say how much was read, and `given` how much of the
    list was sent. With `wider`, more pages are to be read, and the list begun again. With
    `again`, the list is begun again on the pages that were read, perhaps sorted in another way.
    """

    places: tuple[Place, ...]
    given: Count = 0
    wider: bool = False
    again: bool = False


class Draft(msgspec.Struct, frozen=True):
    """A sorted or merged list as it stands while some sites are still out."""

    records: list[Result]


class PartialAnswer:
    """One part in the making. After `events` it has its `records`, `sites`, `next` and `wider`.

    Each site comes with its own job, since each may be reached in its own way. Making it raises
    BusyError if the sites' queues are full.
    """

    def __init__(
        self,
        feeds: SharedFeeds,
        jobs: Sequence[tuple[Job, Site]],
        shaping: Shaping,
        pages: int | None = None,
        start: Position | None = None,
        fits: Callable[[Result], bool] | None = None,
    ) -> None:
        self._shaping, resumed = shaping, start is not None
        self._start = start = start or Position((Place(),) * len(jobs))
        # The same pages must be arranged again, or the order would differ.
        again = resumed and (shaping.arranges or start.again)
        pages = pages or (MAX_PAGES if shaping.reads_on else 1)
        readers = []
        for (job, site), place in zip(jobs, start.places, strict=True):
            wanted = 0 if place.ended else pages
            if again:
                wanted = place.page + bool(place.offset) + (wanted if start.wider else 0)
                # A site that had not answered yet is left out, and is said to be.
                place = Place() if wanted else replace(place, ended=place.ended or "timeout")
            first = place.page + (1 if shaping.limit and not shaping.arranges else wanted)
            feed = feeds.admit(job, site, first, resumed) if wanted else None
            readers.append(Reader(site.name, feed, place, wanted))
        # One crowded site doesn't sink the rest, unless the rest would then be out of order.
        crowded = any(reader.feed is None and not reader.ended for reader in readers)
        if crowded and (again or not any(reader.feed for reader in readers)):
            raise BusyError("too many searches are waiting. Try again in a moment.")
        # The rest of a sorted list is right only if all of its pages are there.
        self._needs_all = bool(again and start.given)
        deadline = time.monotonic() + PATIENCE_SECONDS
        self.fan_out = FanOut(readers, shaping, Bounds(deadline, fits, resumed, start.given))
        self._in_turn = bool(shaping.reads_on or fits)
        self._records: list[Result] = []

    async def events(self, drafts: bool = False) -> AsyncGenerator[Event | Draft, None]:
        out = len(self.fan_out.readers)
        async with aclosing(self.fan_out.events()) as events:
            async for event in events:
                if isinstance(event, list):
                    if event and self._needs_all and any(r.waiting for r in self.fan_out.readers):
                        raise BusyError("this list's pages are being read again. Ask once more.")
                    self._records += event
                elif (out := out - 1) and drafts and self._shaping.arranges and event.count:
                    yield Draft(self.fan_out.so_far()[: self._shaping.limit])
                yield event

    @property
    def records(self) -> list[Result]:
        """Where nothing else orders them, they are site by site, whichever answered first."""
        if self._in_turn:
            return self._records
        order = {reader.site: at for at, reader in enumerate(self.fan_out.readers)}
        return sorted(self._records, key=lambda record: order[record.site])

    @property
    def sites(self) -> list[SiteStatus]:
        return [self.fan_out.status(reader) for reader in self.fan_out.readers]

    @property
    def next(self) -> Position | None:
        """Where the records that follow these begin. None at the end."""
        if not self._shaping.arranges:
            return self._here() if self._has_unread() else None
        given = self._start.given + self.fan_out.count
        return replace(self._here(), given=given) if self.fan_out.left_over else None

    @property
    def wider(self) -> Position | None:
        """For a sorted or merged list that doesn't cover every page: the way to one of more."""
        partial = self._shaping.arranges and self._has_unread()
        return replace(self._here(), wider=True) if partial else None

    @property
    def again(self) -> Position:
        """The way to the records read so far, to sort or filter them with no wait."""
        return replace(self._here(), again=True)

    def _here(self) -> Position:
        return Position(tuple(reader.place() for reader in self.fan_out.readers))

    def _has_unread(self) -> bool:
        return not all(reader.ended for reader in self.fan_out.readers)
