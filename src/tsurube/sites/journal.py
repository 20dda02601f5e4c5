"""The output file of a batch of searches, which a killed run takes up where it stopped."""

import os
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import IO, Self

import msgspec
from filelock import FileLock, Timeout

from tsurube.errors import InputError
from tsurube.files import StrPath, lock_path, write_bytes
from tsurube.sites.each import Row
from tsurube.sites.result import Result

_HEADER = "tsurube-progress 1"


class Journal:
    """`FILE.progress` names the job, then each finished row with the output's size after it.

    Whatever follows the last finished row is cut off on the next run. Rows that failed are
    written there, at the end, so that the next run tries them again and doubles nothing.
    """

    def __init__(self, path: StrPath, job: object) -> None:
        self._path, self._log_path = Path(path), Path(f"{path}.progress")
        self._first_line = f"{_HEADER} {_digest(job)}\n"
        self._lock = FileLock(lock_path(path), timeout=0, mode=0o666, thread_local=False)
        self._finished, self._unfinished = Counter[str](), list[Result]()

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
            self._open()
        except Timeout as error:
            raise InputError(f"another run is writing {self._path}. Wait for it.") from error
        except BaseException as error:
            self._lock.release()
            if isinstance(error, OSError):
                raise InputError(f"cannot write {self._path}: {error.strerror}.") from error
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock, self._output, self._log:
            self._lock.release()
            _append(self._output, msgspec.json.Encoder().encode_lines(self._unfinished))

    def skip(self, row: Row) -> bool:
        """Whether an earlier run finished this row. Equal rows count one by one."""
        self._finished[key := _digest(row)] -= 1
        return self._finished[key] >= 0

    def add(self, row: Row, records: list[Result], finished: bool) -> None:
        if not finished:
            self._unfinished += records
            return
        _append(self._output, msgspec.json.Encoder().encode_lines(records))
        _append(self._log, f"{_digest(row)} {self._output.tell()}\n".encode())

    def _open(self) -> None:
        size = self._path.stat().st_size if self._path.exists() else 0
        logged = self._log_path.read_text() if size and self._log_path.exists() else ""
        if size and not logged.startswith(self._first_line):
            raise InputError(f"{self._path} holds something else already. Name a new file.")
        # A line with no end was being written when the run died.
        whole = logged[: logged.rfind("\n") + 1] or self._first_line
        entries = [line.split() for line in whole.splitlines()[1:]]
        end = int(entries[-1][1]) if entries else 0
        if end > size:
            raise InputError(f"{self._path} was cut since the last run. Name a new file.")
        self._finished.update(key for key, _ in entries)
        write_bytes(self._log_path, whole.encode())
        self._log, self._output = self._log_path.open("ab"), self._path.open("ab")
        self._output.truncate(end)
        self._output.seek(end)


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:24]


def _append(file: IO[bytes], data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())
