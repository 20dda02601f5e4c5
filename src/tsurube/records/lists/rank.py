"""Rank every reading of a page with one trained scorer, and say how sure its choice is."""

from pathlib import Path

import msgspec

from tsurube.model import Linear, load
from tsurube.records.lists.boxes import Signs
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.list_signs import all_signs, first_signs
from tsurube.records.lists.page_signs import page_readings
from tsurube.records.lists.proposals import Proposals
from tsurube.records.lists.readings import AsRuled, NoList, NoResults, OneItem

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Reading = Candidate | AsRuled | NoList | NoResults | OneItem

# These only save time, by saying which lists are too hopeless to describe. The benchmark counts the
# pages on which that changes the outcome. A list's *lead* is its score less that of the best
# reading without a list.
# A rival needs this share of a list's promise for each point of lead above a low one.
_PROMISE_A_POINT = 0.15
_LOW_LEAD = 2.5
_HIGHEST_BAR = 0.6
# A lone record is not looked for beside a list with this lead. A query may add more to its score.
_NO_LONER, _BY_A_QUERY = 5.0, 2.0
# A count as small as this, or old values to look for, may be worth this much lead to another list.
_FEW, _HINTED = 3, 4.0
# A list whose first score is this far behind the best reading is not looked at again.
_FAR_BEHIND = 8.0
# Longer and shorter forms are tried for this many of the best lists.
_VARIED = 2


class Ranked(msgspec.Struct, frozen=True):
    score: float
    reading: Reading
    signs: Signs


class Scorers(msgspec.Struct, frozen=True):
    """`full` ranks the readings. `first` guesses at its score for a list, by the cheap signs."""

    first: Linear
    full: Linear


def trained() -> Scorers:
    return load(WEIGHTS_FILE, Scorers)


def rank(evidence: Evidence, ruled: AsRuled | None = None, *, every: bool = False) -> list[Ranked]:
    """A page's readings, the best first. Hopeless ones are left out, unless `every` is set.

    A rule's records are not held against other lists, since the rule may be the user's own choice.
    Their rivals are "no results", one item, and the lists inside an only match.
    """
    scorer = trained().full
    ranked = [Ranked(scorer.score(signs), one, signs) for one, signs in page_readings(evidence)]
    if ruled is None:
        ranked += _lists(evidence, max(one.score for one in ranked), every)
    else:
        from tsurube.records.lists.rule_signs import is_framed_by, rule_signs

        without_a_list = max(one.score for one in ranked)
        signs = rule_signs(evidence, ruled) if len(ranked) > 1 or len(ruled) == 1 else {}
        ranked[0] = Ranked(scorer.score(signs), ruled, signs)  # In the place of "no list".
        if len(ruled) == 1:
            lists = _lists(evidence, without_a_list, every)
            ranked += [
                one
                for one in lists
                if isinstance(one.reading, Candidate) and is_framed_by(ruled, one.reading)
            ]
    ranked.sort(key=lambda one: -one.score)
    return ranked


def _lists(evidence: Evidence, without_a_list: float, every: bool) -> list[Ranked]:
    scorers, counts = trained(), evidence.said.counts
    hinted = _HINTED if evidence.known or (counts and counts[0].count.total <= _FEW) else 0
    ranked: list[Ranked] = []
    several: list[tuple[float, Candidate]] = []
    best, bar = without_a_list, 0.0

    def describe(candidate: Candidate) -> None:
        nonlocal best, bar
        signs = first_signs(evidence, candidate)
        if not every and scorers.first.score(signs) < best - _FAR_BEHIND:
            return
        signs = all_signs(evidence, candidate, signs)
        ranked.append(Ranked(score := scorers.full.score(signs), candidate, signs))
        best = max(best, score)
        if len(candidate) > 1:
            several.append((score, candidate))
        if not every:
            lead = score - without_a_list - hinted
            needed = min((lead - _LOW_LEAD) * _PROMISE_A_POINT, _HIGHEST_BAR)
            bar = max(bar, candidate.promise * needed)

    proposals = Proposals(evidence.outline)
    while candidate := proposals.next_list(bar):
        describe(candidate)
    if every or best - without_a_list - hinted < _NO_LONER + (_BY_A_QUERY if evidence.terms else 0):
        from tsurube.records.lists.loners import few  # Most pages need none.

        for lone in few(evidence.outline, evidence.terms, counts[:4]):
            if new := proposals.unseen(lone):
                describe(new)
    several.sort(key=lambda pair: -pair[0])
    for score, candidate in several[: 2 * _VARIED if every else _VARIED]:
        if every or score > best - _FAR_BEHIND:
            for variant in proposals.variants_of(candidate):
                describe(variant)
    return ranked
