"""Records as the rows of a table: which cells each has, and the heading over each cell.

A row is a `tr`, a division whose children are set out as cells, or several `tr`s whose cells are
counted as one line.
"""

from itertools import islice

from tsurube.html import Element, Node, Tree, text
from tsurube.html.grid import Cell, column_span
from tsurube.html.layout import hidden_in
from tsurube.html.markup import CELLS, child_elements
from tsurube.patterns import pattern
from tsurube.rules.labels import COLONS, clean_label, label_key, meaning_of, names_a_thing
from tsurube.rules.runs import Run
from tsurube.words import vocabulary

# A row's cell for each column. One that spans columns, or comes down from above, is in each.
Cells = list[Element | None]

# The headings are among a table's first rows, below a caption or a pager at most.
_ROWS_SEARCHED = 5
_LONGEST_LABEL = 40
_MOST_WORDS = 4
# A row group, a table and a box that scrolls may stand between a row and its headings.
_WRAPPERS = 4
_ALL_HEADINGS = "tr:not(:has(> td))"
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
        rows = group.select(f":scope > {_ALL_HEADINGS}")
        width = len(headings.texts)
        later = {r for r in rows if r not in headings.rows and len(cells_of(r)) == width > 1}
        for row in child_elements(group) if later and isinstance(group, Element) else ():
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
        if len(rows) > 1 and (above := _rows_over(rows)):
            return Headings([_heading(cell) for row in above for cell in cells_of(row)], above)
        last = header_over(rows[0])
        if not last and rows[0].tag != "tr" and len(rows) == 1:
            # The selector of the records may have matched their headings too.
            following = next((e for e in rows[0].next_siblings if type(e) is Element), None)
            last = header_over(following) if following else None
        if not last:
            return NO_HEADINGS
        above = _with_groups(last)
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


def cells_of(row: Element) -> list[Element]:
    """A row's own cells."""
    cells = child_elements(row)
    return [cell for cell in cells if cell.tag in CELLS] if row.tag == "tr" else cells


def is_total(row: Element) -> bool:
    """Whether a row sums up the others: it begins with a word such as "Total", which is no link."""
    first, *others = [cell for cell in cells_of(row) if cell.text.strip()] or [row]
    said = label_key(first.text[: 4 * _LONGEST_LABEL]).partition(" (")[0]
    if said not in vocabulary("columns")["total"] or first.select_one("a[href]"):
        return False
    return any(character.isdigit() for cell in others for character in cell.text)


def header_row(table: Element) -> Element | None:
    """The last of the rows at the top of a table that hold labels rather than values."""
    groups = (g for g in table if type(g) is Element and g.tag in ("thead", "tbody"))
    every = (row for group in groups for row in group if type(row) is Element)
    rows = list(islice(every, _ROWS_SEARCHED + 1))
    found = None
    for row, below in zip(rows[:_ROWS_SEARCHED], [*rows[1:], None], strict=False):
        cells = cells_of(row)
        if len(cells) < 2:
            continue
        if _is_header(row, cells, below, found):
            found = row
        elif found or any(cell.text.strip() for cell in cells[2:]):
            break
    return found


def header_over(row: Element) -> Element | None:
    """The header of a table's row, or of the first of some divisions that are set out as rows."""
    table = row.closest("table") if row.tag == "tr" else None
    if header := table and header_row(table):
        return header
    # Headings that stay put while the rows scroll are in a table of their own.
    first = row if table is None else table.select_one("tr")
    above = _row_above(first or row, len(cells_of(row)))
    return above if above and _heads(above, row) else None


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


def _with_groups(last: Element) -> list[Element]:
    """A row of headings, after those above it, which may gather its columns in groups."""
    rows = [last]
    for row in last.previous_siblings if last.tag == "tr" else ():
        if type(row) is Element:
            spans = row.select_one(":scope > [colspan], :scope > [rowspan]")
            if not (spans or row.matches(f"thead > *, {_ALL_HEADINGS}")):
                break
            if len(cells_of(row)) < 2 or row.select_one("table, select, input[type=text]"):
                break
            rows.insert(0, row)
    return rows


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


def _row_above(row: Element, width: int) -> Element | None:
    """The element just before a row, whatever wraps either, if it has as many cells."""
    above, at = None, row
    for _ in range(_WRAPPERS if width > 1 else 0):
        above = next((node for node in at.previous_siblings if type(node) is Element), None)
        if above or not isinstance(at.parent, Element):
            break
        at = at.parent
    while above and len(kids := child_elements(above)) != width:
        kids = [kid for kid in kids if kid.tag != "colgroup"]
        above = kids[0] if len(kids) == 1 else None
    return above


