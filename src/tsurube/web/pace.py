"""One limiter for each host, shared by everything in the process."""

import asyncio
import math
import threading
import time
from email.utils import mktime_tz, parsedate_tz

from tsurube.errors import BlockedError

# Enough for robots.txt, the form, a redirect and the first results to need no wait.
BURST = 5
GAP = 1.0
# A site that asks for a longer wait than this is refusing us, and the user should be told.
MAX_WAIT = 120.0
_MAX_IDLE_HOSTS = 10_000

_lock = threading.Lock()


class _Pace:
    def __init__(self) -> None:
        self.last = self.paid_until = self.held_until = -math.inf


_paces: dict[str, _Pace] = {}


async def turn(host: str, delay: float | None) -> None:
    """Wait until a request may go to a host: `delay` after the last, or at the default pace."""
    while (wait := _take(host, delay)) > 0:
        if wait > max(MAX_WAIT, delay or 0):
            raise BlockedError(f"{host} asked us to stay away. Try again in {wait:.0f} seconds.")
        await asyncio.sleep(wait)


def hold(host: str, seconds: float) -> None:
    """Send nothing to a host for a while."""
    with _lock:
        pace = _paces.setdefault(host, _Pace())
        pace.held_until = max(pace.held_until, time.monotonic() + seconds)


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for, in either of its forms."""
    text = (header or "").strip()
    if text.isascii() and text.isdecimal():
        return float(text)
    date = parsedate_tz(text)
    return max(0, mktime_tz(date) - time.time()) if date and date[0] <= 9999 else None


def _take(host: str, delay: float | None) -> float:
    """Take a turn and return 0, or return how long it is until one is free."""
    with _lock:
        now = time.monotonic()
        if len(_paces) > _MAX_IDLE_HOSTS:
            for idle in [
                h for h, p in _paces.items() if max(p.last, p.held_until) < now - MAX_WAIT
            ]:
                del _paces[idle]
        pace = _paces.setdefault(host, _Pace())
        free = pace.paid_until - (BURST - 1) * GAP if delay is None else pace.last + delay
        if (wait := max(free, pace.held_until) - now) > 0:
            return wait
        pace.last = now
        if delay is None:
            pace.paid_until = max(pace.paid_until, now) + GAP
        return 0
