"""Plain numbers: `1925`, `-4.5`, `c1925`, `昭和45年` and `1,234 views`."""

from collections.abc import Sequence

import msgspec

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.values.dates import era_year
from tsurube.values.locale import Locale
from tsurube.values.numerals import Mark, numerals_in, read_numeral
from tsurube.words import vocabulary

# A longer run of digits with no separator is a bar code or a phone number, not a quantity.
_MAX_PLAIN_DIGITS = 9
_BEFORE = pattern(r"[(\[]?(?:([-+])|([c©]) ?(?=\d{4}))?(\.)?(?=\d)")


class Number(msgspec.Struct, frozen=True, gc=False):
    """A number as written, before its column has settled what the separators mean."""

    numeral: str
    sign: int = 1
    counts: bool = False
    """It counts things, as in `1,234 views`, and so is whole."""


def whole_number(text: str, *, quantity: bool) -> Number | None:
    """The number that a text states. Only in a column of a `quantity` is `c1925` a year."""
    if text.isdecimal():
        return Number(text)
    if year := era_year(text):
        return Number(str(year))
    before = _BEFORE.match(text)
    found = before and next(numerals_in(text, before.end()), None)
    if not before or not found or found.start() > before.end() or (before[2] and not quantity):
        return None
    counter = fold(text[found.end() :].rstrip(".)]"))
    if counter and counter not in vocabulary("values")["counter"]:
        return None
    if before[3] and not found[0].isdecimal():
        return None
    numeral = f"0.{found[0]}" if before[3] else found[0]
    return Number(numeral, -1 if before[1] == "-" else 1, counter not in ("", "%"))


def is_identifier(number: Number) -> bool:
    numeral = number.numeral
    if numeral[0] == "0" and numeral[1:2] not in ("", ".", ","):
        return True
    return numeral.isdecimal() and len(numeral) > _MAX_PLAIN_DIGITS


def read_numbers(
    numbers: Sequence[Number | None], mark: Mark | None, locale: Locale
) -> list[int | float | None]:
    """A column's numbers, given its decimal mark if that is known."""
    any_whole = any(number and number.numeral.isdecimal() for number in numbers)

    def read(number: Number) -> int | float | None:
        if number.numeral.isdecimal():
            return number.sign * int(number.numeral)
        amount = read_numeral(number.numeral, mark)
        if amount is None and not mark:
            amount = read_numeral(number.numeral, _likely_mark(number, any_whole, locale))
        if amount is None:
            return None
        return number.sign * (float(amount) if "." in str(amount) else int(amount))

    return [read(number) if number else None for number in numbers]


def _likely_mark(number: Number, any_whole: bool, locale: Locale) -> str | None:
    """The decimal mark for `1,234` or `1.234`, in a column that shows none."""
    as_thousands = "." if "," in number.numeral else ","
    if number.counts or locale.decimal == as_thousands:
        return as_thousands
    if locale.decimal:
        # The language says that it is a fraction, but whole numbers beside it say that it isn't.
        return None if any_whole else locale.decimal
    # Three digits after a comma are thousands nearly always; after a point, only among counts.
    return as_thousands if any_whole or "," in number.numeral else None
