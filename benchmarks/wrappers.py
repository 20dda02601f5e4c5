"""Wrappers learned from a word list.

Mean F1 over the tasks of the values corpus, by its own scorer, with 40 words for recipes and the
whole dictionary otherwise. `items` is the item pages of 22 subjects; three of its sites get
`--encoding utf-8`. Every task is learned with models that were trained without its subject (six
folds). Recipes, which are one subject and half of the corpus, are left out by site. The signs were
written with the pages in view, but for seven subjects of `items`, which have a row of their own.
Recipe labels come from recipe-scrapers, from the pages' own JSON-LD, and from a model (most of
`recipes-plain` and `recipes-ja`); `items` is model-labelled. SWDE is by Hao, Cai, Pang and Zhang.
Times are CPU times and include parsing.
autoscraper gets the four shortest hits on each of two pages. `--method paper` has the text around a
word in its delimiters, so few wrappers recur on two or three pages; the corpus's own reading of the
paper returns whole text nodes, and scores higher. The plot comes from
`python -m training.wrappers_plot`.

![Precision, recall and F1 against the size of the dictionary](img/dictionary-size.svg)
"""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import Any

import msgspec
from autoscraper import AutoScraper

from benchmarks.harness import Row, bare_parse_ms, cpu_ms
from training.wrappers import FOLD_MODELS
from training.wrappers_cases import RECIPE_WORDS, Corpus
from tsurube.html import Tree, decode
from tsurube.wrappers import Attribute, Extractor, Learned, Wrappers, learn
from tsurube.wrappers.choose import Models
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.sample import SamplePage

TARGETS = {
    "recipes-en": 0.975,
    "recipes-intl": 0.95,
    "recipes-plain": 0.82,
    "recipes-ja": 0.85,
    "swde-10": 0.87,
    "swde-200": 0.97,
    "items": 0.82,
}
# The subjects of `items` whose pages were not looked at while the signs were written.
UNREAD = ("auto", "company", "game", "music", "racing", "shop", "theatre")
TIMED_SITES = 20


def run(shared: Path) -> list[Row]:
    corpus = Corpus(shared / "corpus" / "values")
    sets = defaultdict(list)
    for task in corpus.tasks:
        sets[task["set"]].append(task)
    rows, results, f1s, scores = [], {}, {}, {}
    for name, target in TARGETS.items():
        results |= {task["id"]: learn_fully(corpus, task) for task in sets[name]}
        f1s |= {t["id"]: counts(corpus, t, results[t["id"]].wrappers).f1 for t in sets[name]}
        scores[name] = fmean(f1s[task["id"]] for task in sets[name])
        paper = _mean_f1(corpus, sets[name], method="paper")
        beside = f"`--method paper` {paper:.3f}"
        rows.append(Row(f"F1, {name}", f"{scores[name]:.3f}", beside, str(target)))
    rows += _honesty(sets["items"], results, f1s)
    rows.append(_stated(corpus, sets["items"]))
    learned = {task: result.wrappers for task, result in results.items()}
    english = sets["recipes-en"]
    ten = _mean_f1(corpus, english, size=10)
    rows.append(Row("F1, recipes-en, 10 words", f"{ten:.3f}", "", "0.96"))
    rows += _wrong_lists(corpus, sets["recipes-intl"][::2])
    rows += _shuffled(corpus, english, scores["recipes-en"])
    rows.append(_new_pages(corpus, sets["swde-200"]))
    timed = _timed(corpus, english)
    rows += _extract_speed(corpus, english, learned, timed)
    return [*rows, _learn_speed(corpus, timed), _linearity(corpus, sets["swde-200"][0])]


@cache
def _folds() -> list[Models]:
    return msgspec.json.decode(FOLD_MODELS.read_bytes(), type=list[Models])


def attribute(corpus: Corpus, task: Any, size: int = RECIPE_WORDS) -> Attribute:
    words = corpus.words(task["dictionary"])
    return Attribute(task["attribute"], words[:size] if task["vertical"] == "recipe" else words)


