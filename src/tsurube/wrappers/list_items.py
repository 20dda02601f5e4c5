"""The would-be items of a list as numbers, so that each can be judged on its own."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain, takewhile
from math import log
from statistics import fmean, median

import msgspec

from tsurube.html import Text
from tsurube.patterns import pattern
from tsurube.rules.conditions import cue_text, runs
from tsurube.rules.passages import Passage
from tsurube.wrappers.candidates import Candidate
from tsurube.wrappers.features import VALUE_FEATURES, Evidence
from tsurube.wrappers.sample import SamplePage

_RUN_MEANS = ("hit", "size", "has_number", "sentence", "link", "constant", "covered", "repeated")
FEATURES = (
    *VALUE_FEATURES,
    *(f"run_{name}" for name in _RUN_MEANS),
    "best_score",
    "score",
    "score_share",
    "in_best",
    "vote",
    "run_items",
    "run_words",
    "run_merit_share",
    "run_familiar",
    "familiar",
    "opens_run",
    "closes_run",
    "size_in_run",
    "size_in_list",
    "numbers_in_list",
    "hits_in_list",
    "from_core",
    "same_section",
    "near_heading_names",
    "section_names_gap",
    "echoed",
    "run_echoed",
    "rival_numbers",
    "rival_score",
    "rival_names",
    "rival_later",
    "odd_markup",
    "capitals",
    "column_hits",
    "column_size",
)
_RIVALS = 6
_AT = {name: at for at, name in enumerate(VALUE_FEATURES)}
_WORD = pattern(r"[^\W\d_⺀-퟿]+|0|[゠-ヿ]+|[⺀-゠㄀-퟿]{1,2}")

Key = tuple[Text, str]


class Run(msgspec.Struct, eq=False):
    """Neighbouring items, as the best candidate that has them finds them."""

    page: SamplePage
    passages: list[Passage]
    rows: list[tuple[float, ...]]
    score: float
    words: int
    tokens: list[set[str]]
    nodes: set[Text]
    merit: float = 0.0

    def mean(self, name: str) -> float:
        """The mean of one of the items' features."""
        at = _AT[name]
        return sum([row[at] for row in self.rows]) / len(self.rows)


class Item(msgspec.Struct, frozen=True):
    """A passage that may be a value, and its numbers in the order of `FEATURES`."""

    page: SamplePage
    passage: Passage
    row: list[float]
    run: Run


def key(passage: Passage) -> Key:
    """Equal for passages that are the same text in the same place."""
    return passage.nodes[0], passage.text


def tokens(text: str) -> set[str]:
    """The words of a text that could serve as cues."""
    return set(_WORD.findall(cue_text(text)))


def describe(evidence: Evidence, ranked: Sequence[tuple[float, Candidate]]) -> list[Item]:
    """Every item of some candidates, which come best first."""
    every = _runs(evidence, ranked)
    best_score, best = ranked[0]
    in_best = {key(passage) for found in best.found for passage, _ in found}
    votes: defaultdict[Key, float] = defaultdict(float)
    for score, candidate in ranked:
        for found in candidate.found:
            for passage, _ in found:
                votes[key(passage)] += score
    all_votes = sum(score for score, _ in ranked)
    familiar = _familiarity(evidence, every)
    rivals: defaultdict[SamplePage, list[Run]] = defaultdict(list)
    for run in sorted(every, key=lambda run: -run.merit):
        if len(rivals[run.page]) < _RIVALS:
            rivals[run.page].append(run)
    cores = {page: some[0] for page, some in rivals.items()}
    usual = {
        name: fmean(core.mean(name) for core in cores.values())
        for name in ("size", "has_number", "hit")
    }
    markups = Counter(_markup(p) for found in best.found for p, _ in found)
    columns = _column_hits(every)
    items = []
    for run in every:
        page, core = run.page, cores[run.page]
        echoed, rivalry = _rivalry(run, rivals[page])
        middle = median(row[_AT["size"]] for row in run.rows)
        shared = [run.mean(name) for name in _RUN_MEANS]
        near = page.headings[page.line(run.passages[0])][-1:]
        placed = [
            _distance(run, core),
            _same_section(run, core),
            evidence.clues.name.fit(near[0].text) if near else 0,
            run.mean("heading_names") - core.mean("heading_names"),
        ]
        run_familiar = fmean(familiar[run])
        for at, (passage, row) in enumerate(zip(run.passages, run.rows, strict=True)):
            column = columns[page.column(passage.element)]
            numbers = [
                *row,
                *shared,
                best_score,
                run.score,
                run.score / best_score,
                key(passage) in in_best,
                votes[key(passage)] / all_votes,
                len(run.rows),
                run.words,
                run.merit / core.merit,
                run_familiar,
                familiar[run][at],
                at == 0,
                at == len(run.rows) - 1,
                row[_AT["size"]] - middle,
                row[_AT["size"]] - usual["size"],
                usual["has_number"],
                usual["hit"],
                *placed,
                echoed[at],
                *rivalry,
                1 - markups[_markup(passage)] / markups.total(),
                passage.text.isupper(),
                (sum(column) + usual["hit"]) / (len(column) + 1) / (usual["hit"] + 0.01),
                len(column) / len(evidence.sample.pages),
            ]
            items.append(Item(page, passage, numbers, run))
    return items


