"""Train the models of form kinds and field roles: python -m training.kinds CORPUS PAGES

CORPUS holds `kinds.jsonl`, the annotations of Mikhail Korobov and the other Formasaurus
contributors, and PAGES its unpacked pages. The forms of `kinds_examples.py` are added to them.
Both models are multinomial logistic regressions. Needs scikit-learn.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from training.kinds_examples import examples
from tsurube.forms import find_forms
from tsurube.forms.classify.cues import FormCues, read_cues
from tsurube.forms.classify.features import kind_features, role_features
from tsurube.forms.classify.model import SCALE, Features, Weights, weights_path
from tsurube.forms.controls import FormTree
from tsurube.html import Tree

# Inverse strengths of the L2 penalty; the cross-validated figures are flat around them.
KIND_C = 3.0
ROLE_C = 3.0
# A feature met on one site alone is that site's habit, and says nothing of the next.
MIN_SITES = 2
# Smaller weights are most of the file and change almost no decision.
MIN_WEIGHT = 0.05


class Example(NamedTuple):
    """A form with its true kind, and the true roles by control name."""

    site: str
    read: FormCues
    kind: str
    roles: dict[str, str]


def train(forms: list[Example]) -> tuple[Weights, Weights]:
    """The weights for kinds and for roles."""
    kinds = [(form.site, kind_features(form.read), form.kind) for form in forms]
    roles = [
        (form.site, features, form.roles[cue.control.name])
        for form in forms
        for cue, features in role_features(form.read, form.kind)
        if cue.control.name in form.roles
    ]
    return _fit(kinds, KIND_C), _fit(roles, ROLE_C)


def read_page(data: bytes | str) -> list[FormCues]:
    """A page's forms, with the labels that they get at run time."""
    return [
        read_cues(
            form.source, {c: field.label or "" for field in form.fields for c in field.controls}
        )
        for form in find_forms(Tree(data))
    ]


def corpus_examples(corpus: Path, pages: Path) -> Iterator[tuple[dict[str, Any], Example]]:
    """Each annotation with the form that it describes."""
    for line in (corpus / "kinds.jsonl").read_bytes().splitlines():
        gold = json.loads(line)
        forms = read_page((pages / gold["page"]).read_bytes())
        read = max(forms, key=lambda read: _agreement(read.form, gold))
        roles = {field["name"]: field["role"] for field in gold["fields"]}
        yield gold, Example(gold["site"], read, gold["kind"], roles)


def written_examples() -> list[Example]:
    return [
        Example(site, read_page(html)[0], kind, roles) for site, html, kind, roles in examples()
    ]


def _agreement(form: FormTree, gold: dict[str, Any]) -> tuple[float, int]:
    own = {control.name for control in form.controls if control.name and control.type != "hidden"}
    wanted = set(gold["names"])
    return len(own & wanted) / len(own | wanted), -abs(form.index - gold["index"])


def _fit(examples: list[tuple[str, Features, str]], c: float) -> Weights:
    rows = [
        (site, {prefix + word for prefix, words in features.items() for word in words}, truth)
        for site, features, truth in examples
    ]
    sites = defaultdict(set)
    for site, features, _ in rows:
        for feature in features:
            sites[feature].add(site)
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform(
        {f: 1 for f in features if len(sites[f]) >= MIN_SITES} for _, features, _ in rows
    )
    fitted = LogisticRegression(C=c, max_iter=300, tol=3e-4).fit(table, [row[2] for row in rows])
    weights = {
        feature: [
            number
            for lane, weight in enumerate(column)
            if abs(weight) >= MIN_WEIGHT
            for number in (lane, round(weight * SCALE))
        ]
        for feature, column in zip(vectoriser.feature_names_, fitted.coef_.T.tolist(), strict=True)
    }
    bias = [round(value * SCALE) for value in fitted.intercept_.tolist()]
    return Weights(1, fitted.classes_.tolist(), bias, {f: row for f, row in weights.items() if row})


def main(corpus: Path, pages: Path) -> None:
    forms = [form for _, form in corpus_examples(corpus, pages)] + written_examples()
    for name, weights in zip(("kinds", "roles"), train(forms), strict=True):
        # A feature a line, so that a retraining shows in a diff.
        weights_path(name).write_bytes(msgspec.json.encode(weights).replace(b"],", b"],\n") + b"\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