def learn_task(
    corpus: Corpus, task: Any, size: int = RECIPE_WORDS, method: Any = "default"
) -> Wrappers:
    return learn_fully(corpus, task, size, method).wrappers


def learn_fully(
    corpus: Corpus, task: Any, size: int = RECIPE_WORDS, method: Any = "default"
) -> Learned:
    """A task's wrappers and report, by the models of its fold, which have not seen it."""
    pages = ((page, corpus.tree(page)) for page in task["pages"])
    models = _folds()[corpus.fold(task)]
    return learn(pages, [attribute(corpus, task, size)], method=method, models=models)


def _honesty(tasks: list[Any], results: dict[str, Learned], f1s: dict[str, float]) -> list[Row]:
    """How often wrong values are stored, and whether the confidence tells."""
    kept, guesses = {}, set()
    for task in tasks:
        reports = [one for t in results[task["id"]].report.templates for one in t.attributes]
        if confidences := [one.confidence for one in reports if one.wrappers]:
            kept[task["id"]] = min(confidences)
        if any(one.warning for one in reports):
            guesses.add(task["id"])
    wrong = sum(f1s[task] < 0.5 for task in kept)
    silent = sum(f1s[task] < 0.5 for task in kept.keys() - guesses)
    partly = sum(0.5 <= f1s[task] < 0.9 for task in kept)
    unread = [f1s[task["id"]] for task in tasks if task["vertical"] in UNREAD]
    japanese = [f1s[task["id"]] for task in tasks if task["language"] == "ja"]

    def right(low: float, high: float) -> str:
        some = [f1s[task] >= 0.9 for task, confidence in kept.items() if low <= confidence < high]
        return f"{sum(some)} of {len(some)}"

    return [
        Row(
            f"F1, the {len(unread)} tasks of `items` in the seven unread subjects",
            f"{fmean(unread):.3f}",
            f"the {len(japanese)} in Japanese, read or not, {fmean(japanese):.3f}",
        ),
        Row(
            f"Tasks of `items` with wrong values (F1 under 0.5), of {len(tasks)}",
            f"{wrong} ({wrong / len(tasks):.1%})",
            f"{partly} partly right (under 0.9), {len(tasks) - len(kept)} refused",
            "5%",
        ),
        Row(
            "Of those, with no warning that they are a guess",
            f"{silent} ({silent / len(tasks):.1%})",
            f"{len(guesses)} warnings, {sum(f1s[task] >= 0.9 for task in guesses)} on right values",
        ),
        Row(
            "Of those kept at a confidence of 0.9 or more, right (F1 from 0.9)",
            right(0.9, 2),
            f"from 0.7: {right(0.7, 0.9)}; under 0.7: {right(0, 0.7)}",
            "9 in 10",
        ),
    ]


def _stated(corpus: Corpus, tasks: list[Any]) -> Row:
    """The corpus has its JSON-LD removed, so the gold of every other page is put in its place."""
    scores = []
    for task in tasks[::2]:
        name, trees = task["attribute"], []
        for at, page in enumerate(task["pages"]):
            stated = json.dumps({"@type": "Thing", name: corpus.whole_texts(page, name)})
            script = f'<script type="application/ld+json">{stated}</script>' * (at % 2 == 0)
            tree = corpus.tree(page)
            trees.append((page, Tree(tree.data + script.encode(), None, tree.document.encoding)))
        result = learn(trees, [Attribute(name, stated=True)], models=_folds()[corpus.fold(task)])
        scores.append(counts(corpus, task | {"pages": task["pages"][1::2]}, result.wrappers).f1)
    measure = f"F1 with no word list, on {len(scores)} tasks of `items`"
    beside = "half of the pages state their gold as JSON-LD; scored on the other half"
    return Row(measure, f"{fmean(scores):.3f}", beside)


