"""Links, resolved as a browser resolves them."""

from urllib.parse import quote_from_bytes

from ada_url import join_url, normalize_url

from tsurube.html.encoding import encode

_QUERY_SAFE = bytes(range(0x21, 0x7F)).translate(None, b"\"#<>'")
_URL_PADDING = "".join(map(chr, range(0x21)))


def resolve(href: str, base: str | None, encoding: str = "utf-8") -> str | None:
    """The URL that `href` means on a page, or None if it is invalid.

    Without a base, a relative link stays relative.
    """
    href = href.strip(_URL_PADDING)
    if not href.isascii():
        # A query is written in the page's encoding, while ada knows only UTF-8.
        address, hash_, fragment = href.partition("#")
        path, mark, query = address.partition("?")
        query = "".join(c for c in query if c not in "\t\r\n")
        query = quote_from_bytes(encode(query, encoding, "%26%23{}%3B"), _QUERY_SAFE)
        href = path + mark + query + hash_ + fragment
    try:
        return join_url(base, href) if base else normalize_url(href)
    except ValueError:
        return None if base else href
