"""What the user asks for: an attribute, and the word list that stands for it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import get_args

import msgspec

from tsurube.errors import InputError, LimitError, UsageError
from tsurube.html import fold, squeeze
from tsurube.values import parse_value
from tsurube.words import vocabulary
from tsurube.wrappers.saved import ValueType

# The matcher takes about half a gigabyte for each million words.
MAX_WORDS = 2_000_000
_SEPARATORS = "\t;,"
# Enough lines to tell a table from a list.
_LINES_SNIFFED = 200
_TITLE_LINES = 3
# A row's number, or a count. An ISBN is longer.
_MAX_COUNT_DIGITS = 7
# In quotes, or up to a mark that parts words. A comma before three digits is a number's own.
_WORD_IN_LINE = r' *"[^"]*"|(?:[^\t;,、，；､]|(?<=\d),(?=\d{3}(?!\d)))+'


class Attribute(msgspec.Struct, frozen=True):
    """Something to extract. Its candidates come from words, a type or a function."""

    name: str
    words: Sequence[str] = ()
    type: str | None = None
    finder: Callable[[str], Iterable[str]] | None = None

    def __post_init__(self) -> None:
        types = get_args(ValueType)
        if not self.name.strip():
            raise UsageError("an attribute needs a name, such as ingredients or price.")
        if isinstance(self.words, str):
            raise UsageError(f'the words of "{self.name}" are one string. Give a list of words.')
        if self.type is not None and self.type not in types:
            raise UsageError(f'"{self.type}" is not a type. The types: {", ".join(types)}.')
        if not (self.words or self.type or self.finder):
            raise UsageError(f'"{self.name}" has no words. Give it a word list or a type.')
        if len(self.words) > MAX_WORDS:
            raise LimitError(
                f'"{self.name}" has over {MAX_WORDS:,} words, the limit. Keep the commonest.'
            )


def read_words(text: str, name: str = "") -> list[str]:
    """The words of a list with one on each line or all on one, or of a spreadsheet's column.

    A first line that is the attribute's `name`, or a word such as "Word", is a header.
    """
    lines = [line.strip(" \u3000\xa0") for line in text.removeprefix("\ufeff").splitlines()]
    lines = [line for line in lines if line.strip(_SEPARATORS + '" ') and line[:3] != "```"]
    declared = lines.pop(0)[4:] if lines and lines[0][:-1].lower() == "sep=" else None
    headers = vocabulary("wrappers")["header"].words | ({_heading(name)} - {""})
    if len(lines) == 1 or (len(lines) == 2 and _heading(lines[0]) in headers):
        words = [*lines[:-1], *_words_in_line(lines[-1])]
        if len(lines) == 1 and _heading(name) in map(_heading, words[1:]):
            return []  # The header of a table with no rows.
    elif separator := declared or _separator(lines[:_LINES_SNIFFED], headers):
        words = _column(_rows(lines, separator, headers), name)
    else:
        words = list(map(_unquoted, lines))
    words = [word for word in map(squeeze, words) if word]
    if words and _heading(words[0]) in headers:
        del words[0]
    return list(dict.fromkeys(words))


def _heading(cell: str) -> str:
    return fold(cell.replace("_", " ").strip('"'))


def _words_in_line(line: str) -> list[str]:
    """The words of "egg, sugar" or 卵、砂糖. "March 4, 2011" is one."""
    if parse_value(line) is not None:
        return [line]
    words = list(map(_unquoted, re.findall(_WORD_IN_LINE, line)))
    return [word for word in words if word and not _is_count(word)] or words


def _is_count(cell: str) -> bool:
    return cell.isdigit() and len(cell) <= _MAX_COUNT_DIGITS


def _separator(lines: list[str], headers: frozenset[str]) -> str | None:
    """What parts the columns. "Paris, TX" and "$1,200" are words, not rows."""
    for mark in _SEPARATORS:
        marked = [line for line in lines if mark in line]
        # A title may stand above the table.
        titles = min(_TITLE_LINES, (len(lines) - 1) // 2)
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


def _rows(lines: list[str], separator: str, headers: frozenset[str]) -> list[list[str]]:
    """A table's rows, without any title above its header."""
    source = io.StringIO("\n".join(lines))
    try:
        rows = list(csv.reader(source, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"the word list is not valid CSV: {error}. Check its quotes.") from error
    for at, row in enumerate(rows[: _TITLE_LINES + 1]):
        if sum(map(bool, row)) > 1 and headers.intersection(map(_heading, row)):
            return rows[at:]
    return rows


def _column(rows: list[list[str]], name: str) -> list[str]:
    """The column headed by the attribute's name, or else the first that isn't a row number."""
    width = max(map(len, rows[:_LINES_SNIFFED]), default=0)
    columns = [[row[at] for row in rows if at < len(row) and row[at]] for at in range(width)]
    columns = [column for column in columns if column]
    named = [column for column in columns if _heading(column[0]) == _heading(name)]
    worded = [column for column in columns if not all(map(_is_count, column[1:] or column))]
    return next(iter(named or worded or columns), [])


def _unquoted(line: str) -> str:
    word = line.strip(_SEPARATORS + " ")
    if len(word) > 1 and word[0] == word[-1] == '"' and '"' not in word[1:-1].replace('""', ""):
        return word[1:-1].replace('""', '"')
    return word