def counts(corpus: Corpus, task: Any, wrappers: Wrappers | Extractor) -> Any:
    """The right, wrong and missed values on a task's pages."""
    extractor = wrappers if isinstance(wrappers, Extractor) else Extractor(wrappers)
    name, pages = task["attribute"], task["pages"]
    found = [(extractor.extract(corpus.tree(page)) or {}).get(name, []) for page in pages]
    return corpus.counts(found, [corpus.gold(page, name) for page in pages])


def _mean_f1(corpus: Corpus, tasks: list[Any], **options: Any) -> float:
    return fmean(counts(corpus, task, learn_task(corpus, task, **options)).f1 for task in tasks)


def _wrong_lists(corpus: Corpus, tasks: list[Any]) -> Iterator[Row]:
    """Lists that don't belong to the pages should give the right values or none."""
    for what, name, dictionary in (
        ("English words", "ingredients", "ingredients-en"),
        ("English words and no telling name", "x", "ingredients-en"),
        ("car engines, which the pages lack", "engine", "auto-engine"),
    ):
        outcomes = Counter()
        for task in tasks:
            asked = {**task, "attribute": name, "dictionary": f"dictionaries/{dictionary}.txt"}
            extractor, pages = Extractor(learn_task(corpus, asked)), task["pages"]
            found = [(extractor.extract(Tree(corpus.data(p))) or {}).get(name, []) for p in pages]
            gold = [corpus.gold(page, "ingredients") for page in pages]
            right = name != "engine" and corpus.counts(found, gold).f1 >= 0.5
            outcomes["right" if right else "wrong" if any(found) else "refused"] += 1
        measure = f"Sites with wrong values (F1 under 0.5), of {len(tasks)} not in English: {what}"
        beside = f"{outcomes['right']} right, {outcomes['refused']} refused"
        yield Row(measure, str(outcomes["wrong"]), beside)


def _shuffled(corpus: Corpus, tasks: list[Any], apart: float) -> list[Row]:
    """All the sites in one stream. One fold's models serve it, so the drop is on that fold."""
    pages = [page for task in tasks for page in task["pages"]]
    random.Random(0).shuffle(pages)
    stream = ((str(at), Tree(corpus.data(page))) for at, page in enumerate(pages))
    result = learn(stream, [attribute(corpus, tasks[0])], models=_folds()[0])
    together = Extractor(result.wrappers)
    held_out = [task for task in tasks if corpus.fold(task) == 0]
    mixed = fmean(counts(corpus, task, together).f1 for task in held_out)
    whole = fmean(counts(corpus, task, together).f1 for task in tasks)
    others = [task["pages"][0] for task in corpus.tasks if task["set"] != "recipes-en"]
    others = list(dict.fromkeys(others))
    fired = sum(together.extract(Tree(corpus.data(page))) is not None for page in others)
    return [
        Row(
            f"F1, recipes-en shuffled into one stream, on {len(held_out)} held-out sites",
            f"{mixed:.3f}",
            f"site by site {_mean_f1(corpus, held_out):.3f}; on all sites, trained on or not, "
            f"{whole:.3f} against {apart:.3f} cross-validated",
            "a drop of at most 0.02",
        ),
        Row("Other sites on whose pages those wrappers fire", f"{fired} of {len(others)}", "", "0"),
    ]


def _new_pages(corpus: Corpus, tasks: list[Any]) -> Row:
    seen, unseen = [], []
    for task in tasks:
        first, rest = ({**task, "pages": part} for part in (task["pages"][:20], task["pages"][20:]))
        wrappers = learn_task(corpus, first)
        seen.append(counts(corpus, first, wrappers).f1)
        unseen.append(counts(corpus, rest, wrappers).f1)
    measure = "F1, swde-200, on 180 pages after learning on 20 others"
    return Row(measure, f"{fmean(unseen):.3f}", f"on the 20: {fmean(seen):.3f}", "as good")


