"""Dates: `2024-03-01`, `1/3/2024`, `1. März 2024`, `2024年3月1日` and `令和6年3月1日`."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, lru_cache

import msgspec

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.values import cldr
from tsurube.values.locale import Locale, Order
from tsurube.values.numerals import shape
from tsurube.words import Words, vocabulary

# The year before each era's first.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": 1911}
_ERA_LETTERS = {"R": 2018, "H": 1988, "S": 1925}
# Thailand counts years from 543 BC. No page means a Gregorian year as late as these.
_BUDDHIST_YEARS, _BUDDHIST_LEAD = range(2400, 2700), 543
# A year below this, with a month in digits, is more likely Persian or Islamic than medieval.
_EARLIEST_IN_DIGITS = 1500
# Nepal and Ethiopia write dates of their own calendars that look just like Gregorian ones.
_OWN_CALENDARS = ("ne", "am")
# A year of two digits is at most this far ahead; else it is of the last century.
_YEARS_AHEAD = 15
# Letters of any script with their vowel signs, which `\w` leaves out, and Thai's inner points.
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0e7f](?<!\d)|(?<=[\u0e01-\u0e4e])\.(?=[\u0e01-\u0e4e]))"
_MONTH = rf"(?P<name>{_LETTER}{{3,14}})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º|°|\.)?"
_YEAR = r"(?P<y>(?![03-9])\d{4})"
# Each layout after a short pattern that it needs, so that few are ever compiled or tried.
_LAYOUTS = (
    (r"\d{4}[-/.]", rf"{_YEAR}(?P<s>[-/.]) ?(?P<m>\d\d?)(?P=s) ?(?P<d>\d\d?)"),
    ("月|월", rf"{_YEAR} ?[年년] ?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?)(?: ?[日일号]|$)"),
    (
        rf"{'|'.join(_ERAS)}|[RHS] ?\d",
        rf"(?P<era>{'|'.join(_ERAS)}|\b[RHS]) ?(?P<y>\d{{1,3}}|元) ?[年./] ?(?P<m>\d\d?) ?[月./] ?"
        r"(?P<d>\d\d?)日?",
    ),
    (r"[-/.] ?\d{4}", rf"(?P<d>\d\d?) ?(?P<either>[-/.]) ?(?P<m>\d\d?) ?(?P=either) ?{_YEAR}"),
    (r"\d\D{3,26}\d{4}", rf"{_DAY}[- /]?(?:de |d'|(?:day )?of )?{_MONTH},?[- /]?(?:del? )?{_YEAR}"),
    (r"\d-\D{3,9}-\d", rf"(?P<d>\d\d?)-{_MONTH}-(?P<y>\d\d)"),
    (r"[- ]\d\d?\D{1,4}\d{4}", rf"(?<!\w){_MONTH}[- ]{_DAY},?[- ]{_YEAR}"),
    (r"\d{4}\D{4,20}\d", rf"{_YEAR}\.?[- /](?:m\. )?{_MONTH}[- /]{_DAY}(?: d\.)?(?!:)"),
    (r":\d\d [\w ]*\d{4}", rf"(?<!\w){_MONTH} +{_DAY} \d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?{_YEAR}"),
)
_SHORT_YEAR = pattern(r"(\d\d?)([-/.])(\d\d?)\2(\d\d)(?![\d/.-])")
_ISO = pattern(r"(?:1[5-9]|2[0-3])\d\d-\d\d-\d\d(?:$|[T ]\d\d:\d\d[\d:.Z+-]*$)", re.ASCII)
_SHORTEST = len("R6.3.1")
_MAY_BE_DATED = pattern(r"\d{4}|年|[RHS]\d|\d-\D{3,9}-\d")
_TIME = (
    r"t?\d\d?(?:[:.h]| ?[時时点시] ?)\d\d?(?: ?[分분])?(?::\d\d(?:\.\d+)?|\d\d秒)? ?"
    r"(?:[ap]\.?m\b)? ?(?:z|[a-z]{3,4}\b)? ?(?:[-+]\d\d(?::?\d\d)?)?|\d\d? ?[ap]\.?m\b"
)
_compiled = cache(re.compile)


class Day(msgspec.Struct, frozen=True):
    """A date as written: what it is if the day comes first, and if the month does."""

    day_first: date | None
    month_first: date | None
    dotted: bool = False
    in_digits: bool = False


def scan_days(text: str, locale: Locale | None = None) -> Iterator[tuple[int, int, Day]]:
    """Each date in a text, with its span, layout by layout."""
    if len(text) < _SHORTEST or not _MAY_BE_DATED.search(text):
        return
    for needed, layout in _LAYOUTS:
        if _compiled(needed).search(text):
            for match in _dates_in(layout).finditer(text):
                if day := _read(match.groupdict(), locale):
                    yield match.start(), match.end(), day


def whole_day(text: str, locale: Locale, *, dated: bool) -> Day | None:
    """The date that a text states, with at most a weekday and a time beside it.

    In a column that is known to be `dated`, any words may stand beside it, but no other number.
    """
    if _ISO.match(text):
        day = _valid(int(text[:4]), int(text[5:7]), int(text[8:10]))
        return Day(day, day, in_digits=True) if day else None
    for start, end, found in scan_days(text, locale):
        if end - start == len(text) or _only_remarks(shape(f"{text[:start]} {text[end:]}"), dated):
            return found
    return None


def short_day(text: str, order: Order) -> date | None:
    """A date such as `01/03/24`, which says nothing until its order is known."""
    found = _SHORT_YEAR.match(text)
    if not found or not _only_remarks(shape(text[found.end() :]), False):
        return None
    parts = dict(zip(order, map(int, found.group(1, 3, 4)), strict=True))
    return _valid(_full_year(parts["y"]), parts["m"], parts["d"])


def _full_year(two_digits: int) -> int:
    latest = date.today().year + _YEARS_AHEAD
    return latest - (latest - two_digits) % 100


def time_of_day(text: str) -> int:
    """The seconds since midnight that a text shows beside its date, or 0."""
    found = re.search(r"(?<![\d:])(\d\d?)[:時时](\d\d)(?::(\d\d))? ?([ap](?=\.?m\b))?", fold(text))
    if not found:
        return 0
    hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    return (hour * 60 + int(found[2])) * 60 + int(found[3] or 0)


@cache
def month_names() -> dict[str, int]:
    """Each folded name's month, for the names that mean one month in every language."""
    return {name: month for name, month in _months().items() if isinstance(month, int)}


