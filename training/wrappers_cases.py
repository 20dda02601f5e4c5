"""The values corpus, its folds, and the cases that the wrapper models are trained on.

Each task is seen in several variants (fewer words, fewer pages, no telling name, a type, words of
another language or subject), so that no one kind of evidence is relied on.
"""

import importlib.util
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from benchmarks.harness import read_jsonl, unpacked
from training.wrappers_small_sites import TYPES, field_site, list_site
from tsurube.html import Tree
from tsurube.wrappers import Attribute, labelled_values
from tsurube.wrappers.dictionary import type_of

FOLDS = 6
RECIPE_WORDS = 40
SMALL_SITES = 700
LANGUAGES = ("en", "ja", "de", "fr", "es")
# These sites' pages were saved as UTF-8, but still declare their old encoding.
SAVED_AS_UTF8 = ("db.netkeiba.com", "race.netkeiba.com", "stepon.co.jp")
# Nearly any page has something that could go by these names, so none is ever counted as absent.
EVERYWHERE = ("title", "name", "model", "date", "price", "type", "number", "reference", "status")
# So many of a site's labelled fields become cases of their own.
LABELLED_FIELDS = 3


class Case(NamedTuple):
    """One variant of a task. `gold` has a list of values for each page."""

    task: str
    fold: int
    kind: str
    pages: list[str]
    attribute: Attribute
    gold: list[list[Any]]


class Corpus:
    """The tasks, gold and scorer of the values corpus and its `more/`."""

    def __init__(self, folder: Path) -> None:
        spec = importlib.util.spec_from_file_location("values_score", folder / "score.py")
        sys.modules[spec.name] = self.scorer = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.scorer)
        self.scorer.normalise = cache(self.scorer.normalise)
        self.words = cache(lambda name: tuple((folder / name).read_text("utf-8").splitlines()))
        self.tasks, self._gold, self._files = [], {}, {}
        for prefix in ("", "more/"):
            part = folder / prefix
            for task in read_jsonl(part / "tasks.jsonl"):
                self.tasks.append(task | {"dictionary": prefix + task["dictionary"]})
            for row in read_jsonl(part / "gold.jsonl"):
                self._gold[row["source"]] = row["values"]
                self._files[row["source"]] = unpacked(part) / row["source"]
        # The largest subjects are dealt out first, so that the folds come out about equal.
        sizes = Counter(task["vertical"] for task in self.tasks if task["vertical"] != "recipe")
        loads, self._folds = [0] * FOLDS, {}
        for subject, size in sizes.most_common():
            self._folds[subject] = fold = loads.index(min(loads))
            loads[fold] += size

    def fold(self, task: Any) -> int:
        """All of a subject is in one fold. Recipes alone, half of the corpus, go by site."""
        return self._folds.get(task["vertical"], crc32(task["site"].encode()) % FOLDS)

    def data(self, page: str) -> bytes:
        """A page of the corpus by its path, or a made-up one by its HTML."""
        return self._files[page].read_bytes() if page.startswith("pages/") else page.encode()

    def tree(self, page: str) -> Tree:
        """A page, parsed as it would be with the right `--encoding`."""
        is_utf8 = not page.startswith("pages/") or page.split("/")[1] in SAVED_AS_UTF8
        return Tree(self.data(page), None, "utf-8" if is_utf8 else None)

    def gold(self, page: str, name: str) -> list[Any]:
        return [self.scorer.Gold.from_json(value) for value in self._gold[page][name]]

    def texts(self, page: str, name: str) -> list[str]:
        return [(value.get("names") or [value["text"]])[0] for value in self._gold[page][name]]

    def whole_texts(self, page: str, name: str) -> list[str]:
        return [value["text"] for value in self._gold[page][name]]

    def counts(self, found: Iterable[list[str]], gold: Iterable[list[Any]]) -> Any:
        total = self.scorer.Counts()
        for values, wanted in zip(found, gold, strict=True):
            total.add(self.scorer.score_page(values, wanted))
        return total


Variants = Iterator[tuple[str, list[str], Attribute]]


def cases(corpus: Corpus) -> Iterator[Case]:
    """Every case, those of one site together."""
    by_site = sorted(corpus.tasks, key=lambda task: task["site"])
    for _, grouped in groupby(by_site, key=lambda task: task["site"]):
        tasks = list(grouped)
        for task in tasks:
            chance, name = random.Random(task["id"]), task["attribute"]
            variants = _list_variants if task["vertical"] == "recipe" else _field_variants
            for kind, pages, attribute in variants(corpus, task, chance):
                gold = [[] if kind == "absent" else corpus.gold(page, name) for page in pages]
                yield Case(task["id"], corpus.fold(task), kind, pages, attribute, gold)
        if tasks[0]["vertical"] != "recipe":
            yield from _labelled_cases(corpus, tasks[0])
    yield from _small_cases(corpus)