def _rows_over(rows: list[Element]) -> list[Element]:
    """A record of several rows may stand under as many rows of headings, cell for cell."""
    table = rows[0].closest("table")
    top = list(islice(table.iter_elements("tr"), _ROWS_SEARCHED + len(rows))) if table else []
    shape = [len(cells_of(row)) for row in rows]
    header = header_over(rows[0])
    for start in range(len(top) - len(rows) + 1):
        above = top[start : start + len(rows)]
        if rows[0] in above[1:]:
            break
        if shape == [len(cells_of(row)) for row in above] and (
            header in above or all(row.matches("thead > *, :not(:has(> td))") for row in above)
        ):
            return above
    return []


def _heads(above: Element, row: Element) -> bool:
    """Whether an element outside a row's table, or a row of divisions, names its columns."""
    cells, below = cells_of(above), cells_of(row)
    if above.tag != row.tag or not cells or len(above.text.split()) > _MOST_WORDS * len(cells):
        return False
    if row.tag == "tr":
        return all(cell.tag == "th" for cell in cells) and not row.select_one("th")
    if above.select_one("[role=columnheader]"):
        return True
    # A bar of links that sort has the same words as a header, but not the rows' markup.
    if len({cell.tag for cell in (*cells, *below)}) > 1:
        return False
    labels, values = ([label for cell in some if (label := text(cell))] for some in (cells, below))
    if len(labels) < 2 or any(map(str.isdigit, "".join(labels))) or set(labels) & set(values):
        return False
    set_off = len(labels) > 2 and _is_set_off(above) and not _is_set_off(row)
    return set_off or _are_known(labels)


def _are_known(labels: list[str]) -> bool:
    known = sum(meaning_of(label) is not None or names_a_thing(label) for label in labels)
    return known >= 2 and known * 2 >= len(labels) + (len(labels) == 4)


def _is_header(
    row: Element, cells: list[Element], below: Element | None, above: Element | None
) -> bool:
    """Whether a row holds labels. `above` is the row before it, if that did."""
    filled = [cell for cell in cells if cell.text.strip()]
    if row.matches("thead > *") or all(cell.tag == "th" for cell in filled):
        # A row of boxes that filter the columns may follow their headings.
        return len(filled) > (above is not None or len(cells) > 2) and not (
            above and row.select_one("input[type=text], input[type=search], select")
        )
    if above and not above.select_one(":scope > [colspan]"):
        return False
    if len(filled) < 2 or row.select_one("table") or any(cell.tag == "th" for cell in filled):
        return False
    labels = [text(cell) for cell in filled]
    long = sum(len(label) > _LONGEST_LABEL for label in labels)
    if long * 3 > len(labels) or labels[0].endswith(COLONS):
        return False
    if _are_known(labels):
        return True
    if below is None or (above is None and len(cells_of(below)) < len(cells)):
        return False
    numbered = sum(any(map(str.isdigit, label)) for label in labels)
    if _is_set_off(row) and not row.select_one("a[href] b, b a[href]" if numbered else "table"):
        spans = row.select_one(":scope > [colspan]") is not None
        return (spans and not numbered) or not _is_set_off(below)
    return not (numbered or long or above) and _heads_numbers(cells, cells_of(below))


def _heads_numbers(cells: list[Element], below: list[Element]) -> bool:
    """Whether plain words stand over cells that hold numbers, which values wouldn't."""
    if len(cells) != len(below) or any(cell.select_one("a[href]") for cell in cells):
        return False
    worded = [any(map(str.isalpha, cell.text)) for cell in cells]
    numbers = [text[:2].strip("$€£¥+-−")[:1].isdigit() for text in (b.text.strip() for b in below)]
    over = sum(word and number for word, number in zip(worded, numbers, strict=True))
    return over >= 2 and over == sum(numbers)


def _is_set_off(row: Element) -> bool:
    """Whether every label in a row is bold, or the markup calls the row a head."""
    if row.matches("[class*=head i], [class*=hdr i], :has(> [class*=head i] + [class*=head i])"):
        return True
    return all(
        (bold := cell.select_one("b, strong")) and bold.text.strip() == cell.text.strip()
        for cell in cells_of(row)
        if cell.text.strip()
    )
