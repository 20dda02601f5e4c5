"""Undo the compression of a reply or a file, as forgivingly as browsers do, up to a limit."""

import io
import zlib

from tsurube.errors import InputError

GZIP = b"\x1f\x8b\x08"
# The values of zlib's `wbits` that select each wrapping of a deflate stream.
_AS_GZIP, _AS_ZLIB, _AS_BARE = 31, 15, -15
_PLAIN_GZIP_HEADER = 10


class DamagedError(Exception):
    """Compressed data is cut short or corrupt."""


def uncompressed(data: bytes, codings: str, limit: int) -> bytes:
    """Data without the codings of a Content-Encoding header. It stops just past `limit` bytes.

    A coding that nobody knows, such as "utf-8" or "none", is ignored, as it is in browsers.
    """
    for coding in reversed(codings.lower().replace(" ", "").split(",")):
        if coding in ("gzip", "x-gzip") and data.startswith(GZIP):
            data = _gunzipped(data, limit)
        elif coding == "deflate" and data:
            data = _deflated(data, limit)
        elif coding in ("br", "zstd") and data:
            data = _by_fastwarc(data, coding, limit)
    return data


def gunzip_file(data: bytes, name: str, limit: int) -> bytes:
    """A gzipped file's content, up to just past `limit`. Here a wrong checksum means damage."""
    import gzip

    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {name}: its gzip data is damaged. Save it again.") from error


def gunzip_start(head: bytes, size: int) -> bytes:
    """How a file begins once it is gunzipped, from how it begins. Any other stays as it is."""
    try:
        return (
            zlib.decompressobj(_AS_GZIP).decompress(head, size) if head.startswith(GZIP) else head
        )
    except zlib.error:
        return head


def _gunzipped(data: bytes, limit: int) -> bytes:
    """The members of gzip data, joined. Stray bytes after the last one are ignored."""
    plain = bytearray()
    while data.startswith(GZIP) and len(plain) <= limit:
        try:
            member, data = _inflated(data, _AS_GZIP, limit - len(plain))
        except DamagedError:
            # Old PHP scripts write gzip by hand, with no checksum or a wrong one.
            member, data = _inflated(data[_PLAIN_GZIP_HEADER:], _AS_BARE, limit - len(plain))
        plain += member
    return bytes(plain)


def _deflated(data: bytes, limit: int) -> bytes:
    """The standard wraps "deflate" as zlib does, but many servers send the bare stream."""
    try:
        return _inflated(data, _AS_ZLIB, limit)[0]
    except DamagedError:
        return _inflated(data, _AS_BARE, limit)[0]


def _inflated(data: bytes, wrapping: int, limit: int) -> tuple[bytes, bytes]:
    """One whole stream, and what follows it."""
    stream = zlib.decompressobj(wrapping)
    try:
        plain = stream.decompress(data, limit + 1)
    except zlib.error as error:
        raise DamagedError from error
    if not stream.eof and len(plain) <= limit:
        raise DamagedError
    return plain, stream.unused_data


def _by_fastwarc(data: bytes, coding: str, limit: int) -> bytes:
    """tsurube doesn't ask for these two, but archives hold them and a few servers insist."""
    from fastwarc.stream_io import BrotliReader, ZstdReader

    reader = BrotliReader if coding == "br" else ZstdReader
    try:
        plain: bytes = reader(io.BytesIO(data)).read(limit + 1)
    except OSError as error:
        raise DamagedError from error
    if not plain:
        raise DamagedError
    return plain
