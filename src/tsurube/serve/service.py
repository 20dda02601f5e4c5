"""A client's search, as the engine takes it, and the engine's answer, as the client gets it.

The REST API and the MCP tools both come through here.
"""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from typing import Unpack

import msgspec

from tsurube.conditions import parse_condition
from tsurube.errors import UsageError
from tsurube.files import StrPath
from tsurube.html import fold
from tsurube.searching.events import Event, Result, SiteStatus
from tsurube.searching.keeping import Keeping
from tsurube.searching.many_sites.partial_answer import Draft, PartialAnswer, Position
from tsurube.searching.many_sites.shaping import Shaping
from tsurube.searching.many_sites.shared_feeds import CACHE_SECONDS, SharedFeeds
from tsurube.searching.memory import Memory
from tsurube.searching.query import Query
from tsurube.searching.results import Results
from tsurube.searching.search_job import Job
from tsurube.searching.site import SiteFile
from tsurube.searching.translate import check_names, shared_field
from tsurube.serve.ask import Ask, Cursor, read_cursor
from tsurube.serve.catalogue import Catalogue, Edition
from tsurube.serve.refusal import RefusedError, refusal
from tsurube.serve.schemas import search_fields
from tsurube.serve.visited import Visited
from tsurube.web.access import Fetching

_CHANGED = "the sites have changed since this cursor. Search again."


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """`next` and `wider` are cursors: see `PartialAnswer`."""

    records: list[Result]
    sites: list[SiteStatus]
    next: str | None
    wider: str | None = None


class Service:
    """With a `path` it searches that file's sites and no others. With none, any public URL."""

    def __init__(
        self,
        path: StrPath | None,
        queue: int | None = None,
        cache_seconds: float = CACHE_SECONDS,
        **fetching: Unpack[Fetching],
    ) -> None:
        self.catalogue = Catalogue(path, **fetching)
        self.feeds, self.memory = SharedFeeds(queue, cache_seconds), Memory()
        self._visited = Visited() if path is None else None

    async def close(self) -> None:
        await self.feeds.close()

    def search(
        self, ask: Ask, cursor: str | None = None, fits: Callable[[Result], bool] | None = None
    ) -> "Search":
        """Start a search, or refuse it at once. `fits` is asked before each record is added."""
        read = read_cursor(cursor, ask) if cursor else None
        ask, start = (read.ask, read.position) if read else (ask, None)
        edition = self._edition(ask)
        if read and read.roster != edition.roster:
            raise RefusedError(410, _CHANGED)
        file = edition.only(ask.site, ask.skip)
        if ask.skip and not file.sites:
            raise UsageError("every site is skipped. Leave one to search.")
        if not file.sites:
            raise RefusedError(409, "there are no sites yet. Add one with `tsurube add`.")
        if start and len(start.places) != len(file.sites):
            raise RefusedError(410, _CHANGED)
        query, shaping = _understood(ask, file)
        job = partial(Job, edition.file, query, details=ask.details, memory=self.memory)
        jobs = [(job(self.catalogue.access(site)), site) for site in file.sites]
        part = PartialAnswer(self.feeds, jobs, shaping, ask.pages, start, fits)
        return Search(part, file, ask, edition.roster)

    def whole_search(self, ask: Ask, keeping: Keeping) -> Results:
        """A search of one site that shares nothing with other clients, and has no deadline."""
        file = self.catalogue.now().only(ask.site)
        query, shaping = _understood(ask, file)
        job = Job(file, query, self.catalogue.access(file.sites[0]), memory=self.memory)
        return Results(job, shaping, keeping=keeping)

    def _edition(self, ask: Ask) -> Edition:
        """Anyone can write a cursor, so its URL is checked like any other."""
        if self._visited and ask.url:
            return Edition(self._visited.file(ask.url))
        if self._visited or ask.url:
            raise UsageError("this cursor belongs to another server. Leave it out to start anew.")
        return self.catalogue.now()


def _understood(ask: Ask, file: SiteFile) -> tuple[Query, Shaping]:
    query = Query(ask.query, ask.fields)
    check_names(file, query)
    return query, Shaping(tuple(map(parse_condition, ask.where)), ask.sort, ask.merge, ask.limit)


class Search:
    """One answer in the making."""

    def __init__(self, part: PartialAnswer, file: SiteFile, ask: Ask, roster: int) -> None:
        self._part, self._file, self._ask, self._roster = part, file, ask, roster

    async def answer(self) -> Answer:
        async with aclosing(self._part.events()) as events:
            async for _ in events:
                pass
        return self._ending()

    async def events(self) -> AsyncGenerator[Event | Draft | Answer, None]:
        """Records and statuses as they come, and then the whole answer."""
        async with aclosing(self._part.events(drafts=True)) as events:
            async for event in events:
                yield event
        yield self._ending()

    @property
    def again(self) -> str | None:
        """Once it has ended: the cursor for the same records under another sort or filter."""
        return self._cursor(self._part.again)

    def _ending(self) -> Answer:
        part = self._part
        sites, errors = part.sites, [refusal(error) for error in part.fan_out.errors]
        if errors and all(s.status not in ("ok", "empty") and not s.count for s in sites):
            raise self._failure(errors, sites)
        return Answer(part.records, sites, self._cursor(part.next), self._cursor(part.wider))

    def _cursor(self, position: Position | None) -> str | None:
        return str(Cursor(self._ask, self._roster, position)) if position else None

    def _failure(self, errors: list[RefusedError], sites: list[SiteStatus]) -> RefusedError:
        """It is the client's mistake only if the query fits no site."""
        codes = {error.code for error in errors}
        code = codes.pop() if len(codes) == 1 else 502
        if code == 400:
            choices = _options(self._file, self._ask, str(errors[0]))
            return RefusedError(code, str(errors[0]), choices, sites)
        alone = len(sites) == 1
        message = str(errors[0]) if alone else "no site could be searched. `sites` says why."
        return RefusedError(code, message, sites=sites)


def _options(file: SiteFile, ask: Ask, message: str) -> list[str]:
    """What all the sites offer in place of the value that an error quotes, if it is no option."""
    offered = {fold(p.key): [option.value for option in p.options] for p in search_fields(file)}
    for name, value in ask.fields:
        shared = shared_field(file, name)
        options = offered.get(fold(shared.name if shared else name), [])
        if f'"{value}"' in message and value not in options:
            return options
    return []
