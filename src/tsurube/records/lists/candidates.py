"""The ways in which a page may set out a list. Most candidates are wrong, and all are cheap."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import get_args

import msgspec

from tsurube.html import BLOCKS, Element, text
from tsurube.html.markup import HEADINGS, LIST_TAGS
from tsurube.records.lists.boxes import (
    IMAGE,
    Box,
    likeness,
    link_pattern,
    usual_pattern,
    usual_shape,
)
from tsurube.records.lists.outline import Outline
from tsurube.rules.rule import Separator
from tsurube.rules.runs import runs_between, runs_from
from tsurube.rules.tables import header_row

# How many kinds of element are tried as the start of a run.
_STARTS = 4
_ROWS_TO_A_RECORD = 40
_LONGEST_LABEL = 24
_NUMBERED = re.compile(r"([^\W\d]\D*?) ?\d+(?: ?(?:/|\w+) ?\d+)?\W?")
# Below this likeness to the usual shape, a sibling may be an advert, a heading or a pager.
ALIKE = 0.4
# Among more siblings than this, nearly all of one shape, no record is a run of several.
_PLAINLY_A_LIST = 8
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
    joined: Sequence[Box] = ()
    """Those of the records that stand apart from the others, in markup of their own."""

    @property
    def extent(self) -> Hashable:
        """Equal for candidates that cover the same texts, whatever wraps them."""
        records = self.records
        return len(records), records[0].line, records[-1].line, sum([b.chars for b in records])

    @property
    def repeated_text(self) -> float:
        """The text beyond that of the longest record, with links counted at half."""
        texts = [box.chars - box.link_chars / 2 for box in self.records]
        return sum(texts) - max(texts)

    @property
    def span(self) -> range:
        """The outline's pieces of text from the first record to the end of the last."""
        first, last = self.records[0], self.records[-1]
        if not first.run:
            return range(first.start, last.end)
        if first.kids and last.kids:
            return range(first.kids[0].start, last.kids[-1].end)
        return range(self.anchors[0].start, self.anchors[-1].end)

    def holds(self, box: Box) -> bool:
        """Whether a box is one of the records, or inside one."""
        if box.start not in self.span:
            return False
        around = {box, *box.ancestors()}
        if not self.records[0].run:
            return not around.isdisjoint(self.records)
        return any(not around.isdisjoint(record.kids) for record in self.records)


def siblings(outline: Outline, kids: Sequence[Box]) -> Iterator[Candidate]:
    """Lists of like elements, with and without those that are a little unlike the rest."""
    filled = [kid for kid in kids if kid.chars and kid.tag not in NEVER_RECORDS]
    for group in _grouped(filled, attrgetter("tag")):
        is_rows = group[0].tag == "tr"
        if is_rows or outline.header_over(group[-1]):
            rows = [row for row in group if outline.may_be_a_record(row)]
            group = _without_bands(rows)
        elif group[0].tag in LIST_TAGS:
            # Lists of one item each are too small to have been proposed as parents.
            items = siblings(outline, [item for box in group for item in box.kids])
            yield from (candidate for candidate in items if not is_a_part_of_each(candidate))
            if all(map(_is_only_a_wrapper, group)):
                continue
        elif group[0].tag == "section" and _are_headed_groups(group[:3]):
            continue
        parts = _grouped(group, _cell_count if is_rows else attrgetter("kind"))
        for some in [group, *[part for part in parts[:3] if _stands_out(part, group)]]:
            for variant in _with_and_without_odd_ones(some) if len(some) > 1 else ():
                if len(variant) > 1 and not _runs_on(variant):
                    yield Candidate(variant, variant, header=outline.header_over(variant[0]))


def cousins(outline: Outline, family: list[Box]) -> Iterator[Candidate]:
    """Lists that are spread over several like parents."""
    groups = siblings(outline, [kid for parent in family for kid in parent.kids])
    yield from (candidate for candidate in groups if not is_a_part_of_each(candidate))
    if any(kid.tag == "dt" for kid in family[0].kids):
        yield from _runs(outline, family)


