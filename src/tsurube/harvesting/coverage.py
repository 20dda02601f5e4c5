"""What a harvest has seen, and when a region is proved to be whole.

A region is whole when as many different records have come as the site states for it. With no
stated total, it is whole when it was listed to its end below the cap, or was split with nothing
left over; and narrower queries are then asked, to see whether they find a record that it lacked.
"""

import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager
from typing import Literal, Protocol

from msgspec.structs import replace

from tsurube.harvesting.identities import Identities, is_like
from tsurube.harvesting.journal import Journal, Page
from tsurube.harvesting.limits import SMALLEST_CAP, Limits, is_round
from tsurube.harvesting.region import Region
from tsurube.harvesting.register import TEXT, Cell, Register
from tsurube.store.kept import Kept
from tsurube.words import fold

# "whole": the parts leave nothing out. "gaps": so it would be, but for a part that no way of
# splitting could finish. "unsure": it may leave records out, so another way is worth trying.
# "later": it has turned out to cost more than it said, and takes a new turn.
Outcome = Literal["whole", "gaps", "unsure", "later"]

_SAMPLE = 2000
# A cap hides many records, so a few show it: so many, on at most so many pages.
_CHECKED_FOR_CAP, _PAGES_FOR_CAP, _PAGES_A_PROBE = 15, 8, 3
# A split may leave out a single record, so its check goes over all that so many pages hold, or this
# share of the pages that the harvest has read.
_PAGES_FOR_LEAK, _SHARE_FOR_LEAK = 25, 0.15
# A site that outgrows its harvest this often will go on doing so.
_MAX_ROUNDS = 3


class Splitter(Protocol):
    """One way to narrow a query."""

    def cost(self, coverage: "Coverage", region: Region) -> float | None:
        """The cheapest is tried first. None if it cannot narrow this region."""

    async def split(
        self, coverage: "Coverage", region: Region, others: Sequence["Splitter"]
    ) -> Outcome: ...

    def probes(self, coverage: "Coverage", region: Region) -> Iterator[Cell]:
        """Narrow queries within a region, those likeliest to find something new first."""


class _FullError(Exception):
    """Ends the splitting of a region, from however deep, as soon as it has all its records."""

    def __init__(self, region: Region) -> None:
        self.region = region


