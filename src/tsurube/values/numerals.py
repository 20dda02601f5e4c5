"""Numerals: `1,234.56`, `1.234,56`, `1 234`, `1'234`, `1,23,456`, `1万2000` and `二〇二四`."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal

from tsurube.patterns import pattern

Mark = Literal[".", ","]

_MYRIADS = {"千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "천": 3, "만": 4, "억": 8}
_UNIT = f"[{''.join(_MYRIADS)}]"
# Every repeat is bounded, so that scanning a long run of digits stays linear. The first digit
# stands before the lookbehinds, which lets the engine skip to it.
NUMERAL = (
    r"\d(?<![\d']\d)(?<!\d[.,]\d)(?:"
    rf"[\d,.]{{0,8}}(?: (?={_UNIT}+ ?[円元원]))?{_UNIT}{{1,2}}"
    rf"(?:\d[\d,.]{{0,8}}{_UNIT}{{1,2}}){{0,2}}(?:\d,\d{{3}}|\d{{1,4}})?"
    r"|\d{0,2}(?:[ ']\d{3}){1,5}(?:[.,]\d{1,6})?"
    r"|\d{0,17}(?:[.,]\d{1,12}){0,5})(?![.,]?\d)"
)
_NUMERAL = pattern(NUMERAL)
_GROUPED = r"\d{1,3}(?:(?:\D\d{3})*|(?:,\d\d)*)\D\d{3}"
_KANJI_DIGITS = dict(zip("〇○零一二三四五六七八九壱弐参", "000123456789123", strict=True))
_KANJI_PLACES = {"十": 10, "拾": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}
_KANJI = "".join([*_KANJI_DIGITS, *_KANJI_PLACES])
# Only before these units are such kanji surely a numeral, and not part of a name or a word.
# "数千円" is no amount, nor is the end of "一、五〇〇円".
_KANJI_NUMERAL = (
    rf"(?<![\d{_KANJI}万億数何幾])(?<![{_KANJI}][,、，・.])"
    rf"[{_KANJI}][{_KANJI}万億]{{0,15}}(?=[年月日円])"
)
_ALIKE = bytes.maketrans(b"123456789", b"000000000")
# Marks of direction, zero-width characters and the soft hyphen.
_UNSEEN = (
    "\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff\xad"
)
# One character for one, so that a span in the narrowed text is a span in the original.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "￥￡￦￠−’٫٬\u00a0\u202f\u2009\u3000\n\t" + _UNSEEN, "¥£₩¢-'.,      " + " " * len(_UNSEEN)
)
_SEEN = str.maketrans("", "", _UNSEEN)


def numerals_in(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    return _NUMERAL.finditer(text, start)


def shape(text: str) -> bytes:
    """The text with its digits made alike. Texts of one shape are values, or not, together."""
    return text.encode(errors="replace").translate(_ALIKE)


def narrow(text: str) -> str:
    """The text with full-width characters and special spaces made plain."""
    return text if text.isascii() else text.translate(_NARROW)


def plain(text: str) -> str:
    """The form in which a whole value is read. Digits on two lines never become one number."""
    if "\n" in text:
        text = text.strip().replace("\n", " ; ")
    return (text if text.isascii() else _in_digits(narrow(text.translate(_SEEN)))).strip()


def _in_digits(text: str) -> str:
    """The text with the kanji numerals of its dates and prices written in digits."""
    if "年" not in text and "円" not in text:
        return text
    return re.sub(_KANJI_NUMERAL, lambda numeral: _read_kanji(numeral[0]), text)


def _read_kanji(numeral: str) -> str:
    """`二〇二四` and `二千二十四` are both `2024`, and `一万二千` is `1万2000`."""

    def below_a_myriad(part: re.Match[str]) -> str:
        terms = re.findall(r"(\d*)(\D?)", part[0])[:-1]
        return str(sum(int(n or 1) * _KANJI_PLACES.get(place, 1) for n, place in terms))

    return re.sub("[^万億]+", below_a_myriad, numeral.translate(str.maketrans(_KANJI_DIGITS)))


def decimal_mark(numerals: Iterable[str]) -> Mark | None:
    """The decimal mark of a column, if its numerals show one and agree on it."""
    marks = set()
    for numeral in numerals:
        mark = None if numeral.isdecimal() else _shown_mark(numeral)
        if mark and mark not in marks and read_numeral(numeral, mark) is not None:
            marks.add(mark)
    if len(marks) != 1:
        return None
    return "." if "." in marks else ","


def read_numeral(numeral: str, mark: str | None) -> Decimal | None:
    """A numeral's value. `mark` settles `1,234` and `1.234`, which have none without it."""
    if numeral.isdecimal():
        return Decimal(numeral)
    if numeral[-3:-2] == "." and numeral.replace(".", "", 1).isdecimal():
        return Decimal(numeral)  # Most amounts are as plain as 12.50.
    if not numeral.isascii() and any(unit in numeral for unit in _MYRIADS):
        return _read_myriads(numeral)
    mark = _shown_mark(numeral) or mark or (None if "." in numeral or "," in numeral else ".")
    if mark is None:
        return None
    whole, _, fraction = numeral.partition(mark)
    if fraction and not fraction.isdecimal():
        return None
    if not whole.isdecimal():
        if not re.fullmatch(_GROUPED, whole):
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
    for digits, units in re.findall(rf"([\d,.]+) ?({_UNIT}*)", numeral):
        part = read_numeral(digits, ".")
        if part is None:
            return None
        total += part * 10 ** sum(_MYRIADS[unit] for unit in units)
    return Decimal(int(total)) if total == int(total) else total
