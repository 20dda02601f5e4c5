"""The part of a page around a form's fields, in reading order: runs of text and controls."""

from collections.abc import Iterable
from itertools import chain, pairwise

import msgspec
from msgspec.structs import replace

from tsurube.forms.controls import BUTTON_TYPES, Control, FormTree
from tsurube.forms.labels.looks import Styles, class_styles, styles_in
from tsurube.forms.labels.reach import find_root, find_spine, heading_before, is_big, near_spine
from tsurube.forms.owner import FIELD_TAGS
from tsurube.forms.widgets import widget_wrappers
from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text
from tsurube.html.layout import stand_apart

# What parts two items, from the least to the most.
INLINE, CELL, BREAK, BLOCK, ROW, FAR = range(6)
_GAPS = dict.fromkeys(BLOCKS, BLOCK) | {"td": CELL, "th": CELL, "br": BREAK, "tr": ROW}
# A heading folded by a `br` has no more characters than this.
_MAX_FOLDED = 10
# So few children are all near a field.
_FEW = 9


class Group(msgspec.Struct, eq=False, gc=False):
    """An element with controls in it: it spans `items[start:end]` and has `fields` of them."""

    element: Element
    parent: "Group | None"
    start: int
    end: int = 0
    fields: int = 0


class Piece(msgspec.Struct, frozen=True, gc=False):
    """Text with no inline boundary in it. `holder` is its element; `styles` come from above."""

    text: str
    styles: tuple[str, ...]
    holder: Element


class Phrase(msgspec.Struct, frozen=True, gc=False):
    """A name that can be read out of a run. `traits` are for the ranker."""

    name: str
    traits: tuple[str, ...]


class Item(msgspec.Struct, eq=False, gc=False):
    """A control or a run of text. `gap` parts it from the item before.

    A `reserved` run is the text of a radio button or checkbox. `phrases` is None until it is read.
    `next_line` is the run that goes on from it, after a `br`, in an element that holds no field.
    A run `leads_a_field` if it belongs to the field after it rather than to the one before,
    and `heads_a_column` if its cell follows one with text.
    """

    index: int
    gap: int
    group: Group
    text: str = ""
    pieces: tuple[Piece, ...] = ()
    control: Control | None = None
    is_field: bool = False
    cell: Element | None = None
    reserved: bool = False
    phrases: list[Phrase] | None = None
    next_line: "Item | None" = None
    is_later_line: bool = False
    leads_a_field: bool = False
    heads_a_column: bool = False