def stretches(outline: Outline, parent: Box) -> Iterator[Candidate]:
    """Lists whose records are each several of a parent's children."""
    yield from _labelled_runs(outline, parent)
    kids = parent.kids
    middle = kids[len(kids) // 2]
    same = sum([kid.shape == middle.shape and kid.bit == middle.bit for kid in kids])
    is_bare = sum([kid.chars for kid in kids]) == parent.chars
    if not (is_bare and same > _PLAINLY_A_LIST and same > 0.8 * len(kids)):
        yield from _runs(outline, [parent])
        yield from _separated(outline, parent)


def runs_at(outline: Outline, starts: list[Box]) -> list[Box]:
    """A box for each start with the siblings that follow it."""
    return outline.run_boxes(runs_from([start.element for start in starts]), starts)


def reaches_down(row: Box) -> bool:
    """Whether a cell of a row spans the next row too."""
    if row.tag != "tr":
        return False
    return any(cell.element.attr("rowspan") not in (None, "", "1") for cell in row.kids)


def is_a_part_of_each(candidate: Candidate) -> bool:
    """Whether each member is alone in a parent that has more: those parents are the records."""
    records = candidate.records
    parents = {box.parent for box in records if box.parent}
    if candidate.header or len(parents) <= 0.9 * len(records):
        return False
    return sum([box.chars for box in parents]) > 1.05 * sum([box.chars for box in records])


def lacks_only_a_link(box: Box, usual: int, usual_chars: int) -> bool:
    """Whether a box with no link is otherwise like the records, as one that is withdrawn is."""
    return not box.links and box.chars * 3 > usual_chars and likeness(box.shape, usual) >= 0.5


def _stands_out(part: list[Box], group: list[Box]) -> bool:
    """Whether the siblings of one class may be a list without the others. Stripes may not."""
    if len(part) == len(group):
        return False
    usual, kind = usual_shape(part), part[0].kind
    others = [box for box in group[:_ROWS_TO_A_RECORD] if box.kind != kind]
    return sum([box.shape == usual for box in others]) * 3 < len(group[:_ROWS_TO_A_RECORD])


def _is_several_records(run: Box) -> bool:
    """Whether the parts of a run are rich, built alike and link to different pages."""
    first, *others = [kid for kid in run.kids if kid.chars] or [run]
    return first.size > 4 and any(
        kid.tag == first.tag and kid.href != first.href and likeness(kid.shape, first.shape) > 0.8
        for kid in others
    )


def _with_and_without_odd_ones(boxes: list[Box]) -> Iterator[list[Box]]:
    """Some siblings; then without the odd ones; then without those that link elsewhere."""
    yield boxes
    usual = usual_shape(boxes)
    odd = {box for box in boxes if box.shape != usual and not _fits(box, usual)}
    if odd:
        model = next(box for box in boxes if box.shape == usual)
        odd = {box for box in odd if not _opens_alike(box, model)}
    if odd:
        yield [box for box in boxes if box not in odd]
    if len(boxes) > 2:
        # A heading or a pager in the records' own markup is at one end of the list.
        middle = boxes[len(boxes) // 2].chars
        ends = [
            b
            for b in (boxes[0], boxes[-1])
            if likeness(b.shape, usual) < 0.75 or b.chars * 2 < middle
        ]
        if pattern := usual_pattern(boxes):
            strangers = {box for box in (*odd, *ends) if link_pattern(box.href) != pattern}
        else:
            strangers = {box for box in ends if box.chars * 4 < middle}
        strangers = {box for box in strangers if not lacks_only_a_link(box, usual, middle)}
        if strangers and strangers != odd:
            yield [box for box in boxes if box not in strangers]


def _runs(outline: Outline, parents: list[Box]) -> Iterator[Candidate]:
    kids = [
        kid
        for parent in parents
        for kid in parent.kids
        if (kid.chars or kid.links or kid.shape & IMAGE) and kid.tag not in NEVER_RECORDS
    ]
    kids = [kid for kid in kids if outline.may_be_a_record(kid)]
    total = sum([parent.chars for parent in parents])
    terms = [kid for kid in kids if kid.tag == "dt"]
    groups = _grouped(kids, _role) + ([terms] if len(terms) > 1 else [])
    groups = [group for group in groups if sum([kid.chars for kid in group]) < 0.9 * total]
    groups.sort(key=lambda group: (not group[0].links, -len(group)))
    for starts in groups[:_STARTS]:
        if starts[0].tag not in BLOCKS and parents[0].tag != "pre":
            starts = [s for i, s in enumerate(starts) if not i or s.line > starts[i - 1].line]
        records = runs_at(outline, starts)
        longer = sum([r.chars > s.chars for r, s in zip(records, starts, strict=True)])
        if longer * 2 <= len(starts) or all(map(_is_several_records, records[:3])):
            continue
        # A heading opens what follows it, so it can't be the tail of a table or a list.
        ends_in_a_heading = records[0].kids and records[0].kids[-1].tag in HEADINGS
        if starts[0].tag in LIST_TAGS and ends_in_a_heading:
            continue
        if not all(map(_is_a_group, records[:3])):
            yield Candidate(records, starts, run=True)


def _labelled_runs(outline: Outline, parent: Box) -> Iterator[Candidate]:
    """Each return of the first label starts a record: "Title:" among details, or "Record 2"."""
    rows = [kid for kid in parent.kids if kid.chars]
    labels = [_label_of(outline, row) for row in rows[:_ROWS_TO_A_RECORD]]
    at = next((i for i, label in enumerate(labels) if label and label in labels[i + 2 :]), None)
    if at is None:
        return
    opens = labels[at]
    is_numbered = not _is_a_pair(rows[at])
    if not is_numbered and len({one for one in labels if one and labels.count(one) > 1}) < 2:
        return
    starts = [row for row in rows if row.tag == rows[at].tag and _label_of(outline, row) == opens]
    yield Candidate(runs_at(outline, starts), starts, run=True, opens=opens)


def _is_a_pair(row: Box) -> bool:
    return row.tag == "dt" or (row.tag == "tr" and len(row.kids) == 2)


def _label_of(outline: Outline, row: Box) -> str | None:
    cell = row.kids[0] if row.tag == "tr" and _is_a_pair(row) else row
    if cell.links or cell.chars > _LONGEST_LABEL or row.tag not in BLOCKS:
        return None
    if not _is_a_pair(row):
        numbered = _NUMBERED.fullmatch(outline.text(row))
        return numbered[1] if numbered else None
    if row.copied and cell is not row:  # Its kids are a sibling's.
        label = text(row.element.select_one("td, th") or row.element)
    else:
        label = outline.text(cell)
    return label if any(map(str.isalpha, label)) else None


def _separated(outline: Outline, parent: Box) -> Iterator[Candidate]:
    tags = [kid.tag for kid in parent.kids]
    for separator in get_args(Separator):
        if tags.count(separator[:2]) >= 2 and (runs := runs_between(parent.element, separator)):
            records = outline.run_boxes(runs, [parent.kids[0]] * len(runs))
            yield Candidate(records, [parent], separator=separator)


def _runs_on(rows: list[Box]) -> bool:
    """Whether rows are only the first of each record: they reach into rows that have more of it."""
    if not (rows[0].parent and any(map(reaches_down, rows[:3]))):
        return False
    kids = rows[0].parent.kids
    below = [after for row, after in pairwise(kids) if row in rows[:3] and reaches_down(row)]
    return all(row.chars and row not in rows[:4] for row in below)


def _without_bands(rows: list[Box]) -> list[Box]:
    """Leave out the few rows of one wide cell: they hold a group's heading or a pager."""
    kept = [row for row in rows if len(row.kids) != 1 or not row.kids[0].element.attr("colspan")]
    return kept if len(kept) * 2 > len(rows) else rows


def _is_only_a_wrapper(box: Box) -> bool:
    """A table with a header holds records, and so does a list of one item."""
    return header_row(box.element) is not None if box.tag == "table" else len(box.kids) == 1


def _fits(box: Box, usual: int) -> bool:
    """Whether a sibling has about the usual shape, or is a linked record that lacks much of it."""
    only_lacks = box.links == 1 and box.shape | usual == usual and box.tag != "tr"
    return only_lacks or likeness(box.shape, usual) >= ALIKE


def _opens_alike(box: Box, model: Box) -> bool:
    """Whether a sibling begins as a record does and links to a like page. The rest may differ."""
    if not (box.kids and model.kids and box.kind == model.kind and box.tag != "tr"):
        return False
    first, usual = box.kids[0], model.kids[0]
    pattern = link_pattern(model.href)
    is_alike = first.bit == usual.bit and first.shape == usual.shape
    return is_alike and bool(pattern) and link_pattern(box.href) == pattern


def _are_headed_groups(sections: list[Box]) -> bool:
    """Whether each section is a plain heading over records, all built alike. Those are the list."""
    if not all(box.kids and box.kids[0].tag in HEADINGS for box in sections):
        return False
    items = [kid for box in sections for kid in box.kids[1:]]
    return (
        len(items) > len(sections)
        and not any(box.kids[0].links for box in sections)
        and len({(item.kind, item.shape) for item in items}) == 1
        and all(item.links and item.size > 2 for item in items)
    )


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


def _cell_count(row: Box) -> int:
    return len(row.kids)


def _role(box: Box) -> Hashable:
    """What tells the first of a record's siblings from the others."""
    first = box.kids[0] if box.kids and box.tag != "a" and box.tag not in HEADINGS else None
    cells = (len(box.kids), first and first.chars > 0) if box.tag == "tr" else None
    return box.kind, box.links > 0, cells or (first and box.tag in ("font", "p") and first.tag)
