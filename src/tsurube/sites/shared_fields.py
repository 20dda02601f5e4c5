"""Fit newly learned sites into a site file, without undoing what its user has arranged."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from tsurube.searching.site import SharedField, Site, SiteFile
from tsurube.searching.translate import follow_renames, form_row
from tsurube.sites.field_columns import field_columns
from tsurube.unify import FormRow
from tsurube.unify.columns import unify_columns
from tsurube.unify.fields import unify


def with_sites(file: SiteFile, learned: Sequence[Site]) -> SiteFile:
    """The file with these sites in it, and their fields and columns joined to the others'."""
    before = {site.name: site for site in file.sites}
    for site in learned:
        file = file.with_site(site)
    settled = {name for name, site in before.items() if site.rule}
    # Columns first: two fields that come back in one shared column are one field.
    renamed = replace(file, sites=_shared_columns(file, settled))
    pairs = zip(file.sites, renamed.sites, strict=True)
    rows = [_form_row(site, shared) for site, shared in pairs if site.form]
    return replace(renamed, fields=_shared_fields(file, before, rows))


def _form_row(site: Site, shared: Site) -> FormRow:
    """A site's form, with what the live site adds. `shared` is it with its columns renamed."""
    pairs = zip(site.known, shared.known, strict=True)
    names = {old: new for ours, theirs in pairs for old, new in zip(ours, theirs, strict=True)}
    columns, parameters = field_columns(site), site.fields
    row = form_row(site.name, parameters)
    columns = {key: names.get(column, column) for key, column in columns.items()}
    fields = [
        replace(field, data_type=p.data_type, column=columns.get(p.key))
        for field, p in zip(row.fields, parameters, strict=True)
    ]
    return replace(row, fields=fields)


def _shared_fields(
    file: SiteFile, before: dict[str, Site], rows: list[FormRow]
) -> tuple[SharedField, ...]:
    forms = {site.name: site.form for site in file.sites if site.form}
    # Each field that was there before, with the key that it has now.
    kept = {
        (name, key): now.key
        for name, site in before.items()
        for key, now in follow_renames(
            site.form, forms[name].as_shown if name in forms else ()
        ).items()
    }
    groups = {
        field.name: {
            site: kept[site, key] for site, key in field.members.items() if (site, key) in kept
        }
        for field in file.fields
    }
    placed = {(site, key) for (site, _), key in kept.items()}
    group_of = {member: name for name, members in groups.items() for member in members.items()}
    for unified in unify(rows):
        members = [(member.source, member.name) for member in unified.members]
        homes = Counter(group_of[member] for member in members if member in group_of)
        home = homes.most_common(1)[0][0] if homes else _free(unified.name, groups)
        for site, key in members:
            if (site, key) not in placed:
                name = _free(home, groups) if site in groups.get(home, {}) else home
                groups.setdefault(name, {})[site] = key
    return tuple(SharedField(name, members) for name, members in groups.items() if members)


def _free(name: str, groups: dict[str, dict[str, str]]) -> str:
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(groups) + 2))
    return next(free for free in names if not groups.get(free))


def _shared_columns(file: SiteFile, settled: set[str]) -> tuple[Site, ...]:
    """The sites with like columns named alike. Those of `settled` sites keep their names."""
    samples: dict[str, dict[str, list[str]]] = {site.name: {} for site in file.sites}
    for site in file.sites:
        for fields in site.known:
            for column, value in fields.items():
                samples[site.name].setdefault(column, []).append(value)
    shared = unify_columns(samples)
    chosen = {new: old for site in sorted(settled) for old, new in shared[site].items()}
    sites = []
    for site in file.sites:
        names = {old: chosen.get(new, new) for old, new in shared[site.name].items()}
        distinct = len(set(names.values())) == len(names)
        free = site.rule and site.name not in settled and distinct
        sites.append(replace(site, rule=site.rule.renamed(names)) if site.rule and free else site)
    return tuple(sites)
