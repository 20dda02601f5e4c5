"""Cookies, kept as RFC 6265 says and sent back byte for byte.

Python's own jars quote and unquote values, and lose bytes that aren't UTF-8. Old sites keep
Shift_JIS in their cookies, so text here carries such bytes as surrogate escapes.
"""

import math
import re
import time

import msgspec

from tsurube.web.address import Origin, is_ip, origin_of, path_of
from tsurube.web.headers import Headers, read_date

# Browsers ignore a cookie that has one of these, or whose name and value are longer than this.
CONTROLS = r"[\x00-\x08\x0a-\x1f\x7f]"
_MAX_BYTES = 4096
# What Chromium keeps for one domain. Past it the oldest goes.
_MAX_FOR_DOMAIN = 180
_BLANKS = " \t"


class Cookie(msgspec.Struct, frozen=True):
    domain: str
    subdomains: bool
    path: str
    secure: bool
    name: str
    value: str
    http_only: bool = False
    expires: float = math.inf

    @property
    def pair(self) -> str:
        return f"{self.name}={self.value}" if self.name else self.value

    def goes_to(self, origin: Origin, path: str) -> bool:
        below = self.subdomains and origin.host.endswith(f".{self.domain}")
        return (
            (origin.host == self.domain or below)
            and (path == self.path or path.startswith(f"{self.path.removesuffix('/')}/"))
            and (not self.secure or _is_secure(origin))
            and self.expires > time.time()
        )


class Jar:
    """The cookies that sites have set during one visit."""

    def __init__(self) -> None:
        self._domains: dict[str, dict[tuple[str, str, bool], Cookie]] = {}

    def keep(self, cookie: Cookie) -> None:
        """Store a cookie. One that has expired takes its namesake away."""
        kept = self._domains.setdefault(cookie.domain, {})
        key = cookie.name, cookie.path, cookie.subdomains
        kept[key] = cookie
        if cookie.expires <= time.time():
            del kept[key]
        if len(kept) > _MAX_FOR_DOMAIN:
            del kept[next(iter(kept))]

    def pairs(self, url: str) -> list[str]:
        """Each `name=value` to send to a URL: longer paths first, and then the older."""
        if not self._domains:
            return []
        origin, path = origin_of(url), path_of(url)
        labels = origin.host.split(".")
        domains = (".".join(labels[start:]) for start in reversed(range(len(labels))))
        near = (cookie for name in domains for cookie in self._domains.get(name, {}).values())
        going = [cookie for cookie in near if cookie.goes_to(origin, path)]
        return [cookie.pair for cookie in sorted(going, key=lambda cookie: -len(cookie.path))]


class CookiePorts:
    """Keeps each cookie of a logged-in visit to the port that set it. 80 and 443 count as one.

    Browsers send a cookie to every port of its host. But a site renews a login, or swaps it for a
    cookie of another name, so any cookie may be the login; and another port is another program.
    """

    def __init__(self) -> None:
        self._ports: dict[str, set[int]] = {}
        self._page_port = 0

    def note(self, origin: Origin, cookies: list[Cookie], is_page: bool) -> None:
        """Take note of the cookies that an answer set."""
        for cookie in cookies:
            self._ports.setdefault(cookie.pair, set()).add(_port(origin))
        if is_page:
            self._page_port = _port(origin)

    def allowed(self, origin: Origin, pairs: list[str]) -> list[str]:
        """Those `name=value` that may go to an origin. One that a script set is its page's."""
        return [p for p in pairs if _port(origin) in self._ports.setdefault(p, {self._page_port})]


def cookies_set(headers: Headers, url: str) -> list[Cookie]:
    """The cookies that an answer sets, less those that a browser would ignore."""
    found = (_read(line, url, headers.get("Date", "")) for line in headers.all("Set-Cookie"))
    return [cookie for cookie in found if cookie]


def _read(line: str, url: str, server_date: str) -> Cookie | None:
    pair, *rest = line.split(";")
    name, value = pair.split("=", 1) if "=" in pair else ("", pair)
    name, value = name.strip(_BLANKS), value.strip(_BLANKS)
    size = len(f"{name}{value}".encode(errors="surrogateescape"))
    if not 0 < size <= _MAX_BYTES or re.search(CONTROLS, pair):
        return None
    said = {k.strip().lower(): v.strip() for k, _, v in (part.partition("=") for part in rest)}
    origin, domain = origin_of(url), said.get("domain", "").removeprefix(".").lower()
    is_parent = "." in domain and origin.host.endswith(f".{domain}") and not is_ip(origin.host)
    if domain and domain != origin.host and not is_parent:
        return None
    if "secure" in said and not _is_secure(origin):
        return None
    path = said.get("path", "")
    if not path.startswith("/"):
        path = path_of(url).rpartition("/")[0] or "/"
    secure, http_only, expires = "secure" in said, "httponly" in said, _expiry(said, server_date)
    return Cookie(
        domain or origin.host, bool(domain), path, secure, name, value, http_only, expires
    )


def _expiry(said: dict[str, str], server_date: str) -> float:
    if re.fullmatch(r"-?[0-9]+", said.get("max-age", "")):
        return time.time() + float(said["max-age"])
    if "expires" not in said or (date := read_date(said["expires"])) is None:
        return math.inf
    # The date is by the server's clock, which may be hours off.
    server_now = read_date(server_date)
    return date if server_now is None else time.time() + date - server_now


def _is_secure(origin: Origin) -> bool:
    """Browsers count the machine itself as secure, even without TLS."""
    return origin.scheme == "https" or origin.host in ("localhost", "127.0.0.1", "::1")


def _port(origin: Origin) -> int:
    return 443 if origin.port == 80 else origin.port
