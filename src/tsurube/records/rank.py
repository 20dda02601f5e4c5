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


class Ranked(NamedTuple):
    score: float
    candidate: Candidate
    features: Features


class _Model(msgspec.Struct):
    version: int
    weights: dict[str, float]


def described(evidence: Evidence) -> list[tuple[Candidate, Features]]:
    """A page's candidates with their features."""
    proposer = Proposer(evidence.outline)
    candidates = proposer.lists()
    counts = [statement for statement in evidence.statements if statement.count.total]
    if _may_have_one_result(candidates, [statement.count.total for statement in counts]):
        candidates += proposer.loners(evidence.terms, [statement.line for statement in counts[:4]])
    describer = Describer(evidence, candidates)
    return [(candidate, describer.describe(candidate)) for candidate in candidates]


def rank(evidence: Evidence) -> list[Ranked]:
    """A page's candidates, the best first."""
    weights = trained_weights()
    scored = [Ranked(score(found, weights), c, found) for c, found in described(evidence)]
    return sorted(scored, key=lambda ranked: -ranked.score)


def score(features: Features, weights: Mapping[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in features.items() if value])


@cache
def trained_weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=_Model).weights | HINT_WEIGHTS


def _may_have_one_result(lists: list[Candidate], totals: list[int]) -> bool:
    return True
