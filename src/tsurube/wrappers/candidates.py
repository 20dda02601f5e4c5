"""Candidate wrappers: many cheap ones, grown from the passages that look most like values."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tsurube.html import BLOCKS, Element, Text
from tsurube.rules.conditions import matches
from tsurube.rules.labels import opening_label
from tsurube.rules.passages import Passage, letters
from tsurube.rules.rule import Field, Take
from tsurube.rules.selectors import index, lineage
from tsurube.values import find_values
from tsurube.wrappers.delimiters import Cuts, Found, without_prices
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.paths import Selectors
from tsurube.wrappers.sample import FIXED, Sample, SamplePage

# How many places of each sort are tried. The right one is nearly always among the first few.
_LIST_SEEDS = 6
_FIELD_SEEDS = 14
# Places with under this share of the best one's weight are not tried.
_WEAK_LIST = 0.12
_WEAK_FIELD = 0.25
# With this weight of hits on each page, there is likely a list, and other places need a hit.
_LIKELY_LIST = 2.0
# There plainly is one if a wrapper has so many short hits a page, as this share of its values.
_PLAIN_HITS, _PLAIN_SHARE, _LONGEST_HIT = 3, 0.3, 80
# Beside that one, a list with this small a part of its hits, or of its share of them, is none.
_FEW_OF_THE_HITS, _FAR_THINNER = 0.1, 0.4
# A row or an item of a list is short, and has few lines.
_MAX_ITEM_LINES = 5
SHORT_ITEM = 50
_MAX_KIN = 60
# A selector with more matches than this on a page is for no one attribute.
_MAX_VALUES = 600


class Candidate:
    """A wrapper that is being considered. It gets its attribute's name only if it is chosen."""

    def __init__(self, sample: Sample, wrapper: Field) -> None:
        self.sample = sample
        self.wrapper = wrapper

    @cached_property
    def found(self) -> Found:
        """For each page of the sample, the values that it finds."""
        return [matches(page, self.wrapper) for page in self.sample.pages]

    @property
    def texts(self) -> list[list[str]]:
        """The same without their places."""
        return [[value for _, value in page] for page in self.found]


class Seed(msgspec.Struct, frozen=True):
    """A text node that may hold a value."""

    page: SamplePage
    node: Text
    weight: float


