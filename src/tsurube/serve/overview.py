"""What can be searched, as the web page needs it to draw its forms."""

from collections import Counter
from pathlib import Path

import msgspec

from tsurube.files import StrPath
from tsurube.forms import Parameter
from tsurube.searching.site import SiteFile
from tsurube.serve.catalogue import Catalogue
from tsurube.serve.schemas import columns, search_fields
from tsurube.web.address import bare_url
from tsurube.web.settings import Settings

# The columns whose values a free-text box is likely to find again, for an example to try.
_SEARCHED = ("title", "author")


class Scope(msgspec.Struct, frozen=True):
    """One site, or with no name all of them. A field's `key` is the NAME in `field.NAME`."""

    name: str | None
    url: str | None
    takes_query: bool
    query_label: str | None
    fields: list[Parameter]
    columns: dict[str, str | None]
    example: str | None
    roles: dict[str, str]
    """What one site calls its title, its price and so on."""


class Overview(msgspec.Struct, frozen=True):
    """The paths are absolute. `settings` are the server's fetching options, with no credential."""

    file: str
    database: str | None
    all: Scope
    sites: list[Scope]
    settings: Settings
    forbids_browser: bool


def overview(catalogue: Catalogue, db: StrPath | None) -> Overview:
    edition, database = catalogue.now(), str(Path(db).absolute()) if db else None
    sites = [_scope(edition.only(s.name), s.name, bare_url(s.url)) for s in edition.file.sites]
    everything = _scope(edition.file, None, None)
    return Overview(
        str(catalogue.path),
        database,
        everything,
        sites,
        catalogue.settings,
        catalogue.forbids_browser,
    )


def _scope(file: SiteFile, name: str | None, url: str | None) -> Scope:
    takes_query = any(not s.form or any(p.main for p in s.form.fields) for s in file.sites)
    samples = [sample for site in file.sites for sample in site.known]
    seen = Counter(sample[name] for sample in samples for name in _SEARCHED if name in sample)
    example = min(seen, key=lambda text: (-seen[text], len(text)), default=None)
    # Fields that ask about the records come before those that only sort or lay out the page.
    carried = Counter(c for site in file.sites for c in columns(SiteFile(sites=(site,))))
    fields = sorted(search_fields(file), key=lambda field: -carried[field.key])
    rule = file.sites[0].rule if name else None
    roles = rule.roles if rule else {}
    boxes = (p.label for s in file.sites if name and s.form for p in s.form.fields if p.main)
    return Scope(name, url, takes_query, next(boxes, None), fields, columns(file), example, roles)
