"""The ways in which a page may set out a list. Most candidates are wrong, and all are cheap.

What is noticed against a candidate on the way is its *flaw*, which the scorer weighs as any sign.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from math import sqrt
from operator import attrgetter
from typing import get_args

from tsurube.html import BLOCKS, Element, text
from tsurube.html.markup import HEADINGS, LIST_TAGS
from tsurube.patterns import pattern
from tsurube.records.lists.boxes import (
    IMAGE,
    TWINS,
    Box,
    likeness,
    link_pattern,
    share,
    spread,
    usual_pattern,
    usual_shape,
)
from tsurube.records.lists.outline import Outline
from tsurube.rules.header_rows import header_row
from tsurube.rules.rule import Separator
from tsurube.rules.runs import runs_between, runs_from

# How many kinds of element are tried as the start of a run.
_STARTS = 4
_ROWS_TO_A_RECORD = 40
_LONGEST_LABEL = 24
_NUMBERED = pattern(r"([^\W\d]\D*?) ?\d+(?: ?(?:/|\w+) ?\d+)?\W?")
# Below this likeness to the usual shape, a sibling may be an advert, a heading or a pager.
ALIKE = 0.4
# Among more siblings than this, nearly all of one shape, no record is a run of several.
_PLAINLY_A_LIST = 8
# A list gains no promise by having more records than this. Links multiply it by up to this.
MANY, LINKED = 10, 1.5
NEVER_RECORDS = frozenset({"br", "hr", "thead", "tfoot", "button", "label", "th", "nav", "img"})


class Candidate:
    """A possible list of records.

    `anchors` are what a selector must match, if not the records: the starts of runs, or a separated
    container. `joined` are those of the records that stand apart from the others.
    """

    def __init__(
        self,
        records: list[Box],
        anchors: list[Box] | None = None,
        *,
        separator: Separator | None = None,
        header: Element | None = None,
        opens: str | None = None,
        joined: Sequence[Box] = (),
        flaws: Sequence[str] = (),
    ) -> None:
        self.records, self.anchors = records, anchors or records
        self.run = anchors is not None and separator is None
        self.separator, self.header, self.opens = separator, header, opens
        self.joined, self.flaws = joined, flaws
        chars = link_chars = linked = 0
        text = longest = 0.0
        for box in records:
            chars += box.chars
            link_chars += box.link_chars
            linked += box.links > 0
            text += (own := box.chars - box.link_chars / 2)
            if own > longest:
                longest = own
        self.chars, self.link_chars, self.linked = chars, link_chars, linked
        self.repeated_text = text - longest
        """The text beyond that of the longest record, with links counted at half."""
        factor = (LINKED - 1 + linked / len(records)) * sqrt(min(len(records), MANY))
        self.promise = self.repeated_text * factor / (1 + len(flaws))
        """A first guess at the list's worth."""
        first, last = records[0], records[-1]
        if first.run and first.kids and last.kids:
            first, last = first.kids[0], last.kids[-1]
        elif first.run:
            first, last = self.anchors[0], self.anchors[-1]
        self.span = range(first.start, last.end)
        """The outline's pieces of text from the first record to the end of the last."""

    def __len__(self) -> int:
        return len(self.records)

    def only(self, places: Sequence[int]) -> "Candidate":
        """The list with just some of its records. It must have no separator."""
        records = [self.records[at] for at in places]
        return Candidate(
            records,
            [self.anchors[at] for at in places] if self.run else None,
            header=self.header,
            opens=self.opens,
            joined=[box for box in self.joined if box in records],
            flaws=self.flaws,
        )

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
        is_rows, flaws = group[0].tag == "tr", []
        if is_rows or outline.header_over(group[-1]):
            group = _without_bands([row for row in group if outline.may_be_a_record(row)])
        elif group[0].tag in LIST_TAGS:
            # Lists of one item each are too small to have been proposed as parents.
            yield from siblings(outline, [item for box in group for item in box.kids])
            if all(map(_is_only_a_wrapper, group)):
                flaws.append("wrappers of lists")
        elif group[0].tag == "section" and _are_headed_groups(group[:3]):
            flaws.append("headed groups")
        if len(group) > 1:
            yield from _lists_among(outline, group, flaws)
            for part in _grouped(group, _cell_count if is_rows else attrgetter("kind"))[:3]:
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
    usual, kind, first = usual_shape(part), part[0].kind, group[:_ROWS_TO_A_RECORD]
    return sum([box.shape == usual for box in first if box.kind != kind]) * 3 >= len(first)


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
        if not (odd or ends):
            return
        if links := usual_pattern(boxes):
            strangers = {box for box in (*odd, *ends) if link_pattern(box.href) != links}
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
    if terms:  # A definition follows its term, and so starts nothing.
        kids = [kid for kid in kids if kid.tag != "dd"]
    groups = _grouped(kids, _role) + ([terms] if len(terms) > 1 else [])
    groups = [group for at, group in enumerate(groups) if group not in groups[:at]]
    groups = [group for group in groups if sum([kid.chars for kid in group]) < 0.9 * total]
    groups.sort(key=lambda group: (not group[0].links, -len(group)))
    for starts in groups[:_STARTS]:
        if starts[0].tag not in BLOCKS and parents[0].tag != "pre":
            starts = [s for i, s in enumerate(starts) if not i or s.line > starts[i - 1].line]
        records = runs_at(outline, starts)
        longer = sum([r.chars > s.chars for r, s in zip(records, starts, strict=True)])
        if longer * 2 > len(starts):
            runs = Candidate(records, starts, flaws=_flaws_of_runs(records))
            yield runs
            # The list's own heading may have the markup of a record's.
            if len(starts) > 2 and records[0].chars == starts[0].chars:
                yield runs.only(range(1, len(starts)))


def _flaws_of_runs(runs: list[Box]) -> list[str]:
    first = runs[0]
    flaws = {
        "runs of several records": all(map(_is_several_records, runs[:3])),
        "runs of like rows": share(map(_has_like_parts, spread(runs, 5))) > 0.5,
        "runs out of step": _are_out_of_step(runs),
        # A heading opens what follows it, so it is seldom the tail of a table or a list.
        "ends in a heading": first.tag in LIST_TAGS
        and first.kids
        and first.kids[-1].tag in HEADINGS,
        "runs that are groups": all(map(_is_a_group, runs[:3])),
    }
    return [flaw for flaw, is_so in flaws.items() if is_so]


def _has_like_parts(run: Box) -> bool:
    """Whether the parts of a run have the same cells, as rows that differ only in colour do."""
    first, *others = [kid for kid in run.kids if kid.chars] or [run]
    cells = [kid.tag for kid in first.kids]
    return (
        len(cells) > 1
        and bool(others)
        and all(
            [kid.tag for kid in other.kids] == cells and likeness(other.shape, first.shape) > TWINS
            for other in others
        )
    )


def _are_out_of_step(runs: list[Box]) -> bool:
    """Whether each run ends in the next one's head: its like stands before the first run."""
    first, last = ([kid for kid in run.kids if kid.chars] for run in (runs[0], runs[-1]))
    if not (len(first) > 1 and last and first[0].parent) or first[-1].bit == last[-1].bit:
        return False
    before = [kid for kid in first[0].parent.kids if kid.chars and kid.start < first[0].start]
    return bool(before) and before[-1].bit == first[-1].bit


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
    yield Candidate(runs_at(outline, starts), starts, opens=opens)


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
