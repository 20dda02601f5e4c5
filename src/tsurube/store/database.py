"""The database's format, and opening one."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tsurube.errors import InputError
from tsurube.files import StrPath

APPLICATION_ID = int.from_bytes(b"tsrb")
VERSION = 2
# A row of `search` is numbered by its attribute and, in these low bits, its page.
PAGE_BITS = 40
# A writer holds the lock for a fraction of a second at a time, so this long means that it is stuck.
WAIT_SECONDS = 60.0
# A search touches rows all over the file, and a system call for each would double its time.
_MAPPED_BYTES = 2**30
# SQLite's largest. A search for a common word visits every block of `pages`, so fewer are quicker.
_BLOCK_BYTES = 2**16

_VERSION_1 = f"""
CREATE TABLE attributes (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE pages (
  id INTEGER PRIMARY KEY,
  source TEXT NOT NULL,
  location TEXT NOT NULL UNIQUE,
  extracted TEXT NOT NULL
);
CREATE INDEX pages_by_source ON pages (source);
CREATE TABLE page_values (
  page INTEGER NOT NULL REFERENCES pages,
  attribute TEXT NOT NULL REFERENCES attributes (name),
  position INTEGER NOT NULL,
  text TEXT NOT NULL,
  type TEXT NOT NULL,
  currency TEXT NOT NULL,
  value NOT NULL,
  PRIMARY KEY (page, attribute, position)
) WITHOUT ROWID;
CREATE INDEX page_values_by_value ON page_values (attribute, type, currency, value);
CREATE VIRTUAL TABLE search USING fts5 (text, tokenize='trigram case_sensitive 1', columnsize=0);
PRAGMA application_id = {APPLICATION_ID}
"""
# In JSON: a site's `key` is a `Key`, its `columns` are each field's type, and `record` is a `Kept`.
_VERSION_2 = """
CREATE TABLE kept_sites (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  place TEXT NOT NULL,
  view TEXT NOT NULL,
  key TEXT NOT NULL,
  columns TEXT NOT NULL,
  UNIQUE (name, place)
);
CREATE TABLE kept_records (
  page INTEGER PRIMARY KEY REFERENCES pages,
  site INTEGER NOT NULL REFERENCES kept_sites,
  key TEXT NOT NULL,
  digest BLOB NOT NULL,
  record TEXT NOT NULL,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  gone TEXT
);
CREATE INDEX kept_records_by_key ON kept_records (site, key, digest);
CREATE TABLE kept_searches (
  id INTEGER PRIMARY KEY,
  site INTEGER NOT NULL REFERENCES kept_sites,
  what TEXT NOT NULL,
  UNIQUE (site, what)
);
CREATE TABLE kept_listed (
  search INTEGER NOT NULL REFERENCES kept_searches,
  page INTEGER NOT NULL REFERENCES kept_records,
  record TEXT NOT NULL,
  UNIQUE (search, page)
);
CREATE INDEX kept_listed_by_page ON kept_listed (page)
"""
# What brings a database from each version to the next. Version 0 is an empty file.
_STEPS = (_VERSION_1, _VERSION_2)
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "Another program is writing it. Try again when it has finished.",
    sqlite3.SQLITE_FULL: "Free some space and run again. What was stored before is intact.",
    sqlite3.SQLITE_IOERR: "Check the disk and run again. What was stored before is intact.",
    sqlite3.SQLITE_NOTADB: "Give a database that --db made, or a new name.",
    sqlite3.SQLITE_CORRUPT: "Run again with a new file.",
}


@contextmanager
def reading(path: StrPath) -> Iterator[sqlite3.Connection]:
    """A view of the database at one moment. It doesn't hold up a writer."""
    file = Path(path).resolve()
    if not file.is_file():
        raise InputError(
            f"there is no database {path}. Make one with the --db of search or extract."
        )
    # On a read-only disk, SQLite cannot make the side files with which it would share the database.
    frozen = not os.access(file.parent, os.W_OK) and not Path(f"{file}-wal").exists()
    with connected(path, "immutable=1" if frozen else "mode=rw") as db:
        db.execute("CREATE VIRTUAL TABLE temp.trigrams USING fts5vocab (main, search, instance)")
        db.execute("PRAGMA query_only = ON")
        db.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        db.execute("BEGIN")
        if not _version(db, path):
            raise InputError(
                f"{path} holds nothing yet. Fill it with the --db of search or extract."
            )
        yield db


@contextmanager
def writing(path: StrPath) -> Iterator[sqlite3.Connection]:
    """Makes the database if there is none. Every change belongs in a `transaction`."""
    with connected(path, "mode=rwc") as db:
        db.execute(f"PRAGMA page_size = {_BLOCK_BYTES}")
        with transaction(db):
            if (version := _version(db, path)) < VERSION:
                _upgrade(db, path, version)
        _use_log(db)
        db.execute("PRAGMA cache_size = -32000")
        yield db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. It takes the lock first, so that two writers queue instead of failing."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def connected(path: StrPath, mode: str, wait: float | None = None) -> Iterator[sqlite3.Connection]:
    """Any SQLite file, with its errors explained."""
    uri, wait = f"{Path(path).resolve().as_uri()}?{mode}", WAIT_SECONDS if wait is None else wait
    try:
        with closing(
            sqlite3.connect(
                uri, timeout=wait, isolation_level=None, check_same_thread=False, uri=True
            )
        ) as db:
            yield db
    except sqlite3.DatabaseError as error:
        remedy = _REMEDIES.get(_code(error), "Check the path and its permissions.")
        raise InputError(f"cannot use {path}: {error}. {remedy}") from error


def _upgrade(db: sqlite3.Connection, path: StrPath, version: int) -> None:
    try:
        for statement in ";".join(_STEPS[version:]).split(";"):
            db.execute(statement)
    except sqlite3.OperationalError as error:
        if "already exists" not in str(error):
            raise
        raise InputError(
            f"cannot upgrade {path}: your own {error}, and tsurube now needs that name. Rename it."
        ) from error
    db.execute(f"PRAGMA user_version = {VERSION}")


def _version(db: sqlite3.Connection, path: StrPath) -> int:
    """0 for an empty database. Another program's, or a newer one, is refused."""
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if owner != APPLICATION_ID:
        if owner or db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise InputError(f"{path} is another program's database. Give another file.")
        return 0
    if version > VERSION:
        raise InputError(
            f"{path} has format version {version}, and this tsurube reads up to {VERSION}. "
            "Upgrade tsurube."
        )
    return int(version)


def _use_log(db: sqlite3.Connection) -> None:
    """Switch to the write-ahead log. This is the one statement that doesn't wait for the lock."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
