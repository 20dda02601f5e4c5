"""A person's corrections, made in the site file."""

from collections import Counter
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from tsurube.errors import UsageError
from tsurube.html import fold, squeeze
from tsurube.searching.site import SharedField, Site, SiteFile
from tsurube.searching.translate import shared_field
from tsurube.serve.ask import Text
from tsurube.serve.refusal import unknown
from tsurube.unify import concept


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`labels` are by field key, and `columns` by present name, in the `list` if one is given."""

    labels: dict[str, Text] = {}
    columns: dict[str, Text] = {}
    list: str | None = None
    probe: Text | None = None


def corrected(file: SiteFile, site: Site, correction: Correction) -> SiteFile:
    own = {p.key: p.label for p in site.form.fields} if site.form else {}
    labels = _changes(own, correction.labels, "field")
    names = {name: name for name in site.rule.names} if site.rule else {}
    columns = _changes(names, correction.columns, "column")
    if site.form:
        fields = tuple(replace(p, label=labels.get(p.key, p.label)) for p in site.form.fields)
        site = replace(site, form=replace(site.form, fields=fields))
    if site.rule:
        site = replace(site, rule=site.rule.renamed(columns))
    return replace(file.with_site(site), fields=_regrouped(file, site.name, own, labels))


def without(file: SiteFile, name: str) -> SiteFile:
    groups = {f.name: {s: key for s, key in f.members.items() if s != name} for f in file.fields}
    sites = tuple(site for site in file.sites if site.name != name)
    return replace(file, sites=sites, fields=_fields(groups.items()))


def _changes(present: dict[str, str], given: dict[str, str], noun: str) -> dict[str, str]:
    """The names that differ. Each must be new to its neighbours, and not blank."""
    if strange := given.keys() - present.keys():
        raise unknown(noun, min(strange), present)
    changes = {key: squeeze(name) for key, name in given.items() if squeeze(name) != present[key]}
    counts = Counter(map(fold, (present | changes).values()))
    for key, name in changes.items():
        if not name:
            raise UsageError(f'the {noun} "{present[key]}" needs a name.')
        if counts[fold(name)] > 1:
            raise UsageError(f'two {noun}s would be called "{name}". Give each its own name.')
    return changes


def _regrouped(
    file: SiteFile, site: str, before: dict[str, str], labels: dict[str, str]
) -> tuple[SharedField, ...]:
    """A relabelled field joins the fields that its label means. A mere rewording stays put."""
    groups = {field.name: dict(field.members) for field in file.fields}
    homes = {}
    for key, label in labels.items():
        meant, old = shared_field(file, label), shared_field(file, before[key])
        if meant:
            homes[key] = meant.name
        elif old and len(old.members) > 1 and old.members.get(site) == key and not concept(label):
            homes[key] = old.name
        else:
            homes[key] = concept(label) or label
    for members in groups.values():
        if members.get(site) in homes:
            del members[site]
    for key, home in homes.items():
        free = (name for name in (home, labels[key]) if site not in groups.get(name, {}))
        groups.setdefault(next(free, f"{labels[key]} ({key})"), {})[site] = key
    return _fields(groups.items())


def _fields(groups: Iterable[tuple[str, dict[str, str]]]) -> tuple[SharedField, ...]:
    return tuple(SharedField(name, members) for name, members in groups if members)
