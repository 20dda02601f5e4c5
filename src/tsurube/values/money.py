"""Prices as shops write them: `¥1,980（税込）`, `EUR 12,-`, `from $5`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

import msgspec

from tsurube.html import fold
from tsurube.values.numerals import NUMERAL, read_numeral
from tsurube.words import vocabulary

# Matched in capitals only, since "try 5" is no price. PHP is left out for the sake of "PHP 8".
_CODES = """AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR
    ISK JOD JPY KES KRW KWD KZT MXN MYR NGN NOK NZD OMR PEN PKR PLN QAR RON RSD RUB SAR SEK SGD THB
    TND TRY TWD UAH USD VND ZAR""".split()  # noqa: SIM905
# Where a lone separator before three digits is known to be a decimal point, or known not to be.
_POINT_IS_DECIMAL = frozenset({"BHD", "GBP", "JOD", "KWD", "OMR"})
_POINT_IS_UNCLEAR = frozenset({"USD", "TND"})
_LETTER = "a-zà-ÿа-я"


class Money(msgspec.Struct, frozen=True):
    """An exact amount. `currency` is an ISO 4217 code, or None where the page doesn't say."""

    amount: Decimal
    currency: str | None


class Price(msgspec.Struct, frozen=True):
    """A price as written, before its column has settled what the separators mean."""

    numeral: str
    currency: str | None
    negative: bool = False


def scan_prices(text: str) -> Iterator[tuple[int, int, Price]]:
    """Each numeral that has a currency beside it, with its span."""
    pattern, currencies = _grammar()
    for match in pattern.finditer(text):
        signs = [currencies.get(fold(sign)) for sign in match.group("a", "b", "c") if sign]
        # In "$12 CAD" the last sign is the more exact.
        price = Price(match["x"] or match["y"], signs[-1], bool(match["minus"] or match["less"]))
        yield match.start(), match.end(), price


def whole_price(text: str, *, expected: bool) -> Price | None:
    """The one price that a text states. Where a price is `expected`, any words may surround it."""
    # "1,800円（税込1,980円）" states one price and remarks on it.
    outside = re.sub(r"\([^()]*\)", " ", text)
    for candidate in dict.fromkeys((outside, text)):
        for start, end, price in scan_prices(candidate):
            rest = f"{candidate[:start]} {candidate[end:]}"
            if re.search(r"\d", rest) or re.match("[kKmM]\\b| ?[mb]illion", candidate[end:]):
                return None
            return price if expected or _only_remarks(rest) else None
    if expected and (bare := re.search(NUMERAL, outside)):
        before, after = outside[: bare.start()], outside[bare.end() :]
        if _only_remarks(f"{before} {after}") and "%" not in after:
            return Price(bare[0], None, before.strip() == "-")
    return None


def read_price(price: Price, mark: str | None) -> Money | None:
    """A price's value, given its column's decimal mark if that is known."""
    if mark is None and price.currency not in _POINT_IS_UNCLEAR:
        # Prices seldom have three decimals, so a lone separator groups thousands.
        grouping_point = "." in price.numeral and price.currency not in _POINT_IS_DECIMAL
        mark = "," if grouping_point else "."
    amount = read_numeral(price.numeral, mark or ("." if "," in price.numeral else None))
    return None if amount is None else Money(-amount if price.negative else amount, price.currency)


def _only_remarks(rest: str) -> bool:
    rest = fold(rest)
    for start, end in reversed(vocabulary("values")["price remark"].spans(rest)):
        rest = rest[:start] + rest[end:]
    return not any(map(str.isalnum, rest))


@cache
def _grammar() -> tuple[re.Pattern[str], dict[str, str | None]]:
    currencies: dict[str, str | None] = {
        word: None if meaning == "currency ?" else meaning.removeprefix("currency ")
        for meaning, words in vocabulary("values").items()
        if meaning.startswith("currency ")
        for word in words.words
    }
    spelled = "|".join(map(re.escape, sorted(currencies, key=len, reverse=True)))
    sign = f"{spelled}|(?-i:{'|'.join(_CODES)})"
    no_cents = r"(?:[.,][-–]{1,2})?"
    pattern = (
        rf"(?P<minus>(?<!\S)-)?(?:(?<![{_LETTER}])(?P<a>{sign}) ?(?P<less>-)?(?P<x>{NUMERAL})"
        rf"{no_cents}(?: ?(?P<b>(?-i:{'|'.join(_CODES)})|円)(?![{_LETTER}]| ?\d))?"
        rf"|(?P<y>{NUMERAL}){no_cents} ?(?P<c>{sign})(?![{_LETTER}\d]))"
    )
    codes = {code.lower(): code for code in _CODES}
    return re.compile(pattern, re.IGNORECASE), currencies | codes
