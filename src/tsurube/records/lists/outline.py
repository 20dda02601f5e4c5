"""One pass over a page that measures every visible element, so that nothing walks it again.

What is visible, and what ends a line, is as `html.layout` decides. This pass is most of the cost of
finding records, so it skips big menus, and only skims a record that is built like an earlier one.
"""

from collections import defaultdict
from functools import cached_property, partial
from heapq import nlargest
from itertools import accumulate, cycle

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree, squeeze, text
from tsurube.html.layout import hidden_in
from tsurube.html.markup import ASIDE, HEADINGS, LIST_TAGS, Regions, own_regions
from tsurube.records.lists import boxes
from tsurube.records.lists.boxes import Box, holds_a_list
from tsurube.rules.tables import header_over

# The parser lets no NUL into text, so it can stand for the end of a line.
BREAK = "\0"
_HELD = dict.fromkeys(HEADINGS, boxes.HEADING) | {
    "img": boxes.IMAGE,
    "button": boxes.CONTROL,
    "b": boxes.BOLD,
    "strong": boxes.BOLD,
}
# Bits are reused past this many, which keeps a page of ever new classes linear.
_PAIR_BITS = [boxes.FIRST_PAIR << number for number in range(600)]
# Classes that differ between the records of one list.
_STATES = frozenset(
    """odd even first last alt active selected current clearfix clear oddrow evenrow altrow
    oddline evenline rowodd roweven row-odd row-even featured sticky""".split()  # noqa: SIM905
)
_DIVISIONS = frozenset({"div", "li", "ul", "a", "p", "dl"})
_CELL_SIZE = 6
_PARENTS = 24
# This many like siblings are measured in full, which shows what recurs in each.
_MODELS = 3
# Among more siblings than this, even the smallest are skimmed, to save memory.
_LONG_LIST = 200
_NOT_MEASURED = UNSEEN | {"input", "link", "meta", "source", "wbr"}
_MENUS = "nav, footer, header, #header, #footer, ul[class*=menu], ul[class*=nav], ul[id*=nav]"
# More links than a pager has, with the short texts of a menu.
_BIG_MENU = 12
_MENU_CHARS_A_LINK = 24
# A line of this many characters is a paragraph.
_PROSE = 160

# What is the same for all elements of one tag and class in one tag of parent: their bit, their
# kind, and whether they are blocks.
_Style = tuple[int, str, bool]


