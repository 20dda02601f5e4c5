"""Rows on stdout, in the format asked for."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, Self, TypeVar

from tsurube.cli.terminal import clear_progress, plain
from tsurube.files import json_line
from tsurube.formulas import FORMULA

R = TypeVar("R")
Cells = Mapping[str, str]


class Output(Generic[R]):
    """Takes rows that msgspec can encode. Those added are written even if the job then fails.

    `cells` gives the lines that a row has in CSV and in a table. The columns in `last` come after
    the others, and a table leaves them out if it is short of room.
    """

    def __init__(
        self,
        format: str | None,
        cells: Callable[[R], Iterable[Cells]],
        last: tuple[str, ...] = (),
    ) -> None:
        self.format = format or ("table" if sys.stdout.isatty() else "jsonl")
        self.count = 0
        self._cells, self._last = cells, last
        self._lines: list[Cells] = []

    def __enter__(self) -> Self:
        return self

    def add(self, *rows: R) -> None:
        encoded = list(map(json_line, rows)) if self.format.startswith("json") else []
        if self.format == "jsonl":
            write(b"".join(row + b"\n" for row in encoded))
        elif self.format == "json":
            numbered = enumerate(encoded, self.count)
            write(b"".join((b",\n" if n else b"[\n") + row for n, row in numbered))
        else:
            self._lines += (line for row in rows for line in self._cells(row))
        self.count += len(rows)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        clear_progress()
        if self.format == "json" and (self.count or not failure):
            write(b"\n]\n" if self.count else b"[]\n")
        self.flush()

    def flush(self) -> None:
        """Print the CSV or the table, which waits until all of its columns are known."""
        if self._lines:
            names = dict.fromkeys(name for line in self._lines for name in line)
            columns = sorted(names, key=lambda name: name in self._last)
            if self.format == "csv":
                write(_csv(columns, self._lines).encode())
            else:
                from tsurube.cli.table import print_table

                print_table(self._lines, columns, optional=self._last)
            self._lines = []


def flat(row: Mapping[str, object]) -> list[Cells]:
    """The one line of a row whose values are plain, or lists of texts."""
    texts = {key: ", ".join(v) if isinstance(v, list) else v for key, v in row.items()}
    return [{key: "" if value is None else str(value) for key, value in texts.items()}]


def write(data: bytes) -> None:
    """Data is UTF-8 whatever the locale, and is flushed so that a pipe gets it at once."""
    if sys.stdout.isatty():
        clear_progress()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _csv(columns: list[str], lines: list[Cells]) -> str:
    import csv

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(line.get(name, "")) for name in columns] for line in lines)
    return buffer.getvalue()


def _inert(cell: str) -> str:
    """A cell that a spreadsheet shows as text instead of running it."""
    return plain(f"'{cell}" if re.match(FORMULA, cell) else cell)
