"""Links, resolved as a browser resolves them."""

from typing import Protocol, cast
from urllib.parse import quote_from_bytes

from upa_url import URL

from tsurube.html.encoding import encode

_QUERY_SAFE = bytes(range(0x21, 0x7F)).translate(None, b"\"#<>'")
_URL_PADDING = "".join(map(chr, range(0x21)))


class Url(Protocol):
    """The parts of a URL, named as in JavaScript. The library that parses them has no types."""

    href: str
    protocol: str
    username: str
    password: str
    hostname: str
    port: str
    pathname: str
    hash: str


def resolve(href: str, base: str | None, encoding: str = "utf-8") -> str | None:
    """The URL that `href` means on a page, or None if it is invalid.

    Without a base, a relative link stays relative.
    """
    href = href.strip(_URL_PADDING)
    if not href.isascii():
        # A query is written in the page's encoding, while the URL parser knows only UTF-8.
        address, hash_, fragment = href.partition("#")
        path, mark, query = address.partition("?")
        query = "".join(c for c in query if c not in "\t\r\n")
        query = quote_from_bytes(encode(query, encoding, "%26%23{}%3B"), _QUERY_SAFE)
        href = path + mark + query + hash_ + fragment
    if url := parse_url(href, base):
        return url.href
    return None if base else href


def parse_url(url: str, base: str | None = None) -> Url | None:
    """A URL in its parts, by the URL Standard. None if it is invalid."""
    try:
        return cast("Url | None", URL.parse(url, base) if base else URL.parse(url))
    except TypeError:  # It has half of a surrogate pair.
        return None