class Outline:
    """The boxes of a page and its visible text."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        body = tree.body
        self.root = Box(body, "body", "body", None, 0, 0, 0)
        self.boxes = [self.root]
        """In document order."""
        self.line_boxes = [self.root]
        """The block that each line of text stands in."""
        self.parts = [BREAK]
        self._heading_rows: set[Node] = set()
        self._of_kind: dict[str, list[Box]] = {}
        self._headers: dict[Box, Element | None] = {}
        self._styles: dict[tuple[str, str, str | None], _Style] = {}
        self._pairs: dict[tuple[str, str], int] = defaultdict(cycle(_PAIR_BITS).__next__)
        self._models: dict[tuple[Box | None, int], dict[tuple[int, int], Box]] = {}
        self._unseen_chars: dict[Box, int | None] = {}
        hidden = hidden_in(body)
        self.opened = set(filter(_may_hide_records, hidden))
        """Hidden elements that are measured all the same, since a script may reveal them."""
        self._skipped = (hidden - self.opened) | _big_menus(body)
        self._measure(self.root, self.root)
        self.root.end = len(self.parts)
        self.lines = squeeze("".join(self.parts)).split(BREAK)[1:]
        """The text between each two breaks, with a space at either end if the source has one."""
        self.regions = Regions(body, partial(_plain_text, self.root))
        parents = [box for box in self.boxes if len(box.kids) > 1 and box.chars and not box.copied]
        self.parents = nlargest(_PARENTS, parents, key=_repeated_text)
        """The boxes that are likeliest to hold a list, the likeliest first."""
        self.most_repeated = 1 + (_repeated_text(self.parents[0]) if parents else 0)

    def __del__(self) -> None:
        # The garbage collector doesn't see boxes, which saves it most of its work on a big page.
        for box in self.boxes:
            box.parent = None

    @cached_property
    def class_names(self) -> str:
        """All the classes on the page, in one text."""
        return " ".join([classes for _, _, classes in self._styles if classes]).lower()

    @property
    def kinds(self) -> set[str]:
        return {kind for _, kind, _ in self._styles.values()}

    @cached_property
    def text_before(self) -> list[int]:
        """How much text comes before each line, and last in all. Lines of links don't count."""
        lines = zip(self.line_boxes, map(len, self.lines), strict=True)
        sizes = [size if size > 1 and box.link_chars * 2 < box.chars else 0 for box, size in lines]
        return [0, *accumulate(sizes)]

    @cached_property
    def paragraphs(self) -> list[tuple[Box, int]]:
        """The block and the length of each line of prose."""
        lines = zip(self.line_boxes, map(len, self.lines), strict=True)
        return [
            (box, size) for box, size in lines if size > _PROSE and box.link_chars * 2 < box.chars
        ]

    def text(self, box: Box) -> str:
        if box.copied:
            return text(box.element)
        return squeeze("".join(self.parts[box.start : box.end]).replace(BREAK, " "))

    def kin(self, box: Box) -> list[Box]:
        """The boxes that may come from the same template as one, wherever they stand.

        They share its class, or its table's header, or else the way in which it is wrapped.
        """
        if box.tag == "tr" and (header := self.header_over(box)):
            groups = [one for one in self._of("tbody") if one.kids and not one.copied]
            over = [self.header_over(group.kids[-1]) for group in groups]
            same = {
                one for one in set(over) if one and (one == header or text(one) == text(header))
            }
            found = [r for g, h in zip(groups, over, strict=True) if h in same for r in g.kids]
        elif "." in box.kind and box.tag != "tr":
            found = self._of(box.kind)
        else:
            line = [box, *box.ancestors()[:4]]
            found = [line.pop()]
            for step in reversed(line):
                kids = [kid for one in found if not one.copied for kid in one.kids]
                found = [k for k in kids if k.kind == step.kind or k.tag == step.tag == "tr"]
        return [one for one in found if one.chars]

    def run_boxes(self, runs: list[tuple[Node, ...]], firsts: list[Box]) -> list[Box]:
        """A box for each run. Its text is added after the outline's, where no line is read."""
        parents = {first.parent for first in firsts if first.parent}
        known = {kid.element: kid for parent in parents for kid in parent.kids}
        return [self._run_box(*pair, known) for pair in zip(runs, firsts, strict=True)]

    def may_be_a_record(self, row: Box) -> bool:
        """Anything may, except a row of headings and the rows above a table's header."""
        if not row.copied and self.header_over(row) and row.element in self._heading_rows:
            return False
        return row.tag != "tr" or "td" in [cell.tag for cell in row.kids]

    def header_over(self, row: Box) -> Element | None:
        """The header of the table that a box is a row of, be that a `table` or divisions."""
        group = row.parent
        if not group or not (row.tag == "tr" or (len(row.kids) > 1 and row.tag in _DIVISIONS)):
            return None
        if group not in self._headers:
            rows = [row] if row.tag == "tr" else [k for k in group.kids[:3] if _is_terse(k)]
            found = (header_over(one.element) for one in rows)
            self._headers[group] = header = next(filter(None, found), None)
            if header:
                self._heading_rows.update([header, *header.previous_siblings])
        return self._headers[group]

    def _of(self, kind: str) -> list[Box]:
        if kind not in self._of_kind:
            self._of_kind[kind] = [box for box in self.boxes if kind in (box.kind, box.tag)]
        return self._of_kind[kind]

    def _run_box(self, run: tuple[Node, ...], first: Box, known: dict[Element, Box]) -> Box:
        parts = self.parts
        box = Box(first.element, first.tag, first.kind, first.parent, first.bit, first.line, 0)
        box.run, box.start, box.size, kids = run, len(parts), 0, []
        for node in run:
            if type(node) is Text:
                parts.append(data := node.data)
                box.chars += len(data.strip())
            elif type(node) is Element and (kid := known.get(node)):
                parts += [BREAK, node.text, BREAK] if kid.copied else parts[kid.start : kid.end]
                kids.append(kid)
                box.chars += kid.chars
                box.link_chars += kid.link_chars
                box.links += kid.links
                box.size += kid.size
                box.shape |= kid.shape | kid.bit
                box.longest_link = max(box.longest_link, kid.longest_link)
                box.href = box.href or kid.href
        box.kids, box.end, box.line = kids, len(parts), kids[0].line if kids else first.line
        return box

    def _measure(self, box: Box, block: Box) -> None:
        """Fill in a box's totals. This runs for every element, so it makes few calls."""
        parts, line_boxes, tag = self.parts, self.line_boxes, box.tag
        chars = shape = 0
        kids: list[Box] = []
        for child in box.element.children:
            if type(child) is Text:
                parts.append(data := child.data)
                chars += len(data.strip())
            elif type(child) is Element and child not in self._skipped:
                name = child.tag
                if name in _NOT_MEASURED:
                    shape |= _control(child, name)
                    continue
                key = (tag, name, child.attr("class"))
                bit, kind, is_block = self._styles.get(key) or self._new_style(key)
                kid = Box(child, name, kind, box, bit, len(line_boxes), len(parts))
                self.boxes.append(kid)
                kids.append(kid)
                if is_block:
                    if len(kids) <= _MODELS or not self._copy(kid, kids):
                        parts.append(BREAK)
                        line_boxes.append(kid)
                        self._measure(kid, kid)
                    if len(kids) > _LONG_LIST and kid.copied and kids[-2].copied:
                        # Far down a list, skimmed records share one place, which saves memory.
                        kid.line, kid.start, kid.end = kids[-2].line, kids[-2].start, kids[-2].end
                    else:
                        parts.append(BREAK)
                        line_boxes.append(block)
                elif name != "img":
                    self._measure(kid, block)
                    if name == "a" and (href := child.attr("href")) is not None:
                        kid.links, kid.href = 1, href
                        kid.link_chars = kid.longest_link = kid.chars
                kid.end = kid.end or len(parts)
                chars += kid.chars
                shape |= kid.shape | bit
                box.size += kid.size
                if kid.links:
                    box.links += kid.links
                    box.link_chars += kid.link_chars
                    if kid.longest_link > box.longest_link:
                        box.longest_link = kid.longest_link
                    if not box.href or box.href == "#":
                        box.href = kid.href
        box.chars, box.shape = chars, shape
        if kids:
            box.kids = kids

    def _copy(self, box: Box, siblings: list[Box]) -> bool:
        """Fill in a box from an earlier sibling that is built just like it, if there is one."""
        element, key = box.element, (box.parent, box.bit)
        models = self._models.get(key)
        if models is None:
            alike = [kid for kid in siblings[-3 * _MODELS : -1] if kid.bit == box.bit]
            if len(alike) < _MODELS:
                return False
            models = {_build(kid.element): kid for kid in alike if kid.size > 3}
            self._models[key] = models
        if not models and len(siblings) < _LONG_LIST:
            return False
        model = models.setdefault(_build(element), box)
        if model is box or (unseen := self._unseen(model)) is None:
            return False
        link = element.select_one("a[href]:not([href='#'])") or element.select_one("a[href]")
        if bool(link) != bool(model.links) or (chars := _raw_chars(element) - unseen) <= 0:
            return False
        box.chars, box.link_chars = chars, chars * model.link_chars // model.chars
        box.kids, box.shape, box.size, box.links = model.kids, model.shape, model.size, model.links
        box.longest_link = model.longest_link
        box.href, box.copied = link.attr("href") if link else None, True
        return True

    def _unseen(self, model: Box) -> int | None:
        """How much of a box's text is hidden. None if that is much, or its kids may be records."""
        if model not in self._unseen_chars:
            unseen = _raw_chars(model.element) - model.chars
            fit = unseen < model.chars and model.tag not in LIST_TAGS and not holds_a_list(model)
            self._unseen_chars[model] = unseen if fit else None
        return self._unseen_chars[model]

    def _new_style(self, key: tuple[str, str, str | None]) -> _Style:
        parent_tag, tag, classes = key
        bit, kind = _HELD.get(tag, 0) | self._pairs[parent_tag, tag], tag
        for name in classes.split() if classes else ():
            if (stem := name.rstrip("0123456789")) and stem.lower() not in _STATES:
                bit, kind = bit | self._pairs[tag, "." + stem], f"{tag}.{stem}"
                break
        self._styles[key] = style = (bit, kind, tag in BLOCKS)
        return style


