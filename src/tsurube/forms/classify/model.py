"""A sparse linear classifier whose weights are whole numbers in a JSON file."""

from collections.abc import Iterable
from functools import cache
from math import exp
from pathlib import Path
from struct import Struct

import msgspec

# Weights are stored in hundredths: finer steps change no decision.
SCALE = 100
_LANE_BITS = 32


class Weights(msgspec.Struct, frozen=True):
    """A model's file. A feature's row alternates the index of a class and its weight."""

    version: int
    classes: list[str]
    bias: list[int]
    rows: dict[str, list[int]]


class Model(dict[str, int]):
    """Maps a feature to its row packed into one integer, a lane for each class.

    One addition then scores all the classes. A row is packed when it is first needed.
    """

    def __init__(self, weights: Weights) -> None:
        self.classes = weights.classes
        self._rows = weights.rows
        self._lanes = Struct(f"<{len(self.classes)}I")
        # Each lane starts in its middle, so a negative sum borrows nothing from the next.
        start = self._lanes.pack(*(bias + 2 ** (_LANE_BITS - 1) for bias in weights.bias))
        self._start = int.from_bytes(start, "little")

    def __missing__(self, feature: str) -> int:
        row = self._rows.get(feature)
        if row is None:
            return 0
        pairs = zip(row[::2], row[1::2], strict=True)
        packed = self[feature] = sum(weight << (lane * _LANE_BITS) for lane, weight in pairs)
        return packed

    def best(self, features: Iterable[str]) -> str:
        scores = self._scores(features)
        return self.classes[scores.index(max(scores))]

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        scores = self._scores(features)
        top = max(scores)
        odds = [exp((score - top) / SCALE) for score in scores]
        total = sum(odds)
        return {name: odd / total for name, odd in zip(self.classes, odds, strict=True)}

    def _scores(self, features: Iterable[str]) -> tuple[int, ...]:
        total = sum(map(self.__getitem__, features), self._start)
        return self._lanes.unpack(total.to_bytes(self._lanes.size, "little"))


def weights_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")


@cache
def shipped(name: str) -> Model:
    """The model for `kinds` or for `roles`."""
    return Model(msgspec.json.decode(weights_path(name).read_bytes(), type=Weights))
