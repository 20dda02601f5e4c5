"""The WARC file and the crawl's state beside it, kept in step through any crash."""

import gzip
import io
import os
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha1
from http.client import responses
from pathlib import Path
from typing import IO
from urllib.parse import quote

from fastwarc.warc import WarcRecord, WarcRecordType

from tsurube import __version__
from tsurube.crawling import frontier, traps
from tsurube.errors import InputError
from tsurube.files import StrPath
from tsurube.store.database import connected, transaction
from tsurube.web.response import Response

VERSION = 1
_SCHEMA = f"""
CREATE TABLE archive (opening BLOB NOT NULL, size INTEGER NOT NULL);
CREATE TABLE sites (site TEXT PRIMARY KEY);
{frontier.SCHEMA};
{traps.SCHEMA};
PRAGMA user_version = {VERSION}
"""
# Any other header may carry a login. The body is stored decoded, so those on its coding would lie.
_KEPT_HEADERS = ("Date", "Last-Modified", "ETag", "Content-Language", "X-Robots-Tag", "Server")


class Archive:
    """A record counts once the state has the file's size after it. Any more is cut off later."""

    def __init__(self, path: Path, file: IO[bytes], db: sqlite3.Connection) -> None:
        self._path, self._file, self.db = path, file, db

    def add(self, url: str, response: Response) -> None:
        """Store a page. Call it in the transaction that marks the page as done."""
        charset = f"; charset={response.charset}" if response.charset else ""
        headers = {
            name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers
        }
        headers["Content-Type"] = (response.media_type or "text/html") + charset
        headers["Content-Length"] = str(len(response.body))
        lines = [f"HTTP/1.1 {response.status} {responses.get(response.status, '')}"]
        lines += [f"{name}: {' '.join(value.split())}" for name, value in headers.items()]
        block = "\r\n".join([*lines, "", ""]).encode(errors="replace") + response.body
        self._append(_record(self._path, WarcRecordType.response, block, url))

    def resume(self) -> None:
        """Check that this is the file that the state speaks of, and drop its unfinished end."""
        opening, size = self.db.execute("SELECT opening, size FROM archive").fetchone()
        self._file.seek(0)
        is_ours = opening.startswith(self._file.read(len(opening)))
        is_whole = self._file.seek(0, 2) >= size
        self._file.seek(size)
        if not (is_ours and is_whole) or (size and not _is_unfinished(self._file.read(1024))):
            raise InputError(f"{self._path} has changed since it was crawled. Name a new file.")
        self._file.truncate(size)
        if not size:
            with transaction(self.db):
                self._append(opening)

    def _append(self, record: bytes) -> None:
        (size,) = self.db.execute("SELECT size FROM archive").fetchone()
        try:
            self._file.seek(size)
            rest = memoryview(record)
            while rest:
                rest = rest[self._file.write(rest) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            raise InputError(
                f"cannot write {self._path}: {error.strerror}. Make room, and run again to resume."
            ) from error
        self.db.execute("UPDATE archive SET size = ?", (size + len(record),))


@contextmanager
def opened(output: StrPath) -> Iterator[Archive]:
    """Begin an archive, or take up the one that is there."""
    path, state = Path(output), Path(f"{output}.crawl")
    if _has_content(path) and not state.exists():
        raise InputError(f"{path} is there already, with no crawl to resume. Name a new file.")
    with connected(state, "mode=rwc", wait=0) as db:
        # This lock lasts as long as the process, so a second crawl is refused, and a killed one
        # leaves none behind.
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        with transaction(db):
            _prepare(db, path, state)
        path.touch()
        with path.open("r+b", buffering=0) as file:
            archive = Archive(path, file, db)
            archive.resume()
            try:
                yield archive
            finally:
                archive.resume()
        empty = not db.execute("SELECT 1 FROM urls WHERE state = 'stored'").fetchone()
    if empty:
        path.unlink()
        state.unlink()


def _prepare(db: sqlite3.Connection, path: Path, state: Path) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    if version != VERSION and (tables or _has_content(path)):
        raise InputError(f"{state} is not this version's state of a crawl. Name a new file.")
    if _has_content(path):
        return
    # With the archive gone, what the state says is stored no longer is.
    for (table,) in tables:
        db.execute(f'DROP TABLE "{table}"')
    for statement in _SCHEMA.split(";"):
        db.execute(statement)
    info = f"software: tsurube/{__version__}\r\nformat: WARC File Format 1.1\r\n".encode()
    db.execute("INSERT INTO archive VALUES (?, 0)", (_record(path, WarcRecordType.warcinfo, info),))


def _is_unfinished(end: bytes) -> bool:
    """Whether what follows the last stored page is a page that a run was writing when it died.

    Anything else is the user's: another archive joined on, or an edit that made the file longer.
    """
    start = end.rstrip(b"\0")  # After a power cut, what was never written reads as zeros.
    if start.startswith(b"\x1f"):
        try:
            start = zlib.decompressobj(wbits=31).decompress(start)
        except zlib.error:
            return False
    return b"WARC/1.1\r\n".startswith(start[:10]) and b"WARC-Type: warcinfo" not in start


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _uri(url: str) -> str:
    """WARC asks for a URI by RFC 3986, which escapes more than browsers do: `|{}[]^`, a lone %."""
    scheme, _, host, rest = url.split("/", 3)
    escaped = quote(re.sub(r"%(?![\da-fA-F]{2})", "%25", rest), safe="%/?:@!$&'()*+,;=")
    return f"{scheme}//{host}/{escaped}"


def _record(path: Path, kind: WarcRecordType, block: bytes, url: str | None = None) -> bytes:
    record, buffer = WarcRecord(), io.BytesIO()
    record.init_headers(kind)
    if url:
        record.headers["WARC-Target-URI"] = _uri(url)
        record.is_http = True
    else:
        record.headers["Content-Type"] = "application/warc-fields"
    record.set_bytes_content(block)
    # Replay tools index a page by its payload's digest.
    payload = sha1(block.partition(b"\r\n\r\n")[2], usedforsecurity=False).digest() if url else None
    record.write(buffer, checksum_data=True, payload_digest=payload)
    data = buffer.getvalue()
    return gzip.compress(data, 6) if path.suffix.lower() == ".gz" else data
