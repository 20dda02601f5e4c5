"""A site's cookies, which go back byte for byte as they were set."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote

import aiohttp
from aiohttp.connector import Connection
from yarl import URL

# What a cookie's value may hold unquoted, by RFC 6265, less the percent sign.
_PLAIN = "!#$&'()*+/:<=>?@[]^`{|}"
# Browsers ignore a cookie that has one of these.
_CONTROLS = r"[\x00-\x08\x0a-\x1f\x7f]"


class Jar:
    """aiohttp's jar changes quotes and drops what isn't UTF-8, so it is given escaped cookies."""

    def __init__(self) -> None:
        self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)

    def keep(self, headers: Mapping[str, str], url: str) -> None:
        """Store the cookies that an answer's headers set."""
        for header in (value for name, value in headers.items() if name.lower() == "set-cookie"):
            pair, _, attributes = header.partition(";")
            if re.search(_CONTROLS, pair):
                continue
            name, _, value = pair.partition("=")
            escaped = f"{_escaped(name.strip(), '')}={_escaped(value.strip(), _PLAIN)};{attributes}"
            self._jar.update_cookies_from_headers([escaped], URL(url, encoded=True))

    def pairs(self, url: str) -> list[str]:
        """Each `name=value` to send to a URL."""
        cookies = self._jar.filter_cookies(URL(url, encoded=True)).values()
        return [unquote(f"{c.key}={c.value}", errors="surrogateescape") for c in cookies]


class RawCookieRequest(aiohttp.ClientRequest):
    """Old sites keep Shift_JIS in cookies, and aiohttp can write a header only as UTF-8."""

    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if not (cookie := self.headers.get("Cookie", "")).isascii():
            self.headers["Cookie"] = escaped = _escaped(cookie, f"{_PLAIN}; ")
            raw = cookie.encode(errors="surrogateescape")
            _Unescaping(conn.protocol, escaped.encode(), raw)
        return await super().send(conn)


class _Unescaping:
    """Stands in for a protocol's transport for one write, which has the request's headers."""

    def __init__(self, protocol: Any, escaped: bytes, raw: bytes) -> None:
        self._protocol, self._transport = protocol, protocol.transport
        self._lines = b"\r\nCookie: " + escaped, b"\r\nCookie: " + raw
        protocol.transport = self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        self._protocol.transport = self._transport
        self._transport.write(bytes(data).replace(*self._lines, 1))

    def writelines(self, chunks: Iterable[bytes]) -> None:
        self.write(b"".join(chunks))


def _escaped(text: str, safe: str) -> str:
    return quote(text, safe, errors="surrogateescape")
