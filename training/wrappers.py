"""Train the two models of the default wrapper method: python -m training.wrappers CORPUS

CORPUS is the values corpus. One model predicts a candidate wrapper's F1, the other whether an
item of a list is a value. Each task is seen in several variants (fewer words, fewer pages, no
telling name, a type, words of another language or attribute), so that no one kind of evidence is
relied on. The models of each cross-validation fold are saved too, for the benchmark. It takes ten
minutes.
"""

import importlib.util
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.harness import read_jsonl, unpacked
from training.wrappers_small_sites import TYPES, field_site, list_site
from tsurube.html import Tree
from tsurube.wrappers import Attribute, default, features, items
from tsurube.wrappers.clues import Clues
from tsurube.wrappers.features import Evidence
from tsurube.wrappers.forest import MODELS, Forest, Models
from tsurube.wrappers.propose import propose
from tsurube.wrappers.sample import Sample, SamplePage

FOLDS = 4
RECIPE_WORDS = 40
SMALL_SITES = 900
FOLD_MODELS = Path(__file__).with_name("wrappers_folds.json")
# Dictionaries of attributes that only the pages of one subject have.
FOREIGN = ("book-isbn_13", "auto-engine", "auto-fuel_economy", "movie-mpaa_rating", "job-location")
LANGUAGES = ("en", "ja", "de", "fr", "es")
RISING = """exact hit covered shape form vocabulary length typed likeness label_names heading_names
class_names outer_class_names any_names pages_found variety pages_hit words_hit words_exact merit
list_merit exact_gap likeness_gap any_names_gap words_hit_gap merit_gap list_merit_gap titles
anchored agreement score score_share in_best vote run_hit run_words run_merit_share run_familiar
familiar same_section near_heading_names section_names_gap run_covered column_hits""".split()  # noqa: SIM905
FALLING = """constant aside hidden colon duplicates best_merit best_list_merit run_constant
barren unlike
odd_markup passed_over rival_numbers rival_score rival_names""".split()  # noqa: SIM905


class Case(NamedTuple):
    """One variant of a task. `gold` has a list of values for each page."""

    site: str
    kind: str
    pages: list[str]
    attribute: Attribute
    gold: list[list[Any]]


class Table(NamedTuple):
    """The rows of one case, and what a model should say of each."""

    site: str
    kind: str
    rows: Any
    targets: Any


class Corpus:
    """The tasks, gold and scorer of the values corpus."""

    def __init__(self, folder: Path, pages: Path | None = None) -> None:
        self.folder, self.root = folder, pages or unpacked(folder)
        self.tasks = read_jsonl(folder / "tasks.jsonl")
        spec = importlib.util.spec_from_file_location("values_score", folder / "score.py")
        sys.modules[spec.name] = self.scorer = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.scorer)
        self.scorer.normalise = cache(self.scorer.normalise)
        self._gold = {row["source"]: row["values"] for row in read_jsonl(folder / "gold.jsonl")}
        self.words = cache(lambda name: tuple((folder / name).read_text("utf-8").splitlines()))

    def data(self, page: str) -> bytes:
        """A page of the corpus by its path, or a made-up one by its HTML."""
        return (self.root / page).read_bytes() if page.startswith("pages/") else page.encode()

    def gold(self, page: str, name: str) -> list[Any]:
        return [self.scorer.Gold.from_json(value) for value in self._gold[page][name]]

    def texts(self, page: str, name: str) -> list[str]:
        return [value.get("names", [value["text"]])[0] for value in self._gold[page][name]]

    def counts(self, found: Iterable[list[str]], gold: Iterable[list[Any]]) -> Any:
        total = self.scorer.Counts()
        for values, wanted in zip(found, gold, strict=True):
            total.add(self.scorer.score_page(values, wanted))
        return total


def fold_of(site: str) -> int:
    """A site's fold. The book and camera pages of one shop count as one site."""
    return crc32(site.rpartition("-")[2].encode()) % FOLDS


def cases(corpus: Corpus) -> Iterator[Case]:
    for task in corpus.tasks:
        chance = random.Random(task["id"])
        variants = _list_variants if task["vertical"] == "recipe" else _field_variants
        for kind, pages, attribute in variants(corpus, task, chance):
            name = task["attribute"]
            gold = [[] if kind == "absent" else corpus.gold(page, name) for page in pages]
            yield Case(task["site"], kind, pages, attribute, gold)