def _list_variants(corpus: Corpus, task: Any, chance: random.Random) -> Variants:
    name, pages, words = task["attribute"], task["pages"], corpus.words(task["dictionary"])
    kind = "list" if task["set"] in ("recipes-en", "recipes-intl") else "plain list"
    yield kind, pages, Attribute(name, words[:RECIPE_WORDS])
    if kind == "plain list" or chance.random() < 0.25:
        yield kind, pages, Attribute(chance.choice((name, "x")), words[: chance.choice((3, 10))])
    if kind == "plain list" or chance.random() < 0.12:
        yield kind, [chance.choice(pages)], Attribute(chance.choice((name, "x")), words[:20])
    if chance.random() < 0.3:
        yield "absent", pages, _foreign(corpus, task, chance)
    if chance.random() < 0.2:
        other = chance.choice([one for one in LANGUAGES if one != task["language"]])
        words = corpus.words(f"dictionaries/ingredients-{other}.txt")[:RECIPE_WORDS]
        yield "other language", pages, Attribute(name, words)


def _field_variants(corpus: Corpus, task: Any, chance: random.Random) -> Variants:
    name, words = task["attribute"], corpus.words(task["dictionary"])
    kind = "item" if task["set"] == "items" else "field"
    pages = task["pages"][:8]
    few = pages[-3:]
    yield kind, pages, Attribute(name, words)
    yield kind, few, Attribute(name, chance.sample(words, min(len(words), 12)))
    if own := [text for page in few[:2] for text in corpus.texts(page, name)[:2]]:
        more = words[: chance.choice((0, 10))]
        yield kind, few, Attribute(chance.choice((name, "x")), [*own, *more])
    if kind == "field" or task["reachable"]:
        yield kind, pages, Attribute("x", words)
    if chance.random() < 0.3:
        yield kind, pages[-1:], Attribute(name, words)
    if typed := TYPES.get(name) or type_of(list(words[:40])):
        yield kind, few, Attribute(name, type=typed)
    if chance.random() < 0.7:
        yield "absent", chance.choice((pages, few)), _foreign(corpus, task, chance)


def _foreign(corpus: Corpus, task: Any, chance: random.Random) -> Attribute:
    """An attribute of another subject, which the task's pages lack."""
    own = {
        other["attribute"][:5] for other in corpus.tasks if other["vertical"] == task["vertical"]
    }
    others = {
        other["dictionary"]: other["attribute"]
        for other in corpus.tasks
        if other["vertical"] != task["vertical"]
        and other["language"] in (task["language"], "en")
        and other["attribute"][:5] not in own
        and not any(word in other["attribute"] + other["dictionary"] for word in EVERYWHERE)
        and not (task["vertical"] == "recipe" and "author" in other["dictionary"])
    }
    # Long lists hit by chance, and those are the cases to learn from.
    weights = [len(corpus.words(dictionary)) ** 0.5 for dictionary in others]
    (dictionary,) = chance.choices(list(others), weights)
    return Attribute(others[dictionary], corpus.words(dictionary)[:1000])


def _labelled_cases(corpus: Corpus, task: Any) -> Iterator[Case]:
    """Further attributes, from a site's own labelled fields: half of its pages give the words."""
    pages, chance = task["pages"][:10], random.Random(task["site"])
    if len(pages) < 6:
        return
    found = labelled_values([corpus.tree(page) for page in pages])
    labels = [
        label
        for label in found[0]
        if all(0 < len(page.get(label, "")) < 60 for page in found)
        and len({page[label] for page in found}) > 2
    ]
    half = len(pages) // 2
    for label in chance.sample(labels, min(len(labels), LABELLED_FIELDS)):
        gold = [[corpus.scorer.Gold.from_json({"text": page[label]})] for page in found[half:]]
        attribute = Attribute(chance.choice((label, "x")), [page[label] for page in found[:half]])
        yield Case(
            f"{task['site']}/{label}", corpus.fold(task), "labelled", pages[half:], attribute, gold
        )


def _small_cases(corpus: Corpus) -> Iterator[Case]:
    normalise = corpus.scorer.normalise
    for at in range(SMALL_SITES):
        chance = random.Random(at)
        kind, make = ("small field", field_site) if at % 2 else ("small list", list_site)
        site = make(chance, lambda name: corpus.words(f"dictionaries/{name}.txt"))
        gold = [
            [corpus.scorer.Gold((normalise(v.text),), (normalise(v.name),)) for v in page]
            for page in site.gold
        ]
        # A made-up site has its words from a subject, and is left out with that subject.
        subject = site.sources[0].partition("-")[0].replace("ingredients", "recipe")
        task = {"vertical": subject, "site": str(at), "language": "en"}
        yield Case(str(at), corpus.fold(task), kind, site.pages, site.attribute, gold)
        if kind == "small list" and at % 4 == 0:
            # Another subject's list in which a word or two are also parts of this one's items.
            other = _foreign(corpus, task, chance)
            parts = [word for page in site.gold for value in page for word in value.name.split()]
            words = [
                *chance.sample(list(other.words), min(len(other.words), 12)),
                *chance.sample(parts, 2),
            ]
            absent = Attribute(other.name, words)
            yield Case(str(at), corpus.fold(task), "absent", site.pages, absent, [[] for _ in gold])
        elif at % 3 == 0:
            absent = _foreign(corpus, task, chance)
            yield Case(str(at), corpus.fold(task), "absent", site.pages, absent, [[] for _ in gold])
