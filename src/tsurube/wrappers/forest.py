"""Boosted trees, read from plain JSON."""

from collections.abc import Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import Any

import msgspec

MODELS = Path(__file__).with_name("models.json")
_FIRST_TREES = 35
# In log odds. The later trees add about -1 to such a row.
_FAR_BEHIND = 3.0


class Forest(msgspec.Struct, frozen=True):
    """A tree is a leaf's value, or [feature, threshold, tree if at most, tree if over]."""

    features: list[str]
    bias: float
    trees: list[Any]

    def chances(self, rows: Sequence[Sequence[float]]) -> list[float]:
        """The probability for each row. Those far behind after the first trees get no more."""
        first, rest = self.trees[:_FIRST_TREES], self.trees[_FIRST_TREES:]
        totals = [self.bias + _sum(first, row) for row in rows]
        bar = max(totals, default=0) - _FAR_BEHIND
        return [
            1 / (1 + exp(-total - (_sum(rest, row) if total > bar else -1)))
            for total, row in zip(totals, rows, strict=True)
        ]


def _sum(trees: list[Any], row: Sequence[float]) -> float:
    total = 0.0
    for node in trees:
        while type(node) is list:
            node = node[2] if row[node[0]] <= node[1] else node[3]
        total += node
    return total


class Models(msgspec.Struct, frozen=True):
    """What the default method was trained to judge: whole wrappers, and the items of lists."""

    wrappers: Forest
    items: Forest


@cache
def shipped() -> Models:
    """The models that come with the package."""
    return msgspec.json.decode(MODELS.read_bytes(), type=Models)
