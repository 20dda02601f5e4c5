"""Train the label ranker: `python -m training.labels CORPUS`, where CORPUS is corpus/forms.

The model is a conditional logit over each field's candidates, in which "no label" scores 0. The
weights of a candidate's own features are fitted first, then those that depend on what the form's
other fields chose. Needs numpy and scipy.
"""

import runpy
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from benchmarks.harness import read_jsonl, unpacked
from training.labels_examples import EXAMPLES
from training.labels_generated import generated
from tsurube.forms.controls import Control, read_forms
from tsurube.forms.labels import Ties
from tsurube.forms.labels.candidates import Candidate
from tsurube.forms.labels.rank import WEIGHTS_FILE, Model, joint_features, score_alone
from tsurube.forms.labels.reading import Reading
from tsurube.html import Tree

FOLDS = 5
_PENALTY = 0.5
# `authored` is larger, but its pages are the easy kind that a label element solves in real use.
_WEIGHTS = {"untouched": 1.0, "authored": 0.5, "examples": 1.0, "generated": 0.2}
_GENERATED = 800


class Case(NamedTuple):
    """A form: each field's candidates, and whether each is right (last: having no label)."""

    site: str
    weight: float
    fields: list[list[Candidate]]
    right: list[list[bool] | None]


def read_cases(corpus: Path) -> list[Case]:
    normalise = runpy.run_path(str(corpus / "score.py"))["normalise"]
    cases = []
    for name in ("untouched", "authored"):
        for form in read_jsonl(corpus / f"{name}.jsonl"):
            tree = Tree((unpacked(corpus) / "pages" / form["page"]).read_bytes())
            gold = {field["name"]: field["labels"] or [""] for field in form["fields"]}
            found = _forms(tree, lambda control, gold=gold: gold.get(control.name), normalise)
            cases += [Case(form["site"], _WEIGHTS[name], *each) for each in found]
    for name, pages in (("examples", EXAMPLES), ("generated", generated(_GENERATED))):
        for page in pages:
            found = _forms(Tree(page), _marked, normalise)
            cases += [Case("", _WEIGHTS[name], *each) for each in found]
    return cases


def _marked(control: Control) -> list[str] | None:
    gold = control.element.attr("g")
    return None if gold is None else gold.split("|")


def _forms(
    tree: Tree, gold: Callable[[Control], list[str] | None], normalise: Callable[[str], str]
) -> Iterator[tuple[Any, Any]]:
    ties = Ties(tree)
    for form in read_forms(tree):
        proposed, right = Reading(form, ties).propose(), []
        for control, candidates in proposed.items():
            accepted = set(map(normalise, gold(control) or ()))
            marks = [normalise(text) in accepted for text in (*(c.text for c in candidates), "")]
            right.append(marks if any(marks) else None)
        if any(right):
            yield list(proposed.values()), right


def train(cases: list[Case]) -> Model:
    own = [[[c.features for c in field] for field in case.fields] for case in cases]
    alone = _fit(cases, own, lambda _: 0.0)
    several = [case for case in cases if len(case.fields) > 1]
    for case in several:
        score_alone(case.fields, alone)
    joint = [joint_features(case.fields) for case in several]
    return Model(1, alone, _fit(several, joint, lambda candidate: candidate.score))


def fold_of(site: str) -> int:
    return zlib.crc32(site.encode()) % FOLDS


def cross_validated(cases: list[Case]) -> list[Model]:
    """For each fold, a model that has seen no site of that fold."""
    folds = range(FOLDS)
    return [train([c for c in cases if not c.site or fold_of(c.site) != fold]) for fold in folds]


def _fit(
    cases: list[Case], features: list[list[list[list[str]]]], offset: Callable[[Candidate], float]
) -> dict[str, float]:
    """Maximise the probability of the accepted candidates, with an L2 penalty."""
    names: dict[str, int] = {}
    columns, ends, offsets, right, starts, weights = [], [0], [], [], [], []
    for case, form in zip(cases, features, strict=True):
        for candidates, rows, marks in zip(case.fields, form, case.right, strict=True):
            if marks:
                starts.append(len(right))
                # One long form must not outvote many short ones.
                weights.append(case.weight * min(1, 8 / sum(map(bool, case.right))) ** 0.5)
                right += marks
                offsets += [*map(offset, candidates), 0.0]
                for row in (*rows, []):
                    columns += [names.setdefault(name, len(names)) for name in row]
                    ends.append(len(columns))
    matrix = csr_matrix((np.ones(len(columns)), columns, ends), (len(right), len(names)))
    field = np.repeat(np.arange(len(starts)), np.diff([*starts, len(right)]))
    weight, accepted, base = np.array(weights), np.array(right), np.array(offsets)

    def loss(w: Any) -> tuple[float, Any]:
        scores = matrix @ w + base
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[field]) + 1e-300
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * accepted, starts)
        slope = weight[field] * odds * (1 / total[field] - accepted / good[field])
        value = weight @ np.log(total / good) + _PENALTY / 2 * w @ w
        return value, matrix.T @ slope + _PENALTY * w

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(fitted[i]), 2) for name, i in sorted(names.items())}


if __name__ == "__main__":
    model = train(read_cases(Path(sys.argv[1])))
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(model), indent=1) + b"\n")
