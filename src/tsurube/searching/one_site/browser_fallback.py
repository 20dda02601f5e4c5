"""Turn to a browser where plain requests can't do the job, or else say why none was used."""

import logging
import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from tsurube.errors import NoFormError, ScriptError, SiteError, TsurubeError
from tsurube.records import Record
from tsurube.searching.later_pages.paging import ResultPage
from tsurube.searching.site import Site
from tsurube.web.access import INSTALL_BROWSER, Access, has_browser

log = logging.getLogger(__name__)

T = TypeVar("T")
# What a command that never starts a browser by itself would advise.
_PASS_BROWSER = r" (Pass|Try) --browser\."


async def with_browser_if_needed(
    access: Access, site: Site, work: Callable[[Site], Awaitable[T]]
) -> T:
    """Do some work at a site. If it fails for want of scripts, do it again in a browser."""
    try:
        return await work(site)
    except SiteError as error:
        if not error.scripts_may_help:
            raise
        if not (scripted := in_browser(access, site)):
            _advise(error, browser_advice(access, site))
            raise
        plain = error
    try:
        return await work(scripted)
    except NoFormError as error:
        _advise(error, "A browser found none either.")
        raise
    except SiteError as error:
        if isinstance(plain, ScriptError):
            _advise(error, "")
            raise
        log.info("%s", error)
        _advise(plain, "A browser did no better.")
    except TsurubeError as error:
        if type(error) is not TsurubeError:
            raise
        _advise(plain, f"No browser would start: {error}")
    raise plain


class Given:
    """The records that plain requests gave before their pager needed a browser.

    A record goes by its title, which stays the same from one visit to another, as a link's token
    and hidden text don't.
    """

    def __init__(self) -> None:
        self._titles = Counter[int]()

    def add(self, page: ResultPage) -> None:
        self._titles.update(hash(record.title or record.text) for record in page.records)

    async def beyond(self, pages: AsyncIterator[ResultPage]) -> AsyncIterator[ResultPage]:
        """A list that was begun again, less these records.

        It gives no page at all unless it proves to be the same list, and a longer one.
        """
        is_same, is_longer = not self._titles, False
        async for page in pages:
            new = [record for record in page.records if not self._strike(record)]
            is_same = is_same or len(new) < len(page.records)
            if not is_same:
                return
            if is_longer := is_longer or bool(new):
                yield replace(page, records=new)

    def _strike(self, record: Record) -> bool:
        """Whether a record was given. Each that was stands for one that comes again."""
        self._titles[key := hash(record.title or record.text)] -= 1
        return self._titles[key] >= 0


def in_browser(access: Access, site: Site) -> Site | None:
    """The site as one that needs a browser. None if it had one already, or can't have one."""
    if _had_browser(access, site) or access.forbids_browser or not has_browser():
        return None
    log.info("plain requests can't search %s, so trying a browser", site.name)
    return replace(site, settings=replace(site.settings, browser=True))


def browser_advice(access: Access, site: Site) -> str:
    """The way to a browser, for a search that could not have one."""
    if _had_browser(access, site):
        return ""
    if access.forbids_browser:
        return "Leave out --no-browser, and a browser will run its scripts."
    return f"A browser would run its scripts. {INSTALL_BROWSER}"


def _had_browser(access: Access, site: Site) -> bool:
    return (site.settings.browser or access.settings.browser) and not access.forbids_browser


def _advise(error: SiteError, advice: str) -> None:
    """Most pages have scripts, so installing a browser is advised only where one is needed."""
    if INSTALL_BROWSER in advice and not isinstance(error, ScriptError):
        advice = "Its scripts were not run." if isinstance(error, NoFormError) else ""
    error.args = (f"{re.sub(_PASS_BROWSER, '', error.args[0])} {advice}".rstrip(),)
