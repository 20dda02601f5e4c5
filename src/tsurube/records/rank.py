"""Rank a page's candidates with a linear scorer. A score below 0 says "these are no records"."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from tsurube.records.candidates import Candidate
from tsurube.records.evidence import Evidence
from tsurube.records.features import Describer, Features
from tsurube.records.groups import completes
from tsurube.records.loners import few
from tsurube.records.propose import Proposer
from tsurube.records.repetition import has_a_twin

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Saved pages come without these hints, so their weights are set by reasoning and not trained.
HINT_WEIGHTS = {
    "shown before": -4.0,
    "unchanged": -3.0,
    "holds the typed query": 1.5,
    "new since the form": 1.0,
    "known values": 8.0,
}
_LIVE_BONUS = HINT_WEIGHTS["holds the typed query"] + HINT_WEIGHTS["new since the form"]
# Most pages are decided among the lists that promise this share of the most, so they come first.
_FIRST_LOOK = 0.3
# To be looked at, a rival needs this share of a list's promise for each point that the list scores.
_PROMISE_A_POINT = 0.1
_HIGHEST_BAR = 0.6
# On the training pages, no lone record was right beside a list that scored this well.
_NO_LONER = 2.5
_FEW = 3
# The scorer takes up to this much off a list for its small groups, which is no reason to lose them.
_CLOSE_CALL = 2.0


class Ranked(NamedTuple):
    score: float
    candidate: Candidate
    features: Features


class _Model(msgspec.Struct):
    version: int
    weights: dict[str, float]


def described(
    evidence: Evidence, weights: Mapping[str, float] | None = None
) -> dict[Candidate, Features]:
    """A page's candidates with their features. With weights, a good list cuts the search short."""
    counts = [statement for statement in evidence.statements if statement.count.total]
    # A small count, or old values to look for, may point away from a list that looks sure.
    if evidence.known or (counts and counts[0].count.total <= _FEW):
        weights = None
    # These hints favour a lone record as much as they do a list.
    bonus = _LIVE_BONUS if evidence.hints.query else 0
    proposer = Proposer(evidence.outline, counts)
    found: dict[Candidate, Features] = {}
    bar = sureness = 0.0
    floor = proposer.most * _FIRST_LOOK if weights else 0
    while True:
        lists = proposer.lists(floor)
        describer = Describer(evidence, [candidate for candidate, _ in lists])
        for candidate, promise in lists:
            if promise >= bar and candidate not in found:
                found[candidate] = features = describer.describe(candidate)
                merit = score(features, weights) - bonus if weights else 0
                sureness = max(sureness, merit)
                bar = max(bar, promise * min(merit * _PROMISE_A_POINT, _HIGHEST_BAR))
        if bar >= floor:
            break
        floor = bar
    if sureness < _NO_LONER:
        seen = {one.extent for one in found}
        more = [
            one
            for one in few(evidence.outline, evidence.terms, counts[:4])
            if one.extent not in seen
        ]
        found |= {one: describer.describe(one) for one in more}
    return found


def rank(evidence: Evidence, *, every: bool = False) -> list[Ranked]:
    """A page's candidates, the best first. Hopeless ones are left out, unless `every` is set."""
    weights = trained_weights()
    found = described(evidence, None if every else weights)
    scored = [Ranked(score(features, weights), one, features) for one, features in found.items()]
    scored.sort(key=lambda ranked: -ranked.score)
    kept = [ranked for ranked in scored if not _is_one_of_many(ranked.candidate, scored)]
    for at, rival in enumerate(kept):
        if kept[0].score - rival.score > _CLOSE_CALL:
            break
        if _has_every_group(rival, kept[0], evidence):
            return [rival._replace(score=kept[0].score), *kept[:at], *kept[at + 1 :]]
    return kept


def _has_every_group(rival: Ranked, best: Ranked, evidence: Evidence) -> bool:
    """Whether a list is the best one's results in full: alike, linked and in groups."""
    has = rival.features.get
    alike = has("cousins") and has("least likeness") == has("linked") == 1
    return bool(alike and not has("only a link")) and completes(
        rival.candidate.records, best.candidate.records, evidence.outline
    )


def _is_one_of_many(one: Candidate, scored: list[Ranked]) -> bool:
    """Whether a lone record is, or is part of, one that has its like in a credible list."""
    if len(one.records) > 1:
        return False
    own = one.anchors[0]
    around = {own, *own.ancestors()}
    return any(
        has_a_twin(record, many.records)
        for merit, many, _ in scored
        if merit > 0 and len(many.records) > 1
        for record in many.records
        if record in around or (record.run and not around.isdisjoint(record.kids))
    )


def score(features: Features, weights: Mapping[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in features.items() if value])


@cache
def trained_weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=_Model).weights | HINT_WEIGHTS