def _timed(corpus: Corpus, tasks: list[Any]) -> list[tuple[Any, AutoScraper, float]]:
    """Some sites, each with what autoscraper learns and its time. Its parser fails on a few."""
    timed = []
    for task in tasks[:: len(tasks) // TIMED_SITES][:TIMED_SITES]:
        examples, start = _examples(corpus, task), time.process_time()
        with suppress(ValueError):
            scraper = _autoscraper(examples)
            seconds = time.process_time() - start
            scraper.get_result_similar(html=decode(corpus.data(task["pages"][0])))
            timed.append((task, scraper, seconds))
    return timed


def _seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _examples(corpus: Corpus, task: Any) -> list[tuple[str, list[str]]]:
    """What autoscraper learns from: each of two pages, with its shortest text nodes with a hit."""
    clues, found = Clues(attribute(corpus, task)), []
    for page in task["pages"]:
        nodes = SamplePage(Tree(corpus.data(page))).nodes
        hits = sorted({node.data.strip() for node in nodes if clues.hits(node.data)}, key=len)
        found.append((decode(corpus.data(page)), hits))
    found.sort(key=lambda pair: -len(pair[1]))
    return [(html, hits[:4]) for html, hits in found[:2] if hits]


def _autoscraper(examples: list[tuple[str, list[str]]]) -> AutoScraper:
    scraper = AutoScraper()
    for html, wanted in examples:
        scraper.build(html=html, wanted_list=wanted, update=True)
    return scraper


def _extract_speed(
    corpus: Corpus, tasks: list[Any], learned: dict[str, Wrappers], timed: list[Any]
) -> list[Row]:
    pages = [(task["id"], corpus.data(task["pages"][0])) for task in tasks]
    own = {name: Extractor(learned[name]) for name, _ in pages}
    recipes = [wrappers for wrappers in learned.values() if wrappers.attributes == ["ingredients"]]
    every = Extractor(Wrappers(templates=[t for one in recipes for t in one.templates]))
    bare = bare_parse_ms([data for _, data in pages])
    one = cpu_ms(lambda page: own[page[0]].extract(Tree(page[1])), pages)
    many = cpu_ms(lambda page: every.extract(Tree(page[1])), pages)
    few = [task for task, _, _ in timed]
    peers = [(scraper, decode(corpus.data(task["pages"][0]))) for task, scraper, _ in timed]
    peer = cpu_ms(lambda pair: pair[0].get_result_similar(html=pair[1]), peers, repeat=1)
    ours = cpu_ms(lambda data: every.extract(Tree(data)), [corpus.data(t["pages"][0]) for t in few])
    return [
        Row(
            "Extract, one site loaded", f"{one:.2f} ms", f"{one / bare:.2f}× the bare parse", "2.5×"
        ),
        Row(
            f"Extract, {len(every.wrappers.templates)} templates loaded",
            f"{many:.2f} ms",
            f"{many / bare:.2f}× the bare parse ({bare:.2f} ms)",
            "2.5×",
        ),
        Row(
            f"Extract, a page of each of {len(few)} sites",
            f"{ours:.2f} ms",
            f"autoscraper {peer:.0f} ms: {peer / ours:.0f}× as fast",
            "20×",
        ),
    ]


def _learn_speed(corpus: Corpus, timed: list[Any]) -> Row:
    few = [task for task, _, _ in timed]
    ours = median(_seconds(learn_task, corpus, task) for task in few)
    peer = median(seconds for _, _, seconds in timed)
    beside = f"autoscraper {peer:.3f} s: {peer / ours:.1f}× as fast"
    return Row(f"Learn a recipe site, median of {len(few)}", f"{ours:.3f} s", beside, "2×")


def _linearity(corpus: Corpus, task: Any) -> Row:
    times = [_seconds(learn_task, corpus, {**task, "pages": task["pages"] * n}) for n in (1, 3, 9)]
    sizes = ", ".join(f"{len(task['pages']) * n:,}" for n in (1, 3, 9))
    return Row(f"Learn from {sizes} pages", ", ".join(f"{t:.1f} s" for t in times), "", "linear")
