"""Run the async core from plain code, in a script or in a notebook whose own loop is busy."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncGenerator, Coroutine, Generator
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

# Time for a cancelled job to close its connections and files.
_CLEAN_UP_SECONDS = 5

# By process, since a forked child doesn't inherit its parent's threads.
_loops: dict[tuple[int, bool], asyncio.AbstractEventLoop] = {}


def run(work: Coroutine[Any, Any, T]) -> T:
    """Wait for a coroutine's result. Ctrl-C cancels it."""
    ended = threading.Event()

    async def watched() -> T:
        try:
            return await work
        finally:
            ended.set()

    future = asyncio.run_coroutine_threadsafe(watched(), _loop())
    try:
        return future.result()
    finally:
        if future.cancel():
            ended.wait(_CLEAN_UP_SECONDS)


def start(work: Coroutine[Any, Any, None], *, sockets: bool = False) -> None:
    """Have a coroutine run on the process's one loop, without waiting for it."""
    asyncio.run_coroutine_threadsafe(work, _loop(sockets))


async def share(work: Coroutine[Any, Any, T], *, sockets: bool = False) -> T:
    """Await a coroutine on the process's one loop, from that loop or from any other.

    `sockets` says that it watches libcurl's sockets, which on Windows takes a second loop.
    """
    loop = _loop(sockets)
    if asyncio.get_running_loop() is loop:
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


def iterate(source: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    """An async generator as a plain one, just as lazy."""
    loop = _loop()
    finished: SimpleQueue[asyncio.Future[T]] = SimpleQueue()
    latest: list[asyncio.Future[T]] = []

    # Ctrl-C may strike this thread anywhere, so each step is made and kept on the loop's thread.
    def step() -> None:
        latest[:] = [asyncio.ensure_future(anext(source))]
        latest[0].add_done_callback(finished.put)

    async def close() -> None:
        await asyncio.sleep(0)  # A step that is cancelled before it starts is never awaited.
        for unfinished in latest:
            unfinished.cancel()
        await asyncio.gather(*latest, return_exceptions=True)
        await source.aclose()

    has_ended = False
    try:
        while True:
            loop.call_soon_threadsafe(step)
            if has_ended := isinstance((done := finished.get()).exception(), StopAsyncIteration):
                return
            yield done.result()
    finally:
        # The loop's thread is gone at exit, and the collector may get here on that very thread.
        if not (has_ended or sys.is_finalizing() or threading.current_thread().name == __name__):
            run(close())


def _loop(sockets: bool = False) -> asyncio.AbstractEventLoop:
    # On Windows one kind of loop can start a browser, and only the other can watch a socket.
    key = os.getpid(), sockets and sys.platform == "win32"
    if key not in _loops:
        loop: asyncio.AbstractEventLoop
        if sys.platform == "win32" and not sockets:
            loop = asyncio.ProactorEventLoop()
        else:
            loop = asyncio.SelectorEventLoop()
        # Of several threads that get here at once, only one has its loop kept.
        if _loops.setdefault(key, loop) is loop:
            threading.Thread(target=loop.run_forever, name=__name__, daemon=True).start()
        else:
            loop.close()
    return _loops[key]
