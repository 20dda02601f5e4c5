"""The crawl itself: breadth first, one request at a time to a site, several sites at once."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec

from tsurube.batch.fetch import AT_ONCE
from tsurube.batch.shards import Problem
from tsurube.crawling import traps
from tsurube.crawling.addresses import Scope, is_endless, site_of
from tsurube.crawling.archive import Archive
from tsurube.crawling.frontier import Frontier, Kind, Link, State
from tsurube.crawling.links import page_links, sitemap_links
from tsurube.errors import SiteError
from tsurube.html import resolve
from tsurube.option_names import worded
from tsurube.store.database import transaction
from tsurube.visitor_marks import without_marks
from tsurube.web.access import Access
from tsurube.web.address import origin_of
from tsurube.web.obstacles import check_status, obstacle
from tsurube.web.response import Response
from tsurube.web.session import Session

# A site that fails this often in a row is down or has had enough of us. The next run resumes.
_MAX_FAILURES = 10


class Plan(msgspec.Struct, frozen=True):
    scope: Scope
    depth: float
    limit: int
    sitemaps: bool
    follow_traps: bool
    report: Callable[[Problem], None]
    note: Callable[[str], None]
    progress: Callable[[str], None] | None


class Walk:
    """One run. No transaction spans an `await`, so the sites can share the connection."""

    def __init__(self, archive: Archive, access: Access, plan: Plan) -> None:
        self._archive, self._db, self._access, self._plan = archive, archive.db, access, plan
        self.frontier = Frontier(archive.db)
        self.stored = self.frontier.counts(0).get("stored", 0)
        self._walking: set[str] = set()
        self._abandoned: set[str] = set()
        self._garbled: set[str] = set()
        self._turns, self._tasks = asyncio.Semaphore(AT_ONCE), asyncio.TaskGroup()

    async def run(self, seeds: list[str]) -> None:
        with transaction(self._db):
            self._plan.scope.sites.update(
                site for (site,) in self._db.execute("SELECT * FROM sites")
            )
            self.frontier.reopen()
            self.frontier.add(seeds, "seed", 0)
            for seed in seeds:
                self._admit(seed)
        try:
            async with self._tasks:
                self._start(set(self.frontier.sites()))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    def _start(self, sites: set[str]) -> None:
        for site in sorted(sites - self._walking - self._abandoned):
            self._walking.add(site)
            self._tasks.create_task(self._walk(site))

    async def _walk(self, site: str) -> None:
        plan, failures = self._plan, 0
        async with self._turns, self._access.session() as session:
            while self.stored < plan.limit and (link := self.frontier.next(site, plan.depth)):
                try:
                    state = self._reason_to_skip(link) or await self._visit(session, link)
                    failures = 0
                except SiteError as error:
                    plan.report(Problem(link.url, error))
                    state, failures = "failed", failures + 1
                self.frontier.settle(link, state)
                if failures >= _MAX_FAILURES:
                    self._abandoned.add(site)
                    why = f"left {site} after {failures} failures in a row. Run again to resume."
                    plan.report(Problem(link.url, SiteError(why)))
                    break
                await asyncio.sleep(0)  # A long run of skipped links must not keep Ctrl-C waiting.
            self._walking.remove(site)

    def _reason_to_skip(self, link: Link) -> State | None:
        if link.kind == "sitemap":
            return None if self._plan.sitemaps else "outside"
        if link.kind == "seed":
            return None
        if link.url not in self._plan.scope:
            return "outside"
        exhausted = link.suspect and traps.strikes(self._db, link.url) >= traps.MAX_STRIKES
        return (
            "trap" if not self._plan.follow_traps and (exhausted or is_endless(link.url)) else None
        )

    async def _visit(self, session: Session, link: Link) -> State:
        obey = not session.settings.ignore_robots
        # A first URL that is disallowed is an error, which quotes the rule.
        robots = await session.robots(origin_of(link.url)) if obey and link.kind != "seed" else None
        if robots and not robots.allows(link.url):
            return "disallowed"
        if link.kind == "sitemap":
            return await self._read_sitemap(link)
        response = await session.fetch(link.url)
        if response.status in (404, 410) and link.kind != "seed":
            return "missing"
        check_status(response)
        if not response.is_html:
            if link.kind == "seed":
                raise SiteError(f"{link.url} is {response.media_type}. Start at an HTML page.")
            return "passed"
        self._check_login(link, response)
        sitemaps = await self._sitemaps(session, response.url) if link.kind == "seed" else []
        if self.stored >= self._plan.limit:
            return "waiting"
        with transaction(self._db):
            if link.kind == "seed":
                self._admit(response.url)
            if link.kind == "seed" or response.url in self._plan.scope:
                self._keep(link, response, obey)
                self._queue(sitemaps, "sitemap", 1)
            self.frontier.settle(link, "passed")
        return "passed"

    def _keep(self, link: Link, response: Response, obey: bool) -> None:
        """Store a page unless it is there already, and queue its links."""
        site, lines = site_of(response.url), traps.lines_of(response.tree)
        url = without_marks(response.url, self.frontier.session_keys(site))
        if traps.is_copy(self._db, site, url, lines):
            self.frontier.merge_sessions(site)
        elif self.frontier.claim(url, link.depth):
            self._archive.add(url, response)
            self.stored += 1
            readable, refused = page_links(response.tree, obey)
            self.frontier.refuse((to for to in refused if to in self._plan.scope), link.depth + 1)
            links = [to for to in readable if to in self._plan.scope]
            self._queue(links, "page", link.depth + 1, traps.is_barren(self._db, url, lines))
            if response.garbled and site not in self._garbled:
                self._garbled.add(site)
                self._plan.note(worded(f"{response.url}: {response.garbled}"))
            if self._plan.progress:
                self._plan.progress(f"stored {self.stored:,} pages, now at depth {link.depth}")

    def _queue(self, urls: list[str], kind: Kind, depth: int, suspect: bool = False) -> None:
        self._start(self.frontier.add(urls, kind, depth, suspect))

    def _admit(self, url: str) -> None:
        """The crawl covers the site of each first URL, and the one to which that redirects."""
        self._plan.scope.sites.add(site_of(url))
        self._db.execute("INSERT OR IGNORE INTO sites VALUES (?)", (site_of(url),))

    def _check_login(self, link: Link, response: Response) -> None:
        """With a login that has expired, every link leads to the same page with a password box."""
        moved = self.frontier.identity(response.url) != self.frontier.identity(link.url)
        asks = moved and response.tree.document.select_one("input[type=password i]")
        if asks and self._access.credentials and (error := obstacle(response)):
            raise error

    async def _sitemaps(self, session: Session, url: str) -> list[str]:
        origin, named = origin_of(url), list[str]()
        with suppress(SiteError):
            named = (await session.robots(origin)).sitemaps if self._plan.sitemaps else []
        found = (resolve(href, url) or "" for href in named or ["/sitemap.xml"])
        return [href for href in found if href.startswith(("http://", "https://"))]

    async def _read_sitemap(self, link: Link) -> State:
        # Never in a browser, which would show the XML instead of giving it.
        access = self._access
        async with Session(
            access.urls, access.settings, access.credentials, access.network
        ) as session:
            response = await session.fetch(link.url)
        if response.status >= 500 or response.status == 429:
            check_status(response)
        if response.status == 200:
            pages, more = sitemap_links(response.body, response.url)
            with transaction(self._db):
                self._queue([url for url in pages if url in self._plan.scope], "page", 1)
                self._queue(more, "sitemap", 1)
        return "passed"
