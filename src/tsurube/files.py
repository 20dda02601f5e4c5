"""Files that users keep: reading them as saved, and writing them so that no crash harms them."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from tsurube.compression import GZIP, gunzip_file
from tsurube.errors import InputError, LimitError
from tsurube.html import decode
from tsurube.html.encoding import guessed_encoding, is_utf_8
from tsurube.html.garbling import BYTES_TO_TELL, count_foreign
from tsurube.signatures import other_kind

_LONGEST_WAIT_SECONDS = 24 * 3600

StrPath = str | os.PathLike[str]
Saved = TypeVar("Saved", bound=msgspec.Struct)

# Holds a dictionary of several million words.
MAX_FILE_BYTES = 256 * 2**20
_SAVE_AS = "Save it as UTF-8, or name its encoding with --encoding NAME."
_RAW_CONTROLS = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]")


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


def read_bytes(path: StrPath, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes, or an error that says why not."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # A pipe's is 0.
            data = b"" if size > limit else file.read((size or limit) + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from error
    if max(size, len(data)) > limit:
        raise LimitError(f"{path} is over the limit of {limit >> 20} MB. Split it up.")
    return data


def read_text(path: StrPath) -> str:
    """A text file in whatever encoding it was saved."""
    return decode(read_bytes(path))


def read_input(path: StrPath, encoding: str | None = None) -> tuple[str, str]:
    """The text of a list or table in a file or in `-`, and what to call it in a message.

    Its words will be searched for or learned from, so one that may be misread is refused.
    """
    if path == "-":
        name, data = "standard input", sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    else:
        name, data = str(path), read_bytes(path)
    if data.startswith(GZIP):
        data = gunzip_file(data, name, MAX_FILE_BYTES)
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it up.")
    if kind := other_kind(data):
        raise InputError(f"{name} is {kind[0]}, not text. {kind[1] or 'Give text or CSV.'}")
    text = decode(data, encoding)
    if "\0" in text:
        raise InputError(f"{name} is not text, or is UTF-16 with no byte-order mark. {_SAVE_AS}")
    if not is_utf_8(data) and b"\0" not in data:
        _check_legacy_text(name, data, text, guessed=not encoding)
    return text, name


def _check_legacy_text(name: str, data: bytes, text: str, guessed: bool) -> None:
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"line {line} of {name} is not in the file's encoding. {_SAVE_AS}")
    if not guessed or (foreign := count_foreign(data)) >= BYTES_TO_TELL:
        return
    # Any few bytes spell a word in some alphabet: 卵 in Shift_JIS is as good a Russian one.
    used = guessed_encoding(data)
    is_western = used == "windows-1252" and 3 * foreign <= len("".join(text.split()))
    if len(text) == len(data) and not is_western and not used.startswith("utf-16"):
        raise InputError(f"{name} is not UTF-8, and too short to tell its encoding. {_SAVE_AS}")
    import logging

    logging.getLogger("tsurube").warning(
        "%s was read as %s, which is a guess. %s", name, used, _SAVE_AS
    )


def json_rows(text: str, name: str) -> list[dict[str, Any]]:
    """The objects in JSON Lines, or in one JSON array."""
    try:
        if text.lstrip().startswith("["):
            return msgspec.json.decode(text, type=list[dict[str, Any]])
        return msgspec.json.Decoder(dict[str, Any]).decode_lines(text)
    except (msgspec.DecodeError, RecursionError) as error:
        fault = _by_line(error, text)
        raise InputError(f"{name} is not JSON Lines, one object a line: {fault}.") from error


def json_line(row: object) -> bytes:
    """A row as JSON, with the controls escaped that JSON allows and terminals act on."""
    data = msgspec.json.encode(row)
    return _RAW_CONTROLS.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), data)


def write_bytes(path: StrPath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """Replace a file in one step: a reader sees the old content or the new, never a part."""
    import tempfile  # Slow to import, and only writers need it.

    target = Path(path).resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. It is unchanged.") from error


@contextmanager
def locked(path: StrPath, *, wait: bool = True) -> Iterator[None]:
    """Be a file's only writer. The lock is beside the file, where every writer finds it."""
    from filelock import FileLock, Timeout  # Slow to import, and only writers need it.

    target = Path(path).resolve()
    marker = target.with_name(f".{target.name}.lock")
    lock = FileLock(marker, mode=0o666, thread_local=False)
    try:
        target.parent.stat()  # Or filelock would create a mistyped folder.
        # A pool's thread may have taken the lock for one task and now ask for another. With no
        # time limit, filelock calls that a deadlock.
        lock.acquire(timeout=_LONGEST_WAIT_SECONDS, blocking=wait)
    except Timeout as error:
        raise InputError(f"another run is writing {path}. Wait for it.") from error
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. It is unchanged.") from error
    try:
        yield
    finally:
        # Removed while still held: a waiter that then gets it sees that it is gone, and retries.
        with suppress(OSError):
            marker.unlink()
        lock.release()


def save_json(path: StrPath, content: msgspec.Struct) -> None:
    """Write a saved format as readable, diffable JSON."""
    write_bytes(path, msgspec.json.format(msgspec.json.encode(content), indent=2) + b"\n")


def load_json(
    path: StrPath,
    kind: type[Saved],
    *,
    name: str,
    version: int,
    migrate: Callable[[str], Saved] | None = None,
) -> Saved:
    """Read a saved format, whose `format` key is `name` and whose newest version is `version`.

    `migrate` decodes the text of a file that has an older version, or states none.
    """
    if not (text := read_text(path)).strip():
        raise InputError(f"{path} is empty, and no {name} file. Check the path.")
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format != name:
            raise InputError(f'{path} is not a {name} file: its "format" is "{header.format}".')
        if header.version > version:
            raise InputError(
                f"{path} has format version {header.version}, and this tsurube reads up to "
                f"{version}. Upgrade tsurube."
            )
        if migrate and header.version < version:
            return migrate(text)
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        fault = _by_line(error, text)
        raise InputError(f"{path} is not a valid {name} file: {fault}. Correct it.") from error


def _by_line(error: Exception, text: str) -> str:
    """An error's message, with the line that an editor shows in place of a count of bytes."""

    def line(at: re.Match[str]) -> str:
        return f"(line {text.encode()[: int(at[1])].count(10) + 1})"

    return re.sub(r"\(byte (\d+)\)", line, str(error))
