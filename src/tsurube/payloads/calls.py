"""A request taken apart into plain data, so that its values can be compared, changed and saved.

    {"method": "POST", "url": "https://shop.example/api", "query": {"v": "2"}, "json": {"q": "tea"}}

The body is under `json`, `form`, `multipart` or `text`. An encoded value, such as GraphQL's
variables in a GET, is opened too: `{"$json": {…}}` or `{"$form": {…}}`.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import msgspec

from tsurube.payloads.formats import written
from tsurube.payloads.paths import Address
from tsurube.request import Request

Call = dict[str, Any]
ABSENT = {"$absent": True}
"""In a change, it takes a key away."""

_FORM = "application/x-www-form-urlencoded"
_BOUNDARY = "----tsurubeFormBoundary7d9c41e0b2"
_PART = r'(?s)name="([^"]*)"\r\n\r\n(.*?)\r\n--'
_NESTED_FORM = r"[\w%.\[\]-]+=[^&\s]*(&[\w%.\[\]-]+=[^&\s]*)+|query=[^&\s]*"
# A request is built by a script's author, and nests less than this.
_MAX_NESTING = 30


def call_of(request: Request, headers: Mapping[str, str] | None = None) -> Call:
    url, _, query = request.url.partition("?")
    call: Call = {"method": request.method, "url": url, "query": _from_pairs(_split(query))}
    kind, body = request.content_type or "", request.body.decode(errors="replace")
    sent = dict(request.headers if headers is None else headers)
    if kind.startswith("multipart/"):
        call["multipart"] = _from_pairs(re.findall(_PART, body))
    elif body:
        opened = _opened(body)
        if isinstance(opened, dict) and "$json" in opened:  # Whatever its type is said to be.
            call["json"] = opened["$json"]
        elif kind.startswith(_FORM):
            call["form"] = _from_pairs(_split(body))
        else:
            call["text"] = body
        sent |= {"Content-Type": kind} if kind else {}
    return call | {"headers": sent}


def request_of(call: Call) -> Request:
    headers = {name: written(value) for name, value in call.get("headers", {}).items()}
    kind, body = headers.pop("Content-Type", None), ""
    if "json" in call:
        kind, body = kind or "application/json", _closed({"$json": call["json"]})
    elif "form" in call:
        kind, body = kind or _FORM, _closed({"$form": call["form"]})
    elif "multipart" in call:
        kind = f"multipart/form-data; boundary={_BOUNDARY}"
        for name, value in _pairs(call["multipart"]):
            head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"'
            body += f"{head}\r\n\r\n{value.replace(_BOUNDARY, '')}\r\n"
        body += f"--{_BOUNDARY}--\r\n"
    else:
        body = call.get("text", "")
    query = _closed({"$form": call.get("query", {})})
    url = f"{call['url']}?{query}" if query else call["url"]
    data = body.encode(errors="replace")
    return Request(call.get("method", "GET"), url, kind, data, tuple(headers.items()))


def changed(value: Any, change: Any) -> Any:
    """A copy with a change merged in. A change names a list's positions as keys: `{"0": …}`."""
    if not isinstance(change, dict) or not isinstance(value, dict | list):
        return change
    if isinstance(value, list):
        return [
            changed(one, change[str(n)]) if str(n) in change else one for n, one in enumerate(value)
        ]
    merged = value | {key: changed(value.get(key), inner) for key, inner in change.items()}
    return {key: inner for key, inner in merged.items() if inner != ABSENT}


def change_at(address: Address, value: Any) -> Any:
    """The change that puts a value at an address."""
    for step in reversed(address):
        value = {str(step): value}
    return value


def difference(old: Any, new: Any) -> Any:
    """The change that makes one call of another, which must differ from it."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = ({str(n): one for n, one in enumerate(both)} for both in (old, new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    gone = {key: ABSENT for key in old if key not in new}
    other = (key for key in new if key not in old or old[key] != new[key])
    return gone | {key: difference(old.get(key), new[key]) for key in other}


def _split(query: str) -> list[tuple[str, str]]:
    return parse_qsl(query, keep_blank_values=True)


def _from_pairs(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A name that is sent several times has a list."""
    named: dict[str, list[Any]] = {}
    for name, value in pairs:
        named.setdefault(name, []).append(_opened(value))
    return {name: values[0] if len(values) == 1 else values for name, values in named.items()}


def _pairs(named: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (name, written(_closed(one)))
        for name, value in named.items()
        for one in (value if isinstance(value, list) else [value])
    ]


def _opened(value: Any, depth: int = 0) -> Any:
    if depth > _MAX_NESTING:
        return value
    if isinstance(value, dict):
        return {key: _opened(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_opened(inner, depth + 1) for inner in value]
    if isinstance(value, str) and value.startswith(("{", "[")):
        try:
            return {"$json": _opened(msgspec.json.decode(value), depth + 1)}
        except (msgspec.DecodeError, RecursionError):
            return value
    if isinstance(value, str) and depth and re.fullmatch(_NESTED_FORM, value):
        return {"$form": _from_pairs(_split(value))}
    return value


def _closed(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_closed, value))
    if not isinstance(value, dict):
        return value
    if "$json" in value:
        return msgspec.json.encode(_closed(value["$json"])).decode()
    if "$form" in value:
        return urlencode(_pairs(value["$form"]), errors="replace", quote_via=quote)
    return {key: _closed(inner) for key, inner in value.items()}
