"""The output file of a batch of searches, which a later run takes up where this one stopped.

The file is the user's, who may have sorted it, edited it or saved it with other line ends. So
nothing here goes by a position in it: each record names its row, as `input`, and `FILE.progress`
lists the rows that are finished. A stored record gives way only to something more complete.
"""

import codecs
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from tsurube.errors import InputError
from tsurube.files import StrPath, json_line, locked, write_bytes
from tsurube.searching.each import Row
from tsurube.searching.events import Result

log = logging.getLogger(__name__)

_FORMAT, _VERSION = "tsurube-progress", "2"
_DIGEST_LENGTH = 24
# A record as the file has it, with any keys that a user has added.
Stored = dict[str, Any]


class Journal:
    """`todo` are the rows left to search for, with their numbers. Give each one's records to `add`.

    `joint` says that the sites' records depend on each other, as after a merge or under a limit.
    """

    def __init__(self, path: Path, job: str, rows: Sequence[Row], joint: bool) -> None:
        self._path, self._progress, self._joint = path, Path(f"{path}.progress"), joint
        finished, written = self._resume(job)
        # Equal rows count one by one, and each has its own copy of the records.
        self._copies, left = Counter(finished), Counter(finished)
        self.todo: list[tuple[int, Row]] = []
        for number, row in enumerate(rows, 1):
            left[key := digest(row)] -= 1
            if left[key] < 0:
                self.todo.append((number, row))
        self._waiting = Counter(digest(row) for _, row in self.todo)
        self._stored = self._read(written) if self.todo else {}
        self._replaced: dict[str, list[Stored]] = {}
        self._finished_once_replaced: list[str] = []

    def add(self, row: Row, records: list[Result], failed: Collection[str]) -> None:
        """Store what a row's search found. `failed` names the sites that fell short."""
        key = digest(row)
        self._copies[key] += 1
        self._waiting[key] -= 1
        old = self._stored.pop(key, [])
        new: list[Stored] = msgspec.json.decode(msgspec.json.encode(records)) * self._copies[key]
        best = _fuller(old, new, failed) if self._joint else _united(old, new)
        if self._waiting[key]:
            self._stored[key] = best
        entry = "" if failed else f"{key} {len(records)}\n"
        if key in self._replaced or best[: len(old)] != old:
            self._replaced[key] = best
            self._finished_once_replaced.append(entry)
        else:
            _append(self._path, b"".join(json_line(r) + b"\n" for r in best[len(old) :]))
            _append(self._progress, entry.encode())

    def close(self) -> None:
        """Replacing records means writing the whole file anew, so it is done once, at the end."""
        if not self._replaced:
            return
        lines = [
            line.rstrip(b"\r\n")
            for line in _lines(self._path)
            if digest((_parsed(line) or {}).get("input")) not in self._replaced
        ]
        lines += [json_line(record) for records in self._replaced.values() for record in records]
        write_bytes(self._path, b"".join(line + b"\n" for line in lines))
        _append(self._progress, "".join(self._finished_once_replaced).encode())

    def _resume(self, job: str) -> tuple[list[str], int]:
        """The rows that earlier runs finished, and how many records they wrote.

        The progress file names the job, and then has a line for each row: its digest, and the
        number of its records. Version 1 had a position in the output in place of that number.
        """
        lines = [line.decode(errors="replace").split() for line in _lines(self._progress)]
        header, *entries = [line for line in lines if line] or [[_FORMAT]]
        if header[0] != _FORMAT:
            raise InputError(f"{self._progress} holds something else already. Name a new file.")
        if not (self._path.exists() and self._path.stat().st_size):
            entries = []
        elif header[1:] not in (["1", job], [_VERSION, job]):
            raise InputError(f"{self._path} holds something else already. Name a new file.")
        # A run that died may have left half a line.
        whole = [e for e in entries if len(e) == 2 and e[1].isdecimal()]
        counts = [(key, int(count) if header[1] == _VERSION else 0) for key, count in whole]
        text = f"{_FORMAT} {_VERSION} {job}\n" + "".join(f"{key} {n}\n" for key, n in counts)
        write_bytes(self._progress, text.encode())
        return [key for key, _ in counts], sum(count for _, count in counts)

    def _read(self, written: int) -> dict[str, list[Stored]]:
        """The records that the file has already for the rows that are left."""
        path, count = self._path, 0
        stored: dict[str, list[Stored]] = defaultdict(list)
        _convert_to_utf8(path)
        for number, line in enumerate(_lines(path), 1):
            if (record := _parsed(line)) is not None:
                count += 1
                if (key := digest(record.get("input"))) in self._waiting:
                    stored[key].append(record)
            elif _is_half_written(line) and count >= written:
                os.truncate(path, path.stat().st_size - len(line))
            elif line.lstrip().startswith((b"{", b"[", b'"')):
                raise InputError(
                    f"line {number} of {path} is not a whole record in UTF-8, so nothing can be "
                    "added to it. Correct that line, or name a new file."
                )
        if count < written:
            log.warning("%s has lost %d records, which stay out of it", path, written - count)
        return stored


