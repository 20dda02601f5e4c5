"""Type a column as a whole, since one value often cannot show what its separators mean."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Literal

from tsurube.html import fold
from tsurube.values.dates import era_year, read_days, scan_days, whole_day
from tsurube.values.money import Money, Price, read_prices, scan_prices, whole_price
from tsurube.values.numerals import (
    decimal_mark,
    in_digits,
    narrow,
    numerals_in,
    read_numeral,
    shape,
)
from tsurube.words import vocabulary

Value = int | float | date | Money

# Room for a date with its weekday and time, or a price with its remarks. Longer texts are prose.
_MAX_VALUE_LENGTH = 64
# A longer run of digits with no separator is a bar code or a phone number, not a quantity.
_MAX_PLAIN_DIGITS = 9
_DIGIT = re.compile(r"\d")
_DIGIT_OR_UNIT = re.compile(r"[\d年円]")
# Shorter words may be a time zone, a currency code or an ordinal's ending.
_LONG_WORD = re.compile("[a-z]{5,}")
_BEFORE_A_NUMBER = re.compile(r"[(\[]?(?:([-+])|([c©]) ?(?=\d{4}))?(?=\d)")


def parse_column(texts: Sequence[str | None], name: str = "") -> list[Value | None]:
    """The value of each text of a column, or None where it stays text."""
    short = [
        text
        for text in dict.fromkeys(texts)
        if text and len(text) <= _MAX_VALUE_LENGTH and _DIGIT_OR_UNIT.search(text)
    ]
    meaning = _meaning(name) if short else "text"
    if meaning == "text":
        return [None] * len(texts)
    if meaning != "price":
        short = list(filterfalse(_is_prose, short))
    cells = [(text if text.isascii() else in_digits(narrow(text))).strip() for text in short]
    for read in (_prices, _dates, _numbers) if cells else ():
        found = read(cells, meaning)
        if found.count(None) < len(found):
            values: dict[str | None, Value | None] = dict(zip(short, found, strict=True))
            column = list(map(values.get, texts))
            # "Sold out" leaves a column of prices one, but "1984" doesn't make titles numbers.
            if meaning or read is not _numbers or _is_mostly_typed(texts, column):
                return column
    return [None] * len(texts)


def _is_prose(text: str) -> bool:
    """A quick test that most plain text meets. A remark in brackets may say anything."""
    words = _LONG_WORD.findall(text.lower())
    return bool(words) and "(" not in narrow(text) and not _long_words().issuperset(words)


@cache
def _long_words() -> frozenset[str]:
    known = (word for words in vocabulary("values").values() for word in words.words)
    return frozenset(_LONG_WORD.findall(" ".join(known)))


def _is_mostly_typed(texts: Sequence[str | None], column: list[Value | None]) -> bool:
    left = [text for text, value in zip(texts, column, strict=True) if value is None]
    return len(texts) - len(left) > sum(any(map(str.isalnum, text)) for text in left if text)


def parse_value(text: str, name: str = "") -> Value | None:
    """The value of a text that stands alone."""
    return parse_column([text], name)[0]


def find_values(kind: Literal["money", "date", "number"], text: str) -> list[tuple[int, int]]:
    """Where values of a kind stand in a longer text, left to right."""
    if not _DIGIT.search(text):
        return []
    text = narrow(text)
    if kind == "number":
        return [match.span() for match in numerals_in(text)]
    spans: list[tuple[int, int]] = []
    scan = scan_prices if kind == "money" else scan_days
    for start, end in sorted(found[:2] for found in scan(text)):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans


@lru_cache(1024)
def _meaning(name: str) -> str:
    """What a column's name says that it holds: `text`, `price`, `quantity` or nothing."""
    words = vocabulary("values")
    folded = fold(name.replace("_", " "))
    # The last word is the head: "order no" and "商品番号" are identifiers, "no of pages" is not.
    heads = [
        (end, end - start, meaning)
        for meaning in ("text", "price", "quantity")
        for start, end in words[f"{meaning} column"].spans(folded)
    ]
    return max(heads)[2] if heads else ""


def _prices(cells: list[str], meaning: str) -> Sequence[Value | None]:
    prices: list[Price | None] = []
    unpriced = set()
    for cell in cells:
        key = shape(cell)
        prices.append(None if key in unpriced else whole_price(cell, expected=meaning == "price"))
        if not prices[-1]:
            unpriced.add(key)
    return read_prices(prices)


def _dates(cells: list[str], meaning: str) -> Sequence[Value | None]:
    return read_days(map(whole_day, cells))


def _numbers(cells: list[str], meaning: str) -> Sequence[Value | None]:
    signed = [_whole_number(cell, meaning) for cell in cells]
    numerals = [number[1] for number in signed if number]
    if any(map(_is_identifier, numerals)):
        return [None] * len(cells)
    mark = decimal_mark(numerals)
    counted = any(numeral.isdecimal() for numeral in numerals)

    def read(sign: int, numeral: str) -> Value | None:
        if numeral.isdecimal():
            return sign * int(numeral)
        # Three digits after a comma are thousands nearly always; after a point, only among counts.
        assumed = "." if "," in numeral else "," if counted else None
        amount = read_numeral(numeral, mark or assumed)
        if amount is None:
            return None
        return sign * (float(amount) if "." in str(amount) else int(amount))

    return [read(*number) if number else None for number in signed]


def _whole_number(cell: str, meaning: str) -> tuple[int, str] | None:
    if cell.isdecimal():
        return 1, cell
    if year := era_year(cell):
        return 1, str(year)
    before = _BEFORE_A_NUMBER.match(cell)
    numeral = before and next(numerals_in(cell, before.end()), None)
    if not before or not numeral or numeral.start() > before.end():
        return None
    counter = cell[numeral.end() :].rstrip(".)]")
    if counter.strip() and fold(counter) not in vocabulary("values")["counter"]:
        return None
    return (
        None if before[2] and meaning != "quantity" else (-1 if before[1] == "-" else 1, numeral[0])
    )


def _is_identifier(numeral: str) -> bool:
    if numeral[0] == "0" and numeral[1:2] not in ("", ".", ","):
        return True
    return numeral.isdecimal() and len(numeral) > _MAX_PLAIN_DIGITS
