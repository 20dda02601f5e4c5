"""The pages in a WARC file, and cutting one into spans that workers read by themselves."""

import gzip
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import IO, Any

import msgspec
from fastwarc import stream_io
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from tsurube.batch import shards
from tsurube.batch.shards import GZIP, Loaded, Problem, RawPage, Shard, shown, unreadable
from tsurube.html import MAX_PAGE_BYTES

# Deflate copies an archive that a record holds as it is, but breaks it up at least every 64 KB.
_PROOF_BYTES = 2**16 + 64
_DECODERS: dict[str, Any] = {
    "chunked": stream_io.ChunkedReader,
    "gzip": stream_io.GzipReader,
    "x-gzip": stream_io.GzipReader,
    "deflate": lambda inner: stream_io.GzipReader(inner, zlib=True),
    "br": stream_io.BrotliReader,
    "zstd": stream_io.ZstdReader,
}


class Span(msgspec.Struct, frozen=True):
    """The records that begin from `start` up to `end`."""

    source: str
    path: str
    start: int
    end: float

    @property
    def name(self) -> str:
        return f"{self.source} from byte {self.start:,}"

    def pages(self) -> Iterator[RawPage | Problem]:
        try:
            with Path(self.path).open("rb") as file:
                file.seek(self.start)
                gzipped = file.read(len(GZIP)) == GZIP
                file.seek(self.start)
                yield from read_pages(self.source, file, gzipped, self.end)
        except OSError as error:
            yield unreadable(self.source, error)


def warc_shards(path: str) -> Iterator[Shard]:
    """Spans, or the pages themselves if the file can only be read from its beginning."""
    source, absolute = shown(path), str(Path(path).absolute())
    try:
        with Path(path).open("rb") as file:
            if file.read(5) == b"WARC/":
                starts = _plain_starts(file)
            elif _is_gzipped_by_record(file):
                starts = _gzip_starts(file)
            else:
                yield from shards.loaded(Span(source, absolute, 0, math.inf).pages())
                return
            start = 0
            for end in starts:
                yield Span(source, absolute, start, end)
                start = end
            yield Span(source, absolute, start, math.inf)
    except OSError as error:
        yield Loaded([unreadable(source, error)])


def read_pages(
    source: str, file: Any, gzipped: bool, end: float = math.inf
) -> Iterator[RawPage | Problem]:
    """The HTML pages that were fetched with success. Other records are passed over."""
    last = f"byte {file.tell():,}"
    if gzipped and end == math.inf:
        file = _Gunzipped(file)
    try:
        for record in ArchiveIterator(file, parse_http=False):
            if record.stream_pos >= end:
                return
            if page := _page(record):
                last = f"the page {page.source}"
                yield page
    except (OSError, EOFError, zlib.error) as error:
        yield unreadable(source, f"it is damaged after {last} ({error}). Get it again.")


class _Gunzipped(gzip.GzipFile):
    """Unlike FastWARC's own reader, it raises if the file ends inside a gzip member."""

    def __init__(self, file: Any) -> None:
        super().__init__(fileobj=file, mode="rb")

    def read(self, size: int | None = -1) -> bytes:
        # A full read would raise before it gave the whole records that lie ahead of the damage.
        return self.read1(-1 if size is None else size)


def _page(record: WarcRecord) -> RawPage | Problem | None:
    if not record.headers.get("Content-Length"):
        raise EOFError("a record's header is incomplete")
    url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
    content_type, codings = None, ""
    if record.record_type == WarcRecordType.resource:
        content_type = record.headers.get("Content-Type")
    elif record.record_type == WarcRecordType.response and record.is_http:
        record.parse_http(auto_decode="none", strict_mode=False)
        headers = record.http_headers
        if 200 <= (headers.status_code or 0) < 300:
            content_type = headers.get("Content-Type") or "text/html"
            codings = f"{headers.get('Content-Encoding')},{headers.get('Transfer-Encoding')}"
    media_type, _, charset = (content_type or "").lower().partition("charset=")
    length = record.content_length
    data = record.reader.read(MAX_PAGE_BYTES + 1) if "html" in media_type else b""
    if len(data) + record.consume() < length:
        raise EOFError("it ends in the middle of a record")
    if not data:
        return None
    if record.headers.get("WARC-Truncated") or record.headers.get("WARC-Segment-Number"):
        return unreadable(url, "the archive holds only a part of it. Fetch it again.")
    for coding in reversed(codings.lower().replace(" ", "").split(",")):
        # Many archivers undo a coding and keep its header.
        with suppress(OSError, KeyError):
            data = _DECODERS[coding](io.BytesIO(data)).read(MAX_PAGE_BYTES + 1) or data
    return RawPage(url, data, url or None, charset.partition(";")[0].strip("\"' ") or None)


def _plain_starts(file: IO[bytes]) -> Iterator[int]:
    file.seek(0)
    last = 0
    with suppress(OSError):  # The worker that gets the last span reports the damage.
        for record in ArchiveIterator(file, parse_http=False):
            if record.stream_pos - last >= shards.SHARD_BYTES:
                yield (last := record.stream_pos)


def _is_gzipped_by_record(file: IO[bytes]) -> bool:
    file.seek(0)
    try:
        records = ArchiveIterator(file, parse_http=False)
        starts = [record.stream_pos for record in islice(records, 3)]
    except OSError:
        return False
    return all(a < b and _begins_record(file, b) for a, b in pairwise(starts))


def _gzip_starts(file: IO[bytes]) -> Iterator[int]:
    """Jump ahead and look for a record, so that the parent needn't decompress the file."""
    at = shards.SHARD_BYTES
    while file.seek(at) and len(window := file.read(_PROOF_BYTES)) >= len(GZIP):
        found = window.find(GZIP)
        if found < 0:
            at += len(window) - len(GZIP) + 1
        elif _begins_record(file, at + found):
            yield at + found
            at += found + shards.SHARD_BYTES
        else:
            at += found + 1


def _begins_record(file: IO[bytes], at: int) -> bool:
    """Whether nothing but gzipped records follows, for longer than a nested archive could."""
    file.seek(at)
    data = file.read(_PROOF_BYTES)
    try:
        while data and file.tell() - len(data) - at < _PROOF_BYTES:
            member = zlib.decompressobj(31)
            if not data.startswith(GZIP[: len(data)]):
                return False
            opening = b""
            while data and not member.eof:  # Only the checksum at its end shows a member whole.
                opening = (opening + member.decompress(data))[:5]
                data = member.unused_data or file.read(_PROOF_BYTES)
                if not b"WARC/".startswith(opening) or file.tell() - at > MAX_PAGE_BYTES:
                    return False
    except zlib.error:
        return False
    return True
