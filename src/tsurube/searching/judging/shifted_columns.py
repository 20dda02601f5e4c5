"""Tell from a site's saved samples whether its values have moved to other columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations
from math import hypot
from unicodedata import category

from tsurube.html import fold
from tsurube.records import Listing, Record
from tsurube.rules import Field
from tsurube.rules.kinds import kind_of_value
from tsurube.rules.rule import IMAGE
from tsurube.searching.site import SAMPLES, Site
from tsurube.values import parse_value

Fields = Mapping[str, str]

# On a scale from -1 to 1: two columns' looks speak clearly for or against a swap beyond this.
_CLEARLY = 0.25
# Results in another language than the samples' look like neither column, give or take this much.
_NOISE = 0.1
# Fewer records than this may all lack a column by chance.
_ENOUGH = 3
# A value's first characters show what it is like.
_START = 40


def old_names(samples: Sequence[Fields], records: Sequence[Record]) -> dict[str, str]:
    """For each column that holds values seen before, the name that they had then."""
    known = {(fold(value), name) for sample in samples for name, value in sample.items()}
    names: dict[str, list[str]] = {}
    for value, name in known:
        names.setdefault(value, []).append(name)
    cells = {(column, fold(value)) for record in records for column, value in record.fields.items()}
    votes = Counter((column, old) for column, value in cells for old in names.get(value, ()))
    found: dict[str, str] = {}
    for column, old in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1], pair)):
        if column not in found and old not in found.values():
            found[column] = old
    # A column that now bears a name that belongs to another steps aside.
    for column in {column for column, _ in cells} - found.keys():
        if column in found.values():
            found[column] = f"{column} 2"
    return found


def has_shifted(site: Site, listing: Listing) -> bool:
    """Whether a saved rule, though it still matches, now puts values under the wrong names."""
    if mistyped(site, listing) or _has_joined_values(site, listing):
        return True
    # A value may turn up in another column by chance, which costs only a probe to find out.
    columns_of = site.sampled_columns
    cells = (cell for record in listing.records for cell in record.fields.items())
    if all(name in columns_of.get(value.casefold(), (name,)) for name, value in cells):
        return False
    return any(new != old for new, old in old_names(site.known, listing.records).items())


def mistyped(site: Site, listing: Listing) -> set[str]:
    """The columns of numbers, dates or amounts in which no record has such a value now."""
    found = set()
    for name in {name for sample in site.known for name in sample}:
        now = [record for record in listing.records if name in record.fields]
        before = tuple(sample[name] for sample in site.known if name in sample)
        if len(now) < 2 or len(before) < 2:
            continue
        if not any(name in record.typed for record in now):
            if _are_values(before, name):
                found.add(name)
        # A column of amounts takes a bare number for one too, be it a year or a count of pages.
        elif all(record.fields[name].isdecimal() for record in now) and _are_amounts(before):
            found.add(name)
    return found


def _are_amounts(samples: tuple[str, ...]) -> bool:
    return all(kind_of_value(sample) == "money" for sample in samples)


def _has_joined_values(site: Site, listing: Listing) -> bool:
    """Whether a column that goes by order has, in every record, a mark that no sample had.

    A value that a site has put in before it is joined to it by such a mark.
    """
    ordered = [field for field in site.rule.fields if field.among] if site.rule else []
    for field in ordered:
        before = [sample[field.name] for sample in site.known if field.name in sample]
        now = [record.fields.get(field.name, "") for record in listing.records]
        if not before or len(now) < 2:
            continue
        for mark in (", ", *field.split):
            if min(value.count(mark) for value in now) > max(old.count(mark) for old in before):
                return True
    return False


@lru_cache(maxsize=256)
def _are_values(samples: tuple[str, ...], column: str) -> bool:
    return all(parse_value(sample, column) for sample in samples)


def has_lost_a_column(site: Site, listing: Listing) -> bool:
    """Whether a column that every sample had is in none of a page's records."""
    samples, records = site.known, listing.records
    if len(samples) < _ENOUGH or len(records) < _ENOUGH:
        return False
    usual = set(samples[0]).intersection(*samples)
    return not usual <= {name for record in records for name in record.fields}


def may_have_swapped(site: Site, listing: Listing) -> bool:
    """Whether two text columns that no heading or label holds in place could have changed places.

    Where only their order tells two apart, their looks have to show that they haven't. A column
    that has vanished is suspect too.
    """
    return has_lost_a_column(site, listing) or any(
        lead < (_CLEARLY if _markup(one) == _markup(other) else -_NOISE)
        for one, other, lead in _pairs(site, listing)
    )


def looks_swapped(site: Site, listing: Listing) -> bool:
    """Whether two such columns each look clearly like the other's samples."""
    return any(lead < -_CLEARLY for _, _, lead in _pairs(site, listing))


def _pairs(site: Site, listing: Listing) -> Iterator[tuple[Field, Field, float]]:
    """Each two loose columns, and how much better they fit their own samples than each other's."""
    records = listing.records[:SAMPLES]
    fixed = {name for record in records for name in record.typed}
    columns = site.rule.fields if site.rule else ()
    loose = {
        c.name: c
        for c in reversed(columns)
        if not (c.header or c.label or c.attribute or c.role == IMAGE or c.name in fixed)
    }
    before = {name: {s[name] for s in site.known if name in s} for name in loose}
    now = {name: {r.fields[name] for r in records if name in r.fields} for name in loose}
    looks = cache(lambda name: (_looks(before[name]), _looks(now[name])))
    for a, b in combinations([name for name in loose if before[name] and now[name]], 2):
        # One known value in its old place settles it.
        if not (now[a] & (before[a] - before[b]) or now[b] & (before[b] - before[a])):
            (was_a, is_a), (was_b, is_b) = looks(a), looks(b)
            own = _cosine(was_a, is_a) + _cosine(was_b, is_b)
            yield loose[a], loose[b], (own - _cosine(was_a, is_b) - _cosine(was_b, is_a)) / 2


def _markup(field: Field) -> tuple[str, str]:
    """A field's place without the numbers that tell it from its like."""
    return re.sub(r":nth-[\w-]+\(\d+\)", "", field.selector), field.take


def _looks(values: Iterable[str]) -> Counter[object]:
    """What a column's values are like: their lengths, words, and kinds of character."""
    looks: Counter[object] = Counter()
    for value in values:
        start = value[:_START]
        # Kana, kanji and Latin letters lie in different blocks of 4,096.
        kinds = frozenset((category(c), ord(c) >> 12) for c in set(start))
        sizes = ("length", len(value).bit_length()), ("words", value.count(" ").bit_length())
        looks.update([kinds, *sizes, *start.split()])
    return looks


def _cosine(one: Counter[object], other: Counter[object]) -> float:
    return (
        sum(n * other[key] for key, n in one.items())
        / hypot(*one.values())
        / hypot(*other.values())
    )
