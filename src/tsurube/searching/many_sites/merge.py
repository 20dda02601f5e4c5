"""One record for each thing. When in doubt, two records stay two."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, combinations, product

import msgspec

from tsurube.html import fold
from tsurube.searching.events import Result, Source
from tsurube.searching.many_sites.filter_sort import cell, is_sold_out

_MAKERS = (
    "author", "creator", "maker", "brand", "manufacturer",
    "artist", "director", "company", "employer",
)  # fmt: skip
_PLACES = ("location", "city", "address")
_BARCODES = r"isbn|jan|ean|gtin|upc|barcode"
# What is true of the thing wherever it is sold. Only these are lent to another site's record.
FACTS = (*_MAKERS, "isbn", "jan", "doi", "year", "publisher", "subject", "description", "image")


class _Thing(msgspec.Struct, eq=False):
    """Records known to be of one thing, by their position in the input."""

    positions: list[int]
    sites: set[str]
    title: str
    makers: list[frozenset[str]]
    places: list[frozenset[str]]
    codes: set[str]


def merge(records: Sequence[Result]) -> list[Result]:
    """The things in the order of their first records, each with its sources in the order given."""
    things = [_thing(position, record) for position, record in enumerate(records)]
    things = _join(things, lambda thing: min(thing.codes, default=None), _one_from_each_site)
    things = _join(things, lambda thing: thing.title or None, _if_all_agree)
    things = _join(things, _title_and_maker, _if_all_agree)
    things.sort(key=lambda thing: min(thing.positions))
    return [
        _merged([records[position] for position in sorted(thing.positions)]) for thing in things
    ]


def _thing(position: int, record: Result) -> _Thing:
    makers, places = _words(record, _MAKERS), _words(record, _PLACES)
    return _Thing(
        [position], {record.site}, _normal(record.title or ""), makers, places, _codes(record)
    )


def _words(record: Result, names: tuple[str, ...]) -> list[frozenset[str]]:
    """The words of the first of these fields that the record has, if it has one."""
    words = _normal(next(filter(None, (cell(record, name)[0] for name in names)), ""))
    return [frozenset(words.split())] if words else []


def _normal(text: str) -> str:
    """Without punctuation, but for that of C++, 1/2 and -5, and without spaces in Japanese."""
    spaced = " ".join(
        re.findall(
            r"(?:[\w+#&]|(?<=\d)[^\w\s](?=\d)|(?<!\w)[-.](?=\d))+", re.sub("['’]", "", fold(text))
        )
    )
    return re.sub(r"(?<=[\u3000-\u9fff]) | (?=[\u3000-\u9fff])", "", spaced)


def _codes(record: Result) -> set[str]:
    """Global identifiers. Only a column that says it holds one counts: a site's own ids don't."""
    codes = set()
    roles = {name: role for role, name in record.roles.items()}
    for own, value in record.fields.items():
        name = roles.get(own, own)
        if re.match(rf"({_BARCODES})(?![a-z])", fold(name)):
            found = re.search(r"\d{12,14}|\d{9}[\dx]|\d{8}", re.sub(r"[-\s‐−]", "", fold(value)))
            codes.add(_barcode(found[0]) if found else None)
        elif fold(name) == "doi" and (doi := re.search(r"10\.\d{4,9}/\S+", fold(value))):
            codes.add(doi[0])
    return {code for code in codes if code}


def _barcode(digits: str) -> str | None:
    """An ISBN or JAN without its check digit, at the length of a GTIN. None for a placeholder."""
    body = f"978{digits[:9]}" if len(digits) == 10 else digits[:-1]
    return body.zfill(13) if len(set(digits[:-1])) > 1 else None


def _title_and_maker(thing: _Thing) -> Hashable:
    return (thing.title, thing.makers[0]) if thing.title and thing.makers else None


def _join(
    things: list[_Thing],
    key: Callable[[_Thing], Hashable],
    split: Callable[[list[_Thing]], list[list[_Thing]]],
) -> list[_Thing]:
    alike: defaultdict[Hashable, list[_Thing]] = defaultdict(list)
    for thing in things:
        alike[key(thing) or thing].append(thing)
    return [_united(group) for candidates in alike.values() for group in split(candidates)]


def _one_from_each_site(things: list[_Thing]) -> list[list[_Thing]]:
    """A shop that offers a book new and used has two records of it, and they stay two."""
    groups: defaultdict[int, list[_Thing]] = defaultdict(list)
    offers = Counter[str]()
    for thing in things:
        offers[site := min(thing.sites)] += 1
        groups[offers[site]].append(thing)
    return list(groups.values())


def _if_all_agree(things: list[_Thing]) -> list[list[_Thing]]:
    """A site with two records of this title shows that the title doesn't tell which is meant."""
    offers = Counter(site for thing in things for site in thing.sites)
    single = [thing for thing in things if all(offers[site] == 1 for site in thing.sites)]
    doubled = [thing for thing in things if any(offers[site] > 1 for site in thing.sites)]
    # Without a maker, a record could be either of the doubled ones.
    sure = not doubled or all(thing.makers for thing in single)
    if single and sure and all(_agree(a, b) for a, b in combinations(single, 2)):
        return [single, *([thing] for thing in doubled)]
    return [[thing] for thing in things]


def _agree(one: _Thing, other: _Thing) -> bool:
    if one.codes and other.codes and one.codes.isdisjoint(other.codes):
        return False
    pairs = chain(product(one.makers, other.makers), product(one.places, other.places))
    return all(a <= b or b <= a for a, b in pairs)


def _united(things: list[_Thing]) -> _Thing:
    first, *others = things
    for other in others:
        first.positions += other.positions
        first.sites |= other.sites
        first.makers += other.makers
        first.places += other.places
        first.codes |= other.codes
    return first


def _merged(records: list[Result]) -> Result:
    first = records[0]
    fields, typed = dict(first.fields), dict(first.typed)
    for other in records[1:]:
        for role in FACTS:
            name, theirs = first.name_of(role), other.name_of(role)
            if name not in fields and theirs in other.fields:
                fields[name] = other.fields[theirs]
                if theirs in other.typed:
                    typed[name] = other.typed[theirs]
    sources = [
        Source(r.site, r.url, r.fields, r.typed, r.links, r.roles, is_sold_out(r)) for r in records
    ]
    return msgspec.structs.replace(first, fields=fields, typed=typed, sources=sources)
