"""Records as the rows of a table: which cells each has, and the heading over each cell.

A row is a `tr`, a division whose children are set out as cells, or several `tr`s whose cells are
counted as one line.
"""

from tsurube.html import Element, Node, Tree, text
from tsurube.html.grid import Cell, cells_of, column_span
from tsurube.html.layout import hidden_in
from tsurube.html.markup import child_elements
from tsurube.patterns import pattern
from tsurube.rules.header_rows import ALL_HEADINGS, header_over, rows_over, with_groups
from tsurube.rules.labels import clean_label, label_key
from tsurube.rules.runs import Run
from tsurube.words import vocabulary

# A row's cell for each column. One that spans columns, or comes down from above, is in each.
Cells = list[Element | None]

# A word for a total is at the very start of its cell.
_TOTAL_REACH = 160
_NO_HEADING = (
    "[role=tooltip], [class*=tooltip], ul, select, sup:has(a), .material-icons, .sr-only, "
    ".visually-hidden, .screen-reader-text"
)
_FOOTNOTE = pattern(r"(?<=\S)\[\w{1,2}\]$")
# No real table is wider, however large its spans say that it is.
_WIDEST = 5000


class Headings:
    """The heading over each column, and the rows that they stand in. Both may be empty."""

    def __init__(self, texts: list[str], rows: list[Element]) -> None:
        self.texts, self.rows = texts, rows
        self._found: dict[tuple[str, int], int | None] = {}
        self._columns: dict[str, list[int]] = {}
        for at, heading in enumerate(texts):
            self._columns.setdefault(label_key(heading), []).append(at)

    def index(self, header: str, column: int) -> int | None:
        """Where a field's cell is, from 0. `column` tells apart the columns with one heading."""
        if not (header and self.texts):
            return column - 1 if column else None
        if (header, column) not in self._found:
            key = label_key(header)
            # "Sold" is enough for "Autumn Sold".
            ending = (
                at for own, some in self._columns.items() if own.endswith(f" {key}") for at in some
            )
            columns = self._columns.get(key) or ending
            nearest = min(columns, key=lambda at: abs(at + 1 - column), default=None)
            self._found[header, column] = nearest
        return self._found[header, column]


NO_HEADINGS = Headings([], [])


class Tables:
    """The rows of one page's list. It remembers what it finds out about each table."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._headings: dict[object, Headings] = {}
        self._sections: dict[object, Headings] = {}
        self._spanned: dict[object, dict[Element, list[Cell] | None]] = {}

    @property
    def seen(self) -> list[Headings]:
        """The headings of the tables that have been asked about."""
        return list(self._headings.values())

    def headings(self, record: Element | Run) -> Headings:
        """The headings over a record."""
        group = (record if isinstance(record, Element) else record[0]).parent
        if group not in self._headings:
            self._headings[group] = first = self._find_headings(rows_of(record))
            if isinstance(record, Element) and record.tag == "tr" and group and first.texts:
                self._find_sections(group, first)
        return self._sections.get(record, self._headings[group])

    def _find_sections(self, group: Node, headings: Headings) -> None:
        """Further rows of headings in a table hold for the rows below them."""
        rows = group.select(f":scope > {ALL_HEADINGS}")
        width = len(headings.texts)
        later = {r for r in rows if r not in headings.rows and len(cells_of(r)) == width > 1}
        if not (later and isinstance(group, Element)):
            return
        for row in child_elements(group):
            if row in later:
                headings = self._headings[row] = Headings(list(map(_heading, cells_of(row))), [row])
            self._sections[row] = headings

    def cells(self, record: Element | Run) -> Cells:
        """A record's cells."""
        if not isinstance(record, Element) or record.tag == "tbody":
            return [cell for row in rows_of(record) for cell in cells_of(row)]
        return self._spread(record) or [*cells_of(record)]

    def is_banner(self, record: Element | Run) -> bool:
        """Whether a row is one text across several columns, as a group's heading or a pager is."""
        if not isinstance(record, Element) or record.tag != "tr":
            return False
        cells = self._spread(record)
        if len(set(cells)) == len(cells):
            return False
        filled = [cell for cell in cells if cell and cell.text.strip()]
        return len(filled) > 1 and len(set(filled)) == 1

    def _spread(self, row: Element) -> Cells:
        """The cells of a row in which one may span several columns or rows. Otherwise none."""
        group = row.parent
        if group not in self._spanned:
            self._spanned[group] = self._rows_with_spans(row)
        if row not in (rows := self._spanned[group]):
            return []
        # They are not kept, since two cells may fill two thousand columns.
        line = rows[row]
        return _widened(row) if line is None else _placed(line)

    def _rows_with_spans(self, row: Element) -> dict[Element, list[Cell] | None]:
        """Those of a row's group. Where cells reach down, each has its line of the table's grid."""
        group, table = row.parent, row.closest("table")
        if row.tag != "tr" or not table or not group:
            return {}
        if group.select_one(":scope > tr > [rowspan]"):
            grid = self._tree.grid(table)
            lines = zip(grid.row_elements, grid.rows, strict=True)
            return {tr: line for tr, line in lines if tr.parent == group}
        return dict.fromkeys(group.select(":scope > tr:has(> [colspan])"))

    def _find_headings(self, rows: list[Element]) -> Headings:
        if not rows:
            return NO_HEADINGS
        if len(rows) > 1 and (above := rows_over(rows)):
            return Headings([_heading(cell) for row in above for cell in cells_of(row)], above)
        last = header_over(rows[0])
        if not last and rows[0].tag != "tr" and len(rows) == 1:
            # The selector of the records may have matched their headings too.
            following = next((e for e in rows[0].next_siblings if type(e) is Element), None)
            last = header_over(following) if following else None
        if not last:
            return NO_HEADINGS
        above = with_groups(last)
        lines = [self.cells(row) for row in above]
        texts = [_stacked(lines, column) for column in range(len(lines[-1]))]
        if len(rows) > 1 and len(texts) != len(cells_of(rows[0])):
            return Headings([], above)
        return Headings(texts, above) if any(texts) else NO_HEADINGS


