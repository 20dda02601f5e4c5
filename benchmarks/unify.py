"""Grouping the fields that mean the same, on 121 forms of seven subjects.

Pairs of fields are scored by the corpus's scorer, with the weights trained on the six other
subjects. The features, the thresholds and the word lists were written with all seven in view, so
the figures with fewer word lists are the better guide to a new subject. `training/unify.py` says
which meanings count as a subject's own. In every row, all the lists serve to tell what kind of
options a menu has. "Few forms" draws 30 sets of two
to four forms from each subject. The peer is Valentine's Coma, on labels and names, for every pair
of forms; its accuracy is the one that the corpus publishes. The sign-up forms' labels are
OntoBuilder's (Technion); the rest are model-labelled, on forms mostly from TEL-8 (UIUC).
"""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import msgspec
import pandas as pd
from valentine import valentine_match
from valentine.algorithms import Coma

from benchmarks.harness import Row, cpu_ms, scratch
from training.fitting import cross_validated
from training.unify import Subject, read_subjects, train
from tsurube.unify import FormRow
from tsurube.unify.fields import unify
from tsurube.unify.model import Model


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "matching"
    subjects = read_subjects(corpus)
    models = cross_validated(subjects, train, lambda subject: subject.name)
    groups = [subject.forms for subject in subjects]
    ours, peer = cpu_ms(unify, groups), cpu_ms(_coma, groups, repeat=1)
    books = next(subject.forms for subject in subjects if subject.name == "books")
    many = [FormRow(f"{n}", 0, form.fields) for n, form in enumerate(books * 20)]
    f1 = {words: _f1(corpus, subjects, models, words) for words in ("all", "others'", "none")}
    return [
        Row("macro F1", f1["all"], "Coma 0.52, MiniLM 0.70", "0.85"),
        Row("macro F1, no word list of that subject", f1["others'"], "", "0.83"),
        Row("macro F1, no word lists", f1["none"], "TF-IDF 0.69"),
        Row("few forms: precision; recall", _few_forms(subjects, models)),
        Row(
            "CPU for a subject", f"{ours:.0f} ms", f"Coma {peer:.0f} ms, {peer / ours:.1f}×", "10×"
        ),
        Row(f"CPU for {len(many)} forms", f"{cpu_ms(unify, [many], repeat=1) / 1000:.1f} s"),
    ]


def _f1(corpus: Path, subjects: list[Subject], models: dict[str, Model], words: str) -> str:
    folder = scratch("unified")
    folder.mkdir(exist_ok=True)
    for subject in subjects:
        unified = unify(subject.forms, model=models[subject.name], words=subject.lexicons()[words])
        lines = msgspec.json.Encoder().encode_lines(unified)
        (folder / f"{subject.name}.jsonl").write_bytes(lines)
    scores = subprocess.check_output([sys.executable, corpus / "score.py", corpus, folder])
    return f"{json.loads(scores)['macro_f1']:.3f}"


def _few_forms(subjects: list[Subject], models: dict[str, Model]) -> str:
    right = found = wanted = 0
    draw = random.Random(0)
    for name, forms, gold in subjects:
        for size in (2, 3, 4) * 10:
            unified = unify(draw.sample(forms, size), model=models[name])
            concepts = [[gold[m.source, m.index, m.name] for m in u.members] for u in unified]
            found += sum(len(own) * (len(own) - 1) // 2 for own in concepts)
            right += sum(map(_pairs, concepts))
            wanted += _pairs([concept for own in concepts for concept in own])
    return f"{right / found:.2f}; {right / wanted:.2f}"


def _pairs(concepts: list[str | None]) -> int:
    return sum(n * (n - 1) // 2 for n in Counter(filter(None, concepts)).values())


def _coma(forms: list[FormRow]) -> object:
    columns = ([f"{field.label or ''} {field.name}" for field in form.fields] for form in forms)
    tables = [pd.DataFrame([[""] * len(names)], columns=names) for names in columns]
    return valentine_match(tables, Coma(use_instances=False))
