"""Rank a page's candidates with a linear scorer. A score below 0 says "these are no records"."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from tsurube.records.candidates import Candidate, Proposer
from tsurube.records.evidence import Evidence
from tsurube.records.features import Describer, Features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Saved pages come without these hints, so their weights are set by reasoning and not trained.
HINT_WEIGHTS = {
    "shown before": -4.0,
    "new since the form": 1.0,
    "lacks the query": -0.5,
    "alone, lacks the query": -1.0,
    "known values": 8.0,
}
# Beside a list that scores this well, looking for a lone record is a waste of time.
_SURE_LIST = 6.0


class Ranked(NamedTuple):
    score: float
    candidate: Candidate
    features: Features


class _Model(msgspec.Struct):
    version: int
    weights: dict[str, float]


def described(
    evidence: Evidence, weights: Mapping[str, float] | None = None
) -> list[tuple[Candidate, Features]]:
    """A page's candidates with their features. With weights, a sure list ends the search."""
    proposer = Proposer(evidence.outline)
    lists = proposer.lists()
    describer = Describer(evidence, lists)
    found = [(candidate, describer.describe(candidate)) for candidate in lists]
    counts = [statement for statement in evidence.statements if statement.count.total]
    one_stated = bool(counts) and counts[0].count.total == 1
    if one_stated or not (weights and any(score(f, weights) > _SURE_LIST for _, f in found)):
        loners = proposer.loners(evidence.terms, [statement.line for statement in counts[:4]])
        found += [(candidate, describer.describe(candidate)) for candidate in loners]
    return found


def rank(evidence: Evidence) -> list[Ranked]:
    """A page's candidates, the best first."""
    weights = trained_weights()
    scored = [Ranked(score(f, weights), c, f) for c, f in described(evidence, weights)]
    return sorted(scored, key=lambda ranked: -ranked.score)


def score(features: Features, weights: Mapping[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in features.items() if value])


@cache
def trained_weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=_Model).weights | HINT_WEIGHTS
