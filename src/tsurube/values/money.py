"""Amounts as shops write them: `¥1,980`, `EUR 12,-`, `479€95`, `45¢` and `₹1.2 Cr`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

import msgspec

from tsurube.patterns import pattern
from tsurube.values import cldr
from tsurube.values.currencies import sign_at
from tsurube.values.numerals import numerals_in, read_numeral
from tsurube.words import vocabulary

# Where a lone point before three digits is known to be a decimal point, or may well be one.
_POINT_IS_DECIMAL = frozenset({"BHD", "GBP", "JOD", "KWD", "OMR"})
_POINT_IS_UNCLEAR = frozenset({"USD", "CAD", "AUD", "NZD", "SGD", "MXN", "TND", "LYD"})
# `M` is a million beside these. Elsewhere it may be a thousand (mil) or a billion (miliar).
_ENGLISH_LETTERS = {"k": 3, "m": 6, "mm": 6, "b": 9, "bn": 9, "billion": 9}
_ENGLISH_KEYS = frozenset({"$", "£", "USD", "GBP", "EUR", "CAD", "AUD", "NZD", "SGD", "HKD"})
_NO_CENTS = pattern(r"[.,:][-–]{1,2}(?! ?\d)")
_CENTS = pattern(r"(\d\d)(?![\d%]|[.,]\d)| (\d\d)$")
_SPACED_CENTS = pattern(r"[.,] (\d\d)$")
_WORD = pattern(r" ?(¢|[^\W\d_]+)\.?(?: (?:de |d'))?")
_RAISED_CENTS = pattern("[⁰¹²³⁴-⁹]{2}")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


class Money(msgspec.Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """An exact amount. `currency` is an ISO 4217 code, or None where the page doesn't say."""

    amount: Decimal
    currency: str | None
    up_to: Decimal | None = None
    """The top of a range, of which `amount` is the bottom."""


class Price(msgspec.Struct, frozen=True):
    """An amount as written, before its column has settled the separators and the shared signs."""

    numeral: str
    currency: str | None
    """A currency key."""
    negative: bool = False
    bracketed: bool = False
    power: int | None = 0
    """Of ten: -2 for cents, 6 for millions, and None after a word that may mean either of two."""
    cents: str = ""
    """The cents that stand apart, as in `479€95`."""
    up_to: "Price | None" = None


def scan_prices(text: str, *, priced: bool = False) -> Iterator[tuple[int, int, Price]]:
    """Each numeral that has a currency beside it, with its span."""
    taken = 0
    for found in numerals_in(text):
        if found.start() >= taken and (amount := _amount_at(text, found, taken, priced)):
            taken = amount[1]
            yield amount


def _amount_at(
    text: str, found: re.Match[str], taken: int, priced: bool
) -> tuple[int, int, Price] | None:
    (start, end), numeral, cents = found.span(), found[0], ""
    if numeral.isdecimal() and _has_leading_point(text, start):
        start, numeral = start - 1, f"0.{numeral}"
    if dash := _NO_CENTS.match(text, end):
        end = dash.end()
    elif priced and (spaced := _SPACED_CENTS.match(text, end)):
        end, cents = spaced.end(), spaced[1]
    elif raised := _RAISED_CENTS.match(text, end):
        end, cents = raised.end(), raised[0].translate(_RAISED)
    less = text.endswith("-", 0, start)
    edge = len(text[: start - less].rstrip(" "))
    before, key = sign_at(text, edge, forwards=False, priced=priced)
    if edge - before < taken:
        before, key = 0, None
    word = _WORD.match(text, end)
    if word and (minor := _minor_units(priced).get(word[1].lower())) is not None and not before:
        return start, word.end(1), Price(numeral, minor or None, power=-2)
    scale = word[1].lower() if word and word[1].lower() in _magnitudes() else ""
    end = word.end() if word and scale else end
    gap = len(text) - end - len(text[end:].lstrip(" "))
    after, other = sign_at(text, end + gap, forwards=True, priced=priced and not before)
    stop = end + gap + after
    if before:
        start = edge - before
        # In "$12 CAD" the last sign is the more exact, unless it begins the next amount.
        exact = text[end + gap : stop] in (other, "円")
        if after and exact and not text[stop : stop + 2].lstrip()[:1].isdecimal():
            end, key = stop, other
    elif after:
        end, key, less = stop, other, False
        if not scale and (apart := _cents_after(text, stop, numeral, attached=not gap)):
            end, cents = apart.end(), apart[1] or apart[2]
        elif text[stop : stop + 1].isdecimal():
            return None
    else:
        return None
    minus = text.endswith("-", taken, start) and not text[max(start - 2, 0) : start - 1].strip()
    minus = minus and not (taken and not text[taken : start - 1].strip())
    return (
        start - minus,
        end,
        Price(numeral, key, minus or less, False, power_of(scale, key), cents),
    )


