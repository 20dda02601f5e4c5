"""Flat rows as a spreadsheet, in which a site's text is never a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, islice
from typing import IO, Any

from tsurube.errors import LimitError
from tsurube.exporting.rows import Plain, Row
from tsurube.formulas import FORMULA
from tsurube.patterns import pattern

# Excel's own limits. It has no dates before March 1900, and keeps 15 digits of a number.
_ROWS_A_SHEET, _COLUMNS, _CELL_LENGTH = 2**20 - 1, 2**14, 32_767
_FIRST_DAY, _LARGEST_EXACT = date(1900, 3, 1), 10**15
_WIDEST, _ROWS_MEASURED = 60, 100
_FORMULA = pattern(FORMULA)


def write_csv(file: IO[bytes], names: Sequence[str], rows: Iterable[Row]) -> None:
    """With a byte order mark, without which Excel takes UTF-8 for the system's own encoding."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(map(_csv_cell, names))
    writer.writerows(map(_csv_cell, row.values()) for row in rows)
    text.detach()


def _csv_cell(value: Plain) -> Plain:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_xlsx(file: IO[bytes], names: Sequence[str], rows: Iterable[Row]) -> None:
    """A row at a time, so that memory stays flat. A full sheet goes on in another."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped]  # Slow to import.
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    if len(names) > _COLUMNS:
        raise LimitError(f"the records have more than Excel's {_COLUMNS:,} columns. Write .csv.")
    book, rows = Workbook(file, {"constant_memory": True, "use_zip64": True}), iter(rows)
    bold, day = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd"})
    while (first := list(islice(rows, _ROWS_MEASURED))) or not book.worksheets():
        sheet, number = book.add_worksheet(), 0
        sheet.freeze_panes(1, 0)
        for at, name in enumerate(names):
            width = max(len(str(text or "")) for text in (name, *(row[name] for row in first)))
            sheet.set_column(at, at, min(width + 3, _WIDEST))
            _write_text(sheet, 0, at, name, bold)
        for number, row in enumerate(islice(chain(first, rows), _ROWS_A_SHEET), 1):
            for at, value in enumerate(row.values()):
                if isinstance(value, date) and value >= _FIRST_DAY:
                    sheet.write_datetime(number, at, value, day)
                elif isinstance(value, int | float) and abs(value) < _LARGEST_EXACT:
                    sheet.write_number(number, at, value)
                elif value is not None:
                    _write_text(sheet, number, at, str(value), None)
        sheet.autofilter(0, 0, number, len(names) - 1)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    # XlsxWriter copies a text between <r> and </r> into the sheet as markup, unescaped.
    if text.startswith("<r>"):
        text += " "
    if len(text) > _CELL_LENGTH:
        text = f"{text[: _CELL_LENGTH - 1]}…"
    sheet.write_string(row, column, text, style)
