"""Which column each value is in, where a record has fewer or more in a row than the rule counts.

A value's kind tells first: a price is no year. Among columns of one kind, the complete records of
the same page tell: "14689 bytes" goes where they have "3282 bytes", and not to their "07/21/03".
"""

from collections import Counter
from collections.abc import Sequence

from tsurube.rules.kinds import NUMERAL, WORDY, kind_of_value
from tsurube.rules.rule import Kind

# Fewer complete records than this may agree by chance, and more show nothing further.
_FEWEST, _ENOUGH = 3, 12
# A trait is a column's if this share of its values have it.
_USUAL = 0.8
_NEARLY_ONE = ({"words", "prose"}, {"year", "number"})
# The lower, the better a value suits a column: by its kind, and then by its likeness.
Cost = tuple[int, int]
Trait = tuple[str, object]


class Placer:
    """Places the values of one page's records in the columns of one row of values."""

    def __init__(self, kinds: Sequence[Kind], complete: list[list[str]]) -> None:
        """`complete` has the texts of the records that have one for each of the `kinds`."""
        self._kinds = kinds
        self._signs = [_signs([row[at] for row in complete if row[at]]) for at in range(len(kinds))]

    def pick(self, texts: list[str], column: int, *, strict: bool) -> list[int]:
        """Which of a record's texts are in a column, from 0. If `strict`, none that is in doubt."""
        if len(texts) < len(self._kinds):
            costs = list(map(self._costs, texts))
            earliest = _line_up(costs)
            latest = _line_up_from_the_end(costs) if strict else earliest
            return [at for at in range(len(texts)) if earliest[at] == column == latest[at]]
        own = list(map(kind_of_value, texts))
        starts = _line_up([[(_difference(kind, one), 0) for one in own] for kind in self._kinds])
        start, end = [*starts, len(texts)][column : column + 2]
        # Words that have no column of their own carry on the words before them.
        more = [at for at in range(start + 1, end) if own[start] in WORDY and own[at] in WORDY]
        return [start, *more]

    def _costs(self, text: str) -> list[Cost]:
        """How ill a text suits each column."""
        own = kind_of_value(text)
        traits = {("text", text), *_traits(text)} if any(self._signs) else set()
        return [
            (_difference(own, kind), -len(traits & signs))
            for kind, signs in zip(self._kinds, self._signs, strict=True)
        ]


def _signs(texts: list[str]) -> set[Trait]:
    """A column's very texts, and the traits that nearly all of them have."""
    examples = texts[:_ENOUGH]
    if len(examples) < _FEWEST:
        return set()
    counts = Counter([trait for text in examples for trait in _traits(text)])
    usual = {trait for trait, count in counts.items() if count >= _USUAL * len(examples)}
    # One figure may well turn up in two columns.
    return usual | {("text", text) for text in texts if not NUMERAL.search(text)}


def _traits(text: str) -> list[Trait]:
    shape, numbers = NUMERAL.subn("0", text)
    first, last = shape.partition(" ")[0], shape.rpartition(" ")[2]
    return [("has digits", numbers > 0), ("first word", first), ("last word", last)]


def _difference(one: Kind, other: Kind) -> int:
    if one == other:
        return 0
    return 1 if {one, other} in _NEARLY_ONE else 2


def _line_up(costs: Sequence[Sequence[Cost]]) -> list[int]:
    """For each of a few things, the first of the cheapest places that keep them all in order."""
    chosen: list[int] = []
    for at, own in enumerate(costs):
        free = range(chosen[-1] + 1 if chosen else 0, len(own) - (len(costs) - at) + 1)
        chosen.append(min(free, key=own.__getitem__))
    return chosen


def _line_up_from_the_end(costs: list[list[Cost]]) -> list[int]:
    backwards = _line_up([own[::-1] for own in reversed(costs)])
    return [len(costs[0]) - 1 - place for place in reversed(backwards)]
