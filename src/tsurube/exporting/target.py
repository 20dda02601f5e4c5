"""What a file named as the output is now: one to go on with, one to replace, or one to spare."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tsurube.errors import UsageError
from tsurube.files import StrPath

_WRITTEN_AT_THE_END = (".csv", ".xlsx", ".json")
# A user may have moved the key that names a file's format, so more than the first line is read.
_HEAD_BYTES = 2**22
_OWN_FORMAT = re.compile(rb'"format"\s*:\s*"tsurube-(site|wrapper)s"')


def resumes(output: StrPath) -> bool:
    """Whether a batch writes this file row by row, as JSON Lines, so that it can go on later.

    One that a batch has begun in that way stays so, whatever its name ends in.
    """
    return Path(output).suffix.lower() not in _WRITTEN_AT_THE_END or _has_progress(output)


def check_target(output: StrPath, inputs: Iterable[object], *, may_resume: bool) -> None:
    """Refuse an output that would destroy anything but the records of an earlier, like run."""
    if any(_is_same_file(output, given) for given in inputs):
        raise UsageError(f"{output} is an input of this run. Give --output another file.")
    if kind := _kind_of(output):
        raise UsageError(f"{output} is a {kind}, which would be lost. Give --output another file.")
    if not may_resume and _has_progress(output):
        raise UsageError(
            f"{output} belongs to a run with --each, whose records would be lost. "
            f"Give --output another file, or delete {output}.progress to replace this one."
        )


def _has_progress(output: StrPath) -> bool:
    return b"tsurube-progress" in _head(f"{output}.progress", 64)


def _is_same_file(output: StrPath, given: object) -> bool:
    with suppress(OSError, ValueError):
        if isinstance(given, str | os.PathLike):
            found = os.fstat(sys.stdin.fileno()) if given == "-" else Path(given).stat()
            return os.path.samestat(found, Path(output).stat())
    return False


def _kind_of(path: StrPath) -> str | None:
    head = _head(path, _HEAD_BYTES)
    if head.startswith(b"SQLite format 3"):
        return "database"
    own = _OWN_FORMAT.search(head)
    return f"{own[1].decode()} file" if own else None


def _head(path: StrPath, size: int) -> bytes:
    """The start of a file, if it is one. Without its zero bytes, ASCII in UTF-16 reads as ASCII."""
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(size).replace(b"\0", b"")
    return b""