def small_cases(corpus: Corpus) -> Iterator[Case]:
    normalise = corpus.scorer.normalise
    for at in range(SMALL_SITES):
        chance = random.Random(at)
        kind, make = ("small field", field_site) if at % 2 else ("small list", list_site)
        site = make(chance, lambda name: corpus.words(f"dictionaries/{name}.txt"))
        gold = [
            [corpus.scorer.Gold((normalise(v.text),), (normalise(v.name),)) for v in page]
            for page in site.gold
        ]
        yield Case(str(at), kind, site.pages, site.attribute, gold)
        lacking = ["ingredients-en", *(name for name in FOREIGN if name not in site.sources)]
        other = chance.choice(lacking[not at % 2 :])
        if at % 3 == 0:
            yield Case(str(at), "absent", site.pages, _foreign(corpus, other), [[] for _ in gold])


Variants = Iterator[tuple[str, list[str], Attribute]]


def _list_variants(corpus: Corpus, task: Any, chance: random.Random) -> Variants:
    name, pages, words = task["attribute"], task["pages"], corpus.words(task["dictionary"])
    kind = "list" if task["set"] in ("recipes-en", "recipes-intl") else "plain list"
    yield kind, pages, Attribute(name, words[:RECIPE_WORDS])
    if kind == "plain list" or chance.random() < 0.3:
        yield kind, pages, Attribute(chance.choice((name, "x")), words[: chance.choice((3, 10))])
    if kind == "plain list" or chance.random() < 0.15:
        yield kind, [chance.choice(pages)], Attribute(chance.choice((name, "x")), words[:20])
    if chance.random() < 0.35:
        yield "absent", pages, _foreign(corpus, chance.choice(FOREIGN))
    if chance.random() < 0.25:
        other = chance.choice([one for one in LANGUAGES if one != task["language"]])
        words = corpus.words(f"dictionaries/ingredients-{other}.txt")[:RECIPE_WORDS]
        yield "other language", pages, Attribute(name, words)


def _field_variants(corpus: Corpus, task: Any, chance: random.Random) -> Variants:
    name, words = task["attribute"], corpus.words(task["dictionary"])
    pages = task["pages"][:12]
    few = pages[3:6]
    yield "field", pages, Attribute(name, words)
    yield "field", pages[:6], Attribute("x", words)
    yield "field", few, Attribute(name, words[:10])
    yield "field", pages[-2:], Attribute(name, words[:100])
    yield "field", pages[-1:], Attribute(name, words)
    if own := [text for page in few[: chance.choice((1, 3))] for text in corpus.texts(page, name)]:
        yield "field", few, Attribute(chance.choice((name, "x")), own)
    if name in TYPES:
        yield "field", pages[:6], Attribute(name, type=TYPES[name])
        yield "field", few, Attribute(name, type=TYPES[name])
    others = [other for other in FOREIGN if not other.startswith(task["vertical"])]
    other = chance.choice([*others[:-1], "ingredients-en", "ingredients-en"])
    yield "absent", few, _foreign(corpus, other)


def _foreign(corpus: Corpus, dictionary: str) -> Attribute:
    name = "ingredients" if dictionary.startswith("ingredients") else dictionary.partition("-")[2]
    return Attribute(name, corpus.words(f"dictionaries/{dictionary}.txt")[:100])


class Examples:
    """Every case's candidates. The item model learns from the ranker's out-of-fold scores."""

    def __init__(self, corpus: Corpus, chosen: Iterable[Case]) -> None:
        self.corpus, self.cases = corpus, list(chosen)

    def _evidence(self) -> Iterator[tuple[Case, Evidence]]:
        clues, site, pages = cache(Clues), None, {}
        for case in self.cases:
            if case.site != site:
                site, pages = case.site, {}
            for page in case.pages:
                if page not in pages:
                    pages[page] = SamplePage(Tree(self.corpus.data(page)))
            attribute = msgspec.structs.replace(case.attribute, words=tuple(case.attribute.words))
            yield case, Evidence(Sample([pages[page] for page in case.pages]), clues(attribute))

    def wrappers(self) -> Iterator[Table]:
        for case, evidence in self._evidence():
            if candidates := propose(evidence.sample, evidence.clues):
                found = [[[value for _, value in page] for page in c.found] for c in candidates]
                targets = [self.corpus.counts(values, case.gold).f1 for values in found]
                rows = np.array(evidence.of_candidates(candidates), dtype=float)
                yield Table(case.site, case.kind, rows, np.array(targets))

    def list_items(self, rankers: list[Forest]) -> Iterator[Table]:
        for case, evidence in self._evidence():
            ranked = default.rank(evidence, rankers[fold_of(case.site)])
            if judged := default.lists(ranked, evidence.clues):
                found = items.describe(evidence, judged)
                gold = dict(zip(evidence.sample.pages, case.gold, strict=True))
                targets = self._item_targets(found, gold)
                rows = np.array([item.row for item in found], dtype=float)
                yield Table(case.site, case.kind, rows, np.array(targets, dtype=float))

    def _item_targets(self, found: list[items.Item], gold: dict[Any, list[Any]]) -> list[bool]:
        """Each gold value goes to the list that matches best. A second mention is wrong."""
        keys = [self.corpus.scorer.normalise(item.passage.text) for item in found]
        options = [
            [at for at, value in enumerate(gold[item.page]) if value.accepts(text)]
            for item, text in zip(found, keys, strict=True)
        ]
        merits = Counter()
        for item, text, some in zip(found, keys, options, strict=True):
            whole = any(text in gold[item.page][at].forms for at in some)
            merits[item.run] += (bool(some) + whole) * item.run.score / len(item.run.rows) ** 0.8
        owners, targets = {}, [False] * len(found)
        for at in sorted(range(len(found)), key=lambda at: -merits[found[at].run]):
            page, nodes = found[at].page, set(found[at].passage.nodes)
            held = [owners[page, one] for one in options[at] if (page, one) in owners]
            free = [one for one in options[at] if (page, one) not in owners]
            if any(nodes & other for other in held):
                targets[at] = True
            elif free:
                owners[page, free[0]], targets[at] = nodes, True
        return targets


