"""Filter and sort records by their fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tsurube.conditions import Condition, sort_key
from tsurube.html import fold
from tsurube.records import Record, column_name
from tsurube.rules import Rule
from tsurube.searching.events import Result
from tsurube.unify import concept
from tsurube.values import Value

# What every record has beside its fields.
OWN_KEYS = ("site", "title", "url", "text")


def cell(record: Record, name: str) -> tuple[str | None, Value | None]:
    """A field's text and value, whatever the case or language of its name."""
    if name not in record.fields:
        wanted = _spellings(name)
        if renamed := next((record.roles[role] for role in wanted if role in record.roles), None):
            return record.fields.get(renamed), record.typed.get(renamed)
        name = next((own for own in record.fields if bare(own) in wanted), fold(name))
    if name not in record.fields and name in OWN_KEYS:
        return getattr(record, name, None), None
    return record.fields.get(name), record.typed.get(name)


def column_named(rule: Rule | None, *names: str) -> str | None:
    """The column that a user means, by its name or else by its heading or label on the page."""
    columns = [field for field in rule.fields if field.role != "url"] if rule else []
    known_as = {bare(c.header or c.label or c.name): c.name for c in reversed(columns)}
    known_as |= {c.role: c.name for c in reversed(columns) if c.role}
    known_as |= {bare(c.name): c.name for c in columns}
    spellings = (spelling for name in names for spelling in _spellings(name))
    return next((known_as[spelling] for spelling in spellings if spelling in known_as), None)


def bare(name: str) -> str:
    """A name as it is compared: case, width and a closing colon make no difference."""
    return fold(name).rstrip(": ")


@lru_cache(maxsize=256)
def _spellings(name: str) -> tuple[str | None, ...]:
    return bare(name), bare(column_name(name)), concept(name)


def passes(record: Record, conditions: Iterable[Condition]) -> bool:
    return all(condition.holds(*cell(record, condition.field)) for condition in conditions)


def _padded(text: str) -> str:
    """So that 8:00 sorts before 10:30, and volume 2 before volume 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def sort_records(
    records: Sequence[Result], order: str, columns: Mapping[str, str] = {}
) -> list[Result]:
    """Sort by FIELD or -FIELD. Kinds of value and currencies stay apart, and missing ones last.

    `columns` has a site's own name for the field, where that is another.
    """
    field = order.removeprefix("-")
    cells = [(cell(record, columns.get(record.site, field)), record) for record in records]
    present = [(text, value, record) for (text, value), record in cells if text]
    present.sort(key=lambda row: sort_key(_padded(row[0]), row[1]), reverse=order.startswith("-"))
    # Stable, so that descending turns the values round but leaves "Ask for a price" after them.
    present.sort(key=lambda row: row[1] is None)
    return [row[2] for row in present] + [record for (text, _), record in cells if not text]
