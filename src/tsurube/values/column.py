"""Type a column as a whole, since one value often cannot show what its separators mean.

What one page has shown is kept in a `ColumnType`, which goes with the site's rule to the next page
and into the site file. What it leaves open is taken from the page's `Locale`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Literal

import msgspec
from msgspec.structs import replace

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.values.currencies import SHARED, currency_in, meant_by
from tsurube.values.dates import read_days, scan_days, short_day, whole_day
from tsurube.values.locale import Locale, Order
from tsurube.values.money import Money, Price, amount_of, scan_prices
from tsurube.values.numbers import is_identifier, read_numbers, whole_number
from tsurube.values.numerals import Mark, decimal_mark, narrow, numerals_in, plain, shape
from tsurube.values.prices import PRICE, is_free, price_in, role_in
from tsurube.words import vocabulary

Value = int | float | date | Money
Kind = Literal["text", "number", "money", "date"]

# Room for a date with its weekday and time, or a price with its remarks. Longer texts are prose.
_MAX_VALUE_LENGTH = 80
# A text with more words that is no value is a line of details, whatever figures it has.
_MOST_WORDS = 6
# So many different texts, mostly with no digit, show that a column is one of words.
_ENOUGH_WORDS = 4
# If none of this many texts with digits is a value of some kind, the column is not of that kind.
_TRIED = 6
_ONE_NUMERAL = pattern(
    r"(\D*)(\d{1,3}(?: \d{3}){1,5}(?:[.,]\d{1,6})?|\d{1,18}(?:[.,]\d{1,12}){0,5})(\D*)"
)
_YEAR_AND_MORE = pattern(r"(?:1[89]|20)\d\d\.\d{1,4}")
# "Total in EUR", "Total (£)".
_UNIT_OF_A_HEADING = pattern(r"(?:\b(?:in|en|em) |[(（\[])([A-Z]{3}|\W|円)[)）\]]?$")
_ANY_NUMERAL = "10"
_DIGIT = pattern(r"\d")
_DIGIT_OR_UNIT = pattern(r"[\d年円]")


class ColumnType(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a site writes a column's values. A part that is None is not settled yet."""

    kind: Kind
    decimal: Mark | None = None
    order: Order | None = None
    currency: str | None = None
    """What a bare number, or a sign that several countries share, is in."""

    def __post_init__(self) -> None:
        if self.currency is not None and not re.fullmatch("[A-Z]{3}", self.currency):
            raise ValueError(f'the currency "{self.currency}" is no code such as "CAD"')


_TEXT = ColumnType("text")


class _Column(msgspec.Struct, frozen=True):
    """A column's different texts in their plain form, and what is known about them."""

    cells: list[str]
    name: str
    heading: str
    meaning: str
    settled: bool
    locale: Locale


Typed = tuple[ColumnType, Sequence[Value | None]]


def type_column(
    texts: Sequence[str | None],
    name: str = "",
    known: ColumnType | None = None,
    locale: Locale | None = None,
    heading: str = "",
) -> tuple[ColumnType | None, list[Value | None]]:
    """A column's type, and the value of each text or None where it stays text.

    Every part that `known` states is obeyed, and only the others are filled in. The type is None
    while the texts show nothing, as on a page of goods that are all "Sold out".
    """
    meaning = _meaning(name)
    if (known.kind if known else meaning) == "text":
        return known or _TEXT, [None] * len(texts)
    different = [text for text in dict.fromkeys(texts) if text]
    short = [text for text in different if len(text) <= _MAX_VALUE_LENGTH]
    if not known and meaning != "price" and not any(map(_DIGIT_OR_UNIT.search, short)):
        is_text = len(different) >= _ENOUGH_WORDS and not meaning
        return _TEXT if is_text else None, [None] * len(texts)
    locale = locale or Locale()
    column = None
    for kind in [known.kind] if known else _possible_kinds(short, meaning, locale):
        column = column or _Column(
            [*map(plain, short)], name, heading, meaning, bool(known), locale
        )
        if found := _READERS[kind](column, known or ColumnType(kind)):
            by_text: dict[str | None, Value | None] = dict(zip(short, found[1], strict=True))
            values = list(map(by_text.get, texts))
            # "Sold out" leaves a column of prices one, but "1984" doesn't make titles numbers.
            if known or meaning or found[0].kind != "number" or _is_mostly_typed(texts, values):
                return found[0], values
    wordy = sum(map(_is_wordy, different))
    is_text = not meaning and wordy >= _ENOUGH_WORDS and wordy * 2 > len(different)
    return known or (_TEXT if is_text else None), [None] * len(texts)


