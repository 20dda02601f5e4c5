"""Rank every reading of a page with one trained scorer, and say how sure its choice is."""

from pathlib import Path
from typing import NamedTuple

from tsurube.model import Linear, load, shares
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.list_signs import Signs, list_signs
from tsurube.records.lists.loners import few
from tsurube.records.lists.page_signs import NoList, NoResults, OneItem, page_readings
from tsurube.records.lists.proposals import Proposals, promise

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Reading = Candidate | NoList | NoResults | OneItem

# The rest only saves time: it says which readings are too hopeless to describe. A list's *lead*
# is its score less that of the best reading without a list.
# A rival needs this share of a list's promise for each point of lead above a low one.
_PROMISE_A_POINT = 0.15
_LOW_LEAD = 2.5
_HIGHEST_BAR = 0.6
# A lone record is not looked for beside a list with this lead.
_NO_LONER = 4.0
# Longer and shorter forms are tried for this many of the best lists.
_VARIED = 2
_FEW = 3


class Ranked(NamedTuple):
    score: float
    reading: Reading
    signs: Signs


def trained() -> Linear:
    return load(WEIGHTS_FILE, Linear)


def rank(evidence: Evidence, *, every: bool = False) -> list[Ranked]:
    """A page's readings, the best first. Hopeless ones are left out, unless `every` is set."""
    scorer, counts = trained(), evidence.said.counts
    ranked = [Ranked(scorer.score(signs), one, signs) for one, signs in page_readings(evidence)]
    without_a_list = max(one.score for one in ranked)
    # A small count, or old values to look for, may point away from a list that looks sure.
    every = every or bool(evidence.known or (counts and counts[0].count.total <= _FEW))
    lists: list[tuple[float, Candidate]] = []

    def lead_of(candidate: Candidate) -> float:
        signs = list_signs(evidence, candidate)
        ranked.append(Ranked(score := scorer.score(signs), candidate, signs))
        lists.append((score - without_a_list, candidate))
        return lists[-1][0]

    proposals, bar = Proposals(evidence.outline), 0.0
    while candidate := proposals.next_list(bar):
        lead = lead_of(candidate)
        if not every:
            bar = max(
                bar, promise(candidate) * min((lead - _LOW_LEAD) * _PROMISE_A_POINT, _HIGHEST_BAR)
            )
    if every or max([lead for lead, _ in lists], default=0) < _NO_LONER:
        for lone in few(evidence.outline, evidence.terms, counts[:4]):
            if new := proposals.unseen(lone):
                lead_of(new)
    several = [pair for pair in lists if len(pair[1].records) > 1]
    for _, candidate in sorted(several, key=lambda pair: -pair[0])[: _VARIED + 2 * every]:
        for variant in proposals.variants_of(candidate):
            lead_of(variant)
    ranked.sort(key=lambda one: -one.score)
    # Lists that differ by a record or a wrapper split their chance, so "no list" needs a majority.
    if isinstance(ranked[0].reading, NoList) and shares([one.score for one in ranked])[0] < 0.5:
        ranked[:2] = ranked[1], ranked[0]
    return ranked


def weigh(ranked: list[Ranked]) -> tuple[float, Reading | None]:
    """The chance that the best reading is right, and the likeliest one that differs from it."""
    best = ranked[0].reading
    chances = shares([one.score for one in ranked])
    confidence, rival = 0.0, None
    for chance, (_, reading, _) in zip(chances, ranked, strict=True):
        if _agree(best, reading):
            confidence += chance
        elif rival is None:
            rival = reading
    return confidence, rival


def _agree(one: Reading, other: Reading) -> bool:
    """Whether two readings give the same records, be it with more or less of each."""
    if not (isinstance(one, Candidate) and isinstance(other, Candidate)):
        return one is other
    if len(one.records) != len(other.records):
        return False
    return overlap(one, other)


def overlap(one: Candidate, other: Candidate) -> bool:
    """Whether a record at an end of one list is in a record of the other."""
    return any(
        a.holds(b.anchors[0]) or a.holds(b.anchors[-1]) for a, b in ((one, other), (other, one))
    )
