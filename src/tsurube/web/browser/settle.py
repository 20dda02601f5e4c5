"""Wait until a page has done what it was asked to do.

One rule covers timers, animation frames, DOM changes and requests: work is waited for if it began
soon after the page last made progress. Progress is the page growing, or an answer of a new kind
arriving. Results that come one by one keep making progress; a clock, a carousel or polling doesn't.
When only timers are left, the page's clock is wound on to them instead of waiting (see watch.js).
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec

from tsurube.errors import SiteTimeoutError
from tsurube.web.browser.launch import GoneError
from tsurube.web.browser.relay import Flight, Relay
from tsurube.web.session import refresh

# Just under the one-second tick of a clock, so that a clock is waited for once.
PATIENCE = 0.9
# Debouncing and staged rendering take less; a longer timer is a slide show or a time-out.
SHORT_TIMER = 2.0
# How long to hope while the page says that it is loading, or hasn't reacted at all.
LONG_PATIENCE = 10.0
# A request that has nothing to do with the search and takes longer than this is a long poll.
_LINGER = 5.0
# Each request that the limiter spaces out adds to the time allowed, up to this many seconds.
_MAX_PACED_SECONDS = 600
# A page that the limiter holds up for longer is asked this often whether a part of it is ready.
BATCH_SECONDS = 2.0
# How often to look at the page while its requests are under way.
_LOOK_SECONDS = 0.25


class Pulse(msgspec.Struct):
    """What the page says of itself. `since_progress` is in seconds."""

    working: bool
    since_progress: float
    requests: int
    busy: bool


async def settle(
    relay: Relay,
    pulse: Callable[[], Awaitable[Pulse]],
    timeout: float,
    enough: Callable[[], Awaitable[bool]] | None = None,
) -> None:
    """Return once the page is at rest, or has done `enough` for now."""
    start = asked = time.monotonic()
    while not relay.ending:
        if enough and time.monotonic() > asked + BATCH_SECONDS:
            if await enough():
                return
            asked = time.monotonic()
        left = start + timeout + min(relay.paced_seconds, _MAX_PACED_SECONDS) - time.monotonic()
        try:
            async with asyncio.timeout(left):
                if await _at_rest(relay, pulse):
                    return
        except TimeoutError:
            slow = next((f.request.url for f in relay.flights if f.wanted), relay.document.url)
            raise SiteTimeoutError(
                f"{slow} was still loading after {timeout:g} seconds. "
                "Try again later, or raise --timeout."
            ) from None


async def _at_rest(relay: Relay, pulse: Callable[[], Awaitable[Pulse]]) -> bool:
    events, answered = relay.events, relay.progress
    if any(flight.wanted or not flight.is_data for flight in relay.flights):
        return await _wait_for_answers(relay)
    try:
        page = await pulse()
    except GoneError:
        if relay.events == events and time.monotonic() - relay.progress > LONG_PATIENCE:
            raise
        return await _wait_for_answers(relay)  # It is on its way to another page.
    progress = max(relay.progress, time.monotonic() - page.since_progress)
    patience = LONG_PATIENCE if page.busy else PATIENCE
    if any(_is_awaited(flight, progress, patience) for flight in relay.flights):
        return await _wait_for_answers(relay)
    waited = page.since_progress
    # A request may be on its way between the page and the relay, in either direction.
    in_transit = relay.events != events or page.requests > len(relay.flights)
    if page.working or (in_transit and waited < patience) or relay.progress != answered:
        return False
    if (moving := refresh(relay.document)) and time.monotonic() < answered + moving[0] + PATIENCE:
        return False
    if page.busy or any(flight.first for flight in relay.flights):
        relay.doubt = relay.doubt or SiteTimeoutError(
            f"{relay.document.url} never finished loading. Try again later."
        )
    return True


def _is_awaited(flight: Flight, progress: float, patience: float) -> bool:
    if flight.wanted or not flight.is_data:
        return True
    given_up = max(flight.begun, progress) + flight.gap + max(_LINGER, patience)
    return (flight.first or flight.begun < progress + patience) and time.monotonic() < given_up


async def _wait_for_answers(relay: Relay) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(_LOOK_SECONDS):
            while True:
                relay.stirred.clear()
                await relay.stirred.wait()
                if not relay.flights:
                    break
    return False
