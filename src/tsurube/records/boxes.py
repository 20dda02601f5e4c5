"""A box is an element with the totals of what it shows, and a shape to compare with others."""

from collections.abc import Sequence

import msgspec

from tsurube.html import Element, Node
from tsurube.records.markup import HEADINGS, kind_of

# The low bits of a shape say what an element holds; the others stand for pairs of tags.
IMAGE, HEADING, CONTROL, TEXT_BOX, BOLD = 1, 2, 4, 8, 16
# Shapes this alike come from one template.
TWINS = 0.6


class Box(msgspec.Struct, eq=False, gc=False):
    """An element, or a run of siblings, with the totals of what is visible in it."""

    element: Element
    tag: str
    classes: str | None
    parent: "Box | None"
    bit: int
    """What the element itself adds to the shape of whatever holds it."""
    line: int
    start: int
    """With `end`, the box's range in the outline's pieces of text."""
    end: int = 0
    kids: Sequence["Box"] = ()
    run: tuple[Node, ...] = ()
    """The siblings of a run, or nothing for an element."""
    chars: int = 0
    link_chars: int = 0
    links: int = 0
    href: str | None = None
    """Where the first link in the box leads."""
    size: int = 1
    """The number of elements."""
    shape: int = 0
    """A set, as bits, of the kinds of element inside."""
    copied: bool = False
    """One of many in a list. Only its text is measured: its kids and shape are a sibling's."""

    @property
    def kind(self) -> str:
        return kind_of(self.tag, self.classes) if self.classes else self.tag

    @property
    def weight(self) -> float:
        """The amount of text, with links counted at half."""
        return self.chars - self.link_chars / 2

    def wrapper(self) -> "Box":
        """The outermost box that has no text but this one's."""
        box = self
        while box.parent and box.parent.chars == box.chars:
            box = box.parent
        return box

    def ancestors(self) -> list["Box"]:
        """From the parent up to the body."""
        found, box = [], self.parent
        while box:
            found.append(box)
            box = box.parent
        return found


def likeness(one: int, other: int) -> float:
    """How alike two shapes are, from 0 to 1."""
    return 1.0 if one == other else (one & other).bit_count() / (one | other).bit_count()


def spread(boxes: list[Box], count: int) -> list[Box]:
    """At most `count` of some boxes, evenly spaced, with the first and the last."""
    if len(boxes) <= count:
        return boxes
    return [boxes[i * (len(boxes) - 1) // (count - 1)] for i in range(count)]


def usual_shape(boxes: list[Box]) -> int:
    """The shape of the box that is most like the others."""
    shapes = [box.shape for box in spread(boxes, 7)]
    distinct = list(dict.fromkeys(shapes))
    if len(distinct) == 1 or shapes.count(shapes[len(shapes) // 2]) * 2 > len(shapes):
        return shapes[len(shapes) // 2]
    return max(distinct, key=lambda one: (sum([likeness(one, s) for s in shapes]), one.bit_count()))


def holds_a_list(box: Box) -> bool:
    """Whether most of a box is several rich, like things: it is then a row of records, or all."""
    whole = box.chars
    while box.kids:
        biggest = max(box.kids, key=lambda kid: kid.chars)
        if biggest.links and biggest.size > 1 and biggest.tag not in HEADINGS:
            twins = [
                kid.chars
                for kid in box.kids
                if kid.bit == biggest.bit
                and kid.links
                and likeness(kid.shape, biggest.shape) > TWINS
            ]
            if len(twins) > 1 and sum(twins) > 0.6 * whole:
                return True
        if biggest.chars < 0.6 * whole:
            break
        box = biggest
    return False
