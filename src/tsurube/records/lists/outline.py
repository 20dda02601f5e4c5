"""A page as boxes and lines, measured once so that nothing has to walk it again."""

from functools import cached_property, partial
from itertools import accumulate
from operator import attrgetter, itemgetter

from tsurube.html import BLOCKS, Element, Node, Text, Tree, squeeze, text
from tsurube.html.markup import Regions
from tsurube.records.lists.boxes import Box
from tsurube.records.lists.measuring import END, Measures
from tsurube.rules.header_rows import header_over

_DIVISIONS = frozenset({"div", "li", "ul", "a", "p", "dl"})
_CELL_SIZE = 6
_PARENTS = 24


class Outline(Measures):
    """The boxes of a page and its visible text."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree.body)
        self.tree = tree
        lines = "".join(self.parts).split(END)[: len(self.line_boxes)]
        self.lines = list(map(" ".join, map(str.split, lines)))
        self.regions = Regions(tree.body, partial(_plain_text, self.root))
        self.holders.sort(key=itemgetter(0), reverse=True)
        self.parents = [box for _, box in self.holders[:_PARENTS]]
        """The boxes that are likeliest to hold a list, the likeliest first."""
        self._heading_rows: set[Node] = set()
        self._headers: dict[Box, Element | None] = {}

    def of_tag(self, *tags: str) -> list[Box]:
        """The boxes of some tags, in document order."""
        kinds = [alike for alike in self.of_kind.values() if alike and alike[0].tag in tags]
        return sorted([box for alike in kinds for box in alike], key=attrgetter("start"))

    @cached_property
    def text_before(self) -> list[int]:
        """How much text comes before each line, and last in all. Lines of links don't count."""
        lines = zip(self.line_boxes, map(len, self.lines), strict=True)
        sizes = [size if box.link_chars * 2 < box.chars else 0 for box, size in lines]
        return [0, *accumulate(sizes)]

    def text(self, box: Box) -> str:
        if box.copied:
            return text(box.element)
        return squeeze("".join(self.parts[box.start : box.end]).replace(END, " "))

    def kin(self, box: Box) -> list[Box]:
        """The boxes that may come from the same template as one, wherever they stand.

        They share its class, or its table's header, or else the way in which it is wrapped.
        """
        if box.tag == "tr" and (header := self.header_over(box)):
            groups = [one for one in self.of_tag("tbody") if one.kids and not one.copied]
            over = [self.header_over(group.kids[-1]) for group in groups]
            same = {
                one for one in set(over) if one and (one == header or text(one) == text(header))
            }
            found = [r for g, h in zip(groups, over, strict=True) if h in same for r in g.kids]
        elif "." in box.kind and box.tag != "tr":
            found = self.of_kind[box.kind]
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

    def _pieces(self, box: Box) -> list[str]:
        pieces = self.parts[box.start : box.end]
        return [END, *pieces] if box.tag in BLOCKS else pieces

    def _run_box(self, run: tuple[Node, ...], first: Box, known: dict[Element, Box]) -> Box:
        parts = self.parts
        box = Box(first.element, first.tag, first.kind, first.parent, first.bit, first.line, 0)
        box.run, box.start, box.size, kids = run, len(parts), 0, []
        for node in run:
            if type(node) is Text:
                parts.append(data := node.data)
                box.chars += len(data.strip())
            elif type(node) is Element and (kid := known.get(node)):
                parts += [END, node.text, END] if kid.copied else self._pieces(kid)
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


def _plain_text(root: Box, element: Element) -> int:
    """The text outside links in an element, looked up from the root down. 0 if it is small."""
    box, line = root, {element, *element.ancestors}
    while box.element != element:
        big = [kid for kid in box.kids if kid.chars * 4 > root.chars and kid.element in line]
        if not big:
            return 0
        box = big[0]
    return box.chars - box.link_chars


def _is_terse(row: Box) -> bool:
    """Whether a box is like a table's row: a few cells of one kind, with little in each."""
    cells = row.kids
    return len(cells) > 1 and row.size < _CELL_SIZE * len(cells) and cells[0].tag == cells[-1].tag
