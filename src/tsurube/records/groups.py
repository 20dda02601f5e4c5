"""Results under group headings, where the scorer can hardly tell one group from all of them."""

from tsurube.html import fold
from tsurube.records.outline import Box, Outline
from tsurube.words import vocabulary

# A heading is within this many lines of its first record, most of them the blank lines of tags.
_LINES_TO_A_HEADING = 14
_LONGEST_HEADING = 50


def is_titled_as_extras(first: Box, outline: Outline) -> bool:
    """Whether the line over a record is a heading such as "Related items"."""
    lines = outline.lines[max(0, first.line - _LINES_TO_A_HEADING) : first.line]
    above = next((fold(line) for line in reversed(lines) if line.strip()), "")
    return len(above) < _LONGEST_HEADING and bool(vocabulary("records")["aside"].find(above))


def completes(whole: list[Box], part: list[Box], outline: Outline) -> bool:
    """Whether like records are those of one group and more, or those inside headed groups."""
    firsts = {box.parent: box for box in reversed(whole)}
    if len(whole) <= len(part) or len({parent and parent.parent for parent in firsts}) > 1:
        return False
    inside = set(firsts) == set(part) and _links(whole) == _links(part)
    return (inside or set(part) < set(whole)) and not any(
        is_titled_as_extras(first, outline) for first in firsts.values()
    )


def _links(boxes: list[Box]) -> int:
    return sum([box.links for box in boxes])