def era_year(text: str) -> int | None:
    """The year that a text such as `昭和45年` states."""
    before, year = _ERAS.get(text[:2]), text[2:].removesuffix("年").replace("元", "1").strip()
    return before + int(year) if before and year.isdecimal() and len(year) < 4 else None


def read_days(
    days: Sequence[Day | None], order: Order | None, locale: Locale
) -> tuple[Order | None, list[date | None]]:
    """A column's order of day and month, as far as it is known or shown, and its dates."""
    if any(day and day.in_digits for day in days) and locale.language in _OWN_CALENDARS:
        days = [None if day and day.in_digits else day for day in days]
    shown: set[Order] = {"dmy" for day in days if day and not day.month_first}
    shown |= {"mdy" for day in days if day and not day.day_first}
    unclear = [day for day in days if day and _is_ambiguous(day)]
    if not order and len(shown) == 1:
        order = min(shown)
    elif not order and not shown and unclear and not all(day.dotted for day in unclear):
        order = locale.shown_order
    # Where a date contradicts the order, the site writes both, and neither can be trusted.
    trusted = not shown - {order}

    def read(day: Day) -> date | None:
        if not _is_ambiguous(day):
            return day.day_first or day.month_first
        # The countries that write dates with dots all put the day first.
        meant = order or ("dmy" if day.dotted else locale.usual_order)
        return {"dmy": day.day_first, "mdy": day.month_first}.get(meant or "") if trusted else None

    return order, [read(day) if day else None for day in days]


def _is_ambiguous(day: Day) -> bool:
    return bool(day.day_first and day.month_first and day.day_first != day.month_first)


@lru_cache(256)
def _only_remarks(rest: bytes, dated: bool) -> bool:
    timeless = _compiled(_TIME).sub(" ", fold(rest.decode()))
    if dated or not any(map(str.isalnum, timeless)):
        return not any(map(str.isdecimal, timeless))
    for start, end in reversed(_remarks().spans(timeless)):
        timeless = f"{timeless[:start]} {timeless[end:]}"
    return not any(map(str.isalnum, timeless))


def _read(parts: dict[str, str], locale: Locale | None) -> Day | None:
    year = 1 if parts["y"] == "元" else int(parts["y"])
    if "era" in parts:
        year += (_ERAS | _ERA_LETTERS)[parts["era"]]
    elif year < 100:
        year = _full_year(year)
    name = parts.get("name", "")
    if year >= _BUDDHIST_YEARS.start:
        is_thai = "ก" <= name <= "๛" or locale is None or locale.language == "th"
        if year not in _BUDDHIST_YEARS or not is_thai:
            return None
        year -= _BUDDHIST_LEAD
    if not name and year < _EARLIEST_IN_DIGITS:
        return None
    month = _month(fold(name), locale) if name else int(parts["m"])
    written = _valid(year, month, int(parts["d"]))
    swapped = _valid(year, int(parts["d"]), month) if "either" in parts else written
    if not written and not swapped:
        return None
    return Day(written, swapped, parts.get("either") == ".", in_digits=not name)


def _month(name: str, locale: Locale | None) -> int:
    """A month's number, or 0."""
    month = _months().get(name, 0)
    if isinstance(month, int):
        return month
    return month.get(locale.language or "", 0) if locale else min(month.values())


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@cache
def _dates_in(layout: str) -> re.Pattern[str]:
    # A time may follow 日 at once, but a digit may not follow a digit.
    return re.compile(rf"(?<!\d)(?<!\d[-/.]){layout}(?:(?<=[日일号])|(?![/.]?\d))")


@cache
def _months() -> dict[str, int | dict[str, int]]:
    """CLDR's names, and the other spellings that sites use."""
    others = {
        name: int(meaning.removeprefix("month "))
        for meaning, words in vocabulary("values").items()
        if meaning.startswith("month ")
        for name in words.words
    }
    return others | cldr.calendar().months


@cache
def _remarks() -> Words:
    return Words([*cldr.calendar().remarks, *vocabulary("values")["date remark"].words])
