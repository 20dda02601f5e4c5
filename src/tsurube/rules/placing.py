"""Which column each value is in, where a record has fewer or more in a row than the rule counts.

A value's kind tells first: a price is no year. Among columns of one kind, the complete records of
the same page tell: "14689 bytes" goes where they have "3282 bytes", and not to their "07/21/03".
"""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse

from tsurube.rules.kinds import NUMERAL, WORDY, kind_of_value
from tsurube.rules.rule import Kind
from tsurube.words import fold, vocabulary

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

    def __init__(self, kinds: Sequence[Kind], rows: list[list[str]]) -> None:
        """`rows` has each record's texts. Those with one for each of the `kinds` are complete."""
        self._kinds = kinds
        complete = [row for row in rows if len(row) == len(kinds)]
        fewer = [row for row in rows if 0 < len(row) < len(kinds)]
        columns = [[row[at] for row in complete if row[at]] for at in range(len(kinds))]
        are_few, others = len(complete) < len(fewer), {text for row in fewer for text in row}
        self._flags = [are_few and _are_flags(texts, others) for texts in columns]
        """For each column, whether it only marks a few records, as "Sponsored" does."""
        columns = [texts if len(texts) >= _FEWEST else [] for texts in columns]
        # One figure may well turn up in two columns.
        self._seen = [set(filterfalse(NUMERAL.search, texts)) for texts in columns]
        usual = list(map(_usual_traits, columns))
        self._signs = [
            own - set.intersection(*(usual[at] for at, one in enumerate(kinds) if one == kind))
            for kind, own in zip(kinds, usual, strict=True)
        ]
        """For each column, its traits that some other of its kind lacks."""

    def pick(self, texts: list[str], column: int, *, strict: bool) -> list[int]:
        """Which of a record's texts are in a column, from 0. If `strict`, none that is in doubt."""
        costs = list(map(self._costs, texts))
        if len(texts) > len(self._kinds):
            return self._pick_of_more(texts, list(zip(*costs, strict=True)), column, strict)
        earliest = _line_up(costs)
        latest = _line_up_from_the_end(costs) if strict else earliest
        return [at for at in range(len(texts)) if earliest[at] == column == latest[at]]

    def _pick_of_more(
        self, texts: list[str], costs: Sequence[Sequence[Cost]], column: int, strict: bool
    ) -> list[int]:
        """Each column begins at one of the texts. `costs` are by column here."""
        starts, kinds = _line_up(costs), self._kinds
        latest = _line_up_from_the_end(costs) if strict else starts
        # In "Ann, Bo, Oslo", nothing may show where the names end and the towns begin.
        for edge in (column, column + 1):
            is_between_twins = 0 < edge < len(kinds) and kinds[edge - 1] == kinds[edge]
            if is_between_twins and starts[edge] != latest[edge]:
                return []
        start, end = [*starts, len(texts)][column : column + 2]
        own = list(map(kind_of_value, texts))
        # Words that have no column of their own carry on the words before them.
        more = [at for at in range(start + 1, end) if own[start] in WORDY and own[at] in WORDY]
        return [start, *more]

    def _costs(self, text: str) -> list[Cost]:
        """How ill a text suits each column."""
        own, traits = kind_of_value(text), set(_traits(text) if any(self._signs) else ())
        # Some of the signs are not enough: "Catch 22" has digits, but is not like "Shelf A1".
        likeness = [
            (text in seen)
            + (len(signs) if signs <= traits else 0)
            - (flags and not _is_a_flag(text))
            for seen, signs, flags in zip(self._seen, self._signs, self._flags, strict=True)
        ]
        pairs = zip(self._kinds, likeness, strict=True)
        return [(_difference(own, kind), -like) for kind, like in pairs]


def _are_flags(texts: list[str], others: set[str]) -> bool:
    """Whether a column's texts are known badges, or one word that no shorter row has."""
    if len(texts) >= _FEWEST and len(set(texts)) == 1 and texts[0] not in others:
        return True
    return bool(texts) and all(map(_is_a_flag, texts))


def _is_a_flag(text: str) -> bool:
    said, words = fold(text).rstrip("!"), vocabulary("columns")
    return said in words["value of badge"] or said in words["value of stock"]


def _usual_traits(texts: list[str]) -> set[Trait]:
    examples = texts[:_ENOUGH]
    counts = Counter([trait for text in examples for trait in _traits(text)])
    return {trait for trait, count in counts.items() if count >= _USUAL * len(examples)}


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


def _line_up_from_the_end(costs: Sequence[Sequence[Cost]]) -> list[int]:
    backwards = _line_up([own[::-1] for own in reversed(costs)])
    return [len(costs[0]) - 1 - place for place in reversed(backwards)]
