"""One pass over a page that measures every visible element, so that nothing walks it again."""

from collections import defaultdict
from itertools import cycle

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree, squeeze, text
from tsurube.records.boxes import BOLD, CONTROL, HEADING, IMAGE, TEXT_BOX, Box, holds_a_list
from tsurube.records.markup import HEADINGS, LIST_TAGS, hidden_elements
from tsurube.rules.tables import header_over

# The parser lets no NUL into text, so it can stand for the end of a line.
BREAK = "\0"
_HELD = {"img": IMAGE, "button": CONTROL, "b": BOLD, "strong": BOLD} | dict.fromkeys(
    HEADINGS, HEADING
)
# Bits are reused past this many, which keeps a page of ever new classes linear.
_PAIR_BITS = [32 << number for number in range(600)]
_DIVISIONS = frozenset({"div", "li", "ul", "a", "p", "dl"})
_CELL_SIZE = 6
# This many like siblings are measured in full, which shows what recurs in each.
_MODELS = 4
_NOT_MEASURED = UNSEEN | {"input"}
_MENUS = "nav, footer, header, #header, #footer, ul[class*=menu], ul[class*=nav], ul[id*=nav]"
# More links than a pager has, with the short texts of a menu.
_BIG_MENU = 24
_MENU_CHARS_A_LINK = 24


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
        self._models: dict[tuple[Box | None, int], dict[tuple[int, int], Box]] = {}
        self._unseen_chars: dict[Box, int | None] = {}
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
        if box.copied:
            return text(box.element)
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
                self.parts += (
                    [BREAK, node.text, BREAK] if kid.copied else self.parts[kid.start : kid.end]
                )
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
                    if len(kids) <= _MODELS or not self._copy(kid, kids):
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

    def _copy(self, box: Box, siblings: list[Box]) -> bool:
        """Fill in a box from an earlier sibling that is built just like it, if there is one."""
        element, key = box.element, (box.parent, box.bit)
        if key not in self._models:
            alike = [kid for kid in siblings[-3 * _MODELS : -1] if kid.bit == box.bit]
            if len(alike) < _MODELS:
                return False
            self._models[key] = {_build(kid.element): kid for kid in alike if kid.size > 3}
        models = self._models[key]
        model = models.setdefault(_build(element), box) if models else box
        if model is box or (unseen := self._unseen(model)) is None:
            return False
        link = element.select_one("a[href]")
        if bool(link) != bool(model.links) or (chars := _raw_chars(element) - unseen) <= 0:
            return False
        box.chars, box.link_chars = chars, chars * model.link_chars // model.chars
        box.kids, box.shape, box.size, box.links = model.kids, model.shape, model.size, model.links
        box.href, box.copied = link.attr("href") if link else None, True
        return True

    def _unseen(self, model: Box) -> int | None:
        """How much of a box's text is hidden. None if that is much, or its kids may be records."""
        if model not in self._unseen_chars:
            unseen = _raw_chars(model.element) - model.chars
            fit = unseen < model.chars and model.tag not in LIST_TAGS and not holds_a_list(model)
            self._unseen_chars[model] = unseen if fit else None
        return self._unseen_chars[model]

    def _new_bit(self, key: tuple[str, str, str | None]) -> int:
        parent_tag, tag, classes = key
        bit = _HELD.get(tag, 0) | self._pairs[parent_tag, tag]
        if classes and (first := classes.lstrip().partition(" ")[0].rstrip("0123456789")):
            bit |= self._pairs[tag, "." + first]
        self._bits[key] = bit
        return bit


def _build(element: Element) -> tuple[int, int]:
    return len(element), len(element.select("*"))


def _raw_chars(element: Element) -> int:
    return sum(map(len, element.stripped_strings))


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
