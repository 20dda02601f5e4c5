"""Type a column as a whole, since one value often cannot show what its separators mean."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

from tsurube.html import fold
from tsurube.values.dates import read_days, scan_days, whole_day
from tsurube.values.money import Money, read_price, scan_prices, whole_price
from tsurube.values.numerals import NUMERAL, decimal_mark, narrow, read_numeral
from tsurube.words import vocabulary

Value = int | float | date | Money

# Room for a date with its weekday and time, or a price with its remarks. Longer texts are prose.
_MAX_VALUE_LENGTH = 64
# A longer run of digits with no separator is a bar code or a phone number, not a quantity.
_MAX_PLAIN_DIGITS = 9
_DIGIT = re.compile(r"\d")


def parse_column(texts: Sequence[str | None], name: str = "") -> list[Value | None]:
    """The value of each text of a column, or None where it stays text."""
    short = {
        text: narrow(text).strip()
        for text in texts
        if text and len(text) <= _MAX_VALUE_LENGTH and _DIGIT.search(text)
    }
    meaning = _meaning(name) if short else "text"
    if meaning == "text":
        return [None] * len(texts)
    filled = [text for text in texts if text and any(map(str.isalnum, text))]
    cells = list(short.values())
    for read in (_prices, _dates, _numbers):
        values = dict(zip(short, read(cells, meaning), strict=True))
        typed = sum(values.get(text) is not None for text in filled)
        # "Sold out" leaves a column of prices one, but "1984" doesn't make titles numbers.
        if typed and (meaning or read is not _numbers or 2 * typed > len(filled)):
            return [values.get(text) if text else None for text in texts]
    return [None] * len(texts)


def parse_value(text: str, name: str = "") -> Value | None:
    """The value of a text that stands alone."""
    return parse_column([text], name)[0]


def find_values(kind: Literal["money", "date", "number"], text: str) -> list[tuple[int, int]]:
    """Where values of a kind stand in a longer text, left to right."""
    if not _DIGIT.search(text):
        return []
    text = narrow(text)
    if kind == "number":
        return [match.span() for match in re.finditer(NUMERAL, text)]
    spans: list[tuple[int, int]] = []
    scan = scan_prices if kind == "money" else scan_days
    for start, end in sorted(found[:2] for found in scan(text)):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans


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
    prices = [whole_price(cell, expected=meaning == "price") for cell in cells]
    mark = decimal_mark(price.numeral for price in prices if price)
    return [read_price(price, mark) if price else None for price in prices]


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
        # Three digits after a comma are thousands nearly always; after a point, only among counts.
        assumed = "." if "," in numeral else "," if counted else None
        amount = read_numeral(numeral, mark or assumed)
        if amount is None:
            return None
        return sign * (float(amount) if "." in str(amount) else int(amount))

    return [read(*number) if number else None for number in signed]


def _whole_number(cell: str, meaning: str) -> tuple[int, str] | None:
    match = re.fullmatch(rf"[(\[]?([-+]|[c©] ?(?=\d{{4}}))?({NUMERAL}) ?(\D*?)[.)\]]*", cell)
    if not match or (match[1] and match[1] not in "-+" and meaning != "quantity"):
        return None
    if match[3] and fold(match[3]) not in vocabulary("values")["counter"]:
        return None
    return -1 if match[1] == "-" else 1, match[2]


def _is_identifier(numeral: str) -> bool:
    if numeral[0] == "0" and numeral[1:2] not in ("", ".", ","):
        return True
    return numeral.isdecimal() and len(numeral) > _MAX_PLAIN_DIGITS
