"""`Client`, which every call that fetches goes through. The plain calls use a default one."""

import asyncio
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

from msgspec.structs import replace

import tsurube
from tsurube.conditions import parse_condition
from tsurube.errors import InputError, UsageError, unknown_name
from tsurube.exporting.target import check_target
from tsurube.files import StrPath
from tsurube.harvesting import DEFAULT_BUDGET as HARVEST_BUDGET
from tsurube.html import Tree, select
from tsurube.rules.edits import Columns, written_columns
from tsurube.searching.each import Rows, read_rows
from tsurube.searching.keeping import Keeping
from tsurube.searching.many_sites.shaping import Shaping
from tsurube.searching.memory import Memory
from tsurube.searching.one_site.saved_pages import PageKeeper
from tsurube.searching.query import Best, Query
from tsurube.searching.results import Results
from tsurube.searching.search_job import Job, SavedLists
from tsurube.searching.site import Site, SiteFile, site_at
from tsurube.searching.translate import check_names
from tsurube.web.access import Access, Fetching, several
from tsurube.web.address import typed_url
from tsurube.web.loop import run
from tsurube.web.network import Network, shared

if TYPE_CHECKING:
    from tsurube.batch import Bulk, Pages
    from tsurube.batch.extraction import extract
    from tsurube.batch.forms import read_forms
    from tsurube.batch.learning import learn
    from tsurube.batch.records import read_next_pages, read_records
    from tsurube.crawling import crawl
    from tsurube.harvesting.results import Harvest
    from tsurube.sites.discover import Found, discover
    from tsurube.sites.outcomes import Outcome

Fields = Mapping[str, Any] | Iterable[tuple[str, Any]]


class Harvesting(Fetching, total=False):
    """The keywords of `search` that a harvest takes too."""

    sites: str | Iterable[str]
    limit: int | None
    where: str | Iterable[str]
    sort: str | None
    merge: bool
    details: bool
    output: StrPath | None
    db: StrPath | None
    changes: bool
    key: str | Iterable[str]
    download: StrPath | None
    form: int | None
    records: str | None
    columns: Columns
    save_pages: StrPath | None


