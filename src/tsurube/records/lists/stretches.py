"""Propose lists whose records are each several siblings, or the text between separators."""

from collections.abc import Hashable, Iterator
from typing import get_args

from tsurube.html import BLOCKS, text
from tsurube.html.markup import HEADINGS, LIST_TAGS
from tsurube.patterns import pattern
from tsurube.records.lists.boxes import (
    IMAGE,
    TWINS,
    Box,
    likeness,
    share,
    spread,
)
from tsurube.records.lists.candidates import NEVER_RECORDS, Candidate, grouped, is_only_a_wrapper
from tsurube.records.lists.outline import Outline
from tsurube.rules.rule import Separator
from tsurube.rules.runs import runs_between, runs_from

# How many kinds of element are tried as the start of a run.
_STARTS = 4
_ROWS_TO_A_RECORD = 40
_LONGEST_LABEL = 24
# A shorter paragraph above a heading may be its record's date or category.
_SHORTEST_PASSAGE = 32
_NUMBERED = pattern(r"([^\W\d]\D*?) ?\d+(?: ?(?:/|\w+) ?\d+)?\W?")
# Among more siblings than this, nearly all of one shape, no record is a run of several.
_PLAINLY_A_LIST = 8


def stretches(outline: Outline, parent: Box) -> Iterator[Candidate]:
    """Lists whose records are each several of a parent's children."""
    yield from _labelled_runs(outline, parent)
    kids = parent.kids
    middle = kids[len(kids) // 2]
    same = sum([kid.shape == middle.shape and kid.bit == middle.bit for kid in kids])
    is_bare = sum([kid.chars for kid in kids]) == parent.chars
    if not (is_bare and same > _PLAINLY_A_LIST and same > 0.8 * len(kids)):
        yield from runs_in(outline, [parent])
        yield from _separated(outline, parent)


def runs_at(outline: Outline, starts: list[Box]) -> list[Box]:
    """A box for each start with the siblings that follow it."""
    return outline.run_boxes(runs_from([start.element for start in starts]), starts)


def _is_several_records(run: Box) -> bool:
    """Whether the parts of a run are rich, built alike and link to different pages."""
    first, *others = [kid for kid in run.kids if kid.chars] or [run]
    return first.size > 4 and any(
        kid.tag == first.tag and kid.href != first.href and likeness(kid.shape, first.shape) > 0.8
        for kid in others
    )


def runs_in(outline: Outline, parents: list[Box]) -> Iterator[Candidate]:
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
    groups = grouped(kids, _role) + ([terms] if len(terms) > 1 else [])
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
        # A heading opens what follows it, so it is seldom the tail of a table, a list or a passage.
        "ends in a heading": first.kids
        and (first.tag in LIST_TAGS or _is_a_passage(first.kids[0]))
        and first.kids[-1].tag in HEADINGS,
        "runs that are groups": all(map(_is_a_group, runs[:3])),
    }
    return [flaw for flaw, is_so in flaws.items() if is_so]


def _is_a_passage(box: Box) -> bool:
    return box.tag == "p" and not box.links and box.chars >= _SHORTEST_PASSAGE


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
    if len(first) == 2 and _is_a_passage(first[0]) and first[1].tag in HEADINGS:
        return True
    if not (len(first) > 1 and last and first[0].parent) or first[-1].bit == last[-1].bit:
        return False
    if first[0].tag in HEADINGS and _is_a_passage(first[-1]):
        return False  # The passage before the first heading introduces the list.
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


def _is_a_group(run: Box) -> bool:
    """Whether a run is a plain heading over a list of items that each have a link and more."""
    kids = [kid for kid in run.kids if kid.chars]
    if len(kids) != 2 or kids[0].links:
        return False
    if kids[1].tag not in ("ul", "ol"):
        return kids[1].tag == "table" and is_only_a_wrapper(kids[1])
    return all(item.links and item.chars > 1.5 * item.link_chars for item in kids[1].kids)


def _role(box: Box) -> Hashable:
    """What tells the first of a record's siblings from the others."""
    first = box.kids[0] if box.kids and box.tag != "a" and box.tag not in HEADINGS else None
    cells = (len(box.kids), first and first.chars > 0) if box.tag == "tr" else None
    return box.kind, box.links > 0, cells or (first and box.tag in ("font", "p") and first.tag)
