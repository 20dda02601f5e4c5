"""Split a query by a range of dates or numbers.

Halving wastes half of its queries on ranges that are still too wide. This sweeps from one end
instead, and makes each range as wide as the last one's density says will just fit under the cap.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import msgspec

from tsurube.harvesting.coverage import Coverage, Outcome, Splitter
from tsurube.harvesting.region import Region
from tsurube.harvesting.register import Cell
from tsurube.harvesting.scales import Scale
from tsurube.store.kept import Kept

# How full a range is meant to be. One that overflows costs one page if the site states its total,
# and otherwise all the pages up to the cap.
_FILL, _CAUTIOUS_FILL = 0.82, 0.6
_GROWTH = 4
# So many values in order are no accident.
_SURELY_SORTED = 8
# Ten years, a year, a quarter, a month and a week, less the day that each end may be widened by.
_USUAL_SPANS = (3650, 363, 87, 26, 5)
_MAX_KNOWN = 5000
_PROBED_PLACES = (0.5, 0.9, 0.1, 0.7, 0.3)


class _Sweep(msgspec.Struct):
    """Where a sweep stands: it asks for `low` to `high` next, on its way to `end`.

    None is an open end. `width` is how wide a range should be, going by the last one.
    """

    low: int | None
    end: int | None
    width: float
    known: list[int]
    """Values of records that are known to lie ahead."""
    left: int | None
    """How many records lie ahead, if the site has said."""
    high: int | None = None
    wall: int | None = None
    """The end of the last range that overflowed."""
    before_wall: float = 0
    """About how many of that range's records are still ahead."""
    was_sparse: bool = False


