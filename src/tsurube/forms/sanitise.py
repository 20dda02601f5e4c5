"""The HTML standard's value sanitisation, for each type of input."""

import datetime
import re
from decimal import ROUND_FLOOR, Decimal

from tsurube.html import Element

_SPACE = " \t\n\r\f"
_NUMBER = r"-?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?"
_TIME = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?"
_SHAPES = {
    "number": _NUMBER,
    "date": r"\d{4}-\d\d-\d\d",
    "month": r"(?!0000)\d{4}-(0[1-9]|1[0-2])",
    "week": r"\d{4}-W\d\d",
    "time": _TIME,
    "datetime-local": rf"\d{{4}}-\d\d-\d\d[T ]{_TIME}",
}


def sanitise(element: Element, kind: str, value: str) -> str:
    """What an input of this type holds after it is given `value`."""
    if kind in ("text", "search", "tel", "password", "url", "email"):
        value = value.replace("\r", "").replace("\n", "")
        if kind == "email" and element.attr("multiple") is not None:
            return ",".join(address.strip(_SPACE) for address in value.split(","))
        return value.strip(_SPACE) if kind in ("url", "email") else value
    if kind in _SHAPES:
        return _formatted(kind, value) if re.fullmatch(_SHAPES[kind], value, re.ASCII) else ""
    if kind == "color":
        if re.fullmatch("#[0-9a-fA-F]{3}", value):
            value = "#" + "".join(digit * 2 for digit in value[1:])
        return value.lower() if re.fullmatch("#[0-9a-fA-F]{6}", value) else "#000000"
    if kind == "range":
        return _on_slider(element, value)
    return "" if kind == "file" else value


def _formatted(kind: str, value: str) -> str:
    if kind in ("date", "week", "datetime-local"):
        try:
            datetime.date.fromisoformat(value[:10])
        except ValueError:
            return ""
    if kind == "datetime-local":
        seconds = value[16:].rstrip("0").removesuffix(".") if "." in value else value[16:]
        return f"{value[:10]}T{value[11:16]}{'' if seconds == ':00' else seconds}"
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
