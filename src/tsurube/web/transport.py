"""One HTTP exchange through libcurl, with a deadline and a cap on its size.

libcurl only moves bytes here. Redirects, cookies and decompression are done by tsurube, so that
each hop passes the guard and no body grows past the cap.
"""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec
import pycurl

from tsurube.compression import DamagedError, uncompressed
from tsurube.errors import SiteError
from tsurube.request import Request
from tsurube.web import loop
from tsurube.web.address import Origin, is_ip, origin_of
from tsurube.web.failures import dropped, explained, proxy_login_error
from tsurube.web.headers import Headers
from tsurube.web.response import Response

_MAX_IDLE_CONNECTIONS = 100
# libcurl takes the deadline in milliseconds, as a 32-bit number on some systems.
_MAX_TIMEOUT_MS = 2**31 - 1


class Route(msgspec.Struct, frozen=True):
    """How to reach an origin: at `addresses` that the guard has passed, or through a proxy."""

    addresses: list[str]
    proxy: str | None
    verify: Callable[[str], None]
    """Raises unless the request may go to this IP address."""


class Transport:
    """Keeps connections open between exchanges. Any thread and any event loop may use it."""

    def __init__(self) -> None:
        # By process: a forked child must neither use its parent's connections nor close them.
        self._pools: dict[int, pycurl.AsyncCurlMulti] = {}

    async def exchange(
        self, request: Request, headers: Mapping[str, str], route: Route, timeout: float, cap: int
    ) -> Response:
        """Send a request as it is, once. Reading stops when the body is over `cap` bytes."""
        transfer = _Transfer(request, headers, route, timeout, cap)
        await loop.share(self._perform(transfer), sockets=True)
        return transfer.response()

    def close(self) -> None:
        if os.getpid() in self._pools:
            loop.start(self._close(), sockets=True)

    async def _perform(self, transfer: "_Transfer") -> None:
        if os.getpid() not in self._pools:
            pool = self._pools[os.getpid()] = pycurl.AsyncCurlMulti()
            pool.setopt(pycurl.M_MAXCONNECTS, _MAX_IDLE_CONNECTIONS)
        await transfer.run(self._pools[os.getpid()])

    async def _close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            await asyncio.gather(*pool.futures(), return_exceptions=True)
            await pool.aclose()


class _Transfer:
    def __init__(
        self, request: Request, headers: Mapping[str, str], route: Route, timeout: float, cap: int
    ) -> None:
        self._request, self._origin, self._route = request, origin_of(request.url), route
        self._timeout, self._cap = timeout, cap
        self._options = _options(request, headers, timeout) | _route_options(self._origin, route)
        self._status, self._sent = 0, False
        self._head: list[bytes] = []
        self._body = bytearray()
        self._refusal: SiteError | None = None

    async def run(self, pool: pycurl.AsyncCurlMulti) -> None:
        curl = pycurl.Curl()
        for option, value in self._options.items():
            curl.setopt(option, value)
        curl.setopt(pycurl.PREREQFUNCTION, self._before_sending)
        curl.setopt(pycurl.HEADERFUNCTION, self._head.append)
        curl.setopt(pycurl.WRITEFUNCTION, self._take)
        try:
            await pool.add_handle(curl)
        except pycurl.error as error:
            if len(self._body) <= self._cap:
                proxied = self._route.proxy is not None
                failure = explained(error, curl, self._origin, proxied, self._timeout)
                raise self._refusal or failure from None
        except asyncio.CancelledError:
            with suppress(RuntimeError):  # The pool may have let go of it already.
                pool.remove_handle(curl)
            raise
        finally:
            self._status = curl.getinfo(pycurl.RESPONSE_CODE)
            curl.close()

    def response(self) -> Response:
        if self._status == 407 and self._route.proxy:
            raise proxy_login_error(self._origin)
        headers = _read_headers(self._head)
        body = bytes(self._body)
        if codings := ",".join(headers.all("Content-Encoding")):
            try:
                body = uncompressed(body, codings, self._cap)
            except DamagedError:
                if len(body) <= self._cap:
                    raise dropped(self._origin) from None
        return Response(self._request, self._status, headers, body)

    def _before_sending(self, address: str, *_: object) -> int:
        """Called once there is a connection, which another visit may have opened."""
        try:
            if self._sent:  # libcurl would send it again by itself, unpaced and uncounted.
                raise dropped(self._origin)
            if not self._route.proxy:
                self._route.verify(address)
        except SiteError as error:
            self._refusal = error
            return pycurl.PREREQFUNC_ABORT
        self._sent = True
        return pycurl.PREREQFUNC_OK

    def _take(self, chunk: bytes) -> int | None:
        self._body += chunk
        return 0 if len(self._body) > self._cap else None  # Any count but the chunk's stops it.


def _options(request: Request, headers: Mapping[str, str], timeout: float) -> dict[int, object]:
    # To libcurl, "Name:" takes away a header of its own, and "Name;" sends an empty one.
    lines = [f"{name}: {value}" if value else f"{name};" for name, value in headers.items()]
    lines += ["Expect:"] if "Content-Type" in headers else ["Expect:", "Content-Type:"]
    if any("\r" in line or "\n" in line or "\0" in line for line in lines):
        raise SiteError(f"refused to send {request.url} a header that has a line break in it.")
    options: dict[int, object] = {
        pycurl.URL: request.url,
        pycurl.PATH_AS_IS: True,
        pycurl.HTTPHEADER: [line.encode(errors="surrogateescape") for line in lines],
        pycurl.TIMEOUT_MS: min(max(1, round(timeout * 1000)), _MAX_TIMEOUT_MS),
        pycurl.NOSIGNAL: True,
    }
    if request.method == "HEAD":
        options[pycurl.NOBODY] = True
    elif request.method != "GET":
        options[pycurl.POSTFIELDS] = request.body
        options[pycurl.CUSTOMREQUEST] = request.method
    return options


def _route_options(origin: Origin, route: Route) -> dict[int, object]:
    options: dict[int, object] = {pycurl.PROXY: os.fsencode(route.proxy or "")}
    if route.proxy:
        options[pycurl.NOPROXY] = ""
    if route.addresses and not is_ip(origin.host):
        # libcurl gets the addresses that were checked, so that DNS cannot switch to others.
        listed = ",".join(f"[{ip}]" if ":" in ip else ip for ip in route.addresses)
        options[pycurl.RESOLVE] = [f"+{origin.host}:{origin.port}:{listed}"]
    secure_proxy = (route.proxy or "").startswith("https:")
    if origin.scheme == "https" or secure_proxy:
        from tsurube.web.trust import trust_options

        options |= trust_options(secure_proxy)
        options[pycurl.SSLVERSION] = pycurl.SSLVERSION_TLSv1_2  # Or later.
    return options


def _read_headers(head: list[bytes]) -> Headers:
    lines: list[tuple[str, str]] = []
    for raw in head:
        line = raw.decode(errors="surrogateescape").rstrip("\r\n")
        name, colon, value = line.partition(":")
        if line.startswith("HTTP/"):  # What came before was a proxy's answer, or an interim one.
            lines.clear()
        elif line.startswith((" ", "\t")) and lines:  # A long header, folded onto another line.
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line.strip()}"
        elif colon and " " not in name.strip():
            lines.append((name.strip(), value.strip(" \t")))
    return Headers(lines)
