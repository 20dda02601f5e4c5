"""Train the weights that tell whether two fields mean the same. Needs scikit-learn.

    python -m training.unify CORPUS

CORPUS is the field matching corpus: `groups/*.jsonl` and `gold.jsonl`. Each subject is shown twice,
with the word lists and without, so that the weights also serve subjects that no list covers.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import msgspec

from training.fitting import fit_logistic, save
from tsurube.unify import FormRow
from tsurube.unify.evidence import Evidence
from tsurube.unify.model import WEIGHTS, Model, context
from tsurube.unify.pairs import Pair, compare, forms_to_compare
from tsurube.unify.profile import profiles
from tsurube.unify.terms import lexicon

# Pairs are many but subjects few, so the weights are kept small.
RIDGE = 5.0


class Meeting(NamedTuple):
    """Two forms: the evidence for their pairs of fields, and the pairs that match."""

    rows: dict[Pair, Evidence]
    matches: set[Pair]


def read_groups(corpus: Path) -> dict[str, list[FormRow]]:
    decoder = msgspec.json.Decoder(FormRow)
    paths = sorted(corpus.glob("groups/*.jsonl"))
    return {path.stem: decoder.decode_lines(path.read_bytes()) for path in paths}


def read_meetings(corpus: Path) -> dict[str, list[Meeting]]:
    """Each subject's examples."""
    rows = map(json.loads, (corpus / "gold.jsonl").read_bytes().splitlines())
    gold = {(r["group"], r["source"], r["index"], r["name"]): r["concept"] for r in rows}
    meetings: dict[str, list[Meeting]] = {}
    for group, forms in read_groups(corpus).items():
        for known in (lexicon("field "), lexicon(None)):
            fields = [profiles(form, number, known) for number, form in enumerate(forms)]
            concepts = [
                [gold[group, form.source, form.index, field.control] for field in own]
                for form, own in zip(forms, fields, strict=True)
            ]
            for one, other in forms_to_compare(fields):
                pairs = compare(fields[one], fields[other])
                left, right = concepts[one], concepts[other]
                matches = {(i, j) for i, j in pairs if left[i] and left[i] == right[j]}
                meetings.setdefault(group, []).append(Meeting(pairs, matches))
    return meetings


def train(meetings: list[Meeting]) -> Model:
    pairs = [(row, pair in m.matches) for m in meetings for pair, row in m.rows.items()]
    alone = fit_logistic(pairs, RIDGE)
    in_context = []
    for rows, matches in meetings:
        around = context({pair: alone.chance(row) for pair, row in rows.items()})
        in_context += [(rows[pair] | more, pair in matches) for pair, more in around.items()]
    return Model(alone, fit_logistic(in_context, RIDGE))


if __name__ == "__main__":
    model = train([meeting for own in read_meetings(Path(sys.argv[1])).values() for meeting in own])
    save(model, WEIGHTS)
