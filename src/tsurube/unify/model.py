"""How likely two fields are to mean the same: alone, and then beside their rivals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import exp
from operator import mul
from pathlib import Path

import msgspec

from tsurube.unify.pairs import Pair

WEIGHTS = Path(__file__).with_name("weights.json")


class Model(msgspec.Struct, frozen=True):
    """Two logistic regressions. Each lists its weights in the order of its evidence."""

    alone: dict[str, float]
    in_context: dict[str, float]
    version: int = 1


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Model)


def probabilities(model: Model, rows: dict[Pair, dict[str, float]]) -> dict[Pair, float]:
    """The chance of each pair of two forms' fields, given the evidence for all of them."""
    alone = {pair: chance(model.alone, row.values()) for pair, row in rows.items()}
    return {
        pair: chance(model.in_context, (*rows[pair].values(), *around.values()))
        for pair, around in context(alone).items()
    }


def chance(weights: dict[str, float], values: Iterable[float]) -> float:
    return 1 / (1 + exp(-sum(map(mul, weights.values(), values))))


def context(alone: dict[Pair, float]) -> dict[Pair, dict[str, float]]:
    """A field has one match in a form at most, and the neighbours of a match often match too."""
    rows: defaultdict[int, list[float]] = defaultdict(list)
    columns: defaultdict[int, list[float]] = defaultdict(list)
    for (i, j), own in sorted(alone.items(), key=lambda item: -item[1]):
        rows[i].append(own)
        columns[j].append(own)
    found = {}
    for (i, j), own in alone.items():
        weaker, stronger = sorted((_rival(rows[i], own), _rival(columns[j], own)))
        before, after = alone.get((i - 1, j - 1), 0.0), alone.get((i + 1, j + 1), 0.0)
        found[i, j] = {
            "stronger rival": stronger,
            "weaker rival": weaker,
            "beats its rivals": own > stronger,
            "neighbours": before + after,
            "best neighbour": max(before, after),
        }
    return found


def _rival(best_first: Sequence[float], own: float) -> float:
    if best_first[0] != own:
        return best_first[0]
    return best_first[1] if len(best_first) > 1 else 0.0
