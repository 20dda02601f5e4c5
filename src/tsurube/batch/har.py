"""The pages and the results in a HAR file, which a browser's network panel saves."""

import base64
import re
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from tsurube.batch.shards import Note, Outcome, RawPage, unreadable
from tsurube.html import decode, stated_charset
from tsurube.request import Request


class _Content(msgspec.Struct, rename="camel"):
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None


class _Posted(msgspec.Struct, rename="camel"):
    mime_type: str | None = None
    text: str | None = None


class _Request(msgspec.Struct, rename="camel"):
    url: str
    method: str = "GET"
    post_data: _Posted | None = None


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
    """The pages that were fetched with success, and the JSON replies that answer a search."""
    try:
        entries = msgspec.json.decode(decode(data), type=_Har).log.entries
    except (msgspec.DecodeError, RecursionError) as error:
        yield unreadable(source, f"it is not a whole HAR file ({error}). Save it again.")
        return
    answered = [e for e in entries if 200 <= (e.response.status or 0) < 300]
    pages = [e for e in answered if "html" in (e.response.content.mime_type or "")]
    read = [_page(entry) for entry in pages if entry.response.content.text]
    replies = [(_request(entry), _page(entry)) for entry in answered if _is_json(entry)]
    results = []
    if replies:
        from tsurube.batch.recorded_search import results_among  # Few jobs need its imports.

        results = results_among(replies, read)
    for page in read:
        yield replace(page, is_results=False) if results and isinstance(page, RawPage) else page
    yield from (replace(page, is_results=True) for page in results)
    if lacking := sum(not entry.response.content.text for entry in pages):
        yield Note(source, f"it lacks the content of {lacking} of its pages. Save it with content.")


def _is_json(entry: _Entry) -> bool:
    return "json" in (entry.response.content.mime_type or "") and bool(entry.response.content.text)


def _request(entry: _Entry) -> Request:
    sent, posted = entry.request, entry.request.post_data or _Posted()
    return Request(sent.method, sent.url, posted.mime_type, (posted.text or "").encode())


def _page(entry: _Entry) -> Outcome:
    url, content = entry.request.url, entry.response.content
    if content.encoding != "base64":  # The browser has decoded it already.
        return RawPage(url, (content.text or "").encode(), url, "utf-8")
    charset = stated_charset(content.mime_type or "")
    try:
        return RawPage(url, base64.b64decode(content.text or ""), url, charset)
    except ValueError:
        return unreadable(url, "its content in the HAR file is damaged. Save it again.")
