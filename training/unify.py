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
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tsurube.unify import FormRow
from tsurube.unify.evidence import Evidence
from tsurube.unify.model import WEIGHTS, Model, chance, context
from tsurube.unify.pairs import Pair, compare, forms_to_compare
from tsurube.unify.profile import profiles
from tsurube.unify.terms import lexicon

# Pairs are many but subjects few, so the weights are kept small.
REGULARISATION = 0.1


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
    alone = _fit([(row, pair in m.matches) for m in meetings for pair, row in m.rows.items()])
    in_context = []
    for rows, matches in meetings:
        around = context({pair: chance(alone, row) for pair, row in rows.items()})
        in_context += [(rows[pair] | more, pair in matches) for pair, more in around.items()]
    return Model(alone, _fit(in_context))


def _fit(examples: list[tuple[Evidence, bool]]) -> dict[str, float]:
    rows, truth = zip(*examples, strict=True)
    signs = DictVectorizer(sparse=False)
    regression = LogisticRegression(C=REGULARISATION, max_iter=500)
    regression.fit(signs.fit_transform(rows), truth)
    weights = dict(zip(signs.feature_names_, regression.coef_[0].tolist(), strict=True))
    weights["bias"] = float(regression.intercept_[0])
    return {sign: round(weight, 3) for sign, weight in weights.items()}


if __name__ == "__main__":
    model = train([meeting for own in read_meetings(Path(sys.argv[1])).values() for meeting in own])
    WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(model)) + b"\n")
