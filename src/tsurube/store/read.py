"""Attribute search."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import msgspec

from tsurube.conditions import Condition, parse_condition
from tsurube.errors import QueryError, UsageError
from tsurube.files import StrPath
from tsurube.html import fold
from tsurube.store.database import reading
from tsurube.store.entry import Extracted
from tsurube.store.where import where

Conditions = str | Condition | Iterable[str | Condition]
_Rows = Iterable[tuple[bytes]]
_Tests = list[tuple[Condition, int]]

_ROW = "CAST(extracted AS BLOB)"
_decode = msgspec.json.Decoder(Extracted).decode


def find(
    db: StrPath,
    conditions: Conditions = (),
    *,
    sort: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Iterator[Extracted]:
    """The pages that pass every condition, in the order stored or by `sort`; `-FIELD` descends."""
    return map(_decode, find_json(db, conditions, sort=sort, limit=limit, offset=offset))


def find_json(
    db: StrPath,
    conditions: Conditions = (),
    *,
    sort: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Iterator[bytes]:
    """As `find`, with each page as a line of JSON."""
    if offset < 0 or (limit is not None and limit < 0):
        raise UsageError("a limit or an offset cannot be negative.")
    with reading(db) as connection:
        tests = _understood(connection, conditions)
        every = limit is None
        rows = _sorted(connection, tests, sort, every) if sort else _pages(connection, tests, every)
        yield from islice(
            chain.from_iterable(rows), offset, None if limit is None else offset + limit
        )


def count(db: StrPath, conditions: Conditions = ()) -> int:
    """The number of pages that pass every condition."""
    with reading(db) as connection:
        test = where(connection, _understood(connection, conditions), "pages.id")
        counting = f"SELECT count(*) FROM pages WHERE {test.text}"
        return int(connection.execute(counting, test.arguments).fetchone()[0])


def attributes(db: StrPath) -> list[str]:
    """The names of a database's attributes."""
    with reading(db) as connection:
        return list(_attributes(connection))


def column_values(db: StrPath, name: str) -> list[str]:
    """The different texts of an attribute or of a field, over all sites, commonest first."""
    with reading(db) as connection:
        counted = (
            "SELECT text FROM page_values WHERE attribute = ? GROUP BY text ORDER BY count(*) DESC"
        )
        return [text for (text,) in connection.execute(counted, _attribute(connection, name)[:1])]


def commonest(
    db: StrPath, attribute: str, conditions: Conditions = (), *, limit: int = 10
) -> list[tuple[str, int]]:
    """An attribute's commonest values among the pages that pass, each with its number of pages."""
    with reading(db) as connection:
        name, _ = _attribute(connection, attribute)
        tests = _understood(connection, conditions)
        test = where(connection, tests, "v.page")
        # The plus sends SQLite to the pages that pass. With no conditions, the index is quicker.
        plus = "+" if tests else ""
        counted = (
            "SELECT min(page) AS page, type, currency, value, count(DISTINCT page) AS pages "
            f"FROM page_values AS v WHERE {plus}attribute = ? AND {test.text} "
            "GROUP BY type, currency, value ORDER BY pages DESC, page, value LIMIT ?"
        )
        spelled = (
            "SELECT text FROM page_values WHERE page = ? AND +type = ? AND currency = ? "
            "AND value = ? AND attribute = ?"
        )
        return [
            (connection.execute(spelled, (*value, name)).fetchone()[0], pages)
            for *value, pages in connection.execute(counted, (name, *test.arguments, limit))
        ]


def _pages(db: sqlite3.Connection, tests: _Tests, every: bool) -> _Rows:
    test = where(db, tests, "pages.id", every)
    listing = f"SELECT {_ROW} FROM pages WHERE {test.text} ORDER BY id"
    return db.execute(listing, test.arguments)


def _sorted(db: sqlite3.Connection, tests: _Tests, sort: str, every: bool) -> _Rows:
    """By a page's first value, walking the index, so that a limit ends the work early."""
    name, _ = _attribute(db, sort.removeprefix("-"))
    way = "DESC" if sort.startswith("-") else "ASC"
    types = ["number", "money", "date"] if way == "ASC" else ["date", "money", "number"]
    types.append("text")
    test = where(db, tests, "+v.page", every)
    present = (
        f"SELECT {_ROW} FROM page_values AS v CROSS JOIN pages ON id = v.page "
        f"WHERE attribute = ? AND type = ? AND position = 0 AND {test.text} "
        f"ORDER BY currency {way}, value {way}, v.page {way}"
    )

    def parts() -> Iterator[_Rows]:
        yield from (db.execute(present, (name, kind, *test.arguments)) for kind in types)
        rest = where(db, tests, "pages.id", every)
        missing = (
            f"SELECT {_ROW} FROM pages WHERE {rest.text} AND NOT EXISTS "
            "(SELECT 1 FROM page_values WHERE page = pages.id AND attribute = ?) ORDER BY id"
        )
        yield db.execute(missing, (*rest.arguments, name))

    return chain.from_iterable(parts())


def _understood(db: sqlite3.Connection, conditions: Conditions) -> _Tests:
    """Each condition with its attribute's own spelling and number."""
    found = []
    for given in [conditions] if isinstance(conditions, str | Condition) else conditions:
        condition = parse_condition(given) if isinstance(given, str) else given
        name, number = _attribute(db, condition.field)
        found.append((msgspec.structs.replace(condition, field=name), number))
    return found


def _attributes(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT name, id FROM attributes ORDER BY id"))


def _attribute(db: sqlite3.Connection, wanted: str) -> tuple[str, int]:
    known = _attributes(db)
    for name in (wanted, *known):
        if name in known and fold(name) == fold(wanted):
            return name, known[name]
    raise QueryError(
        f'the database has no attribute "{wanted}". Its attributes: {", ".join(known) or "none"}'
    )
