"""Grouping the fields that mean the same, on 121 forms of seven subjects.

Pairs of fields are scored by the corpus's scorer, with the weights trained on the six other
subjects. The features, the thresholds and the word lists were written with all seven in view, so
the figure without word lists is the better guide to a new subject. "Few forms" draws 30 sets of two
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

from benchmarks.harness import Row, cpu_ms, read_jsonl, scratch
from training.unify import read_groups, read_meetings, train
from tsurube.unify import FormRow, unify
from tsurube.unify.model import Model

Groups = dict[str, list[FormRow]]


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "matching"
    groups, meetings = read_groups(corpus), read_meetings(corpus)
    models = {
        held_out: train([m for group, own in meetings.items() if group != held_out for m in own])
        for held_out in groups
    }
    del meetings
    subjects = list(groups.values())
    ours, peer = cpu_ms(unify, subjects), cpu_ms(_coma, subjects, repeat=1)
    many = [FormRow(f"{n}", 0, form.fields) for n, form in enumerate(groups["books"] * 20)]
    return [
        Row("macro F1", _f1(corpus, groups, models, True), "Coma 0.52, MiniLM 0.70", "0.85"),
        Row("macro F1, no word lists", _f1(corpus, groups, models, False), "TF-IDF 0.69"),
        Row("few forms: precision; recall", _few_forms(corpus, groups, models)),
        Row(
            "CPU for a subject", f"{ours:.0f} ms", f"Coma {peer:.0f} ms, {peer / ours:.1f}×", "10×"
        ),
        Row(f"CPU for {len(many)} forms", f"{cpu_ms(unify, [many], repeat=1) / 1000:.1f} s"),
    ]


def _f1(corpus: Path, groups: Groups, models: dict[str, Model], word_lists: bool) -> str:
    folder = scratch("unified")
    folder.mkdir(exist_ok=True)
    for group, forms in groups.items():
        unified = unify(forms, model=models[group], word_lists=word_lists)
        (folder / f"{group}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(unified))
    scores = subprocess.check_output([sys.executable, corpus / "score.py", corpus, folder])
    return f"{json.loads(scores)['macro_f1']:.3f}"


def _few_forms(corpus: Path, groups: Groups, models: dict[str, Model]) -> str:
    rows = read_jsonl(corpus / "gold.jsonl")
    gold = {(r["group"], r["source"], r["index"], r["name"]): r["concept"] for r in rows}
    right = found = wanted = 0
    draw = random.Random(0)
    for group, forms in groups.items():
        for size in (2, 3, 4) * 10:
            unified = unify(draw.sample(forms, size), model=models[group])
            concepts = [
                [gold[group, m.source, m.index, m.name] for m in u.members] for u in unified
            ]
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
