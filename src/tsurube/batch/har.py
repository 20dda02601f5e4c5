"""The pages in a HAR file, which a browser's network panel saves."""

import base64
import re
from collections.abc import Iterator

import msgspec

from tsurube.batch.shards import Note, Outcome, RawPage, unreadable
from tsurube.html import decode


class _Content(msgspec.Struct, rename="camel"):
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None


class _Request(msgspec.Struct):
    url: str


class _Response(msgspec.Struct):
    status: int | None = None
    content: _Content = msgspec.field(default_factory=_Content)


class _Entry(msgspec.Struct):
    request: _Request
    response: _Response


class _Log(msgspec.Struct):
    entries: list[_Entry]


class _Har(msgspec.Struct):
    log: _Log


def is_har(head: bytes) -> bool:
    return bool(re.match(rb'\W*\{\s*"log"\s*:\s*\{', head.replace(b"\0", b"")))


def har_pages(source: str, data: bytes) -> Iterator[Outcome]:
    """The pages that were fetched with success."""
    try:
        entries = msgspec.json.decode(decode(data), type=_Har).log.entries
    except (msgspec.DecodeError, RecursionError) as error:
        yield unreadable(source, f"it is not a whole HAR file ({error}). Save it again.")
        return
    answered = [e for e in entries if 200 <= (e.response.status or 0) < 300]
    pages = [e for e in answered if "html" in (e.response.content.mime_type or "")]
    yield from (_page(entry) for entry in pages if entry.response.content.text)
    if lacking := sum(not entry.response.content.text for entry in pages):
        yield Note(source, f"it lacks the content of {lacking} of its pages. Save it with content.")


def _page(entry: _Entry) -> Outcome:
    url, content = entry.request.url, entry.response.content
    if content.encoding != "base64":  # The browser has decoded it already.
        return RawPage(url, (content.text or "").encode(), url, "utf-8")
    charset = (content.mime_type or "").lower().partition("charset=")[2].strip("\"' ")
    try:
        return RawPage(url, base64.b64decode(content.text or ""), url, charset or None)
    except ValueError:
        return unreadable(url, "its content in the HAR file is damaged. Save it again.")
