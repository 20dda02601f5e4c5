"""Results under group headings, where the scorer can hardly tell one group from all of them."""

from msgspec.structs import replace

from tsurube.html import fold, text
from tsurube.records.boxes import Box
from tsurube.records.candidates import Candidate
from tsurube.records.outline import Outline
from tsurube.records.statements import Statement
from tsurube.words import vocabulary

# A heading is within this many lines of its first record, most of them the blank lines of tags.
_LINES_TO_A_HEADING = 14
_LONGEST_HEADING = 50
_MOST_EXTRAS = 24
# With no more pieces of text than this between two records, there is no heading there.
_PARTS_BETWEEN_NEIGHBOURS = 2


def is_titled_as_extras(first: Box, outline: Outline) -> bool:
    """Whether the line over a record is a heading such as "Related items"."""
    above = fold(outline.lines[_line_over(first, outline)])
    return len(above) < _LONGEST_HEADING and bool(vocabulary("records")["aside"].find(above))


def without_extras(candidate: Candidate, outline: Outline, counts: list[Statement]) -> Candidate:
    """A list less its last group, if that has the results' markup under such a heading."""
    records = candidate.records
    stated = any(len(records) in (said.count.total, said.count.shown) for said in counts)
    if stated or candidate.run or candidate.separator:
        return candidate
    for at in range(len(records) - 1, max(0, len(records) - _MOST_EXTRAS), -1):
        before, box = records[at - 1], records[at]
        if box.start - before.end > _PARTS_BETWEEN_NEIGHBOURS:
            heading = outline.line_boxes[_line_over(box, outline)]
            if (
                heading.start >= before.end
                and _heads(heading, box)
                and is_titled_as_extras(box, outline)
            ):
                return replace(candidate, records=records[:at], anchors=records[:at])
    return candidate


def _heads(line: Box, record: Box) -> bool:
    """Whether a line stands over a record, and is not an advert beside it or a part of one."""
    line = line.wrapper()
    is_sibling = line.parent is record.parent and line.tag == record.tag
    return line.parent in record.ancestors() and not is_sibling


def _line_over(box: Box, outline: Outline) -> int:
    numbers = range(box.line - 1, max(0, box.line - _LINES_TO_A_HEADING) - 1, -1)
    return next((number for number in numbers if outline.lines[number].strip()), 0)


def completes(whole: list[Box], part: list[Box], outline: Outline) -> bool:
    """Whether like records are those of one group and more, or those inside headed groups.

    Tables with the same header are groups of one list, wherever they stand.
    """
    firsts = {box.parent: box for box in reversed(whole)}
    headers = {(row := outline.header_over(box)) and text(row) for box in firsts.values()}
    one_table = len(headers) == 1 and None not in headers
    together = one_table or len({parent and parent.parent for parent in firsts}) == 1
    if len(whole) <= len(part) or not together:
        return False
    inside = set(firsts) == set(part) and _links(whole) == _links(part)
    return (inside or set(part) < set(whole)) and not any(
        is_titled_as_extras(first, outline) for first in firsts.values()
    )


def _links(boxes: list[Box]) -> int:
    return sum([box.links for box in boxes])