def _plain_text(root: Box, element: Element) -> int:
    """The text outside links in an element, looked up from the root down. 0 if it is small."""
    box, line = root, {element, *element.ancestors}
    while box.element != element:
        big = [kid for kid in box.kids if kid.chars * 4 > root.chars and kid.element in line]
        if not big:
            return 0
        box = big[0]
    return box.chars - box.link_chars


def _repeated_text(parent: Box) -> float:
    """The text in a parent beyond that of its biggest child, with links counted at half."""
    biggest = 0
    for kid in parent.kids:
        if kid.chars > biggest:
            biggest = kid.chars
    return (parent.chars - biggest) * (1 - parent.link_chars / parent.chars / 2)


def _build(element: Element) -> tuple[int, int]:
    return len(element), len(element.select("*"))


def _raw_chars(element: Element) -> int:
    return sum(map(len, element.stripped_strings))


def _is_terse(row: Box) -> bool:
    """Whether a box is like a table's row: a few cells of one kind, with little in each."""
    cells = row.kids
    return len(cells) > 1 and row.size < _CELL_SIZE * len(cells) and cells[0].tag == cells[-1].tag


def _may_hide_records(hidden: Element) -> bool:
    """Whether a hidden block goes on where a list left off, or holds a list of its own."""
    tag = hidden.tag
    if tag not in BLOCKS or hidden.attr("hidden") == "rendered" or hidden.closest("nav, header"):
        return False
    if tag in ("tr", "li", "tbody", "article", "dt", "dd"):
        return True
    regions = own_regions(hidden)
    if not ASIDE.isdisjoint(regions):
        return False
    if "results" in regions or "main" in regions:
        return True
    before = next((node for node in hidden.previous_siblings if type(node) is Element), None)
    if before is not None:
        like = (before.tag, (before.attr("class") or "").split()[:1])
        for element in (hidden, hidden.select_one("*") or hidden):
            named = (element.attr("class") or "").split()[:1] if like[1] else []
            if (element.tag, named) == like and element.select_one("a[href], li"):
                return True
    if hidden.select_one("tr + tr > td + td"):
        return True
    links = len(hidden.select("a[href]"))
    return links > 2 and _raw_chars(hidden) > links * _MENU_CHARS_A_LINK


def _big_menus(body: Element) -> set[Element]:
    """Menus can be half of a page's elements, and are not worth measuring."""
    found: set[Element] = set()
    inside: set[Element] = set()
    for menu in body.select(_MENUS):
        if menu not in inside and (links := len(menu.select("a"))) > _BIG_MENU:
            is_terse = _raw_chars(menu) < links * _MENU_CHARS_A_LINK
            if is_terse and not menu.select_one("main, h1, article"):
                found.add(menu)
                inside.update(menu.select(_MENUS))
    return found


def _control(element: Element, tag: str) -> int:
    if tag == "input":
        kind = (element.attr("type") or "text").lower()
        if kind in ("text", "search", "password", "email"):
            return boxes.TEXT_BOX
        return boxes.CONTROL if kind != "hidden" else 0
    return boxes.TEXT_BOX if tag in ("select", "textarea") else 0
