"""The row that names a table's columns."""

from itertools import islice

from tsurube.html import Element, text
from tsurube.records.markup import CELLS, child_elements
from tsurube.records.names import clean_label, meaning_of, names_a_thing

# A header is among a table's first rows, below a caption or a pager at most.
_ROWS_SEARCHED = 4
_LONGEST_LABEL = 40
_MOST_WORDS = 4
# A row group, a table and a box that scrolls may stand between a row and its header.
_WRAPPERS = 4
# The standard's cap on a colspan, and more shared cells in a row than any real table has.
_WIDEST = 1000
_MOST_SHARED = 40


def cells_of(row: Element) -> list[Element]:
    cells = child_elements(row)
    return [cell for cell in cells if cell.tag in CELLS] if row.tag == "tr" else cells


def width_of(cell: Element) -> int:
    return min(_span(cell, "colspan"), _WIDEST) or 1


def shares_cells(table: Element) -> bool:
    """Whether cells span rows, and few enough for the table's grid to grow as the table does."""
    spanning = table.select("[rowspan]")
    rows = len(table.select("tr")) if spanning else 0
    return 0 < sum(_span(cell, "rowspan") or rows for cell in spanning) <= _MOST_SHARED * rows


def _span(cell: Element, attribute: str) -> int:
    span = cell.attr(attribute)
    return int(span) if span and span.isascii() and span.isdigit() and len(span) < 6 else 0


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
        if _is_header(row, cells, below, first=found is None):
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


def header_labels(cells: dict[Element, tuple[int, int]]) -> dict[int, str]:
    """The label over each column, given each cell's first column and its width."""
    labels: dict[int, str] = {}
    for cell, (column, width) in cells.items():
        image = cell.select_one("img[alt]")
        label = clean_label(text(cell) or cell.attr("title") or (image and image.attr("alt")) or "")
        if any(map(str.isalnum, label)) or label == "#":
            labels |= dict.fromkeys(range(column, column + width), label)
    return labels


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


def _is_header(row: Element, cells: list[Element], below: Element | None, *, first: bool) -> bool:
    in_head = isinstance(row.parent, Element) and row.parent.tag == "thead"
    if not first and not in_head and row.select_one("td"):
        return False
    filled = [cell for cell in cells if cell.text.strip()]
    if len(filled) < 2:
        return False
    if in_head or all(cell.tag == "th" for cell in filled):
        return True
    if row.select_one("table") or any(cell.tag == "th" for cell in filled):
        return False
    labels = [text(cell) for cell in filled]
    if max(map(len, labels)) > _LONGEST_LABEL or labels[0].endswith((":", "：")):
        return False
    if _are_known(labels):
        return True
    if below is None or any(c.isdigit() for label in labels for c in label):
        return False
    return len(cells_of(below)) >= len(cells) and _is_set_off(row) and not _is_set_off(below)


def _is_set_off(row: Element) -> bool:
    """Whether every label in a row is bold, or the markup calls the row a head."""
    if row.matches("[class*=head i], [class*=hdr i], :has(> [class*=head i] + [class*=head i])"):
        return True
    return all(
        (bold := cell.select_one("b, strong")) and bold.text.strip() == cell.text.strip()
        for cell in cells_of(row)
        if cell.text.strip()
    )
