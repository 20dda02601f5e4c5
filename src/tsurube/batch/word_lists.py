"""Where an attribute's words come from: a list, a spreadsheet's export, or a database's column."""

import os
from collections.abc import Iterable
from pathlib import Path

from tsurube.errors import InputError
from tsurube.files import StrPath
from tsurube.tabular import word_list
from tsurube.wrappers import MAX_WORDS

_SQLITE = b"SQLite format 3\0"


def words_from(given: StrPath | Iterable[str], name: str, encoding: str | None = None) -> list[str]:
    """The words of the attribute `name`.

    `books.db` gives its column of that name, and `books.db:writer` gives another.
    """
    if not isinstance(given, str | os.PathLike):
        return list(given)
    path, column = file_and_column(given)
    if not _is_database(path):
        return word_list(given, name, encoding)
    from tsurube.store import column_values

    if not (words := column_values(path, column or name)):
        raise InputError(f'{path} has no values of "{column or name}". Store some with --db first.')
    return words[:MAX_WORDS]


def file_and_column(given: StrPath) -> tuple[Path, str]:
    """A colon names a column only after a database. Any other is part of the file's name."""
    path, _, column = os.fspath(given).rpartition(":")
    if path and not os.path.exists(given) and _is_database(Path(path)):  # noqa: PTH110 (A long name makes Path.exists raise.)
        return Path(path), column
    return Path(given), ""


def _is_database(path: Path) -> bool:
    try:
        # A pipe can be read only once.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError:
        return False  # Reading it as a list names the cause.
