"""What a site file holds: what was learned of each site, and the fields that the sites share."""

import re
from functools import cached_property
from itertools import zip_longest

import msgspec
from msgspec.structs import replace

from tsurube.endpoints.endpoint import Endpoint
from tsurube.forms import Parameter
from tsurube.patterns import pattern
from tsurube.records import Listing, Record
from tsurube.rules import Field, Rule
from tsurube.rules.rule import TITLE, TITLE_LINK, URL
from tsurube.searching.query import Query, Step
from tsurube.web.address import bare_url, origin_of
from tsurube.web.settings import Settings

FORMAT, VERSION = "tsurube-sites", 2
# Enough that a few are still on the first page when a repair is needed.
SAMPLES = 10
_SCOPE = "scope="
_KEY_IN_A_PLACE = pattern(rf"(?:^| )({'|'.join(Field.__struct_fields__)})=")


class SavedForm(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Enough to know the form again. A search reads it afresh, unless it has a shortcut."""

    index: int
    method: str
    action: str
    fields: tuple[Parameter, ...]
    shown: dict[str, str] = {}
    """Each field's label on the page, by key, whatever a user has changed it to above."""
    columns: dict[str, str] = {}
    """For fields whose labels say nothing known, the column in which a typed value came back."""
    further_names: tuple[str, ...] = ()
    """What else can be named on the page, such as one end of a range or a row of checkboxes."""

    @property
    def as_shown(self) -> list[Parameter]:
        return [replace(p, label=self.shown.get(p.key, p.label)) for p in self.fields]


class Shortcut(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The request that the form on `page` sends for any words. A search tries it first."""

    page: str
    method: str
    action: str
    sends: str
    """The query string or the body, with `{key}` where a box's words go."""
    encoding: str = "utf-8"
    size: str = ""
    """The parameter for the number of records to a page."""
    sizes: tuple[int, ...] = ()
    """The usual number, and the larger ones that the site offers."""
    unsent: tuple[str, ...] = ()
    """Fields that only the form on a page of results fills in. Any other would be a new one."""


class Site(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """One site. With only a name and a URL, each search works out the rest."""

    name: str
    url: str
    settings: Settings = Settings()
    steps: tuple[Step, ...] = ()
    """What is chosen and pressed on the way from the URL to the form."""
    form: SavedForm | None = None
    shortcut: Shortcut | None = None
    endpoint: Endpoint | None = None
    """The request behind a scripted search, which is sent in place of using a browser."""
    rule: Rule | None = None
    pager: str | None = None
    """How the next page was reached, for the reader; each page's own pager is followed."""
    no_results: str | None = None
    """The line that the site shows when it finds nothing."""
    probe: Query | None = None
    """A query that found records."""
    samples: dict[str, tuple[str, ...]] = {}
    """Some of the probe's values, by each column's place so that a user may rename it."""
    seen: tuple[str, ...] = ()
    """The columns that were learned, deleted ones too. A page may add others, if there are any."""

    @property
    def fields(self) -> tuple[Parameter, ...]:
        """Those of its saved form, if it has one."""
        return self.form.fields if self.form else ()

    @cached_property
    def known(self) -> tuple[dict[str, str], ...]:
        """The samples as records' fields: what a repair relearns from."""
        fields = self.rule.fields if self.rule else ()
        columns = {f.name: values for f in fields if (values := self.samples.get(place_of(f)))}
        rows = zip_longest(*columns.values())
        return tuple({n: v for n, v in zip(columns, row, strict=True) if v} for row in rows)

    @cached_property
    def sampled_columns(self) -> dict[str, set[str]]:
        """The columns in which each sample stood, by its text without case."""
        columns: dict[str, set[str]] = {}
        for name, value in (cell for sample in self.known for cell in sample.items()):
            columns.setdefault(value.casefold(), set()).add(name)
        return columns

    def reading(self, listing: Listing) -> "Site":
        """This site with a listing's rule, and samples of what that rule read."""
        records = listing.records[:SAMPLES]
        samples = _samples(listing.rule, records) if listing.rule else {}
        seen = [*self.seen] if self.rule else []
        if self.seen or not self.rule or not self.rule.fields:
            seen += column_names(listing.rule)
        if self.rule and self.rule.fields:
            samples |= {place: v for place, v in self._deleted.items() if place not in samples}
        return replace(self, rule=listing.rule, samples=samples, seen=tuple(dict.fromkeys(seen)))

    def is_learned(self, field: Field) -> bool:
        """Whether a field is as it was learned, then or in this search, and no user's edit."""
        return place_of(field) not in map(place_of, self.edited)

    def is_unseen(self, field: Field) -> bool:
        """Whether a column on some page is one that the probe lacked, and no user has deleted."""
        known = {name.casefold() for name in (*self.seen, *column_names(self.rule))}
        if not known.isdisjoint({field.name.casefold(), field.role}):
            return False
        if not self._deleted:
            return True
        # A deleted column that had no name may have one here, by the look of its values. So a
        # new one must have a label, a heading or a class that no deleted one had.
        classes = re.findall(r"[.=]\W?([\w-]+)", field.selector.rpartition(" ")[2])
        mark = (field.label or field.header or "".join(classes[:1])).casefold()
        return bool(mark) and not any(mark in place.casefold() for place in self._deleted)

    def with_link_kept(self) -> "Site":
        """This site with a field for the records' link, if it was that of a title now deleted."""
        rule = self.rule
        scope, first, *_ = *self.samples, "", ""
        if not (rule and rule.fields) or {TITLE, URL} & rule.roles.keys():
            return self
        # The title is the first column that is learned.
        if not scope.startswith(_SCOPE) or first not in self._deleted:
            return self
        parts = _KEY_IN_A_PLACE.split(first)
        keys = dict(zip(parts[1::2], parts[2::2], strict=True))
        column = int(keys["column"]) if keys.get("column", "").isdecimal() else 0
        place = keys.get("header", ""), column, keys.get("selector", "")
        link = Field(TITLE_LINK, URL, *place, attribute="href", position=1, optional=True)
        return replace(self, rule=replace(rule, fields=(*rule.fields, link)))

    @cached_property
    def edited(self) -> list[Field]:
        """The fields that a user has written or moved since the rule was last seen to work."""
        fields = self.rule.fields if self.rule else ()
        return [field for field in fields if place_of(field) not in self.samples]

    @property
    def scope_is_edited(self) -> bool:
        return self.rule is not None and scope_key(self.rule) not in self.samples

    @property
    def deleted_values(self) -> set[str]:
        """The samples of the columns that a user has taken out of the rule."""
        return {value for values in self._deleted.values() for value in values}

    @cached_property
    def _deleted(self) -> dict[str, tuple[str, ...]]:
        places = set(map(place_of, self.rule.fields if self.rule else ()))
        return {place: v for place, v in self.samples.items() if v and place not in places}


def _samples(rule: Rule, records: list[Record]) -> dict[str, tuple[str, ...]]:
    samples: dict[str, tuple[str, ...]] = {scope_key(rule): ()}
    sampled = set()
    for field in rule.fields:
        values = tuple(record.fields.get(field.name, "") for record in records)
        # Fields that fill one column have its values once.
        samples.setdefault(place_of(field), () if field.name in sampled else values)
        sampled.add(field.name)
    return samples


def column_names(rule: Rule | None) -> list[str]:
    """What a rule's columns are called, and what they count as."""
    return [*rule.names, *(role for role in rule.roles if role != URL)] if rule else []


def scope_key(rule: Rule) -> str:
    """Among a site's samples, this marks the scope in which they were found."""
    return _SCOPE + rule.scope


def place_of(field: Field) -> str:
    """Where a field looks: all that it says, but for what its values are called and count as."""
    place = replace(field, name="", role="", type=None, optional=False)
    # Its place on the page stays the same when its place in an endpoint's reply is learned.
    if (on_page := replace(place, json="", json_link="")) != Field(""):
        place = on_page
    keys = msgspec.to_builtins(place).items()
    return " ".join(f"{key}={value}" for key, value in keys if value)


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
