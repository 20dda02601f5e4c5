"""Walk each record once, noting at which place of the records' common template each text stands."""

from collections.abc import Iterable

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree
from tsurube.records.headers import shares_cells, width_of
from tsurube.records.markup import (
    CELLS,
    HEADINGS,
    hidden_elements,
    hides,
    is_for_screen_readers,
    kind_of,
    name_words,
)
from tsurube.records.runs import Run

_HIGHLIGHTS = frozenset(
    """highlight highlighted highlighting highlite hilite hilight hl hit match matched searchmatch
    found keyword searchword searchterm term mark marked""".split()  # noqa: SIM905
)
_ICONS = frozenset({"material-icons", "material-symbols-outlined", "material-icons-outlined"})
_BUTTONS = frozenset({"btn", "button"})
_CAPTIONS = frozenset({"label", "key", "caption", "lbl"})
_SELF_CONTAINED = frozenset({"a", "time", "cite", "label", "del", "s", "strike"})
_MAY_BE_BLANK = frozenset({"div", "span", "li", "dd", "p"})


class Place:
    """A position in the template that all the records of a list share."""

    __slots__ = (
        "below", "block", "bold", "button", "caption", "cell", "classed", "depth", "heading",
        "highlight", "linked", "mute", "names", "owner", "parent", "path", "soft", "steps", "tag",
        "unseen",
    )  # fmt: skip

    def __init__(
        self, parent: "Place | None" = None, tag: str = "", step: str = "", names: str = ""
    ) -> None:
        self.parent, self.tag = parent, tag
        self.below: dict[object, Place] = {}
        self.owner = self
        """The place whose field this one's text is part of."""
        self.classed = "." in step or "itemprop" in step
        self.block = tag in BLOCKS or parent is None
        self.soft = not self.block and tag not in _SELF_CONTAINED
        """Inline markup, which may be a field or only emphasis within one."""
        words = name_words(names) if names else ()
        self.highlight = tag == "mark" or (
            self.soft and len(words) < 4 and bool(words) and words[-1] in _HIGHLIGHTS
        )
        self.unseen = tag in UNSEEN
        self.mute: bool = bool(names) and _is_mute(names)
        """Text that is no value: it is hidden by a class, or names an icon."""
        self.caption: bool = tag in ("dt", "th", "label") or not _CAPTIONS.isdisjoint(words[-1:])
        self.linked: bool = tag == "a"
        """A link's own text, as against a field of a card that is all one link."""
        self.heading: bool = tag in HEADINGS
        self.bold: bool = tag in ("b", "strong")
        self.button: bool = tag == "button" or (not self.block and not _BUTTONS.isdisjoint(words))
        self.cell: str | None = None
        """The step of the record's own table cell that this place is in."""
        self.names: tuple[str, ...] = (names,) if names else ()
        """The classes and microdata names around the place, the innermost first."""
        self.steps: tuple[str, ...] = ()
        self.depth = 0
        if parent:
            self._inherit(parent, step)
        cell: list[str] = [self.cell] if self.cell and self.cell not in self.steps[:1] else []
        self.path = " ".join([*cell, *self.steps])

    def _inherit(self, parent: "Place", step: str) -> None:
        self.depth = parent.depth + 1
        self.mute |= parent.mute
        self.heading |= parent.heading
        self.bold |= parent.bold
        self.linked |= parent.linked and not self.block
        self.button |= parent.button and not self.block
        self.caption |= parent.caption and not self.block
        self.names = (self.names + parent.names)[:3]
        self.cell = step if self.tag in CELLS and self.depth == 1 else parent.cell
        steps = parent.steps
        if self.classed:
            # Two named steps tell fields apart; more would only make the path brittle.
            named = [i for i, above in enumerate(steps) if "." in above]
            steps = steps[named[-1] :] if named else ()
        self.steps = steps if self.tag == "tbody" else (*steps[-7:], step)


def _is_mute(names: str) -> bool:
    return hides(names) or is_for_screen_readers(names) or not _ICONS.isdisjoint(names.split())


# A text's place, its index in the record's parts, its line, the link around it, and the least
# depth that the walk came up to since the text before.
Mark = tuple[Place, int, int, Element | None, int]


class Walk:
    """One record's texts, links and images."""

    __slots__ = ("floor", "images", "line", "links", "marks", "parts")

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.marks: list[Mark] = []
        self.links: list[tuple[Place, Element]] = []
        self.images: list[tuple[Place, Element]] = []
        self.line = self.floor = 0


class Template:
    """The places of one list's records."""

    def __init__(self, tree: Tree, table: Element | None = None) -> None:
        self.root = Place()
        self.places = [self.root]
        """Each after its parent."""
        self._hidden = hidden_elements(tree)
        self._links: dict[Node | None, Element | None] = {}
        """The link around each parent of records."""
        self._microdata = tree.body.select_one("[itemprop]") is not None
        self._wide = set(tree.body.select("[colspan]"))
        self._grid = tree.grid(table) if table and shares_cells(table) else None
        self._rows = {row: i for i, row in enumerate(self._grid.row_elements)} if self._grid else {}

    def __del__(self) -> None:
        # Without these cycles the places are freed at once, and not left to the collector.
        for place in self.places:
            del place.below, place.owner

    def walk(self, record: Element | Run) -> Walk:
        walk = Walk()
        if not isinstance(record, Element):
            self._visit(record, self.root, None, walk)
        elif self._grid and record in self._rows:
            for cell in self._grid.rows[self._rows[record]]:
                self._visit((cell.element,), self.root, None, walk, cell.column)
        else:
            around = record if record.tag == "a" else record.parent
            if around not in self._links:
                self._links[around] = record.closest("a[href]")
            if link := self._links[around]:
                walk.links.append((self.root, link))
            self._visit(record, self.root, link, walk)
        return walk

    def _visit(
        self, nodes: Iterable[Node], at: Place, link: Element | None, walk: Walk, column: int = 0
    ) -> None:
        parts = walk.parts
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
            tag, classes = node.tag, node.attr("class")
            detail: object = node.attr("itemprop") if self._microdata else None
            if tag in CELLS:
                width = width_of(node) if node in self._wide else 1
                detail, column = (column, width), column + width
            place = at.below.get((tag, classes, detail)) or self._add(at, tag, classes, detail)
            if place.unseen or node in self._hidden:
                continue
            inner = link
            if tag == "a" and node.attr("href") is not None:
                walk.links.append((place, inner := node))
            elif tag == "img":
                walk.images.append((place, node))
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
        names = classes or ""
        if isinstance(detail, tuple):
            column, width = detail
            step = f"td[{column + 1}]" if width == 1 else f"td[{column + 1}-{column + width}]"
        elif detail:
            step, names = f"{tag}[itemprop={detail}]", f"{detail} {names}"
        else:
            step = tag if tag == "tr" else kind_of(tag, classes)
        # Classes that differ only in a number or a state lead to one place.
        key = (step, tag, bool(classes) and _is_mute(names), name_words(names))
        if key not in parent.below:
            parent.below[key] = Place(parent, tag, step, names)
            self.places.append(parent.below[key])
        parent.below[tag, classes, detail] = place = parent.below[key]
        return place
