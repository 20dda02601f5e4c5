"""Requests and answers as the DevTools protocol writes them."""

from base64 import b64decode, b64encode
from typing import Any

from tsurube.request import Request
from tsurube.web.address import bare_url
from tsurube.web.response import Response

# The body is handed over whole and decoded, and nothing may send Chromium elsewhere on its own.
_NOT_PASSED_ON = ("content-encoding", "content-length", "transfer-encoding", "alt-svc", "link")
# Chromium reports a cookie without its bytes that aren't UTF-8, so it gets private-use characters.
_TO_PRIVATE = {0xDC00 + byte: 0xF700 + byte for byte in range(0x80, 0x100)}
_FROM_PRIVATE = {private: raw for raw, private in _TO_PRIVATE.items()}


def read_headers(sent: dict[str, Any]) -> dict[str, str]:
    headers = {name.title(): value for name, value in sent["headers"].items()}
    if "Cookie" in headers:
        headers["Cookie"] = headers["Cookie"].translate(_FROM_PRIVATE)
    return headers


def read_request(sent: dict[str, Any], headers: dict[str, str]) -> Request:
    body = b"".join(b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    return Request(sent["method"], bare_url(sent["url"]), headers.get("Content-Type"), body)


def reply(response: Response) -> dict[str, object]:
    lines = (
        f"{name}: {value.translate(_TO_PRIVATE) if name.lower() == 'set-cookie' else value}"
        for name, value in response.headers.lines
        if name.lower() not in _NOT_PASSED_ON
    )
    head = "\0".join(lines).encode("utf-8", "surrogateescape")
    return {
        "responseCode": response.status,
        "responsePhrase": "-",
        "binaryResponseHeaders": b64encode(head).decode(),
        "body": b64encode(response.body).decode(),
    }
