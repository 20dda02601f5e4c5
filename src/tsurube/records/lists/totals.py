"""The lines in which a page speaks of its results: their total, a cap, or that there are none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import msgspec

from tsurube.html import fold, is_shown
from tsurube.html.markup import own_regions
from tsurube.patterns import pattern
from tsurube.records.lists.boxes import Box
from tsurube.records.lists.counts import (
    LONGEST_APOLOGY,
    LONGEST_COUNT,
    RANGE_OF,
    SURE,
    WEAK,
    Cap,
    Count,
    counting_words,
    is_substitution,
    read_cap,
    read_count,
    with_numbers_apart,
    words_for,
)
from tsurube.records.lists.measuring import END
from tsurube.records.lists.outline import Outline

# A page gives its count in a heading, and above and below the list.
_MOST_REPEATS = 3
# From each end of the page. More lines than this with such words are those of the records.
_LINES_READ = 100
_PARTS_READ = 60
_DIGIT = pattern(r"\d")
_TELLING = ("empty", "refusal", "found", "cut short", "instead", "results for")
_OF_A_CART = frozenset({"cart", "dialog"})


class Statement(msgspec.Struct, frozen=True):
    """A line that gives a count. One that says "nothing found" gives 0."""

    count: Count
    sentence: str
    line: int
    box: Box


class Statements:
    """What one page says."""

    def __init__(self, outline: Outline, query: Sequence[str], typed: list[str]) -> None:
        found: list[Statement] = []
        self.caps: list[tuple[Cap, Box]] = []
        self.substitutions: list[tuple[str, Box]] = []
        """Lines such as "Showing results for *garden* instead"."""
        lines = _telling_lines(outline)
        del lines[_LINES_READ:-_LINES_READ]
        for number, folded in lines:
            box, sentence = outline.line_boxes[number], outline.lines[number]
            parts = outline.parts[box.start : min(box.end, box.start + _PARTS_READ)]
            count, cap = read_count(with_numbers_apart(folded, parts)), read_cap(folded)
            swaps = is_substitution(folded, typed)
            if count and count.at_least and count.weight > WEAK and not cap:
                cap = Cap(count.total)
            if (count or cap or swaps) and _speaks_for_the_page(box, outline):
                if count and not _is_the_query(count, sentence, query):
                    found.append(Statement(count, sentence, number, box))
                if cap:
                    self.caps.append((cap, box))
                if swaps:
                    self.substitutions.append((sentence, box))
        found = sorted(_without_tallies(found), key=lambda said: -said.count.weight)
        self.counts = [said for said in found if said.count.total]
        """The surest first."""
        self.denials = [said for said in found if not said.count.total]
        """Those that say that nothing was found, the surest first."""
        if self.substitutions:
            self.denials = []  # They are about the query as it was typed, not about these results.
        self.is_counted = bool(self.counts) and self.counts[0].count.weight > WEAK


def _telling_lines(outline: Outline) -> list[tuple[int, str]]:
    """The lines that have a word for counting or for finding nothing, folded, by their number."""
    # A line of links, such as a facet's, doesn't speak for the page.
    short = [
        (number, line.lower() if line.isascii() else fold(line).replace("’", "'"))
        for number, (line, box) in enumerate(zip(outline.lines, outline.line_boxes, strict=True))
        if 1 < len(line) <= LONGEST_APOLOGY and box.link_chars * 10 <= box.chars * 9
    ]
    # One search of all the lines costs less than one of each.
    whole = END.join([line for _, line in short]) + END
    counting, telling = counting_words(), words_for(*_TELLING)
    wanted = {_line_at(whole, start) for start, _ in telling.spans(whole)}
    wanted.update(filter(_DIGIT.search, {_line_at(whole, at) for at, _ in counting.spans(whole)}))
    if " / " in whole:
        ranges = (line for _, line in short if " / " in line and len(line) <= LONGEST_COUNT)
        wanted.update(line for line in ranges if re.search(RANGE_OF, line))
    return [pair for pair in short if pair[1] in wanted] if wanted else []


def _line_at(lines: str, at: int) -> str:
    return lines[lines.rfind(END, 0, at) + 1 : lines.find(END, at)]


def _is_the_query(count: Count, sentence: str, query: Sequence[str]) -> bool:
    """In "Results: 1984", the number may be what was searched for."""
    total = str(count.total)
    return count.weight < SURE and len(total) > 2 and total in query and sentence.count(total) == 1


def _without_tallies(found: list[Statement]) -> list[Statement]:
    """Leave out a count that each record has of its own, such as its "2 hits"."""
    sure = {said.count.total for said in found if said.count.weight == SURE}
    loose = [said.box for said in found if said.count.total and said.count.total not in sure]
    kinds = Counter(box.bit for box in loose)
    in_a_row = {one.bit for one, other in pairwise(loose) if _in_neighbours(one, other)}
    tallies = {
        box for box in loose if sure or kinds[box.bit] > _MOST_REPEATS or box.bit in in_a_row
    }
    return [said for said in found if said.box not in tallies or not said.count.total]


def _in_neighbours(one: Box, other: Box) -> bool:
    """Whether two boxes are the same part of two linked records, one straight after the other."""
    for left, right in zip(one.ancestors()[:3], other.ancestors(), strict=False):
        if left.parent and left.parent is right.parent and left is not right:
            is_next = left.parent.kids.index(right) - left.parent.kids.index(left) == 1
            return is_next and one.bit == other.bit and left.kind == right.kind and left.links > 0
    return False


def _speaks_for_the_page(box: Box, outline: Outline) -> bool:
    """A control's label, a cart and a message that waits to be shown don't."""
    if box.element.closest("a, button, noscript, label"):
        return False
    if outline.opened and not is_shown(box.element):
        return False
    for around in [box, *box.ancestors()[:-1]]:
        is_part = around.chars * 2 < outline.root.chars or around is box
        if around.tag == "footer" or (is_part and _OF_A_CART & own_regions(around.element)):
            return False
    return True
