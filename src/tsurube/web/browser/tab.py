"""One tab: go somewhere or do something, wait until it has settled, and read the page."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import msgspec
from multidict import CIMultiDict

from tsurube.errors import SiteError, SiteTimeoutError
from tsurube.html import Element
from tsurube.request import Request
from tsurube.web.address import bare_url
from tsurube.web.browser.launch import Context, GoneError, Window
from tsurube.web.browser.relay import MARK, Relay
from tsurube.web.browser.settle import LONG_PATIENCE, PATIENCE, SHORT_TIMER, Pulse, settle
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.web.settings import DEFAULT_TIMEOUT
from tsurube.words import vocabulary

T = TypeVar("T")

_ENTER = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}


class _Snapshot(msgspec.Struct):
    url: str
    html: str
    opened: str | None


class Tab:
    """`latest` is the page as last read. Only its elements can be acted on."""

    def __init__(self, session: Session, window: Window) -> None:
        self._window, self._timeout = window, session.settings.timeout or DEFAULT_TIMEOUT
        self.relay = Relay(session, window)
        self.latest: Response | None = None
        self.address = ""
        """The latest page's URL with its fragment, in which an application may keep its state."""

    @classmethod
    async def open(cls, session: Session, context: Context) -> Self:
        window = await context.window()
        await window.call("Page.addScriptToEvaluateOnNewDocument", source=_script())
        return cls(session, window)

    async def go(self, request: Request, referrer: str = "") -> Response:
        url = request.url
        if self.latest and "#" in url:
            # Going to a fragment of the page that is open wouldn't load it afresh.
            await self._window.call("Page.navigate", url="about:blank")
        async with self._step(acting=False):
            self.relay.trusted += (url,)
            self.relay.posting = request if request.method == "POST" else None
            # The session's own deadline ends this call, which returns once the answer is in.
            went = await self._window.call("Page.navigate", url=url, referrer=referrer)
            if "errorText" in went and not self.relay.ending:
                raise SiteError(f"the browser cannot show {url} ({went['errorText']}).")
        return await self.read()

    async def act(self, name: str, element: Element, *arguments: object) -> None:
        """Run a function of act.js on an element."""
        async with self._step(acting=True):
            with suppress(GoneError):  # A click may take the page away before it answers.
                if not await self._run(bool, name, _place(element), *arguments):
                    raise SiteError(f"{self.address} took away the {element.tag} to be used.")
                if name == "aim":
                    await self._press_enter()

    async def scroll(self) -> bool:
        """Scroll on until the page changes. False if it was at its end already."""
        self.relay.begin(acting=True)
        if moved := await self._run(bool, "scroll"):
            await settle(self.relay, self._pulse, self._timeout)
        self.relay.running.clear()
        return moved

    async def read(self) -> Response:
        """The page as it is shown now, or the answer that could not be shown."""
        relay = self.relay
        if isinstance(relay.ending, Response):
            self.latest = None
            return relay.ending
        shot = await self._run(_Snapshot, "snapshot")
        opened = shot.opened and Request("GET", shot.opened)
        if elsewhere := relay.detour or (opened and relay.carries(opened) and opened):
            return await self._leave_for(elsewhere.url, shot.url)
        if not shot.url.startswith(("http:", "https:")):
            raise SiteError(f"{relay.document.url} leads to {shot.url[:80]}, which is no web page.")
        request, url = relay.document.request, bare_url(shot.url)
        headers = CIMultiDict(relay.document.headers)
        headers["Content-Type"] = "text/html; charset=utf-8"
        request = request if request.url == url else Request("GET", url)
        page = Response(request, relay.document.status, headers, shot.html.encode(), "utf-8")
        page.missed, page.doubt = relay.missed, relay.doubt
        self.latest, self.address = page, shot.url
        return page

    async def _leave_for(self, url: str, referrer: str) -> Response:
        """Show in the tab itself what was meant for a frame or a new window."""
        async with self._step(acting=False):
            await self._window.call("Page.navigate", url=url, referrer=referrer)
        self.relay.words, words = (), self.relay.words
        page = await self.read()
        self.relay.words = words
        return page

    @asynccontextmanager
    async def _step(self, acting: bool) -> AsyncIterator[None]:
        self.relay.begin(acting)
        try:
            yield
            await settle(self.relay, self._pulse, self._timeout)
        finally:
            self.relay.running.clear()
        if isinstance(self.relay.ending, SiteError):
            raise self.relay.ending

    async def _press_enter(self) -> None:
        await self._window.call("Input.dispatchKeyEvent", type="keyDown", text="\r", **_ENTER)
        await self._window.call("Input.dispatchKeyEvent", type="keyUp", **_ENTER)

    async def _pulse(self) -> Pulse:
        async def take() -> Pulse:
            alone = not self.relay.flights and not self._window.has_workers
            return await self._run(Pulse, "pulse", self.relay.progress, alone, timed=False)

        pulse = await take()
        if pulse.working or not self._window.has_workers:
            return pulse
        await self._window.wait_for_workers()
        return await take()

    async def _run(self, kind: type[T], name: str, *arguments: object, timed: bool = True) -> T:
        """Call one of our functions in the page, which may hang, or lie about the result."""
        code = f"window['{MARK}'].{name}(...{json.dumps(arguments)})"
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


def _place(element: Element) -> tuple[int, str]:
    """An element's number in the snapshot, and a selector for finding it on a redrawn page."""
    is_box = element.attr("type") in ("checkbox", "radio", "submit")
    known = [
        f"[{name}={json.dumps(value, ensure_ascii=False)}]"
        for name in ("id", "name", "placeholder", *["value"] * is_box)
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
