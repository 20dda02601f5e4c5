"""The output file of a batch of searches, which a killed run takes up where it stopped."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import IO

import msgspec

from tsurube.errors import InputError
from tsurube.files import StrPath, locked, write_bytes
from tsurube.sites.each import Row
from tsurube.sites.result import Result

_HEADER = "tsurube-progress 1"
_encode_lines = msgspec.json.Encoder().encode_lines


class Journal:
    """`FILE.progress` names the job, then each finished row with the output's size after it.

    Whatever follows the last finished row is cut off on the next run. Rows that failed are
    written there, at the end, so that the next run tries them again and doubles nothing.
    """

    def __init__(self, output: IO[bytes], log: IO[bytes], finished: Counter[str]) -> None:
        self._output, self._log, self._finished = output, log, finished
        self.unfinished: list[Result] = []

    def skip(self, row: Row) -> bool:
        """Whether an earlier run finished this row. Equal rows count one by one."""
        self._finished[key := _digest(row)] -= 1
        return self._finished[key] >= 0

    def add(self, row: Row, records: list[Result], finished: bool) -> None:
        if not finished:
            self.unfinished += records
            return
        _append(self._output, _encode_lines(records))
        _append(self._log, f"{_digest(row)} {self._output.tell()}\n".encode())


@contextmanager
def open_journal(path: StrPath, job: object) -> Iterator[Journal]:
    """The journal of a job, new or resumed, which no other run can open meanwhile."""
    path, log_path = Path(path), Path(f"{path}.progress")
    with locked(path, wait=False), ExitStack() as files:
        try:
            finished, end = _recover(path, log_path, f"{_HEADER} {_digest(job)}\n")
            output, log = (files.enter_context(file.open("ab")) for file in (path, log_path))
            output.seek(output.truncate(end))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}.") from error
        journal = Journal(output, log, finished)
        try:
            yield journal
        finally:
            _append(output, _encode_lines(journal.unfinished))


def _recover(path: Path, log_path: Path, first_line: str) -> tuple[Counter[str], int]:
    """The rows that earlier runs finished, and where their records end."""
    size = path.stat().st_size if path.exists() else 0
    logged = log_path.read_text() if size and log_path.exists() else ""
    if size and not logged.startswith(first_line):
        raise InputError(f"{path} holds something else already. Name a new file.")
    # A line with no end was being written when the run died.
    whole = logged[: logged.rfind("\n") + 1] or first_line
    entries = [line.split() for line in whole.splitlines()[1:]]
    end = int(entries[-1][1]) if entries else 0
    if end > size:
        raise InputError(f"{path} was cut since the last run. Name a new file.")
    write_bytes(log_path, whole.encode())
    return Counter(key for key, _ in entries), end


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:24]


def _append(file: IO[bytes], data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())
