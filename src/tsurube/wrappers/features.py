"""A candidate wrapper as named numbers, for the ranker. None of them knows any subject."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from math import log
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from tsurube.html import Element
from tsurube.model import Forest
from tsurube.rules import Field
from tsurube.rules.conditions import kept
from tsurube.rules.passages import MAX_HEADING, Passage
from tsurube.words import common_start
from tsurube.wrappers.candidates import SHORT_ITEM, Candidate
from tsurube.wrappers.delimiters import SEPARATORS
from tsurube.wrappers.dictionary import Clue, Clues
from tsurube.wrappers.sample import Sample, SamplePage, Setting, main_node
from tsurube.wrappers.shapes import Look, form

Signs = dict[str, float]
Values = list[tuple[Passage, str]]

VALUE_FEATURES = (
    *Setting._fields,
    *Clue._fields[:-1],
    *Look._fields,
    "label_names",
    "heading_names",
    "class_names",
    "outer_class_names",
    "address_names",
    "any_names",
    "names_another",
    "uncut",
)
_AT = {name: at for at, name in enumerate(VALUE_FEATURES)}
# These also count by how far they fall short of the best candidate's,
_COMPARED = (
    *("exact", "likeness", "spelling", "any_names", "lead_names", "words_hit"),
    *("merit", "list_merit"),
)
# and these by how far they fall short of the best among those that start in the same line.
_COMPARED_IN_PLACE = ("likeness", "count", "pages_found", "taken")
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "data-testid", "rel")
# So many of a candidate's values show what the rest are like.
_VALUES_STUDIED = 72
_PAGES_STUDIED = 8


class Ranked(NamedTuple):
    """A candidate, its signs, and the ranker's score for them, from 0 to 1."""

    score: float
    candidate: Candidate
    signs: Signs


def rows(every: Sequence[Signs], model: Forest) -> list[tuple[float, ...]]:
    """Some candidates' signs in the order of a model's columns."""
    return list(map(itemgetter(*model.features), every))


