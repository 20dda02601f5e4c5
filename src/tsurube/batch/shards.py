"""A shard is the part of the input that one worker reads at a time."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

import msgspec

from tsurube.compression import GZIP, gunzip_file
from tsurube.errors import InputError, TsurubeError
from tsurube.files import read_bytes
from tsurube.html import MAX_PAGE_BYTES

# A shard is about a tenth of a second's work: handing it over costs little, and so does losing it.
SHARD_BYTES, SHARD_PAGES = 2 * 2**20, 256
# Enough of a file to tell what it is.
HEAD_BYTES = 4096
UTF_16 = (b"\xff\xfe", b"\xfe\xff")


class Problem(msgspec.Struct, frozen=True):
    """A page or a file that was left out. The error's message names it."""

    source: str
    error: TsurubeError

    def __str__(self) -> str:
        return str(self.error)


class RawPage(msgspec.Struct, frozen=True):
    """A page before it is parsed. `encoding` is the charset of its HTTP header."""

    source: str
    data: bytes
    url: str | None = None
    encoding: str | None = None
    is_results: bool | None = None
    """In a HAR file: True for a reply that is only results, False for a page that only ran it."""


class Note(msgspec.Struct, frozen=True):
    """Something that the user should know of the input, though no page was lost."""

    source: str
    message: str
    is_doubt: bool = False
    """The page's rows may be wrong."""


Outcome = RawPage | Problem | Note


class Shard(Protocol):
    @property
    def name(self) -> str: ...

    def pages(self) -> Iterator[Outcome]: ...


class Loaded(msgspec.Struct, frozen=True):
    """Pages that only the parent could get: those fetched, or read from a stream."""

    items: list[Outcome]

    @property
    def name(self) -> str:
        return _and_others(self.items[0].source, len(self.items))

    def pages(self) -> Iterator[Outcome]:
        return iter(self.items)


class Files(msgspec.Struct, frozen=True):
    """Saved pages. `folder` is the parent's working directory, which a worker may not share."""

    paths: list[str]
    folder: str

    @property
    def name(self) -> str:
        return _and_others(shown(self.paths[0]), len(self.paths))

    def pages(self) -> Iterator[Outcome]:
        here = str(Path.cwd()) == self.folder
        for path in self.paths:
            try:
                data = read_bytes(path if here else Path(self.folder, path), MAX_PAGE_BYTES)
            except InputError as error:
                yield Problem(shown(path), error)
            else:
                yield saved_page(shown(path), data)


def unreadable(source: str, reason: object) -> Problem:
    if isinstance(reason, OSError):
        reason = f"{reason.strerror or reason}. Check the path."
    return Problem(source, InputError(f"cannot read {source}: {reason}"))


def shown(path: str) -> str:
    """A path as text that can be printed and stored, even if its bytes are not UTF-8."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def loaded(pages: Iterable[Outcome]) -> Iterator[Loaded]:
    """A stream of pages, cut into shards."""
    items: list[Outcome] = []
    size = 0
    for page in pages:
        items.append(page)
        size += len(page.data) if isinstance(page, RawPage) else 0
        if size >= SHARD_BYTES or len(items) >= SHARD_PAGES:
            yield Loaded(items)
            items, size = [], 0
    if items:
        yield Loaded(items)


def saved_page(source: str, data: bytes) -> RawPage | Problem:
    """The page in a file, which may be gzipped or a browser's single-file MHTML."""
    if data.startswith(GZIP):
        try:
            data = gunzip_file(data, source, MAX_PAGE_BYTES)
        except InputError as error:
            return Problem(source, error)
    if not data or data.isspace():
        return unreadable(source, "it is empty. Save the page again.")
    head = data[:HEAD_BYTES]
    if head.startswith((b"From:", b"MIME-Version:")) and b"multipart/related" in head:
        return _mhtml_page(source, data)
    return RawPage(source, data)


def _mhtml_page(source: str, data: bytes) -> RawPage | Problem:
    from email import message_from_bytes

    for part in message_from_bytes(data).walk():
        if part.get_content_type() == "text/html":
            body, url = part.get_payload(decode=True), str(part.get("Content-Location", ""))
            assert isinstance(body, bytes)
            web = url if url.startswith(("http://", "https://")) else None
            return RawPage(source, body, web, part.get_content_charset())
    return unreadable(source, "it holds no HTML page. Save the page as HTML.")


def _and_others(first: str, count: int) -> str:
    return first if count == 1 else f"{first} and the {count - 1} after it"
