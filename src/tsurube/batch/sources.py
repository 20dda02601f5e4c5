"""What each PAGE is, and the shards that it makes."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import msgspec

from tsurube.batch import shards
from tsurube.batch.folders import ARCHIVE_ENDINGS, walk
from tsurube.batch.har import har_pages, is_har
from tsurube.batch.shards import Files, Loaded, Problem, Shard, saved_page, shown, unreadable
from tsurube.batch.urls import is_url, is_url_list, listed
from tsurube.compression import GZIP, gunzip_file, gunzip_start
from tsurube.errors import InputError, UsageError
from tsurube.files import MAX_FILE_BYTES, StrPath, read_bytes
from tsurube.html import MAX_PAGE_BYTES
from tsurube.signatures import ZIP

if TYPE_CHECKING:
    from tsurube.web.access import Fetching


class Urls(msgspec.Struct, frozen=True):
    """One URL, or a list that can be read twice."""

    read: Callable[[], Iterable[str]]


class Saved(msgspec.Struct, frozen=True):
    """Anything that needs no fetching: paths of pages and archives, or shards already made."""

    parts: Iterable[str | Problem | Shard]


Pages = StrPath | Iterable[StrPath | Saved]


def split_pages(pages: Pages) -> tuple[list[str], list[Saved]]:
    """The URLs that some PAGEs give or list, and the rest in a form that `map_pages` takes."""
    sources = _sources(pages)
    urls = [url for source in sources if isinstance(source, Urls) for url in source.read()]
    return urls, [source for source in sources if isinstance(source, Saved)]


def shards_of(pages: Pages, fetching: "Fetching") -> Iterator[Shard]:
    """The input in order, a shard at a time. URLs are fetched here, by the parent."""
    sources = _sources(pages)
    lists = [source for source in sources if isinstance(source, Urls)]
    if lists or any(
        value for name, value in fetching.items() if name not in ("encoding", "network")
    ):
        from tsurube.batch.fetch import access_to, fetched

        access = access_to((url for source in lists for url in source.read()), fetching)
    for _, run in groupby(sources, key=type):
        alike = list(run)
        if urls := [source for source in alike if isinstance(source, Urls)]:
            yield from fetched((url for source in urls for url in source.read()), access)
        else:
            yield from _cut(part for s in alike if isinstance(s, Saved) for part in s.parts)


def _sources(pages: Pages) -> list[Urls | Saved]:
    given = [pages] if isinstance(pages, str | os.PathLike) else list(pages)
    if not given:
        raise UsageError("give at least one page: a file, a folder, a WARC file or a URL.")
    return [page if isinstance(page, Saved) else _source(page) for page in given]


def _source(page: StrPath) -> Urls | Saved:
    name = os.fspath(page)
    try:
        if name == "-":
            return _stream(name, sys.stdin.buffer)
        if isinstance(page, str) and not os.path.lexists(name) and is_url(name):
            from tsurube.web.address import typed_url

            url = typed_url(name)
            return Urls(lambda: [url])
        mode = os.stat(name).st_mode  # noqa: PTH116 (Path("") would be the working directory.)
        if stat.S_ISDIR(mode):
            return Saved(_folder(name))
        if not stat.S_ISREG(mode):
            return _stream(name, Path(name).open("rb"))
        with Path(name).open("rb") as file:
            head = file.read(shards.HEAD_BYTES)
    except OSError as error:
        return Saved([unreadable(shown(name), error)])
    start = gunzip_start(head, shards.HEAD_BYTES)
    if start.startswith(b"WARC/") or head.startswith(ZIP):
        return Saved(_archive(name))
    if is_har(start):
        return Saved(_har(name))
    return Urls(lambda: _list(name)) if is_url_list(start) else Saved([name])


def _stream(name: str, file: IO[bytes]) -> Urls | Saved:
    """Standard input or a pipe, which only the parent can read, and only once."""
    head = file.read(shards.HEAD_BYTES)
    start = gunzip_start(head, shards.HEAD_BYTES)
    if start.startswith(b"WARC/"):
        from tsurube.batch.warc import read_pages

        pages = read_pages(name, _Rejoined(head, file), head.startswith(GZIP))
        return Saved(shards.loaded(pages))
    if not is_url_list(start) and not is_har(start):
        return Saved([Loaded([saved_page(name, head + file.read(MAX_PAGE_BYTES))])])
    data = head + file.read(MAX_FILE_BYTES)
    if len(data) > MAX_FILE_BYTES:
        return Saved([unreadable(name, f"it is over {MAX_FILE_BYTES >> 20} MB. Give a file.")])
    return (
        Saved(_har(name, data)) if is_har(start) else Urls(lambda: listed(io.BytesIO(data), name))
    )


def _folder(name: str) -> Iterator[str | Problem]:
    found = None
    for found in walk(name):
        yield found
    if found is None:
        yield unreadable(shown(name), "it holds no pages. Give a folder of HTML or WARC files.")


def _list(name: str) -> Iterator[str]:
    with Path(name).open("rb") as file:
        yield from listed(file, shown(name))


def _archive(name: str) -> Iterator[Shard]:
    from tsurube.batch.warc import warc_shards

    yield from warc_shards(name)


def _har(name: str, data: bytes | None = None) -> Iterator[Shard]:
    try:
        data = read_bytes(name) if data is None else data
        if data.startswith(GZIP):
            data = gunzip_file(data, shown(name), MAX_FILE_BYTES)
    except InputError as error:
        yield Loaded([Problem(shown(name), error)])
    else:
        yield from shards.loaded(har_pages(shown(name), data))


def _cut(parts: Iterable[str | Problem | Shard]) -> Iterator[Shard]:
    """Gather the paths of pages into shards."""
    paths: list[str] = []
    size, folder = 0, str(Path.cwd())
    for part in parts:
        page = isinstance(part, str) and not part.lower().endswith(ARCHIVE_ENDINGS)
        if paths and (not page or size >= shards.SHARD_BYTES or len(paths) >= shards.SHARD_PAGES):
            yield Files(paths, folder)
            paths, size = [], 0
        if not isinstance(part, str):
            yield Loaded([part]) if isinstance(part, Problem) else part
        elif page:
            paths.append(part)
            size += os.path.getsize(part) if os.path.exists(part) else 0  # noqa: PTH110, PTH202
        else:
            yield from _har(part) if part.lower().endswith(".har") else _archive(part)
    if paths:
        yield Files(paths, folder)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest, self._at = io.BytesIO(head), rest, 0

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)

    def tell(self) -> int:
        return self._at
