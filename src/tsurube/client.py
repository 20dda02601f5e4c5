"""`search`: the call that every face of tsurube makes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

from tsurube.conditions import parse_condition
from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath
from tsurube.html import Tree, select
from tsurube.searching.each import Rows, read_rows
from tsurube.searching.fan_out import Shaping
from tsurube.searching.query import Query
from tsurube.searching.results import Results
from tsurube.searching.saved_pages import PageKeeper
from tsurube.searching.site import SiteFile, site_at
from tsurube.searching.site_search import Job
from tsurube.searching.translate import check_names
from tsurube.sites.file import load_sites
from tsurube.web.access import Access, Fetching, several
from tsurube.web.address import typed_url

Fields = Mapping[str, Any] | Iterable[tuple[str, Any]]


def search(
    site: StrPath | SiteFile,
    query: str | None = None,
    fields: Fields = (),
    *,
    pages: int | None = None,
    limit: int | None = None,
    where: str | Iterable[str] = (),
    sort: str | None = None,
    merge: bool = False,
    details: bool = False,
    each: Rows | None = None,
    output: StrPath | None = None,
    form: int | None = None,
    records: str | None = None,
    save_pages: StrPath | None = None,
    **fetching: Unpack[Fetching],
) -> Results:
    """Search the site at a URL, or all the sites in a site file. Nothing is fetched until read.

    `fields` maps labels to values; a list gives a field several. `pages` caps the pages read from
    each site. The other keywords are the command line's options.
    """
    file, urls = _open_sites(site)
    asked = Query((query or "").strip() or None, tuple(_pairs(fields)))
    check_names(file, asked)
    for name, number in (("limit", limit), ("pages", pages)):
        if number is not None and number < 1:
            raise UsageError(f"the {name} is {number}. Give 1 or more.")
    if len(file.sites) > 1 and (form is not None or records):
        raise UsageError("--form and --records are for one site. Edit the site file instead.")
    if output and each is None:
        raise UsageError("--output is for --each. Redirect the output of a single search.")
    if records is not None:
        select(Tree("").body, records)
    shaping = Shaping(tuple(map(parse_condition, several(where))), sort, merge, limit)
    enough = None if shaping.where or sort or merge else limit
    keep = PageKeeper(save_pages) if save_pages else None
    job = Job(file, asked, Access(urls, **fetching), pages, enough, form, records, details, keep)
    return Results(job, shaping, None if each is None else read_rows(each, asked), output)


def _open_sites(site: StrPath | SiteFile) -> tuple[SiteFile, list[str]]:
    """The sites that SITE means, and the URLs by which the user named them."""
    if isinstance(site, str) and not _is_file(site):
        url = typed_url(site)
        return SiteFile(sites=(site_at(url),)), [url]
    file = site if isinstance(site, SiteFile) else load_sites(site)
    if not file.sites:
        raise InputError("the site file has no sites. Add one with `tsurube add`.")
    return file, file.named_urls


def _is_file(site: str) -> bool:
    if "://" in site:
        return False
    named_as_one = site.lower().endswith(".json") and "." not in site.partition("/")[0][:-5]
    return named_as_one or site.startswith(("/", "./", "../")) or os.path.isfile(site)  # noqa: PTH113


def _pairs(fields: Fields | None) -> Iterator[tuple[str, str]]:
    for name, given in fields.items() if isinstance(fields, Mapping) else fields or ():
        for value in given if isinstance(given, list | tuple) else [given]:
            yield name, ("yes" if value else "no") if isinstance(value, bool) else str(value)
