"""Which column of a site's results each of its fields comes back in."""

from tsurube.forms import Parameter
from tsurube.searching.column_names import column_for
from tsurube.searching.site import Site
from tsurube.words import fold

# One value that happens to be an option proves nothing.
_MIN_VALUES = 2


def field_columns(site: Site) -> dict[str, str]:
    """The name of the column for each field's key, as far as what is saved of the site shows it."""
    values: dict[str, set[str]] = {}
    for record in site.known:
        for column, value in record.items():
            values.setdefault(column, set()).add(fold(value))
    typed = dict(site.probe.fields) if site.probe else {}
    found = {}
    for field in site.form.as_shown if site.form else ():
        # While the site was learned, an unnamed column took the name of the field that it echoed.
        named = [column_for(field.label)] if column_for(field.label) in values else []
        fitting = [c for c, own in values.items() if _fits(field, typed.get(field.key), own)]
        if not field.main and len(columns := named or fitting) == 1:
            found[field.key] = columns[0]
    return found


def _fits(field: Parameter, typed: str | None, values: set[str]) -> bool:
    """Whether a column holds only a field's options, or always what was typed into it."""
    if len(values) < _MIN_VALUES:
        return False
    if field.options:
        return values <= {fold(option.label) for option in field.options}
    return bool(typed) and all(fold(typed or "") in value for value in values)
