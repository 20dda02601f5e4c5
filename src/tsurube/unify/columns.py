"""Give the result columns of several sites shared names, from their names and their values."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import combinations

import msgspec

from tsurube.html import fold
from tsurube.unify.cluster import cluster
from tsurube.unify.names import commonest, unique
from tsurube.unify.terms import concept, is_same_place, plain
from tsurube.values import Money, parse_column

_SAMPLES = 200
# Shops share only part of their stock, but unrelated columns of text share next to nothing.
_MIN_OVERLAP = 0.2
_MIN_SHARED = 2
# A name that only numbers the column says nothing of it.
_ANONYMOUS = r"(?:field|column|col|text|value|cell)? ?\d*"
_ENOUGH = 0.3


class _Column(msgspec.Struct, frozen=True):
    site: int
    name: str
    words: str
    meaning: str | None
    kind: str
    texts: frozenset[str]


def unify_columns(sites: Mapping[str, Mapping[str, Sequence[str]]]) -> dict[str, dict[str, str]]:
    """From each site's columns, with samples of their values, to each column's shared name."""
    columns = [
        _column(number, name, samples)
        for number, site in enumerate(sites.values())
        for name, samples in site.items()
    ]
    kinds = Counter((column.site, column.kind) for column in columns)
    links = {
        (i, j): weight
        for (i, a), (j, b) in combinations(enumerate(columns), 2)
        if a.site != b.site
        and (weight := _likeness(a, b, kinds[a.site, a.kind] == kinds[b.site, b.kind] == 1))
    }
    owners = [column.site for column in columns]
    clusters = cluster(owners, links, combinations(range(len(sites)), 2), lambda _: _ENOUGH)
    groups = [[columns[at] for at in items] for items in clusters]
    # A column already called "price" keeps that name before another is renamed to it.
    groups.sort(key=lambda group: (all(c.name != _name(group) for c in group), -len(group)))
    shared = {
        (column.site, column.name): name
        for name, group in zip(unique(map(_name, groups)), groups, strict=True)
        for column in group
    }
    return {
        site: {name: shared[number, name] for name in sites[site]}
        for number, site in enumerate(sites)
    }


def _column(site: int, name: str, samples: Sequence[str]) -> _Column:
    texts = [text for text in samples[:_SAMPLES] if text]
    words = "" if re.fullmatch(_ANONYMOUS, plain(name)) else plain(name)
    meaning = concept(name)
    kinds = Counter(map(_kind, texts, parse_column(texts, meaning or "")))
    kind = next((kind for kind, count in kinds.items() if 2 * count > len(texts)), "text")
    return _Column(site, name, words, meaning, kind, frozenset(map(fold, texts)))


def _kind(text: str, value: object) -> str:
    if isinstance(value, Money | date):
        return "money" if isinstance(value, Money) else "date"
    if re.fullmatch(r"97[89](?:-?\d){10}", text):
        return "isbn"
    if isinstance(value, int) and 1450 <= value <= 2100:
        return "year"
    return "text" if value is None else "number"


def _likeness(a: _Column, b: _Column, only_of_kind: bool) -> float:
    if a.words and a.words == b.words:
        return 1.0
    if a.meaning and b.meaning:
        if a.meaning == b.meaning:
            return 0.9
        # Below the weight of equal meanings, so that a site with both columns pairs them rightly.
        return 0.6 if is_same_place(a.meaning, b.meaning) else -1.0
    if a.kind != b.kind:
        return 0.0
    # Small numbers, years and prices coincide by chance; names and identifiers don't.
    shared = len(a.texts & b.texts) if a.kind in ("text", "isbn") else 0
    if shared >= _MIN_SHARED and any(len(text) > 3 or not text.isascii() for text in a.texts):
        overlap = shared / min(len(a.texts), len(b.texts))
        if overlap >= _MIN_OVERLAP:
            return 0.5 + 0.3 * overlap
    telling = ("money", "isbn") if a.words and b.words else ("money", "isbn", "date", "year")
    if only_of_kind and a.kind in telling:
        return 0.5
    # With nothing else to go by, "text" on one site is "text" on another; "field_2" is not.
    return 0.4 if a.name == b.name and not re.search(r"\d", a.name) else 0.0


def _name(group: Sequence[_Column]) -> str:
    names = {column.name for column in group}
    # "category" stays "category" for as long as no site calls it anything else.
    if len(names) == 1 and group[0].name.isascii() and group[0].name.islower():
        return group[0].name
    meaning = commonest(column.meaning for column in group)
    return meaning or commonest(column.name for column in group if column.words) or group[0].name
