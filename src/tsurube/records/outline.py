"""One pass over a page that measures every visible element, so that nothing walks it again."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

import msgspec

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree, squeeze
from tsurube.records.headers import header_over
from tsurube.records.markup import HEADINGS, hidden_elements, kind_of

# The parser lets no NUL into text, so it can stand for the end of a line.
BREAK = "\0"
# The low bits of a shape say what an element holds; the others stand for pairs of tags.
IMAGE, HEADING, CONTROL, TEXT_BOX, BOLD = 1, 2, 4, 8, 16
_HELD = {"img": IMAGE, "button": CONTROL, "b": BOLD, "strong": BOLD} | dict.fromkeys(
    HEADINGS, HEADING
)
# Bits are reused past this many, which keeps a page of ever new classes linear.
_PAIR_BITS = [32 << number for number in range(600)]
_DIVISIONS = frozenset({"div", "li", "ul", "a", "p", "dl"})
_CELL_SIZE = 6
_NOT_MEASURED = UNSEEN | {"input"}
_MENUS = "nav, footer, header, #header, #footer, ul[class*=menu], ul[class*=nav], ul[id*=nav]"
# More links than a pager has, with the short texts of a menu.
_BIG_MENU = 24
_MENU_CHARS_A_LINK = 24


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

    @property
    def kind(self) -> str:
        return kind_of(self.tag, self.classes) if self.classes else self.tag

    def ancestors(self) -> list["Box"]:
        """From the parent up to the body."""
        found, box = [], self.parent
        while box:
            found.append(box)
            box = box.parent
        return found


class Outline:
    """The boxes of a page and its visible text."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        body = tree.body
        self.root = Box(body, "body", body.attr("class"), None, 0, 0, 0)
        self.boxes = {body: self.root}
        """In document order."""
        self.line_boxes = [self.root]
        """The block that each line of text stands in."""
        self.parts = [BREAK]
        self._headers: dict[Box, Element | None] = {}
        self._bits: dict[tuple[str, str, str | None], int] = {}
        self._pairs: dict[tuple[str, str], int] = defaultdict(cycle(_PAIR_BITS).__next__)
        self.menus = _big_menus(body)
        """These have no boxes, any more than hidden elements do."""
        self._skipped = hidden_elements(tree) | self.menus
        self._measure(self.root, self.root)
        self.root.end = len(self.parts)
        self.lines = squeeze("".join(self.parts)).split(BREAK)[1:]
        """The text between each two breaks, with a space at either end if the source has one."""

    def __del__(self) -> None:
        # The garbage collector doesn't see boxes, which saves it most of its work on a big page.
        for box in self.boxes.values():
            box.parent = None

    def text(self, box: Box) -> str:
        return squeeze("".join(self.parts[box.start : box.end]).replace(BREAK, " "))

    def box_of(self, run: tuple[Node, ...], first: Box) -> Box:
        """A box for a run. Its text is put at the end of the outline's, where no line is read."""
        box = Box(first.element, first.tag, first.classes, first.parent, first.bit, first.line, 0)
        box.run, box.start, box.size, kids = run, len(self.parts), 0, []
        for node in run:
            if type(node) is Text:
                self.parts.append(data := node.data)
                box.chars += len(data.strip())
            elif type(node) is Element and (kid := self.boxes.get(node)):
                self.parts += self.parts[kid.start : kid.end]
                kids.append(kid)
                box.chars += kid.chars
                box.link_chars += kid.link_chars
                box.links += kid.links
                box.size += kid.size
                box.shape |= kid.shape | kid.bit
                box.href = box.href or kid.href
        box.kids, box.end, box.line = kids, len(self.parts), kids[0].line if kids else first.line
        return box

    def may_be_a_record(self, row: Box) -> bool:
        """Anything may, except a row of headings and the rows above a table's header."""
        header = self.header_over(row)
        if header and row.line <= self.boxes.get(header, row).line:
            return False
        return row.tag != "tr" or any(cell.tag == "td" for cell in row.kids)

    def header_over(self, row: Box) -> Element | None:
        """The header of the table that a box is a row of, be that a `table` or divisions."""
        group = row.parent
        if not group or not (row.tag == "tr" or (len(row.kids) > 1 and row.tag in _DIVISIONS)):
            return None
        if group not in self._headers:
            rows = [row] if row.tag == "tr" else [k for k in group.kids[:3] if _is_terse(k)]
            found = (header_over(one.element) for one in rows)
            self._headers[group] = next(filter(None, found), None)
        return self._headers[group]

    def _measure(self, box: Box, block: Box) -> None:
        """Fill in a box's totals. This runs for every element, so it makes few calls."""
        parts, line_boxes, tag = self.parts, self.line_boxes, box.tag
        chars, kids = 0, []
        for child in box.element:
            if type(child) is Text:
                parts.append(data := child.data)
                if not data.isspace():
                    chars += len(data.strip())
            elif type(child) is Element and child not in self._skipped:
                name = child.tag
                if name in _NOT_MEASURED:
                    box.shape |= _control(child, name)
                    continue
                key = (tag, name, classes := child.attr("class"))
                bit = self._bits.get(key) or self._new_bit(key)
                kid = Box(child, name, classes, box, bit, len(line_boxes), len(parts))
                self.boxes[child] = kid
                kids.append(kid)
                if name in BLOCKS:
                    parts.append(BREAK)
                    line_boxes.append(kid)
                    self._measure(kid, kid)
                    parts.append(BREAK)
                    line_boxes.append(block)
                else:
                    self._measure(kid, block)
                    if name == "a" and (href := child.attr("href")) is not None:
                        kid.links, kid.link_chars, kid.href = 1, kid.chars, href
                kid.end = len(parts)
                chars += kid.chars
                box.size += kid.size
                box.shape |= kid.shape | bit
                if kid.links:
                    box.links += kid.links
                    box.link_chars += kid.link_chars
                    box.href = box.href or kid.href
        box.chars = chars
        if kids:
            box.kids = kids

    def _new_bit(self, key: tuple[str, str, str | None]) -> int:
        parent_tag, tag, classes = key
        bit = _HELD.get(tag, 0) | self._pairs[parent_tag, tag]
        if classes and (first := classes.lstrip().partition(" ")[0].rstrip("0123456789")):
            bit |= self._pairs[tag, "." + first]
        self._bits[key] = bit
        return bit


def _is_terse(row: Box) -> bool:
    """Whether a box is like a table's row: a few cells of one kind, with little in each."""
    cells = row.kids
    return len(cells) > 1 and row.size < _CELL_SIZE * len(cells) and cells[0].tag == cells[-1].tag


def _big_menus(body: Element) -> set[Element]:
    """Menus can be half of a page's elements, and are not worth measuring."""
    found: set[Element] = set()
    for menu in body.select(_MENUS):
        if found.isdisjoint(menu.ancestors) and not menu.select_one("main, h1, article"):
            links = len(menu.select("a"))
            if links > _BIG_MENU and len(squeeze(menu.text)) < links * _MENU_CHARS_A_LINK:
                found.add(menu)
    return found


def _control(element: Element, tag: str) -> int:
    if tag == "input":
        kind = (element.attr("type") or "text").lower()
        return TEXT_BOX if kind in ("text", "search", "password") else CONTROL * (kind != "hidden")
    return TEXT_BOX if tag in ("select", "textarea") else 0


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
