"""Conditions on a field, such as `price<=10000` or `title~garden`, and the order of values."""

import operator
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, Literal

import msgspec

from tsurube.errors import UsageError
from tsurube.html import fold
from tsurube.values import Money, Value, parse_value

Operator = Literal["~", "!~", "=", "!=", "<", "<=", ">", ">="]

_SPELLINGS: dict[str, Operator] = {
    "!~": "!~", "!=": "!=", "<>": "!=", "≠": "!=", "==": "=", "=": "=", "~": "~", "〜": "~",
    "<=": "<=", "≤": "<=", "≦": "<=", "<": "<", ">=": ">=", "≥": ">=", "≧": ">=", ">": ">",
}  # fmt: skip
_NARROW = str.maketrans("！～＝＜＞", "!~=<>")
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_HOW = (
    "Write FIELD, one of ~ !~ = != < <= > >=, and a value, such as 'title~garden' or "
    "'price<=1000'. Quote it, or the shell takes < and > for itself."
)


class Condition(msgspec.Struct, frozen=True):
    """A test of one field. `text` is what the user wrote after the operator, `value` its value."""

    field: str
    operator: Operator
    text: str
    value: Value | None = None

    def holds(self, text: str | None, value: Value | None) -> bool:
        """Whether a field with this text and value passes. A missing one passes `!~` and `!=`."""
        if self.operator in ("~", "!~"):
            return (fold(self.text) in fold(text or "")) == (self.operator == "~")
        pair = _comparable(value, self.value)
        if self.operator in _ORDERINGS:
            return pair is not None and _ORDERINGS[self.operator](*pair)
        if pair is None and isinstance(value, Money) and isinstance(self.value, Money):
            return False  # Without a rate, two currencies are neither equal nor unequal.
        equal = pair[0] == pair[1] if pair else fold(self.text) == fold(text or "")
        return equal == (self.operator == "=")


def parse_condition(text: str) -> Condition:
    """Read `FIELD OPERATOR VALUE`."""
    match = re.search("|".join(_SPELLINGS), text.translate(_NARROW))
    if not match:
        raise UsageError(f'the condition "{text}" has no operator. {_HOW}')
    field, wanted = text[: match.start()].strip(), text[match.end() :].strip()
    if not field or not wanted:
        raise UsageError(f'the condition "{text}" has no {"value" if field else "field"}. {_HOW}')
    if wanted.translate(_NARROW)[0] in "<>~" and match[0] == "=":
        raise UsageError(f'the condition "{text}" has an unknown operator. {_HOW}')
    condition = Condition(field, _SPELLINGS[match[0]], wanted, parse_value(wanted))
    if condition.operator not in _ORDERINGS or condition.value is not None:
        return condition
    if re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?|\.\d{1,30}", wanted):
        # What a site may mean as an identifier or as thousands, a user means as a plain number.
        return msgspec.structs.replace(condition, value=(float if "." in wanted else int)(wanted))
    raise UsageError(
        f'the condition "{text}" compares with "{wanted}", which is not clearly a number, a price '
        "or a date. Write it like 1200, 12.50 USD or 2024-03-01, or use ~ to match text."
    )


def sort_key(text: str | None, value: Value | None) -> tuple[int, str, Decimal]:
    """A total order: numbers, then money currency by currency, then dates, then text."""
    if value is None:
        return 3, fold(text or ""), Decimal(0)
    if isinstance(value, date):
        return 2, "", Decimal(value.toordinal())
    if isinstance(value, Money) and value.currency:
        return 1, value.currency, value.amount
    return 0, "", _amount(value)


def _comparable(found: Value | None, wanted: Value | None) -> tuple[Any, Any] | None:
    """The two values on one scale, or None if they have none in common."""
    if found is None or wanted is None:
        return None
    if isinstance(found, date):
        if isinstance(wanted, date):
            return found, wanted
        return (found.year, wanted) if isinstance(wanted, int) else None
    if isinstance(wanted, date):
        return (found, wanted.year) if isinstance(found, int) else None
    currencies = {v.currency for v in (found, wanted) if isinstance(v, Money) and v.currency}
    return (_amount(found), _amount(wanted)) if len(currencies) < 2 else None


def _amount(value: int | float | Money) -> Decimal:
    # Through str, so that the 19.99 of a condition equals the 19.99 of a price.
    return value.amount if isinstance(value, Money) else Decimal(str(value))
