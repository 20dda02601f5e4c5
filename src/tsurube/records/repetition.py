"""What repeats inside and around a box, which tells a record from its parts and from its list."""

from collections.abc import Iterable
from itertools import chain

from tsurube.records.boxes import TWINS, Box, likeness
from tsurube.records.markup import name_words

_ONE_ITEM = frozenset({"item", "result", "hit", "product", "card", "entry", "record", "post"})


def heads_a_list(run: Box) -> bool:
    lists = (kid for kid in run.kids if kid.tag in ("ul", "ol", "table", "dl", "div"))
    return bool(run.kids) and not run.kids[0].links and any(kid.links for kid in lists)


def has_twins(run: Box) -> bool:
    first = run.kids[0] if run.kids else run
    return any(kid.tag == first.tag and kid.shape == first.shape for kid in run.kids[1:])


def has_rich_twins_above(records: list[Box]) -> bool:
    """Whether the list is a part of one among several like things, which are the records."""
    around_last = set(records[-1].ancestors())
    around = [box for box in records[0].ancestors() if box in around_last]
    return len(records) < 30 and any(box.size > 8 and has_a_twin(box) for box in around[:5])


def wraps_an_item(box: Box) -> bool:
    """Whether most of a box is one thing that is marked as an item, with more beside it."""
    whole = box.chars
    while box.kids and (box := max(box.kids, key=lambda kid: kid.chars)).chars > 0.3 * whole:
        if box.chars < whole and box.links and is_an_item(box):
            return True
    return False


def is_an_item(box: Box) -> bool:
    words = name_words(box.classes or "")
    return box.tag in ("li", "article") or any(word in _ONE_ITEM for word in words[-1:])


def has_a_twin(box: Box, cousins: Iterable[Box] = ()) -> bool:
    kind = box.kind
    return any(
        kid.tag == box.tag and kid is not box and kid.chars and kid.kind == kind
        for kid in chain(box.parent.kids[:30] if box.parent else (), cousins)
        if likeness(kid.shape, box.shape) > TWINS
    )
