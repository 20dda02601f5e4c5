"""Put a query in one saved site's own terms, and set aside what its form cannot express."""

import re
from collections.abc import Sequence

import msgspec

from tsurube.conditions import Condition, parse_condition
from tsurube.errors import QueryError, UsageError, unknown_name
from tsurube.forms import Form, Parameter, plan
from tsurube.forms.naming import end_named, further_names
from tsurube.html import fold
from tsurube.searching.many_sites.filter_sort import bare, column_named
from tsurube.searching.query import Query
from tsurube.searching.site import SavedForm, SharedField, Site, SiteFile
from tsurube.unify import FieldRow, FormRow, OptionRow, concept, match_option
from tsurube.values import Value

_PROSE = ("title", "description")


class Translation(msgspec.Struct, frozen=True):
    """What the form takes, and the conditions that its records must be filtered by instead."""

    query: Query
    filters: tuple[Condition, ...] = ()


class _AnyOf(Condition, frozen=True):
    """Several values for one field. Each is a list of conditions, and one list must hold."""

    values: tuple[tuple[Condition, ...], ...] = ()

    def holds(self, text: str | None, value: Value | None) -> bool:
        return any(all(c.holds(text, value) for c in one) for one in self.values)


class _Option(Condition, frozen=True):
    """A word of an option, which must begin a word of the record's: "Audiobook" is no "Book"."""

    def holds(self, text: str | None, value: Value | None) -> bool:
        return bool(re.search(rf"(?<![a-z0-9]){re.escape(fold(self.text))}", fold(text or "")))


class _Asked(msgspec.Struct, frozen=True):
    """One condition: the values of which any will do, with the site's field and column."""

    name: str
    field: Parameter | None
    column: str | None
    values: list[str]
    end: str = ""
    """ "low" or "high" if the name is that of one end, as "Min price" is."""

    def values_for(self, name: str, takes_a_range: bool) -> list[str]:
        """`Min price=5` is `5..` to a range or a column called "Price"."""
        if not (self.end and takes_a_range) or bare(name) == bare(self.name) or end_named(name):
            return self.values
        layout = "{}.." if self.end == "low" else "..{}"
        return [value if ".." in value else layout.format(value) for value in self.values]


def check_names(file: SiteFile, query: Query) -> None:
    """Refuse a field that no site has, in its form or in its records."""
    if any(site.form is None or site.rule is None for site in file.sites):
        return
    for name, value in query.fields:
        meant = (one for site in file.sites for one in _asked(file, site, [(name, value)]))
        is_further = any(_is_among(name, s.form.further_names) for s in file.sites if s.form)
        if not (is_further or any(one.field or one.column for one in meant)):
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
    for asked in _asked(file, site, query.fields):
        try:
            entries = _entries(asked, form, live.get(asked.field.key) if asked.field else None)
            plan(form, query.text, [*fields, *entries])
            fields += entries
        except QueryError:
            if not asked.column:
                raise
            filters += _filters(file, asked, asked.column)
    return Translation(Query(query.text, tuple(fields)), tuple(filters))


def _entries(asked: _Asked, form: Form, parameter: Parameter | None) -> list[tuple[str, str]]:
    """What today's form is given. `parameter` is what the saved field has become."""
    if (parameter is None or asked.end) and _is_among(asked.name, further_names(form.targets)):
        return [(asked.name, value) for value in asked.values]
    if parameter is None:
        raise QueryError(f'its form has no field "{asked.name}", and its records have none.')
    values = asked.values_for(parameter.label, parameter.range)
    if not parameter.range and any(map(_is_range, values)):
        raise QueryError(f'its field "{parameter.label}" takes no range.')
    return [(parameter.key, _option(parameter, value)) for value in values]


