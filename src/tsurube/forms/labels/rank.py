"""Score each field's candidates, then choose for all the fields of a form together."""

from collections import defaultdict
from operator import attrgetter
from pathlib import Path

import msgspec

from tsurube.forms.labels.candidates import Candidate
from tsurube.forms.labels.flow import Item
from tsurube.model import Linear, load, shares

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# A text is taken by the field that gives it this much more than any other does.
_CLEAR_LEAD = 1.0
# A text with this chance of being the label is accepted as another name for the field.
_CREDIBLE = 0.15
_score = attrgetter("score")


class Model(msgspec.Struct, frozen=True):
    """`alone` weighs a candidate's own features, and `jointly` how it suits the other fields."""

    alone: Linear
    jointly: Linear


class Verdict(msgspec.Struct, frozen=True, gc=False):
    """A field's label and its probability, and the other texts that came close."""

    best: Candidate | None
    confidence: float
    rivals: tuple[str, ...]


def shipped_model() -> Model:
    return load(WEIGHTS_FILE, Model)


def choose(fields: list[list[Candidate]], model: Model) -> list[Verdict]:
    """Each field's label. Having no label scores 0."""
    score_alone(fields, model.alone)
    if len(fields) > 1:
        for candidates, features in zip(fields, joint_features(fields), strict=True):
            for candidate, own in zip(candidates, features, strict=True):
                candidate.score += model.jointly.total(own)
    return [_verdict(candidates) for candidates in fields]


def score_alone(fields: list[list[Candidate]], scorer: Linear) -> None:
    for candidates in fields:
        for candidate in candidates:
            candidate.score = scorer.total(candidate.features)


def joint_features(fields: list[list[Candidate]]) -> list[list[list[str]]]:
    """A form keeps to one layout, and a text seldom names two fields."""
    firsts = [max(candidates, key=_score, default=None) for candidates in fields]
    layouts = dict.fromkeys(("inside", "after", "above", "before"), 0)
    claims: dict[Item | None, Candidate] = {}
    for first in firsts:
        if first and not first.continues:
            layouts[_side(first)] += 1
        if first and first.run and first.score > claims.setdefault(first.run, first).score:
            claims[first.run] = first

    found = []
    for candidates, first in zip(fields, firsts, strict=True):
        rows, own_side = [], first and _side(first)
        for candidate in candidates:
            row = []
            claim = claims.get(candidate.run)
            lost = claim and claim is not first and claim.score > candidate.score + _CLEAR_LEAD
            if lost and not candidate.continues:
                row.append("taken, after" if candidate.source == "after" else "taken")
            side = _side(candidate)
            if layouts[side] > (side == own_side):
                row.append(f"others {side} too")
            rows.append(row)
        found.append(rows)
    return found


def _verdict(candidates: list[Candidate]) -> Verdict:
    best = max(candidates, key=_score, default=None)
    if best is None or best.score <= 0:
        # With nothing else to go by, a reader takes a prompt for the field's name.
        best = next((candidate for candidate in candidates if candidate.is_prompt), None)
    if best is None:
        return Verdict(None, 0.0, ())
    chances: defaultdict[str, float] = defaultdict(float)
    for at, chance in enumerate(shares([*map(_score, candidates), 0.0])[:-1]):
        chances[candidates[at].text] += chance
    confidence = chances.pop(best.text)
    rivals = [text for text in chances if chances[text] > _CREDIBLE]
    # The other ways of cutting the same run, such as the two languages of 住所<span>Address</span>.
    rivals += [c.text for c in candidates if c.run and c.run is best.run and c.text != best.text]
    return Verdict(best, confidence, tuple(rivals))


def _side(candidate: Candidate) -> str:
    if candidate.run is None:
        return "inside"
    return candidate.source if candidate.source in ("after", "above") else "before"
