"""Sites that a client names by URL alone: public ones only, and with no credential."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec.structs import replace

from tsurube.errors import SiteTimeoutError, UsageError
from tsurube.forms import Parameter
from tsurube.searching.first_page.visit import Opened, Visit
from tsurube.searching.many_sites import partial_answer
from tsurube.searching.one_site.browser_fallback import with_browser_if_needed
from tsurube.searching.query import Query
from tsurube.searching.site import Site, SiteFile, site_at
from tsurube.sites.survey import surveyed
from tsurube.web.access import Access
from tsurube.web.address import bare_url, typed_url
from tsurube.web.settings import Settings

# A search's cached pages are found by its site file, so the latest files are kept.
_MAX_KEPT = 200


class Description(msgspec.Struct, frozen=True):
    """A site's search form. `url` is where the way to it starts."""

    url: str
    takes_query: bool
    fields: list[Parameter]


class Visited:
    def __init__(self) -> None:
        self._files: dict[str, SiteFile] = {}

    def file(self, typed: str) -> SiteFile:
        """A site file of this one site."""
        url = public_url(typed)
        file = self._files.pop(url, None) or SiteFile(sites=(_public_site(url),))
        self._files[url] = file
        if len(self._files) > _MAX_KEPT:
            del self._files[next(iter(self._files))]
        return file


def _public_site(url: str) -> Site:
    return replace(site_at(url), settings=Settings(public_only=True))


def public_url(typed: str) -> str:
    url = typed_url(typed)
    if bare_url(url) != url.partition("#")[0]:
        raise UsageError("leave the user name and password out of the URL.")
    return url


@asynccontextmanager
async def in_time(name: str, seconds: float | None = None) -> AsyncIterator[None]:
    """The deadline of an answer that has no part to give when time is up."""
    try:
        async with asyncio.timeout(seconds or partial_answer.PATIENCE_SECONDS):
            yield
    except TimeoutError:
        raise SiteTimeoutError(f"{name} did not answer in time. Try again later.") from None


async def describe(access: Access, typed: str) -> Description:
    async def open_form(site: Site) -> Opened:
        async with Visit(access, site) as visit:
            return await surveyed(visit, await visit.open(Query()))

    site = _public_site(public_url(typed))
    async with in_time(site.name):
        opened = await with_browser_if_needed(access, site, open_form)
    fields = list(opened.parameters)
    return Description(opened.address, any(field.main for field in fields), fields)