def saved_terms(
    file: SiteFile, site: Site, query: Query
) -> tuple[list[tuple[Parameter, str]], tuple[Condition, ...]]:
    """As `translate`, by the saved form alone: each field with its value, and the filters."""
    fields, filters = list[tuple[Parameter, str]](), list[Condition]()
    for asked in _asked(file, site, query.fields):
        field = asked.field
        if field and (field.range or not any(map(_is_range, asked.values))):
            values = asked.values_for(field.label, field.range)
            fields += [(field, _option(field, value)) for value in values]
        elif asked.column:
            filters += _filters(file, asked, asked.column)
        else:
            raise QueryError(
                f'its form has no field "{asked.name}" for that, and its records have none.'
            )
    return fields, tuple(filters)


def own_names(file: SiteFile, site: Site, query: Query) -> dict[str, str]:
    """What a site's own pages call each field of a query. Those that they lack are left out."""
    if site.form is None:
        return {name: name for name, _ in query.fields}
    own = {name: name for name, _ in query.fields if _is_among(name, site.form.further_names)}
    for name, _ in query.fields:
        field = saved_field(file, site, name)
        # One end of a range must not be taken for the whole.
        if field and not (field.range and end_named(name) and bare(name) != bare(field.label)):
            own[name] = field.key
    return own


def _asked(file: SiteFile, site: Site, fields: Sequence[tuple[str, str]]) -> list[_Asked]:
    """The conditions of a query. Several values for one field are one, of which any will do.

    But each bound must hold, and so must each word that is looked for in prose or in a form's rows.
    """
    found: dict[object, _Asked] = {}
    for name, value in fields:
        field, column = saved_field(file, site, name), _column(file, site, name)
        end, whole = end_named(name) or ("", "")
        if field and bare(field.label) == bare(name) and field.range:
            end = ""
        # "End user" is no end of "user": only numbers and dates have ends.
        if end and _is_range(f"{value}.."):
            ranged = saved_field(file, site, whole)
            field = field or (ranged if ranged and ranged.range else None)
            column = column or (_column(file, site, whole) if site.rule else None)
        elif not (field and field.range):
            end = ""
        has_rows = any(one.multiple and not one.options for one in _everywhere(file, name))
        is_open = value.startswith("..") or value.endswith("..")
        must_hold = end or is_open or has_rows or column in _PROSE
        key = len(found) if must_hold else field.key if field else column or bare(name)
        found.setdefault(key, _Asked(name, field, column, [], end)).values.append(value)
    return list(found.values())


def _everywhere(file: SiteFile, name: str) -> list[Parameter]:
    return [field for site in file.sites if (field := saved_field(file, site, name))]


def _is_among(name: str, names: Sequence[str]) -> bool:
    return bare(name) in map(bare, names)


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
    member = next((p for p in own if p.key == key and not _are_opposite(name, p.label)), None)
    return member or next((p for p in own if bare(name) == bare(p.label)), None)


def _are_opposite(name: str, label: str) -> bool:
    """ "Min price" on one site and "Max price" on another may both have been joined to "price"."""
    return len({named[0] for named in map(end_named, (name, label)) if named}) == 2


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


def _filters(file: SiteFile, asked: _Asked, column: str) -> list[Condition]:
    values = asked.values_for(column, takes_a_range=True)
    word = _Option if any(field.options for field in _everywhere(file, asked.name)) else Condition
    each = tuple(tuple(_tests(column, value, word)) for value in values)
    if len(each) == 1:
        return list(each[0])
    return [_AnyOf(column, "=", " or ".join(values), values=each)]


def _tests(column: str, value: str, word: type[Condition]) -> list[Condition]:
    if bounds := _is_range(value):
        return [msgspec.structs.replace(bound, field=column) for bound in bounds]
    # The year 19 is not 1925, and "Available" is not "Not available".
    if re.fullmatch(r"[\d.,]+", value) or column in ("stock", "status", "condition"):
        return [msgspec.structs.replace(parse_condition(f"x={value}"), field=column)]
    return [word(column, "~", text) for text in value.split()]


def _is_range(value: str) -> list[Condition]:
    """The bounds in `low..high`, or none if it isn't a range."""
    ends = zip((">=", "<="), value.split(".."), strict=False) if value.count("..") == 1 else ()
    try:
        return [parse_condition(f"x{operator}{end}") for operator, end in ends if end.strip()]
    except UsageError:
        return []
