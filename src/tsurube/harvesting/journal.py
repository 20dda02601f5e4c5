"""The pages that a harvest has read, and the records that it has seen, on disk.

A harvest resumes by starting again with the same journal. It makes the same choices, but the pages
that it has had cost no request, so no state of the planner need be saved.
"""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec

from tsurube.files import locked
from tsurube.rules import Rule
from tsurube.store.database import connected
from tsurube.store.kept import Kept

Refusal = Literal["too many", "rejected", "failed"]

# Pages older than this are too stale to be passed off as part of today's harvest.
_KEPT_SECONDS = 3 * 24 * 3600
_VERSION = 1
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS pages (
  site TEXT, query TEXT, number INTEGER, page BLOB, time REAL, PRIMARY KEY (site, query, number)
);
CREATE TABLE IF NOT EXISTS rules (site TEXT PRIMARY KEY, rule BLOB);
CREATE TEMP TABLE seen (record BLOB PRIMARY KEY, query INTEGER, title TEXT, url TEXT)
  WITHOUT ROWID;
CREATE TEMP TABLE dated (record BLOB PRIMARY KEY, days TEXT) WITHOUT ROWID;
CREATE INDEX temp.seen_by_title ON seen (title)
"""


class Page(msgspec.Struct, frozen=True, omit_defaults=True):
    """One page of an answer."""

    records: list[Kept] = []
    more: bool = False
    total: int | None = None
    estimated: bool = False
    cap: int | None = None
    """The most that the site says it lists. 0 if it says that it is cut, and not where."""
    cut: str | None = None
    """Why the list ends here though there may be more."""
    refusal: Refusal | None = None
    is_item: bool = False
    """The search went straight to the page of its only record."""
    address: str | None = None
    """Where the page can be fetched again."""
    has_moved: bool = False
    """The list is not as it was when the pages before this one were read."""


_decode = msgspec.json.Decoder(Page).decode


class Journal:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._site = db, ""
        (begun,) = db.execute("SELECT min(time) FROM pages").fetchone()
        self.age: float | None = begun and time.time() - begun
        """The seconds since the run that this one resumes began, if there was one."""
        self.is_needed = True
        """Whether running again would get further with it. If not, it is deleted at the end."""

    def begin(self, site: str) -> Rule | None:
        """Turn to a site. Gives the rule by which its pages so far were read."""
        self._site = site
        self._db.execute("DELETE FROM seen")
        self._db.execute("DELETE FROM dated")
        row = self._db.execute("SELECT rule FROM rules WHERE site = ?", (site,)).fetchone()
        return msgspec.json.decode(row[0], type=Rule) if row else None

    def keep_rule(self, rule: Rule) -> None:
        self._db.execute(
            "REPLACE INTO rules VALUES (?, ?)", (self._site, msgspec.json.encode(rule))
        )

    def page(self, query: str, number: int) -> Page | None:
        found = "SELECT page FROM pages WHERE site = ? AND query = ? AND number = ?"
        row = self._db.execute(found, (self._site, query, number)).fetchone()
        return _decode(row[0]) if row else None

    def keep(self, query: str, number: int, page: Page) -> None:
        row = self._site, query, number, msgspec.json.encode(page), time.time()
        self._db.execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", row)

    def forget(self, query: str | None = None) -> None:
        """Drop the pages of one query, or of all, so that they are fetched again."""
        self._db.execute(
            "DELETE FROM pages WHERE site = ? AND query = coalesce(?, query)", (self._site, query)
        )

    def sight(self, records: Sequence[tuple[bytes, str, str | None]], query: int) -> list[int]:
        """Note that a query listed some records. Gives the last that did, or 0, for each."""
        before = [self.last_listed(record) for record, _, _ in records]
        self._db.executemany(
            "REPLACE INTO seen (record, title, url, query) VALUES (?, ?, ?, ?)",
            ((*record, query) for record in records),
        )
        return before

    def first_days(self, record: bytes, days: str) -> str:
        """The dates with which a record first showed any. They may be these."""
        if (
            not days
            or self._db.execute(
                "INSERT OR IGNORE INTO dated VALUES (?, ?)", (record, days)
            ).rowcount
        ):
            return days
        return str(
            self._db.execute("SELECT days FROM dated WHERE record = ?", (record,)).fetchone()[0]
        )

    def last_listed(self, record: bytes) -> int:
        row = self._db.execute("SELECT query FROM seen WHERE record = ?", (record,)).fetchone()
        return int(row[0]) if row else 0

    def any_last_listed(self, first: int, last: int) -> bool:
        """Whether some record came in these queries, and in none since."""
        found = self._db.execute("SELECT 1 FROM seen WHERE query BETWEEN ? AND ?", (first, last))
        return found.fetchone() is not None

    def at(self, url: str | None) -> bytes | None:
        """A record that links to this address. Few sites need it, so its index is made late."""
        self._db.execute("CREATE INDEX IF NOT EXISTS temp.seen_by_url ON seen (url)")
        row = self._db.execute("SELECT record FROM seen WHERE url = ?", (url,)).fetchone()
        return bytes(row[0]) if row else None

    def titled(self, title: str, key: str = "") -> bytes | None:
        """A record with this title, and with this key if both have one."""
        rows = self._db.execute(
            "SELECT record, title FROM seen WHERE title >= ? AND title < ?",
            (f"{title}\n", f"{title}\v"),
        )
        fitting = (f"{title}\n{key}", f"{title}\n")
        return next((bytes(record) for record, own in rows if not key or own in fitting), None)


@contextmanager
def open_journal(path: Path | None) -> Iterator[Journal]:
    """With no path, a journal that ends with the run."""
    if path is None:
        with (
            TemporaryDirectory(prefix="tsurube-") as folder,
            _opened(Path(folder, "journal")) as journal,
        ):
            yield journal
        return
    with locked(path, wait=False):
        with _opened(path) as journal:
            yield journal
        if not journal.is_needed:
            path.unlink()


@contextmanager
def _opened(path: Path) -> Iterator[Journal]:
    with connected(path, "mode=rwc") as db:
        if db.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
            db.executescript("DROP TABLE IF EXISTS pages; DROP TABLE IF EXISTS rules")
        db.executescript(f"{_SCHEMA}; PRAGMA user_version = {_VERSION}")
        db.execute(
            "DELETE FROM pages WHERE (SELECT max(time) FROM pages) < ?",
            (time.time() - _KEPT_SECONDS,),
        )
        yield Journal(db)
