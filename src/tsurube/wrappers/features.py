"""A candidate wrapper as numbers, for the ranker. None of them knows any subject."""

from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from math import log
from statistics import fmean
from typing import cast

from tsurube.html import Element
from tsurube.wrappers.apply import kept
from tsurube.wrappers.clues import Clue, Clues
from tsurube.wrappers.passages import MAX_HEADING, Passage
from tsurube.wrappers.propose import Candidate
from tsurube.wrappers.sample import Sample, SamplePage, Setting

VALUE_FEATURES = (
    *Setting._fields,
    *Clue._fields,
    "likeness",
    "label_names",
    "heading_names",
    "class_names",
    "outer_class_names",
    "any_names",
)
_WHOLE_FEATURES = (
    "pages_found",
    "count",
    "single",
    "count_spread",
    "variety",
    "duplicates",
    "adjacent",
    "pages_hit",
    "words_hit",
    "words_exact",
    "size_spread",
    "barren",
    "unlike",
    "anchored",
    "positional",
    "passed_over",
    "merit",
    "list_merit",
)
# These also count by how far they fall short of the best candidate's.
_COMPARED = ("exact", "likeness", "any_names", "words_hit", "merit", "list_merit")
FEATURES = (
    *VALUE_FEATURES,
    *_WHOLE_FEATURES,
    *(f"{name}_gap" for name in _COMPARED),
    "best_merit",
    "best_list_merit",
    "agreement",
    "pages",
    "has_words",
    "titles",
)
_AT = {name: at for at, name in enumerate(FEATURES)}
# The first values of a page show what the rest are like.
_VALUES_STUDIED = 60


