"""How likely two fields are to mean the same: alone, and then beside their rivals."""

from pathlib import Path

import msgspec

from tsurube.model import Linear, load
from tsurube.unify.evidence import Evidence
from tsurube.unify.pairs import Pair

WEIGHTS = Path(__file__).with_name("weights.json")
# Context cannot save a pair that is less likely than this.
_HOPELESS = 0.02


class Model(msgspec.Struct, frozen=True):
    """Two logistic regressions, each with a weight for every sign."""

    alone: Linear
    in_context: Linear


def shipped_model() -> Model:
    return load(WEIGHTS, Model)


def probabilities(model: Model, rows: dict[Pair, Evidence]) -> dict[Pair, float]:
    """The chance of each pair of two forms' fields, given the evidence for all of them."""
    chances = {pair: model.alone.chance(row) for pair, row in rows.items()}
    for pair, around in context(chances).items():
        chances[pair] = model.in_context.chance(rows[pair] | around)
    return chances


def context(alone: dict[Pair, float]) -> dict[Pair, Evidence]:
    """A field has one match in a form at most, and the neighbours of a match often match too."""
    hopeful = sorted([(p, pair) for pair, p in alone.items() if p > _HOPELESS], reverse=True)
    # For each field, the chances of its pairs from the best down, and then 0.
    rows: dict[int, list[float]] = {}
    columns: dict[int, list[float]] = {}
    for own, (i, j) in hopeful:
        rows.setdefault(i, [0.0]).insert(-1, own)
        columns.setdefault(j, [0.0]).insert(-1, own)
    found = {}
    for own, pair in hopeful:
        i, j = pair
        row, column = rows[i], columns[j]
        # A pair's rival is the best one, unless it is that itself.
        weaker, stronger = row[row[0] == own], column[column[0] == own]
        if weaker > stronger:
            weaker, stronger = stronger, weaker
        found[pair] = {
            "stronger rival": stronger,
            "weaker rival": weaker,
            "beats its rivals": own > stronger,
            "neighbours": alone.get((i - 1, j - 1), 0.0) + alone.get((i + 1, j + 1), 0.0),
        }
    return found
