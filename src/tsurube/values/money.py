"""Prices as shops write them: `¥1,980（税込）`, `EUR 12,-`, `from $5`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache

import msgspec

from tsurube.html import fold
from tsurube.values.numerals import decimal_mark, numerals_in, read_numeral
from tsurube.words import vocabulary

# Matched in capitals only, since "try 5" is no price. PHP is left out for the sake of "PHP 8".
_CODES = """AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR
    ISK JOD JPY KES KRW KWD KZT MXN MYR NGN NOK NZD OMR PEN PKR PLN QAR RON RSD RUB SAR SEK SGD THB
    TND TRY TWD UAH USD VND ZAR""".split()  # noqa: SIM905
# Where a lone separator before three digits is known to be a decimal point, or known not to be.
_POINT_IS_DECIMAL = frozenset({"BHD", "GBP", "JOD", "KWD", "OMR"})
_POINT_IS_UNCLEAR = frozenset({"USD", "TND"})
_NO_CENTS = re.compile(r"[.,][-–]{1,2}")
_IN_BRACKETS = r"\([^()]*\)"
_MULTIPLIER = r"[kKmM]\b| ?[mb]illion"


class Money(msgspec.Struct, frozen=True):
    """An exact amount. `currency` is an ISO 4217 code, or None where the page doesn't say."""

    amount: Decimal
    currency: str | None


class Price(msgspec.Struct, frozen=True):
    """A price as written, before its column has settled what the separators mean."""

    numeral: str
    currency: str | None
    negative: bool = False
    bracketed: bool = False


def scan_prices(text: str) -> Iterator[tuple[int, int, Price]]:
    """Each numeral that has a currency beside it, with its span."""
    taken = 0
    for numeral in numerals_in(text):
        start, end = numeral.span()
        if cents := _NO_CENTS.match(text, end):
            end = cents.end()
        less = text.endswith("-", 0, start)
        edge = start - less - text.endswith(" ", 0, start - less)
        before, currency = _sign(text, edge, forwards=False)
        if edge - before < taken:
            before = 0
        gap = text.startswith(" ", end)
        after, other = _sign(text, end + gap, forwards=True)
        stop = end + gap + after
        if before:
            start = edge - before
            # In "$12 CAD" the last sign is the more exact.
            exact = text[end + gap : stop] in (other, "円")
            if after and exact and not text[stop : stop + 2].lstrip()[:1].isdecimal():
                end, currency = stop, other
        elif after:
            end, currency, less = stop, other, False
        else:
            continue
        minus = text.endswith("-", taken, start) and not text[start - 2 : start - 1].strip()
        yield start - minus, (taken := end), Price(numeral[0], currency, minus or less)


def _sign(text: str, edge: int, *, forwards: bool) -> tuple[int, str | None]:
    """The length and the currency of the sign that starts, or ends, at a point of a text."""
    signs, lengths = _signs()
    nearest = text[edge : edge + 1] if forwards else text[edge - 1 : edge]
    for length in lengths.get((nearest.lower(), forwards), ()):
        start = edge if forwards else edge - length
        sign = text[start : start + length] if start >= 0 else ""
        if len(sign) == length and (sign in signs or (sign := sign.lower()) in signs):
            beyond = (
                text[edge + length : edge + length + 1] if forwards else text[start - 1 : start]
            )
            if beyond.lower() == beyond.upper() and not (forwards and beyond.isdecimal()):
                return length, signs[sign]
    return 0, None


def whole_price(text: str, *, expected: bool) -> Price | None:
    """The one price that a text states. Where a price is `expected`, any words may surround it."""
    # In Japanese accounts a triangle is a minus sign, and elsewhere it shows a rise.
    if text.startswith(("▲", "△")):
        return None
    if text.endswith(")") and text.count("(") == 1 and (price := _in_brackets(text, expected)):
        return price
    # "1,800円（税込1,980円）" states one price and remarks on it.
    outside = re.sub(_IN_BRACKETS, " ", text) if "(" in text else text
    for candidate in (text,) if outside == text else (outside, text):
        for start, end, price in scan_prices(candidate):
            if end - start == len(candidate):
                return price
            rest = f"{candidate[:start]} {candidate[end:]}"
            if any(map(str.isdecimal, rest)) or re.match(_MULTIPLIER, candidate[end:]):
                return None
            return price if expected or _only_remarks(rest) else None
    if expected and (bare := next(numerals_in(outside), None)):
        before, after = outside[: bare.start()], outside[bare.end() :]
        if _only_remarks(f"{before} {after}") and "%" not in after:
            return Price(bare[0], None, before.strip() == "-")
    return None


def _in_brackets(text: str, expected: bool) -> Price | None:
    """`($5.00)`, `$(5.00)` or `(5.00)`, as accounts write a loss. Those in yen never do."""
    bare = text.replace("(", "").removesuffix(")").strip()
    for start, end, price in scan_prices(bare):
        alone = end - start == len(bare) and price.currency != "JPY" and not price.negative
        return Price(price.numeral, price.currency, bracketed=True) if alone else None
    numeral = next(numerals_in(bare), None)
    return (
        Price(bare, None, bracketed=True) if expected and numeral and numeral[0] == bare else None
    )


def read_prices(prices: list[Price | None]) -> list[Money | None]:
    """A column's prices. Brackets mean minus beside prices without, and else are unclear."""
    mark = decimal_mark(price.numeral for price in prices if price)
    if all(price.bracketed for price in prices if price):
        return [None] * len(prices)
    return [_read(price, mark) if price else None for price in prices]


def _read(price: Price, mark: str | None) -> Money | None:
    if mark is None and price.currency not in _POINT_IS_UNCLEAR:
        # Prices seldom have three decimals, so a lone separator groups thousands.
        grouping_point = "." in price.numeral and price.currency not in _POINT_IS_DECIMAL
        mark = "," if grouping_point else "."
    amount = read_numeral(price.numeral, mark or ("." if "," in price.numeral else None))
    sign = -1 if price.negative or price.bracketed else 1
    return None if amount is None else Money(sign * amount, price.currency)


@lru_cache(256)
def _only_remarks(rest: str) -> bool:
    rest = fold(rest)
    for start, end in reversed(vocabulary("values")["price remark"].spans(rest)):
        rest = rest[:start] + rest[end:]
    return not any(map(str.isalnum, rest))


@cache
def _signs() -> tuple[dict[str, str | None], dict[tuple[str, bool], list[int]]]:
    """Each sign's currency, and how long those that start (or end) with a character can be."""
    signs: dict[str, str | None] = {
        word: None if meaning == "currency ?" else meaning.removeprefix("currency ")
        for meaning, words in vocabulary("values").items()
        if meaning.startswith("currency ")
        for word in words.words
    }
    signs |= {code: code for code in _CODES}
    ends = {(len(s), s[at].lower(), not at) for s in signs for at in (0, -1)}
    lengths: dict[tuple[str, bool], list[int]] = {}
    for length, character, forwards in sorted(ends, reverse=True):
        lengths.setdefault((character, forwards), []).append(length)
    return signs, lengths