def _has_leading_point(text: str, start: int) -> bool:
    """As in `$.35`. The point in `Rs.35`, and in `₹.35` after it, ends an abbreviation."""
    before = text[max(start - 2, 0) : start - 1]
    return text.endswith(".", 0, start) and not before.isalnum() and before not in (".", "₹", "₨")


def _cents_after(text: str, stop: int, numeral: str, *, attached: bool) -> re.Match[str] | None:
    """Cents after the sign, as in `479€95`. In `1914 $25` the sign begins an amount."""
    cents = _CENTS.match(text, stop)
    has_decimals = numeral[-3:-2] in (".", ",")
    return cents if cents and not has_decimals and (attached or cents[2]) else None


def power_of(word: str, key: str | None) -> int | None:
    """The power of ten that a word of magnitude stands for. None if that is not sure."""
    if not word:
        return 0
    if word == "k" or (word in _ENGLISH_LETTERS and key in _ENGLISH_KEYS):
        return _ENGLISH_LETTERS[word]
    return _magnitudes()[word]


def amount_of(price: Price, mark: str | None, currency: str | None) -> Decimal | None:
    """A price's amount, given its column's decimal mark if that is known."""
    numeral = price.numeral
    if price.power is None:
        return None
    if price.cents:
        whole = read_numeral(numeral, "," if "." in numeral else ".")
        amount = None if whole is None or whole % 1 else whole + Decimal(f"0.{price.cents}")
    elif mark or price.power > 0:
        amount = read_numeral(numeral, mark)
    else:
        amount = read_numeral(numeral, _usual_mark(numeral, currency))
    if amount is None:
        return None
    if price.power:
        amount = amount.scaleb(price.power)
        amount = Decimal(int(amount)) if price.power > 0 and amount == int(amount) else amount
    return -amount if price.negative or price.bracketed else amount


def _usual_mark(numeral: str, currency: str | None) -> str | None:
    """Prices seldom have three decimals, so a lone separator groups thousands."""
    if "." not in numeral:
        return None if currency in ("TND", "LYD") else "."
    if currency in _POINT_IS_UNCLEAR:
        return None
    return "." if currency in _POINT_IS_DECIMAL else ","


@cache
def _magnitudes() -> dict[str, int | None]:
    """Short forms clash with other words, so they only keep an amount from being read too low."""
    powers = {
        word: power if power and len(word) > 3 else None
        for word, power in cldr.money().magnitudes.items()
        if word.isalpha()
    }
    for meaning, words in vocabulary("values").items():
        if meaning.startswith("magnitude "):
            powers |= dict.fromkeys(words.words, int(meaning.removeprefix("magnitude ")))
    return powers


@cache
def _minor_units(priced: bool) -> dict[str, str]:
    """The currency key of each word for a hundredth, or "" if it is any currency's."""
    words = vocabulary("values")
    units = dict.fromkeys(words["cent"].words, "") | dict.fromkeys(words["penny"].words, "£")
    return units | {"p": "£", "c": "", "ct": ""} if priced else units