@contextmanager
def open_journal(path: StrPath, job: object, rows: Sequence[Row], joint: bool) -> Iterator[Journal]:
    """The journal of a job, new or resumed, which no other run can open meanwhile."""
    with locked(path, wait=False):
        try:
            journal = Journal(Path(path), digest(job), rows, joint)
            Path(path).open("ab").close()
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}.") from error
        try:
            yield journal
        finally:
            journal.close()


def digest(value: object) -> str:
    return sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:_DIGEST_LENGTH]


def _united(old: list[Stored], new: list[Stored]) -> list[Stored]:
    """The old records, with the fields that they lacked, and then the records that are new.

    Between two runs a price may change, or a token in a link, so either the link or the text
    shows that a record is an old one.
    """
    united, unclaimed = list(old), dict(enumerate(old))
    for signs in (("url", "text"), ("text",), ("url",)):
        places: dict[str, list[int]] = defaultdict(list)
        for at, record in reversed(unclaimed.items()):
            places[_identity(record, signs)].append(at)
        unmatched = []
        for record in new:
            same = places[_identity(record, signs)]
            if same and any(record.get(sign) for sign in signs):
                at = same.pop()
                united[at] = _filled_out(unclaimed.pop(at), record)
            else:
                unmatched.append(record)
        new = unmatched
    return united + new


def _identity(record: Stored, signs: tuple[str, ...]) -> str:
    return repr([record.get(name) for name in ("site", *signs)])


def _filled_out(old: Stored, new: Stored) -> Stored:
    """A record whose own page could not be fetched last time gains that page's fields."""
    parts = (name for name in ("fields", "typed") if isinstance(old.get(name), dict))
    return old | {name: new[name] | old[name] for name in parts}


def _fuller(old: list[Stored], new: list[Stored], failed: Collection[str]) -> list[Stored]:
    """One run's records, whole: the new, unless a site that failed now had given more before."""
    before, now = _offers(old), _offers(new)
    loses = not new or any(now[site] < before[site] for site in failed)
    return old if loses else new


def _offers(records: list[Stored]) -> Counter[str]:
    return Counter(offer.get("site") for r in records for offer in r.get("sources") or [r])


def _lines(path: Path) -> Iterator[bytes]:
    """A file's lines with their ends, whichever system's those are."""
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            yield from (line.encode(errors="surrogateescape") for line in file)


def _convert_to_utf8(path: Path) -> None:
    """PowerShell and Notepad may save as UTF-16, to which lines of UTF-8 cannot be added."""
    start = next(_lines(path), b"")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            write_bytes(path, path.read_bytes().decode("utf-16").encode())
        except UnicodeError as error:
            raise InputError(f"{path} is not whole UTF-16. Save it as UTF-8.") from error


def _parsed(line: bytes) -> Stored | None:
    try:
        return msgspec.json.decode(line, type=Stored)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _is_half_written(line: bytes) -> bool:
    """Whether this is the beginning of a record, which a run that died left at the file's end."""
    if not line.startswith(b"{") or line.endswith((b"\n", b"\r")):
        return False
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        return "truncated" in str(error)
    return False


def _append(path: Path, lines: bytes) -> None:
    """The file is opened each time, since an editor that saves it puts a new one in its place."""
    if not lines:
        return
    try:
        with path.open("a+b") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            unended = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * unended + lines)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Run again to resume.") from error
