"""Lists that are more than one set of siblings, or less: the variants of a promising candidate.

A page may show its best matches with pictures and the rest as plain lines, feature its first
result, or follow its results with suggestions in the same markup. The scorer chooses among them.
"""

from collections.abc import Iterator
from operator import attrgetter

from tsurube.html import Element, fold, is_shown
from tsurube.html.layout import revealed
from tsurube.html.markup import HEADINGS
from tsurube.records.lists.boxes import Box, likeness, link_pattern, usual_pattern, usual_shape
from tsurube.records.lists.candidates import ALIKE, Candidate
from tsurube.records.lists.like_elements import plain_list
from tsurube.records.lists.outline import Outline
from tsurube.words import vocabulary

_LONGEST_HEADING = 50
_MOST_EXTRAS = 24
# How far from a list its other part is looked for: levels up, and siblings with text at each.
_LEVELS = 3
_NEIGHBOURS = 2
_GROUPS = 4


def variants(outline: Outline, candidate: Candidate) -> Iterator[Candidate]:
    """The list with more records, or with fewer."""
    if candidate.run or candidate.separator:
        return
    wider = _widened(outline, candidate)
    for one in (candidate, wider) if wider else (candidate,):
        if shorter := _without_extras(outline, one):
            yield shorter
    if wider:
        yield wider
    if not candidate.header:
        yield from _joined(outline, candidate)


def shown_part(outline: Outline, candidate: Candidate) -> Candidate | None:
    """A list less the hidden records that no script is waiting to show."""
    if not outline.opened or candidate.separator:
        return candidate
    anchors = candidate.anchors
    around = {box for end in (anchors[0], anchors[-1]) for box in end.ancestors()}
    if outline.opened.isdisjoint([box.element for box in (*anchors, *around)]):
        return candidate
    kept: set[Element] = set(revealed([box.element for box in anchors]))
    at = [i for i, box in enumerate(anchors) if box.element in kept]
    return candidate.only(at) if at else None


def heading_over(outline: Outline, first: Box) -> str:
    """The short line over a record, folded."""
    line = outline.lines[first.line - 1] if first.line else ""
    return fold(line) if len(line) < _LONGEST_HEADING else ""


def is_titled_as_extras(outline: Outline, first: Box) -> bool:
    """Whether the line over a record is a heading such as "Related items"."""
    return bool(vocabulary("records")["aside"].find(heading_over(outline, first)))


def is_extra(outline: Outline, box: Box) -> bool:
    """Whether a box's heading or region sets it apart from the page's results."""
    if is_titled_as_extras(outline, box) or not is_shown(box.element):
        return True
    return outline.regions.is_aside(box.element)


def has_a_like_group(outline: Outline, members: list[Box], usual: int) -> bool:
    """Whether records like some others, and no extras, stand under another parent."""
    model = members[len(members) // 2]
    links = link_pattern(model.href)
    if not links and usual.bit_count() < 2 and model.tag != "tr":
        return False  # Any bare item is like any other.
    seen = {box.parent for box in members}
    hrefs = {box.href for box in members[:_MOST_EXTRAS]} if links else ()
    for box in outline.kin(model):
        is_new = box.parent not in seen and box.href not in hrefs
        if is_new and likeness(box.shape, usual) >= ALIKE and outline.may_be_a_record(box):
            if link_pattern(box.href) == links and not is_extra(outline, box):
                return True
            seen.add(box.parent)
            if len(seen) > len(members) + _GROUPS:
                break
    return False


def start_of_extras(outline: Outline, candidate: Candidate) -> int | None:
    """The place of a last group that has the results' markup, under such a heading."""
    records = candidate.records
    if records[0].run:
        return None
    for at in range(len(records) - 1, max(0, len(records) - _MOST_EXTRAS), -1):
        before, box = records[at - 1], records[at]
        if box.start > before.end and box.line:
            heading = outline.line_boxes[box.line - 1]
            is_between = heading.start >= before.end and _heads(heading, box)
            if is_between and is_titled_as_extras(outline, box):
                return at
    return None


def _without_extras(outline: Outline, candidate: Candidate) -> Candidate | None:
    at = start_of_extras(outline, candidate)
    return candidate.only(range(at)) if at else None


def _heads(line: Box, record: Box) -> bool:
    """Whether a line stands over a record, and is not an advert beside it or a part of one."""
    line = line.wrapper()
    is_sibling = line.parent is record.parent and line.tag == record.tag
    return line.parent in record.ancestors() and not is_sibling


def _widened(outline: Outline, candidate: Candidate) -> Candidate | None:
    """A list with every like element of its class, however differently those are wrapped."""
    records = candidate.records
    found = outline.kin(records[len(records) // 2])
    if len(found) <= len(records):
        return None
    usual = usual_shape(records)
    wider: list[Box] = []
    for box in found:
        inside = wider and box.start < wider[-1].end and box.parent is not wider[-1].parent
        fits = not inside and likeness(box.shape, usual) >= ALIKE
        if fits and outline.may_be_a_record(box):
            wider.append(box)
    return plain_list(outline, wider) if len(wider) > len(records) else None


def _joined(outline: Outline, candidate: Candidate) -> Iterator[Candidate]:
    """The list with what stands just before it or after it, and links to like pages."""
    records = candidate.records
    pattern = usual_pattern(records)
    if not pattern:
        return
    own = {box.href for box in records}
    shortest = min([box.longest_link for box in records[:5]])
    for end, step in ((records[0], -1), (records[-1], 1)):
        for neighbour in _neighbours(end, step):
            more = [box for box in _linked_parts(neighbour, pattern) if box.href not in own]
            # Links that happen to be alike are a small part of the box that they stand in.
            is_titled = all(box.longest_link * 2.5 > shortest for box in more[:3])
            if is_titled and sum([box.chars for box in more]) * 2 > neighbour.chars:
                whole = sorted([*records, *more], key=attrgetter("start"))
                yield Candidate(whole, joined=more)
                break


def _neighbours(end: Box, step: int) -> Iterator[Box]:
    """The boxes with links that come next, on one side of a list's end."""
    seen = 0
    for box in [end, *end.ancestors()[:_LEVELS]]:
        kids = box.parent.kids if box.parent else [box]
        at = kids.index(box)
        for other in kids[at + 1 :] if step > 0 else kids[:at][::-1]:
            if other.links and other.chars and not other.element.select_one("h1"):
                yield other
                if (seen := seen + 1) == _NEIGHBOURS:
                    return


def _linked_parts(box: Box, pattern: str) -> list[Box]:
    """The records in a box, if it is one or a list of them, going by their first links."""
    if box.copied:
        return [box] if link_pattern(box.href) == pattern else []
    kids = [kid for kid in box.kids if kid.chars and (kid.links or kid.tag not in HEADINGS)]
    linked = [kid for kid in kids if link_pattern(kid.href) == pattern]
    if len({kid.href for kid in linked}) > 1 and len({kid.tag for kid in linked}) == 1:
        alike = [kid for kid in kids if kid.tag == linked[0].tag and kid.links]
        return alike if len(linked) > 0.7 * len(alike) else linked
    if len(kids) == 1 and kids[0].kids and kids[0].tag != "a" and kids[0].tag not in HEADINGS:
        return _linked_parts(kids[0], pattern)
    is_one = link_pattern(box.href) == pattern and box.chars > box.link_chars
    return [box] if is_one else []
