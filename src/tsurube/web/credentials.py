"""A login that the user holds: cookies and headers, each sent only where it belongs."""

import base64
import math
import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote_to_bytes, urlsplit

from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, read_bytes
from tsurube.html import decode
from tsurube.web.address import Origin, origin_of, path_of, typed_url
from tsurube.web.cookies import CONTROLS, Cookie

_HEADER = r"(?:(https?://\S+)\s+)?([\w!#$%&'*+.^`|~-]+)\s*:\s*([^\x00-\x08\x0a-\x1f\x7f]*)"


class Credentials:
    """Has no repr of its own and is never saved, so that it cannot end up in a log."""

    def __init__(
        self, urls: Sequence[str], cookies: StrPath | None, headers: Iterable[str]
    ) -> None:
        """`urls` are the sites that the user named; a header is `[ORIGIN] Name: value`."""
        self._origins = set(map(origin_of, urls))
        self._cookies = list(_read_cookies(cookies)) if cookies else []
        self._headers: dict[Origin, dict[str, str]] = {}
        for url in urls:
            if (parts := urlsplit(url)).username:
                login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
                basic = f"Basic {base64.b64encode(login).decode()}"
                self._headers[origin_of(url)] = {"Authorization": basic}
        for header in headers:
            self._add_header(header)

    def __bool__(self) -> bool:
        return bool(self._cookies or self._headers)

    def headers(self, origin: Origin) -> dict[str, str]:
        # A site that moves us from http to https is still that site.
        upgraded = Origin("http", origin.host, 80) if origin.port == 443 else origin
        return self._headers.get(origin) or self._headers.get(upgraded) or {}

    def cookies(self, url: str) -> list[Cookie]:
        if not self._cookies:
            return []
        origin, path = origin_of(url), path_of(url)
        # Most cookie files name no port, but another port is another program.
        is_meant = origin in self._origins or origin.port in (80, 443)
        return [
            cookie
            for cookie, port in self._cookies
            if (port == origin.port if port else is_meant) and cookie.goes_to(origin, path)
        ]

    def _add_header(self, header: str) -> None:
        found = re.fullmatch(_HEADER, header.strip(), re.ASCII)
        if not found:
            raise UsageError('a header must be one line like "Name: value".')
        if not found[1] and len(self._origins) != 1:
            raise UsageError(
                f"the header {found[2]} could go to several sites. Name the one that it is for: "
                f'--header "https://site.example {found[2]}: …"'
            )
        origin = origin_of(typed_url(found[1])) if found[1] else next(iter(self._origins))
        self._headers.setdefault(origin, {})[found[2].title()] = found[3]


def _read_cookies(path: StrPath) -> Iterable[tuple[Cookie, int]]:
    """Each cookie of a cookies.txt file, and the port that it is for or 0."""
    # http.cookiejar isn't used: it quotes a bad line, secret and all, in its error.
    data = read_bytes(path)
    # A cookie is bytes, in whatever encoding its site uses. Only UTF-16 is an editor's doing.
    lines = decode(data) if b"\0" in data else data.decode("utf-8-sig", "surrogateescape")
    for number, line in enumerate(lines.splitlines(), 1):
        http_only = line.strip(" ").startswith("#HttpOnly_")
        line = line.strip(" ").removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        parts = [*(line.split("\t") if "\t" in line else line.split(maxsplit=6)), ""][:7]
        is_whole = len(parts) == 7 and re.fullmatch(r"(-?\d+(\.\d+)?)?", parts[4])
        if not is_whole or re.search(CONTROLS, line):
            raise InputError(
                f"line {number} of {path} is not a cookie. Export the cookies in the Netscape "
                "cookies.txt format, with seven columns."
            )
        domain, subdomains, prefix, secure, expires, name, value = parts
        # wget writes the port after the host, unless it is 80.
        host, port = re.findall(r"^\.?(.*?)(?::([0-9]{1,5}))?$", domain.lower())[0]
        wide, only_https = subdomains.upper() == "TRUE", secure.upper() == "TRUE"
        until = float(expires) if float(expires or 0) > 0 else math.inf
        cookie = Cookie(host.strip("[]"), wide, prefix, only_https, name, value, http_only, until)
        yield cookie, int(port or 0)
