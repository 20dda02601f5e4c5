"""Which row holds a table's headings, whether or not its markup says so."""

from itertools import islice

from tsurube.html import Element, text
from tsurube.html.grid import cells_of
from tsurube.html.markup import child_elements
from tsurube.rules.labels import COLONS, meaning_of, names_a_thing

# The headings are among a table's first rows, below a caption or a pager at most.
_ROWS_SEARCHED = 5
_LONGEST_LABEL = 40
_MOST_WORDS = 4
# A row group, a table and a box that scrolls may stand between a row and its headings.
_WRAPPERS = 4
ALL_HEADINGS = "tr:not(:has(> td))"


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


def with_groups(last: Element) -> list[Element]:
    """A row of headings, after those above it, which may gather its columns in groups."""
    rows = [last]
    if last.tag != "tr":
        return rows
    for row in last.previous_siblings:
        if type(row) is Element:
            spans = row.select_one(":scope > [colspan], :scope > [rowspan]")
            if not (spans or row.matches(f"thead > *, {ALL_HEADINGS}")):
                break
            if len(cells_of(row)) < 2 or row.select_one("table, select, input[type=text]"):
                break
            rows.insert(0, row)
    return rows


def rows_over(rows: list[Element]) -> list[Element]:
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
