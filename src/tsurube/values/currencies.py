"""The signs, words and codes of currencies, and finding one at a point of a text.

A sign gives a *currency key*: an ISO 4217 code, or one of `SHARED` until the page has settled it.
"""

from functools import cache, lru_cache
from unicodedata import category

import msgspec

from tsurube.values import cldr
from tsurube.values.numerals import narrow
from tsurube.words import vocabulary

# The signs that several countries use, and what each means where nothing points elsewhere.
SHARED = {"$": "USD", "¥": "JPY", "£": "GBP", "元": "CNY", "kr": None, "rs": None, "peso": None}
# CLDR gives these another sign, but their shops write the shared one.
_ALSO = {
    "$": ("HKD", "MOP", "NAD", "DOP", "BRL"),
    "£": ("EGP",),
    "元": ("CNY", "TWD", "HKD", "MOP", "SGD"),
    "rs": ("INR", "NPR"),
    "peso": ("ARS", "CLP", "COP", "CUP", "DOP", "MXN", "PHP", "UYU"),
}
# No sign begins or ends with one of these.
_NO_SIGNS = frozenset(" 0123456789,:;-()[]%#+")
# Codes that are also words or names, as in "TOP 10" and "PHP 8".
_WORD_LIKE = frozenset(
    "ALL AMD BAM BOB BSD CUP CVE DOP ERN GEL GIP MAD MOP PHP RSD SDG SOS STN SVC TOP".split()  # noqa: SIM905
)


class Signs(msgspec.Struct, frozen=True):
    keys: dict[str, str]
    lengths: dict[tuple[str, bool], list[int]]
    """How long the signs that start (True) or end (False) with a character are, longest first."""


def sign_at(text: str, edge: int, *, forwards: bool, priced: bool) -> tuple[int, str | None]:
    """The length and the currency key of the sign that starts, or ends, at a point of a text.

    `Ft`, `R` and `KM` are signs only in a text that is known to be `priced`.
    """
    nearest = text[edge : edge + 1] if forwards else text[edge - 1 : edge]
    if not nearest or nearest in _NO_SIGNS:
        return 0, None  # Most numbers are beside none, and then no table is loaded.
    known = _signs(priced)
    signs, lengths = known.keys, known.lengths
    for length in lengths.get((nearest.lower(), forwards), ()):
        start = edge if forwards else edge - length
        sign = text[start : start + length] if start >= 0 else ""
        if len(sign) == length and (key := signs.get(sign) or signs.get(sign.lower())):
            beyond = text[edge + length :][:1] if forwards else text[start - 1 : start]
            if not _joins(sign[-1] if forwards else sign[0], beyond):
                return length, key
    return 0, None


def currency_in(text: str) -> str | None:
    """The currency key of the first sign in a text, such as the heading `Price (CAD)`."""
    for edge in range(len(text)):
        if not edge or not _joins(text[edge], text[edge - 1]):
            key = sign_at(text, edge, forwards=True, priced=False)[1]
            if key:
                return key
    return None


@lru_cache(64)
def currencies_in(text: str) -> frozenset[str]:
    """All that a text's sign may stand for. A user's `$20` is in whichever dollar a site uses."""
    key = currency_in(narrow(text))
    return meant_by(key) if key else frozenset()


@cache
def meant_by(key: str) -> frozenset[str]:
    """The currencies that a currency key may stand for."""
    if key not in SHARED:
        return frozenset([key])
    return frozenset([*cldr.money().signs.get(key, ()), *_ALSO.get(key, ())])


def _joins(letter: str, neighbour: str) -> bool:
    """Whether a sign's outer letter would be part of a longer word. Chinese has no such edges."""
    if neighbour.lower() != neighbour.upper():
        return letter < "\u2e80"
    return letter.isalpha() and neighbour.isalpha() and neighbour < "\u0e00"


@cache
def _signs(priced: bool) -> Signs:
    keys = {
        sign: codes[0]
        for sign, codes in cldr.money().signs.items()
        if len(codes) == 1 and ((priced and len(sign) > 1) or _is_unmistakable(sign))
    }
    # Codes are matched in capitals only, since "try 5" is no price.
    keys |= {code: code for code in cldr.money().decimals if priced or code not in _WORD_LIKE}
    for meaning, words in vocabulary("values").items():
        kind, _, key = meaning.rpartition(" ")
        if kind == "currency" or (priced and kind == "doubtful currency"):
            keys |= dict.fromkeys(words.words, key)
    ends = {(len(sign), sign[at].lower(), not at) for sign in keys for at in (0, -1)}
    lengths: dict[tuple[str, bool], list[int]] = {}
    for length, character, forwards in sorted(ends, reverse=True):
        lengths.setdefault((character, forwards), []).append(length)
    return Signs(keys, lengths)


def _is_unmistakable(sign: str) -> bool:
    """Whether a sign has a currency symbol in it, or is a word of a script other than Latin."""
    return any(category(c) == "Sc" for c in sign) or (len(sign) > 2 and sign[0] > "\u0400")
