"""One visitor's requests: with its own cookies, at a polite pace, each hop checked."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Self
from urllib.parse import quote

from msgspec.structs import replace

from tsurube import __version__
from tsurube.errors import BlockedError, SiteError
from tsurube.html import MAX_PAGE_BYTES, overriding, resolve
from tsurube.patterns import pattern
from tsurube.request import Request
from tsurube.safety import address_changes
from tsurube.web.address import Origin, bare_url, origin_of
from tsurube.web.cookies import CookiePorts, Jar, cookies_set
from tsurube.web.credentials import Credentials
from tsurube.web.failures import DroppedError
from tsurube.web.guard import Guard
from tsurube.web.network import Network
from tsurube.web.pace import retry_after
from tsurube.web.proxies import proxy_for
from tsurube.web.referrer import referrer_headers
from tsurube.web.response import Exchange, Response
from tsurube.web.robots import AGENT, MAX_ROBOTS_BYTES, Robots
from tsurube.web.settings import DEFAULT_TIMEOUT, Settings
from tsurube.web.transport import Route

USER_AGENT = f"{AGENT}/{__version__}"
MAX_REDIRECTS = 20  # As in the Fetch standard.
MAX_TRIES = 3
# A slower refresh is a session's time-out or a page that reloads, not a redirect.
MAX_REFRESH_SECONDS = 10

_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_TRY_AGAIN = (429, 502, 503, 504)
_BACK_OFF_SECONDS = 0.5
# A quotation mark ends the address only if one began it.
_REFRESH = pattern(r"""(?i)\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?('[^']+|"[^"]+|.+)""")


class Session:
    """`named` are the URLs that the user gave, which the guard lets through even if private."""

    keeps_cookies = True

    def __init__(
        self, named: Iterable[str], settings: Settings, credentials: Credentials, network: Network
    ) -> None:
        self.settings, self.credentials, self._network = settings, credentials, network
        self.timeout = settings.timeout or DEFAULT_TIMEOUT
        self._guard = Guard(named, settings.allow_hosts)
        self._routes: dict[Origin, Route] = {}
        self._jar, self._ports = Jar(), CookiePorts()
        self.on_page: Callable[[Response], None] | None = None
        """Called with each page that `fetch` lands on."""
        self.garbled: str | None = None
        """If a page of this visit may have been read in the wrong encoding: why, and the remedy."""
        self.exchanges: list[Exchange] | None = None
        """Set it to a list, and what pages fetch in a browser is added to that."""
        self._reading_robots = asyncio.Lock()
        self._queues = defaultdict[str, asyncio.Lock](asyncio.Lock)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """End the visit. Its connections are the network's, and stay open for the next."""

    async def fetch(self, request: Request | str, came_from: Response | None = None) -> Response:
        """The page on which a browser would land, whatever its status."""
        if isinstance(request, str):
            request = Request("GET", request)
        for _ in range(MAX_REDIRECTS + 1):
            request = sendable(request)
            headers = referrer_headers(came_from, request) if came_from else {}
            response = await self.send(request, {**headers, **dict(request.headers)})
            if redirect := _redirect(response):
                # Sites send a visitor whose session has ended to their log-out address.
                if address_changes(redirect.url) and not address_changes(request.url):
                    raise BlockedError(
                        f"{response.url} redirects to {redirect.url}, which could log you out or "
                        "change data. If the site needs a login, pass a fresh one with --cookies."
                    )
                request = redirect
            elif moving := refresh(response):
                await asyncio.sleep(moving[0])
                request, came_from = Request("GET", moving[1]), response
            else:
                self.garbled = self.garbled or response.garbled
                if self.on_page:
                    self.on_page(response)
                return response
        raise SiteError(f"{request.url} still redirects after {MAX_REDIRECTS} redirects.")

    async def send(
        self, request: Request, headers: Mapping[str, str], *, paced: bool = True
    ) -> Response:
        """One hop, past the guard and robots.txt. A page's own assets are not `paced`."""
        delay = await self.delay(request.url)
        response = await self._persist(request, headers, delay if paced else 0, MAX_PAGE_BYTES)
        if len(response.body) > MAX_PAGE_BYTES:
            raise SiteError(f"{request.url} is over the limit of {MAX_PAGE_BYTES >> 20} MB.")
        if response.is_html:
            response.charset = overriding(self.settings.encoding, response.body, response.charset)
        return response

    def note_exchange(self, kind: str, headers: dict[str, str], response: Response) -> None:
        """Add to `exchanges`. The user's own cookies are among those sent."""
        if self.exchanges is not None:
            cookies = "; ".join(self._cookies(response.url, origin_of(response.url), headers))
            self.exchanges.append(Exchange(kind, headers | {"Cookie": cookies}, response))

    def cookies_for(self, url: str) -> dict[str, str]:
        """The cookies that would be sent to a URL, by name."""
        pairs = (pair.partition("=") for pair in self._cookies(url, origin_of(url), {}))
        return {name: value for name, _, value in pairs}

    async def delay(self, url: str) -> float | None:
        """The gap to keep before fetching a URL. Raises if the guard or robots.txt refuses it."""
        origin, delay = origin_of(url), self.settings.delay
        await self._route(origin)
        asked = None if self.settings.ignore_robots else (await self.robots(origin)).check(url)
        return max(asked, delay or 0) if asked else delay

    async def robots(self, origin: Origin) -> Robots:
        copies = self._network.robots
        if known := copies.get(origin):  # It need not wait while another origin's is read.
            return known
        async with self._reading_robots:
            return copies.get(origin) or copies.keep(await self._read_robots(origin))

    async def _read_robots(self, origin: Origin) -> Robots:
        request = Request("GET", f"{origin}/robots.txt")
        for _ in range(MAX_REDIRECTS):
            response = await self._persist(request, {}, self.settings.delay, MAX_ROBOTS_BYTES)
            if not (redirect := _redirect(response)) or address_changes(redirect.url):
                break
            request = sendable(redirect)
        return Robots(origin, response.status, response.body)

    async def _persist(
        self, request: Request, headers: Mapping[str, str], delay: float | None, cap: int
    ) -> Response:
        """Try again, after a wait, while the site is busy or the connection breaks."""
        host, pace = origin_of(request.url).name, self._network.pace
        for tried in range(1, MAX_TRIES):
            wait = None
            try:
                response = await self._exchange(request, headers, delay, cap)
                if response.status not in _TRY_AGAIN:
                    return response
                wait = retry_after(response.headers.get("Retry-After"))
            except DroppedError:
                pass
            pace.hold(host, _BACK_OFF_SECONDS * tried if wait is None else wait)
        response = await self._exchange(request, headers, delay, cap)
        if response.status in _TRY_AGAIN:
            pace.hold(host, retry_after(response.headers.get("Retry-After")) or 0)
        return response

    async def _exchange(
        self, request: Request, headers: Mapping[str, str], delay: float | None, cap: int
    ) -> Response:
        origin = origin_of(request.url)
        sent = {**_HEADERS, **headers, **self.credentials.headers(origin)}
        if request.content_type:
            sent["Content-Type"] = request.content_type
        sent.pop("Cookie", None)
        if cookies := self._cookies(request.url, origin, headers):
            sent["Cookie"] = "; ".join(cookies)
        # The limiter gives a turn to whoever wakes first, but a page's requests have an order.
        async with nullcontext() if delay == 0 else self._queues[origin.name]:
            await self._network.pace.turn(origin.name, delay)
        route = await self._route(origin)
        response = await self._network.transport.exchange(request, sent, route, self.timeout, cap)
        received = cookies_set(response.headers, request.url)
        if self.keeps_cookies:
            for cookie in received:
                self._jar.keep(cookie)
        if self.credentials:
            self._ports.note(origin, received, response.status == 200 and response.is_html)
        return response

    async def _route(self, origin: Origin) -> Route:
        """Raises unless the guard lets a request go there."""
        if origin not in self._routes:
            proxy = proxy_for(origin)
            try:
                addresses = await self._guard.addresses(origin)
            except OSError as error:
                if not proxy:
                    raise SiteError(
                        f"cannot find the host {origin.host} ({error.strerror}). "
                        "Check the address and your connection."
                    ) from error
                # Behind a proxy, only the proxy may be able to look up public names.
                return Route([], proxy, partial(self._guard.verify, origin))
            self._routes[origin] = Route(addresses, proxy, partial(self._guard.verify, origin))
        return self._routes[origin]

    def _cookies(self, url: str, origin: Origin, headers: Mapping[str, str]) -> list[str]:
        """The site's own cookies, and those of the user's that it hasn't renewed."""
        own = self._jar.pairs(url) if self.keeps_cookies else _pairs(headers)
        if self.credentials:
            own = self._ports.allowed(origin, own)
        users = _pairs(self.credentials.headers(origin))
        users += [cookie.pair for cookie in self.credentials.cookies(url)]
        renewed = {pair.partition("=")[0] for pair in own}
        return own + [pair for pair in users if pair.partition("=")[0] not in renewed]


