"""The rows of a batch of searches, and the queries made from them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import normalize

import msgspec

from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, json_rows, read_input
from tsurube.html import fold
from tsurube.searching.query import Query

Row = dict[str, Any]
Rows = StrPath | Iterable[Mapping[str, Any] | msgspec.Struct]

_HOLE = r"\{\{|\}\}|\{([^{}]+)\}"


def read_rows(rows: Rows, query: Query, encoding: str | None = None) -> list[Row]:
    """The rows of a CSV or JSON Lines file, of standard input, or as given."""
    from tsurube.tabular import no_column, read_table  # Most searches have no rows.

    texts = (query.text or "", *(value for _, value in query.fields))
    holes = [hole for text in texts for hole in re.findall(_HOLE, text) if hole]
    if not holes:
        raise UsageError("--each needs a {column} in the query or in a --field value.")
    if isinstance(rows, Iterable) and not isinstance(rows, str):
        found = [msgspec.to_builtins(dict(r) if isinstance(r, Mapping) else r) for r in rows]
    else:
        text, name = read_input(rows, encoding)
        is_json = text.lstrip().startswith(("{", "[{", "[\n", "[\r", "[]")) or not text.strip()
        found = json_rows(text, name) if is_json else read_table(text, name, holes)
    for hole in holes:
        if found and all(_value(row, hole) is None for row in found):
            raise no_column(hole, [*found[0], *_nested(found[0], "fields")])
    return found


def filled(query: Query, row: Row) -> Query:
    """Raises InputError if the row has nothing for a column, rather than search for less."""

    def fill(hole: re.Match[str]) -> str:
        value = _value(row, hole[1]) if hole[1] else hole[0][0]
        if not value:
            raise InputError(f'its "{hole[1]}" is empty.')
        # A Mac may save が as か and a mark, which sites don't match.
        return normalize("NFC", value)

    fields = tuple((name, re.sub(_HOLE, fill, value)) for name, value in query.fields)
    return Query(query.text and re.sub(_HOLE, fill, query.text), fields)


def _value(row: Row, column: str) -> str | None:
    """A row may be a record: then `date` is its field's text, and `typed.date` the ISO date."""
    wanted = fold(column)
    for place in (row, _nested(row, "fields"), _nested(row, "input")):
        for name, value in place.items():
            name = fold(str(name))
            if isinstance(value, dict) and wanted.startswith(f"{name}."):
                return _value(value, wanted.removeprefix(f"{name}."))
            if name == wanted and not isinstance(value, dict | list):
                return "" if value is None else str(value).strip()
    return None


def _nested(row: Row, key: str) -> Row:
    return row[key] if isinstance(row.get(key), dict) else {}
