"""The one Chromium of a process. Only this module knows Playwright.

Playwright's objects belong to one event loop, so they all live on the loop of `web.loop`.
"""

import asyncio
import atexit
import logging
import os
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    CDPSession,
    Error,
    Page,
    Playwright,
    async_playwright,
)

from tsurube.errors import SiteError, TsurubeError
from tsurube.web import loop
from tsurube.web.browser.chromium import find_chromium
from tsurube.web.session import USER_AGENT

log = logging.getLogger(__name__)

_FEATURES_OFF = (
    # Each window would start three more processes, for an address bar that nobody sees and a spare.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton",
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument",
    # This list replaces Playwright's, so what matters of that is repeated.
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding",
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,LensOverlay,AimEnabled",
    "NetworkTimeServiceQuerying,PreconnectToSearch,Translate",
)
_FLAGS = (
    # Chromium gets no network of its own, not even to an IP address. A tab's requests are answered
    # from Python, and whatever slips past that (a WebSocket, a popup, an update check) fails.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # No images, and a mouse: without one, sites show their layout for phones.
    "--blink-settings=imagesEnabled=false,primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--disable-remote-fonts",
    "--disable-gpu",
    # Nobody sees the window, and a small one is less to draw. Pages are laid out for _SCREEN.
    "--window-size=200,200",
)
# Wide enough for a site's desktop layout, in which the search box is not folded away.
_SCREEN = {"width": 1366, "height": 900, "screenWidth": 1366, "screenHeight": 900}
_NO_SANDBOX = ("no usable sandbox", "sandboxing failed", "suid sandbox", "new namespace")


class GoneError(SiteError):
    """The page went away during a call: it moved on, crashed or was closed."""


class Window:
    """A tab, driven by the DevTools protocol from any event loop."""

    def __init__(self, page: Page, session: CDPSession, main_frame: str) -> None:
        self.page, self._session, self.main_frame = page, session, main_frame
        self._listeners: list[tuple[asyncio.AbstractEventLoop, Callable[[Any], None]]] = []
        session.on("Fetch.requestPaused", self._pass_on)

    async def call(self, method: str, **parameters: object) -> dict[str, Any]:
        try:
            return await loop.share(self._session.send(method, parameters))
        except Error as error:
            raise GoneError(f"the browser lost the page ({_gist(error)}). Try again.") from error

    def on_request(self, handle: Callable[[Any], None]) -> None:
        """Have a function called, on this event loop, with each request that the tab holds."""
        self._listeners.append((asyncio.get_running_loop(), handle))

    def _pass_on(self, event: object) -> None:
        for own_loop, handle in self._listeners:
            with suppress(RuntimeError):  # That loop may have ended.
                own_loop.call_soon_threadsafe(handle, event)

    async def close(self) -> None:
        with suppress(Error):
            await loop.share(self.page.close())

    @property
    def has_workers(self) -> bool:
        return bool(self.page.workers)

    async def wait_for_workers(self) -> None:
        """Wait for each worker thread to finish what it is computing."""
        for worker in self.page.workers:
            with suppress(Error):
                await loop.share(worker.evaluate("0"))


class Context:
    """Tabs that share cookies and storage with one another, and with no others."""

    def __init__(self) -> None:
        self._first: asyncio.Task[Window] | None = None

    async def window(self) -> Window:
        """A new tab, which holds each request until it is answered."""
        try:
            return await loop.share(self._window())
        except Error as error:
            raise GoneError(f"the browser cannot open a tab ({_gist(error)}).") from error

    async def close(self) -> None:
        """Start closing. The search's results need not wait for that."""
        await loop.share(self._start_closing())

    async def _window(self) -> Window:
        if self._first:
            return await _new_window((await asyncio.shield(self._first)).page.context)
        self._first = _shared(os.getpid()).fresh_window()
        return await asyncio.shield(self._first)

    async def _start_closing(self) -> None:
        if self._first:
            _shared(os.getpid()).discard(self._first)


class _Chromium:
    def __init__(self) -> None:
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._spare: asyncio.Task[Window] | None = None
        self._closing: set[asyncio.Task[None]] = set()

    def fresh_window(self) -> asyncio.Task[Window]:
        """A tab in a new context. From the second on, the next is made ready during the search."""
        spare, self._spare = self._spare, None
        running = self._browser and self._browser.is_connected()
        taken = spare if spare and running else asyncio.create_task(self._open())
        if running:
            self._spare = asyncio.create_task(self._open(after=taken))
            # If nobody takes it, nobody needs to hear why it failed.
            self._spare.add_done_callback(lambda task: task.cancelled() or task.exception())
        return taken

    def discard(self, window: asyncio.Task[Window]) -> None:
        async def close() -> None:
            with suppress(Error, TsurubeError):
                await (await window).page.context.close()

        self._closing.add(task := asyncio.create_task(close()))
        task.add_done_callback(self._closing.discard)

    async def stop(self) -> None:
        async with self._starting:
            if self._playwright:
                await self._playwright.stop()  # The driver closes its browser.

    async def _open(self, after: asyncio.Task[Window] | None = None) -> Window:
        if after:
            await asyncio.wait([after])
        async with self._starting:
            self._playwright = self._playwright or await async_playwright().start()
            if not (self._browser and self._browser.is_connected()):
                self._browser = await _launch(self._playwright)
        context = await self._browser.new_context(
            user_agent=USER_AGENT,
            no_viewport=True,
            service_workers="block",
            accept_downloads=False,
        )
        return await _new_window(context)


async def _new_window(context: BrowserContext) -> Window:
    page = await context.new_page()
    session = await context.new_cdp_session(page)
    screen = {**_SCREEN, "deviceScaleFactor": 1, "mobile": False, "dontSetVisibleSize": True}
    frames, *_ = await asyncio.gather(
        *map(session.send, ("Page.getFrameTree", "Page.enable", "Fetch.enable")),
        session.send("Emulation.setDeviceMetricsOverride", screen),
    )
    return Window(page, session, frames["frameTree"]["frame"]["id"])


@cache
def _shared(process: int) -> _Chromium:
    chromium = _Chromium()
    # A forked child inherits this handler, but not the browser.
    atexit.register(lambda: os.getpid() == process and loop.run(chromium.stop()))
    return chromium


async def _launch(playwright: Playwright) -> Browser:
    async def start(sandbox: bool) -> Browser:
        return await playwright.chromium.launch(
            executable_path=path, args=_FLAGS, chromium_sandbox=sandbox, handle_sigint=False
        )

    path = find_chromium()
    try:
        # Chromium's sandbox refuses root, and needs user namespaces, which containers often lack.
        if os.name != "posix" or os.geteuid():
            try:
                return await start(sandbox=True)
            except Error as error:
                if not any(sign in error.message.lower() for sign in _NO_SANDBOX):
                    raise
                log.warning("Chromium's sandbox cannot run on this machine, so it is off.")
        return await start(sandbox=False)
    except Error as error:
        cause = f"cannot start {path} ({_gist(error)})" if path else "found no Chromium that starts"
        raise TsurubeError(
            f"--browser {cause}. Name one in TSURUBE_CHROMIUM, or install one with: "
            f"{shlex.quote(sys.executable)} -m playwright install --with-deps chromium"
        ) from error


def _gist(error: Error) -> str:
    return error.message.partition("\n")[0].partition(": ")[2]