def rows_of(record: Element | Run) -> list[Element]:
    """The rows that make a record. A run of anything but `tr`s has none."""
    if isinstance(record, Element):
        return child_elements(record) if record.tag == "tbody" else [record]
    rows = [node for node in record if type(node) is Element]
    return rows if all(row.tag == "tr" for row in rows) else []


def is_total(row: Element) -> bool:
    """Whether a row sums up the others: it begins with a word such as "Total", which is no link."""
    first, *others = [cell for cell in cells_of(row) if cell.text.strip()] or [row]
    said = label_key(first.text[:_TOTAL_REACH]).partition(" (")[0]
    if said not in vocabulary("columns")["total"] or first.select_one("a[href]"):
        return False
    return any(character.isdigit() for cell in others for character in cell.text)


def _widened(row: Element) -> Cells:
    cells: Cells = []
    for cell in cells_of(row):
        cells += [cell] * min(column_span(cell), max(1, _WIDEST - len(cells)))
    return cells


def _placed(line: list[Cell]) -> Cells:
    cells: Cells = []
    for cell in line:
        if cell.column < _WIDEST:
            cells += [None] * (cell.column - len(cells))
            cells += [cell.element] * (cell.column + cell.columns - len(cells))
    return cells


def _stacked(lines: list[Cells], column: int) -> str:
    """The headings over a column from top to bottom, as in "Autumn Sold"."""
    cells = dict.fromkeys(line[column] for line in lines if column < len(line))
    return " ".join(dict.fromkeys(filter(None, [_heading(cell) for cell in cells if cell])))


def _heading(cell: Element) -> str:
    extras = cell.select(_NO_HEADING)
    shown = (extras and text(cell, {*extras, *hidden_in(cell)})) or text(cell)
    shown = _FOOTNOTE.sub("", shown)
    if not shown and (named := (cell.closest("[title]") == cell and cell) or _icon(cell)):
        shown = named.attr("title") or named.attr("alt") or named.attr("aria-label") or ""
    label = clean_label(shown)
    return label if any(map(str.isalnum, label)) or label in ("#", "%", "+/-") else ""


def _icon(cell: Element) -> Element | None:
    return cell.select_one("img[alt], :not(input)[title], :not(input)[aria-label]")