class Coverage:
    """`deliver` is given each page's records that were not seen before."""

    def __init__(
        self, register: Register, journal: Journal, deliver: Callable[[list[Kept]], Awaitable[None]]
    ) -> None:
        self.register, self._journal, self._deliver = register, journal, deliver
        self.count = self.pages = 0
        self.limits = Limits()
        self.estimate: float | None = None
        """How many records there are, judged by how often the same ones come back."""
        self.gaps: list[str] = []
        self.watchers: list[Callable[[Mapping[bytes, Kept]], None]] = []
        """Each is told of every page's records, by their identities."""
        self._identities = Identities(journal)
        self._serial = self._audits = 0
        self._open: list[Region] = []
        self._leaky: set[Splitter] = set()
        """The ways of splitting that have been seen to leave records out."""
        self._tops: list[Region] = []
        self.first_records: list[Kept] = []

    @property
    def stated(self) -> bool:
        return bool(self._tops) and all(top.total is not None for top in self._tops)

    @property
    def size(self) -> int | None:
        """How many records there are: as stated, or as estimated."""
        sizes = [self._size_of(top) for top in self._tops]
        return max(sum(filter(None, sizes)), self.count) if sizes and None not in sizes else None

    def _size_of(self, top: Region) -> int | None:
        if top.total is not None or (top.ended and not top.is_cut):
            return top.total or top.count
        if self.estimate or (top.guess or 0) > top.count:
            return round(self.estimate or top.guess or 0)
        # The share of its first list that narrower queries have found again is their share of all.
        again = self.relisted(top, top.serial)
        # If all came again, they may only be the first of every list, which says nothing.
        return top.count * len(top.identities) // again if 0 < again < len(top.identities) else None

    @property
    def top(self) -> Region:
        """The widest region that is being harvested."""
        return self._open[0]

    async def finds_unseen(self, cell: Cell, first: Region) -> bool | None:
        """Whether a query's first page has records like the `first` query's, but not yet seen.

        None if it is refused as too wide. Nothing is delivered.
        """
        async with aclosing(self.register.pages(cell)) as pages:
            page = await anext(pages)
        if page.refusal == "too many":
            return None
        if page.total and page.total == first.total and not is_round(page.total):
            return False
        # An option may choose which columns are shown, and then any text can look like a title.
        alike = page.records
        if self.first_records:
            alike = [record for record in alike if is_like(record, self.first_records[0])]
        return any(not self._journal.titled(fold(record.title or "")) for record in alike)

    async def ask(
        self,
        cell: Cell,
        *,
        to_the_cap: bool = False,
        enough: Callable[[Region], bool] | None = None,
    ) -> Region:
        """List a cell's records. One that states more than the cap is left after its first page."""
        full = next((region for region in self._open if region.is_full), None)
        if full and not self._audits:
            raise _FullError(full)
        while True:
            before = self.count
            region = await self._list(cell, to_the_cap, enough)
            # A record is all but sure not to slip through two readings.
            if not (region.has_moved and region.ended and self.count > before):
                return region
            self.register.forget(cell)

    async def _list(
        self, cell: Cell, to_the_cap: bool, enough: Callable[[Region], bool] | None
    ) -> Region:
        self._serial += 1
        region, twins, page = Region(cell, self._serial), Counter[bytes](), Page()
        earlier: set[int] = set()
        self._tops = self._tops or [region]
        async with aclosing(self.register.pages(cell)) as pages:
            async for page in pages:
                self.pages += 1
                self.limits.read_statements(region, page, self._open[-1] if self._open else None)
                records = self._identities.unrepeated(page, earlier)
                await self._sight(region, replace(page, records=records), twins)
                # A total that is just the cap may be only as far as the site counts.
                cap = self.limits.cap
                is_over = cap and (region.guess == cap or (region.total or 0) > cap)
                if page.more and ((is_over and not to_the_cap) or (enough and enough(region))):
                    break
        region.ended, region.refusal = not page.more and not page.refusal, page.refusal
        self.limits.judge_length(region, page)
        return region

    async def finish(self, region: Region, splitters: Sequence[Splitter]) -> bool:
        """Get the rest of a region that has been asked for. Says whether it is proved whole."""
        if not self._open and region not in self._tops:
            self._tops = [top for top in self._tops if top.is_counted] + [region]
        region.is_counted = True
        if not region.is_cut and not await self.is_cut_after_all(region, splitters):
            return self._note_gap(region) if region.is_short else True
        with self._within(region) as is_top:
            for _ in range(_MAX_ROUNDS):
                is_whole = await self._split(region, splitters, is_top)
                if not (is_whole and is_top and await self._has_grown(region)):
                    return is_whole
                self._journal.forget()
        self.gaps.append("it keeps gaining records")
        return False

    async def _has_grown(self, region: Region) -> bool:
        """Whether the site now states more than has come: new records may have filled the count."""
        if region.total is None:
            return False
        region.total = max(region.total, await self.register.total_now(region.cell) or 0)
        return not region.is_full

    async def is_cut_after_all(self, region: Region, splitters: Sequence[Splitter]) -> bool:
        """Test a list that seemed to end, once."""
        if not region.is_tested:
            region.is_tested = True
            with self._within(region) as is_top:
                if await self._has_hidden_cap(region, splitters, is_top):
                    region.is_cut, region.total, self.limits.cap = True, None, region.listed
        return region.is_cut

    @contextmanager
    def _within(self, region: Region) -> Iterator[bool]:
        """Count what is listed meanwhile as the region's. Gives whether it is the widest one."""
        self._open.append(region)
        try:
            yield len(self._open) == 1
        finally:
            self._open.pop()

    def probe_size(self, region: Region) -> float:
        """How many of a region's sample a probe should match, to be well under the cap."""
        limits = self.limits
        most = limits.cap or region.listed or limits.room
        records = min(most, _PAGES_A_PROBE * (limits.page_size or limits.room)) / 2
        return max(records * len(region.sample) / max(region.count, 1), 1)

    def relisted(self, region: Region, since: int) -> int:
        """How many of the records that a region listed have come again in later queries."""
        return sum(self._journal.last_listed(record) > since for record in region.identities)

    async def _split(self, region: Region, splitters: Sequence[Splitter], is_top: bool) -> bool:
        """Try each way of splitting, the cheapest first, until one proves the region whole."""
        untried, first = list(splitters), self._serial
        while costs := {s: c for s in untried if (c := s.cost(self, region)) is not None}:
            splitter, since = min(costs, key=lambda s: (s in self._leaky, costs[s])), self._serial
            others = [other for other in splitters if other is not splitter]
            try:
                outcome = await splitter.split(self, region, others)
            except _FullError as error:
                if error.region is not region:
                    raise
                outcome = "unsure"
            if region.is_full:
                # "1,000 results" may be only as far as the site counts.
                if not (
                    is_top
                    and is_round(region.total or 0)
                    and await self._audit(region, splitters, _CHECKED_FOR_CAP)
                ):
                    return True
                self.limits.highest_total, region.total = region.total, None
                continue
            if outcome == "gaps":
                return False
            if outcome != "later":
                untried.remove(splitter)
            # A record with no date is in no range of dates, which shows if it was in the sample.
            is_tight = outcome == "whole" and self.relisted(region, since) == len(region.identities)
            is_tight = is_tight and splitter not in self._leaky
            # What another way of splitting has found must have come again too.
            if is_tight and since > first:
                is_tight = not self._journal.any_last_listed(first + 1, since)
            is_tight = is_tight and region.total is None and bool(region.count or not is_top)
            if is_tight and not (is_top and await self._leaks(region, others)):
                return True
            if outcome == "whole" and region.count:
                self._leaky.add(splitter)
        if not region.ended and not region.refusal:
            await self.ask(region.cell, to_the_cap=True)
        return region.is_full or self._note_gap(region)

    def _note_gap(self, region: Region) -> bool:
        asked = ", ".join(f'{key or "the query"}="{text}"' for key, text in region.cell.items())
        subject = f"for {asked}, it" if asked else "it"
        if region.refusal == "rejected" and region.count:
            self.gaps.append(f"{subject} wants words, and no more of them bring new records")
        elif region.refusal:
            self.gaps.append(
                f"{subject} gives no list ({self.register.last_error or 'it refuses'})"
            )
        elif region.is_short:
            self.gaps.append(
                f"{subject} states {region.total:,} results but shows {region.count:,}"
            )
        else:
            self.gaps.append(
                f"{subject} lists only {self.limits.room:,} at once, "
                "and no narrower queries are sure to reach the rest"
            )
        return False

    async def _has_hidden_cap(
        self, region: Region, splitters: Sequence[Splitter], is_top: bool
    ) -> bool:
        """Whether a list that seemed to end was cut off. Only the longest so far can have been."""
        if region.is_short or not region.listed or region.listed < self.limits.longest:
            return False
        looks_cut = is_round(region.listed)
        if not is_top and (
            self.limits.cap or self.limits.refuses or region.listed < 2 * SMALLEST_CAP
        ):
            return False
        # A site may stop counting at any number, and what it lists unasked may be only a part.
        if region.total and not looks_cut and not is_top:
            return False
        wanted = 2 * _CHECKED_FOR_CAP if looks_cut else _CHECKED_FOR_CAP
        found = await self._audit(region, splitters, wanted)
        return (looks_cut and not region.total) if found is None else found

    async def _leaks(self, region: Region, others: Sequence[Splitter]) -> bool | None:
        """Whether queries of another kind find a record that a split has left out."""
        pages = max(_PAGES_FOR_LEAK, int(self.pages * _SHARE_FOR_LEAK))
        whole_list = math.ceil(self.limits.room / (self.limits.page_size or self.limits.room))
        # Probes are made from records, and a region that was refused has none of its own.
        known = replace(region, sample=self.first_records[:], identities=[])
        with self._within(known):
            return await self._audit(known, others, math.inf, pages, whole_list)

    async def _audit(
        self,
        region: Region,
        splitters: Sequence[Splitter],
        wanted: float,
        pages: int = _PAGES_FOR_CAP,
        pages_a_probe: int = _PAGES_A_PROBE,
    ) -> bool | None:
        """Whether narrower queries find a record that a region lacks. None if none could tell.

        It goes on until lists of `wanted` records in all have been read to their ends, or all the
        records have come again.
        """
        until = self.pages + pages
        usable = [splitter for splitter in splitters if splitter.cost(self, region) is not None]
        yields = {splitter.probes(self, region): math.inf for splitter in usable}
        before, since, checked, last = region.count, self._serial, 0, 0

        def has_told(_: Region) -> bool:
            return region.count > before or self.pages >= last

        self._audits += 1
        try:
            while yields and checked < wanted and self.pages < until:
                source = max(yields, key=lambda one: yields[one])
                if (cell := next(source, None)) is None:
                    del yields[source]
                    continue
                last = self.pages + pages_a_probe
                probe = await self.ask(cell, enough=has_told)
                if region.count > before:
                    return True
                is_same = probe.echoes(region) and probe.listed == region.listed
                read = probe.listed if probe.ended and not (probe.is_cut or is_same) else 0
                checked += read
                if checked >= before and not self._journal.any_last_listed(1, since):
                    break
                # Each way of probing is tried twice, and then the one that checks most is kept to.
                yields[source] = _SAMPLE + read if yields[source] == math.inf else read
        finally:
            self._audits -= 1
        return False if checked else None

    async def _sight(self, region: Region, page: Page, twins: Counter[bytes]) -> None:
        """Count a page's records for its region and those around it, and deliver the new ones."""
        records = page.records
        if not records:
            return
        names = [self._identities.of(record, page, twins) for record in records]
        named = list(zip(names, records, strict=True))
        sighted = [(name, self._identities.label(record), record.url) for name, record in named]
        lasts = self._journal.sight(sighted, region.serial)
        region.listed += len(records)
        for one in (region, *self._open):
            one.count += sum(last < one.serial for last in lasts)
        room = _SAMPLE - len(region.sample)
        region.sample += records[:room]
        region.identities += names[:room]
        new = [
            record
            for (identity, record), last in zip(named, lasts, strict=True)
            if not last
            and not (TEXT in region.cell and self._identities.is_second_hit(record, identity))
        ]
        self.count += len(new)
        self.first_records += new[: _SAMPLE - len(self.first_records)]
        for watcher in self.watchers:
            watcher(dict(named))
        await self._deliver(new)
