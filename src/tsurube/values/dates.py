"""Dates: `2024-03-01`, `1/3/2024`, `1. März 2024`, `2024年3月1日` and `令和6年3月1日`."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache, lru_cache

import msgspec

from tsurube.html import fold
from tsurube.values.numerals import shape
from tsurube.words import vocabulary

# The year before each era's first.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911}
_ERA_LETTERS = {"R": 2018, "H": 1988, "S": 1925}
_MONTH = r"(?P<name>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_YEAR = r"(?P<y>[12]\d{3})"
# Each layout after a short pattern that it needs, so that few are ever compiled or tried.
_LAYOUTS = (
    (r"\d{4}[-/.]", rf"{_YEAR}(?P<s>[-/.]) ?(?P<m>\d\d?)(?P=s) ?(?P<d>\d\d?)"),
    ("日|일", rf"{_YEAR} ?[年년] ?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日일]"),
    (
        rf"{'|'.join(_ERAS)}|[RHS] ?\d",
        rf"(?P<era>{'|'.join(_ERAS)}|\b[RHS]) ?(?P<y>\d{{1,3}}|元) ?[年./] ?(?P<m>\d\d?) ?[月./] ?"
        r"(?P<d>\d\d?)日?",
    ),
    (r"[-/.] ?\d{4}", rf"(?P<d>\d\d?)(?P<either>[-/.]) ?(?P<m>\d\d?)(?P=either) ?{_YEAR}"),
    (r"\d\D{3,26}\d{4}", rf"{_DAY}[- /]?(?:de |of )?{_MONTH},?[- /]?(?:del? )?{_YEAR}"),
    (r" \d\d?\D{1,4}\d{4}", rf"\b{_MONTH} {_DAY},? {_YEAR}"),
)
_SHORTEST = len("R6.3.1")
_MAY_BE_DATED = re.compile(r"\d{4}|年|[RHS]\d")
_TIME = r"t?\d\d?[:時h]\d\d分?(?::\d\d(?:\.\d+)?|\d\d秒)? ?(?:[ap]\.?m\b)? ?(?:z|[a-z]{3,4}\b)? ?"
_ZONE = r"(?:[-+]\d\d:?\d\d)?"
_compiled = cache(re.compile)


class Day(msgspec.Struct, frozen=True):
    """A date as written: what it is if the day comes first, and if the month does."""

    day_first: date | None
    month_first: date | None
    dotted: bool = False


def scan_days(text: str) -> Iterator[tuple[int, int, Day]]:
    """Each date in a text, with its span, layout by layout."""
    if len(text) < _SHORTEST or not _MAY_BE_DATED.search(text):
        return
    for needed, layout in _LAYOUTS:
        for match in _dates_in(layout).finditer(text) if _compiled(needed).search(text) else ():
            if day := _read(match.groupdict()):
                yield match.start(), match.end(), day


def whole_day(text: str) -> Day | None:
    """The date that a text states, with at most a weekday and a time beside it."""
    for start, end, day in scan_days(text):
        if end - start == len(text) or _only_remarks(shape(f"{text[:start]} {text[end:]}")):
            return day
    return None


def era_year(text: str) -> int | None:
    """The year that a text such as `昭和45年` states."""
    before, year = _ERAS.get(text[:2]), text[2:].removesuffix("年").replace("元", "1").strip()
    return before + int(year) if before and year.isdecimal() and len(year) < 4 else None


@lru_cache(256)
def _only_remarks(rest: bytes) -> bool:
    timeless = _compiled(_TIME + _ZONE).sub(" ", fold(rest.decode()))
    return vocabulary("values")["date remark"].words.issuperset(re.findall(r"\w+", timeless))


def read_days(days: Iterable[Day | None]) -> list[date | None]:
    """A column's dates. One that can be read only one way settles the order for the rest."""
    days = list(days)
    if not any(days):
        return [None] * len(days)
    day_first = any(day and not day.month_first for day in days)
    month_first = any(day and not day.day_first for day in days)

    def read(day: Day) -> date | None:
        if not day.day_first or not day.month_first or day.day_first == day.month_first:
            return day.day_first or day.month_first
        if day_first != month_first:
            return day.day_first if day_first else day.month_first
        # The countries that write dates with dots all put the day first.
        return day.day_first if day.dotted and not month_first else None

    return [read(day) if day else None for day in days]


def _read(parts: dict[str, str]) -> Day | None:
    year = 1 if parts["y"] == "元" else int(parts["y"])
    year += (_ERAS | _ERA_LETTERS)[parts["era"]] if "era" in parts else 0
    month = _months().get(fold(parts["name"]), 0) if "name" in parts else int(parts["m"])
    written = _valid(year, month, int(parts["d"]))
    swapped = _valid(year, int(parts["d"]), month) if "either" in parts else written
    return Day(written, swapped, parts.get("either") == ".") if written or swapped else None


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@cache
def _dates_in(layout: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\d)(?<!\d[-/.]){layout}(?![/.]?\d)")


@cache
def _months() -> dict[str, int]:
    words = vocabulary("values")
    return {name: month for month in range(1, 13) for name in words[f"month {month}"].words}
