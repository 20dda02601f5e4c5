"""The kind of a value, and lining values up with columns by their kinds."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tsurube.records.rule import Kind
from tsurube.values import find_values

_YEAR = re.compile(r"(?<![\d$€£¥#/.,-])(?:1[5-9]|20)\d\d(?![\d円€%/-]|[.,]\d)")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"#?[\d,.]+")
_SHORTEST_PROSE = 70
_FEWEST_SPACES = 5
_LONGEST_VALUE = 44
_SAMPLE, _MAJORITY = 5, 3


@lru_cache(1024)
def kind_of_value(text: str) -> Kind | None:
    """What a text is for the most part."""
    if text.endswith((".", "…", "。")) and (text.count(" ") >= _FEWEST_SPACES or text[-1] == "。"):
        return "prose" if not _DIGIT.search(text[-12:]) else None
    if len(text) > _LONGEST_VALUE:
        return "prose" if len(text) * (1 if text.isascii() else 1.4) > _SHORTEST_PROSE else None
    if not _DIGIT.search(text):
        return None
    if len(text) <= 7 and _YEAR.search(text) and text.strip("c©[]().年 ").isdigit():
        return "year"
    if _NUMBER.fullmatch(text) and text.count(".") < 2:
        return "number"
    for kind in ("money", "date"):
        found = extract(kind, text)
        if found and (len(found) * 3 >= len(text) or len(text) - len(found) < 12):
            return kind
    return None


def kind_of_column(texts: Sequence[str]) -> Kind | None:
    """The kind of most of a column's first values."""
    kinds = list(map(kind_of_value, texts[:_MAJORITY]))
    if len(set(kinds)) > 1 or "year" in kinds:
        kinds += map(kind_of_value, texts[_MAJORITY:_SAMPLE])
    if "year" in kinds and "number" in kinds:
        return "number"
    return max(kinds, key=kinds.count, default=None)


def extract(kind: Kind, text: str) -> str | None:
    """The first value of a kind in a text."""
    if kind == "year":
        return match[0] if (match := _YEAR.search(text)) else None
    if kind == "prose":
        return text
    spans = find_values(kind, text)
    return text[spans[0][0] : spans[0][1]] if spans else None


def line_up(values: Sequence[Kind | None], columns: Sequence[Kind | None]) -> list[int]:
    """The column for each of fewer values, in order, so that as many kinds as possible agree."""
    chosen: list[int] = []
    for i, kind in enumerate(values):
        free = range(chosen[-1] + 1 if chosen else 0, len(columns) - (len(values) - i) + 1)
        chosen.append(min(free, key=lambda column: _difference(kind, columns[column])))
    return chosen


def _difference(one: Kind | None, other: Kind | None) -> int:
    if one == other:
        return 0
    return 1 if {one, other} in ({None, "prose"}, {"year", "number"}) else 2
