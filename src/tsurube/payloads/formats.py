"""The ways in which a script writes a value: on its page, or in a request."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from urllib.parse import quote

import msgspec

from tsurube.errors import UsageError
from tsurube.html import Tree, text
from tsurube.payloads.paths import MISSING
from tsurube.words import unaccented

# A script's dates are English unless it asks otherwise, whatever this machine's locale.
_MONTHS = "January February March April May June July August September October November December"
# As seconds since 1970 this is in the year 5138, so a larger number counts milliseconds.
_MAX_SECONDS = 10**11


def written(value: Any) -> str:
    """A value as JavaScript would write it. A list's values are parted by commas."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return _join(value, ", ")
    if value is MISSING:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else msgspec.json.encode(value).decode()


def formatted(value: Any, step: str) -> Any:
    """A value after one step, such as `lower` or `fixed:2`. None if the step doesn't fit it."""
    name, _, argument = step.partition(":")
    if name not in _FORMATS:
        raise UsageError(f'"{name}" is not a format. The formats: {", ".join(_FORMATS)}.')
    try:
        return _FORMATS[name](value, argument)
    except (ArithmeticError, TypeError, ValueError, OSError):
        return None


def _join(values: Any, separator: str) -> str:
    if not isinstance(values, list):
        raise TypeError
    return separator.join(filter(None, map(written, values)))


def _number(value: Any) -> Decimal:
    return Decimal(written(value))


def _fixed(value: Any, places: str) -> str:
    # As in JavaScript, 1.005 is rounded as the binary number that it is, and a true half goes up.
    exact = Decimal(float(_number(value)))
    return str(exact.quantize(Decimal(10) ** -int(places), ROUND_HALF_UP))


def _grouped(value: Any, marks: str) -> str:
    """`marks` are the separator of thousands and the decimal mark, if not a comma and a point."""
    return format(_number(value), ",f").translate(str.maketrans(",.", marks or ",."))


def _arithmetic(result: Decimal) -> int | float:
    return int(result) if result == int(result) else float(result)


def _date(value: Any, layout: str) -> str:
    """`layout` has the letters of Unicode's patterns: `MMM d, yyyy`."""
    if isinstance(value, str):
        day = datetime.fromisoformat(value)
    else:
        day = datetime.fromtimestamp(value / 1000 if value > _MAX_SECONDS else value, UTC)
    month = _MONTHS.split()[day.month - 1]
    parts = {"yyyy": day.year, "MMMM": month, "MMM": month[:3], "MM": f"{day.month:02}"}
    parts |= {"M": day.month, "dd": f"{day.day:02}", "d": day.day}
    parts |= {"HH": f"{day.hour:02}", "mm": f"{day.minute:02}"}
    return re.sub("|".join(parts), lambda part: str(parts[part[0]]), layout)


def _in_html(value: Any, attribute: str) -> str | None:
    found = Tree(f"<body>{written(value)}").body.select_one(f"[{attribute}]")
    return found.attr(attribute) if found else None


def _visible(value: Any, _: str) -> str:
    markup = written(value)
    return text(Tree(f"<body>{markup}").body) if "<" in markup or "&" in markup else markup


def _slug(value: Any, _: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", unaccented(written(value)).lower()).strip("-")


_FORMATS: dict[str, Callable[[Any, str], Any]] = {
    "lower": lambda value, _: written(value).lower(),
    "upper": lambda value, _: written(value).upper(),
    "capital": lambda value, _: written(value)[:1].upper() + written(value)[1:],
    "join": _join,
    "length": lambda value, _: len(value),
    "html": _visible,
    "attribute": _in_html,
    "slug": _slug,
    "url": lambda value, _: quote(written(value), safe="!'()*"),
    "quoted": lambda value, _: msgspec.json.encode(written(value)).decode()[1:-1],
    "fixed": _fixed,
    "grouped": _grouped,
    "times": lambda value, by: _arithmetic(_number(value) * Decimal(by)),
    "plus": lambda value, more: _arithmetic(_number(value) + Decimal(more)),
    "date": _date,
    "if": lambda value, _: "" if value else None,
    "json": lambda value, _: value,
}
