"""Learn how a page filters the data that it holds, by asking what tells one way from another."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from tsurube.endpoints.endpoint import Matching, UnlearnedError
from tsurube.endpoints.matching import matched
from tsurube.endpoints.watches import Watch, same_record
from tsurube.payloads.columns import values_of
from tsurube.payloads.formats import written
from tsurube.payloads.paths import at, joined
from tsurube.records import Record
from tsurube.words import unaccented

# Each thing that may be searched costs a search in the browser.
_MAX_SOURCES = 16
_ROWS_TRIED = 60
_NONSENSE = "qzxjvkwq"
_UNKNOWN = "the page filters its data in a way that isn't known."


async def learn_matching(
    records: list[Record],
    items: list[Any],
    seen: list[Watch],
    watch: Callable[[str], Awaitable[Watch]],
) -> Matching:
    """`records` and `items` are all the page's data, and `seen` the searches watched so far."""
    texts = _texts(records, items)
    searched = await _searched(texts, records, seen, watch)
    columns = tuple(name for kind, name in searched if kind == "column")
    base = Matching(columns, tuple(name for kind, name in searched if kind == "path"))
    names = dict.fromkeys(name for record in records[:_ROWS_TRIED] for name in record.fields)
    orders = ["", *(sign + name for name in names for sign in ("", "-"))]
    ways = [
        replace(base, words=words, at=start, exact_case=exact, ignores_accents=accents)
        for words, start, exact, accents in product(
            ("phrase", "all", "any"), ("anywhere", "word start", "start"), *[(False, True)] * 2
        )
    ]

    def agrees(way: Matching, one: Watch) -> bool:
        found = matched(way, records, items, one.word)
        is_as_long = len(found) == len(one.records) if one.ended else len(found) >= len(one.records)
        return is_as_long and all(map(same_record, one.records, found))

    longest = max(seen, key=lambda one: len(one.records))
    sorted_ways = (replace(way, order=order) for order in orders for way in ways)
    if (fitting := next((way for way in sorted_ways if agrees(way, longest)), None)) is None:
        raise UnlearnedError(_UNKNOWN)
    ways = [replace(way, order=fitting.order) for way in ways]
    ways = [way for way in ways if all(agrees(way, one) for one in seen)]
    for query, always in _telling_queries([texts[source] for source in searched]):
        outcomes = {tuple(map(id, matched(way, records, items, query))) for way in ways}
        if ways and (always or len(outcomes) > 1):
            shown = await watch(query)
            ways = [way for way in ways if agrees(way, shown)]
    if not ways:
        raise UnlearnedError(_UNKNOWN)
    return ways[0]


_Source = tuple[str, str]


def _texts(records: list[Record], items: list[Any]) -> dict[_Source, list[str]]:
    """Each column's text in each record, and that of each leaf that no column shows as it is."""
    names = dict.fromkeys(name for record in records for name in record.fields)
    texts = {
        ("column", name): [record.fields.get(name, "") for record in records] for name in names
    }
    for address in values_of([item for item in items[:_ROWS_TRIED] if item is not None]):
        values = [written(at(item, joined(address))) for item in items]
        if values not in texts.values():
            texts["path", joined(address)] = values
    if len(texts) > _MAX_SOURCES:
        raise UnlearnedError(f"its data has over {_MAX_SOURCES} fields that it might search.")
    return texts


async def _searched(
    texts: dict[_Source, list[str]],
    records: list[Record],
    seen: list[Watch],
    watch: Callable[[str], Awaitable[Watch]],
) -> list[_Source]:
    """Ask for a word that a record has in one place only, and see whether the record comes."""
    possible, unsure = dict(texts), list(texts)
    # A word of the title may be in a slug too, so the title can be asked about only after the slug.
    while question := next(filter(None, (_question(s, possible) for s in unsure)), None):
        source, word, row = question
        unsure.remove(source)
        seen.append(shown := await watch(word))
        if not any(same_record(record, records[row]) for record in shown.records):
            del possible[source]
    return [source for source in possible if source not in unsure or source[0] == "column"]


def _question(source: _Source, texts: dict[_Source, list[str]]) -> tuple[_Source, str, int] | None:
    rows = ["\n".join(row).lower() for row in zip(*texts.values(), strict=True)]
    options = []
    for row, text in enumerate(texts[source][:_ROWS_TRIED]):
        elsewhere = "\n".join(texts[other][row] for other in texts if other != source).lower()
        # The first word would be found even by a page that matches only from the start.
        for word in re.findall(r"\w[\w.,-]*\w|\w", text)[:1] + re.findall(r"\w{4,}", text)[:8]:
            if word.lower() not in elsewhere:
                count = sum(word.lower() in one for one in rows)
                options.append((not text.startswith(word), count, word, row))
    return (source, *min(options)[2:]) if options else None


def _telling_queries(columns: list[list[str]]) -> Iterator[tuple[str, bool]]:
    """Queries made from the data, each with whether to ask it even if all ways agree on it."""
    cells = [re.findall(r"[^\W\d]+", text) for column in columns for text in column[:_ROWS_TRIED]]
    long = [words for words in cells if len(words) > 1 and min(map(len, words[:2])) > 3]
    first, second = (
        long[0][:2] if long else [max((w for c in cells for w in c), key=len, default="ab")] * 2
    )
    yield from ((query, False) for query in (second[1:], second[:-1], first.swapcase()))
    yield from ((query, False) for query in (f"{second} {first}", f"{first} {_NONSENSE}"))
    accented = (word for words in cells for word in words if unaccented(word) != word)
    yield unaccented(next(accented, first)), False
    marked = (re.search(r"\w+['&,.:/-] ?\w+", text) for column in columns for text in column)
    yield next((found[0] for found in marked if found), f"{first},"), True
    # A page may forgive a slip or an ending, or show only so many records.
    yield second[:-2] + second[-1:] + second[-2:-1], True
    yield f"{second}s", True
    pairs = Counter(
        word[n : n + 2].lower() for c in cells for word in c for n in range(len(word) - 1)
    )
    yield from ((pair, True) for pair, _ in pairs.most_common(1))
