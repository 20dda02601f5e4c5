"""The part of a page around its controls, in reading order: runs of text and the controls."""

from collections.abc import Iterable

import msgspec

from tsurube.forms.controls import BUTTON_TYPES, Control
from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree, is_hidden

# What parts two items, from the least to the most.
INLINE, CELL, BREAK, BLOCK, ROW, FAR = range(6)
_GAPS = dict.fromkeys(BLOCKS, BLOCK) | {"td": CELL, "th": CELL, "br": BREAK, "tr": ROW}
# Inline elements that may hold a label or a hint of their own, and what each suggests.
_PIECES = {"span": "", "font": "", "em": "", "i": "", "sup": "small", "small": "small"}
_PIECES |= {"b": "bold", "strong": "bold", "a": "link", "label": "label"}
_STYLES = _PIECES | {"th": "th", "dt": "th", "legend": "legend", "caption": "legend"}
_STYLES |= dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading")
_SKIPPED = UNSEEN | {"input", "button", "noscript", "object", "map", "nav"}
# An element with no control is read only this many nodes from one that has, and if this small.
_NEAR, _MAX_TEXT, _MAX_RAW_TEXT = 14, 300, 4000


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


class Item(msgspec.Struct, eq=False, gc=False):
    """A control or a run of text. `gap` parts it from the item before."""

    index: int
    gap: int
    group: Group
    cell: Element | None
    control: Control | None = None
    text: str = ""
    pieces: tuple[Piece, ...] = ()

    @property
    def is_field(self) -> bool:
        return self.control is not None and self.control.type not in BUTTON_TYPES


class Flow:
    """Only the ancestors of controls and their small neighbours are read, never the whole page."""

    def __init__(self, tree: Tree, controls: Iterable[Control]) -> None:
        self.tree = tree
        self.items: list[Item] = []
        self.of: dict[Control, Item] = {}
        self.cells: dict[Element, range] = {}
        """The items in each table cell that was read."""
        self._controls: dict[Node, Control] = {control.element: control for control in controls}
        self._spine = _ancestors(self._controls)
        self._pieces: list[Piece] = []
        self._gap = FAR
        self._fields = 0
        self._group = Group(tree.body, None, 0)
        self._cell: Element | None = None
        self._read(tree.body, (), True)
        self._end_run()
        self._group.end, self._group.fields = len(self.items), self._fields

    def _read(self, element: Element, styles: tuple[str, ...], on_spine: bool) -> None:
        children = self._near_controls(element) if on_spine else element.children
        for child in children:
            if type(child) is Text:
                data = child.data
                if self._pieces or not data.isspace():
                    self._pieces.append(Piece(data, styles, element))
            elif type(child) is not Element:
                if child is None:
                    self._part(FAR)
            elif on_spine and child in self._controls:
                self._add_control(self._controls[child])
            elif on_spine and child in self._spine:
                before = self._open(child)
                # A wrapper's style says nothing about the labels among the controls in it.
                self._read(child, ("label",) if child.tag == "label" else (), True)
                self._close(child, *before)
            elif (tag := child.tag) == "img":
                if alt := child.attr("alt"):
                    self._pieces.append(Piece(f" {alt} ", (*styles, "image"), child))
            elif tag not in _SKIPPED and (inner := _styles_in(child, tag, styles)) is not None:
                gap = _GAPS.get(tag, INLINE)
                if gap:
                    self._part(gap)
                start = len(self.items)
                self._read(child, inner, False)
                if gap:
                    self._part(gap)
                    if gap == CELL:
                        self.cells[child] = range(start, len(self.items))

    def _near_controls(self, element: Element) -> list[Node | None]:
        """An element's children, with None for each that is too far from a control or too big."""
        children, spine = element.children, self._spine
        far: set[int] = set()
        if len(children) > _NEAR and element.tag != "tr":
            # The first rows of a table head its columns, however long it is.
            far = set(range(4, len(children)))
            for i in [i for i, child in enumerate(children) if child in spine]:
                far.difference_update(range(i - _NEAR, i + _NEAR // 2))
        return [
            None
            if i in far or (type(child) is Element and child not in spine and _is_big(child))
            else child
            for i, child in enumerate(children)
        ]

    def _open(self, element: Element) -> tuple[int, Element | None, int]:
        gap = _GAPS.get(element.tag, INLINE)
        self._part(gap)
        before = gap, self._cell, self._fields
        self._group = Group(element, self._group, len(self.items))
        if gap == CELL:
            self._cell = element
        return before

    def _close(self, element: Element, gap: int, cell: Element | None, fields: int) -> None:
        self._part(gap)
        group = self._group
        group.end, group.fields = len(self.items), self._fields - fields
        if gap == CELL:
            self.cells[element] = range(group.start, group.end)
        self._group, self._cell = group.parent or group, cell

    def _add_control(self, control: Control) -> None:
        self._end_run()
        item = self.of[control] = Item(len(self.items), self._gap, self._group, self._cell, control)
        self.items.append(item)
        self._fields += control.type not in BUTTON_TYPES
        self._gap = INLINE

    def _part(self, gap: int) -> None:
        if self._pieces:
            self._end_run()
        if gap > self._gap:
            self._gap = gap

    def _end_run(self) -> None:
        pieces = tuple(self._pieces)
        self._pieces.clear()
        if text := " ".join("".join([piece.text for piece in pieces]).split()):
            item = Item(len(self.items), self._gap, self._group, self._cell, None, text, pieces)
            self.items.append(item)
            self._gap = INLINE


def gap_between(items: list[Item], first: int, last: int) -> int:
    """The widest gap from one item to a later one."""
    return items[last].gap if last - first == 1 else max(i.gap for i in items[first + 1 : last + 1])


def common_group(item: Item, other: Item) -> Group:
    """The smallest group that holds both."""
    group = item.group
    while group.parent and not group.start <= other.index < group.end:
        group = group.parent
    return group


def _ancestors(controls: Iterable[Node]) -> set[Node]:
    found: set[Node] = set()
    for control in controls:
        node: Node | None = control
        while node is not None and node not in found:
            found.add(node)
            node = node.parent
    return found


def _styles_in(element: Element, tag: str, styles: tuple[str, ...]) -> tuple[str, ...] | None:
    """None for a hidden block: a pop-up or an error message. A label is often hidden inline."""
    if is_hidden(element):
        if _GAPS.get(tag, INLINE) > CELL:
            return None
        styles = (*styles, "hidden")
    return (*styles, _STYLES[tag]) if _STYLES.get(tag) else styles


def _is_big(element: Element) -> bool:
    raw = element.text
    if len(raw) <= _MAX_TEXT or element.tag in _SKIPPED:
        return False
    if len(raw) > _MAX_RAW_TEXT:
        return True
    unseen = sum(len(e.text.strip()) for e in element.iter_elements(("script", "style")))
    return len("".join(raw.split())) - unseen > _MAX_TEXT
