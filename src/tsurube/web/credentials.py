"""A login that the user holds: cookies and headers, each sent only where it belongs."""

import base64
import re
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, read_bytes
from tsurube.html import decode
from tsurube.web.address import Origin, origin_of, typed_url

_HEADER = r"(?:(https?://\S+)\s+)?([\w!#$%&'*+.^`|~-]+)\s*:\s*([^\x00-\x08\x0a-\x1f\x7f]*)"


class Cookie(NamedTuple):
    domain: str
    subdomains: bool
    path: str
    secure: bool
    name: str
    value: str
    http_only: bool = False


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
        origin, path = origin_of(url), urlsplit(url).path
        # A cookie file names no port, but another port is another program.
        if origin not in self._origins and origin.port not in (80, 443):
            return []
        return [
            cookie
            for cookie in self._cookies
            if origin.host == cookie.domain
            or (cookie.subdomains and origin.host.endswith(f".{cookie.domain}"))
            if f"{path}/".startswith(f"{cookie.path.rstrip('/')}/")
            if origin.scheme == "https" or not cookie.secure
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


def _read_cookies(path: StrPath) -> Iterable[Cookie]:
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
        if len(parts) < 7 or not re.fullmatch(r"-?\d*(\.\d+)?", parts[4]):
            raise InputError(
                f"line {number} of {path} is not a cookie. Export the cookies in the Netscape "
                "cookies.txt format, with seven columns."
            )
        domain, subdomains, prefix, secure, expires, name, value = parts
        if not 0 < float(expires or 0) < time.time():
            wide, only_https = subdomains.upper() == "TRUE", secure.upper() == "TRUE"
            yield Cookie(
                domain.lstrip(".").lower(), wide, prefix, only_https, name, value, http_only
            )


class CookiePorts:
    """Keeps each cookie of a logged-in visit to the port that set it. 80 and 443 count as one.

    Browsers send a cookie to every port of its host. But a site renews a login, or swaps it for a
    cookie of another name, so any cookie may be the login; and another port is another program.
    """

    def __init__(self) -> None:
        self._ports: dict[str, set[int]] = {}
        self._page_port = 0

    def note(self, origin: Origin, set_cookies: Iterable[str], is_page: bool) -> None:
        """Take note of an answer's Set-Cookie headers."""
        for header in set_cookies:
            name, _, value = header.partition(";")[0].partition("=")
            self._ports.setdefault(f"{name.strip()}={value.strip()}", set()).add(_port(origin))
        if is_page:
            self._page_port = _port(origin)

    def allowed(self, origin: Origin, pairs: Iterable[str]) -> list[str]:
        """Those `name=value` that may go to an origin. One that a script set is its page's."""
        return [p for p in pairs if _port(origin) in self._ports.setdefault(p, {self._page_port})]


def _port(origin: Origin) -> int:
    return 443 if origin.port == 80 else origin.port
