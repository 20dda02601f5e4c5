"""Which column of a site's results each of its fields comes back in."""

from msgspec.structs import replace

from tsurube.forms import Parameter
from tsurube.searching.first_page.visit import Answer, Visit
from tsurube.searching.judging.column_names import column_for
from tsurube.searching.judging.probe_queries import takes_words
from tsurube.searching.judging.verdict import ask_instead
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.unify import concept
from tsurube.words import fold

# One value that happens to be an option proves nothing.
_MIN_VALUES = 2
# Each is a request more when a site is first learned.
_MAX_PROBES = 4
# The columns that sites let one search in, the likeliest first.
_SEARCHED = ("author", "title", "publisher", "brand", "subject", "category", "location", "isbn")


async def with_probed_columns(visit: Visit, answer: Answer) -> Site:
    """Type a known column's value into each box of unknown meaning, and see if it comes back."""
    site, first = visit.site, answer.listing.records[0].fields
    parameters = answer.opened.form.parameters
    claimed = {column_for(p.label) for p in parameters}
    boxes = [p for p in parameters if takes_words(p) and not p.main and not concept(p.label)]
    free = [column for column in _SEARCHED if first.get(column) and column not in claimed]
    pairs = [
        (box, column) for column in free for box in boxes if column_for(box.label) not in first
    ]
    found: dict[str, str] = {}
    probes = 0
    for box, column in pairs:
        if box.key in found or column in found.values() or probes == _MAX_PROBES:
            continue
        probes += 1
        echo = await ask_instead(visit, answer, Query(None, ((box.key, first[column]),)))
        # A site that ignores the box gives its usual list, in which the column varies.
        is_usual = _all_hold(answer, column, first[column])
        if echo and _all_hold(echo, column, first[column]) and not is_usual:
            found[box.key] = column
    return replace(site, form=replace(site.form, columns=found)) if site.form else site


def _all_hold(answer: Answer, column: str, value: str) -> bool:
    records = answer.listing.records
    return bool(records) and all(fold(value) in fold(r.fields.get(column, "")) for r in records)


def field_columns(site: Site) -> dict[str, str]:
    """The name of the column for each field's key, as far as what is saved of the site shows it."""
    if not site.form:
        return {}
    values: dict[str, set[str]] = {}
    for record in site.known:
        for column, value in record.items():
            values.setdefault(column, set()).add(fold(value))
    typed = dict(site.probe.fields) if site.probe else {}
    found = dict(site.form.columns)
    for field in site.form.as_shown:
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
