"""Candidate wrappers: many cheap ones, grown from the passages that look most like values."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from heapq import nlargest

import msgspec
from msgspec.structs import replace

from tsurube.html import BLOCKS, Element, Text, squeeze
from tsurube.wrappers.apply import matches
from tsurube.wrappers.clues import Clues
from tsurube.wrappers.passages import Passage, letters
from tsurube.wrappers.sample import Sample, SamplePage
from tsurube.wrappers.saved import Take, Wrapper
from tsurube.wrappers.selectors import Selectors, lineage

# How many places of each sort are tried. The right one is nearly always among the first few.
_LIST_SEEDS = 6
_FIELD_SEEDS = 12
# A row or an item of a list is short, and has few lines.
_MAX_ITEM_LINES = 5
_SHORT_ITEM = 50
# A label stands on most pages; a value that happens to come first does not.
_FIXED = 0.4
INNER_LABEL = re.compile(r"[^:：]{0,30}[^\W\d][^:：]{0,4}(?::(?!//)|：)(?=.)")


class Candidate(msgspec.Struct, frozen=True, eq=False):
    """A wrapper, and for each page of the sample the values that it finds."""

    wrapper: Wrapper
    found: list[list[tuple[Passage, str]]]


class Seed(msgspec.Struct, frozen=True):
    """A text node that may hold a value."""

    page: SamplePage
    node: Text
    weight: float


def propose(sample: Sample, clues: Clues) -> list[Candidate]:
    """Candidates with different results. Of wrappers that agree, the first proposed is kept."""
    selectors = Selectors(sample)
    wrappers: dict[Wrapper, None] = {}
    for seed in _field_seeds(sample, clues):
        wrappers.update(dict.fromkeys(_field_wrappers(sample, selectors, seed)))
    for seed in _list_seeds(sample, clues):
        wrappers.update(dict.fromkeys(_list_wrappers(selectors, seed)))
    distinct: dict[Hashable, Candidate] = {}
    for wrapper in sorted(wrappers, key=_fragility):
        candidate = evaluate(sample, wrapper)
        key = tuple(tuple([(p.nodes[0], value) for p, value in page]) for page in candidate.found)
        if any(key):
            distinct.setdefault(key, candidate)
    return list(distinct.values())


def evaluate(sample: Sample, wrapper: Wrapper) -> Candidate:
    """A wrapper with what it finds."""
    return Candidate(wrapper, [matches(page, wrapper) for page in sample.pages])


def _fragility(wrapper: Wrapper) -> tuple[bool, ...]:
    """Labels outlast positions on new pages, and a rule that needs no `first` is the truer."""
    anchored = bool(wrapper.label or wrapper.left)
    return not anchored, ":nth" in wrapper.selector, wrapper.first, wrapper.take == "nodes"


def _list_seeds(sample: Sample, clues: Clues) -> Iterator[Seed]:
    """A node from each of the paths with most hits in short lines, or under a telling heading."""
    groups: defaultdict[Hashable, dict[str, Seed]] = defaultdict(dict)
    for page in sample.pages:
        for line, headings in zip(page.lines, page.headings, strict=True):
            hits = clues.hits(line.text)
            named = max((clues.naming(heading.text) for heading in headings[-2:]), default=0)
            if not (hits or named):
                continue
            node = max(line.nodes, key=lambda n: (bool(clues.hits(squeeze(n.data))), len(n.data)))
            place = page.place(line.element)
            weight = (bool(hits) + named / 2) * min(1.0, _SHORT_ITEM / len(line.text)) ** 2
            weight *= 1 - 0.7 * max(place.aside, sample.spread(line.text))
            weight *= 0.5 if page.place_of(node).link else 1
            classes = (line.element.attr("class") or "").split()[:1]
            groups[place.path, *classes][line.text] = Seed(page, node, weight)
    for group in nlargest(_LIST_SEEDS, groups.values(), key=_weight):
        seeds = sorted(group.values(), key=lambda seed: -seed.weight)
        yield seeds[0]
        yield from [seed for seed in seeds if seed.page is not seeds[0].page][:1]
        # In a table, values may stand in another column on some rows.
        cells = {_column(seed.node): seed for seed in reversed(seeds[:20])}
        yield from (seed for column, seed in cells.items() if column is not None)


def _column(node: Text) -> int | None:
    cell = node.closest("td")
    return cell and sum(type(other) is Element for other in cell.previous_siblings)


def _field_seeds(sample: Sample, clues: Clues) -> Iterator[Seed]:
    """A node from each of the places that look most like a value, page after page."""
    groups: defaultdict[Hashable, dict[SamplePage, Seed]] = defaultdict(dict)
    for page in sample.pages:
        label = ""
        for node in page.nodes:
            text = squeeze(node.data)
            key = letters(text[:300])
            if not key:
                continue
            inner = INNER_LABEL.match(text)
            if inner:
                label, text = inner[0], text[inner.end() :].strip()
            clue, place = clues.of(text), page.place_of(node)
            weight = clue.exact + clue.hit / 4 + clue.likeness + clues.naming(label)
            if type(parent := node.parent) is Element:
                weight += clues.naming(parent.attr("class") or parent.attr("id") or "") / 2
            if clues.names_the_page:
                weight += (place.heading == 1) + (len(key) > 3 and key in page.title) / 2
            weight *= 1 - 0.6 * max(place.aside, sample.spread(text))
            anchor = (
                label if inner or sample.spread(label) >= _FIXED or len(sample.pages) < 2 else ""
            )
            group = groups[place.path, anchor]
            if page not in group or weight > group[page].weight:
                group[page] = Seed(page, node, weight)
            label = text
    for group in nlargest(_FIELD_SEEDS, groups.values(), key=_weight):
        yield from nlargest(1 + (len(group) > 3), group.values(), key=lambda seed: seed.weight)


def _weight(group: "dict[str, Seed] | dict[SamplePage, Seed]") -> float:
    return sum(seed.weight for seed in group.values())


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


def _list_wrappers(selectors: Selectors, seed: Seed) -> Iterator[Wrapper]:
    for element, take, _ in _holders(seed, rows=True):
        for selector in selectors.general(element):
            yield Wrapper(selector, take)
        if element.tag == "td" or (take != "lines" and not selectors.qualifiers(element)):
            positional = list(selectors.positional(element))
            for selector in positional[:1] + positional[5:]:
                yield Wrapper(selector, take)


def _field_wrappers(sample: Sample, selectors: Selectors, seed: Seed) -> Iterator[Wrapper]:
    for element, take, passage in _holders(seed, rows=False):
        chain = lineage(element)
        near = [selectors.path(chain[:3]), selectors.path(chain[:2], 0)]
        if inner := INNER_LABEL.match(passage.text):
            for selector in near:
                yield Wrapper(selector, take, left=inner[0])
                yield Wrapper(selector, take, left=inner[0], first=True)
        label = seed.page.label(passage)
        if label and (sample.spread(label) >= _FIXED or len(sample.pages) < 2):
            for selector in near:
                yield (labelled := Wrapper(selector, take, label=label))
                yield replace(labelled, first=True)
        general = list(selectors.general(element))
        for selector in (*general[:3], *general[-4:-1], *selectors.positional(element)):
            yield Wrapper(selector, take)
            yield Wrapper(selector, take, first=True)
