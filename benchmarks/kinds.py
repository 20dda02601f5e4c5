"""Form kinds and field roles.

Accuracy is by 5-fold cross-validation grouped by site, on the forms that Mikhail Korobov and the
other Formasaurus contributors annotated, scored by the corpus's scorer. Model-labelled forms join
every training fold and no test fold. The word lists and the guard's rules are not learned, and
were written with some of these pages in view. Formasaurus's accuracy is the corpus's own figure,
by the same method with other folds.

Speed is CPU time from bytes to labels, kinds and roles, on every third page, in the best of three
passes for each side. Formasaurus 0.10.0 runs in the interpreter named by `FORMASAURUS_PYTHON`,
else in this one. Needs scikit-learn.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, bare_parse_ms, cpu_ms, score, unpacked
from training.fitting import cross_validated, fold_of
from training.kinds import Example, corpus_examples, train, written_examples
from tsurube.forms import find_forms
from tsurube.forms.kinds import hazard
from tsurube.forms.kinds.decide import decide
from tsurube.html import Tree

SPEED_STRIDE = 3

_PEER = """
import sys, time, pathlib, tldextract
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
import formasaurus
pages = [pathlib.Path(path).read_bytes() for path in sys.stdin.read().splitlines()]
formasaurus.extract_forms("<form><input name=q></form>")  # Loads the model.
passes = []
for _ in range(3):
    start = time.process_time()
    for page in pages:
        formasaurus.extract_forms(page)
    passes.append(time.process_time() - start)
print(min(passes) * 1000 / len(pages))
"""


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "forms"
    pages = unpacked(corpus) / "pages"
    annotated = list(corpus_examples(corpus, pages))
    return [
        *_accuracy(corpus, annotated),
        *_guard([form for _, form in annotated]),
        *_speed(sorted(pages.iterdir())[::SPEED_STRIDE]),
    ]


def _accuracy(corpus: Path, annotated: list[tuple[dict[str, Any], Example]]) -> list[Row]:
    written, predictions = written_examples(), []
    forms = [form for _, form in annotated]
    models = cross_validated(forms, lambda known: train(known + written), _fold)
    for gold, form in annotated:
        found = decide(form.read, *models[_fold(form)])
        fields = [{"name": c.name, "role": role} for c, role in found.roles.items()]
        where = {"source": gold["page"], "index": form.read.form.index}
        predictions.append(where | {"kind": found.kind, "fields": fields})
    got = score(corpus, predictions)["kinds"]
    figures = [
        (f"kind accuracy, {got['forms']} forms", got["accuracy"], 0.882, 0.93),
        ("`search` F1", got["search"]["f1"], 0.933, 0.97),
        (f"role accuracy, {got['fields']:,} fields", got["role_accuracy"], 0.818, 0.88),
        ("`search query` F1", got["search_query_role"]["f1"], 0.899, 0.95),
    ]
    return [
        Row(name, f"{ours:.3f}", f"Formasaurus {peer}", str(target))
        for name, ours, peer, target in figures
    ]


def _fold(form: Example) -> int:
    return fold_of(form.site)


def _guard(forms: list[Example]) -> list[Row]:
    groups = {
        "search forms that the guard refuses": [f for f in forms if f.kind == "search"],
        "login, registration, recovery, contact, subscribe and order forms that it refuses": [
            f for f in forms if f.kind not in ("search", "other")
        ],
    }
    return [
        Row(name, f"{sum(bool(hazard(f.read.form)) for f in group)} of {len(group)}")
        for name, group in groups.items()
    ]


def _speed(paths: list[Path]) -> list[Row]:
    pages = [path.read_bytes() for path in paths]
    ours = cpu_ms(lambda page: [form.fields for form in find_forms(Tree(page))], pages)
    python = os.environ.get("FORMASAURUS_PYTHON", sys.executable)
    listed = "\n".join(map(str, paths))
    peer = float(subprocess.check_output([python, "-c", _PEER], input=listed, text=True))
    bare = bare_parse_ms(pages)
    return [
        Row(
            f"all forms of a page, parsing included, {len(pages)} pages",
            f"{ours:.2f} ms",
            f"Formasaurus {peer:.1f} ms, {peer / ours:.1f} times as long; bare parse {bare:.2f} ms",
            "8 times as fast",
        )
    ]