def _is_wordy(text: str) -> bool:
    is_long = len(text) > _MAX_VALUE_LENGTH or text.count(" ") >= _MOST_WORDS
    return is_long or not _DIGIT.search(text)


def _possible_kinds(texts: list[str], meaning: str, locale: Locale) -> Iterator[Kind]:
    """The kinds that a few of a column's texts could be of, which saves trying each on them all."""
    numbered = list(map(plain, islice(filter(_DIGIT_OR_UNIT.search, texts), _TRIED)))
    is_named = meaning in ("price", "date") or len(numbered) < _TRIED
    if is_named or any(_price(cell, False, None) for cell in numbered):
        yield "money"
    if is_named or any(whole_day(cell, locale, dated=False) for cell in numbered):
        yield "date"
    if is_named or any(whole_number(cell, quantity=True) for cell in numbered):
        yield "number"


def parse_column(texts: Sequence[str | None], name: str = "") -> list[Value | None]:
    """The value of each text of a column of which nothing else is known."""
    return type_column(texts, name)[1]


def parse_value(text: str, name: str = "") -> Value | None:
    """The value of a text that stands alone."""
    return type_column([text], name)[1][0]


def find_values(kind: Literal["money", "date", "number"], text: str) -> list[tuple[int, int]]:
    """Where values of a kind stand in a longer text, left to right."""
    if not _DIGIT.search(text):
        return []
    text = narrow(text)
    if kind == "number":
        return [match.span() for match in numerals_in(text)]
    if kind == "date":
        return _spans(scan_days(text))
    if len(text) > _MAX_VALUE_LENGTH:
        return _spans(scan_prices(text))
    return list(_amount_spans(shape(text)))


@lru_cache(512)
def _amount_spans(alike: bytes) -> tuple[tuple[int, int], ...]:
    return tuple(_spans(scan_prices(alike.decode())))


def _spans(scanned: Iterable[tuple[int, int, object]]) -> list[tuple[int, int]]:
    """The spans in order, less any that begins inside the one before."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found[:2] for found in scanned):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans


def _is_mostly_typed(texts: Sequence[str | None], column: list[Value | None]) -> bool:
    left = [text for text, value in zip(texts, column, strict=True) if value is None]
    return len(texts) - len(left) > sum(any(map(str.isalpha, text)) for text in left if text)


@lru_cache(1024)
def _meaning(name: str) -> str:
    """What a column's name says that it holds: `text`, `price`, `date`, `quantity` or nothing."""
    words = vocabulary("values")
    folded = fold(name.replace("_", " "))
    # The last word is the head: "order no" and "商品番号" are identifiers, "no of pages" is not.
    heads = [
        (end, end - start, meaning)
        for meaning in ("text", "price", "date", "quantity")
        for start, end in words[f"{meaning} column"].spans(folded)
    ]
    if heads:
        return max(heads)[2]
    unit = _UNIT_OF_A_HEADING.search(name)
    return "price" if unit and currency_in(narrow(unit[1])) else ""


def _money(column: _Column, known: ColumnType) -> Typed | None:
    # Under "Price (thousands)" the cells are numbers, but not the amounts.
    heading = column.heading or column.name
    if not column.settled and vocabulary("values")["scale"].find(fold(heading)):
        return None
    priced = column.settled or column.meaning == "price"
    role = None if column.name == PRICE else _role(column.name)
    prices = [_price(cell, priced, role) for cell in column.cells]
    found = [price for price in prices if price]
    if not priced and len(prices) < len(found) * 2 < len(prices) * 2:
        # Most cells are amounts, so the rest are read as they will be on the next page.
        return _money(replace(column, settled=True), known)
    # Brackets mean minus beside amounts without them, and else are unclear.
    if found and all(price.bracketed for price in found):
        return None
    if not found and not (priced and any(map(is_free, column.cells))):
        return None
    if not known.decimal and (mark := decimal_mark(price.numeral for price in found)):
        known = replace(known, decimal=mark)
    keys = {price.currency for price in found}
    if not known.currency and (currency := _currency(column, keys)):
        known = replace(known, currency=currency)
    codes = {key: _code(key, known.currency, column.locale) for key in keys}
    if len(signed := {code for key, code in codes.items() if key}) == 1 and not known.currency:
        codes[None] = signed.pop()
    values = [
        _read_price(price, known.decimal, codes[price.currency], column.locale) if price else None
        for price in prices
    ]
    for at, cell in enumerate(column.cells):
        if not prices[at] and is_free(cell):
            values[at] = Money(Decimal(0), codes.get(None, known.currency))
    return known, values


