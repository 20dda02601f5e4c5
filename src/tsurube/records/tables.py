"""Records as the rows of a table: which cells each has, and the heading over each cell."""

from itertools import accumulate

from tsurube.html import Element, Tree
from tsurube.records.headers import cells_of, header_labels, header_over, shares_cells, width_of
from tsurube.records.runs import Run

# The column in which a cell starts, and how many it covers.
Span = tuple[int, int]


class Table:
    """The header of a list of records. It has no rows and no labels if there is none."""

    def __init__(self, tree: Tree, records: list[Element | Run], *, headed: bool) -> None:
        self.rows: list[Element] = []
        self.labels: dict[str, str] = {}
        """The heading for each cell's step in a path."""
        self._shared: dict[Element, dict[Element, Span]] = {}
        self._in_a_line = False
        first, last = records[0], records[-1]
        labels: dict[int, str] = {}
        if not isinstance(first, Element) or first.tag == "tbody":
            self.rows = _rows_over(_rows(first))
            self._in_a_line = bool(self.rows) or headed
            labels = header_labels(_lined_up(self.rows))
        elif isinstance(last, Element):
            header = header_over(last) if last.tag == "tr" else _header_of_divisions(records)
            self.rows = [header] if header else []
            self._in_a_line = last.tag != "tr" and (bool(header) or headed)
            labels = self._labels(tree, header, last) if header else {}
        self.labels = {f"td[{column + 1}]": label for column, label in labels.items()}

    def cells(self, record: Element | Run) -> dict[Element, Span] | None:
        """A record's cells, unless they are just the `td`s of its row, one after another."""
        if self._in_a_line:
            return _lined_up(_rows(record))
        return self._shared.get(record) if self._shared and isinstance(record, Element) else None

    def _labels(self, tree: Tree, header: Element, record: Element) -> dict[int, str]:
        table = record.closest("table") if record.tag == "tr" else None
        if table and shares_cells(table):
            grid = tree.grid(table)
            for row, cells in zip(grid.row_elements, grid.rows, strict=True):
                self._shared[row] = {c.element: (c.column, width_of(c.element)) for c in cells}
            if header in self._shared and table.select_one("th[rowspan], thead [rowspan]"):
                upper = grid.row_elements[: grid.row_elements.index(header) + 1]
                return header_labels({c: s for r in upper for c, s in self._shared[r].items()})
        widths = {cell: width_of(cell) for cell in cells_of(header)}
        starts = accumulate(widths.values(), initial=0)
        return header_labels({c: (at, widths[c]) for c, at in zip(widths, starts, strict=False)})


def _lined_up(rows: list[Element]) -> dict[Element, Span]:
    """The cells of some rows, as the columns of one."""
    cells = (cell for row in rows for cell in cells_of(row))
    return {cell: (i, 1) for i, cell in enumerate(cells)}


def _rows(record: Element | Run) -> list[Element]:
    if isinstance(record, Element) and record.tag != "tbody":
        return [record]
    return [node for node in record if type(node) is Element]


def _header_of_divisions(records: list[Element | Run]) -> Element | None:
    """The selector of the records may have matched their header too."""
    found = (header_over(record) for record in records[:2] if isinstance(record, Element))
    return next(filter(None, found), None)


def _rows_over(rows: list[Element]) -> list[Element]:
    """A record of several rows may stand under as many rows of headings, cell for cell."""
    table = rows[0].closest("table") if rows and all(row.tag == "tr" for row in rows) else None
    if not table:
        return []
    above = table.select("tr")
    above = above[: above.index(rows[0])][-len(rows) :]
    shape = [[len(cells_of(row)) for row in some] for some in (rows, above)]
    headings = all(row.matches("thead > *, :not(:has(> td))") for row in above)
    return above if shape[0] == shape[1] and (headings or header_over(rows[0]) in above) else []
