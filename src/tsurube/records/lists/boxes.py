"""A box is an element with the totals of what it shows, and a shape to compare with others."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec

from tsurube.html import Element, Node
from tsurube.html.markup import HEADINGS
from tsurube.patterns import pattern

Signs = dict[str, float]

# The low bits of a shape say what an element holds; the others stand for pairs of tags.
IMAGE, HEADING, CONTROL, TEXT_BOX = 1, 2, 4, 8
FIRST_PAIR = 16
# Shapes this alike come from one template.
TWINS = 0.6
_SIBLINGS = 30

_ADDRESS = pattern(r"(?:https?:)?(//[^/?#]*)?(/?)([^?#]*)(?:\?([^=&#]*))?")
# A folder such as `film` or `item`, as against a number or a record's own name.
_FOLDER = pattern(r"[A-Za-z_-]{1,14}")


class Box(msgspec.Struct, eq=False, gc=False):
    """An element, or a run of siblings, with the totals of what is visible in it."""

    element: Element
    tag: str
    kind: str
    """The tag with the first class that the element's like would share, such as `li.hit`."""
    parent: "Box | None"
    bit: int
    """What the element itself adds to the shape of whatever holds it."""
    line: int
    """The number of the outline's line in which the box starts."""
    start: int
    """With `end`, the box's range in the outline's pieces of text."""
    end: int = 0
    kids: Sequence["Box"] = ()
    run: tuple[Node, ...] = ()
    """The siblings of a run, or nothing for an element."""
    chars: int = 0
    link_chars: int = 0
    links: int = 0
    longest_link: int = 0
    href: str | None = None
    """Where the first link in the box leads."""
    size: int = 1
    """The number of elements."""
    shape: int = 0
    """A set, as bits, of the kinds of element inside."""
    copied: bool = False
    """One of many in a list. Only its text is measured: its kids and shape are a sibling's."""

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

    def siblings(self) -> Sequence["Box"]:
        """The first of its parent's kids, which are enough to tell whether it has its like."""
        return self.parent.kids[:_SIBLINGS] if self.parent else ()

    def ancestors(self) -> list["Box"]:
        """From the parent up to the body."""
        found, box = [], self.parent
        while box:
            found.append(box)
            box = box.parent
        return found


def share(truths: Iterable[object]) -> float:
    """How many of some things are true, from 0 to 1."""
    every = [*map(bool, truths)]
    return sum(every) / len(every)


def likeness(one: int, other: int) -> float:
    """How alike two shapes are, from 0 to 1."""
    return 1.0 if one == other else (one & other).bit_count() / (one | other).bit_count()


def spread(boxes: list[Box], count: int) -> list[Box]:
    """At most `count` of some boxes, evenly spaced, with the first and the last."""
    if len(boxes) <= count:
        return boxes
    last, steps = len(boxes) - 1, count - 1
    return [boxes[i * last // steps] for i in range(count)]


def usual_shape(boxes: list[Box]) -> int:
    """The shape of the box that is most like the others."""
    shapes = [box.shape for box in spread(boxes, 7)]
    middle = shapes[len(shapes) // 2]
    if shapes.count(middle) * 2 > len(shapes):
        return middle
    return max(
        dict.fromkeys(shapes),
        key=lambda one: (sum([likeness(one, other) for other in shapes]), one.bit_count()),
    )


@lru_cache(1024)
def link_pattern(href: str | None) -> str:
    """What the addresses of one list's records have in common, as `/film/12` and `/film/7`.

    That is the host, the first folder, the depth, the kind of name and the first parameter. A
    link that leads to no other page, or home, has the empty pattern.
    """
    if not href or href == "/" or href.startswith(("#", "javascript:")):
        return ""
    match = _ADDRESS.match(href)
    assert match  # Every part of the expression is optional.
    host, root, path, parameter = match.groups("")
    *folders, name = path.rstrip("/").split("/")
    first = folders[0] if folders and _FOLDER.fullmatch(folders[0]) else ""
    if parameter and not folders:
        ending = name  # A script, such as `show.php`.
    elif name.isdigit():
        ending = "#"
    else:
        ending = name.rpartition(".")[2] if "." in name[-5:] else ""
    return f"{host}{root}{first} {len(folders)} {ending}?{parameter}"


def usual_pattern(boxes: list[Box]) -> str:
    """The pattern that the first links of most boxes have, or none."""
    patterns = [link_pattern(box.href) for box in spread(boxes, 5)]
    usual = max(patterns, key=patterns.count)
    return usual if patterns.count(usual) * 2 > len(patterns) else ""


def has_a_twin(box: Box) -> bool:
    """Whether one of a box's siblings comes from the same template."""
    kind, shape = box.kind, box.shape
    for other in box.siblings():
        alike = other.kind == kind and other.chars and other is not box
        if alike and likeness(other.shape, shape) > TWINS:
            return True
    return False


def holds_a_list(box: Box) -> bool:
    """Whether most of a box is several rich, like things: it is then a row of records, or all."""
    whole = box.chars
    while box.kids:
        biggest = box.kids[0]
        for kid in box.kids:
            if kid.chars > biggest.chars:
                biggest = kid
        if biggest.links and biggest.size > 1 and biggest.tag not in HEADINGS:
            twins = [
                kid.chars
                for kid in box.kids
                if kid.bit == biggest.bit
                and kid.links
                and (kid is biggest or kid.href != biggest.href or kid.size > 8)
                and likeness(kid.shape, biggest.shape) > TWINS
            ]
            if len(twins) > 1 and sum(twins) > 0.6 * whole:
                return True
        if biggest.chars < 0.6 * whole:
            break
        box = biggest
    return False
