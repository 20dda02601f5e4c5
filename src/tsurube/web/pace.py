"""When the next request may go to each host."""

import asyncio
import math
import threading
import time

from tsurube.errors import BlockedError
from tsurube.web.headers import read_date

# Enough for robots.txt, the form, a redirect and the first results to need no wait.
BURST = 5
GAP = 1.0
# A site that asks for a longer wait than this is refusing us, and the user should be told.
MAX_WAIT = 120.0
_MAX_IDLE_HOSTS = 10_000


class _Host:
    """Monotonic times. Each request at the default pace moves `paid_until` a gap on."""

    def __init__(self) -> None:
        self.last = self.paid_until = self.held_until = -math.inf


class Pace:
    """A limiter for each host. Any thread and any event loop may ask it for a turn."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._hosts: dict[str, _Host] = {}

    async def turn(self, host: str, delay: float | None) -> None:
        """Wait until a request may go to a host: `delay` after the last, or at the default pace."""
        while (wait := self._take(host, delay)) > 0:
            if wait > max(MAX_WAIT, delay or 0):
                raise BlockedError(
                    f"{host} asked us to stay away. Try again in {wait:.0f} seconds."
                )
            await asyncio.sleep(wait)

    def hold(self, host: str, seconds: float) -> None:
        """Send nothing to a host for a while."""
        with self._lock:
            state = self._hosts.setdefault(host, _Host())
            state.held_until = max(state.held_until, time.monotonic() + seconds)

    def _take(self, host: str, delay: float | None) -> float:
        """Take a turn and return 0, or return how long it is until one is free."""
        with self._lock:
            now = time.monotonic()
            if len(self._hosts) > _MAX_IDLE_HOSTS:
                self._hosts = {
                    name: state
                    for name, state in self._hosts.items()
                    if max(state.last, state.held_until) >= now - MAX_WAIT
                }
            state = self._hosts.setdefault(host, _Host())
            free = state.paid_until - (BURST - 1) * GAP if delay is None else state.last + delay
            if (wait := max(free, state.held_until) - now) > 0:
                return wait
            state.last = now
            if delay is None:
                state.paid_until = max(state.paid_until, now) + GAP
            return 0


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for, in either of its forms."""
    text = (header or "").strip()
    if text.isascii() and text.isdecimal():
        return float(text)
    date = read_date(text)
    return None if date is None else max(0, date - time.time())
