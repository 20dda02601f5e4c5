"""Train the label ranker: `python -m training.labels CORPUS`, where CORPUS is corpus/forms.

The model is a conditional logit over each field's candidates, in which "no label" scores 0. The
weights of a candidate's own features are fitted first, then those that depend on what the form's
other fields chose. Needs numpy and scipy.
"""

import runpy
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import read_jsonl, unpacked
from training.fitting import Choice, fit_ranker, fold_of, save
from training.labels_examples import EXAMPLES
from training.labels_generated import generated
from training.labels_hard_examples import HARD_EXAMPLES
from tsurube.forms.controls import Control, read_forms
from tsurube.forms.labels import Ties
from tsurube.forms.labels.candidates import Candidate
from tsurube.forms.labels.rank import WEIGHTS_FILE, Model, joint_features, score_alone
from tsurube.forms.labels.reading import Reading
from tsurube.html import Tree
from tsurube.model import Linear

_RIDGE = 0.25
# `authored` is larger, but its pages are the easy kind that a label element solves in real use.
_WEIGHTS = {"untouched": 1.0, "authored": 0.5, "examples": 1.0, "generated": 0.1}
_GENERATED = 3000


class Case(NamedTuple):
    """A form: each field's candidates, and whether each is right (last: having no label)."""

    site: str
    weight: float
    fields: list[list[Candidate]]
    right: list[list[bool] | None]


def read_cases(corpus: Path) -> list[Case]:
    normalise = runpy.run_path(str(corpus / "score.py"))["normalise"]
    cases = []
    for folder, name in (
        (corpus, "untouched"),
        (corpus, "authored"),
        (corpus / "more", "untouched"),
    ):
        for form in read_jsonl(folder / f"{name}.jsonl"):
            tree = Tree((unpacked(folder) / "pages" / form["page"]).read_bytes())
            gold = {field["name"]: field["labels"] or [""] for field in form["fields"]}
            found = _forms(tree, lambda control, gold=gold: gold.get(control.name), normalise)
            cases += [Case(form["site"], _WEIGHTS[name], *each) for each in found]
    for name, pages in (
        ("examples", EXAMPLES + HARD_EXAMPLES),
        ("generated", generated(_GENERATED)),
    ):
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
    return Model(alone, _fit(several, joint, lambda candidate: candidate.score))


def part_of(case: Case) -> int | None:
    return fold_of(case.site) if case.site else None


def _fit(
    cases: list[Case], features: list[list[list[list[str]]]], offset: Callable[[Candidate], float]
) -> Linear:
    choices = []
    for case, form in zip(cases, features, strict=True):
        # One long form must not outvote many short ones.
        weight = case.weight * min(1, 8 / sum(map(bool, case.right))) ** 0.5
        for candidates, rows, marks in zip(case.fields, form, case.right, strict=True):
            if marks:
                choices.append(Choice(case.site, rows, marks, weight, [*map(offset, candidates)]))
    return fit_ranker(choices, _RIDGE)


if __name__ == "__main__":
    model = train(read_cases(Path(sys.argv[1])))
    save(model, WEIGHTS_FILE)
