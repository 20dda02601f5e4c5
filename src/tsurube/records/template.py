"""Walk each record once, noting at which place of the records' common template each text stands."""

from collections.abc import Collection, Iterable

from tsurube.html import Element, Node, Text, Tree, squeeze
from tsurube.records.headers import width_of
from tsurube.records.kinds import kind_of_value
from tsurube.records.markup import CELLS, hidden_elements, kind_of, name_words
from tsurube.records.places import STRUCK_STEP, Place, is_mute
from tsurube.records.runs import Run
from tsurube.records.tables import Table
from tsurube.safety import is_command

_STRUCK = "del, s, strike, [style*=line-through], [class*=line-through]"
_MAY_BE_BLANK = frozenset({"div", "span", "li", "dd", "p"})
# "On loan" and "5 stars" are values. A longer text describes a picture.
_LONGEST_ALT = 20

# A text's place, its index in the record's parts, its line, the link around it, and the least
# depth that the walk came up to since the text before.
Mark = tuple[Place, int, int, Element | None, int]


class Walk:
    """One record's texts, and its links, images and times."""

    __slots__ = ("elements", "floor", "line", "marks", "parts", "record", "text")

    def __init__(self, record: Element | Run) -> None:
        self.record = record
        self.parts: list[str] = []
        self.marks: list[Mark] = []
        self.elements: list[tuple[Place, Element]] = []
        self.line = self.floor = 0
        self.text = ""

    def all(self, tag: str) -> list[tuple[Place, Element]]:
        """The record's `a`, `img` or `time` elements, with their places."""
        return [found for found in self.elements if found[1].tag == tag]


class Template:
    """The places of one list's records, which all stand inside `around`."""

    def __init__(self, tree: Tree, table: Table, around: Node) -> None:
        self.root = Place()
        self.places = [self.root]
        """Each after its parent."""
        self._table = table
        self._links: dict[Node | None, Element | None] = {}
        """The link around each parent of records."""
        self._hidden = hidden_elements(tree)
        # A few queries cost less than asking every element for these attributes.
        select = around.select
        self._details: dict[Element, object] = {
            element: element.attr("itemprop") for element in select("[itemprop]")
        }
        for element in select(_STRUCK):
            if kind_of_value(squeeze(element.text)) == "money":
                self._details[element] = True
        self._wide = set(select("[colspan]"))

    def __del__(self) -> None:
        # Without these cycles the places are freed at once, and not left to the collector.
        for place in self.places:
            del place.below, place.owner

    def walk(self, record: Element | Run) -> Walk:
        walk, link = Walk(record), None
        if isinstance(record, Element):
            around = record if record.tag == "a" else record.parent
            if around not in self._links:
                self._links[around] = record.closest("a[href]")
            if link := self._links[around]:
                walk.elements.append((self.root, link))
        if cells := self._table.cells(record):
            self._details.update(cells)
        self._visit(cells or record, self.root, link, walk)
        walk.text = squeeze("".join(walk.parts))
        if self._table.labels:
            _mark_textless_cells(walk, self._table.labels)
        return walk

    def _visit(self, nodes: Iterable[Node], at: Place, link: Element | None, walk: Walk) -> None:
        parts, column = walk.parts, 0
        for node in nodes:
            if type(node) is Text:
                data = node.data
                if not data.isspace():
                    walk.marks.append((at, len(parts), walk.line, link, walk.floor))
                    walk.floor = at.depth
                parts.append(data)
                continue
            if type(node) is not Element:
                continue
            tag, classes, detail = node.tag, node.attr("class"), self._details.get(node)
            if tag in CELLS and type(detail) is not tuple:
                width = width_of(node) if node in self._wide else 1
                detail, column = (column, width), column + width
            place = at.below.get((tag, classes, detail)) or self._add(at, tag, classes, detail)
            if place.unseen or node in self._hidden:
                continue
            inner = link
            if tag == "a" and node.attr("href") is not None:
                walk.elements.append((place, inner := node))
            elif tag in ("img", "time", "input"):
                walk.elements.append((place, node))
            if place.block:
                parts.append(" ")
                walk.line += 1
            if len(node):
                self._visit(node, place, inner, walk)
                if place.block:
                    parts.append(" ")
                    walk.line += 1
                if walk.floor > at.depth:
                    walk.floor = at.depth
            elif tag in _MAY_BE_BLANK and not place.highlight:
                # A blank element holds the place of a missing value.
                walk.marks.append((place, -1, walk.line, None, 0))

    def _add(self, parent: Place, tag: str, classes: str | None, detail: object) -> Place:
        names, role = classes or "", tag
        if isinstance(detail, tuple):
            column, width = detail
            step = f"td[{column + 1}]" if width == 1 else f"td[{column + 1}-{column + width}]"
            role = tag if tag in CELLS else "td"
        elif detail is True:
            step = STRUCK_STEP
        elif detail:
            step, names = f"{tag}[itemprop={detail}]", f"{detail} {names}"
        else:
            step = tag if tag == "tr" else kind_of(tag, classes)
        # Classes that differ only in a number or a state lead to one place.
        key = (step, tag, bool(classes) and is_mute(names), name_words(names))
        if key not in parent.below:
            parent.below[key] = Place(parent, role, step, names)
            self.places.append(parent.below[key])
        parent.below[tag, classes, detail] = place = parent.below[key]
        return place


def _mark_textless_cells(walk: Walk, headed: Collection[str]) -> None:
    """A table's cell may show its value as an icon, or on a button."""
    filled = None
    for place, element in walk.elements:
        if place.tag not in ("img", "input") or place.linked or place.cell not in headed:
            continue
        filled = filled or {mark[0].cell for mark in walk.marks if mark[1] >= 0}
        if place.cell not in filled and (shown := _shown(element)) and not is_command(shown):
            while place.parent and place.depth > 1:
                place = place.parent
            walk.line += 1
            walk.marks.append((place, len(walk.parts), walk.line, None, 0))
            walk.parts.append(shown)
            filled.add(place.cell)


def _shown(element: Element) -> str:
    if element.tag == "img":
        alt = squeeze(element.attr("alt") or "")
        return alt if len(alt) <= _LONGEST_ALT else ""
    pressed = (element.attr("type") or "").lower() in ("submit", "button")
    return squeeze(element.attr("value") or "") if pressed else ""
