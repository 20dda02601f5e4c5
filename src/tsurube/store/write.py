"""Storing pages, a batch to a transaction."""

import sqlite3
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import msgspec

from tsurube.files import StrPath, json_line
from tsurube.store.database import PAGE_BITS, transaction, writing
from tsurube.store.entry import Entry, Extracted

# Larger batches are hardly faster, and a kill loses the one that is open.
BATCH_PAGES, BATCH_SECONDS = 2000, 1.0


def stored(
    path: StrPath, names: Sequence[str], entries: Iterable[Entry]
) -> Generator[Extracted, None, None]:
    """Store pages, and give each once it is committed.

    On a page that is there already, the attributes in `names` are replaced and others are kept.
    """
    with writing(path) as db:
        with transaction(db):
            rows = attribute_rows(db, names)
        for batch in _batches(entries):
            with transaction(db):
                put(db, rows, {page: e for e in batch if (page := _put_page(db, rows, e))})
            yield from (entry.page for entry in batch)


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """If the source fails or is interrupted, what it gave until then is still a batch."""
    batch: list[Entry] = []
    due = time.monotonic() + BATCH_SECONDS
    try:
        for entry in entries:
            batch.append(entry)
            if len(batch) >= BATCH_PAGES or time.monotonic() >= due:
                yield batch
                batch, due = [], time.monotonic() + BATCH_SECONDS
    except (Exception, KeyboardInterrupt):
        yield batch
        raise
    yield batch


def attribute_rows(db: sqlite3.Connection, names: Sequence[str]) -> dict[str, int]:
    """Each attribute's first row in `search`. New ones are added."""
    db.executemany("INSERT OR IGNORE INTO attributes (name) VALUES (?)", zip(names))
    known = dict(db.execute("SELECT name, id FROM attributes"))
    return {name: known[name] << PAGE_BITS for name in names}


def put(db: sqlite3.Connection, rows: dict[str, int], changed: dict[int, Entry]) -> None:
    """Index some pages, by number, whose old values have been cleared away."""
    db.executemany(
        "INSERT INTO page_values VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (page, name, position, text, *entry.typed[name][position])
            for page, entry in changed.items()
            for name, texts in entry.page.values.items()
            for position, text in enumerate(texts)
        ),
    )
    # FTS5 writes out its buffer whenever a row comes out of order.
    searched = sorted(
        (rows[name] + page, entry.searched[name] if entry.page.values.get(name) else None)
        for page, entry in changed.items()
        for name in rows
    )
    for has_text, some in groupby(searched, key=lambda pair: bool(pair[1])):
        if has_text:
            db.executemany("REPLACE INTO search (rowid, text) VALUES (?, ?)", some)
        else:
            db.executemany("DELETE FROM search WHERE rowid = ?", ((row,) for row, _ in some))


def _put_page(db: sqlite3.Connection, names: Iterable[str], entry: Entry) -> int | None:
    """The page's number, with its old values cleared away. None if they are the same."""
    source, values = entry.page.source, entry.page.values
    old = _earlier(db, entry)
    if old is None:
        added = "INSERT INTO pages (source, location, extracted) VALUES (?, ?, ?)"
        return db.execute(added, (source, entry.location, _json(entry.page))).lastrowid
    page, before = old
    kept = {name: texts for name, texts in before.items() if name in values or name not in names}
    db.execute(
        "UPDATE pages SET source = ?, location = ?, extracted = ? WHERE id = ?",
        (source, entry.location, _json(Extracted(source, kept | values, entry.page.title)), page),
    )
    if kept | values == before:
        return None
    cleared = "DELETE FROM page_values WHERE page = ? AND attribute = ?"
    db.executemany(cleared, ((page, name) for name in names))
    return page


def _earlier(db: sqlite3.Connection, entry: Entry) -> tuple[int, dict[str, list[str]]] | None:
    """The same page: at this location, or unchanged under this path in a folder that has moved."""
    rows = db.execute(
        "SELECT id, extracted, location FROM pages WHERE location = ?1 OR source = ?2 "
        "ORDER BY location != ?1",
        (entry.location, entry.page.source),
    )
    for page, extracted, location in rows.fetchall():
        values = msgspec.json.decode(extracted, type=Extracted).values
        if location == entry.location:
            return page, values
        same = entry.page.values.items() <= values.items()
        if same and Path(location).is_absolute() and not Path(location).exists():
            return page, values
    return None


def _json(page: Extracted) -> str:
    """Stored as it is printed: decoding and encoding a row takes longer than finding it."""
    return json_line(page).decode()
