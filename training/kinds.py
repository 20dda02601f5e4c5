"""Train the models of form kinds and field roles: python -m training.kinds CORPUS PAGES

CORPUS holds `kinds.jsonl`, the annotations of Mikhail Korobov and the other Formasaurus
contributors, and PAGES its unpacked pages. The forms of `kinds_examples.py` are added to them.
Both models are multinomial logistic regressions. Needs scikit-learn.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from training.fitting import fit_classifier, save
from training.kinds_examples import examples
from tsurube.forms import find_forms
from tsurube.forms.controls import FormTree
from tsurube.forms.cues import FormCues, read_cues
from tsurube.forms.kinds.decide import KINDS_FILE, ROLES_FILE
from tsurube.forms.kinds.features import kind_features, role_features
from tsurube.html import Tree
from tsurube.model import Classifier

# The cost of a weight, for both models. The cross-validated figures are flat around it.
RIDGE = 1 / 6


class Example(NamedTuple):
    """A form with its true kind, and the true roles by control name."""

    site: str
    read: FormCues
    kind: str
    roles: dict[str, str]


def train(forms: list[Example]) -> tuple[Classifier, Classifier]:
    """The weights for kinds and for roles."""
    kinds = [(form.site, kind_features(form.read), form.kind) for form in forms]
    roles = [
        (form.site, features, form.roles[cue.control.name])
        for form in forms
        for cue, features in role_features(form.read, form.kind)
        if cue.control.name in form.roles
    ]
    return fit_classifier(kinds, RIDGE), fit_classifier(roles, RIDGE)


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


def main(corpus: Path, pages: Path) -> None:
    forms = [form for _, form in corpus_examples(corpus, pages)] + written_examples()
    for scorer, path in zip(train(forms), (KINDS_FILE, ROLES_FILE), strict=True):
        save(scorer, path)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
