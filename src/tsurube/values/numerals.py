"""Numerals: `1,234.56`, `1.234,56`, `1 234`, `1'234`, `1,23,456` and `1万2000`."""

import re
from collections.abc import Iterable
from decimal import Decimal

_MYRIADS = {"千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "천": 3, "만": 4, "억": 8}
_UNIT = f"[{''.join(_MYRIADS)}]"
# Every repeat is bounded, so that scanning a long run of digits stays linear. The first digit
# stands before the lookbehinds, which lets the engine skip to it.
NUMERAL = (
    r"\d(?<![\d']\d)(?<!\d[.,]\d)(?:"
    rf"[\d,.]{{0,8}}{_UNIT}{{1,2}}(?:\d[\d,.]{{0,8}}{_UNIT}{{1,2}}){{0,2}}(?:\d,\d{{3}}|\d{{1,4}})?"
    r"|\d{0,2}(?:[ ']\d{3}){1,5}(?:[.,]\d{1,6})?"
    r"|\d{0,17}(?:[.,]\d{1,12}){0,5})(?![.,]?\d)"
)
numerals_in = re.compile(NUMERAL).finditer
_GROUPED = re.compile(r"\d{1,3}(?:(?:\D\d{3})*|(?:,\d\d)*)\D\d{3}")
# One character for one, so that a span in the narrowed text is a span in the original.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "￥￡￦−’\u00a0\u202f\u2009\u3000\n\t", "¥£₩-'      "
)


def narrow(text: str) -> str:
    """The text with full-width characters and special spaces made plain."""
    return text if text.isascii() else text.translate(_NARROW)


def decimal_mark(numerals: Iterable[str]) -> str | None:
    """The decimal mark of a column, if its numerals show one and agree on it."""
    marks = {_shown_mark(numeral) for numeral in numerals if not numeral.isdecimal()} - {None}
    return marks.pop() if len(marks) == 1 else None


def read_numeral(numeral: str, mark: str | None) -> Decimal | None:
    """A numeral's value. `mark` settles `1,234` and `1.234`, which have none without it."""
    if numeral.isdecimal():
        return Decimal(numeral)
    if not numeral.isascii() and any(unit in numeral for unit in _MYRIADS):
        return _read_myriads(numeral)
    mark = _shown_mark(numeral) or mark or (None if "." in numeral or "," in numeral else ".")
    if mark is None:
        return None
    whole, _, fraction = numeral.partition(mark)
    if fraction and not fraction.isdecimal():
        return None
    if not whole.isdecimal():
        if not _GROUPED.fullmatch(whole):
            return None
        whole = "".join(filter(str.isdecimal, whole))
    return Decimal(f"{whole}.{fraction}" if fraction else whole)


def _shown_mark(numeral: str) -> str | None:
    at = max(numeral.rfind("."), numeral.rfind(","))
    if at < 0:
        return None
    mark, before, after = numeral[at], numeral[:at], numeral[at + 1 :]
    if mark in before:
        return "," if mark == "." else "."
    could_group = len(after) == 3 and len(before) <= 3 and not before.startswith("0")
    return None if could_group or not after.isdecimal() else mark


def _read_myriads(numeral: str) -> Decimal | None:
    total = Decimal(0)
    for digits, units in re.findall(rf"([\d,.]+)({_UNIT}*)", numeral):
        part = read_numeral(digits, ".")
        if part is None:
            return None
        total += part * 10 ** sum(_MYRIADS[unit] for unit in units)
    return Decimal(int(total)) if total == int(total) else total
