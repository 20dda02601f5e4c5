"""Tell a URL from a path, and read lists of URLs."""

import re
import zlib
from collections.abc import Iterator
from typing import IO

from tsurube.batch.shards import UTF_16
from tsurube.compression import GZIP
from tsurube.errors import InputError
from tsurube.html import decode

_HOST = r"(?i)(localhost|\[[\da-f:.]+\]|[\w-]+(?=:\d)|(?:[\w-]+\.)+(\w[\w-]+|\d))(:\d+)?([/?#]|$)"
# With no scheme, these endings mean a file that is missing, not a host to look up.
_FILE_ENDINGS = frozenset(
    """asp aspx cgi csv db gz har htm html json jsonl jsp list lst mht mhtml pdf php shtml tar tsv
    txt urls wacz warc xhtml xls xlsx xml xz zip zst""".split()  # noqa: SIM905
)
# It ends at a space, a quotation mark, or a separator that another URL follows.
_FULL_URL = r"""(?i)(?<![^\s,;"<|])https?://(?:(?![,;|]https?://)[^\s"<>])+"""
_MARKUP = r"<(?!https?:)[a-zA-Z!?/]"
_JSON = r"\s*(\{|\[\s*[{\[])"
_MAX_HEADING_LINES = 6
_PART_BYTES = 2**20
# Longer than any server takes, and within what the csv module reads.
_MAX_LINE = 2**16


def is_url(page: str) -> bool:
    """Whether a text reads as a URL. Where a file has that name, the file is meant."""
    if re.match(r"[a-zA-Z][\w+.-]*://", page):
        return True
    host = re.match(_HOST, page)
    return bool(host and (host[2] or "").lower() not in _FILE_ENDINGS)


def is_url_list(head: bytes) -> bool:
    """Whether a file that begins so is a list of URLs, which may have a heading."""
    if b"\0" in head and not head.startswith(UTF_16):
        return False
    lines = [line for line in decode(head).splitlines() if _has_content(line)]
    if any(re.search(_MARKUP, line) for line in lines) or re.match(_JSON, "".join(lines)):
        return False
    return any(_urls_in(line) for line in lines[:_MAX_HEADING_LINES])


def listed(file: IO[bytes], name: str) -> Iterator[str]:
    """The URLs on each line, or the line itself if it has none. Headings are skipped.

    A list may be too long to hold in memory, so it is read a part at a time.
    """
    from tsurube.tabular import split_cells

    started, separator = False, ""
    for part in _parts(file, name):
        for line in filter(_has_content, decode(part).splitlines()):
            cells = split_cells(line[:_MAX_LINE], separator, name)[0] if separator else [line]
            urls = next(filter(None, map(_urls_in, cells)), [])
            if started := started or bool(urls):
                yield from urls or [line.strip()]
            else:
                # A URL may hold a comma, so only a heading can show that commas part columns.
                separator = next((mark for mark in "\t;," if mark in line.strip(",; ")), "")


def _parts(file: IO[bytes], name: str) -> Iterator[bytes]:
    """A file's bytes in runs of whole lines, gunzipped if need be."""
    import gzip

    is_packed = file.read(len(GZIP)) == GZIP
    file.seek(0)
    source = gzip.GzipFile(fileobj=file) if is_packed else file
    try:
        is_wide = source.read(2) in UTF_16
        source.seek(0)
        while part := source.read() if is_wide else b"".join(source.readlines(_PART_BYTES)):
            yield part
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {name}: its gzip data is damaged. Save it again.") from error


def _has_content(line: str) -> bool:
    return bool(line.strip().strip(',;"')) and not line.lstrip().startswith("#")


def _urls_in(line: str) -> list[str]:
    """A spreadsheet pads a column with separators and quotes, and may have others beside it."""
    line = re.split(r"\s#", line)[0]
    if full := re.findall(_FULL_URL, line):
        return [url.rstrip(",;") for url in full]
    cells = re.split(r"[,;]?\s+", line.strip().strip(',;"'))
    return cells if all(is_url(c) and not re.fullmatch(r"[\d.]{,6}", c) for c in cells) else []
