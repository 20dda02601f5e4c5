"""Propose lists whose records are each one element: like siblings, and like cousins."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from tsurube.html.markup import HEADINGS, LIST_TAGS
from tsurube.records.lists.boxes import (
    Box,
    likeness,
    link_pattern,
    usual_pattern,
    usual_shape,
)
from tsurube.records.lists.candidates import (
    ALIKE,
    NEVER_RECORDS,
    Candidate,
    grouped,
    is_only_a_wrapper,
)
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.stretches import runs_in

_STRIPES_COMPARED = 40


def siblings(outline: Outline, kids: Sequence[Box]) -> Iterator[Candidate]:
    """Lists of like elements, with and without those that are a little unlike the rest."""
    filled = [kid for kid in kids if kid.chars and kid.tag not in NEVER_RECORDS]
    for group in grouped(filled, attrgetter("tag")):
        is_rows, flaws = group[0].tag == "tr", []
        if is_rows or outline.header_over(group[-1]):
            group = _without_bands([row for row in group if outline.may_be_a_record(row)])
        elif group[0].tag in LIST_TAGS:
            # Lists of one item each are too small to have been proposed as parents.
            yield from siblings(outline, [item for box in group for item in box.kids])
            if all(map(is_only_a_wrapper, group)):
                flaws.append("wrappers of lists")
        elif group[0].tag == "section" and _are_headed_groups(group[:3]):
            flaws.append("headed groups")
        if len(group) > 1:
            yield from _lists_among(outline, group, flaws)
            for part in grouped(group, _cell_count if is_rows else attrgetter("kind"))[:3]:
                if len(part) < len(group):
                    stripes = ["stripes"] if _are_stripes(part, group) else []
                    yield from _lists_among(outline, part, flaws + stripes)


def _lists_among(outline: Outline, boxes: list[Box], flaws: list[str]) -> Iterator[Candidate]:
    for records in _with_and_without_odd_ones(boxes):
        if len(records) > 1:
            yield plain_list(outline, records, flaws)


def plain_list(outline: Outline, records: list[Box], flaws: Sequence[str] = ()) -> Candidate:
    """Some like elements as a list."""
    header = outline.header_over(records[0])
    if records[0].tag == "tr" and _runs_on(records):
        flaws = [*flaws, "rows that run on"]
    if header is None and _is_a_part_of_each(records):
        flaws = [*flaws, "a part of each"]
    return Candidate(records, header=header, flaws=flaws)


def cousins(outline: Outline, family: list[Box]) -> Iterator[Candidate]:
    """Lists that are spread over several like parents."""
    yield from siblings(outline, [kid for parent in family for kid in parent.kids])
    if any(kid.tag == "dt" for kid in family[0].kids):
        yield from runs_in(outline, family)


def reaches_down(row: Box) -> bool:
    """Whether a cell of a row spans the next row too."""
    if row.tag != "tr":
        return False
    return any(cell.element.attr("rowspan") not in (None, "", "1") for cell in row.kids)


def _is_a_part_of_each(records: list[Box]) -> bool:
    """Whether each member is alone in a parent that has more: those parents are the records."""
    if records[0].parent is records[-1].parent:
        return False
    parents = {box.parent for box in records if box.parent}
    if len(parents) <= 0.9 * len(records):
        return False
    return sum([box.chars for box in parents]) > 1.05 * sum([box.chars for box in records])


def lacks_only_a_link(box: Box, usual: int, usual_chars: int) -> bool:
    """Whether a box with no link is otherwise like the records, as one that is withdrawn is."""
    return not box.links and box.chars * 3 > usual_chars and likeness(box.shape, usual) >= 0.5


def _are_stripes(part: list[Box], group: list[Box]) -> bool:
    """Whether the siblings of one class are every other one, or built as many others are."""
    if len(part) > 2 and part[:4] in (group[0:8:2], group[1:8:2]):
        return True
    usual, kind, first = usual_shape(part), part[0].kind, group[:_STRIPES_COMPARED]
    return sum([box.shape == usual for box in first if box.kind != kind]) * 3 >= len(first)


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
        if not (odd or ends):
            return
        if links := usual_pattern(boxes):
            strangers = {box for box in (*odd, *ends) if link_pattern(box.href) != links}
        else:
            strangers = {box for box in ends if box.chars * 4 < middle}
        strangers = {box for box in strangers if not lacks_only_a_link(box, usual, middle)}
        if strangers and strangers != odd:
            yield [box for box in boxes if box not in strangers]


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


def _fits(box: Box, usual: int) -> bool:
    """Whether a sibling has about the usual shape, or is a linked record that lacks much of it."""
    only_lacks = box.links == 1 and box.shape | usual == usual and box.tag != "tr"
    return only_lacks or likeness(box.shape, usual) >= ALIKE


def _opens_alike(box: Box, model: Box) -> bool:
    """Whether a sibling begins as a record does and links to a like page. The rest may differ."""
    if not (box.kids and model.kids and box.kind == model.kind and box.tag != "tr"):
        return False
    first, usual = box.kids[0], model.kids[0]
    links = link_pattern(model.href)
    is_alike = first.bit == usual.bit and first.shape == usual.shape
    return is_alike and bool(links) and link_pattern(box.href) == links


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


def _cell_count(row: Box) -> int:
    return len(row.kids)