class Evidence:
    """The numbers of each value of one attribute in one sample, worked out once."""

    def __init__(self, sample: Sample, clues: Clues) -> None:
        self.sample = sample
        self.clues = clues
        self._rows: dict[tuple[object, str], tuple[float, ...]] = {}
        self._classes: dict[Element, tuple[float, ...]] = {}
        words = clues.studied
        self._separators = [m for m in SEPARATORS if sum(m in w for w in words) <= len(words) / 10]

    def of_value(self, page: SamplePage, passage: Passage, value: str) -> tuple[float, ...]:
        """A value's numbers, in the order of `VALUE_FEATURES`."""
        row = self._rows.get((passage.nodes[0], value))
        if row is None:
            row = self._rows[passage.nodes[0], value] = self._of_value(page, passage, value)
        return row

    def of_candidates(self, candidates: Sequence[Candidate]) -> list[Signs]:
        """Each candidate's signs: its own, and how it compares with the others."""
        every = [self.of_candidate(candidate) for candidate in candidates]
        best = {name: max((signs[name] for signs in every), default=0) for name in _COMPARED}
        starts = list(map(self._start, candidates))
        neighbours: dict[Hashable, Signs] = {}
        places: dict[tuple[int, str], set[object]] = {}
        for signs, candidate, start in zip(every, candidates, starts, strict=True):
            most = neighbours.setdefault(start, {})
            for name in _COMPARED_IN_PLACE:
                most[name] = max(most.get(name, 0), signs[name])
            for at, found in enumerate(candidate.found):
                if len(found) == 1:
                    places.setdefault((at, found[0][1]), set()).add(found[0][0].nodes[0])
        for signs, candidate, start in zip(every, candidates, starts, strict=True):
            for name in _COMPARED:
                signs[f"{name}_gap"] = signs[name] - best[name]
            for name in _COMPARED_IN_PLACE:
                signs[f"{name}_gap_in_place"] = signs[name] - neighbours[start][name]
            firsts = [(at, found[0][1]) for at, found in enumerate(candidate.found) if found]
            # A page often gives its own value in several places, and another item's in one.
            signs["agreement"] = fmean([len(places.get(first, ())) for first in firsts])
            signs["best_merit"], signs["best_list_merit"] = best["merit"], best["list_merit"]
        return every

    def of_candidate(self, candidate: Candidate) -> Signs:
        """The signs that need no other candidate."""
        clues, wrapper = self.clues, candidate.wrapper
        found = [pair for pair in zip(self.sample.pages, candidate.found, strict=True) if pair[1]]
        signs = self._of_values(found) | self._of_counts(found) | self._of_edges(found)
        passed_over = 0.0
        if wrapper.position and not wrapper.split:
            passed_over = log(fmean(len(kept(page, wrapper)) for page, _ in found[:3]))
        is_title = clues.name.is_title
        signs |= {
            "anchored": bool(wrapper.label or wrapper.left),
            "positional": ":nth" in wrapper.selector,
            "passed_over": passed_over,
            "is_split": bool(wrapper.split) and not wrapper.position,
            "is_cut": self._is_cut(wrapper),
            "missed": self._missed(candidate),
            "labelled_hit": signs["exact"] * signs["lead_label"] * signs["single"],
            "unexplained_constant": signs["constant"] * (1 - signs["exact"] * signs["lead_label"]),
            "named_and_alike": signs["lead_names"] * signs["likeness"],
            "list_goes_on": signs["goes_on"] * clues.name.is_plural,
            "single_with_kin": signs["single"] * signs["kin"] * (not wrapper.label),
            "coded_likeness": signs["likeness"] * clues.shapes.numbered,
            "pages": min(len(self.sample.pages), 5),
            "has_words": bool(clues.studied),
            "has_type": bool(clues.type),
            "uniform_words": clues.shapes.uniform,
            "numbered_words": clues.shapes.numbered,
            "titles": is_title * (signs["main_heading"] + signs["is_title"] - 0.2),
            "plural": clues.name.is_plural,
            "plural_fit": (0.9 - signs["single"]) * (1 if clues.name.is_plural else -1),
        }
        # Two rough scores, for a single value and for a list, which trees could only approximate.
        looks = signs["exact"] + 1.5 * signs["likeness"] + signs["lead_names"]
        looks += is_title * max(signs["main_heading"], signs["in_title"])
        steady = signs["pages_found"] * (0.3 + 0.7 * signs["variety"] ** 0.5)
        steady *= 1 - signs["aside"] / 3
        listed = signs["hit"] ** 0.5 * signs["words_hit"] * signs["adjacent"] * (1 - signs["size"])
        signs["merit"] = looks * steady / (1 + signs["count"] / 4)
        signs["list_merit"] = listed * steady * (1 - signs["constant"]) * (1 + signs["any_names"])
        return signs

    @staticmethod
    def _is_cut(wrapper: Field) -> bool:
        """Whether mere punctuation picks a part of the text: some part is always likely."""
        marks = wrapper.left + wrapper.right + "".join(wrapper.split) * bool(wrapper.position)
        return bool(marks) and not any(map(str.isalpha, marks))

    def _missed(self, candidate: Candidate) -> float:
        """The share of the pages that have a wrapper's label, and on which it finds nothing."""
        label, pages = candidate.wrapper.label, self.sample.pages
        pairs = zip(pages, candidate.found, strict=True)
        return sum([label in page.texts and not found for page, found in pairs]) / len(pages)

    def _start(self, candidate: Candidate) -> Hashable:
        pairs = zip(self.sample.pages, candidate.found, strict=True)
        return next((page, page.line(found[0][0])) for page, found in pairs if found)

    def _of_values(self, found: list[tuple[SamplePage, Values]]) -> Signs:
        """What the values are like: the mean of each of their numbers, and how they vary."""
        rows: list[tuple[float, ...]] = []
        leading: list[tuple[float, ...]] = []
        by_column: dict[Hashable, list[tuple[float, ...]]] = {}
        forms: Counter[str] = Counter()
        places: Counter[int] = Counter()
        relabelled = flips = 0.0
        for page, values in found:
            for passage, value in values[:: len(values) * len(found) // _VALUES_STUDIED + 1]:
                rows.append(numbers := self.of_value(page, passage, value))
                by_column.setdefault(page.column(passage.element), []).append(numbers)
            leading.append(self.of_value(page, *values[0]))
            later = [self.of_value(page, *one) for one in values[1:6] if one[0] is not values[0][0]]
            relabelled += max([row[_AT["colon_label"]] for row in later], default=0)
            places[page.place_of(main_node(values[0][0])).kind] += 1
            if len(values) > 3:
                numbered = [any(map(str.isdigit, value[:20])) for _, value in values[:10]]
                flips += fmean([one != other for one, other in pairwise(numbered)])
            forms.update([form(value) for _, value in values[:3]])
        columns = dict(zip(VALUE_FEATURES, zip(*rows, strict=True), strict=True))
        signs = {name: sum(column) / len(rows) for name, column in columns.items()}
        size = signs["size"]
        barren, unlike = _weak_columns(by_column.values(), len(rows))
        return signs | {
            # Of several values under one label, only the first has it before it.
            "lead_names": fmean([row[_AT["any_names"]] for row in leading]),
            "lead_label": fmean([row[_AT["fixed_label"]] for row in leading]),
            "one_place": max(places.values()) / len(found),
            # Every other value has a number: names and their amounts have come apart.
            "alternates": max(0.0, 2 * flips / len(found) - 1),
            # A later value has a label of its own, and so is another field.
            "relabelled": relabelled / len(found),
            "least_likeness": min(columns["likeness"]),
            "size_spread": sum([abs(one - size) for one in columns["size"]]) / len(rows),
            "one_form": max(forms.values()) / forms.total(),
            "barren": barren,
            "unlike": unlike,
        }

    def _of_counts(self, found: list[tuple[SamplePage, Values]]) -> Signs:
        """How many values and hits each page has, and how the pages differ."""
        pages, hits, clue = len(self.sample.pages), self.clues.hits, self.clues.of
        texts = [tuple([value for _, value in values]) for _, values in found]
        counts = list(map(len, texts))
        total = sum(counts)
        lines = [[page.line(passage) for passage, _ in values] for page, values in found]
        adjacent = sum([0 <= b - a <= 3 for some in lines for a, b in pairwise(some)])
        words = [{hit[0] for value in page if (hit := hits(value))} for page in texts]
        on_pages = Counter([value for page in texts for value in set(page)])
        everywhere = sum([count == len(texts) for count in on_pages.values()])
        studied = [value for page in texts for value in page[:: total // _VALUES_STUDIED + 1]]
        short_hits = sum([len(value) <= SHORT_ITEM and bool(hits(value)) for value in studied])
        return {
            "short_hits": short_hits * total / len(studied) / (total + 1) ** 0.2 / pages,
            "pages_found": len(texts) / pages,
            "count": log(total / len(counts)),
            "single": counts.count(1) / len(counts),
            "count_spread": min(counts) / max(counts),
            "variety": (len(set(texts)) - 1) / (len(texts) - 1) if len(texts) > 1 else 0.7,
            "menu": everywhere / len(on_pages) * log(1 + everywhere) if len(texts) > 1 else 0,
            "duplicates": 1 - on_pages.total() / total,
            "adjacent": adjacent / total,
            "pages_hit": sum(map(bool, words)) / pages,
            "words_hit": log(1 + sum(map(len, words)) / pages),
            "distinct_words": log(1 + len(set().union(*words))),
            "words_exact": log(1 + sum([clue(value).exact for value in set(studied)]) / pages),
        }

    def _of_edges(self, found: list[tuple[SamplePage, Values]]) -> Signs:
        """Whether the values start and end in the right places: what is left just beside them."""
        sample, some = self.sample, found[:_PAGES_STUDIED]
        goes_on = taken = kin = kin_taken = 0.0
        for page, values in some:
            first, last = values[0][0], values[-1][0]
            goes_on += max(self._goes_on(page, first, -1), self._goes_on(page, last, 1))
            at = page.line(first)
            line = page.lines[at].nodes[:20] if page.lines else []
            own = sum([len(node.data.strip()) for node in line if not sample.is_fixed(page, node)])
            size = sum([len(value) for passage, value in values[:20] if page.line(passage) == at])
            taken += min(1.0, size / own) if own else 1.0
            count = sample.kin(page, main_node(first))
            kin += log(count)
            kin_taken += min(1.0, len(values) / count)
        texts = list({value for _, values in some for _, value in values[:3]})
        parted = [any(map(text.__contains__, self._separators)) for text in texts]
        return {
            "goes_on": goes_on / len(some),
            "taken": taken / len(some),
            "kin": kin / len(some),
            "kin_taken": kin_taken / len(some),
            "separators": sum(parted) / len(parted),
            "fixed_words": self._fixed_words(texts),
        }

    def _goes_on(self, page: SamplePage, passage: Passage, step: int) -> float:
        """How much the text before (-1) or after (1) a passage looks like one more value."""
        worded = [node for node in passage.nodes if node in page.worded]
        at = page.worded[worded[-1 if step > 0 else 0]] + step if worded else -1
        if not 0 <= at < len(page.labelled_nodes):
            return 0.0
        _, has_label, node, text = page.labelled_nodes[at]
        is_kin = page.place_of(node).kind == page.place_of(main_node(passage)).kind
        if has_label or not is_kin or not text or text[-1] in ":：":
            return 0.0
        clue = self.clues.of(text)
        return clue.likeness * (1 if clue.exact else 1 - self.sample.spread(text))

    def _fixed_words(self, texts: list[str]) -> float:
        """How much every text opens or ends with that the words don't have: the template's own."""
        if len(texts) < 2 or not self.clues.studied:
            return 0.0
        opening = common_start(texts).strip()
        ending = common_start([text[::-1] for text in texts])[::-1].strip()
        foreign = [
            min(1.0, len(edge.encode(errors="replace")) / 6)
            * (1 - self.clues.of(edge).look.vocabulary)
            for edge in (opening, ending)
            if edge
        ]
        return max(foreign, default=0.0)

    def _of_value(self, page: SamplePage, passage: Passage, value: str) -> tuple[float, ...]:
        name, clue = self.clues.name, self.clues.of(value)
        inner = passage.text.partition(value)[0][-MAX_HEADING:]
        setting = self.sample.setting(page, passage)
        before, caption = page.label(passage), page.caption(passage.element)
        # A text that differs from page to page is the value before this one, not its label.
        trust = 0.3 + 0.7 * setting.fixed_label if self.sample.compared else 1
        label = max(name.fit(inner), trust * name.fit(before), 0.9 * name.fit(caption))
        headings = page.headings[page.line(passage)][-3:] if page.lines else ()
        heading = max([name.fit(heading.text) for heading in headings], default=0)
        holder = page.holder(main_node(passage))
        classes = self._class_names(passage.element)
        near = max(*classes[:2], self._class_names(holder)[0])
        outer = max(classes[2:], default=0)
        address = self._address_names(holder) if setting.link else 0
        names = max(label, 0.8 * near, 0.6 * address, 0.5 * heading, 0.5 * outer)
        nearest = headings[-1].text if headings else ""
        another = max(name.is_another(inner or before), name.is_another(nearest) / 2) * (not names)
        return (
            *setting,
            *clue[:-1],
            *clue.look,
            *(label, heading, near, outer, address, names, another),
            len(value) / len(passage.text),
        )

    def _address_names(self, element: Element) -> float:
        """How well the address of a link names the attribute, as /genre/drama does."""
        link = element.closest("a[href]")
        address = (link.attr("href") or "").rpartition("//")[2] if link else ""
        parts = address.replace("?", "/").replace("&", "/").replace("=", "/").split("/")
        return max(map(self.clues.name.fit, parts[:-1][:6]), default=0)

    def _class_names(self, element: Element) -> tuple[float, ...]:
        """How well the class or id of an element, and of the few above it, names the attribute."""
        found = self._classes.get(element)
        if found is None:
            fit, parent = self.clues.name.fit, element.parent
            own = max([0.0, *map(fit, filter(None, map(element.attr, _NAMING_ATTRIBUTES)))])
            above: tuple[float, ...] = ()
            if type(parent) is Element and type(parent.parent) is Element:
                above = self._class_names(parent)
            found = self._classes[element] = (own, *above[:5])
        return found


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
