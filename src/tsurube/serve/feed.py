"""One site's pages for one query, each fetched once however many clients read it."""

import asyncio
import time
from collections.abc import AsyncGenerator

from msgspec.structs import replace

from tsurube.errors import TsurubeError
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.fan_out import Shaping, stream
from tsurube.searching.site import Site
from tsurube.searching.site_search import Job, SiteSearch
from tsurube.serve.refusal import RefusedError, refusal

# A feed keeps every page, so that any cursor into it works. These bound what one search can hold.
MAX_PAGES, MAX_BYTES = 500, 32 * 2**20
# A record's text is held about twice, at two bytes a character, in a few objects and two dicts.
_BYTES_PER_CHARACTER, _BYTES_PER_RECORD = 4, 1000

Events = AsyncGenerator[Event, None]


class Feed:
    """`pages` so far. Once it has `ended`, `status` is final."""

    def __init__(self, job: Job, site: Site) -> None:
        self.search = SiteSearch(job, site)
        self.site, self.settings = site, job.access.settings.over(site.settings)
        self.pages: list[list[Result]] = []
        self.status = SiteStatus(site.name, "ok", 0, False, stopped=True)
        self.error: RefusedError | None = None
        self.bytes = 0
        self.born = self.used = time.monotonic()
        self.fetching: asyncio.Task[None] | None = None
        self._visit: Events | None = None

    @property
    def ended(self) -> bool:
        return not self.status.stopped

    def lacks(self, pages: int) -> bool:
        """Whether it takes a fetch to have this many pages, or to know that there are fewer."""
        return len(self.pages) < pages and not self.ended

    async def fetch(self) -> None:
        """Add a page, or end. If the visit was left, a new one pages on to the same place."""
        passed = 0 if self._visit else len(self.pages)
        if self._visit is None:
            self.search = SiteSearch(self.search.job, self.site)
            self._visit = stream([self.search], Shaping())
        search, events = self.search, self._visit
        try:
            while isinstance(event := await anext(events), list) and passed:
                passed -= 1
            if isinstance(event, list):
                self._keep(event)
        except TsurubeError as error:
            search.error = error
        self.status = search.status()
        if search.error:  # Its traceback holds the parsed pages, and a feed is kept for minutes.
            self.error, search.error = refusal(search.error), None
        if not self.ended and (len(self.pages) >= MAX_PAGES or self.bytes > MAX_BYTES):
            message = (
                "the server reads no further. Narrow the query, or use `tsurube search --all`."
            )
            self.status = replace(self.status, message=message, stopped=False)

    def leave(self) -> Events | None:
        """Give up the visit, with its cookies, sockets and trees. The caller must close it."""
        visit, self._visit = self._visit, None
        return visit

    def _keep(self, records: list[Result]) -> None:
        self.pages.append(records)
        characters = sum(len(record.text) + len(record.url or "") for record in records)
        self.bytes += characters * _BYTES_PER_CHARACTER + len(records) * _BYTES_PER_RECORD
