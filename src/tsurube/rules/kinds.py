"""The kind of a value: money, a date, a year, a number or words."""

from collections.abc import Sequence
from functools import lru_cache

from tsurube.patterns import pattern
from tsurube.rules.rule import Extract, Kind
from tsurube.values import find_values
from tsurube.words import fold

WORDY = ("words", "prose")

_YEAR = pattern(r"(?<![\d$€£¥#/.,-])(?:1[5-9]|20)\d\d(?![\d円€%/-]|[.,]\d)")
# Catalogues write a year and its month as "1994.3".
_MONTH_AFTER_A_YEAR = pattern(r"(?<=\d{4})\.(?:0?[1-9]|1[0-2])$")
NUMERAL = pattern(r"\d+(?:[.,]\d+)*")
_DIGIT = pattern(r"\d")
_NUMBER = pattern(r"#?[\d,.]+")
_QUANTITY = pattern(r"\d[\d.,]*(?:[km](?= ))?\+? ?([^\d.,].{0,24})")
_SHORTEST_PROSE = 70
_FEWEST_SPACES = 5
_LONGEST_VALUE = 44
# A column is judged by its first three values, or by five if those disagree.
_MAJORITY, _SAMPLE = 3, 5


@lru_cache(1024)
def kind_of_value(text: str) -> Kind:
    """What a text is for the most part."""
    if text.endswith((".", "…", "。")) and (text.count(" ") >= _FEWEST_SPACES or text[-1] == "。"):
        return "words" if _DIGIT.search(text[-12:]) else "prose"
    if len(text) > _LONGEST_VALUE:
        return "prose" if len(text) * (1 if text.isascii() else 1.4) > _SHORTEST_PROSE else "words"
    if not _DIGIT.search(text):
        return "words"
    if len(text) <= 7 and _YEAR.search(text) and text.strip("c©[]().年 ").isdigit():
        return "year"
    if _NUMBER.fullmatch(text) and text.count(".") < 2:
        return "number"
    for kind in ("money", "date"):
        length = sum(map(len, extracted(kind, text)))
        if length and (length * 3 >= len(text) or len(text) - length < 12):
            return kind
    return "words"


def kind_of_column(texts: Sequence[str]) -> Kind:
    """The kind of most of a column's first values."""
    kinds = list(map(kind_of_value, texts[:_MAJORITY]))
    if len(set(kinds)) > 1 or "year" in kinds:
        kinds += map(kind_of_value, texts[_MAJORITY:_SAMPLE])
    if "year" in kinds and "number" in kinds:
        return "number"
    return max(kinds, key=kinds.count, default="words")


def extracted(kind: Extract, text: str) -> list[str]:
    """The values of a kind that stand in a text."""
    if kind == "year":
        return _YEAR.findall(_MONTH_AFTER_A_YEAR.sub("", text.strip()))
    return [text[start:end] for start, end in find_values(kind, text)]


def unit_of(text: str) -> str:
    """What follows the number that a text begins with, if it does, as `fold` writes it."""
    match = text.lstrip("(")[:1].isdigit() and _QUANTITY.fullmatch(fold(text).strip("()"))
    return match[1] if match else ""
