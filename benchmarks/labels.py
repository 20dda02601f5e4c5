"""Field labels: accuracy, the forms paper's own measure, and time on huge forms.

The default method's ranker is cross-validated in five folds grouped by site, and scored by the
corpus's scorer; invented forms join each training fold. Its features, its word lists and its
rules for pull-downs were written with these pages in view, which no fold corrects for. A third of
the sites of `more` were kept out of sight until the features were nearly done, and scored 0.941
then (136 fields; Japanese 0.930, search forms 0.886). That is the better guide to a new site.
The `authored` labels are their page authors'; the others are
model-labelled. Baselines are the corpus's own figures.

The paper's measure is F over a site's mean precision and mean recall of each text field's
candidates, averaged over sites. The default method offers one candidate, and the paper's up to
three. A field is recalled if any of its accepted labels is offered. The paper's method unwraps only
the tags that the paper lists. `span` is not one of them, so on `authored` it often takes a
required-mark for the label. Needs numpy and scipy.
"""

import runpy
from collections import defaultdict
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

from benchmarks.harness import Row, cpu_ms, read_jsonl, score, unpacked
from training.fitting import cross_validated, fold_of
from training.labels import part_of, read_cases, train
from tsurube.forms import Form, find_forms, paper_forms
from tsurube.forms.controls import read_forms
from tsurube.forms.labels import Model, Ties
from tsurube.html import Tree

# For each gold file: the best baseline, and the target.
_SETS = {"untouched": (0.810, 0.94), "authored": (0.958, 0.97)}
_SUBSETS = {
    "japanese": "Japanese",
    "search_forms": "search forms",
    "labelled_by_select": "by pull-down",
}


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "forms"
    gold = {name: read_jsonl(corpus / f"{name}.jsonl") for name in _SETS}
    sites = {form["page"]: form["site"] for forms in gold.values() for form in forms}
    models = cross_validated(read_cases(corpus), train, part_of)
    ours, paper = [], []
    for page, site in sites.items():
        tree = Tree((unpacked(corpus) / "pages" / page).read_bytes())
        ties, model = Ties(tree), models[fold_of(site)]
        ours += [{"source": page} | Form(form, ties, model).row() for form in read_forms(tree)]
        paper += [{"source": page} | form for form in paper_forms(tree)]
    scorer = runpy.run_path(str(corpus / "score.py"))
    pointed = [_with_candidates(form) for form in paper]
    measures = [
        Row(
            f"the paper's measure, `{name}`",
            _paper_measure(forms, ours, scorer),
            f"`--method paper` {_paper_measure(forms, pointed, scorer)}",
        )
        for name, forms in gold.items()
    ]
    accuracy = _accuracy(score(corpus, ours), score(corpus, paper))
    return [*accuracy, *_more(corpus / "more", models, scorer), *measures, *_scaling()]


def _more(corpus: Path, models: dict[int, Model], scorer: dict[str, Any]) -> list[Row]:
    gold = read_jsonl(corpus / "untouched.jsonl")
    forms = {}
    for page, site in {form["page"]: form["site"] for form in gold}.items():
        tree = Tree((unpacked(corpus) / "pages" / page).read_bytes())
        ties, model = Ties(tree), models[fold_of(site)]
        forms[page] = [Form(form, ties, model).row() for form in read_forms(tree)]
    got = scorer["score_labels"](gold, forms)
    parts = [("", got, "0.96"), (", Japanese", got["japanese"], "0.94")]
    parts.append((", search forms", got["search_forms"], ""))
    return [
        Row(
            f"label accuracy, `more`{name}, {own['fields']} fields",
            f"{own['accuracy']:.3f}",
            "",
            aim,
        )
        for name, own, aim in parts
    ]


def _accuracy(ours: Any, paper: Any) -> list[Row]:
    rows = [
        Row(
            f"label accuracy, `{name}`, {ours[name]['fields']} fields",
            f"{ours[name]['accuracy']:.3f}",
            f"best baseline {baseline:.3f}; `--method paper` {paper[name]['accuracy']:.3f}",
            str(target),
        )
        for name, (baseline, target) in _SETS.items()
    ]
    for key, name in _SUBSETS.items():
        mine, theirs = ours["untouched"][key], paper["untouched"][key]
        measure = f"label accuracy, `untouched`, {name}, {mine['fields']} fields"
        beside = f"`--method paper` {theirs['accuracy']:.3f}"
        rows.append(Row(measure, f"{mine['accuracy']:.3f}", beside))
    return rows


def _with_candidates(form: Any) -> Any:
    """A form whose fields each have all their candidates, in the shape that the scorer judges."""

    def answer(number: int) -> dict[str, str]:
        item = form["inputs"][number - 1]
        return (
            {"label": item["terms"][0]} if item["type"] == "word" else {"label_field": item["name"]}
        )

    inputs = (item for item in form["inputs"] if item["type"] != "word")
    pairs = zip(form["fields"], inputs, strict=True)
    return form | {"fields": [f | {"candidates": [*map(answer, i["pointers"])]} for f, i in pairs]}


def _paper_measure(gold: list[Any], forms: list[Any], scorer: dict[str, Any]) -> str:
    pages, sites = scorer["by_page"](forms), defaultdict(list)
    for form in gold:
        for wanted, field in scorer["paired_fields"](form, pages.get(form["page"], [])):
            if wanted["type"] == "text":
                marks = [scorer["is_correct"](wanted, c) for c in field.get("candidates", [field])]
                sites[form["site"]].append((fmean(marks or [0]), any(marks)))
    scores = [harmonic_mean([*map(fmean, zip(*pairs, strict=True))]) for pairs in sites.values()]
    perfect, failed = (scores.count(value) / len(scores) for value in (1, 0))
    return f"F {fmean(scores):.3f} (1 for {perfect:.0%} of sites, 0 for {failed:.0%})"


def _scaling() -> list[Row]:
    def fields(count: int) -> str:
        rows = (f"<tr><td>Item {i}<td>kg <input name=f{i}>" for i in range(count))
        return f"<form><table>{''.join(rows)}</table></form>"

    def options(count: int) -> str:
        listed = "".join(f"<option value={i}>Town {i}" for i in range(count))
        return f"<form>Town <select name=s>{listed}</select><input name=q></form>"

    def spans(count: int) -> str:
        return f"<form><table><tr><td colspan={count}>Title<tr><td><input name=q></table></form>"

    def understand(page: str) -> object:
        return [form.schema for form in find_forms(Tree(page))]

    cases = [("fields", fields, 500, 5000), ("options", options, 10_000, 100_000)]
    cases += [("columns spanned", spans, 1, 10**9)]
    return [
        Row(
            f"one form to its schema, {large:,} {name}",
            f"{cpu_ms(understand, [make(large)]):.1f} ms",
            f"{cpu_ms(understand, [make(small)]):.1f} ms for {small:,}",
            "no more" if make is spans else "linear",
        )
        for name, make, small, large in cases
    ]