class Evidence:
    """The numbers of each value of one attribute in one sample, worked out once."""

    def __init__(self, sample: Sample, clues: Clues) -> None:
        self.sample = sample
        self.clues = clues
        self._rows: dict[tuple[object, str], tuple[float, ...]] = {}
        self._classes: dict[Element, tuple[float, ...]] = {}

    def of_value(self, page: SamplePage, passage: Passage, value: str) -> tuple[float, ...]:
        """A value's numbers, in the order of `VALUE_FEATURES`."""
        row = self._rows.get((passage.nodes[0], value))
        if row is None:
            row = self._rows[passage.nodes[0], value] = self._of_value(page, passage, value)
        return row

    def of_candidates(self, candidates: Sequence[Candidate]) -> list[list[float]]:
        """Each candidate's numbers, in the order of `FEATURES`."""
        rows = [self._of_candidate(candidate) for candidate in candidates]
        best = {name: max((row[_AT[name]] for row in rows), default=0) for name in _COMPARED}
        places: dict[tuple[int, str], set[object]] = {}
        for candidate in candidates:
            for at, found in enumerate(candidate.found):
                if len(found) == 1:
                    places.setdefault((at, found[0][1]), set()).add(found[0][0].nodes[0])
        for row, candidate in zip(rows, candidates, strict=True):
            row += [row[_AT[name]] - best[name] for name in _COMPARED]
            echoes = [
                len(places.get((at, f[0][1]), ())) for at, f in enumerate(candidate.found) if f
            ]
            row += [
                best["merit"],
                best["list_merit"],
                fmean(echoes),
                min(len(self.sample.pages), 5),
                bool(self.clues.studied),
                self.clues.names_the_page * (row[_AT["main_heading"]] + row[_AT["is_title"]] - 0.2),
            ]
        return rows

    def _of_value(self, page: SamplePage, passage: Passage, value: str) -> tuple[float, ...]:
        naming, clue = self.clues.naming, self.clues.of(value)
        inner = passage.text.partition(value)[0]
        setting = self.sample.setting(page, passage)
        # A text that differs from page to page is the value before this one, not its label.
        trust = 0.3 + 0.7 * setting.fixed_label if self.sample.compared else 1
        label = naming(inner[-MAX_HEADING:]) if inner else trust * naming(page.label(passage))
        headings = page.headings[page.line(passage)][-3:] if page.lines else ()
        heading = max([naming(heading.text) for heading in headings], default=0)
        classes = self._class_names(passage.element)
        near, outer = max(classes[:2]), max(classes[2:], default=0)
        names = max(label, 0.8 * near, 0.5 * heading, 0.5 * outer)
        return (*setting, *clue, clue.likeness, label, heading, near, outer, names)

    def _class_names(self, element: Element) -> tuple[float, ...]:
        """How well the class or id of an element, and of the few above it, names the attribute."""
        found = self._classes.get(element)
        if found is None:
            naming, parent = self.clues.naming, element.parent
            own = max(naming(element.attr("class") or ""), naming(element.attr("id") or ""))
            inside = type(parent) is Element and type(parent.parent) is Element
            above = self._class_names(cast("Element", parent)) if inside else ()
            found = self._classes[element] = (own, *above[:5])
        return found

    def _of_candidate(self, candidate: Candidate) -> list[float]:
        pages, wrapper = self.sample.pages, candidate.wrapper
        rows: list[tuple[float, ...]] = []
        texts: list[tuple[str, ...]] = []
        by_column: dict[Hashable, list[tuple[float, ...]]] = {}
        adjacent = pages_hit = 0
        words: set[tuple[int, str]] = set()
        for at, (page, found) in enumerate(zip(pages, candidate.found, strict=True)):
            if not found:
                continue
            some = found[:: len(found) // _VALUES_STUDIED + 1]
            for passage, value in some:
                rows.append(numbers := self.of_value(page, passage, value))
                by_column.setdefault(page.column(passage.element), []).append(numbers)
            texts.append(tuple([value for _, value in found]))
            lines = [page.line(passage) for passage, _ in found]
            adjacent += sum([0 <= b - a <= 3 for a, b in pairwise(lines)])
            hit = {(at, hits[0]) for value in texts[-1] if (hits := self.clues.hits(value))}
            words |= hit
            pages_hit += bool(hit)
        columns = list(zip(*rows, strict=True))
        row = [sum(column) / len(rows) for column in columns]
        counts = list(map(len, texts))
        total, mean = sum(counts), dict(zip(VALUE_FEATURES, row, strict=True))
        exact = {value for page in texts for value in page if self.clues.of(value).exact}
        found_share, single = len(texts) / len(pages), counts.count(1) / len(counts)
        variety = (len(set(texts)) - 1) / (len(texts) - 1) if len(texts) > 1 else 0.7
        looks = mean["exact"] + mean["likeness"] + mean["any_names"]
        looks += self.clues.names_the_page * max(mean["main_heading"], mean["in_title"])
        steady = found_share * (0.3 + 0.7 * variety**0.5) * (1 - mean["aside"] / 2)
        listed = mean["hit"] ** 0.5 * log(1 + len(words) / len(pages)) * adjacent / total
        return [
            *row,
            found_share,
            log(total / len(counts)),
            single,
            min(counts) / max(counts),
            variety,
            1 - sum(len(set(page)) for page in texts) / total,
            adjacent / total,
            pages_hit / len(pages),
            log(1 + len(words) / len(pages)),
            log(1 + len(exact) / len(pages)),
            sum([abs(size - mean["size"]) for size in columns[_AT["size"]]]) / len(rows),
            *_weak_columns(by_column.values(), len(rows)),
            bool(wrapper.label or wrapper.left),
            ":nth" in wrapper.selector,
            log(max(1, fmean(len(kept(page, wrapper)) for page in pages[:3])))
            * (wrapper.first or wrapper.last),
            looks * steady * (len(counts) / total) ** 0.2,
            listed * steady * (1 - mean["size"]) * (1 - mean["constant"]) * (1 + mean["any_names"]),
        ]


def _weak_columns(columns: Collection[list[tuple[float, ...]]], total: int) -> tuple[float, float]:
    """Signs of taking a neighbour too: a column without the others' hits or looks."""
    if len(columns) < 2:
        return 0, 0
    hit, likeness = _AT["hit"], _AT["likeness"]
    barren = sum(len(rows) - 1 for rows in columns if not any(row[hit] for row in rows))
    looks = [sum([row[likeness] for row in rows]) / len(rows) for rows in columns]
    best = max(looks)
    unlike = sum((best - look) * len(rows) for look, rows in zip(looks, columns, strict=True))
    return barren / total, unlike / total
