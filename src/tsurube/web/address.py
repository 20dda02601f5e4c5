"""URLs as users type them, and the parts of one that fetching needs."""

import ipaddress
from functools import lru_cache

import msgspec

from tsurube.errors import UsageError
from tsurube.html import fold
from tsurube.html.urls import Url, parse_url


class Origin(msgspec.Struct, frozen=True):
    """`host` is a lower-case ASCII name, or an IP address with no brackets."""

    scheme: str
    host: str
    port: int

    @property
    def name(self) -> str:
        """The host, with the port unless it is the scheme's own."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.name}"


_PORTS = {"http": 80, "https": 443}


@lru_cache(maxsize=256)
def origin_of(url: str) -> Origin:
    """A URL's origin. Raises ValueError unless it is a valid HTTP(S) URL."""
    parsed = _parsed(url)
    scheme = parsed.protocol.removesuffix(":")
    if scheme not in _PORTS:
        raise ValueError(url)
    return Origin(scheme, parsed.hostname.strip("[]"), int(parsed.port or _PORTS[scheme]))


def typed_url(typed: str) -> str:
    """The URL that a user means. With no scheme it is https, or http for a local address."""
    text = typed.strip()
    try:
        if "://" not in fold(text).partition("?")[0]:
            guess = origin_of(f"http://{text}")
            local = "." not in guess.host or is_ip(guess.host) or guess.port != _PORTS["http"]
            text = f"{'http' if local and guess.port != _PORTS['https'] else 'https'}://{text}"
        origin_of(text)
        return _parsed(text).href
    except ValueError:
        shown = typed.rpartition("@")[2]
        raise UsageError(
            f'"{shown}" is not an http or https URL. Give one like https://library.example/search'
        ) from None


def bare_url(url: str) -> str:
    """A URL without its user name, password and fragment: what may be sent, shown or saved."""
    parsed = _parsed(url)
    parsed.username = parsed.password = parsed.hash = ""
    return parsed.href


def path_of(url: str) -> str:
    return _parsed(url).pathname


def _parsed(url: str) -> Url:
    if not (parsed := parse_url(url)):
        raise ValueError(url)
    return parsed


@lru_cache(maxsize=256)
def is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