def fit(
    tables: list[Table], names: tuple[str, ...], shares: dict[str, float], trees: int
) -> Forest:
    """Boosted trees for targets from 0 to 1. Each kind of case gets its share of the weight."""
    sizes = Counter(table.kind for table in tables)
    rows = np.concatenate([table.rows for table in tables])
    targets = np.concatenate([table.targets for table in tables])
    weights = np.concatenate(
        [np.full(len(t.rows), shares[t.kind] / sizes[t.kind] / len(t.rows) ** 0.5) for t in tables]
    )
    weights *= len(weights) / weights.sum()
    # A row counts as right and as wrong, in proportion to its target.
    right, wrong = targets > 0, targets < 1
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=0.08,
        max_leaf_nodes=12,
        min_samples_leaf=30,
        l2_regularization=10,
        max_features=0.2,
        max_bins=63,
        early_stopping=False,
        monotonic_cst=[(name in RISING) - (name in FALLING) for name in names],
        random_state=0,
    ).fit(
        np.concatenate([rows[right], rows[wrong]]),
        np.concatenate([np.ones(right.sum()), np.zeros(wrong.sum())]),
        np.concatenate([(weights * targets)[right], (weights * (1 - targets))[wrong]]),
    )
    exported = [_export(stage[0].nodes, 0) for stage in model._predictors]
    return Forest(list(names), round(float(model._baseline_prediction.item()), 4), exported)


def _export(nodes: Any, at: int) -> Any:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    below, above = _export(nodes, node["left"]), _export(nodes, node["right"])
    return [int(node["feature_idx"]), round(float(node["num_threshold"]), 5), below, above]


def fit_ranker(tables: list[Table]) -> Forest:
    shares = {"list": 1, "plain list": 0.5, "field": 1.5, "absent": 0.6}
    shares |= {"small field": 0.8, "small list": 0.6, "other language": 0.25}
    # Squared, so that most of the effort goes into telling the right from the nearly right.
    squared = [table._replace(targets=table.targets**2) for table in tables]
    return fit(squared, features.FEATURES, shares, trees=200)


def fit_items(tables: list[Table]) -> Forest:
    shares = defaultdict(lambda: 0.1, {"list": 1, "plain list": 0.8, "small list": 0.7})
    shares["absent"] = 0.3
    return fit(tables, items.FEATURES, shares, trees=120)


def without(tables: list[Table], fold: int) -> list[Table]:
    return [table for table in tables if fold_of(table.site) != fold]


def train(corpus: Corpus) -> tuple[Models, list[Models]]:
    """The models from all the sites, and for each fold those from the sites outside it."""
    examples = Examples(corpus, [*cases(corpus), *small_cases(corpus)])
    wrappers = list(examples.wrappers())
    rankers = [fit_ranker(without(wrappers, fold)) for fold in range(FOLDS)]
    listed = list(examples.list_items(rankers))
    folds = [Models(rankers[fold], fit_items(without(listed, fold))) for fold in range(FOLDS)]
    return Models(fit_ranker(wrappers), fit_items(listed)), folds


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for path, models in zip((MODELS, FOLD_MODELS), train(Corpus(Path(sys.argv[1]))), strict=True):
        path.write_bytes(msgspec.json.encode(models) + b"\n")
