"""The ways in which a page may set out a list. Most candidates are wrong, and all are cheap."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import get_args

import msgspec

from tsurube.html import BLOCKS, Element
from tsurube.records.boxes import IMAGE, Box, likeness, usual_shape
from tsurube.records.markup import HEADINGS, LIST_TAGS
from tsurube.records.outline import Outline
from tsurube.rules.rule import Separator
from tsurube.rules.runs import runs_between, runs_from
from tsurube.rules.tables import header_row

# How many kinds of element are tried as the start of a run.
_STARTS = 4
_ROWS_TO_A_RECORD = 40
_LONGEST_LABEL = 24
# Below this likeness to the usual shape, a sibling may be an advert, a heading or a pager.
_ALIKE = 0.4
NEVER_RECORDS = frozenset({"br", "hr", "thead", "tfoot", "button", "label", "th", "nav", "img"})


class Candidate(msgspec.Struct, frozen=True, eq=False):
    """A possible list of records."""

    records: list[Box]
    anchors: list[Box]
    """What a selector must match: the records, the starts of runs, or a separated container."""
    run: bool = False
    separator: Separator | None = None
    header: Element | None = None
    opens: str | None = None

    @property
    def extent(self) -> Hashable:
        """Equal for candidates that cover the same texts, whatever wraps them."""
        return tuple([(box.line, box.chars) for box in self.records])

    @property
    def repeated_text(self) -> float:
        """The text beyond that of the longest record."""
        texts = [box.weight for box in self.records]
        return sum(texts) - max(texts)


def cousins(outline: Outline, family: list[Box]) -> Iterator[Candidate]:
    """Lists that are spread over several like parents."""
    groups = siblings(outline, [kid for parent in family for kid in parent.kids])
    yield from (candidate for candidate in groups if not _is_a_part_of_each(candidate))
    if any(kid.tag == "dt" for kid in family[0].kids):
        yield from _runs(outline, family)


def stretches(outline: Outline, parent: Box) -> Iterator[Candidate]:
    """Lists whose records are each several of a parent's children."""
    yield from _runs(outline, [parent])
    yield from _labelled_runs(outline, parent)
    yield from _separated(outline, parent)


def siblings(outline: Outline, kids: Sequence[Box]) -> Iterator[Candidate]:
    """Lists of like elements, with and without those that are a little unlike the rest."""
    filled = [kid for kid in kids if kid.chars and kid.tag not in NEVER_RECORDS]
    for group in _grouped(filled, lambda kid: kid.tag):
        if group[0].tag == "tr" or outline.header_over(group[-1]):
            group = _without_bands([row for row in group if outline.may_be_a_record(row)])
        elif group[0].tag in LIST_TAGS:
            # Lists of one item each are too small to have been proposed as parents.
            items = siblings(outline, [item for box in group for item in box.kids])
            yield from (candidate for candidate in items if not _is_a_part_of_each(candidate))
            if all(map(_is_only_a_wrapper, group)):
                continue
        variants = [group, *(part for part in _grouped(group, _kind) if len(part) < len(group))]
        for variant in variants[:4]:
            if len(variant) > 1 and not _runs_on(variant):
                header = outline.header_over(variant[0])
                yield Candidate(variant, variant, header=header)
                usual = usual_shape(variant)
                alike = [box for box in variant if box.shape == usual or _fits(box, usual)]
                if 1 < len(alike) < len(variant) and not _runs_on(alike):
                    yield Candidate(alike, alike, header=header)


def _runs(outline: Outline, parents: list[Box]) -> Iterator[Candidate]:
    kids = [
        kid
        for parent in parents
        for kid in parent.kids
        if kid.chars or kid.links or kid.shape & IMAGE
    ]
    kids = [kid for kid in kids if kid.tag not in NEVER_RECORDS and outline.may_be_a_record(kid)]
    total = sum(parent.chars for parent in parents)
    groups = _grouped(kids, _role) + _grouped(kids, lambda kid: kid.tag == "dt" or kid)
    groups = [g for g in groups if sum(kid.chars for kid in g) < 0.9 * total]
    groups.sort(key=lambda group: (not group[0].links, -len(group)))
    for starts in groups[:_STARTS]:
        if starts[0].tag not in BLOCKS and parents[0].tag != "pre":
            starts = [s for i, s in enumerate(starts) if not i or s.line > starts[i - 1].line]
        records = runs_at(outline, starts)
        longer = sum(r.chars > s.chars for r, s in zip(records, starts, strict=True))
        if longer * 2 > len(starts) and not all(map(_is_a_group, records[:3])):
            yield Candidate(records, starts, run=True)


def _labelled_runs(outline: Outline, parent: Box) -> Iterator[Candidate]:
    """Rows of a label and a value, where each return of the first label starts a record."""
    rows = [kid for kid in parent.kids if kid.chars]
    labels = [_label_of(outline, row) for row in rows[:_ROWS_TO_A_RECORD]]
    at = next((i for i, label in enumerate(labels) if label and label in labels[i + 2 :]), None)
    if at is None or len({label for label in labels if label and labels.count(label) > 1}) < 2:
        return
    opens = labels[at]
    starts = [row for row in rows if row.tag == rows[at].tag and _label_of(outline, row) == opens]
    yield Candidate(runs_at(outline, starts), starts, run=True, opens=opens)


