"""How likely two fields are to mean the same: alone, and then beside their rivals."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import exp
from pathlib import Path

import msgspec

from tsurube.unify.evidence import Evidence
from tsurube.unify.pairs import Pair

WEIGHTS = Path(__file__).with_name("weights.json")
# Context cannot save a pair that is less likely than this.
_HOPELESS = 0.02


class Model(msgspec.Struct, frozen=True):
    """Two logistic regressions, each with a weight for every sign."""

    alone: dict[str, float]
    in_context: dict[str, float]
    version: int = 1


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=Model)


def probabilities(model: Model, rows: dict[Pair, Evidence]) -> dict[Pair, float]:
    """The chance of each pair of two forms' fields, given the evidence for all of them."""
    alone = {pair: chance(model.alone, row) for pair, row in rows.items()}
    return alone | {
        pair: chance(model.in_context, rows[pair] | around)
        for pair, around in context(alone).items()
    }


def chance(weights: dict[str, float], signs: Evidence) -> float:
    score = weights["bias"]
    for sign, strength in signs.items():
        score += weights.get(sign, 0.0) * strength
    return 1 / (1 + exp(-score))


def context(alone: dict[Pair, float]) -> dict[Pair, Evidence]:
    """A field has one match in a form at most, and the neighbours of a match often match too."""
    hopeful = sorted(((p, pair) for pair, p in alone.items() if p > _HOPELESS), reverse=True)
    rows: defaultdict[int, list[float]] = defaultdict(list)
    columns: defaultdict[int, list[float]] = defaultdict(list)
    for own, (i, j) in hopeful:
        rows[i].append(own)
        columns[j].append(own)
    found = {}
    for own, (i, j) in hopeful:
        in_row, in_column = _rival(rows[i], own), _rival(columns[j], own)
        stronger = max(in_row, in_column)
        found[i, j] = {
            "stronger rival": stronger,
            "weaker rival": in_row + in_column - stronger,
            "beats its rivals": own > stronger,
            "neighbours": alone.get((i - 1, j - 1), 0.0) + alone.get((i + 1, j + 1), 0.0),
        }
    return found


def _rival(best_first: Sequence[float], own: float) -> float:
    if best_first[0] != own:
        return best_first[0]
    return best_first[1] if len(best_first) > 1 else 0.0
