"""Write a search's records to a file. A run that fails or is killed leaves the old file."""

import csv
import logging
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from tsurube.errors import InputError, UsageError
from tsurube.exporting.rows import Layout
from tsurube.exporting.sheets import write_csv, write_xlsx
from tsurube.files import StrPath, json_line, replacing
from tsurube.store.kept import from_json

log = logging.getLogger(__name__)

FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".csv": "csv", ".xlsx": "xlsx"}


def format_of(path: StrPath) -> str:
    if format := FORMATS.get(Path(path).suffix.lower()):
        return format
    raise UsageError(f"cannot tell the format of {path}. End it in .csv, .xlsx, .json or .jsonl.")


class OutputFile:
    """The records wait on disk, since a table's columns are known only after the last of them."""

    def __init__(self, path: StrPath) -> None:
        self.path, self._format = Path(path), format_of(path)
        with self._explained():
            if self.path.is_dir():
                raise IsADirectoryError(0, "it is a folder")
            # Beside the file, so that a folder that cannot be written is found before any request.
            self._waiting = tempfile.TemporaryFile(dir=self.path.resolve().parent)  # noqa: SIM115
        self.count = 0

    def add(self, records: Iterable[object]) -> None:
        lines = [json_line(record) + b"\n" for record in records]
        self.count += len(lines)
        with self._explained():
            self._waiting.writelines(lines)

    def save(self, *, whole: bool) -> Path | None:
        """Where the records went. Those of a run that is not `whole` go beside an old file."""
        target = self.path
        if not whole and not self.count:
            return None
        with self._explained():
            self._waiting.flush()
            if not whole and target.exists() and target.stat().st_size:
                target = target.with_name(f"{target.stem}.partial{target.suffix}")
                if target.is_file() and _rows_in(target, self._format) > self._rows():
                    log.warning(
                        "%s is unchanged, and so is %s, which has more than this run found.",
                        self.path,
                        target,
                    )
                    return None
        with replacing(target) as file:
            write_records(file, self._format, self._waiting)
        return target

    def _rows(self) -> int:
        """How many rows the file will have. In a table, a merged record has one for each offer."""
        if self._format in ("json", "jsonl"):
            return self.count
        self._waiting.seek(0)
        return sum(len(list(from_json(line).offers())) for line in self._waiting)

    def close(self) -> None:
        # Closing flushes, which on a full disk would hide the error that says so.
        with suppress(OSError):
            self._waiting.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"cannot write {self.path}: {error.strerror}. It is unchanged."
            ) from error


def _rows_in(path: Path, format: str) -> int:
    """How many rows an earlier run wrote. A file that is not of its format counts by its lines."""
    with suppress(msgspec.DecodeError, zipfile.BadZipFile, csv.Error):
        if format == "json":
            return len(msgspec.json.decode(path.read_bytes(), type=list[msgspec.Raw]))
        if format == "xlsx":
            with zipfile.ZipFile(path) as book:
                sheets = [name for name in book.namelist() if name.startswith("xl/worksheets/s")]
                return sum(book.read(sheet).count(b"<row ") - 1 for sheet in sheets)
        if format == "csv":
            with path.open(encoding="utf-8", errors="replace", newline="") as table:
                return sum(1 for _ in csv.reader(table)) - 1
    with path.open("rb") as file:
        return sum(1 for _ in file)


def write_records(file: IO[bytes], format: str, lines: IO[bytes]) -> None:
    """Turn a file of records in JSON Lines into one of another format."""
    lines.seek(0)
    if format == "jsonl":
        file.writelines(lines)
    elif format == "json":
        file.write(b"[")
        file.writelines((b",\n" if n else b"\n") + line[:-1] for n, line in enumerate(lines))
        file.write(b"\n]\n")
    else:
        layout = Layout()
        for line in lines:
            layout.see(from_json(line))
        lines.seek(0)
        rows = (row for line in lines for row in layout.rows(from_json(line)))
        (write_csv if format == "csv" else write_xlsx)(file, layout.names, rows)
