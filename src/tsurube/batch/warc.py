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
from tsurube.batch.shards import Loaded, Note, Outcome, Problem, RawPage, Shard, shown, unreadable
from tsurube.compression import GZIP, DamagedError, uncompressed
from tsurube.html import MAX_PAGE_BYTES, stated_charset
from tsurube.signatures import ZIP

# Deflate copies an archive that a record holds as it is, but breaks it up at least every 64 KB.
_PROOF_BYTES = 2**16 + 64
# More than any browser accepts.
_MAX_HEADER_BYTES = 2**20


class Span(msgspec.Struct, frozen=True):
    """The records that begin from `start` up to `end`."""

    source: str
    path: str
    start: int
    end: float

    @property
    def name(self) -> str:
        return f"{self.source} from byte {self.start:,}"

    def pages(self) -> Iterator[Outcome]:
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
            head = file.read(5)
            if head.startswith(ZIP):
                yield from shards.loaded(_zipped_pages(source, file))
                return
            if head == b"WARC/":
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


def read_pages(source: str, file: Any, gzipped: bool, end: float = math.inf) -> Iterator[Outcome]:
    """The HTML pages that were fetched with success. Other records are passed over."""
    last, revisits = f"byte {file.tell():,}", 0
    if gzipped and end == math.inf:
        file = _Gunzipped(file)
    try:
        for record in _records(file):
            if record.stream_pos >= end:
                break
            revisits += record.record_type == WarcRecordType.revisit
            if page := _page(record):
                last = f"the page {page.source}"
                yield page
    except (OSError, EOFError, zlib.error) as error:
        yield unreadable(source, f"it is damaged after {last} ({error}). Get it again.")
    if revisits:
        yield Note(
            source, "it stores some URLs as revisits of others. Those have no rows of their own."
        )


def _records(file: Any) -> ArchiveIterator:
    return ArchiveIterator(file, parse_http=False, max_header_len=_MAX_HEADER_BYTES)


def _zipped_pages(source: str, file: IO[bytes]) -> Iterator[Outcome]:
    """The pages of the WARC files in a ZIP archive, such as a WACZ."""
    import zipfile

    try:
        with zipfile.ZipFile(file) as bundle:
            names = [name for name in bundle.namelist() if name.endswith((".warc", ".warc.gz"))]
            for name in names:
                with bundle.open(name) as member:
                    yield from read_pages(f"{name} in {source}", member, name.endswith(".gz"))
    except (zipfile.BadZipFile, RuntimeError) as error:
        yield unreadable(source, f"it is a ZIP archive that cannot be opened ({error}). Unpack it.")
        return
    if not names:  # It will be refused by name.
        file.seek(0)
        yield RawPage(source, file.read(MAX_PAGE_BYTES))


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
    content_type, codings = "", ""
    if record.record_type == WarcRecordType.resource:
        content_type = record.headers.get("Content-Type") or ""
    elif record.record_type == WarcRecordType.response and record.is_http:
        try:
            record.parse_http("none", max_header_len=_MAX_HEADER_BYTES, quirks_mode=True)
        except OSError as error:
            return unreadable(url, f"its headers in the archive are not valid HTTP ({error}).")
        headers = record.http_headers
        if 200 <= (headers.status_code or 0) < 300:
            stated = [value for name, value in headers if name.lower() == "content-type"]
            content_type = ";".join(stated) or "text/html"
            codings = (
                f"{headers.get('Content-Encoding')},{headers.get('Transfer-Encoding')}".lower()
            )
    length = record.content_length
    data = record.reader.read(MAX_PAGE_BYTES + 1) if "html" in content_type.lower() else b""
    if len(data) + record.consume() < length:
        raise EOFError("it ends in the middle of a record")
    if not data:
        return None
    if record.headers.get("WARC-Truncated") or record.headers.get("WARC-Segment-Number"):
        return unreadable(url, "the archive holds only a part of it. Fetch it again.")
    # Many archivers undo a coding and keep its header.
    if "chunked" in codings:
        with suppress(OSError):
            data = stream_io.ChunkedReader(io.BytesIO(data)).read(MAX_PAGE_BYTES + 1) or data
    try:
        data = uncompressed(data, codings, MAX_PAGE_BYTES)
    except DamagedError:
        if b"<" not in data[:8] and not data[:8].isspace():
            return unreadable(url, "its compressed data in the archive is damaged. Fetch it again.")
    return RawPage(url, data, url or None, stated_charset(content_type))


def _plain_starts(file: IO[bytes]) -> Iterator[int]:
    file.seek(0)
    last = 0
    with suppress(OSError):  # The worker that gets the last span reports the damage.
        for record in _records(file):
            if record.stream_pos - last >= shards.SHARD_BYTES:
                yield (last := record.stream_pos)


def _is_gzipped_by_record(file: IO[bytes]) -> bool:
    file.seek(0)
    try:
        records = _records(file)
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
