"""Filter and sort records by their fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache

from msgspec.structs import replace

from tsurube.conditions import Condition, sort_key
from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.records import Record, column_name
from tsurube.rules import Rule
from tsurube.searching.events import Result
from tsurube.unify import concept
from tsurube.values import ColumnType, Money, Value, find_values, type_column
from tsurube.values.locale import Order
from tsurube.values.stand_ins import for_sorting, is_measure, month_span
from tsurube.words import vocabulary

# What every record has beside its fields.
OWN_KEYS = ("site", "title", "url", "text")
_DIGIT = pattern(r"\d")
_IN_DIGITS = pattern(r"(?<!\d)\d\d? ?[-/] ?\d\d? ?[-/] ?\d\d")
_ORDERS: tuple[Order, ...] = ("dmy", "mdy")
_LONGEST_STOCK = 60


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
    return all(verdict(record, condition) for condition in conditions)


def verdict(record: Record, condition: Condition) -> bool | None:
    """Whether a record passes. None if it shows a figure there that could not be read."""
    text, value = cell(record, condition.field)
    by_value = condition.value is not None and condition.operator not in ("~", "!~")
    if value is not None or not by_value or not text or not _DIGIT.search(text):
        return condition.holds(text, value)
    # 03/04/2004 is after the year 2000 whichever of day and month comes first, and so is any day
    # of March 2004.
    readings = month_span(text) or both_readings(text)
    if all(map(condition.compares, readings)):
        verdicts = {condition.holds(text, reading) for reading in readings}
        return verdicts.pop() if len(verdicts) == 1 else None
    return condition.holds(text, None) if condition.operator in ("=", "!=") else None


def both_readings(text: str) -> list[Value | None]:
    """The date that a text is with the day first, and with the month first."""
    return [type_column([text], known=ColumnType("date", order=o))[1][0] for o in _ORDERS]


def is_sold_out(record: Record) -> bool:
    """Whether its stock says so, or any field says just that."""
    words = vocabulary("values")["sold out"]
    for name, text in record.fields.items():
        said = fold(text).strip(" .!()[]【】") if len(text) <= _LONGEST_STOCK else ""
        if name != record.name_of("title") and said in words:
            return True
        if name in (record.name_of("stock"), record.name_of("price")) and words.find(said):
            return True
    return record.typed.get(record.name_of("stock")) == 0


def with_column_settled(records: list[Result], name: str) -> list[Result]:
    """One site's records, with values that only a later page showed how to read."""
    cells = [cell(record, name) for record in records]
    if all(value is not None or not text for text, value in cells):
        return records
    settled, values = type_column([text for text, _ in cells], name, _order_shown(cells))
    # Values that the rule has typed otherwise, or left as text on purpose, overrule this.
    pairs = [(old, new) for (_, old), new in zip(cells, values, strict=True) if old is not None]
    if not (settled and (settled.order or settled.decimal) and pairs):
        return records
    if settled.kind == "money" or any(old != new for old, new in pairs):
        return records
    return [
        replace(record, typed={**record.typed, name: value})
        if value is not None and name in record.fields
        else record
        for record, value in zip(records, values, strict=True)
    ]


def _order_shown(cells: list[tuple[str | None, Value | None]]) -> ColumnType | None:
    """The order in which an ambiguous date was read, if any was."""
    for text, value in cells:
        if text and isinstance(value, date) and _IN_DIGITS.search(text):
            readings = both_readings(text)
            if readings.count(value) == 1:
                return ColumnType("date", order=_ORDERS[readings.index(value)])
    return None


def unread_in(records: Sequence[Record], name: str) -> list[str]:
    """The texts of a column of values that have a figure in them, but no value."""
    cells = _cells_to_sort([(record, name) for record in records])
    unread = [text for text, value in cells if value is None and text and _DIGIT.search(text)]
    if any(value is not None for _, value in cells):
        return unread
    # With no value at all, it may be a column of words, or of dates such as 03/04/2004.
    like_values = sum(map(_is_like_a_value, unread))
    return unread if name != "title" and like_values * 2 > len(cells) else []


def _is_like_a_value(text: str) -> bool:
    has_one = find_values("date", text) or find_values("money", text)
    return bool(has_one or is_measure(text) or any(both_readings(text)))


def _cells_to_sort(places: list[tuple[Record, str]]) -> list[tuple[str | None, Value | None]]:
    """Each record's cell under some name. A title is sorted as text, whatever it looks like."""
    cells = [cell(record, name) for record, name in places]
    if any(name == "title" for _, name in places):
        return cells
    return [(text, value) for (text, _), value in zip(cells, for_sorting(cells), strict=True)]


def _padded(text: str) -> str:
    """So that 8:00 sorts before 10:30, and volume 2 before volume 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def sort_records(
    records: Sequence[Result], order: str, columns: Mapping[str, str] = {}
) -> list[Result]:
    """Sort by FIELD or -FIELD. Kinds of value and currencies stay apart, and missing ones last.

    From the lowest price up, what is out of stock comes after what can be bought. `columns` has a
    site's own name for the field, where that is another.
    """
    field, descends = order.removeprefix("-"), order.startswith("-")
    own = _cells_to_sort([(record, columns.get(record.site, field)) for record in records])
    cells = [(text, value, record) for (text, value), record in zip(own, records, strict=True)]
    present = [(text, value, record) for text, value, record in cells if text]
    present.sort(key=lambda row: _key(row[0], row[1], descends), reverse=descends)
    # Stable, so that descending turns the values round but leaves "Ask for a price" after them.
    present.sort(key=lambda row: (row[1] is None, not descends and is_lost_offer(*row[1:])))
    return [row[2] for row in present] + [record for text, _, record in cells if not text]


def is_lost_offer(value: Value | None, record: Record) -> bool:
    return isinstance(value, Money) and is_sold_out(record)


def _key(text: str, value: Value | None, descends: bool) -> tuple[int, str, Decimal]:
    if descends and isinstance(value, Money) and value.up_to:
        value = Money(value.up_to, value.currency)
    return sort_key(_padded(text) if value is None else text, value)
