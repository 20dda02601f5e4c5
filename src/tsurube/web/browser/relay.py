"""Answer each request that a tab makes through the session: guard, robots.txt, limiter, login."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Coroutine
from contextlib import nullcontext, suppress
from typing import Any, TypeVar
from urllib.parse import unquote_plus

import msgspec

from tsurube.errors import BlockedError, SiteError, SiteTimeoutError
from tsurube.payloads.outcome import is_breakdown, reported_error
from tsurube.request import Request
from tsurube.safety import address_may_change
from tsurube.web import pace
from tsurube.web.address import origin_of
from tsurube.web.browser.launch import GoneError, Window
from tsurube.web.browser.wire import read_headers, read_request, reply
from tsurube.web.obstacles import check_status, failed_error, obstacle
from tsurube.web.response import Response, carries
from tsurube.web.session import Session

T = TypeVar("T")

# A page's own files, which are not paced. Images, fonts, media, beacons and prefetches never load.
_ASSETS = ("Script", "Stylesheet", "Other")
_DATA = ("XHR", "Fetch", "EventSource", "Preflight")
_READING = ("GET", "HEAD", "POST", "OPTIONS")
# A slow advertiser's script would hold up the whole page.
_FOREIGN_ASSET_SECONDS = 8
# More than one page loads, so that a long crawl doesn't keep every script that it meets.
_MAX_KEPT_ASSETS = 200
# A longer reply has results too, and is not worth decoding a second time.
_LONGEST_ERROR = 2000
_CACHE_BUSTER = r"\d{10,}"
_NO_PAGE = Response(Request("GET", ""), 0, {}, b"")


class Flight(msgspec.Struct, eq=False):
    """A request under way. It is `wanted` if the answer to the search may depend on it."""

    request: Request
    kind: str
    wanted: bool
    foreign: bool
    first: bool
    """No request like it has been made before."""
    begun: float
    gap: float = 0
    """The seconds that the limiter puts between such requests."""

    @property
    def is_data(self) -> bool:
        return self.kind in _DATA


class Relay:
    """The network of one tab, and an account of what the page asked for and didn't get."""

    def __init__(self, session: Session, window: Window) -> None:
        self._session, self._window = session, window
        self.document = _NO_PAGE
        """The latest answer for the tab itself."""
        self.flights: set[Flight] = set()
        self.words: tuple[str, ...] = ()
        """What was typed, folded. A request that carries it is for the results."""
        self.trusted: tuple[str, ...] = ()
        """Addresses that were asked for by name, even if they read like actions."""
        self.posting: Request | None = None
        """To be sent in place of the next page's request, since a tab can only be told to GET."""
        self.missed: SiteError | None = None
        self.doubt: SiteError | None = None
        self._shapes: set[str] = set()
        self._lanes = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._waiting: dict[object, asyncio.Task[Response]] = {}
        self._assets: dict[str, Response] = {}
        self._redirected: set[str] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._closed = False
        self.running = asyncio.Event()
        """Clear while nobody waits for the page, so that its polling doesn't reach the site."""
        self.stirred = asyncio.Event()
        self.begin(acting=False)
        window.on_request(self._paused)

    def begin(self, acting: bool) -> None:
        """Start a step. After typing or clicking, the page's new requests count as wanted."""
        self._acting, self._known = acting, set(self._shapes)
        self._asked: set[tuple[str, bytes]] = set()
        self._answered: set[str] = set()
        self.progress = time.monotonic()
        self.paced_seconds = sum(flight.gap for flight in self.flights)
        self.arrived: set[str] = set()
        """The URLs that have been answered in this step."""
        self.events = 0
        self.ending: SiteError | Response | None = None
        """Why the tab cannot go where it was sent, or the answer there that is no page."""
        self.detour: Request | None = None
        """Results that were to be shown in a frame."""
        self.running.set()

    def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()

    def carries(self, request: Request) -> bool:
        return carries(request, self.words)

    def _paused(self, event: dict[str, Any]) -> None:
        if not self._closed:
            self._spawn(self._answer(event))

    def _spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _answer(self, event: dict[str, Any]) -> None:
        if event["resourceType"] != "Document":
            await self.running.wait()
        headers = read_headers(event["request"])
        flight = self._flight(event, headers)
        with suppress(GoneError):
            try:
                response = flight and await self._obtain(flight, headers)
                if response:
                    await self._window.call(
                        "Fetch.fulfillRequest", requestId=event["requestId"], **reply(response)
                    )
                else:
                    # With any other reason, Chromium would leave the page for its error page.
                    await self._window.call(
                        "Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted"
                    )
            finally:
                if flight:
                    self._land(flight)

    def _flight(self, event: dict[str, Any], headers: dict[str, str]) -> Flight | None:
        """None for a request that is not worth sending."""
        sent, kind = event["request"], event["resourceType"]
        if not sent["url"].startswith(("http:", "https:")) or "Sec-Purpose" in headers:
            return None
        request = read_request(sent, headers)
        if kind == "Document" and event["frameId"] != self._window.main_frame:
            if self._acting and request.method == "GET" and self.carries(request):
                self.detour = request
            return None
        if kind == "Document" and not self.running.is_set():
            return None  # The page must stay as it was read.
        if kind == "Document" and self.posting:
            request, self.posting = self.posting, None
        is_icon = kind == "Other" and headers.get("Accept", "").startswith("image/")
        if kind not in ("Document", *_ASSETS, *_DATA) or is_icon:
            return None
        foreign = kind != "Document" and _site(request.url) != _site(self.document.url)
        # Analytics report the page's own address, query and all.
        if foreign and self.document.url.partition("?")[0] in unquote_plus(request.url):
            wanted = False
        else:
            new = self._acting and kind in _DATA and _shape(request) not in self._known
            wanted = kind == "Document" or new or self.carries(request)
        first = _shape(request) not in self._shapes
        self.flights.add(flight := Flight(request, kind, wanted, foreign, first, time.monotonic()))
        self.events += 1
        if event.get("redirectedRequestId"):
            self._redirected.add(request.url)
        return flight

    async def _obtain(self, flight: Flight, headers: dict[str, str]) -> Response | None:
        try:
            self._refuse_action(flight)
            if flight.kind in _ASSETS and not flight.wanted:
                response = await self._asset(flight, headers)
            else:
                response = await self._paced(flight, headers)
        except SiteError as error:
            self._note(flight, error, sure=flight.wanted or flight.is_data or not flight.foreign)
            return None
        self._session.note_exchange(flight.kind, headers, response)
        if flight.kind == "Document":
            return self._arrive(response)
        try:
            if response.status >= 400:
                check_status(response)
            # An expired login sends a script's request on to the login page.
            led_astray = response.url in self._redirected and "html" in response.media_type
            if led_astray and (blocked := obstacle(response)):
                raise blocked
        except SiteError as error:
            # Many pages ask who is logged in, and some sites say "nothing found" with a 404.
            broken = not flight.foreign and (response.status >= 500 or response.status == 429)
            self._note(flight, error, sure=broken or (flight.wanted and response.status != 404))
        else:
            if flight.is_data and self.carries(flight.request) and (said := _breakdown(response)):
                self._note(flight, failed_error(response, said), sure=flight.wanted)
        return response

    def _refuse_action(self, flight: Flight) -> None:
        request = flight.request
        commands = flight.kind not in _ASSETS and address_may_change(request.url)
        if request.method not in _READING or (
            commands and not any(map(address_may_change, self.trusted))
        ):
            raise BlockedError(
                f"refused the page's {request.method} {request.url}, which could log you out or "
                "change data. If the site needs a login, pass a fresh one with --cookies."
            )

    async def _asset(self, flight: Flight, headers: dict[str, str]) -> Response:
        request = flight.request
        if request.url in self._assets:
            return self._assets[request.url]
        try:
            async with asyncio.timeout(_FOREIGN_ASSET_SECONDS if flight.foreign else None):
                response = await self._session.send(request, headers, paced=request.method != "GET")
        except TimeoutError:
            raise SiteTimeoutError(f"{request.url} took too long. Try again later.") from None
        fresh = re.search("no-store|no-cache|max-age=0", response.headers.get("Cache-Control", ""))
        if request.method == "GET" and response.status == 200 and not fresh:
            if len(self._assets) >= _MAX_KEPT_ASSETS:
                self._assets.clear()
            self._assets[request.url] = response
        return response

    async def _paced(self, flight: Flight, headers: dict[str, str]) -> Response:
        request = flight.request
        self._shapes.add(_shape(request))
        delay = await self._session.delay(request.url)
        flight.gap = pace.GAP if delay is None else delay
        if (asked := re.sub(_CACHE_BUSTER, "", request.url), request.body) not in self._asked:
            self._asked.add((asked, request.body))
            self.paced_seconds += flight.gap
        if not flight.gap or flight.kind == "Document":
            return await self._session.send(request, headers)
        # A page may ask for the same thing again while the first request still waits for its turn.
        key = (request, frozenset(headers.items())) if request.method == "GET" else flight
        if key not in self._waiting:
            self._waiting[key] = self._spawn(self._in_turn(flight, headers))
            self._waiting[key].add_done_callback(lambda _: self._waiting.pop(key))
        return await self._waiting[key]

    async def _in_turn(self, flight: Flight, headers: dict[str, str]) -> Response:
        """Fast polling would take every turn that the limiter gives, so it goes one at a time."""
        path = re.sub(_CACHE_BUSTER, "", flight.request.url.partition("?")[0])
        async with nullcontext() if flight.wanted else self._lanes[path]:
            await self.running.wait()
            return await self._session.send(flight.request, headers)

    def _arrive(self, response: Response) -> Response | None:
        """Let the tab show an answer if it is a page, or follow it if it is a redirect."""
        if 300 <= response.status < 400 and "Location" in response.headers:
            return response
        saved = response.headers.get("Content-Disposition", "").lower().startswith("attachment")
        is_page = response.is_html and response.body and not saved
        if not is_page or (response.status >= 300 and response.status != 404):
            self.ending = response
            return None
        if self._session.settings.encoding and response.charset:
            kind = f"text/html; charset={response.charset}"
            response.headers = response.headers.replacing("Content-Type", kind)
        self._session.garbled = self._session.garbled or response.garbled
        self.document, self.missed, self.doubt, self._acting = response, None, None, False
        self.flights = {flight for flight in self.flights if flight.kind == "Document"}
        return response

    def _note(self, flight: Flight, error: SiteError, sure: bool) -> None:
        if flight.kind == "Document":
            self.ending = error
        elif flight in self.flights and flight.kind != "Stylesheet":
            reports = flight.foreign and flight.is_data and not flight.wanted and self.words
            if sure and not reports:
                self.missed = self.missed or error
            else:
                self.doubt = self.doubt or error

    def _land(self, flight: Flight) -> None:
        self.flights.discard(flight)
        self.arrived.add(flight.request.url)
        self.events += 1
        if (shape := _shape(flight.request)) not in self._answered:
            self._answered.add(shape)
            self.progress = time.monotonic()
        self.stirred.set()


def _breakdown(response: Response) -> str | None:
    """The error in a short reply whose status is 200. Its page may well say "no results"."""
    if len(response.body) > _LONGEST_ERROR or not response.is_json:
        return None
    said = reported_error(response.tree.json)
    return said if said and is_breakdown(said) else None


def _shape(request: Request) -> str:
    """What stays the same when a page polls."""
    return re.sub(r"\d+", "", f"{request.method} {request.url}")


def _site(url: str) -> str:
    """Roughly the registered domain. It only decides how seriously a failure is taken."""
    return ".".join(origin_of(url).name.split(".")[-2:]) if url else ""