def runs_at(outline: Outline, starts: list[Box]) -> list[Box]:
    """A box for each start with the siblings that follow it."""
    runs = runs_from([start.element for start in starts])
    return [outline.box_of(run, start) for run, start in zip(runs, starts, strict=True)]


def _label_of(outline: Outline, row: Box) -> str | None:
    if row.tag not in ("tr", "dt") or (row.tag == "tr" and len(row.kids) != 2):
        return None
    cell = row.kids[0] if row.tag == "tr" else row
    return None if cell.links or cell.chars > _LONGEST_LABEL else outline.text(cell)


def _separated(outline: Outline, parent: Box) -> Iterator[Candidate]:
    tags = [kid.tag for kid in parent.kids]
    for separator in get_args(Separator):
        if tags.count(separator[:2]) >= 2:
            runs = runs_between(parent.element, separator)
            records = [outline.box_of(run, parent.kids[0]) for run in runs]
            yield Candidate(records, [parent], separator=separator)


def widened(outline: Outline, candidate: Candidate) -> Candidate | None:
    """A list with every like element of its class, however differently those are wrapped."""
    first = candidate.records[0]
    named = first.parent.parent if first.tag == "tr" and first.parent else first
    if first.run or not named or "." not in named.kind:
        return None
    found = outline.root.element.select(named.kind + " > * > tr" * (named is not first))
    boxes = [box for box in map(outline.boxes.get, found) if box and box.chars]
    if len(boxes) <= len(candidate.records):
        return None
    usual = usual_shape(candidate.records)
    wider: list[Box] = []
    for box in boxes:
        inside = wider and box.start < wider[-1].end
        if not inside and likeness(box.shape, usual) >= _ALIKE and outline.may_be_a_record(box):
            wider.append(box)
    whole = Candidate(wider, wider, header=candidate.header)
    return whole if len(wider) > len(candidate.records) and not _is_a_part_of_each(whole) else None


def reaches_down(row: Box) -> bool:
    """Whether a cell of a row spans the next row too."""
    spans = (cell.element.attr("rowspan") for cell in row.kids) if row.tag == "tr" else ()
    return any(span not in (None, "", "1") for span in spans)


def _runs_on(rows: list[Box]) -> bool:
    """Whether rows are only the first of each record: they reach into rows that have more of it."""
    if not (rows[0].parent and all(map(reaches_down, rows[:3]))):
        return False
    kids = rows[0].parent.kids
    below = [after for row, after in pairwise(kids) if row in rows[:3]]
    return all(row.chars and row not in rows[:4] for row in below)


def _without_bands(rows: list[Box]) -> list[Box]:
    """Among rows of several cells, one cell across the table is a heading or a pager."""
    kept = [row for row in rows if len(row.kids) != 1 or not row.kids[0].element.attr("colspan")]
    return kept if len(kept) * 2 > len(rows) else rows


def _is_only_a_wrapper(box: Box) -> bool:
    """A table with a header holds records, and so does a list of one item."""
    return header_row(box.element) is not None if box.tag == "table" else len(box.kids) == 1


def _fits(box: Box, usual: int) -> bool:
    """Whether a sibling has about the usual shape, or is a linked record that lacks much of it."""
    only_lacks = box.links == 1 and box.shape | usual == usual and box.tag != "tr"
    return only_lacks or likeness(box.shape, usual) >= _ALIKE


def _is_a_part_of_each(candidate: Candidate) -> bool:
    """Whether each member is alone in a parent that has more: those parents are the records."""
    records = candidate.records
    parents = {box.parent for box in records if box.parent}
    more = sum([box.chars for box in parents]) > 1.05 * sum([box.chars for box in records])
    return more and not candidate.header and len(parents) > 0.9 * len(records)


def _is_a_group(run: Box) -> bool:
    """Whether a run is a plain heading over a list of items that each have a link and more."""
    kids = [kid for kid in run.kids if kid.chars]
    if len(kids) != 2 or kids[0].links:
        return False
    if kids[1].tag not in ("ul", "ol"):
        return kids[1].tag == "table" and _is_only_a_wrapper(kids[1])
    return all(item.links and item.chars > 1.5 * item.link_chars for item in kids[1].kids)


def _grouped(boxes: list[Box], key: Callable[[Box], Hashable]) -> list[list[Box]]:
    """The groups of two or more, the one with most text first."""
    groups: defaultdict[Hashable, list[Box]] = defaultdict(list)
    for box in boxes:
        groups[key(box)].append(box)
    several = [group for group in groups.values() if len(group) > 1]
    if len(several) > 1:
        several.sort(key=lambda group: -sum([box.chars for box in group]))
    return several


def _kind(box: Box) -> Hashable:
    return len(box.kids) if box.tag == "tr" else box.kind


def _role(box: Box) -> Hashable:
    """What tells the first of a record's siblings from the others."""
    first = box.kids[0] if box.kids and box.tag != "a" and box.tag not in HEADINGS else None
    cells = (len(box.kids), first and first.chars > 0) if box.tag == "tr" else None
    return box.kind, box.links > 0, cells or (first and box.tag in ("font", "p") and first.tag)
