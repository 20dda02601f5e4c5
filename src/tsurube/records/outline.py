"""One pass over a page that measures every visible element, so that nothing walks it again."""

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree, squeeze
from tsurube.records.headers import header_row
from tsurube.records.markup import HEADINGS, hidden_elements, kind_of

# The parser lets no NUL into text, so it can stand for the end of a line.
_BREAK = "\0"
# The low bits of a shape say what an element holds; the others stand for pairs of tags.
IMAGE, HEADING, CONTROL, TEXT_BOX, BOLD = 1, 2, 4, 8, 16
_HELD = {"img": IMAGE, "button": CONTROL, "b": BOLD, "strong": BOLD} | dict.fromkeys(
    HEADINGS, HEADING
)
_FIRST_PAIR_BIT = 5
# Bits are reused past this many, which keeps a page of ever new classes linear.
_PAIR_BITS = 600
_NOT_MEASURED = UNSEEN | {"input"}
_NO_KIDS: list["Box"] = []
_MENUS = "nav, footer, header, #header, #footer, ul[class*=menu], ul[class*=nav], ul[id*=nav]"
# More links than a pager has, with the short texts of a menu.
_BIG_MENU = 24
_MENU_CHARS_A_LINK = 24


class Box:
    """An element, or a run of siblings, with the totals of what is visible in it."""

    __slots__ = (
        "bit", "chars", "classes", "element", "end", "href", "kids", "kind", "line",
        "link_chars", "links", "parent", "run", "shape", "size", "start", "tag",
    )  # fmt: skip

    element: Element
    tag: str
    classes: str | None
    kind: str
    parent: "Box | None"
    kids: list["Box"]
    run: tuple[Node, ...]
    """The siblings of a run, or nothing for an element."""
    start: int
    """With `end`, the box's range in the outline's pieces of text."""
    end: int
    line: int
    chars: int
    link_chars: int
    links: int
    href: str | None
    """Where the first link in the box leads."""
    size: int
    """The number of elements."""
    shape: int
    """A set, as bits, of the kinds of element inside."""
    bit: int
    """What the element itself adds to the shape of whatever holds it."""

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
        self.boxes: dict[Element, Box] = {}
        """In document order."""
        self.line_boxes: list[Box] = []
        """The block that each line of text stands in."""
        self.parts: list[str] = []
        self._headers: dict[Box, Element | None] = {}
        self._bits: dict[tuple[str, str, str | None], tuple[int, str]] = {}
        self._pairs: dict[tuple[str, str], int] = {}
        self.menus = _big_menus(tree.body)
        """These have no boxes, any more than hidden elements do."""
        self._skipped = hidden_elements(tree) | self.menus
        self.root = self._measure(tree.body, "body", None, None)
        self.lines = "".join(self.parts).split(_BREAK)[1:]
        """The text between each two breaks, as it stands in the source."""

    def __del__(self) -> None:
        # Without these cycles the boxes are freed at once, at a fraction of the collector's cost.
        for box in self.boxes.values():
            box.kids = _NO_KIDS

    def text(self, box: Box) -> str:
        return squeeze("".join(self.parts[box.start : box.end]).replace(_BREAK, " "))

    def box_of(self, run: tuple[Node, ...], first: Box) -> Box:
        """A box for a run. Its text is put at the end of the outline's, where no line is read."""
        box = Box()
        box.element, box.tag, box.classes = first.element, first.tag, first.classes
        box.parent, box.bit, box.kind, box.href = first.parent, first.bit, first.kind, None
        box.chars = box.link_chars = box.links = box.size = box.shape = 0
        box.run, box.kids, box.start = run, [], len(self.parts)
        for node in run:
            if type(node) is Text:
                self.parts.append(node.data)
                box.chars += len(node.data.strip())
            elif type(node) is Element and (kid := self.boxes.get(node)):
                self.parts += self.parts[kid.start : kid.end]
                box.kids.append(kid)
                box.chars += kid.chars
                box.link_chars += kid.link_chars
                box.links += kid.links
                box.size += kid.size
                box.shape |= kid.shape | kid.bit
                box.href = box.href or kid.href
        box.end, box.line = len(self.parts), box.kids[0].line if box.kids else first.line
        return box

    def may_be_a_record(self, row: Box) -> bool:
        """Anything may, except a row of headings and the rows above a table's header."""
        if row.tag != "tr":
            return True
        header = self.header_over(row)
        if header and row.line <= self.boxes.get(header, row).line:
            return False
        return any(cell.tag == "td" for cell in row.kids)

    def header_over(self, row: Box) -> Element | None:
        table = row.parent.parent if row.tag == "tr" and row.parent else None
        if table and table not in self._headers:
            self._headers[table] = header_row(table.element)
        return self._headers[table] if table else None

    def _measure(self, element: Element, tag: str, parent: Box | None, block: Box | None) -> Box:
        parts, line_boxes = self.parts, self.line_boxes
        self.boxes[element] = box = Box()
        box.element = element
        box.tag = tag
        box.parent = parent
        box.run = ()
        box.classes = classes = element.attr("class")
        box.start = len(parts)
        box.line = len(line_boxes)
        key = (parent.tag if parent else "", tag, classes)
        box.bit, box.kind = self._bits.get(key) or self._new_bit(key)
        if is_block := tag in BLOCKS:
            parts.append(_BREAK)
            line_boxes.append(box)
        chars = link_chars = links = shape = 0
        size, href, kids = 1, None, _NO_KIDS
        for child in element.children:
            if type(child) is Text:
                parts.append(data := child.data)
                chars += len(data.strip())
            elif type(child) is Element and child not in self._skipped:
                child_tag = child.tag
                if child_tag in _NOT_MEASURED:
                    shape |= _control(child, child_tag)
                    continue
                kid = self._measure(child, child_tag, box, box if is_block else block)
                if kids:
                    kids.append(kid)
                else:
                    kids = [kid]
                chars += kid.chars
                size += kid.size
                shape |= kid.shape | kid.bit
                if kid.links:
                    links += kid.links
                    link_chars += kid.link_chars
                    href = href or kid.href
        if tag == "a" and (target := element.attr("href")) is not None:
            links, link_chars, href = 1, chars, target
        if is_block and block:
            parts.append(_BREAK)
            line_boxes.append(block)
        box.kids, box.chars, box.link_chars = kids, chars, link_chars
        box.links, box.href, box.size = links, href, size
        box.shape, box.end = shape, len(parts)
        return box

    def _new_bit(self, key: tuple[str, str, str | None]) -> tuple[int, str]:
        parent_tag, tag, classes = key
        bit = _HELD.get(tag, 0)
        pairs = [(parent_tag, tag)]
        if classes and (first := classes.lstrip().partition(" ")[0].rstrip("0123456789")):
            pairs.append((tag, "." + first))
        for pair in pairs:
            number = self._pairs.setdefault(pair, len(self._pairs))
            bit |= 1 << _FIRST_PAIR_BIT + number % _PAIR_BITS
        self._bits[key] = found = bit, kind_of(tag, classes)
        return found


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
