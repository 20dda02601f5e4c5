"""Facts from the Unicode CLDR, under its LICENSE. Each table is loaded when first needed."""

from functools import cache
from pathlib import Path

import msgspec


class Calendar(msgspec.Struct, frozen=True):
    months: dict[str, int | dict[str, int]]
    """A name's month, or its month in each language: `listopad` is October in Croatia alone."""
    remarks: list[str]
    """Weekdays, times of day, and the words that join a date to its time."""


class Currencies(msgspec.Struct, frozen=True):
    signs: dict[str, list[str]]
    decimals: dict[str, int]
    """The number of decimals of each currency in use, by its ISO 4217 code."""
    names: dict[str, str]
    magnitudes: dict[str, int]
    """The power of ten that a word stands for, or 0 where languages disagree."""


class Regions(msgspec.Struct, frozen=True):
    habits: dict[str, tuple[str, str]]
    """The decimal mark and the order of dates, for `de` or `de-CH`."""
    territories: dict[str, tuple[str, str]]
    """A territory's main language and its currency."""
    homes: dict[str, str]
    """The territory in which a language is most likely written."""


@cache
def calendar() -> Calendar:
    return msgspec.json.decode(_table("calendar"), type=Calendar)


@cache
def money() -> Currencies:
    return msgspec.json.decode(_table("money"), type=Currencies)


@cache
def regions() -> Regions:
    return msgspec.json.decode(_table("regions"), type=Regions)


def _table(name: str) -> bytes:
    return Path(__file__).with_name(f"{name}.json").read_bytes()
