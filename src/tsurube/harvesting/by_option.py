"""Split a query by the options of a pull-down or a group of buttons."""

import math
from collections.abc import Iterator, Sequence

from tsurube.forms import Parameter
from tsurube.harvesting.coverage import Coverage, Outcome, Splitter
from tsurube.harvesting.region import Region
from tsurube.harvesting.register import Cell
from tsurube.words import fold

_SAMPLE = 200


class ByOption:
    """`values` are the options that restrict, and `any_value` is the one that doesn't, if set."""

    def __init__(
        self, parameter: Parameter, values: Sequence[str], any_value: str | None = None
    ) -> None:
        self._key, self._values, self._any = parameter.key, values, any_value
        self._is_ignored = False

    def cost(self, coverage: Coverage, region: Region) -> float | None:
        """The best has a few more options than the region needs parts."""
        if self._is_ignored or region.cell.get(self._key) != self._any:
            return None
        parts = 2 * (region.guess or 4 * coverage.limits.room) / coverage.limits.room
        return 2 + abs(math.log(len(self._values) / parts))

    async def split(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        outcome: Outcome = "whole"
        earlier = None
        for value in reversed(self._rarest_first(region)):
            part = await coverage.ask({**region.cell, self._key: value})
            if part.listed and part.is_cut and part.echoes(region) and part.guess:
                # All of the region may have this one option, but it cannot all have another too.
                other = next(v for v in self._values if v != value)
                earlier = await coverage.ask(
                    {**region.cell, self._key: other}, enough=lambda _: True
                )
            if earlier and part.listed > 1 and part.echoes(earlier) and part.echoes(region):
                self._is_ignored = True
                return "unsure"
            # A form that wants some words is no more content with an option.
            if part.refusal == "rejected" == region.refusal and not region.count:
                return "unsure"
            earlier = part
            if not await coverage.finish(part, others):
                outcome = "gaps"
        return outcome

    def probes(self, coverage: Coverage, region: Region) -> Iterator[Cell]:
        return ({**region.cell, self._key: value} for value in self._rarest_first(region))

    def _rarest_first(self, region: Region) -> list[str]:
        shown = "\n".join(fold(record.text) for record in region.sample[-_SAMPLE:])
        return sorted(self._values, key=lambda value: shown.count(fold(value)))
