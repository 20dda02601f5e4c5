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
from tsurube.patterns import pattern
from tsurube.values import Money, Value, currencies_in, parse_value, time_of_day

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
_CODE, _SHORTEST_CODE = pattern(r"\d[\d-]+[\dxX]"), 10
_SECONDS_A_DAY = 86_400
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
            found = fold(self.text) in fold(text or "") or self._code_in(text, whole=False)
            return found == (self.operator == "~")
        scale = self._on_one_scale(value)
        if self.operator in _ORDERINGS:
            # A range of prices passes if any price in it does.
            compare = _ORDERINGS[self.operator]
            return scale is not None and any(compare(end, scale[2]) for end in scale[:2])
        if scale is None and isinstance(value, Money) and isinstance(self.value, Money):
            return False  # Without a rate, two currencies are neither equal nor unequal.
        if scale:
            equal = scale[0] <= scale[2] <= scale[1]
        else:
            equal = fold(self.text) == fold(text or "") or self._code_in(text, whole=True)
            equal = equal or (isinstance(value, date) and value.isoformat()[:7] == self.text)
        return bool(equal) == (self.operator == "=")

    def compares(self, value: Value | None) -> bool:
        """Whether a value is on the same scale as the condition's."""
        return self._on_one_scale(value) is not None

    def _code_in(self, text: str | None, *, whole: bool) -> bool:
        """An ISBN is the same with its hyphens and without."""
        wanted = _CODE.fullmatch(self.text) and self.text.replace("-", "").lower()
        if not (wanted and text and len(wanted) >= _SHORTEST_CODE):
            return False
        shown = re.sub(r"(?<=\d)[- ‐](?=[\dx])", "", fold(text))
        return wanted in (re.findall(r"\d+x?", shown) if whole else shown)

    def _on_one_scale(self, found: Value | None) -> tuple[Any, Any, Any] | None:
        """The least and the most that a value stands for, and the condition's, if they compare."""
        wanted = self.value
        if found is None or wanted is None:
            return None
        if isinstance(found, date):
            if isinstance(wanted, date):
                return found, found, wanted
            return (found.year, found.year, wanted) if isinstance(wanted, int) else None
        if isinstance(wanted, date):
            return (found, found, wanted.year) if isinstance(found, int) else None
        if not isinstance(found, Money):
            return _amount(found), _amount(found), _amount(wanted)
        if isinstance(wanted, Money) and found.currency and not self.is_in(found.currency):
            return None
        return found.amount, found.up_to or found.amount, _amount(wanted)

    def is_in(self, currency: str) -> bool:
        """Whether the condition's amount can be in a currency. `20` can be in any."""
        if not isinstance(self.value, Money) or self.value.currency == currency:
            return True
        return currency in currencies_in(self.text) and not re.search("[A-Z]{3}", self.text)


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
    value = parse_value(wanted)
    is_range = isinstance(value, Money) and value.up_to
    condition = Condition(field, _SPELLINGS[match[0]], wanted, None if is_range else value)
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
        return 2, "", Decimal(value.toordinal() * _SECONDS_A_DAY + time_of_day(text or ""))
    if isinstance(value, Money) and value.currency:
        return 1, value.currency, value.amount
    return 0, "", _amount(value)


def _amount(value: int | float | Money) -> Decimal:
    # Through str, so that the 19.99 of a condition equals the 19.99 of a price.
    return value.amount if isinstance(value, Money) else Decimal(str(value))