def _pairs(headers: Mapping[str, str]) -> list[str]:
    return [pair.strip() for pair in headers.get("Cookie", "").split(";") if pair.strip()]


def sendable(request: Request) -> Request:
    try:
        origin_of(request.url)
    except ValueError:
        raise BlockedError(
            f'refused to fetch "{request.url[:80]}": only http and https URLs are fetched.'
        ) from None
    return replace(request, url=bare_url(request.url))


def _redirect(response: Response) -> Request | None:
    location = response.headers.get("Location")
    if response.status not in _REDIRECTS or not location:
        return None
    # Old servers put raw Shift_JIS here, and browsers pass those bytes on.
    escaped = quote(location.encode("utf-8", "surrogateescape"), safe=bytes(range(0x20, 0x7F)))
    url, request = resolve(escaped, response.url) or escaped, response.request
    if response.status not in (307, 308):
        request = replace(request, method="GET", content_type=None, body=b"")
    # A script's own headers may hold a token, which is for its origin alone.
    stays = url.startswith(f"{origin_of(response.url)}/")
    return replace(request, url=url, headers=request.headers if stays else ())


def refresh(response: Response) -> tuple[float, str] | None:
    """How long to wait and where to go, if the page redirects by a Refresh header or tag."""
    found: tuple[float, str | None] | None = None
    stated = response.headers.get("Refresh")
    if stated and (header := _REFRESH.match(stated)):
        found = float(header[1]), resolve(header[2].lstrip("'\""), response.url)
    elif response.is_html and b"refresh" in response.body.lower():
        tree = response.tree
        meta = tree.document.select_one("meta[http-equiv=refresh i]:not(noscript *, template *)")
        if meta and (tag := _REFRESH.match(meta.attr("content") or "")):
            found = float(tag[1]), tree.link(tag[2].lstrip("'\""))
    if not found or not found[1] or found[0] > MAX_REFRESH_SECONDS:
        return None
    elsewhere = found[1].partition("#")[0] != response.url
    return (found[0], found[1]) if elsewhere and not address_changes(found[1]) else None
