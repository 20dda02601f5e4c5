"""A sparse linear classifier whose weights are whole numbers in a JSON file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from math import exp
from pathlib import Path
from struct import Struct

import msgspec

# Weights are stored in hundredths: finer steps change no decision.
SCALE = 100
_LANE_BITS = 32

# A feature's name is a prefix and a word. They are given apart, since joining them takes longer
# than scoring them.
Features = Mapping[str, Iterable[str]]


class Weights(msgspec.Struct, frozen=True):
    """A model's file. A feature's row alternates the index of a class and its weight."""

    version: int
    classes: list[str]
    bias: list[int]
    rows: dict[str, list[int]]


class Model:
    """A feature's row is packed into one integer, so that one addition scores all the classes."""

    def __init__(self, weights: Weights) -> None:
        self.classes = weights.classes
        self._rows = weights.rows
        self._packed: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._lanes = Struct(f"<{len(self.classes)}I")
        # Each lane starts in its middle, so a negative sum borrows nothing from the next.
        start = self._lanes.pack(*(bias + 2 ** (_LANE_BITS - 1) for bias in weights.bias))
        self._start = int.from_bytes(start, "little")

    def best(self, features: Features) -> str:
        scores = self._scores(features)
        return self.classes[scores.index(max(scores))]

    def probabilities(self, features: Features) -> dict[str, float]:
        scores = self._scores(features)
        top = max(scores)
        odds = [exp((score - top) / SCALE) for score in scores]
        total = sum(odds)
        return {name: odd / total for name, odd in zip(self.classes, odds, strict=True)}

    def _scores(self, features: Features) -> tuple[int, ...]:
        total = self._start
        for prefix, words in features.items():
            for word in words:
                if packed := self._packed[prefix].get(word):
                    total += packed
                elif row := self._rows.get(prefix + word):
                    total += self._packed[prefix].setdefault(word, _pack(row))
        return self._lanes.unpack(total.to_bytes(self._lanes.size, "little"))


def _pack(row: list[int]) -> int:
    pairs = zip(row[::2], row[1::2], strict=True)
    return sum([weight << (lane * _LANE_BITS) for lane, weight in pairs])


def weights_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")


@cache
def shipped(name: str) -> Model:
    """The model for `kinds` or for `roles`."""
    return Model(msgspec.json.decode(weights_path(name).read_bytes(), type=Weights))
