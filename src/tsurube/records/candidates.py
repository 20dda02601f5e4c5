"""Propose every list that a page might be showing. Most proposals are wrong, and all are cheap."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from heapq import nlargest
from math import sqrt
from typing import get_args

import msgspec

from tsurube.html import BLOCKS, Element, Text
from tsurube.records.headers import header_row
from tsurube.records.markup import HEADINGS, name_words
from tsurube.records.outline import HEADING, IMAGE, Box, Outline, likeness, usual_shape
from tsurube.records.rule import Separator
from tsurube.records.runs import Run, runs_between, runs_from
from tsurube.records.statements import WEAK, Statement

# How many proposals of each sort are worth describing to the scorer.
_PARENTS = 14
_PARENTS_OF_RUNS = 5
_STARTS = 4
_LISTS = 16
_WIDENED = 5
_LONERS = 12
# Below this likeness to the usual shape, a sibling may be an advert, a heading or a pager.
_ALIKE = 0.4
_NEVER_RECORDS = frozenset({"br", "hr", "thead", "tfoot", "button", "label", "th", "nav", "img"})
_NEVER_ALONE = frozenset({"td", "tbody", "form", "dd", "header", "footer", "aside"})
_LIST_ITEMS = frozenset({"li", "tr", "article", "dt"})
_LONGEST_LONER = 2500
RESULT_WORDS = frozenset(
    "result results hit hits searchresult searchresults resultlist hitlist serp treffer".split()  # noqa: SIM905
)
ITEM_WORDS = frozenset(
    """item items product products record records entry entries post posts listing listings card
    book books doc document documents article topic thread offer tile teaser""".split()  # noqa: SIM905
)


class Candidate(msgspec.Struct, frozen=True, eq=False):
    """A possible list of records."""

    records: list[Box]
    anchors: list[Box]
    """What a selector must match: the records, the starts of runs, or a separated container."""
    run: bool = False
    separator: Separator | None = None
    header: Element | None = None


class Proposer:
    """The candidates of one page."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._headers: dict[Box, Element | None] = {}
        self._lineages: dict[Box, int] = {}
        self._numbers: dict[tuple[int, str], int] = {}

    def lists(self) -> list[Candidate]:
        """Lists of two records or more: siblings, cousins and runs."""
        parents = [box for box in self._outline.boxes.values() if len(box.kids) > 1 and box.chars]
        parents.sort(key=_repeated_text, reverse=True)
        best = parents[:_PARENTS]
        found: list[Candidate] = []
        for parent in best:
            found += self._groups(parent.kids)
        for family in self._families(parents[: _PARENTS * 2]):
            cousins = self._groups([kid for parent in family for kid in parent.kids])
            found += [candidate for candidate in cousins if not _is_a_part_of_each(candidate)]
            if any(kid.tag == "dt" for kid in family[0].kids):
                found += self._runs(family)
        for parent in best[:_PARENTS_OF_RUNS]:
            found += self._runs([parent])
            found += self._separated(parent)
        found = nlargest(_LISTS * 2, [c for c in found if len(c.records) > 1], key=promise)
        found += [wider for candidate in found[:_WIDENED] if (wider := self._widened(candidate))]
        distinct: dict[Hashable, Candidate] = {}
        for candidate in found:
            distinct.setdefault(_extent(candidate), candidate)
        return nlargest(_LISTS, distinct.values(), key=promise)

    def loners(self, terms: list[str], counts: list[Statement]) -> list[Candidate]:
        """Elements that may be a page's only record, given the query and the stated counts."""
        lines = [count.line for count in counts]
        # What holds the count is the frame around the results.
        frames = {
            box for c in counts if c.count.weight > WEAK for box in (c.box, *c.box.ancestors())
        }
        promises = {}
        for box in self._outline.boxes.values():
            if (
                box.chars > 3
                and _may_stand_alone(box)
                and box not in frames
                and self._is_data_row(box)
            ):
                promises[box] = self._promise_alone(box, lines)
        for box in nlargest(_LONERS * 10, promises, key=promises.__getitem__) if terms else ():
            text = self._outline.text(box).casefold() if box.chars < _LONGEST_LONER else ""
            promises[box] += 3 * any(term in text for term in terms)
        found = []
        for box in nlargest(_LONERS, promises, key=promises.__getitem__):
            lines_follow = _starts_lines(box)
            if box.tag != "dt" and not lines_follow:
                found.append(Candidate([box], [box], header=self._header(box)))
            heads = box.links and (box.tag == "tr" or box.tag in HEADINGS)
            if box.tag == "dt" or heads or lines_follow:
                run = self._box_of(runs_from([box.element])[0], box)
                if run.chars > box.chars or box.tag == "dt":
                    found.append(Candidate([run], [box], run=True))
        return found

    def _promise_alone(self, box: Box, lines: list[int]) -> float:
        promise = min(box.chars - box.link_chars, 80) / 50 + (0 < box.links < 16)
        promise += 0.5 * (box.tag in _LIST_ITEMS or box.tag not in BLOCKS) + 2 * any(
            0 < box.line - n < 30 for n in lines
        )
        promise += bool(box.shape & IMAGE and box.chars > 30) + 0.5 * bool(box.shape & HEADING)
        promise -= 2 * (box.chars > _LONGEST_LONER) + (box.link_chars == box.chars < 20)
        if box.tag == "tr" and len(box.kids) > 1 and self._header(box):
            promise += 3
        wrapper, names = box, box.classes or ""
        while wrapper.parent and wrapper.parent.chars == box.chars:
            wrapper = wrapper.parent
            names += f" {wrapper.classes or ''}"
        # With no siblings that have text, an element is likely the only item of a list.
        promise += wrapper is not box
        words = name_words(names) if names else ()
        promise += 1.5 * (not RESULT_WORDS.isdisjoint(words)) + (not ITEM_WORDS.isdisjoint(words))
        siblings = wrapper.parent.kids[:5] if wrapper.parent else []
        twins = sum([kid.bit == wrapper.bit and kid.shape == wrapper.shape for kid in siblings])
        return promise - 2 * (twins > 1)

    def _widened(self, candidate: Candidate) -> Candidate | None:
        """A list with every like element of its class, however differently those are wrapped."""
        first = candidate.records[0]
        named = first.parent.parent if first.tag == "tr" and first.parent else first
        if first.run or not named or "." not in named.kind:
            return None
        found = self._outline.root.element.select(named.kind + " > * > tr" * (named is not first))
        boxes = [box for box in map(self._outline.boxes.get, found) if box and box.chars]
        if len(boxes) <= len(candidate.records):
            return None
        usual, wider = usual_shape(candidate.records), []
        for box in boxes:
            inside = wider and box.start < wider[-1].end
            if not inside and likeness(box.shape, usual) >= _ALIKE and self._is_data_row(box):
                wider.append(box)
        widened = Candidate(wider, wider, header=candidate.header)
        longer = len(wider) > len(candidate.records)
        return widened if longer and not _is_a_part_of_each(widened) else None

    def _families(self, parents: list[Box]) -> list[list[Box]]:
        """Parents with one line of descent, such as the rows of a grid or the lists of groups."""
        families: defaultdict[int, list[Box]] = defaultdict(list)
        for parent in parents:
            families[self._lineage(parent)].append(parent)
        bits = {parent.bit for family in families.values() for parent in family}
        whole: defaultdict[int, list[Box]] = defaultdict(list)
        for box in self._outline.boxes.values():
            if box.bit in bits and box.kids and (lineage := self._lineage(box)) in families:
                whole[lineage].append(box)
        return [whole[lineage] for lineage in families if len(whole[lineage]) > 1][: _PARENTS // 2]

    def _lineage(self, box: Box) -> int:
        if box not in self._lineages:
            key = (self._lineage(box.parent) if box.parent else 0, box.kind)
            self._lineages[box] = self._numbers.setdefault(key, len(self._numbers) + 1)
        return self._lineages[box]

    def _groups(self, kids: list[Box]) -> Iterator[Candidate]:
        filled = [kid for kid in kids if kid.chars and kid.tag not in _NEVER_RECORDS]
        for group in _grouped(filled, lambda kid: kid.tag):
            if group[0].tag == "tr":
                group = [row for row in group if self._is_data_row(row)]
            elif group[0].tag in ("ul", "ol", "table", "tbody"):
                # Lists of one item each are too small to have been proposed as parents.
                items = self._groups([item for box in group for item in box.kids])
                yield from (candidate for candidate in items if not _is_a_part_of_each(candidate))
                if group[0].tag != "table" and all(len(box.kids) == 1 for box in group):
                    continue
            variants = [group, *(part for part in _grouped(group, _kind) if len(part) < len(group))]
            for variant in variants[:4]:
                if len(variant) > 1:
                    header = self._header(variant[0])
                    yield Candidate(variant, variant, header=header)
                    usual = usual_shape(variant)
                    alike = [box for box in variant if likeness(box.shape, usual) >= _ALIKE]
                    if 1 < len(alike) < len(variant):
                        yield Candidate(alike, alike, header=header)

    def _runs(self, parents: list[Box]) -> Iterator[Candidate]:
        kids = [
            kid
            for parent in parents
            for kid in parent.kids
            if kid.chars or kid.links or kid.shape & IMAGE
        ]
        kids = [kid for kid in kids if kid.tag not in _NEVER_RECORDS and self._is_data_row(kid)]
        total = sum(parent.chars for parent in parents)
        groups = _grouped(kids, _role) + _grouped(kids, lambda kid: kid.tag == "dt" or kid)
        groups = [g for g in groups if sum(kid.chars for kid in g) < 0.9 * total]
        groups.sort(key=lambda group: (not group[0].links, -len(group)))
        for starts in groups[:_STARTS]:
            if starts[0].tag not in BLOCKS and parents[0].tag != "pre":
                starts = [s for i, s in enumerate(starts) if not i or s.line > starts[i - 1].line]
            runs = runs_from([start.element for start in starts])
            records = [self._box_of(run, start) for run, start in zip(runs, starts, strict=True)]
            longer = sum(r.chars > s.chars for r, s in zip(records, starts, strict=True))
            if longer * 2 > len(starts) and not all(map(_is_a_group, records[:3])):
                yield Candidate(records, starts, run=True)

    def _separated(self, parent: Box) -> Iterator[Candidate]:
        tags = [kid.tag for kid in parent.kids]
        for separator in get_args(Separator):
            if tags.count(separator[:2]) >= 2:
                runs = runs_between(parent.element, separator)
                records = [self._box_of(run, parent.kids[0]) for run in runs]
                yield Candidate(records, [parent], separator=separator)

    def _box_of(self, run: Run, first: Box) -> Box:
        """A box for a run. Its text is put at the end of the outline's, where no line is read."""
        outline, box = self._outline, Box()
        box.element, box.tag, box.classes = first.element, first.tag, first.classes
        box.parent, box.bit, box.href = first.parent, first.bit, None
        box.chars = box.link_chars = box.links = box.size = box.shape = 0
        box.run, box.kids, box.start = run, [], len(outline.parts)
        for node in run:
            if type(node) is Text:
                outline.parts.append(node.data)
                box.chars += len(node.data.strip())
            elif type(node) is Element and (kid := outline.boxes.get(node)):
                outline.parts += outline.parts[kid.start : kid.end]
                box.kids.append(kid)
                box.chars += kid.chars
                box.link_chars += kid.link_chars
                box.links += kid.links
                box.size += kid.size
                box.shape |= kid.shape | kid.bit
                box.href = box.href or kid.href
        box.end, box.line = len(outline.parts), box.kids[0].line if box.kids else first.line
        return box

    def _is_data_row(self, row: Box) -> bool:
        if row.tag != "tr":
            return True
        header = self._header(row)
        if header and row.line <= self._outline.boxes.get(header, row).line:
            return False
        return any(cell.tag == "td" for cell in row.kids)

    def _header(self, row: Box) -> Element | None:
        table = row.parent.parent if row.tag == "tr" and row.parent else None
        if table and table not in self._headers:
            self._headers[table] = header_row(table.element)
        return self._headers[table] if table else None


def _is_a_part_of_each(candidate: Candidate) -> bool:
    """Whether each member is alone in a parent that has more: those parents are the records."""
    records = candidate.records
    parents = {box.parent for box in records if box.parent}
    more = sum([box.chars for box in parents]) > 1.05 * sum([box.chars for box in records])
    return more and len(parents) > 0.9 * len(records)


def _is_a_group(run: Box) -> bool:
    """Whether a run is a plain heading over a list of items that each have a link and more."""
    if len(run.kids) != 2 or run.kids[0].links or run.kids[1].tag not in ("ul", "ol"):
        return False
    return all(item.links and item.chars > 1.5 * item.link_chars for item in run.kids[1].kids)


def _starts_lines(box: Box) -> bool:
    """Whether a link, or bold text, may begin a record that is only lines between breaks."""
    if box.tag in BLOCKS or not (box.links or box.tag == "b") or not box.parent:
        return False
    siblings = box.parent.kids
    if box.parent.tag not in BLOCKS or len(siblings) > 30:
        return False
    at = siblings.index(box)
    opens_a_line = at == 0 or siblings[at - 1].tag in BLOCKS
    return opens_a_line and any(kid.tag == "br" for kid in siblings[at + 1 : at + 4])


def _may_stand_alone(box: Box) -> bool:
    """Of nested blocks with one text, take the innermost: the others may be the list around it."""
    if box.tag not in BLOCKS:
        return (box.tag == "a" and box.size > 2) or _starts_lines(box)
    if box.tag in _NEVER_RECORDS or box.tag in _NEVER_ALONE or not box.parent:
        return False
    if box.tag in _LIST_ITEMS:
        inner = box.kids[0] if box.tag == "tr" and len(box.kids) == 1 else None
        return not (inner and any(kid.tag == "table" for kid in inner.kids))
    if box.tag == "dl":
        return [kid.tag for kid in box.kids].count("dt") > 1
    if box.parent.chars == box.chars and box.parent.tag in ("li", "article"):
        return False
    for kid in box.kids:
        if kid.chars == box.chars and kid.tag in BLOCKS and not box.shape & ~kid.shape & IMAGE:
            return box.tag == "table" and sum([row.chars > 0 for row in kid.kids]) > 1
    return bool(box.links or box.classes or box.tag == "p" or box.size > 2)


def _grouped(boxes: list[Box], key: Callable[[Box], Hashable]) -> list[list[Box]]:
    """The groups of two or more, the one with most text first."""
    groups: defaultdict[Hashable, list[Box]] = defaultdict(list)
    for box in boxes:
        groups[key(box)].append(box)
    several = [group for group in groups.values() if len(group) > 1]
    return sorted(several, key=lambda group: -sum([box.chars for box in group]))


def _kind(box: Box) -> Hashable:
    return len(box.kids) if box.tag == "tr" else box.kind


def _role(box: Box) -> Hashable:
    """What tells the first of a record's siblings from the others."""
    first = box.kids[0] if box.kids and box.tag != "a" and box.tag not in HEADINGS else None
    cells = (len(box.kids), first and first.chars > 0) if box.tag == "tr" else None
    return box.kind, box.links > 0, cells or (first and box.tag in ("font", "p") and first.tag)


def _repeated_text(parent: Box) -> float:
    """The text in a parent beyond that of its biggest child, with links counted at half."""
    beyond = parent.chars - max([kid.chars for kid in parent.kids])
    return beyond * (1 - parent.link_chars / parent.chars / 2)


def promise(candidate: Candidate) -> float:
    """A first guess at a list's worth, by its text."""
    records = candidate.records
    texts = [box.chars - box.link_chars / 2 for box in records]
    linked = sum([box.links > 0 for box in records]) / len(records)
    return (sum(texts) - max(texts)) * (0.5 + linked) * sqrt(min(len(records), 10))


def _extent(candidate: Candidate) -> Hashable:
    return tuple([(box.line, box.chars) for box in candidate.records])
