"""Months and measures stay text, but a sort or a condition can still put values in their place."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.values.column import Value, parse_column
from tsurube.values.dates import era_year, month_names

_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d|\D\D(?:\d\d?|元)(?=年))"
_MONTH_LAYOUTS = (
    pattern(rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?)月?"),
    pattern(rf"(?P<month>\d\d?(?=[-/.])|[^\W\d]+)[-/., ]+(?:de )?{_YEAR}"),
)
# A number and one short word: "85.5 m²", "3階", "2 days ago". "12 High Street" has two.
_MEASURE = pattern(r"(\d[\d.,]*) ?([^\s\d.,/:-][^\s\d]{0,6}[23]?(?: ago)?)")


def month_span(text: str) -> tuple[date, date] | None:
    """The first and the last day of a month such as `2024.10`, `March 2024` or `令和6年3月`."""
    found = next(filter(None, (layout.fullmatch(fold(text)) for layout in _MONTH_LAYOUTS)), None)
    if not found:
        return None
    year = int(found["year"]) if found["year"].isdecimal() else era_year(found["year"])
    name = found["month"]
    month = int(name) if name.isdecimal() else month_names().get(name, 0)
    if not year or not 1 <= month <= 12:
        return None
    following = date(year + month // 12, month % 12 + 1, 1)
    return date(year, month, 1), following - timedelta(days=1)


def is_measure(text: str) -> bool:
    return bool(_MEASURE.fullmatch(fold(text)))


def for_sorting(cells: Sequence[tuple[str | None, Value | None]]) -> list[Value | None]:
    """The value of each of a column's texts, or else one that puts the text in its place."""
    values = [value for _, value in cells]
    untyped = {text for text, value in cells if value is None and text and re.search(r"\d", text)}
    if not untyped:
        return values
    if all(map(_is_a_time, values)):
        starts = {text: span[0] for text in untyped if (span := month_span(text))}
        # A few accession numbers, such as 1969.07, only happen to look like months.
        if len(starts) * 2 > len(untyped):
            days = (date(v, 1, 1) if isinstance(v, int) else v for v in values)
            return [
                day or starts.get(text or "") for day, (text, _) in zip(days, cells, strict=True)
            ]
    measures = {text: found for text in untyped if (found := _MEASURE.fullmatch(fold(text)))}
    # Grams cannot be compared with kilograms, nor either with a bare number.
    has_one_unit = len({found[2] for found in measures.values()}) == 1
    if has_one_unit and len(measures) == len(untyped) and all(v is None for v in values):
        numerals = [measures[text][1] if text in measures else None for text, _ in cells]
        return parse_column(numerals)
    return values


def _is_a_time(value: Value | None) -> bool:
    is_year = isinstance(value, int) and date.min.year <= value <= date.max.year
    return value is None or is_year or isinstance(value, date)