def _runs(evidence: Evidence, ranked: Sequence[tuple[float, Candidate]]) -> list[Run]:
    seen: set[Key] = set()
    every = []
    for score, candidate in ranked:
        for page, found in zip(evidence.sample.pages, candidate.found, strict=True):
            new = list({key(p): p for p, _ in found if key(p) not in seen}.values())
            seen.update(map(key, new))
            lists = runs(page, new, skip_headings=True) + [[p] for p in new if page.rank(p)]
            for passages in chain.from_iterable(map(_without_prose, lists)):
                rows = [evidence.of_value(page, passage, passage.text) for passage in passages]
                words = len({word for p in passages for word in evidence.clues.hits(p.text)[:1]})
                worded = [tokens(passage.text[:300]) for passage in passages]
                nodes = {node for passage in passages for node in passage.nodes}
                run = Run(page, passages, rows, score, words, worded, nodes)
                named = 1 + run.mean("any_names")
                dense = (0.1 + run.mean("hit")) * log(2 + words) * log(1 + len(rows))
                run.merit = 1e-9 + score * dense * named * (1 - run.mean("size")) ** 2
                every.append(run)
    return every


def _without_prose(passages: list[Passage]) -> list[list[Passage]]:
    """A list, and apart from it any sentences that follow it in the same markup."""
    ends = [passage.text.endswith((".", "!", "。")) for passage in passages]
    start = len(ends) - len(list(takewhile(bool, reversed(ends))))
    if 1 < start < len(ends) - 1 and sum(ends[:start]) < start / 4:
        return [passages[:start], passages[start:]]
    return [passages]


def _column_hits(every: list[Run]) -> dict[Hashable, list[float]]:
    columns: dict[Hashable, list[float]] = {}
    for run in every:
        for passage, row in zip(run.passages, run.rows, strict=True):
            columns.setdefault(run.page.column(passage.element), []).append(row[_AT["hit"]])
    return columns


def _familiarity(evidence: Evidence, every: list[Run]) -> dict[Run, list[float]]:
    """How far each item has words, such as units, that other good lists have and prose lacks."""
    texts = [line.text[:300] for page in evidence.sample.pages for line in page.lines]
    # Half of a page's lines are the template's, and are taken apart only once.
    worded = {text: tokens(text) for text in set(texts)}
    lines = Counter(chain.from_iterable(map(worded.__getitem__, texts)))
    top = max(run.merit for run in every)
    counts = {run: Counter(token for item in run.tokens for token in item) for run in every}
    weights: defaultdict[str, float] = defaultdict(float)
    taken: set[Text] = set()
    credited = {}
    for run in sorted(every, key=lambda run: -run.merit):
        credited[run] = (run.merit / top) ** 0.5 if taken.isdisjoint(run.nodes) else 0
        taken.update(run.nodes)
        for token, count in counts[run].items():
            weights[token] += count * credited[run]
    familiar = {}
    for run in every:
        share = {
            token: (weights[token] - count * credited[run]) / (max(0, lines[token] - count) + 2)
            for token, count in counts[run].items()
        }
        familiar[run] = [max(map(share.__getitem__, item), default=0) for item in run.tokens]
    return familiar


def _rivalry(run: Run, rivals: list[Run]) -> tuple[list[float], list[float]]:
    """How far each item, and the list, only says again what another list says, and which is fuller.

    Pages often give their list twice: once to explain it, or in other units.
    """
    others = [other for other in rivals if other.nodes.isdisjoint(run.nodes)]
    said = [frozenset().union(*other.tokens) for other in others]
    openings = [_WORD.findall(cue_text(p.text[:40]).replace("0", ""))[:4] for p in run.passages]
    shares = [
        [sum(w in words for w in own) / (len(own) or 1) for own in openings] for words in said
    ]
    if not others:
        return [0.0] * len(openings), [0.0] * 5
    echoed, rival = max(zip(shares, others, strict=True), key=lambda pair: sum(pair[0]))
    overlap = fmean(echoed)
    later = run.page.line(rival.passages[0]) > run.page.line(run.passages[0])
    return echoed, [
        overlap,
        overlap * (rival.mean("has_number") - run.mean("has_number")),
        overlap * (rival.score - run.score),
        overlap * (rival.mean("any_names") - run.mean("any_names")),
        overlap * (1 if later else -1),
    ]


def _distance(run: Run, core: Run) -> float:
    """The lines from the page's best list to this one: negative if this one comes first."""
    line = run.page.line
    after = line(run.passages[0]) - line(core.passages[-1])
    before = line(run.passages[-1]) - line(core.passages[0])
    return after if after > 0 else min(before, 0)


def _same_section(run: Run, core: Run) -> float:
    """How few headings a reader leaves between two lists, from 0 to 1."""
    page = run.page
    one, other = (page.headings[page.line(r.passages[0])] for r in (run, core))
    apart = set(one) ^ set(other)
    return min((page.rank(heading) for heading in apart), default=8) / 8


def _markup(passage: Passage) -> tuple[str, str | None]:
    return passage.element.tag, passage.element.attr("class")
