"""A page's values, and the form in which they are stored. Workers make it, to spare the writer."""

from collections.abc import Iterable
from datetime import date

import msgspec

from tsurube.html import fold
from tsurube.values import Money, Value, parse_column

# Type, currency and value.
Stored = tuple[str, str, int | float | str]


class Extracted(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """The values on one page, or of one record. `source` is its path or URL."""

    source: str
    values: dict[str, list[str]]
    title: str | None = None


class Entry(msgspec.Struct, frozen=True):
    """`location` tells pages apart: a URL, or a file's absolute path."""

    page: Extracted
    location: str
    typed: dict[str, list[Stored]]
    searched: dict[str, str]


def entry(page: Extracted, location: str | None = None) -> Entry:
    typed, searched = {}, {}
    for name, texts in page.values.items():
        folded = [fold(text) for text in texts]
        typed[name] = list(map(stored_value, parse_column(texts, name), folded))
        searched[name] = searchable(folded)
    return Entry(page, location or page.source, typed, searched)


def stored_value(value: Value | None, folded: str) -> Stored:
    if value is None:
        return "text", "", folded
    if isinstance(value, date):
        return "date", "", value.isoformat()
    if isinstance(value, Money):
        return "money" if value.currency else "number", value.currency or "", float(value.amount)
    return "number", "", value if abs(value) < 2**63 else float(value)


def searchable(folded: Iterable[str]) -> str:
    """A value on each line. The padding makes even the last character begin a trigram."""
    return "\n{}\n\n".format("\n".join(folded).replace("\0", " "))
