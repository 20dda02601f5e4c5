"""A view of each site's records for any SQLite tool: a row for a record, a column for a field."""

import sqlite3
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

import msgspec

from tsurube.store.entry import Entry

_OWN = ("url", "first_seen", "last_seen", "gone")
# SQLite allows a view 2,000 columns, and a field takes up to three. `find` has any others.
_MAX_FIELDS = 600


def site_number(db: sqlite3.Connection, name: str, url: str) -> int:
    """A site's row, which is made if need be. Two registers on one host are two sites."""
    place = urlsplit(url).path.rstrip("/")
    known = "SELECT id FROM kept_sites WHERE name = ? AND place = ?"
    if row := db.execute(known, (name, place)).fetchone():
        return int(row[0])
    taken = {
        other.lower()
        for (other,) in db.execute(
            "SELECT name FROM sqlite_master UNION SELECT view FROM kept_sites"
        )
    }
    taken |= {"seen", "unsure", "trigrams"}
    view = base = name.removeprefix("sqlite_").replace("\0", " ")
    number = 1
    while view.lower() in taken:
        view = f"{base}-{(number := number + 1)}"
    added = "INSERT INTO kept_sites (name, place, view, key, columns) VALUES (?, ?, ?, '{}', '{}')"
    return db.execute(added, (name, place, view)).lastrowid or 0


def note_columns(db: sqlite3.Connection, site: int, entries: Sequence[Entry]) -> list[str]:
    """All of a site's fields. Its view is made anew if these records bring a new one, or a type."""
    view, saved = db.execute(
        "SELECT view, columns FROM kept_sites WHERE id = ?", (site,)
    ).fetchone()
    before = msgspec.json.decode(saved, type=dict[str, str])
    kinds = dict(before)
    for entry in entries:
        for name, values in entry.typed.items():
            if kinds.get(name, "text") == "text" or values[0][0] == "money":
                kinds[name] = values[0][0]
    if kinds != before:
        saved = msgspec.json.encode(kinds).decode()
        db.execute("UPDATE kept_sites SET columns = ? WHERE id = ?", (saved, site))
        db.execute(f"DROP VIEW IF EXISTS {_quoted(view)}")
        db.execute(
            f"CREATE VIEW {_quoted(view)} AS SELECT {', '.join(_columns(kinds))}, "
            "CAST(nullif(source, name) AS TEXT) AS url, first_seen, last_seen, gone "
            "FROM kept_records JOIN pages ON pages.id = page "
            f"JOIN kept_sites ON kept_sites.id = site WHERE site = {site}"
        )
    return list(kinds)


def _columns(kinds: dict[str, str]) -> Iterator[str]:
    """A typed field is a number or an ISO date, and NULL where only its `_text` says anything."""
    for name, kind in list(kinds.items())[:_MAX_FIELDS]:
        own = f"{name} (field)" if name.lower() in _OWN else name
        if name == "files":
            yield _cell(name, "group_concat(text, char(10))", "TEXT", own)
        elif kind == "text" and name != "site":
            yield _cell(name, "text", "TEXT", own)
        elif kind != "text":
            cast = {"money": "REAL", "date": "TEXT"}.get(kind, "NUMERIC")
            is_kind = "type = 'date'" if kind == "date" else "type IN ('number', 'money')"
            yield _cell(name, f"CASE WHEN {is_kind} THEN value END", cast, own)
            if kind == "money":
                yield _cell(name, "nullif(currency, '')", "TEXT", f"{name}_currency")
            yield _cell(name, "text", "TEXT", f"{name}_text")


def _cell(attribute: str, what: str, cast: str, name: str) -> str:
    text = "'{}'".format(attribute.replace("'", "''").replace("\0", " "))
    own = f"FROM page_values AS v WHERE v.page = kept_records.page AND +attribute = {text}"
    return f"CAST((SELECT {what} {own}) AS {cast}) AS {_quoted(name)}"


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""').replace("\0", " "))
