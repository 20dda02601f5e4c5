"""Cut a text into values by a field's delimiters, and pick one of them by its position."""

import re
from functools import lru_cache
from typing import TypeVar

from tsurube.rules.kinds import extracted, unit_of
from tsurube.rules.rule import Field
from tsurube.rules.texts import trimmed
from tsurube.words import fold

_Value = TypeVar("_Value")


def cut(text: str, field: Field) -> list[str]:
    """The values in a text."""
    return [value for _, piece in marked_pieces(text, field) if (value := piece.strip())]


def marked_pieces(text: str, field: Field) -> list[tuple[str, str]]:
    """The same as they are written, each after the mark that split it from the one before."""
    partition = str.rpartition if field.from_end else str.partition
    if field.left:
        _, found, text = partition(text, field.left)
        text = text if found else ""
    if field.right:
        text, found, _ = partition(text, field.right)
        if not found:
            return []
    pieces = ["", *(_splitter(field.split).split(text) if any(field.split) else [text])]
    if kind := field.extract:
        return [("", value) for piece in pieces[1::2] for value in extracted(kind, piece)]
    marked = list(zip(pieces[::2], pieces[1::2], strict=True))
    if unit := fold(field.unit):
        return [(mark, piece) for mark, piece in marked if unit_of(trimmed(piece)).startswith(unit)]
    return marked


@lru_cache(256)
def _splitter(marks: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, marks), key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first))})")


def at_position(found: list[_Value], position: int) -> list[_Value]:
    """All the values for 0. Otherwise the one at that place, from 1 or back from -1, if any."""
    if not position:
        return found
    at = position - 1 if position > 0 else len(found) + position
    return found[at : at + 1] if at >= 0 else []
