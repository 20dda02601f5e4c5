"""A table laid out as a grid, honouring colspan and rowspan."""

import re
from bisect import bisect_right

import msgspec
from turbohtml import Element

from tsurube.html.markup import child_elements
from tsurube.patterns import pattern

# The HTML standard's own caps.
MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534
# Cells that reach down into one row. With no cap, a table whose rows each add one is quadratic.
MAX_FROM_ABOVE = 100
_LEADING_DIGITS = pattern(r"\s*\+?0*(\d{1,10})", re.ASCII)


class Cell(msgspec.Struct, frozen=True, eq=False):
    """A `td` or `th` and the rectangle that it covers."""

    element: Element
    row: int
    column: int
    rows: int
    columns: int


class Grid:
    """The cells of one table. A wide span costs no more than a narrow one."""

    def __init__(self, table: Element) -> None:
        self.row_elements: list[Element] = []
        self.rows: list[list[Cell]] = []
        """For each row, left to right, the cells that cover it, those from above included."""
        self.cells: dict[Element, Cell] = {}
        for group in _children(table, ("thead", "tbody", "tfoot")):
            self._lay_out(_children(group, ("tr",)))

    def at(self, row: int, column: int) -> Cell | None:
        """The cell that covers a slot."""
        cells = self.rows[row]
        index = bisect_right(cells, column, key=lambda cell: cell.column) - 1
        if index >= 0 and column < cells[index].column + cells[index].columns:
            return cells[index]
        return None

    def _lay_out(self, group: list[Element]) -> None:
        end = len(self.rows) + len(group)
        line: list[Cell] = []
        for row, tr in enumerate(group, len(self.rows)):
            from_above = [cell for cell in reversed(line) if cell.row + cell.rows > row]
            del from_above[:-MAX_FROM_ABOVE]
            line, column = [], 0
            for element in _children(tr, ("td", "th")):
                while from_above and from_above[-1].column <= column:
                    line.append(above := from_above.pop())
                    column = max(column, above.column + above.columns)
                columns = column_span(element)
                rows = min(_span(element, "rowspan") or MAX_ROWSPAN, MAX_ROWSPAN, end - row)
                self.cells[element] = cell = Cell(element, row, column, rows, columns)
                line.append(cell)
                column += columns
            line.extend(reversed(from_above))
            self.row_elements.append(tr)
            self.rows.append(line)


def _children(parent: Element, tags: tuple[str, ...]) -> list[Element]:
    return [child for child in parent.children if type(child) is Element and child.tag in tags]


def cells_of(row: Element) -> list[Element]:
    """A row's own cells. A division that is set out as a row has any children as its cells."""
    return _children(row, ("td", "th")) if row.tag == "tr" else child_elements(row)


def column_span(cell: Element) -> int:
    """How many columns a cell covers."""
    return min(_span(cell, "colspan") or 1, MAX_COLSPAN)


def _span(cell: Element, attribute: str) -> int:
    value = cell.attr(attribute)
    match = _LEADING_DIGITS.match(value) if value else None
    return int(match[1]) if match else 1
