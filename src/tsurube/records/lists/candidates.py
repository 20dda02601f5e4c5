"""A possible list, and what the ways of proposing one share. Most candidates are wrong.

What is noticed against a candidate on the way is its *flaw*, which the scorer weighs as any sign.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import sqrt

from tsurube.html import Element
from tsurube.records.lists.boxes import Box
from tsurube.rules.header_rows import header_row
from tsurube.rules.rule import Separator

# Below this likeness to the usual shape, a sibling may be an advert, a heading or a pager.
ALIKE = 0.4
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

    def overlaps(self, other: "Candidate") -> bool:
        """Whether a record at an end of either list is in a record of the other."""
        pairs = (self, other), (other, self)
        return any(a.holds(b.anchors[0]) or a.holds(b.anchors[-1]) for a, b in pairs)


def is_only_a_wrapper(box: Box) -> bool:
    """A table with a header holds records, and so does a list of one item."""
    return header_row(box.element) is not None if box.tag == "table" else len(box.kids) == 1


def grouped(boxes: list[Box], key: Callable[[Box], Hashable]) -> list[list[Box]]:
    """The groups of two or more, the one with most text first."""
    groups: defaultdict[Hashable, list[Box]] = defaultdict(list)
    for box in boxes:
        groups[key(box)].append(box)
    several = [group for group in groups.values() if len(group) > 1]
    if len(several) > 1:
        several.sort(key=lambda group: -sum([box.chars for box in group]))
    return several
