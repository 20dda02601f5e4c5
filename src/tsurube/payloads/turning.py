"""The request for the page after a reply: by its link, its cursor, an offset or a page number."""

import re
from typing import Any

from msgspec.structs import replace

from tsurube.html import resolve
from tsurube.payloads.calls import Call, call_of, change_at, changed, request_of
from tsurube.payloads.paths import Address, key_is, leaves
from tsurube.payloads.statement import Statement, whole
from tsurube.request import Request
from tsurube.words import name_words

_NEXT_LINK = r"""(?i)<([^>]*)>[^<]*?\brel\s*=\s*["']?(?:[\w ]* )?next\b"""
_PARTS = ("query", "json", "form", "multipart")


def has_more(said: Statement, count: int, request: Request, links: str = "") -> bool:
    """Whether a page of `count` items may have another after it. `links` is its Link header."""
    if re.search(r"rel\s*=\s*\W?(next|prev|first|last)", links):
        return bool(re.search(_NEXT_LINK, links))
    if said.more is not None or not count:
        return bool(said.more and count)
    call = call_of(request)
    size = said.size or _number(call, "size")
    offset = _number(call, "offset") if said.offset is None else said.offset
    if said.total is not None:
        # Page 1 may be the first or the second, so this is the least that may have gone before.
        page = said.page or _number(call, "page") or 1
        # An offset such as 21 counts from 1.
        before = offset - (offset % count == 1) if offset else (page - 1) * (size or count)
        return before + count < said.total
    if said.pages is not None:
        number = _number(call, "page") if said.page is None else said.page
        return (1 if number is None else number) < said.pages
    # A server may give fewer than were asked for, but then it gives a round number.
    if size:
        return count >= size or (count % 10 == 0 and not said.size)
    return offset is not None or _number(call, "page") is not None


def next_request(said: Statement, count: int, request: Request, links: str = "") -> Request | None:
    """The way to the next page, given that there is one. None if nothing shows it."""
    header = re.search(_NEXT_LINK, links)
    if link := said.link or (header and header[1]):
        url = resolve(link, request.url or None)
        return replace(request, url=url) if url else None
    if not request.url:
        return None
    if said.parameters:
        return with_values(request, said.parameters)
    call = call_of(request)
    home = _home(call)
    if said.cursor:
        key, value = said.cursor
        meaning = next((m for m in ("page", "offset") if whole(value) and m in name_words(key)), "")
        meaning = meaning or ("page" if key == "next" and type(value) is int else "cursor")
        address = _place(call, meaning) or (*home, _cursor_name(key, meaning))
    elif place := _place(call, "offset"):
        address, value = place, (_number(call, "offset") or 0) + count
    elif place := _place(call, "page"):
        address, value = place, (_number(call, "page") or 0) + 1
    else:
        # A guess that the server ignores brings the same page again. A search then tries others.
        name, value = _guess(said, count, call)
        address = (*home, name)
    return replace(request_of(changed(call, change_at(address, value))), update=request.update)


def with_values(request: Request, values: dict[str, Any]) -> Request:
    """A request with some more parameters, beside those that it has."""
    call = call_of(request)
    return request_of(changed(call, change_at(_home(call), values)))


def _guess(said: Statement, count: int, call: Call) -> tuple[str, int]:
    size_name = (_place(call, "size") or ("",))[-1]
    offset_name = {"rows": "start", "$top": "$skip", "take": "skip", "_limit": "_start"}
    if said.page is not None:
        return "page", said.page + 1
    if said.offset is not None or size_name in ("limit", *offset_name):
        return said.offset_name or offset_name.get(str(size_name), "offset"), (
            said.offset or 0
        ) + count
    return "page", 2


def _cursor_name(key: str, meaning: str) -> str:
    """`nextPageToken` is sent back as `pageToken`, and GraphQL's `endCursor` as `after`."""
    if name_words(key) == ("end", "cursor"):
        return "after"
    name = re.sub(r"(?i)^next[_-]?", "", key)
    return name[:1].lower() + name[1:] if name else meaning


def _home(call: Call) -> Address:
    """Where a value that the request doesn't have yet would go."""
    for address, _ in leaves(call):
        if "variables" in address:
            end = address.index("variables") + 1
            return address[: end + (address[end : end + 1] == ("$json",))]
    return next(((part,) for part in _PARTS[1:] if isinstance(call.get(part), dict)), ("query",))


def _place(call: Call, meaning: str) -> Address | None:
    return next((address for address, _ in _meaning(call, meaning)), None)


def _number(call: Call, meaning: str) -> int | None:
    return next((whole(value) for _, value in _meaning(call, meaning)), None)


def _meaning(call: Call, meaning: str) -> list[tuple[Address, Any]]:
    return [
        (address, value)
        for address, value in leaves(call)
        if address[0] in _PARTS and key_is(address[-1], meaning)
        if meaning == "cursor" or whole(value) is not None
    ]
