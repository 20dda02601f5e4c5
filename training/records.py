"""Train the scorer that ranks a page's candidate lists.

    python -m training.records CORPUS_FOLDER

The folder is the record corpus: gold.jsonl, score.py and pages.tar.xz. Each labelled page is used
as it is, and again cut down to none, one, two and three of its records, since few saved pages have
so few. records_labels.json has model-labelled selectors for some pages whose records the corpus
leaves unlabelled; they are trained on but never scored. Invented pages add styles that the corpus
lacks. The model is a softmax over a page's candidates and "no records", with a ridge penalty. It
needs numpy and scipy.
"""

import importlib.util
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.harness import read_jsonl, unpacked
from training.records_pages import invent
from tsurube.html import Text, Tree, squeeze, text
from tsurube.records import Hints
from tsurube.records.evidence import Evidence
from tsurube.records.features import Features
from tsurube.records.outline import Outline
from tsurube.records.rank import HINT_WEIGHTS, WEIGHTS_FILE, described

INVENTED_PAGES = 960
# A real page as it was saved counts for most.
WEIGHT_OF_CUT, WEIGHT_OF_INVENTED = 0.35, 0.15
RIDGE = 0.15
# With no exact candidate, one this good (by F1) is still the one to choose.
GOOD_ENOUGH = 0.75
INVENTED = "invented"
# So few sites could give a feature the wrong sign by chance. These may have only the right one.
FOR = """count, share of page, share of best, least likeness, ends alike,
    distinct links, links alike, numbered, one kind, linked, image, heading, price, year, in main,
    in results, named results, named items, under a header, as many as stated, after the
    count, holds the query, starts with a link"""
AGAINST = """left out, uneven, a runt, some unlinked, repeated texts, a run of like parts, holds a
    list, inside a like list, labels of one item, counted like a facet, in navigation, in footer, in
    side, in facets, in extras, in pager, in hidden, titled as extras, holds the count, not as many
    as stated, far fewer than stated, more than stated, short, many links,
    lacks the query, small print, headings of lists"""


class Example(NamedTuple):
    site: str
    name: str
    weight: float
    features: list[Features]
    right: list[bool]
    """For each candidate, and last for "no records"."""


def examples(corpus: Path) -> list[Example]:
    scorer = _scorer(corpus)
    more_labels = json.loads(Path(__file__).with_name("records_labels.json").read_text())
    found = []
    for page in read_jsonl(corpus / "gold.jsonl"):
        data = (unpacked(corpus) / page["source"]).read_bytes()
        if selector := more_labels.get(Path(page["source"]).stem):
            page["records"] = [{"text": text(one)} for one in Tree(data).body.select(selector)]
        if "records" in page:
            found += _from_page(scorer, page, data)
    for seed in range(INVENTED_PAGES):
        page = invent(seed)
        texts = [text(Tree(f"<table>{r}" if r.startswith("<tr") else r).body) for r in page.records]
        hints = Hints(query=(page.query,) if seed % 2 else ())
        judged = _judge(scorer, Tree(page.html), texts, hints)
        found.append(Example(INVENTED, f"{page.style} {seed}", WEIGHT_OF_INVENTED, *judged))
    return found


def fit(data: list[Example]) -> dict[str, float]:
    """The weights under which the right candidates are likeliest."""
    data = [example for example in data if any(example.right)]
    rows = [row for example in data for row in [*example.features, {}]]
    names = sorted({name for row in rows for name in row if row[name]} - set(HINT_WEIGHTS))
    column = {name: i for i, name in enumerate(names)}
    table = np.zeros((len(rows), len(names)))
    for i, row in enumerate(rows):
        for name, value in row.items():
            if name in column:
                table[i, column[name]] = value
    right = np.array([truth for example in data for truth in example.right])
    sizes = [len(example.right) for example in data]
    starts, weights = np.cumsum([0, *sizes[:-1]]), np.array([example.weight for example in data])

    # A feature of lone records only corrects the same feature of all lists, so it is held tighter.
    ridge = np.array(
        [RIDGE * (3 if name.removeprefix("alone, ") in column else 1) for name in names]
    )
    ridge = np.where([name.startswith("alone, ") for name in names], ridge, RIDGE)

    def loss(w: Any) -> tuple[float, Any]:
        scores = table @ w
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds / np.repeat(every, sizes) - odds * right / np.repeat(good, sizes)
        value = weights @ np.log(every / good) + ridge * w @ w
        return value, table.T @ (slope * np.repeat(weights, sizes)) + 2 * ridge * w

    up, down = (squeeze(some).split(", ") for some in (FOR, AGAINST))
    bounds = [(0 if name in up else None, 0 if name in down else None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(w), 3) for name, w in zip(names, best, strict=True)}


