"""Fetch a stream of URLs a few at a time, and hand the pages on in order."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import AsyncExitStack, suppress

from tsurube.batch.shards import Loaded, Problem, RawPage
from tsurube.errors import InputError, SiteError, UsageError
from tsurube.web.access import Access, Fetching
from tsurube.web.address import Origin, bare_url, origin_of, typed_url
from tsurube.web.loop import iterate
from tsurube.web.obstacles import check_status
from tsurube.web.visitor import Visitor

# Requests under way, and sessions for them: a slow host holds up only its own session.
AT_ONCE = 8


def access_to(urls: Iterable[str], fetching: Fetching) -> Access:
    """The user named every site in a list. One URL stands for each, to keep memory flat."""
    named: dict[Origin, str] = {}
    for line in urls:
        with suppress(UsageError):
            url = typed_url(line)
            named.setdefault(origin_of(url), url)
    return Access(list(named.values()), **fetching)


def fetched(urls: Iterable[str], access: Access) -> Iterator[Loaded]:
    yield from iterate(_fetch_all(urls, access))


async def _fetch_all(urls: Iterable[str], access: Access) -> AsyncGenerator[Loaded, None]:
    sessions: dict[int, Visitor] = {}
    pending: deque[asyncio.Task[RawPage | Problem]] = deque()

    async def fetch(line: str) -> RawPage | Problem:
        try:
            url = typed_url(line)
        except UsageError as error:
            return Problem(line.rpartition("@")[2], InputError(str(error)))
        if (lane := hash(origin_of(url)) % AT_ONCE) not in sessions:
            sessions[lane] = access.session()
            stack.push_async_callback(sessions[lane].close)
        return await _fetch(sessions[lane], url)

    async with AsyncExitStack() as stack:
        try:
            for line in urls:
                pending.append(asyncio.create_task(fetch(line)))
                if len(pending) >= AT_ONCE:
                    yield Loaded([await pending.popleft()])
            while pending:
                yield Loaded([await pending.popleft()])
        finally:
            for task in pending:
                task.cancel()
            await asyncio.gather(*pending, return_exceptions=True)


async def _fetch(session: Visitor, url: str) -> RawPage | Problem:
    try:
        response = await session.fetch(url)
        check_status(response)
        if not (response.is_html or response.media_type == "text/plain" or response.is_json):
            raise SiteError(f"{response.url} is {response.media_type}, not an HTML page.")
    except SiteError as error:
        return Problem(bare_url(url), error)
    return RawPage(response.url, response.body, response.url, response.charset)
