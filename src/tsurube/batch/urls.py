"""Tell a URL from a path, and read lists of URLs."""

import csv
import re
from collections.abc import Iterator
from typing import IO

from tsurube.batch.shards import UTF_16
from tsurube.html import decode

_HOST = r"(?i)(localhost|\[[\da-f:.]+\]|[\w-]+(?=:\d)|(?:[\w-]+\.)+(\w[\w-]+|\d))(:\d+)?([/?#]|$)"
# With no scheme, these endings mean a file that is missing, not a host to look up.
_FILE_ENDINGS = frozenset(
    """asp aspx cgi csv db gz htm html json jsonl jsp list lst mht mhtml pdf php shtml tar tsv txt
    urls warc xhtml xml xz zip zst""".split()  # noqa: SIM905
)
_BYTES_DECODED_AT_ONCE = 2**20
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
    if b"<" in head or (b"\0" in head and not head.startswith(UTF_16)):
        return False
    lines = [line for line in decode(head).splitlines() if _has_content(line)]
    return any(_url_in(line) for line in lines[:3])


def listed(file: IO[bytes]) -> Iterator[str]:
    """The URL on each line, or the line itself if it has none. Headings are skipped."""
    wide, started, separator = file.read(2) in UTF_16, False, ""
    file.seek(0)
    while data := file.read() if wide else b"".join(file.readlines(_BYTES_DECODED_AT_ONCE)):
        for line in filter(_has_content, decode(data).splitlines()):
            cells = (
                next(csv.reader([line[:_MAX_LINE]], delimiter=separator)) if separator else [line]
            )
            url = next(filter(None, map(_url_in, cells)), None)
            if started := started or bool(url):
                yield url or line.strip()
            else:
                # A URL may hold a comma, so only a heading can show that commas part columns.
                separator = next((mark for mark in "\t;," if mark in line.strip(",; ")), "")


def _has_content(line: str) -> bool:
    return bool(line.strip().strip(',;"')) and not line.lstrip().startswith("#")


def _url_in(line: str) -> str | None:
    """A spreadsheet pads a column with separators and quotes, and may have others beside it."""
    if full := re.search(r'(?i)(?:^|[\s,;"])(https?://[^\s"]+)', line):
        return full[1].rstrip(",;")
    cell = line.strip().strip(',;"')
    return cell if is_url(cell) and not re.search(r"\s|^[\d.]{,6}$", cell) else None