def _scorer(corpus: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("record_score", corpus / "score.py")
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _judge(
    scorer: ModuleType, tree: Tree, gold: list[str], hints: Hints
) -> tuple[list[Features], list[bool]]:
    """The features of a page's candidates, and which of them are right."""
    outline = Outline(tree)
    found = described(Evidence(outline, hints))
    wanted, chars = [{"text": one} for one in gold], sum(map(len, gold))
    merits = []
    for candidate in found:
        texts = [outline.text(box) for box in candidate.records]
        near = 0.5 < len(texts) / (len(gold) or 1e-9) < 2 and 0.3 < sum(map(len, texts)) / chars < 3
        matched = scorer.match(wanted, [{"text": one} for one in texts]) if near else []
        # Of two lists that both match, the one with the records' whole text is the better.
        misfit = abs(sum(map(len, texts)) - chars) / (chars + 1)
        merits.append(2 * len(matched) / (len(gold) + len(texts)) - 0.01 * min(misfit, 1))
    bar = max([*merits, GOOD_ENOUGH]) - 0.0006
    right = [merit >= bar for merit in merits]
    return list(found.values()), [*right, not gold]


def _from_page(scorer: ModuleType, page: Any, data: bytes) -> Iterator[Example]:
    gold = [record["text"] for record in page["records"]]
    site, name = page["site"], page["source"]
    features, right = _judge(scorer, Tree(data), gold, Hints())
    yield Example(site, name, 1, features, right)
    if len(gold) > 3 and any(right):
        random = Random(name)
        for keep in (0, 1, 1, random.choice([2, 3])):
            tree, texts = _cut(data, right.index(True), keep, random)
            judged = _judge(scorer, tree, texts, Hints())
            yield Example(site, f"{name} cut to {keep}", WEIGHT_OF_CUT, *judged)


def _cut(data: bytes, index: int, keep: int, random: Random) -> tuple[Tree, list[str]]:
    """A copy of a page with few of its records, and the stated count changed to suit or removed."""
    evidence = Evidence(outline := Outline(Tree(data)), Hints())
    candidate = list(described(evidence))[index]
    start = random.randrange(max(len(candidate.records) - keep, 1) if random.random() < 0.5 else 1)
    kept = candidate.records[start : start + keep]
    texts = [outline.text(box) for box in kept]
    for box in candidate.records:
        if box not in kept:
            for node in box.run or (box.element,):
                node.extract()
    stated = keep and random.random() < 0.75
    for statement in evidence.statements:
        count = statement.count
        numbers = {count.total, count.shown, len(candidate.records)} - {None}
        for node in statement.box.element.descendants if count.total else ():
            if type(node) is Text:
                node.data = re.sub(
                    r"\d+(?:[,.]\d{3})*",
                    lambda m, numbers=numbers: (
                        m[0] if int(re.sub(r"\D", "", m[0])) not in numbers else str(keep) * stated
                    ),
                    node.data,
                )
    return Tree(outline.tree.document.serialize()), texts


if __name__ == "__main__":
    model = {"version": 1, "weights": fit(examples(Path(sys.argv[1])))}
    WEIGHTS_FILE.write_text(json.dumps(model, indent=1) + "\n")
