"""The site file: what was learned of each site, and the fields that the sites share."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

import msgspec
from msgspec.structs import astuple, replace

from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, load_json, locked, save_json
from tsurube.forms import Parameter
from tsurube.records import Column, Listing, RecordRule
from tsurube.web.address import bare_url, origin_of, typed_url
from tsurube.web.settings import Settings

FORMAT, VERSION = "tsurube-sites", 1
# Enough that a few are still on the first page when a repair is needed.
SAMPLES = 10


class Query(msgspec.Struct, frozen=True, omit_defaults=True):
    """`text` goes in the free-text box; `fields` are conditions, each a name and a value."""

    text: str | None = None
    fields: tuple[tuple[str, str], ...] = ()


class SavedForm(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Enough to know the form again. Each search reads it afresh, for its hidden tokens."""

    index: int
    method: str
    action: str
    fields: tuple[Parameter, ...]
    shown: dict[str, str] = {}
    """Each field's label on the page, by key, whatever a user has changed it to above."""

    @property
    def as_shown(self) -> list[Parameter]:
        return [replace(p, label=self.shown.get(p.key, p.label)) for p in self.fields]


class Site(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """One site. With only a name and a URL, each search works out the rest."""

    name: str
    url: str
    settings: Settings = Settings()
    form: SavedForm | None = None
    rule: RecordRule | None = None
    pager: str | None = None
    """How the next page was reached, for the reader; each page's own pager is followed."""
    no_results: str | None = None
    """The line that the site shows when it finds nothing."""
    probe: Query | None = None
    """A query that found records."""
    samples: dict[str, tuple[str, ...]] = {}
    """Some of the probe's values, by each column's place so that a user may rename it."""

    @cached_property
    def known(self) -> tuple[dict[str, str], ...]:
        """The samples as records' fields: what a repair relearns from."""
        places = {_place(column): column.name for column in self.rule.columns} if self.rule else {}
        columns = {places[at]: values for at, values in self.samples.items() if at in places}
        rows = zip_longest(*columns.values())
        return tuple({n: v for n, v in zip(columns, row, strict=True) if v} for row in rows)

    def reading(self, listing: Listing) -> "Site":
        """This site with a listing's rule, and samples of what that rule read."""
        records = listing.records[:SAMPLES]
        samples = {
            _place(column): tuple(record.fields.get(column.name, "") for record in records)
            for column in (listing.rule.columns if listing.rule else ())
        }
        return replace(self, rule=listing.rule, samples=samples)


def _place(column: Column) -> str:
    """All that a column says but its name."""
    return " ".join(str(part) for part in astuple(column)[1:] if part)


class SharedField(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Fields that mean the same. `members` maps a site's name to the key of its field."""

    name: str
    members: dict[str, str]


class SiteFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: str = FORMAT
    version: int = VERSION
    fields: tuple[SharedField, ...] = ()
    sites: tuple[Site, ...] = ()

    @property
    def named_urls(self) -> list[str]:
        """The URLs that count as named by the user."""
        return [site.url for site in self.sites if not site.settings.public_only]

    def with_site(self, site: Site) -> "SiteFile":
        """This file with a site added, or put in the place of the one with its name."""
        sites = {other.name: other for other in (*self.sites, site)}
        return replace(self, sites=tuple(sites.values()))


def site_at(url: str, taken: tuple[Site, ...] = ()) -> Site:
    """A site of which only the URL is known, named after its host."""
    host = name = origin_of(url).name.removeprefix("www.")
    number = 1
    while any(site.name == name for site in taken):
        name = f"{host}-{(number := number + 1)}"
    return Site(name, bare_url(url))


def load_sites(path: StrPath) -> SiteFile:
    """Read a site file."""
    try:
        saved = load_json(path, SiteFile, name=FORMAT, version=VERSION)
        sites = tuple(replace(s, url=typed_url(s.url)) for s in saved.sites)
    except UsageError as error:
        raise InputError(f"in {path}, {error}") from error
    for name, count in Counter(site.name for site in sites).items():
        if count > 1:
            raise InputError(f'{path} has {count} sites named "{name}". Give each its own name.')
    return replace(saved, sites=sites)


class Editing:
    """Set `file` to change the site file."""

    def __init__(self, file: SiteFile) -> None:
        self.file = file


@contextmanager
def editing(path: StrPath) -> Iterator[Editing]:
    """Read, change and write a site file, new or old, while no other writer can."""
    with locked(path):
        before = load_or_start(path)
        edit = Editing(before)
        yield edit
        if edit.file != before:
            save_json(path, edit.file)


def load_or_start(path: StrPath) -> SiteFile:
    file = Path(path)
    return load_sites(path) if file.exists() and file.stat().st_size else SiteFile()
