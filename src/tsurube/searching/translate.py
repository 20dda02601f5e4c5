"""Put a query in one saved site's own terms, and set aside what its form cannot express."""

import re
from collections.abc import Sequence

import msgspec

from tsurube.conditions import Condition, parse_condition
from tsurube.errors import QueryError, UsageError, unknown_name
from tsurube.forms import Form, Parameter, plan
from tsurube.html import fold
from tsurube.searching.many_sites.filter_sort import bare, column_named
from tsurube.searching.query import Query
from tsurube.searching.site import SavedForm, SharedField, Site, SiteFile
from tsurube.unify import FieldRow, FormRow, OptionRow, concept, match_option


class Translation(msgspec.Struct, frozen=True):
    """What the form takes, and the conditions that its records must be filtered by instead."""

    query: Query
    filters: tuple[Condition, ...] = ()


def check_names(file: SiteFile, query: Query) -> None:
    """Refuse a field that no site has, in its form or in its records."""
    if any(site.form is None or site.rule is None for site in file.sites):
        return
    for name, _ in query.fields:
        if not any(saved_field(file, s, name) or _column(file, s, name) for s in file.sites):
            columns = (name for site in file.sites if site.rule for name in site.rule.names)
            names = list(dict.fromkeys([*(field.name for field in file.fields), *columns]))
            raise unknown_name(QueryError, "no site has a field", name, names)


def translate(file: SiteFile, site: Site, form: Form, query: Query) -> Translation:
    """Raises QueryError if a condition fits neither the form nor the site's records."""
    if site.form is None:
        return Translation(query)
    live = follow_renames(site.form, form.parameters)
    fields: list[tuple[str, str]] = []
    filters: list[Condition] = []
    for name, value in query.fields:
        saved = saved_field(file, site, name)
        parameter = live.get(saved.key) if saved else None
        try:
            if parameter is None:
                raise QueryError(f'its form has no field "{name}", and its records have none.')
            entry = parameter.key, _option(parameter, value)
            if ".." in value and not parameter.range and _is_range(value):
                raise QueryError(f'its field "{parameter.label}" takes no range.')
            plan(form, query.text, [*fields, entry])
            fields.append(entry)
        except QueryError:
            if not (column := _column(file, site, name)):
                raise
            filters += _filters(column, value)
    return Translation(Query(query.text, tuple(fields)), tuple(filters))


def saved_terms(
    file: SiteFile, site: Site, query: Query
) -> tuple[list[tuple[Parameter, str]], tuple[Condition, ...]]:
    """As `translate`, by the saved form alone: each field with its value, and the filters."""
    fields, filters = [], list[Condition]()
    for name, value in query.fields:
        field = saved_field(file, site, name)
        if field and (field.range or not _is_range(value)):
            fields.append((field, _option(field, value)))
        elif column := _column(file, site, name):
            filters += _filters(column, value)
        else:
            raise QueryError(f'its form has no field "{name}" for that, and its records have none.')
    return fields, tuple(filters)


def own_names(file: SiteFile, site: Site, query: Query) -> dict[str, str]:
    """What a site's own pages call each field of a query. Those that they lack are left out."""
    if site.form is None:
        return {name: name for name, _ in query.fields}
    saved = {name: saved_field(file, site, name) for name, _ in query.fields}
    return {name: field.key for name, field in saved.items() if field}


def follow_renames(form: SavedForm | None, live: Sequence[Parameter]) -> dict[str, Parameter]:
    """Today's field for each saved key. A redesign may rename controls and reword labels."""
    saved = form.as_shown if form else []
    by_key, by_label = {p.key: p for p in live}, {fold(p.label): p for p in live}
    labels = {fold(p.label) for p in saved}
    found = {}
    for old in saved:
        same = by_key.get(old.key)
        # A control that now bears another saved field's label has swapped meanings with it.
        swapped = same and fold(same.label) != fold(old.label) and fold(same.label) in labels
        if now := (None if swapped else same) or by_label.get(fold(old.label)):
            found[old.key] = now
    lost = [old for old in saved if old.key not in found]
    free = {p.key: p for p in live if p not in found.values()}
    if lost and free:
        from tsurube.unify.fields import unify  # Only a form that has changed needs it.

        for group in unify([form_row("saved", lost), form_row("live", list(free.values()))]):
            keys = {member.source: member.name for member in group.members}
            if len(keys) == 2:
                found[keys["saved"]] = free[keys["live"]]
    return found


def form_row(source: str, parameters: Sequence[Parameter]) -> FormRow:
    """Parameters in the shape that `unify` takes."""
    kinds = {"choice": "select", "boolean": "checkbox"}
    fields = [
        FieldRow(p.key, kinds.get(p.data_type, "text"), _label(p), _option_rows(p), p.role)
        for p in parameters
    ]
    return FormRow(source, 0, fields)


def _label(parameter: Parameter) -> str:
    """Free-text boxes are alike whatever they are called, unless the name says what they search."""
    general = parameter.main and concept(parameter.label) is None
    return "Keyword" if general else parameter.label


def shared_field(file: SiteFile, name: str) -> SharedField | None:
    """The field that a name means: its own, any site's label for it, or a word for the same."""
    wanted = bare(name)
    labelled = {
        (site.name, p.key)
        for site in file.sites
        for p in site.fields
        if wanted in (bare(p.label), bare(p.key))
    }
    tests = (
        lambda field: bare(field.name) == wanted,
        lambda field: not labelled.isdisjoint(field.members.items()),
        lambda field: field.name == concept(name),
    )
    return next((field for test in tests for field in file.fields if test(field)), None)


def saved_field(file: SiteFile, site: Site, name: str) -> Parameter | None:
    own = site.fields
    shared = shared_field(file, name)
    key = shared.members.get(site.name) if shared else None
    member = next((p for p in own if p.key == key), None)
    return member or next((p for p in own if bare(name) == bare(p.label)), None)


def _column(file: SiteFile, site: Site, name: str) -> str | None:
    shared = shared_field(file, name)
    if site.rule is None:  # Its columns are unknown, so its records will have to tell.
        return shared.name if shared else name
    return column_named(site.rule, name, shared.name if shared else name)


def _option(parameter: Parameter, value: str) -> str:
    exact = any(fold(value) in (fold(o.label), fold(o.value)) for o in parameter.options)
    match = None if exact else match_option(value, _option_rows(parameter))
    return (match.label or match.value or value) if match else value


def _option_rows(parameter: Parameter) -> list[OptionRow]:
    return [OptionRow(option.value, option.label) for option in parameter.options]


def _filters(column: str, value: str) -> list[Condition]:
    if bounds := _is_range(value):
        return [msgspec.structs.replace(bound, field=column) for bound in bounds]
    # The year 19 is not 1925, and "Available" is not "Not available".
    if re.fullmatch(r"[\d.,]+", value) or column in ("stock", "status", "condition"):
        return [msgspec.structs.replace(parse_condition(f"x={value}"), field=column)]
    return [Condition(column, "~", word) for word in value.split()]


def _is_range(value: str) -> list[Condition]:
    """The bounds in `low..high`, or none if it isn't a range."""
    ends = zip((">=", "<="), value.split(".."), strict=False) if value.count("..") == 1 else ()
    try:
        return [parse_condition(f"x{operator}{end}") for operator, end in ends if end.strip()]
    except UsageError:
        return []
