"""One site's pages for one query, fetched one by one as a reader asks for them."""

import logging
from collections.abc import AsyncGenerator, Coroutine
from typing import Any

from tsurube.errors import SiteError, TsurubeError
from tsurube.searching.events import Result
from tsurube.searching.one_site.site_search import SiteSearch
from tsurube.searching.search_job import Job
from tsurube.searching.site import Site

log = logging.getLogger(__name__)


class Feed:
    """`pages` has each page's records by its number, from 0. `fetched` pages have come so far.

    This one has a single reader and forgets what that has read, so its memory stays flat.
    `shared_feeds` has the kind that many clients read.
    """

    def __init__(self, job: Job, site: Site) -> None:
        self.search = SiteSearch(job, site)
        self.pages: dict[int, list[Result]] = {}
        self.fetched = 0
        self.status = self.search.status()
        self.error: TsurubeError | None = None
        self._visit: AsyncGenerator[list[Result], None] | None = None

    @property
    def ended(self) -> bool:
        """Whether there are no more pages, and so `status` is final."""
        return not self.status.stopped

    async def advance(self) -> None:
        """Add a page, or end. If the visit was left, a new one pages on to the same place."""
        passed = 0 if self._visit else self.fetched
        if self._visit is None:
            self.search = SiteSearch(self.search.job, self.search.site)
            self._visit = self.search.run()
        error: TsurubeError | None = None
        try:
            while (records := await anext(self._visit, None)) is not None and passed:
                passed -= 1
        except TsurubeError as failure:
            records, error = None, failure
        except Exception as fault:  # A fault of ours on one site's markup must not sink the others.
            name = self.search.site.name
            log.info("%s failed", name, exc_info=True)
            message = f"tsurube failed on {name} ({fault!r}). Please report it."
            records, error = None, SiteError(message)
            error.__cause__ = fault
        status = self.search.status(error)
        if not status.stopped:
            await self.leave()
        self.status, self.error = status, error
        if records is not None:
            self.pages[self.fetched] = records
            self.fetched += 1

    def release(self, number: int) -> None:
        """A reader is done with this page."""
        del self.pages[number]

    def leave(self) -> Coroutine[Any, Any, None]:
        """Give up the visit at once. Awaiting the result frees its cookies, sockets and trees."""
        visit, self._visit = self._visit, None

        async def close() -> None:
            if visit:
                await visit.aclose()

        return close()
