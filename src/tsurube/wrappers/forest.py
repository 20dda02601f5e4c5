"""Boosted trees, read from plain JSON."""

from collections.abc import Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import Any

import msgspec

MODELS = Path(__file__).with_name("models.json")


class Forest(msgspec.Struct, frozen=True):
    """A tree is a leaf's value, or [feature, threshold, tree if at most, tree if over]."""

    features: list[str]
    bias: float
    trees: list[Any]

    def chance(self, row: Sequence[float]) -> float:
        """The probability for one row of features."""
        total = self.bias
        for node in self.trees:
            while type(node) is list:
                node = node[2] if row[node[0]] <= node[1] else node[3]
            total += node
        return 1 / (1 + exp(-total))


class Models(msgspec.Struct, frozen=True):
    """What the default method was trained to judge: whole wrappers, and the items of lists."""

    wrappers: Forest
    items: Forest


@cache
def shipped() -> Models:
    """The models that come with the package."""
    return msgspec.json.decode(MODELS.read_bytes(), type=Models)
