"""The HTML standard's value sanitisation, for each type of input."""

import datetime
import math
import re
from decimal import ROUND_FLOOR, Decimal

from tsurube.html import Element

_SPACE = " \t\n\r\f"
_NUMBER = r"-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?"
_YEAR = r"(?!0+-)\d{4,6}"
_TIME = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?"
_SHAPES = {
    "number": _NUMBER,
    "date": rf"{_YEAR}-\d\d-\d\d",
    "month": rf"{_YEAR}-(0[1-9]|1[0-2])",
    "week": rf"{_YEAR}-W\d\d",
    "time": _TIME,
    "datetime-local": rf"{_YEAR}-\d\d-\d\d[T ]{_TIME}",
}


def sanitise(element: Element, kind: str, value: str) -> str:
    """What an input of this type holds after it is given `value`."""
    if kind in ("text", "search", "tel", "password", "url", "email"):
        value = value.replace("\r", "").replace("\n", "")
        if kind == "email" and element.attr("multiple") is not None:
            return ",".join(address.strip(_SPACE) for address in value.split(","))
        return value.strip(_SPACE) if kind in ("url", "email") else value
    if kind in _SHAPES:
        return well_formed(kind, value)
    if kind == "color":
        if re.fullmatch("#[0-9a-fA-F]{3}", value):
            value = "#" + "".join(digit * 2 for digit in value[1:])
        return value.lower() if re.fullmatch("#[0-9a-fA-F]{6}", value) else "#000000"
    if kind == "range":
        return _on_slider(element, value)
    return "" if kind == "file" else value


def well_formed(kind: str, value: str) -> str:
    """A number, date or time in the standard's spelling; "" if it is not one."""
    if not re.fullmatch(_SHAPES[kind], value, re.ASCII):
        return ""
    if kind == "number":
        return value if math.isfinite(float(value)) else ""
    year, _, rest = value.partition("-")
    if kind in ("date", "week", "datetime-local"):
        try:
            # Python's years end at 9999, but the calendar repeats every 400.
            datetime.date.fromisoformat(f"{2000 + int(year) % 400}-{rest[:5]}")
        except ValueError:
            return ""
    if kind == "datetime-local":
        seconds = rest[11:].rstrip("0").removesuffix(".") if "." in rest else rest[11:]
        return f"{year}-{rest[:5]}T{rest[6:11]}{'' if seconds == ':00' else seconds}"
    return value


def _number(raw: str | None) -> Decimal | None:
    return Decimal(raw) if raw and re.fullmatch(_NUMBER, raw, re.ASCII) else None


def _on_slider(element: Element, value: str) -> str:
    stated_low, high, wanted = map(_number, (element.attr("min"), element.attr("max"), value))
    low = stated_low or Decimal(0)
    high = max(low, Decimal(100) if high is None else high)
    number = (low + high) / 2 if wanted is None else min(max(wanted, low), high)
    if (element.attr("step") or "").lower() != "any":
        step = max(_number(element.attr("step")) or Decimal(0), Decimal(0)) or Decimal(1)
        base = low if stated_low is not None else _number(element.attr("value")) or low
        steps = ((number - base) / step + Decimal("0.5")).to_integral_value(ROUND_FLOOR)
        stepped = base + steps * step
        stepped += step * ((stepped < low) - (stepped > high))
        number = stepped if low <= stepped <= high else number
    return f"{number.normalize():f}"