class ByRange:
    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self._span: int | None = None
        """The most days that the site takes in one range."""
        self._works: bool | None = None
        self._extremes: list[Kept] = []

    def see(self, records: Mapping[bytes, Kept]) -> None:
        valued = [r for r in (*self._extremes, *records.values()) if self._scale.of(r) is not None]
        valued.sort(key=lambda record: self._scale.of(record) or 0)
        self._extremes = valued[:1] + valued[-1:]

    def cost(self, coverage: Coverage, region: Region) -> float | None:
        is_taken = region.cell.get(self._scale.key) != self._scale.opened
        return None if self._works is False or is_taken else self._scale.coarseness

    async def split(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        self._scale.learn(region.sample, coverage.register.rule)
        self._scale.start_sweep(region.sample)
        outcome = await self._follow_order(coverage, region, others)
        return outcome or await self._sweep(coverage, region, others)

    def probes(self, coverage: Coverage, region: Region) -> Iterator[Cell]:
        scale = self._scale
        scale.learn(region.sample, coverage.register.rule)
        self.see(region.known)
        values, seen = self._values(region.sample), self._values(self._extremes)
        if not values:
            return
        ranges = [(seen[-1] + 1, scale.high), (scale.low, seen[0] - 1)]
        width = (values[-1] - values[0]) * (coverage.limits.page_size or 20) // (2 * region.count)
        starts = (values[int(place * len(values))] for place in _PROBED_PLACES)
        ranges += [(start, min(start + width, values[-1])) for start in starts]
        for low, high in ranges:
            if low is None or high is None or low <= high:
                yield self._cell(region, low, high)

    async def _follow_order(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome | None:
        """A list that is in this range's order is whole up to its last value, and goes on from it.

        None if it is not in that order.
        """
        way = self._order(region)
        if not way or not region.ended or region.listed > len(region.sample):
            return None
        outcome: Outcome = "whole"
        part, scale = region, self._scale
        while part.is_cut:
            values = [scale.of(record) for record in part.sample]
            if not part.ended or (last := values[-1]) is None:
                return None
            is_one_value = len(set(values)) == 1
            if is_one_value:
                one = await coverage.ask(self._cell(region, last, last))
                outcome = outcome if await coverage.finish(one, others) else "gaps"
                last += way
            elif self._order(part) != way or part.listed > len(values):
                return None
            low, high = (last, scale.high) if way > 0 else (scale.low, last)
            if low is not None and high is not None and low > high:
                break
            part = await coverage.ask(self._cell(region, low, high), to_the_cap=True)
            # The value that ended the last list must begin this one, unless that end is left out.
            goes_on = is_one_value or last in self._values(part.sample)
            if not scale.bears_out(part.sample, low, high) or not goes_on:
                return None
        region.identities = []
        return outcome

    async def _sweep(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        scale = self._scale
        sweep = self._start(coverage, region)
        outcome: Outcome = "whole"
        while True:
            self._keep_to_span(sweep)
            low, high = sweep.low, sweep.high
            part = await coverage.ask(self._cell(region, low, high))
            is_narrowest = high is not None and high <= (scale.floor if low is None else low)
            if part.refusal == "rejected" and (None in (low, high)) and not scale.needs_ends:
                scale.needs_ends = True
                continue
            if await self._is_ignored(coverage, region, part) or (
                part.refusal == "rejected" and is_narrowest
            ):
                return "unsure"
            if part.refusal == "rejected" and self._learns_span(sweep):
                continue
            scale.learn(part.sample, coverage.register.rule)
            scale.bears_out(part.sample, low, high)
            if not part.is_cut or is_narrowest:
                # A list that seemed whole may prove to be cut, and is then narrowed like any other.
                if not is_narrowest and await coverage.is_cut_after_all(part, others):
                    self._narrow(coverage, sweep, part)
                    continue
                outcome = outcome if await coverage.finish(part, others) else "gaps"
                if high is None or high == sweep.end:
                    return outcome
                self._advance(coverage, sweep, part)
            else:
                self._narrow(coverage, sweep, part)

    def _learns_span(self, sweep: _Sweep) -> bool:
        """After a complaint about a range of dates, try the next usual limit on its length."""
        scale = self._scale
        low, high = sweep.low or scale.floor, sweep.high or scale.ceiling
        shorter = [span for span in _USUAL_SPANS if span <= high - low]
        if scale.is_date and shorter:
            self._span = shorter[0]
        return scale.is_date and bool(shorter)

    def _keep_to_span(self, sweep: _Sweep) -> None:
        if self._span:
            sweep.low = sweep.low or self._scale.floor
            if (sweep.high or self._scale.ceiling) - sweep.low >= self._span:
                sweep.high = sweep.low + self._span - 1

    def _start(self, coverage: Coverage, region: Region) -> _Sweep:
        scale, values = self._scale, self._values(region.sample)
        sweep = _Sweep(scale.low, scale.high, scale.usual_width, values, region.total)
        share = self._target(coverage, region) / (region.guess or _GROWTH * coverage.limits.room)
        if values:
            sweep.width = max((values[-1] - values[0]) * share, 1)
            sweep.high = values[min(int(share * len(values)), len(values) - 1)]
        elif sweep.low is not None and sweep.end is not None:
            sweep.width = max((sweep.end - sweep.low) * share, 1)
            sweep.high = sweep.low + int(sweep.width)
        else:
            sweep.high = scale.usual_start if sweep.low is None else sweep.low + int(sweep.width)
        sweep.high = max(sweep.high, scale.floor if sweep.low is None else sweep.low)
        sweep.high = sweep.high if sweep.end is None else min(sweep.high, sweep.end)
        return sweep

    def _advance(self, coverage: Coverage, sweep: _Sweep, part: Region) -> None:
        """Go on to the range after one that is done."""
        assert sweep.high is not None
        count, target = max(part.count, part.total or 0), self._target(coverage, part)
        if sweep.low is not None:
            sweep.width = max(
                (sweep.high - sweep.low + 1) * min(target / max(count, 1), _GROWTH), 1
            )
        low = sweep.low = sweep.high + 1
        sweep.known = sweep.known[bisect_left(sweep.known, low) :]
        sweep.before_wall -= count
        sweep.left = None if sweep.left is None else sweep.left - count
        high = low + int(sweep.width) - 1
        is_sparse = count * _GROWTH < target
        # Records that were seen in overflowing lists show where a gap ends, or a crowd begins.
        if sweep.known and not count:
            high = max(high, sweep.known[0])
        if len(sweep.known) > target:
            high = max(min(high, sweep.known[int(target)] - 1), low)
        # What overflowed before would do so again, so go only half way to its end.
        walled = (
            sweep.wall is not None
            and low <= sweep.wall
            and sweep.before_wall > coverage.limits.room
        )
        if walled and sweep.wall is not None and high >= sweep.wall:
            high = (low + sweep.wall) // 2
        # Ask for all the rest at once if it should fit, or after two nearly empty ranges.
        rest_fits = sweep.left is not None and sweep.left <= coverage.limits.room and not walled
        runs_out = is_sparse and sweep.was_sparse and not (walled or sweep.known or sweep.left)
        sweep.was_sparse = is_sparse and not runs_out
        is_past = high >= (self._scale.ceiling if sweep.end is None else sweep.end)
        sweep.high = sweep.end if rest_fits or runs_out or is_past else high

    def _narrow(self, coverage: Coverage, sweep: _Sweep, part: Region) -> None:
        """Try again after a range that overflowed."""
        scale, values = self._scale, self._values(part.sample)
        for value in values[: _MAX_KNOWN - len(sweep.known)]:
            if value not in sweep.known[bisect_left(sweep.known, value) :][:1]:
                insort(sweep.known, value)
        # A range that overflows and states no total is taken to have rather more than the cap.
        held = (
            part.guess
            if part.guess and part.guess > coverage.limits.room
            else 1.6 * coverage.limits.room
        )
        share = self._target(coverage, part) / held
        if sweep.high is None:
            assert sweep.low is not None
            sweep.left = None
            sweep.high = sweep.low + int(sweep.width) - 1
            if sweep.low >= scale.ceiling:
                scale.ceiling = sweep.low + int(sweep.width) * _GROWTH
            return
        sweep.wall, sweep.before_wall = sweep.high, held
        if sweep.low is None:
            below = [value for value in values if value < sweep.high]
            sweep.width *= 1 if below else 2
            high = below[int(share * len(below))] if below else sweep.high - int(sweep.width)
            sweep.high = max(high, scale.floor)
        else:
            sweep.width = max((sweep.high - sweep.low + 1) * share, 1)
            sweep.high = sweep.low + int(sweep.width) - 1

    def _target(self, coverage: Coverage, region: Region) -> float:
        is_costly = (
            coverage.limits.page_size and coverage.limits.cap and not region.guess and region.listed
        )
        return coverage.limits.room * (_CAUTIOUS_FILL if is_costly else _FILL)

    async def _is_ignored(self, coverage: Coverage, region: Region, part: Region) -> bool:
        """A part that looks just like the whole is tested against the narrowest of ranges."""
        if self._works is None and part.echoes(region):
            edge = self._scale.floor if self._scale.low is None else self._scale.low
            other = await coverage.ask(self._cell(region, edge, edge), enough=lambda _: True)
            self._works = not other.echoes(region)
        return self._works is False

    def _order(self, region: Region) -> int:
        """1 or -1 if a list rises or falls with this range's values, and else 0."""
        values = [self._scale.of(record) for record in region.sample]
        steps = [b - a for a, b in pairwise(v for v in values if v is not None) if a != b]
        if None in values or len(values) < _SURELY_SORTED or not steps:
            return 0
        if min(steps) > 0:
            return 1
        return -1 if max(steps) < 0 else 0

    def _values(self, records: Sequence[Kept]) -> list[int]:
        return sorted(value for record in records if (value := self._scale.of(record)) is not None)

    def _cell(self, region: Region, low: int | None, high: int | None) -> Cell:
        return {**region.cell, self._scale.key: self._scale.written(low, high)}