class _WithOptions:
    """A method that is the package's function of that name, given the client's options.

    The function is imported only when it is used, since a search needs none of them.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, client: "Client | None", owner: type) -> object:
        function = getattr(tsurube, self._name)
        return partial(function, **client._fetching) if client else self


class Client:
    """Holds fetching options, connections, each host's pace, and what searches have learned.

    A call's own options replace the client's. Any thread and any event loop may use a client.
    """

    def __init__(self, **fetching: Unpack[Fetching]) -> None:
        if unknown := fetching.keys() - Fetching.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
        self._network, self._memory = fetching.get("network") or Network(), Memory()
        self._fetching: Fetching = {**fetching, "network": self._network}

    def close(self) -> None:
        """Close the connections now, rather than when the client is dropped."""
        self._network.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def search(
        self,
        site: StrPath | SiteFile | Iterable[StrPath],
        query: str | None = None,
        fields: Fields = (),
        *,
        sites: str | Iterable[str] = (),
        pages: int | None = None,
        limit: int | None = None,
        where: str | Iterable[str] = (),
        sort: str | None = None,
        merge: bool = False,
        details: bool = False,
        each: Rows | None = None,
        output: StrPath | None = None,
        db: StrPath | None = None,
        changes: bool = False,
        key: str | Iterable[str] = (),
        download: StrPath | None = None,
        form: int | None = None,
        records: str | None = None,
        columns: Columns = (),
        save_pages: StrPath | None = None,
        as_list: bool = False,
        url: str | None = None,
        **fetching: Unpack[Fetching],
    ) -> Results:
        """Search the site at a URL, or all the sites in a site file. Nothing is fetched until read.

        `fields` maps labels to values; a list gives a field several. `pages` caps the pages read
        from each site. With `as_list`, `site` is any PAGEs, whose lists are read with no form, as
        by `records --all`; `url` is then the saved pages' address. The other keywords are the
        command line's options.
        """
        saved = None
        if not isinstance(site, str | os.PathLike | SiteFile):
            site = list(site)
        if output:
            cookies = (self._fetching | fetching).get("cookies")
            inputs = [*(site if isinstance(site, list) else [site]), each, cookies]
            check_target(output, inputs, may_resume=each is not None and not changes)
        if as_list and not isinstance(site, SiteFile):
            file, urls, saved = _open_lists(site, records, columns, url, self._fetching | fetching)
        else:
            file, urls = _open_sites(site)
        file = _only(file, several(sites))
        asked = Query((query or "").strip() or None, tuple(_pairs(fields)))
        if as_list and asked != Query():
            raise UsageError("a list takes no query and no fields. Filter it with --where.")
        check_names(file, asked)
        for name, number in (("limit", limit), ("pages", pages)):
            if number is not None and number < 1:
                raise UsageError(f"the {name} is {number}. Give 1 or more.")
        if len(file.sites) > 1 and (form is not None or records or columns) and not as_list:
            raise UsageError(
                "--form, --records and --column are for one site. Edit the site file instead."
            )
        keeping = Keeping(output, db, changes, several(key), download)
        if output and each is None:
            from tsurube.exporting.output import format_of

            format_of(output)
        if changes and merge:
            raise UsageError("--changes tells of each site's own records. Leave out --merge.")
        if records is not None:
            select(Tree("").body, records)
        shaping = Shaping(tuple(map(parse_condition, several(where))), sort, merge, limit)
        enough = None if shaping.where or shaping.arranges else limit
        is_plain = not (merge or details or pages or db)
        job = Job(
            file,
            asked,
            self._access(urls, fetching),
            enough=enough,
            wanted=0 if pages else enough or math.inf,
            best=Best(sort, limit, shaping.where) if sort and limit and is_plain else None,
            form=form,
            records=records,
            columns=written_columns(columns),
            details=details,
            keep=PageKeeper(save_pages) if save_pages else None,
            memory=self._memory,
            as_list=as_list,
            saved=saved,
        )
        rows = None if each is None else read_rows(each, asked, job.access.settings.encoding)
        return Results(job, shaping, pages, rows, keeping)

    def harvest(
        self,
        site: StrPath | SiteFile | Iterable[StrPath],
        query: str | None = None,
        fields: Fields = (),
        *,
        budget: int = HARVEST_BUDGET,
        **options: Unpack[Harvesting],
    ) -> "Harvest":
        """Every record that matches, however many queries that takes, in at most `budget` requests.

        The other keywords are those of `search`. Nothing is fetched until it is read.
        """
        from tsurube.harvesting.results import Harvest

        if budget < 1:
            raise UsageError(f"the budget is {budget}. Give 1 or more.")
        if unknown := options.keys() - Harvesting.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
        return Harvest(self.search(site, query, fields, **options), budget)

    def add(
        self,
        path: StrPath,
        urls: str | Iterable[str],
        *,
        probe: str | Iterable[str] = (),
        name: str | None = None,
        columns: Columns = (),
        fields: Mapping[str, str] | Iterable[tuple[str, str]] = (),
        **fetching: Unpack[Fetching],
    ) -> "list[Outcome]":
        """Learn sites and save them in a site file. One that fails doesn't stop the others.

        `fields` answers a page that asks for a choice before the form.
        """
        return run(
            self.add_async(
                path, urls, probe=probe, name=name, columns=columns, fields=fields, **fetching
            )
        )

    async def add_async(
        self,
        path: StrPath,
        urls: str | Iterable[str],
        *,
        probe: str | Iterable[str] = (),
        name: str | None = None,
        columns: Columns = (),
        fields: Mapping[str, str] | Iterable[tuple[str, str]] = (),
        **fetching: Unpack[Fetching],
    ) -> "list[Outcome]":
        from tsurube.sites.add import add_sites

        typed = [typed_url(url) for url in several(urls)]
        access, choices = self._access(typed, fetching), list(dict(fields).items())
        own = written_columns(columns)
        return await add_sites(path, typed, access, several(probe), name, choices, own)

    def check(
        self, path: StrPath, *, repair: bool = False, **fetching: Unpack[Fetching]
    ) -> "list[Outcome]":
        """Tell whether each site still works as saved. `repair` relearns those that changed."""
        return run(self.check_async(path, repair=repair, **fetching))

    async def check_async(
        self, path: StrPath, *, repair: bool = False, **fetching: Unpack[Fetching]
    ) -> "list[Outcome]":
        from tsurube.sites.check import check_sites
        from tsurube.sites.file import load_sites

        file = load_sites(path)
        return await check_sites(path, file, self._access(file.named_urls, fetching), repair)

    async def discover_async(
        self, pages: "Pages", *, budget: int | None = None, **options: "Unpack[Bulk]"
    ) -> "list[Found]":
        if budget is None:
            return await asyncio.to_thread(self.discover, pages, **options)
        return await asyncio.to_thread(self.discover, pages, budget=budget, **options)

    if TYPE_CHECKING:
        crawl = staticmethod(crawl)
        discover = staticmethod(discover)
        extract = staticmethod(extract)
        learn = staticmethod(learn)
        read_forms = staticmethod(read_forms)
        read_next_pages = staticmethod(read_next_pages)
        read_records = staticmethod(read_records)
    else:
        crawl = _WithOptions()
        discover = _WithOptions()
        extract = _WithOptions()
        learn = _WithOptions()
        read_forms = _WithOptions()
        read_next_pages = _WithOptions()
        read_records = _WithOptions()

    def _access(self, urls: list[str], fetching: Fetching) -> Access:
        return Access(urls, **(self._fetching | fetching))


# The calls on PAGEs need no client, but keep the same pace as these.
_default = Client(network=shared())
search, harvest, add, check = _default.search, _default.harvest, _default.add, _default.check


def _open_sites(site: StrPath | SiteFile | Iterable[StrPath]) -> tuple[SiteFile, list[str]]:
    """The sites that SITE means, and the URLs by which the user named them."""
    if isinstance(site, str) and not _is_file(site):
        return _sites_at([site])
    if not isinstance(site, str | os.PathLike | SiteFile):
        return _sites_at(map(str, site))
    from tsurube.sites.file import load_sites

    file = site if isinstance(site, SiteFile) else load_sites(site)
    if not file.sites:
        raise InputError("the site file has no sites. Add one with `tsurube add`.")
    return file, file.named_urls


def _only(file: SiteFile, names: tuple[str, ...]) -> SiteFile:
    """The file with only some of its sites, or all if none is named."""
    known = [site.name for site in file.sites]
    for name in names:
        if name not in known:
            raise unknown_name(UsageError, "there is no site", name, known, "sites")
    return replace(file, sites=tuple(s for s in file.sites if s.name in names)) if names else file


def _sites_at(given: Iterable[str]) -> tuple[SiteFile, list[str]]:
    urls, sites = [typed_url(url) for url in given], tuple[Site, ...]()
    for url in urls:
        sites += (site_at(url, sites),)
    return SiteFile(sites=sites), urls


def _open_lists(
    pages: "Pages", records: str | None, columns: Columns, url: str | None, fetching: Fetching
) -> tuple[SiteFile, list[str], SavedLists | None]:
    """A site for each URL among some PAGEs, and one more for all those that are saved."""
    from tsurube.batch import split_pages
    from tsurube.batch.records import read_records

    given, saved = split_pages(pages)
    file, urls = _sites_at(given)
    if not saved:
        return file, urls, None
    return (
        file.with_site(Site("pages", "")),
        urls,
        lambda report: read_records(
            saved, records=records, columns=columns, url=url, on_problem=report, **fetching
        ),
    )


def _is_file(site: str) -> bool:
    if "://" in site:
        return False
    named_as_one = site.lower().endswith(".json") and "." not in site.partition("/")[0][:-5]
    return named_as_one or site.startswith(("/", "./", "../")) or os.path.isfile(site)  # noqa: PTH113


def _pairs(fields: Fields | None) -> Iterator[tuple[str, str]]:
    for name, given in fields.items() if isinstance(fields, Mapping) else fields or ():
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, bool):
                yield name, "yes" if value else "no"
            else:
                yield name, str(value)
