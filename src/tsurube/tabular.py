"""The one reader of lists and spreadsheets, as people save them: rows for a batch, and words.

A spreadsheet's CSV may have any usual separator, a title above the header, and empty rows.
"""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable

from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, read_input
from tsurube.html import fold, squeeze
from tsurube.values import parse_value
from tsurube.words import vocabulary

Cells = list[str]

_SEPARATORS = "\t;,"
# Spreadsheets have a title and a note or two above the header, not pages of them.
_MAX_TITLE_LINES = 20
# With no header to go by, only so many lines are taken for a title and not for words.
_SURE_TITLE_LINES = 3
# Enough lines to tell a table from a list.
_LINES_SNIFFED = 200
# A row's number, or a count. An ISBN is longer.
_MAX_COUNT_DIGITS = 7
# In quotes, or up to a mark that parts words. A comma before three digits is a number's own.
_WORD_IN_LINE = r' *"[^"]*"|(?:[^\t;,、，；､]|(?<=\d),(?=\d{3}(?!\d)))+'


def read_table(text: str, name: str, columns: list[str]) -> list[dict[str, str]]:
    """The rows under the first line that has all these columns. `name` is the file's."""
    text = re.sub(r"(?m)^```\w*\s*$", "", text).replace("\xa0", " ")
    wanted, tops = set(map(fold, columns)), list[Cells]()
    for separator in ",;\t|":
        rows = split_cells(text, separator, name)
        if table := _from_header(rows, lambda row: wanted <= set(map(fold, row))):
            return _under(table[0], table[1:], name)
        tops += rows[:_MAX_TITLE_LINES]
    header = max(tops, key=lambda row: sum(map(bool, row)), default=[])
    raise no_column(next(c for c in columns if fold(c) not in map(fold, header)), header)


def no_column(wanted: str, columns: list[str]) -> UsageError:
    return UsageError(f'the rows have no column "{wanted}".\nTheir columns: {", ".join(columns)}')


def word_list(given: StrPath | Iterable[str], name: str, encoding: str | None = None) -> list[str]:
    """The words of the attribute `name`: those given, or those in the file at that path."""
    if not isinstance(given, str | os.PathLike):
        return list(given)
    text, source = read_input(given, encoding)
    if not (words := read_words(text, name)):
        raise InputError(f'{source} has no words. Put a value of "{name}" on each line.')
    return words


def read_words(text: str, name: str = "") -> list[str]:
    """The words of a list with one on each line or all on one, or of a spreadsheet's column.

    A first line that is the attribute's `name`, or a word such as "Word", is a header.
    """
    lines = [line.strip(" \u3000\xa0") for line in text.removeprefix("\ufeff").splitlines()]
    lines = [line for line in lines if line.strip(_SEPARATORS + '" ') and line[:3] != "```"]
    declared = lines.pop(0)[4:] if lines and lines[0][:-1].lower() == "sep=" else None
    headers = vocabulary("tabular")["header"].words | ({_heading(name)} - {""})

    def is_header(row: Cells) -> bool:
        return sum(map(bool, row)) > 1 and not headers.isdisjoint(map(_heading, row))

    if len(lines) == 1 or (len(lines) == 2 and _heading(lines[0]) in headers):
        words = [*lines[:-1], *_words_in_line(lines[-1])]
        if len(lines) == 1 and _heading(name) in map(_heading, words[1:]):
            return []  # The header of a table with no rows.
    elif separator := declared or _separator(lines[:_LINES_SNIFFED], headers):
        rows = split_cells("\n".join(lines), separator, "the word list")
        words = _column(_from_header(rows, is_header, _SURE_TITLE_LINES + 1) or rows, name)
    else:
        words = list(map(_unquoted, lines))
    words = [word for word in map(squeeze, words) if word]
    if words and _heading(words[0]) in headers:
        del words[0]
    return list(dict.fromkeys(words))


def split_cells(text: str, separator: str, name: str) -> list[Cells]:
    """Each row's cells, trimmed."""
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise InputError(f"{name} is not valid CSV: {error}. Check its quotes.") from error


def _from_header(
    rows: list[Cells], is_header: Callable[[Cells], bool], within: int = _MAX_TITLE_LINES
) -> list[Cells]:
    """The header and the rows under it, or nothing."""
    return next((rows[at:] for at, row in enumerate(rows[:within]) if is_header(row)), [])


def _under(header: Cells, rows: list[Cells], name: str) -> list[dict[str, str]]:
    named = []
    for cells in rows:
        if any(cells[len(header) :]):
            raise InputError(
                f'{name} has a row with more cells than its header: "{",".join(cells)}". '
                "Put quotes round a value that has the separator in it."
            )
        if any(cells) and cells != header:
            padded = zip(header, cells + [""] * len(header), strict=False)
            named.append({key: cell for key, cell in padded if key})
    return named


def _separator(lines: list[str], headers: frozenset[str]) -> str | None:
    """What parts the columns. "Paris, TX" and "$1,200" are words, not rows."""
    titles = min(_SURE_TITLE_LINES, (len(lines) - 1) // 2)
    for mark in _SEPARATORS:
        marked = [line for line in lines if mark in line]
        if not marked or not all(mark in line for line in lines[titles:]):
            continue
        if (
            mark == "\t"
            or any(_heading(cell) in headers for cell in marked[0].split(mark))
            or any(line.startswith(mark) or line.endswith(mark) for line in marked)
            or any(f'"{mark}' in line or f'{mark}"' in line for line in marked)
            or all(_is_tight(line, mark) for line in marked)
        ):
            return mark
    return None


def _is_tight(line: str, mark: str) -> bool:
    before, _, after = line.partition(mark)
    return not after.startswith(" ") and not (before[-1:].isdigit() and after[:2].isdigit())


def _column(rows: list[Cells], name: str) -> list[str]:
    """The column headed by the attribute's name, or else the first that isn't a row number."""
    width = max(map(len, rows[:_LINES_SNIFFED]), default=0)
    columns = [[row[at] for row in rows if at < len(row) and row[at]] for at in range(width)]
    columns = [column for column in columns if column]
    named = [column for column in columns if _heading(column[0]) == _heading(name)]
    worded = [column for column in columns if not all(map(_is_count, column[1:] or column))]
    return next(iter(named or worded or columns), [])


def _words_in_line(line: str) -> list[str]:
    """The words of "egg, sugar" or 卵、砂糖. "March 4, 2011" is one."""
    if parse_value(line) is not None:
        return [line]
    words = list(map(_unquoted, re.findall(_WORD_IN_LINE, line)))
    return [word for word in words if word and not _is_count(word)] or words


def _heading(cell: str) -> str:
    return fold(cell.replace("_", " ").strip('"'))


def _is_count(cell: str) -> bool:
    return cell.isdigit() and len(cell) <= _MAX_COUNT_DIGITS


def _unquoted(line: str) -> str:
    word = line.strip(_SEPARATORS + " ")
    if len(word) > 1 and word[0] == word[-1] == '"' and '"' not in word[1:-1].replace('""', ""):
        return word[1:-1].replace('""', '"')
    return word