class Flow:
    """Only the ancestors of fields and their small neighbours are read, never the whole page."""

    def __init__(
        self, form: FormTree, fields: list[tuple[Control, ...]], twins: dict[Control, Control]
    ) -> None:
        self.tree = form.tree
        self.items: list[Item] = []
        self.of: dict[Control, Item] = {}
        self.cells: dict[Element, range] = {}
        """The items in each table cell that was read."""
        # A widget is read as one control, whatever tables it is built of.
        wrappers = widget_wrappers(twins)
        places = {c: wrappers.get(c, c.element) for c in form.controls if c not in twins}
        self._controls: dict[Node, Control] = {place: c for c, place in places.items()}
        wanted = set(chain.from_iterable(fields))
        self._spine = find_spine([place for c, place in places.items() if c in wanted])
        self._pieces: list[Piece] = []
        self._touched: Element | None = None
        """The inline element that has just ended, if no text has come since."""
        self._gap = FAR
        self._fields = 0
        self._group = outside = Group(self.tree.body, None, 0)
        self._cell: Element | None = None
        root = find_root(self._spine, self.tree.body, form.element)
        self._within = root == form.element
        if (heading := heading_before(root)) and type(holder := heading.parent) is Element:
            self._read_neighbour(heading, holder, ("outside",))
        if root in self._spine:
            self._read_group(root)
        self._part(FAR)
        outside.end, outside.fields = len(self.items), self._fields
        items = self.items
        for last, run in pairwise(items):
            run.heads_a_column = bool(last.text) and run.gap == CELL
        for run, field, after in zip(items, items[1:], [*items[2:], None], strict=False):
            if run.text and field.is_field and field.gap <= BLOCK:
                opens = run.gap >= CELL and run.group.start <= field.index < run.group.end
                run.leads_a_field = opens or not (after and after.text and after.gap == INLINE)

    def _read_group(self, element: Element) -> None:
        tag = element.tag
        gap, cell, fields = _GAPS.get(tag, INLINE), self._cell, self._fields
        if gap or self._pieces:
            self._part(gap)
        self._group = group = Group(element, self._group, len(self.items))
        if gap == CELL:
            self._cell = element
        # A wrapper's style says nothing about the labels among the controls in it.
        styles = ("label",) if tag == "label" else ()
        # Outside the form, one long list may hold thousands of forms, so it is never listed whole.
        few = self._within and len(children := element.children) <= _FEW
        for child in children if few else near_spine(element, self._spine[element]):
            if type(child) is Text:
                if self._pieces or not child.data.isspace():
                    self._add_text(child.data, element, styles + _as_a_wrapper(element))
            elif child is None:
                self._part(FAR)
            elif type(child) is Element and child in self._spine:
                self._read_group(child)
            else:
                self._read_neighbour(child, element, styles)
        self._part(gap)
        group.end, group.fields = len(self.items), self._fields - fields
        if gap == CELL:
            self.cells[element] = range(group.start, group.end)
        self._group, self._cell = group.parent or group, cell

    def _read_neighbour(self, node: Node, holder: Element, styles: Styles) -> None:
        """Read a child of a group that has no field in it, or is one."""
        if type(node) is not Element:
            self._read((node,), holder, styles)
        elif node in self._controls and node.tag != "button":
            self._add_control(self._controls[node])
        elif node.tag not in UNSEEN and is_big(node) and styles_in(node, ()) is not None:
            self._part(FAR)
        else:
            first = len(self.items) + bool(self._pieces)
            self._read((node,), holder, styles)
            if len(self.items) > first:
                self._link_lines(first, node)

    def _link_lines(self, first: int, element: Element) -> None:
        """Note which of an element's runs, from the first on, are lines of one text."""
        if element.tag == "label":
            self._part(INLINE)
        for line, following in pairwise(self.items[first:]):
            if line.text and following.text and following.gap == BREAK:
                line.next_line, following.is_later_line = following, True

    def _read(self, nodes: Iterable[Node], holder: Element, around: Styles) -> None:
        """Read some children of an element that have no field in them. `around` are its styles."""
        # The parser caps nesting at 512 levels, so one frame a level is safe.
        for node in nodes:
            if type(node) is Text:
                self._add_text(node.data, holder, around)
            elif type(node) is not Element:
                continue
            elif (tag := node.tag) in FIELD_TAGS:
                if node in self._controls:
                    self._add_control(self._controls[node])
            elif tag == "br":
                self._break(node)
            elif tag in UNSEEN or (styles := styles_in(node, around)) is None:
                continue
            elif tag == "img":
                if alt := node.attr("alt"):
                    self._add_text(f" {alt} ", node, (*styles, "image"))
            elif tag == "button" and node in self._controls and "toggle" not in styles:
                self._add_control(self._controls[node])
            elif gap := _GAPS.get(tag):
                self._part(gap)
                start = len(self.items)
                self._read(node.children, node, styles)
                self._part(gap)
                if gap == CELL:
                    self.cells[node] = range(start, len(self.items))
            elif children := node.children:
                self._open_inline(node)
                self._read(children, node, styles)
                self._touched = node

    def _open_inline(self, element: Element) -> None:
        if self._pieces and self._touched and stand_apart(self._touched, element):
            self._pieces.append(replace(self._pieces[-1], text=" "))
        self._touched = None

    def _add_text(self, text: str, holder: Element, styles: Styles) -> None:
        self._touched = None
        if (self._pieces or not text.isspace()) and "caption" not in styles:
            self._pieces.append(Piece(text, styles, holder))

    def _break(self, br: Element) -> None:
        if not (self._pieces and _wraps(self._pieces[-1].text, br)):
            self._part(BREAK)

    def _add_control(self, control: Control) -> None:
        if control.type != "hidden":
            if self._pieces:
                self._part(INLINE)
            is_field = control.type not in BUTTON_TYPES
            at = len(self.items)
            item = Item(at, self._gap, self._group, "", (), control, is_field, self._cell)
            self.items.append(item)
            self.of[control] = item
            self._fields += is_field
            self._gap = INLINE

    def _part(self, gap: int) -> None:
        """End the run of text, if one is open."""
        if pieces := self._pieces:
            raw = pieces[0].text if len(pieces) == 1 else "".join([p.text for p in pieces])
            if text := " ".join(raw.split()):
                self.items.append(Item(len(self.items), self._gap, self._group, text, (*pieces,)))
                self._gap = INLINE
            pieces.clear()
        if gap > self._gap:
            self._gap = gap


def common_group(item: Item, other: Item) -> Group:
    """The smallest group that holds both."""
    group = item.group
    while group.parent and not group.start <= other.index < group.end:
        group = group.parent
    return group


def _as_a_wrapper(element: Element) -> Styles:
    named = class_styles(element.attr("class") or "") or ()
    return tuple([f"wrapper of {style}" for style in named])


def _wraps(line: str, br: Element) -> bool:
    """Whether a `br` only folds a Japanese heading to fit its cell, as in メール<br>アドレス."""
    cell, following = br.parent, br.next_sibling
    if line.isascii() or type(following) is not Text or type(cell) is not Element:
        return False
    joined = line.strip() + following.data.strip()
    short = len(joined) <= _MAX_FOLDED and joined.isalpha() and min(joined) > "\u3000"
    return short and cell.tag in ("th", "td", "dt") and len(cell.children) == 3