def propose(sample: Sample, clues: Clues) -> list[Candidate]:
    """Candidates with different results. Of wrappers that agree, the first proposed is kept."""
    selectors = Selectors(sample)
    groups = _strongest(_list_groups(sample, clues), _LIST_SEEDS, _WEAK_LIST)
    seeds = (seed for group in groups for seed in _list_seeds(group))
    lists = _candidates(sample, (one for seed in seeds for one in _list_wrappers(selectors, seed)))
    plain = _plain_list(sample, clues, _distinct(lists))
    # Prices, dates and titles hit all over a page without there being a list.
    is_list = bool(groups) and _weight(groups[0]) >= _LIKELY_LIST * len(sample.pages)
    is_list = is_list and not clues.type and not clues.name.is_title
    fields = _field_groups(sample, clues, hits_only=is_list)
    places = _strongest(fields, _FIELD_SEEDS // (3 if is_list else 1), _WEAK_FIELD)
    seeds = (seed for group in places for seed in group[: 1 + (len(group) > 3)])
    wrappers = (one for seed in seeds for one in _field_wrappers(sample, clues, selectors, seed))
    if plain:
        # Single values, parts of texts and poor lists are then not ranked, which halves the time.
        wrappers = (wrapper for wrapper in wrappers if not (wrapper.position or wrapper.left))
    every = _distinct(sorted([*_candidates(sample, wrappers), *lists], key=_fragility))
    if plain:
        rivals = (one for one in every if _is_a_rival(_tally(sample, clues, one), plain))
        return _distinct(_unpriced(sample, clues, one) for one in rivals)
    whole = _distinct(_unpriced(sample, clues, one) for one in every)
    cuts = Cuts(clues)
    parts = (Candidate(sample, cut) for one in whole for cut in cuts.of(one.wrapper, one.found))
    return _distinct([*whole, *parts])


def _candidates(sample: Sample, wrappers: Iterable[Field]) -> list[Candidate]:
    """Those of some wrappers that are narrow enough for one attribute, the most lasting first."""
    found = [
        Candidate(sample, wrapper)
        for wrapper in dict.fromkeys(wrappers)
        if wrapper.label or len(sample.pages[0].elements(wrapper.selector)) <= _MAX_VALUES
    ]
    # Most selectors match just what another does, which is quicker to see than their values.
    first: dict[Hashable, Candidate] = {}
    for one in sorted(found, key=_fragility):
        matched = [tuple(page.elements(one.wrapper.selector)) for page in sample.pages]
        first.setdefault((replace(one.wrapper, selector=""), *matched), one)
    return list(first.values())


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The first candidate for each result, unless that is nothing."""
    first: dict[Hashable, Candidate] = {}
    for candidate in candidates:
        if any(candidate.found):
            first.setdefault(_result(candidate), candidate)
    return list(first.values())


class _Tally(NamedTuple):
    """How many of a candidate's values are short hits, and their share."""

    hits: int
    share: float
    varied: int
    """Those of the hits that not every page has, as it would a menu's."""


def _plain_list(sample: Sample, clues: Clues, lists: list[Candidate]) -> _Tally | None:
    """The best list's tally, if that and the attribute's name leave no doubt that it is a list."""
    if not (clues.name.is_plural and lists) or clues.type:
        return None
    best = max(
        (_tally(sample, clues, one) for one in lists), key=lambda one: one.varied * one.share
    )
    is_plain = best.varied >= _PLAIN_HITS * len(sample.pages) and best.share >= _PLAIN_SHARE
    return best if is_plain else None


def _is_a_rival(own: _Tally, best: _Tally) -> bool:
    return own.hits >= _FEW_OF_THE_HITS * best.hits and own.share >= _FAR_THINNER * best.share


def _tally(sample: Sample, clues: Clues, candidate: Candidate) -> _Tally:
    values = [value for page in candidate.found for _, value in page]
    short = [value for value in values if len(value) <= _LONGEST_HIT and clues.hits(value)]
    varied = sum([sample.spread(value) < 1 for value in short])
    return _Tally(len(short), len(short) / len(values), varied)


def _unpriced(sample: Sample, clues: Clues, candidate: Candidate) -> Candidate:
    wrapper = without_prices(candidate.wrapper, candidate.found, clues)
    return candidate if wrapper is candidate.wrapper else Candidate(sample, wrapper)


def _result(candidate: Candidate) -> Hashable:
    return tuple(tuple([(p.nodes[0], value) for p, value in page]) for page in candidate.found)


def _wrapper(selector: str, take: Take) -> Field:
    return Field("", selector=selector, take=take)


def _fragility(candidate: Candidate) -> tuple[bool, ...]:
    """Labels outlast positions on new pages, and a rule that needs no `position` is the truer."""
    wrapper = candidate.wrapper
    anchored = bool(wrapper.label or wrapper.left)
    return (
        not anchored,
        ":nth" in wrapper.selector,
        bool(wrapper.position),
        wrapper.take == "nodes",
    )


def _strongest(groups: Iterable[Iterable[Seed]], limit: int, weak: float) -> list[list[Seed]]:
    ordered = [sorted(group, key=lambda seed: -seed.weight) for group in groups]
    best = nlargest(limit, ordered, key=_weight)
    return [group for group in best if _weight(group) >= weak * _weight(best[0])]


def _list_groups(sample: Sample, clues: Clues) -> list[Iterable[Seed]]:
    """By path, the lines with a hit or under a telling heading. Short ones weigh most."""
    groups: defaultdict[Hashable, dict[str, Seed]] = defaultdict(dict)
    above, named = None, 0.0
    for page in sample.pages:
        for line, headings in zip(page.lines, page.headings, strict=True):
            hits = clues.hits(line.text)
            if headings is not above:
                above = headings
                named = max([clues.name.fit(heading.text) for heading in above[-2:]], default=0)
            if not (hits or named):
                continue
            node = max(line.nodes, key=lambda n: (bool(clues.hits(page.text_of[n])), len(n.data)))
            place = page.place(line.element)
            weight = (bool(hits) + named / 2) * min(1.0, SHORT_ITEM / len(line.text)) ** 2
            weight *= 1 - 0.7 * max(page.regions.is_aside(line.element), sample.spread(line.text))
            weight *= 0.5 if page.place_of(node).link else 1
            classes = (line.element.attr("class") or "").split()[:1]
            groups[place.path, *classes][line.text] = Seed(page, node, weight)
    return [group.values() for group in groups.values()]


def _list_seeds(group: list[Seed]) -> Iterator[Seed]:
    yield group[0]
    yield from [seed for seed in group if seed.page is not group[0].page][:1]
    # In a table, values may stand in another column on some rows.
    cells = {_column(seed.node): seed for seed in reversed(group[:20])}
    yield from (seed for column, seed in cells.items() if column is not None)


def _column(node: Text) -> int | None:
    cell = node.closest("td")
    return index(cell) if cell else None


def _field_groups(sample: Sample, clues: Clues, hits_only: bool) -> list[Iterable[Seed]]:
    """By path and label, each page's text node that looks most like a value."""
    groups: defaultdict[Hashable, dict[SamplePage, Seed]] = defaultdict(dict)
    for page in sample.pages:
        for label, inner, node, text in page.labelled_nodes:
            named, constant = clues.name.fit(label), sample.spread(text)
            # By its looks alone, only a text with a place of its own stands out.
            if not (named or clues.hits(text)) and (
                hits_only or constant > FIXED or sample.kin(page, node) > _MAX_KIN
            ):
                continue
            clue, place = clues.of(text), page.place_of(node)
            weight = clue.exact + clue.hit / 4 + 2 * clue.likeness**2 + named
            if type(parent := node.parent) is Element:
                weight += clues.name.fit(parent.attr("class") or parent.attr("id") or "") / 2
            if is_title := clues.name.is_title:
                in_title = len(text) > 3 and letters(text) in page.title
                weight += is_title * ((place.heading == 1) + in_title / 2)
            weight *= 1 - 0.6 * max(page.regions.is_aside(page.holder(node)) / 2, constant)
            # A main heading has no label: "Dune: Book One" belongs with the other titles.
            is_labelled = place.heading != 1 and (inner or _is_fixed(sample, label))
            group = groups[place.path, label if is_labelled else ""]
            if page not in group or weight > group[page].weight:
                group[page] = Seed(page, node, weight)
    return [group.values() for group in groups.values()]


def _is_fixed(sample: Sample, label: str) -> bool:
    # "5 minutes ago" or "$2.49" stands on every page of one crawl, and on none of the next.
    if (label[:1].isdigit() or find_values("money", label)) and label[-1] not in ":：":
        return False
    return bool(label) and (sample.spread(label) >= FIXED or not sample.compared)


def _weight(group: list[Seed]) -> float:
    return sum(seed.weight for seed in group)


def _holders(seed: Seed, rows: bool) -> Iterator[tuple[Element, Take, Passage]]:
    """The ways to take a node's text: alone, with its inline element, its line or its row."""
    page, parent = seed.page, seed.node.parent
    if type(parent) is not Element:
        return
    seen = set()
    for level, element in enumerate(lineage(parent)[:6]):
        takes: list[Take] = ["text", "lines", "nodes"] if level == 0 else ["text", "lines"]
        for take in takes:
            passage = next((p for p in page.passages(element, take) if seed.node in p.nodes), None)
            if passage is None:
                continue
            lines = page.line_of.get(passage.nodes[-1], 0) - page.line(passage) + 1
            if lines > (_MAX_ITEM_LINES if rows else 3):
                if take == "text" and element.tag in BLOCKS and level:
                    rows = False
                continue
            # An item of one line here may have several on another page, and the other way round.
            key = passage.text, take == "lines" and rows, element.tag in ("li", "tr") and rows
            if key not in seen:
                seen.add(key)
                yield element, take, passage
        if element.tag in BLOCKS and not rows:
            return


def _list_wrappers(selectors: Selectors, seed: Seed) -> Iterator[Field]:
    for element, take, _ in _holders(seed, rows=True):
        for selector in selectors.general(element):
            yield _wrapper(selector, take)
        if element.tag not in ("li", "tr") and take != "lines":
            for selector in selectors.columns(element):
                yield _wrapper(selector, take)


def _field_wrappers(
    sample: Sample, clues: Clues, selectors: Selectors, seed: Seed
) -> Iterator[Field]:
    for element, take, passage in _holders(seed, rows=False):
        chain = lineage(element)
        near = [selectors.path(chain[:3]), selectors.path(chain[:2], 0)]
        if inner := opening_label(passage.text):
            for selector in near:
                yield replace(_wrapper(selector, take), left=inner)
                yield replace(_wrapper(selector, take), left=inner, position=1)
        label = seed.page.label(passage)
        if _is_fixed(sample, label) and not clues.of(label).exact:
            for selector in near:
                yield (labelled := replace(_wrapper(selector, take), label=label))
                yield replace(labelled, position=1)
        general = list(selectors.general(element))
        for selector in (*general[:3], *general[-4:-1], *selectors.positional(element)):
            yield _wrapper(selector, take)
            yield replace(_wrapper(selector, take), position=1)
        if len(own := seed.page.passages(element, take)) > 1 and own[-1] is passage:
            yield replace(_wrapper(near[0], take), position=-1)
