"""One tab: go somewhere or do something, wait until it has settled, and read the page."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from tsurube.errors import SiteError, SiteTimeoutError
from tsurube.html import Element, Tree
from tsurube.request import Request
from tsurube.web.address import bare_url, origin_of
from tsurube.web.browser.launch import Context, GoneError, Window
from tsurube.web.browser.previews import finished_part
from tsurube.web.browser.relay import Relay
from tsurube.web.browser.settle import (
    BATCH_SECONDS,
    LONG_PATIENCE,
    PATIENCE,
    SHORT_TIMER,
    Pulse,
    settle,
)
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.words import vocabulary

T = TypeVar("T")

MARK = "data-tsurube"
"""The name of our functions in a page, and of the attribute that numbers its controls."""
_ENTER = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}


class _Snapshot(msgspec.Struct):
    url: str
    html: str
    opened: str | None


class Tab:
    """`latest` is the page as last read. Only its elements can be acted on."""

    def __init__(self, session: Session, window: Window) -> None:
        self._window, self._timeout = window, session.timeout
        self._credentials, self._shown = session.credentials, ""
        self.relay = Relay(session, window)
        self.latest: Response | None = None
        self.address = ""
        """The latest page's URL with its fragment, in which an application may keep its state."""
        self.partial: str | None = None
        """The page's finished records, if the last step ended before the others were."""

    @classmethod
    async def open(cls, session: Session, context: Context) -> Self:
        window = await context.window()
        await window.call("Page.addScriptToEvaluateOnNewDocument", source=_script())
        return cls(session, window)

    async def close(self) -> None:
        self.relay.close()
        await self._window.close()

    async def go(self, request: Request, referrer: str = "") -> Response:
        await self._show_cookies(request.url)
        self.relay.trusted += (request.url,)
        self.relay.posting = request if request.method == "POST" else None
        if self.latest and "#" in request.url:
            # Going to a fragment of the page that is open wouldn't load it afresh.
            await self._navigate("about:blank")
        async with self._step(acting=False):
            await self._navigate(request.url, referrer)
        return await self.read()

    async def act(self, name: str, element: Element, *arguments: object) -> None:
        """Run a function of act.js on an element."""
        async with self._step(acting=True):
            with suppress(GoneError):  # A click may take the page away before it answers.
                if not await self._run(bool, name, _place(element), *arguments):
                    raise SiteError(f"{self.address} took away the {element.tag} to be used.")
                if name == "aim":
                    await self._press_enter()

    async def read_on(self) -> Response:
        """The page once more of its records are finished."""
        async with self._step(acting=False):
            pass
        return await self.read()

    async def scroll(self) -> bool:
        """Scroll on until the page changes. False if it was at its end already."""
        self.relay.begin(acting=True)
        if moved := await self._run(bool, "scroll"):
            await settle(self.relay, self._pulse, self._timeout)
        self.relay.running.clear()
        return moved

    async def read(self, acted: bool = True) -> Response:
        """The page as it is shown now, or the answer that could not be shown."""
        relay = self.relay
        if isinstance(relay.ending, Response):
            self.latest = None
            return relay.ending
        shot = await self._run(_Snapshot, "snapshot")
        opened = Request("GET", shot.opened or "")
        wanted = opened.url.startswith(("http:", "https:")) and relay.carries(opened)
        if acted and (elsewhere := relay.detour or (opened if wanted else None)):
            # What was meant for a frame or a new window is shown in the tab itself.
            async with self._step(acting=False):
                await self._navigate(elsewhere.url, shot.url)
            return await self.read(acted=False)
        if not shot.url.startswith(("http:", "https:")):
            raise SiteError(f"{relay.document.url} leads to {shot.url[:80]}, which is no web page.")
        request, url = relay.document.request, bare_url(shot.url)
        headers = relay.document.headers.replacing("Content-Type", "text/html; charset=utf-8")
        request = request if request.url == url else Request("GET", url)
        body = (self.partial or shot.html).encode()
        page = Response(request, relay.document.status, headers, body, "utf-8")
        page.missed, page.doubt = relay.missed, relay.doubt
        self.latest, self.address = page, shot.url
        return page

    async def _navigate(self, url: str, referrer: str = "") -> None:
        going = asyncio.create_task(self._window.call("Page.navigate", url=url, referrer=referrer))
        try:
            while not (await asyncio.wait([going], timeout=self._timeout))[0]:
                # A request has its own deadline, and may be waiting for the limiter.
                if not any(flight.kind == "Document" for flight in self.relay.flights):
                    raise SiteTimeoutError(f"the browser hangs on {url}. Try again.")
        finally:
            going.cancel()
        if (error := going.result().get("errorText")) and not self.relay.ending:
            raise SiteError(f"the browser cannot show {url} ({error}). Check the address.")

    async def _show_cookies(self, url: str) -> None:
        """Let an origin's scripts read the user's cookies for it, as they do for a CSRF token.

        The cookies stay out of Chromium's jar, which would send them to any port of the host.
        """
        cookies = self._credentials.cookies(url)
        if pairs := [cookie.pair for cookie in cookies if not cookie.http_only]:
            source = _code("showCookies", str(origin_of(url)), pairs)
            if source != self._shown:
                self._shown = source
                await self._window.call("Page.addScriptToEvaluateOnNewDocument", source=source)

    @asynccontextmanager
    async def _step(self, acting: bool) -> AsyncIterator[None]:
        self.relay.begin(acting)
        self.partial = None
        try:
            yield
            await settle(self.relay, self._pulse, self._timeout, self._has_finished_part)
        finally:
            self.relay.running.clear()
        if isinstance(self.relay.ending, SiteError):
            raise self.relay.ending

    async def _has_finished_part(self) -> bool:
        relay = self.relay
        arrived, awaited = set(relay.arrived), {flight.request.url for flight in relay.flights}
        if relay.words and sum(flight.gap for flight in relay.flights) > BATCH_SECONDS:
            with suppress(GoneError):
                shot = await self._run(_Snapshot, "snapshot")
                tree = Tree(shot.html, shot.url)
                self.partial = finished_part(tree, relay.words, arrived, awaited)
        return self.partial is not None

    async def _press_enter(self) -> None:
        await self._window.call("Input.dispatchKeyEvent", type="keyDown", text="\r", **_ENTER)
        await self._window.call("Input.dispatchKeyEvent", type="keyUp", **_ENTER)

    async def _pulse(self) -> Pulse:
        async def take() -> Pulse:
            alone = not self.relay.flights and not self._window.has_workers
            told = self.relay.progress, alone, self.relay.words
            return await self._run(Pulse, "pulse", *told, timed=False)

        pulse = await take()
        if pulse.working or not self._window.has_workers:
            return pulse
        await self._window.wait_for_workers()
        return await take()

    async def _run(self, kind: type[T], name: str, *arguments: object, timed: bool = True) -> T:
        """Call one of our functions in the page, which may hang, or lie about the result."""
        code = _code(name, *arguments)
        try:
            async with asyncio.timeout(self._timeout if timed else None):
                ran = await self._window.call(
                    "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
                )
            return msgspec.convert(ran["result"].get("value"), kind)
        except TimeoutError:
            raise SiteTimeoutError(
                f"the scripts of {self.relay.document.url} ran for over {self._timeout:g} seconds. "
                "Raise --timeout."
            ) from None
        except msgspec.ValidationError:
            cause = str(ran["result"].get("description")).partition("\n")[0][:100]
            raise SiteError(f"cannot read {self.relay.document.url} ({cause}).") from None


def _code(name: str, *arguments: object) -> str:
    return f"window['{MARK}'].{name}(...{json.dumps(arguments)})"


def _place(element: Element) -> tuple[int, str]:
    """An element's number in the snapshot, and a selector for finding it on a redrawn page."""
    is_box = element.attr("type") in ("checkbox", "radio", "submit")
    names = ("id", "name", "placeholder", "value") if is_box else ("id", "name", "placeholder")
    known = [
        f"[{name}={json.dumps(value, ensure_ascii=False)}]"
        for name in names
        if (value := element.attr(name))
    ]
    return int(element.attr(MARK) or -1), element.tag + "".join(known) if known else ""


@cache
def _script() -> str:
    constants = {
        "MARK": MARK,
        "PATIENCE": PATIENCE * 1000,
        "SHORT_TIMER": SHORT_TIMER * 1000,
        "LONG_PATIENCE": LONG_PATIENCE * 1000,
        "BUSY_WORDS": sorted(vocabulary("browser")["busy"].words),
    }
    lines = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    files = (Path(__file__).with_name(name) for name in ("watch.js", "snapshot.js", "act.js"))
    lines += [file.read_text(encoding="utf-8") for file in files]
    return "(() => {{\n{}\n}})()".format("\n".join(lines))
