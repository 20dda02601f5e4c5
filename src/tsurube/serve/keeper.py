"""Adding, checking, correcting and removing sites on a client's behalf."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from tsurube.errors import UsageError
from tsurube.records.unread import with_skipped
from tsurube.searching.first_page.visit import Answer, Opened
from tsurube.searching.site import Site, SiteFile
from tsurube.serve.advice import advised
from tsurube.serve.ask import Text
from tsurube.serve.catalogue import Catalogue, Edition
from tsurube.serve.corrections import Correction, corrected, without
from tsurube.serve.preview import Preview, listings, look, preview
from tsurube.serve.refusal import RefusedError, refusal, unknown
from tsurube.serve.visited import in_time, public_url
from tsurube.sites.add import add_sites
from tsurube.sites.file import editing
from tsurube.web.address import bare_url

# These jobs are started by hand, one at a time.
MAX_JOBS = 4
# Learning a site takes a dozen searches. One that takes longer must not hold a job for ever.
ADD_SECONDS = 180.0


class NewSite(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    url: Text
    name: Text | None = None
    probe: Text | None = None
    agree: bool = False
    """The user has read the site's terms, and accepts them for every search of it."""


class Added(msgspec.Struct, frozen=True):
    site: str
    status: str
    message: str | None


class Keeper:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._jobs = catalogue, 0

    async def add(self, new: NewSite) -> Added:
        catalogue, url = self._catalogue, public_url(new.url)
        sites, name = catalogue.now().file.sites, (new.name or "").strip() or None
        if name and (not name.isprintable() or not name.strip(".")):
            raise UsageError("a site's name is a word or two, such as city-library.")
        if any(site.name == name and site.url != bare_url(url) for site in sites):
            raise RefusedError(409, f'another site is called "{name}". Choose another name.')
        words = [new.probe] if new.probe and new.probe.strip() else []
        with self._job():
            async with in_time(bare_url(url), ADD_SECONDS):
                (outcome,) = await add_sites(
                    catalogue.path, [url], catalogue.public_access(agree=new.agree), words, name
                )
        if outcome.saved is None:
            raise refusal(RefusedError(422, outcome.message or outcome.status), of_url=True)
        return Added(outcome.site, outcome.status, outcome.message and advised(outcome.message)[1])

    async def preview(self, name: str, word: str | None) -> Preview:
        site = self._catalogue.now().site(name)
        return preview(site, *await self._look(site, word))

    async def correct(self, name: str, correction: Correction) -> None:
        site, chosen = self._catalogue.now().site(name), None
        if correction.list is not None:
            _, answer = await self._look(site, correction.probe)
            lists = listings(answer) if answer else {}
            if answer is None or correction.list not in lists:
                raise unknown("list", correction.list, lists)
            # A list that is in use already keeps its columns, samples and probe.
            if not site.rule or site.rule.scope != correction.list:
                chosen = lists[correction.list], answer.query

        def change(file: SiteFile, site: Site) -> SiteFile:
            if chosen:
                site = replace(site.reading(with_skipped(chosen[0])), probe=chosen[1])
            return corrected(file, site, correction)

        await self._edit(name, change)

    async def remove(self, name: str) -> None:
        await self._edit(name, lambda file, site: without(file, site.name))

    async def _look(self, site: Site, word: str | None) -> tuple[Opened, Answer | None]:
        with self._job():
            async with in_time(site.name):
                return await look(self._catalogue.access(site), site, word)

    async def _edit(self, name: str, change: Callable[[SiteFile, Site], SiteFile]) -> None:
        def edit() -> None:
            with editing(self._catalogue.path) as held:
                held.file = change(held.file, Edition(held.file).site(name))

        await asyncio.to_thread(edit)  # Another writer may hold the lock.

    @contextmanager
    def _job(self) -> Iterator[None]:
        if self._jobs >= MAX_JOBS:
            raise RefusedError(429, "other sites are being read. Try again in a moment.")
        self._jobs += 1
        try:
            yield
        finally:
            self._jobs -= 1