@lru_cache(256)
def _role(name: str) -> str | None:
    return role_in(name)


def _price(cell: str, priced: bool, role: str | None) -> Price | None:
    """Most cells have one plain numeral, and are read as the last one with the same words was."""
    parts = _ONE_NUMERAL.fullmatch(cell)
    if not parts:
        return price_in(cell, priced=priced, role=role) if _DIGIT.search(cell) else None
    before, numeral, after = parts.groups()
    alike = _price_between(before, after, priced, role)
    if alike is None:
        return None
    if alike == Price(_ANY_NUMERAL, alike.currency):
        return Price(numeral, alike.currency)
    return price_in(cell, priced=priced, role=role)


@lru_cache(512)
def _price_between(before: str, after: str, priced: bool, role: str | None) -> Price | None:
    return price_in(before + _ANY_NUMERAL + after, priced=priced, role=role)


def _currency(column: _Column, keys: set[str | None]) -> str | None:
    """What a column's bare numbers and shared signs are in, as its heading or its page says."""
    heading = column.heading or column.name
    headed = None if heading.lower() == PRICE else currency_in(narrow(heading))
    shared = {key for key in (*keys, headed) if key in SHARED}
    if headed and headed not in SHARED:
        return headed
    if len(shared) == 1:
        return column.locale.currency_for(shared.pop() or "")
    if keys == {None} and len(stated := column.locale.stated_currencies) == 1:
        return min(stated)
    return None


def _code(key: str | None, settled: str | None, locale: Locale) -> str | None:
    if key is None or (key in SHARED and settled in meant_by(key)):
        return settled
    return locale.currency_for(key) if key in SHARED else key


def _read_price(price: Price, mark: str | None, code: str | None, locale: Locale) -> Money | None:
    amount = amount_of(price, mark, code)
    if amount is None and not mark:
        amount = amount_of(price, mark := locale.decimal, code)
    if amount is None or not price.up_to:
        return None if amount is None else Money(amount, code)
    top = amount_of(price.up_to, mark, code)
    if top is None or top < amount or price.up_to.currency != price.currency:
        return None
    return Money(amount, code, top if top > amount else None)


def _dates(column: _Column, known: ColumnType) -> Typed | None:
    dated = column.settled or column.meaning == "date"
    days = [whole_day(cell, column.locale, dated=dated) for cell in column.cells]
    order, dates = read_days(days, known.order, column.locale)
    if dated and not order and None in days:
        order = _order_of_short_dates(column)
    if order and None in days:
        dates = [
            day or short_day(cell, order) for day, cell in zip(dates, column.cells, strict=True)
        ]
    if not any(days) and not any(dates):
        return None
    return known if order == known.order else replace(known, order=order), dates


def _order_of_short_dates(column: _Column) -> Order | None:
    short = [cell for cell in column.cells if short_day(cell, "dmy") or short_day(cell, "mdy")]
    if not short:
        return None
    # Only a habit of putting the day first is relied on: `en-US` is every template's default.
    is_usual = column.locale.usual_order == "dmy" and all(short_day(c, "dmy") for c in short)
    return column.locale.shown_order or ("dmy" if is_usual else None)


def _numbers(column: _Column, known: ColumnType) -> Typed | None:
    quantity = column.meaning in ("quantity", "date")
    numbers = [whole_number(cell, quantity=quantity) for cell in column.cells]
    # 2024.10 is October, and 1969.57 a museum's 57th piece of that year. Neither is a fraction.
    dotted = [number for number in numbers if number and not number.numeral.isdecimal()]
    is_by_year = all(_YEAR_AND_MORE.fullmatch(n.numeral) for n in dotted)
    if column.meaning == "date" or (is_by_year and not known.decimal):
        numbers = [number if number and number.numeral.isdecimal() else None for number in numbers]
    found = [number for number in numbers if number]
    if not found:
        return None
    if not column.settled and any(map(is_identifier, found)):
        return _TEXT, [None] * len(numbers)
    if not known.decimal and (mark := decimal_mark(number.numeral for number in found)):
        known = replace(known, decimal=mark)
    return known, read_numbers(numbers, known.decimal, column.locale)


_READERS: dict[Kind, Callable[[_Column, ColumnType], Typed | None]] = {
    "money": _money,
    "date": _dates,
    "number": _numbers,
}
