"""Trained scorers, and the loader of their files.

A *sign* is one named observation about a candidate, such as "stands after the count", with a
strength (1 where it is simply there). Training gives each sign its weight. The scripts in
`training/` write the weights as plain JSON beside the code that uses them.

- `Linear` adds up the weights of the signs. Most decisions need no more.
- `Classifier` does so for many classes at once.
- `Forest` is boosted trees, for signs that matter only together.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat
from math import exp
from pathlib import Path
from struct import Struct
from typing import Any, TypeVar, cast

import msgspec

Signs = Mapping[str, float]
# Signs that are a prefix and a word, such as "label " and "author". The two are given apart, since
# joining them takes longer than scoring them.
WordSigns = Mapping[str, Iterable[str]]
_Shape = TypeVar("_Shape")

# A classifier's weights are whole numbers of hundredths: finer steps change no decision.
HUNDREDTHS = 100
_LANE_BITS = 32
# A row that is this far behind the best (in log odds) after a forest's first trees cannot catch up.
# The later trees would add about `_REST_FOR_LOSERS` to it.
_FIRST_TREES, _FAR_BEHIND, _REST_FOR_LOSERS = 35, 3.0, -1.0


def load(path: Path, shape: type[_Shape]) -> _Shape:
    """The scorer in a file, read once. `shape` is a scorer's class, or a Struct of several."""
    return cast("_Shape", _read(path, cast("Any", shape)))


@cache
def _read(path: Path, shape: Any) -> Any:
    return msgspec.json.decode(path.read_bytes(), type=shape)


def logistic(score: float) -> float:
    """The probability that a score in log odds stands for."""
    return 1 / (1 + exp(-score)) if score > -700 else 0.0


def shares(scores: Sequence[float]) -> list[float]:
    """The probability of each of some rivals, of which exactly one is right."""
    top = max(scores)
    odds = [exp(score - top) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


class Linear(msgspec.Struct, frozen=True, omit_defaults=True):
    """A weight for each sign. A sign that training never saw weighs nothing."""

    weights: dict[str, float]
    bias: float = 0.0

    def score(self, signs: Signs) -> float:
        """The log odds for signs that each have a strength."""
        total, weight = self.bias, self.weights.get
        for sign, size in signs.items():
            if size:
                total += weight(sign, 0.0) * size
        return total

    def total(self, signs: Iterable[str]) -> float:
        """The log odds for signs that are simply there."""
        return sum(map(self.weights.get, signs, repeat(0.0)), self.bias)

    def chance(self, signs: Signs) -> float:
        return logistic(self.score(signs))


class Classifier(msgspec.Struct, frozen=True, dict=True):
    """A weight for each sign and class. A sign's row alternates a class's index and its weight.

    To score all the classes with one addition, a row is packed into one long integer, in which each
    class has a lane of 32 bits.
    """

    classes: list[str]
    bias: list[int]
    rows: dict[str, list[int]]

    def best(self, signs: WordSigns) -> str:
        scores = self._scores(signs)
        return self.classes[scores.index(max(scores))]

    def chances(self, signs: WordSigns) -> dict[str, float]:
        scores = [score / HUNDREDTHS for score in self._scores(signs)]
        return dict(zip(self.classes, shares(scores), strict=True))

    def _scores(self, signs: WordSigns) -> tuple[int, ...]:
        total, packed_rows = self._start, self._packed
        for prefix, words in signs.items():
            for word in words:
                if packed := packed_rows[prefix].get(word):
                    total += packed
                elif row := self.rows.get(prefix + word):
                    total += packed_rows[prefix].setdefault(word, _pack(row))
        return self._lanes.unpack(total.to_bytes(self._lanes.size, "little"))

    @cached_property
    def _packed(self) -> defaultdict[str, dict[str, int]]:
        return defaultdict(dict)

    @cached_property
    def _lanes(self) -> Struct:
        return Struct(f"<{len(self.classes)}I")

    @cached_property
    def _start(self) -> int:
        """Each lane starts in its middle, so that a negative sum borrows nothing from the next."""
        middles = [bias + 2 ** (_LANE_BITS - 1) for bias in self.bias]
        return int.from_bytes(self._lanes.pack(*middles), "little")


def _pack(row: list[int]) -> int:
    pairs = zip(row[::2], row[1::2], strict=True)
    return sum([weight << (lane * _LANE_BITS) for lane, weight in pairs])


class Forest(msgspec.Struct, frozen=True):
    """Boosted trees over rows of numbers, whose columns `features` names.

    A tree is a leaf's value, or [column, threshold, tree if at most that, tree if over].
    """

    features: list[str]
    bias: float
    trees: list[Any]

    def score(self, row: Sequence[float]) -> float:
        """The log odds for one row."""
        return self.bias + _sum_of_leaves(self.trees, row)

    def chances(self, rows: Sequence[Sequence[float]]) -> list[float]:
        """The probability for each of some rivals. Those far behind the best are only estimated."""
        first, rest = self.trees[:_FIRST_TREES], self.trees[_FIRST_TREES:]
        totals = [self.bias + _sum_of_leaves(first, row) for row in rows]
        bar = max(totals, default=0) - _FAR_BEHIND
        return [
            logistic(total + (_sum_of_leaves(rest, row) if total > bar else _REST_FOR_LOSERS))
            for total, row in zip(totals, rows, strict=True)
        ]


def _sum_of_leaves(trees: list[Any], row: Sequence[float]) -> float:
    total = 0.0
    for node in trees:
        while type(node) is list:
            node = node[2] if row[node[0]] <= node[1] else node[3]
        total += node
    return total
