"""Conditions as SQL. They mean what `Condition.holds` means, for any one of a page's values."""

import sqlite3
from collections.abc import Iterator
from datetime import date

import msgspec

from tsurube.conditions import Condition
from tsurube.html import fold
from tsurube.store.database import PAGE_BITS
from tsurube.store.entry import stored_value

# Listing more pages than this from an index takes longer than testing those that are asked for.
MAX_LISTED = 20_000


class Sql(msgspec.Struct, frozen=True):
    text: str
    arguments: tuple[object, ...] = ()


class _Match(msgspec.Struct, frozen=True):
    """Two ways to one set of pages: list them all, or test the one whose number is `{page}`."""

    listing: Sql
    test: Sql


def where(
    db: sqlite3.Connection, conditions: list[tuple[Condition, int]], page: str, every: bool = True
) -> Sql:
    """A test of the column `page`. Each condition comes with the number of its attribute.

    `every` says that the caller will read all the rows, and not stop at a limit.
    """
    matches = [(_match(db, *pair), pair[0].operator.startswith("!")) for pair in conditions]
    alone = every and len(matches) == 1  # It is listed whatever its size.
    small = [alone or _is_small(db, match.listing) for match, _ in matches]
    narrowed = any(few and not negated for few, (_, negated) in zip(small, matches, strict=True))
    tests = []
    for few, (match, negated) in zip(small, matches, strict=True):
        if few or (every and not narrowed):
            test = Sql(f"{page} IN ({match.listing.text})", match.listing.arguments)
        else:
            test = Sql(match.test.text.format(page=page), match.test.arguments)
        tests.append(Sql(f"NOT ({test.text})" if negated else f"({test.text})", test.arguments))
    # The cheap tests come first, to spare the others.
    return _joined(" AND ", sorted(tests, key=lambda test: "EXISTS" in test.text) or [Sql("1")])


def _is_small(db: sqlite3.Connection, listing: Sql) -> bool:
    probe = f"SELECT count(*) FROM ({listing.text} LIMIT {MAX_LISTED})"
    return bool(db.execute(probe, listing.arguments).fetchone()[0] < MAX_LISTED)


def _match(db: sqlite3.Connection, condition: Condition, attribute: int) -> _Match:
    """The pages with a value that passes or, for `!~` and `!=`, with one that rules them out."""
    folded = fold(condition.text).replace("\0", " ")
    if condition.operator in ("~", "!~"):
        matches = [_containing(attribute, folded)]
    else:
        matches = [_having(condition.field, test) for test in _comparisons(db, condition)]
    if condition.operator in ("=", "!="):
        matches.append(_containing(attribute, f"\n{folded}\n"))
    listings, tests = [m.listing for m in matches], [m.test for m in matches]
    return _Match(_joined(" UNION ALL ", listings), _joined(" OR ", tests))


def _containing(attribute: int, part: str) -> _Match:
    first = attribute << PAGE_BITS
    rows = f"BETWEEN {first} AND {first + (1 << PAGE_BITS) - 1}"
    if len(part) >= 3:
        phrase = '"{}"'.format(part.replace('"', '""'))
        listing = Sql(f"SELECT rowid - {first} FROM search(?) WHERE rowid {rows}", (phrase,))
    else:
        # FTS5 matches nothing shorter than a trigram, but it lists those that begin with 卵.
        listing = Sql(
            f"SELECT doc - {first} FROM trigrams WHERE term BETWEEN ? AND ? AND doc {rows}",
            (part, part + "\U0010ffff" * 2),
        )
    test = f"EXISTS (SELECT 1 FROM search WHERE rowid = {first} + {{page}} AND instr(text, ?))"
    return _Match(listing, Sql(test, (part,)))


def _having(attribute: str, test: Sql) -> _Match:
    arguments = (attribute, *test.arguments)
    # The plus keeps SQLite to the page's own few values, and off the index of all values.
    own = f"SELECT 1 FROM page_values WHERE page = {{page}} AND +attribute = ? AND {test.text}"
    return _Match(
        Sql(f"SELECT page FROM page_values WHERE attribute = ? AND {test.text}", arguments),
        Sql(f"EXISTS ({own})", arguments),
    )


def _comparisons(db: sqlite3.Connection, condition: Condition) -> list[Sql]:
    """A test for each type of value that the condition's can be compared with."""
    wanted, operator = condition.value, "=" if condition.operator == "!=" else condition.operator
    number, day = "type = 'number' AND currency = ''", "type = 'date' AND currency = ''"
    if wanted is None:  # It may be a month, such as 2024-03.
        days = (f"{condition.text}-01", f"{condition.text}-31")
        is_month = len(condition.text) == len("2024-03")
        return [Sql(f"{day} AND value BETWEEN ? AND ?", days)] if is_month else []
    _, _, value = stored_value(wanted, "")
    compared = f"value {operator} ?"
    if isinstance(wanted, date):
        year = f"{number} AND typeof(value) = 'integer' AND {compared}"
        return [Sql(f"{day} AND {compared}", (value,)), Sql(year, (wanted.year,))]
    tests = [Sql(f"{number} AND {compared}", (value,))]
    for found in _currencies(db, condition.field):
        if condition.is_in(found):
            tests.append(Sql(f"type = 'money' AND currency = ? AND {compared}", (found, value)))
        elif condition.operator == "!=":
            tests.append(Sql("type = 'money' AND currency = ?", (found,)))
    if isinstance(wanted, int):
        tests.append(Sql(f"{day} AND CAST(value AS INTEGER) {operator} ?", (value,)))
    return tests


def _currencies(db: sqlite3.Connection, attribute: str) -> Iterator[str]:
    """Each is one step in the index. Naming them lets a comparison use the index too."""
    following = (
        "SELECT min(currency) FROM page_values "
        "WHERE attribute = ? AND type = 'money' AND currency > ?"
    )
    currency = ""
    while currency := db.execute(following, (attribute, currency)).fetchone()[0]:
        yield currency


def _joined(word: str, parts: list[Sql]) -> Sql:
    return Sql(word.join(p.text for p in parts), tuple(a for p in parts for a in p.arguments))
