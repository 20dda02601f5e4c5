"""The ways in which an eye goes from a field to its label: back, left, up, out and onward."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

from tsurube.forms.labels.flow import BLOCK, BREAK, CELL, FAR, INLINE, ROW, Flow, Group, Item
from tsurube.forms.labels.phrases import can_name, phrases
from tsurube.html import Cell, Element, Grid

# Bounds that keep the work for each field constant. A date range has six controls and its glue.
_MAX_BACK, _MAX_RUNS, _MAX_CELLS, _MAX_TABLES, _MAX_GROUPS, _MAX_CLIMB = 24, 3, 8, 2, 2, 8
_MAX_PLAIN = 30
_DOUBTS = frozenset(("hint", "image", "link", "bracketed", "sentence", "outside", "remark class"))
_DOUBTS |= {"hidden", "button", "toggle", "message", "command", "layout"}


class Routes:
    """A route's name is a feature, and its first word is the label's source."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.items = flow, flow.items

    def to(self, item: Item, is_box: bool) -> dict[Item, list[str]]:
        """Each run that could label a field, with the routes that lead to it.

        The text after a radio button or checkbox is its own, so only a box looks onward.
        """
        if is_box and (plain := self._plain(item)):
            return {plain: ["left plainly" if item.gap == CELL else "before plainly"]}
        found: dict[Item, list[str]] = {}
        ways = self.in_grid(item), self.outward(item), self._back(item), self._in_step(item)
        for route, run in chain(*ways, self._onward(item) if is_box else self._over_terms(item)):
            found.setdefault(run, []).append(route)
        return found

    def _plain(self, item: Item) -> Item | None:
        """Most fields need no search: just before them is a short text that can only be a label."""
        run = self.items[item.index - 1]
        if not (item.index and run.gap > BREAK and len(run.text) < _MAX_PLAIN and can_name(run)):
            return None
        traits = phrases(run)[0].traits
        if not _DOUBTS.isdisjoint(traits) or len(phrases(run)) > 1 or self._is_captioned(item):
            return None
        heads_row = item.gap == CELL and run.gap >= ROW
        if heads_row or (item.gap <= CELL and "colon" in traits):
            return run
        wrapped = (
            run.group.fields == 1 and run.group.start == run.index < item.index < run.group.end
        )
        return run if wrapped and ("label" in traits or "label class" in traits) else None

    def _is_captioned(self, item: Item) -> bool:
        """Whether the field is the first of several on its row that may each have a caption."""
        after = self.items[item.index + 1 : item.index + 3]
        if after and after[0].is_field and after[0].gap == CELL:
            return True
        if len(after) < 2 or not (after[1].is_field and after[1].gap < ROW and can_name(after[0])):
            return False
        return "colon" not in phrases(after[0])[0].traits and after[0].gap != CELL

    def row_heading(self, item: Item) -> str:
        """The name at the left of a field's table row."""
        runs = (run for route, run in self.in_grid(item) if route == "left 0")
        return next((phrases(run)[0].name for run in runs), "")

    def in_grid(self, item: Item) -> Iterator[tuple[str, Item]]:
        """The cells to the left and above, in the field's own table and in the one around it."""
        element = item.cell
        for level in range(_MAX_TABLES):
            table = element.closest("table") if element else None
            if not (element and table):
                return
            grid = self.flow.tree.grid(table)
            if cell := grid.cells.get(element):
                yield from self._leftward(grid, cell, level)
                yield from self._upward(grid, cell, level)
            element = table.closest("td, th")

    def _over_terms(self, box: Item) -> Iterator[tuple[str, Item]]:
        """In a table with a radio button on each row, the heading of the column beside them."""
        term = self.items[min(box.index + 1, len(self.items) - 1)]
        table = box.cell.closest("table") if box.cell and term.gap == CELL else None
        if table and box.cell and term.reserved:
            grid = self.flow.tree.grid(table)
            cell = grid.cells.get(box.cell)
            above = grid.at(cell.row - 1, cell.column + 1) if cell and cell.row else None
            if above and (run := self._heading(above.element)):
                yield "above its options", run

    def _leftward(self, grid: Grid, cell: Cell, level: int) -> Iterator[tuple[str, Item]]:
        row = grid.rows[cell.row]
        at = bisect_left(row, cell.column, key=lambda other: other.column)
        for other in reversed(row[max(at - _MAX_CELLS, 0) : at]):
            if run := self._heading(other.element):
                yield f"left {level}", run
                if other is not row[0] and row[0].rows > other.rows:
                    yield "left as a subheading", run
                break
        if at and (run := self._heading(row[0].element)):
            yield f"left end {level}{' over several rows' if row[0].rows > 1 else ''}", run
            if cell.row and len(grid.rows[0]) > 2 and not self._row_has_fields(grid, 0):
                yield "left end under column headings", run

    def _upward(self, grid: Grid, cell: Cell, level: int) -> Iterator[tuple[str, Item]]:
        passed = ""
        for row in range(cell.row - 1, max(cell.row - _MAX_CELLS, -1), -1):
            above = grid.at(row, cell.column)
            span = self.flow.cells.get(above.element) if above else None
            if span and len(span) == 1 and self.items[span.start].is_field and not level:
                passed = " past fields"
            elif not span and cell.row - row >= 2 and not passed:
                break
            elif above and span:
                if passed and (len(grid.rows[row]) < 2 or self._row_has_fields(grid, row)):
                    break
                if run := self._heading(above.element):
                    aligned = (above.column, above.columns) == (cell.column, cell.columns)
                    yield f"above {level} {'aligned' if aligned else 'spanning'}{passed}", run
                    if self._captions(grid, row, cell.row):
                        yield "above, a caption for each field", run
                    if cell.column and self._heading(grid.rows[cell.row][0].element):
                        yield "above a row that has a heading", run
                    elif len(grid.rows[row]) > 1 and not self._row_has_fields(grid, row):
                        yield "above in a row of headings", run
                break
        top = grid.at(0, cell.column) if cell.row > 1 and not level else None
        if top and len(grid.rows[0]) > 1 and (run := self._heading(top.element)):
            yield "above top", run

    def _captions(self, grid: Grid, row: int, fields: int) -> bool:
        """Whether one row has a name in line with each of the several fields of another."""
        filled = [c for c in grid.rows[fields][:_MAX_CELLS] if self._has_fields(c.element)]
        facing = [grid.at(row, cell.column) for cell in filled]
        named = {cell.element for cell in facing if cell and self._heading(cell.element)}
        return len(named) == len(filled) > 1

    def _has_fields(self, cell: Element) -> bool:
        return any(self.items[i].is_field for i in self.flow.cells.get(cell, ())[:_MAX_CELLS])

    def _row_has_fields(self, grid: Grid, row: int) -> bool:
        return any(self._has_fields(cell.element) for cell in grid.rows[row][:_MAX_CELLS])

    def _heading(self, cell: Element) -> Item | None:
        """The first name in a cell that has no field of its own."""
        span = self.flow.cells.get(cell)
        if not span or len(span) > _MAX_CELLS:
            return None
        items = self.items[span.start : span.stop]
        if any(item.is_field for item in items):
            return None
        return next((item for item in items if can_name(item)), None)

    def outward(self, item: Item) -> Iterator[tuple[str, Item]]:
        """The text that opens each wrapper around the field: a row's heading, a legend, a `dt`."""
        group: Group | None = item.group
        seen: list[Item] = []
        for _ in range(_MAX_CLIMB):
            if group is None or len(seen) == _MAX_GROUPS or group.element.tag == "body":
                return
            tag = group.element.tag
            run = None if self.items[group.start].control else self._opening(group)
            if tag == "dd" and (term := self._term(group)):
                yield "term", term
            if run and run not in seen:
                yield f"{'legend' if tag == 'fieldset' else 'row'} {len(seen)}", run
                seen.append(run)
            if tag == "form":
                return
            group = group.parent

    def _term(self, definition: Group) -> Item | None:
        """The first name in the `dt` before a `dd`."""
        found = None
        for item in reversed(self.items[max(definition.start - _MAX_RUNS, 0) : definition.start]):
            if item.control or (found and "th" not in item.pieces[0].styles):
                break
            found = item if "th" in item.pieces[0].styles and can_name(item) else found
        return found

    def _opening(self, group: Group) -> Item | None:
        """The name with which a group starts, before any control."""
        for item in self.items[group.start : group.start + _MAX_RUNS]:
            if item.control or item.index >= group.end:
                break
            if can_name(item):
                return item
        return None

    def _back(self, item: Item) -> Iterator[tuple[str, Item]]:
        count, passed, gap = 0, False, item.gap
        for at in range(item.index - 1, -1, -1)[: _MAX_BACK - 1]:
            other = self.items[at]
            if gap == FAR or (count and other.is_field):
                return
            gap, passed = other.gap, passed or other.is_field
            if can_name(other):
                yield f"before {count}{' past a field' if passed else ''}", other
                count += 1
                if count == _MAX_RUNS - passed:
                    return

    def _in_step(self, item: Item) -> Iterator[tuple[str, Item]]:
        """Several labels and then as many fields: a column or a row of each."""
        items, first, end = self.items, item.index, item.index + 1
        while first and items[first - 1].is_field and item.index - first < _MAX_CELLS:
            first -= 1
        while end < len(items) and items[end].is_field and end - first < _MAX_CELLS:
            end += 1
        count = end - first
        if items[first].cell != items[end - 1].cell and items[first].gap == ROW:
            return  # A table's columns say which label is whose.
        if 1 < count <= first and all(map(can_name, items[first - count : first])):
            run = items[item.index - count]
            labels, fields = items[first - count + 1 : first], items[first + 1 : end]
            if items[first].gap > INLINE and all(other.gap <= BLOCK for other in labels):
                alike = [other.gap for other in labels] == [other.gap for other in fields]
                yield "column alike" if alike else "column", run

    def _below(self, item: Item) -> Iterator[tuple[str, Item]]:
        """A row of captions under a row of boxes, as on a paper form."""
        table = item.cell.closest("table") if item.cell else None
        grid = self.flow.tree.grid(table) if table else None
        cell = grid.cells.get(item.cell) if grid and item.cell else None
        if grid and cell and cell.row + 1 < len(grid.rows) and len(grid.rows[cell.row]) > 1:
            below = grid.at(cell.row + 1, cell.column)
            run = self._heading(below.element) if below and below.column == cell.column else None
            if run and not self._row_has_fields(grid, cell.row + 1):
                more = cell.row + 2 < len(grid.rows) and self._row_has_fields(grid, cell.row + 2)
                first = not cell.row or not self._captions(grid, cell.row - 1, cell.row)
                # The row above may be the captions of the first row of boxes.
                first = first or (cell.row == 2 and self._captions(grid, 1, 0))
                route = "after as a caption, over fields" if more else "after as a caption"
                yield f"{route}, none above" if first else route, run
                if first and self._captions(grid, cell.row + 1, cell.row):
                    yield "after, a caption for each field", run

    def _onward(self, item: Item) -> Iterator[tuple[str, Item]]:
        yield from self._below(item)
        for other in self.items[item.index + 1 : item.index + _MAX_RUNS]:
            if other.control or other.gap == FAR:
                return
            if can_name(other):
                if other.text.endswith((":", "：")):
                    return
                yield "after", other
                if other.gap == INLINE and self._opening(item.group) is None:
                    yield "after, in a group that opens with a field", other
                return
