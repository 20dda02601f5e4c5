"""Every URL that a crawl has met, and what became of it. It lives on disk, so memory stays flat."""

import sqlite3
from collections.abc import Iterable
from typing import Literal, NamedTuple

from tsurube.crawling.addresses import identity, site_of
from tsurube.crawling.traps import session_keys

Kind = Literal["seed", "sitemap", "page"]
State = Literal[
    "waiting", "stored", "passed", "missing", "failed", "disallowed", "outside", "trap", "refused"
]

SCHEMA = """
CREATE TABLE urls (
  id INTEGER PRIMARY KEY,
  identity TEXT NOT NULL UNIQUE,
  url TEXT NOT NULL,
  site TEXT NOT NULL,
  kind TEXT NOT NULL,
  depth INTEGER NOT NULL,
  suspect INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting'
);
CREATE INDEX queue ON urls (site, depth) WHERE state = 'waiting'
"""


class Link(NamedTuple):
    """It is `suspect` while only pages that brought nothing new have led to it."""

    id: int
    url: str
    site: str
    kind: Kind
    depth: int
    suspect: bool


class Frontier:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._keys: dict[str, frozenset[str]] = {}

    def reopen(self) -> None:
        """What was left out last time gets another chance, under this run's options."""
        self._db.execute(
            "UPDATE urls SET state = 'waiting' "
            "WHERE state IN ('failed', 'disallowed', 'outside', 'trap')"
        )

    def add(self, urls: Iterable[str], kind: Kind, depth: int, suspect: bool = False) -> set[str]:
        """Queue the URLs that are new. Returns their sites."""
        rows = [(self.identity(url), url, site_of(url), kind, depth, suspect) for url in urls]
        self._db.executemany(
            """INSERT INTO urls (identity, url, site, kind, depth, suspect) VALUES (?,?,?,?,?,?)
            ON CONFLICT (identity) DO UPDATE SET
              depth = min(depth, excluded.depth),
              suspect = suspect AND excluded.suspect,
              state = 'waiting'
            WHERE state = 'refused' OR state IN ('waiting', 'trap')
              AND (depth > excluded.depth OR suspect > excluded.suspect)""",
            rows,
        )
        return {row[2] for row in rows}

    def refuse(self, urls: Iterable[str], depth: int) -> None:
        """Count the links that might change data. One is queued if another link to it passes."""
        self._db.executemany(
            "INSERT OR IGNORE INTO urls VALUES (NULL, ?, ?, ?, 'page', ?, 1, 'refused')",
            [(self.identity(url), url, site_of(url), depth) for url in urls],
        )

    def next(self, site: str, depth: float) -> Link | None:
        """Breadth first."""
        row = self._db.execute(
            "SELECT id, url, site, kind, depth, suspect FROM urls "
            "WHERE state = 'waiting' AND site = ? AND depth <= ? ORDER BY depth, id LIMIT 1",
            (site, depth),
        ).fetchone()
        return Link(*row) if row else None

    def settle(self, link: Link, state: State) -> None:
        settled = "UPDATE urls SET state = ? WHERE id = ? AND state = 'waiting'"
        self._db.execute(settled, (state, link.id))

    def claim(self, url: str, depth: int) -> bool:
        """Mark a page as stored. False if it was already, as when two links redirect to it."""
        return bool(
            self._db.execute(
                "INSERT INTO urls VALUES (NULL, ?, ?, ?, 'page', ?, 0, 'stored') "
                "ON CONFLICT (identity) DO UPDATE SET state = 'stored' WHERE state != 'stored'",
                (self.identity(url), url, site_of(url), depth),
            ).rowcount
        )

    def identity(self, url: str) -> str:
        return identity(url, self.session_keys(site_of(url)))

    def session_keys(self, site: str) -> frozenset[str]:
        if site not in self._keys:
            self._keys[site] = session_keys(self._db, site)
        return self._keys[site]

    def merge_sessions(self, site: str) -> None:
        """If a key has just proved to be a session id, URLs that differ only in it become one."""
        if self.session_keys(site) == (keys := session_keys(self._db, site)):
            return
        self._keys[site] = keys
        rows = "SELECT id, url FROM urls WHERE site = ? ORDER BY state != 'stored', id"
        for number, url in self._db.execute(rows, (site,)).fetchall():
            key = self.identity(url)
            renamed = "UPDATE OR IGNORE urls SET identity = ? WHERE id = ?"
            if not self._db.execute(renamed, (key, number)).rowcount:
                merged = "UPDATE urls SET state = 'passed' WHERE id = ? AND state = 'waiting'"
                self._db.execute(merged, (number,))

    def sites(self) -> list[str]:
        waiting = "SELECT DISTINCT site FROM urls WHERE state = 'waiting'"
        return [site for (site,) in self._db.execute(waiting)]

    def counts(self, depth: float) -> dict[State, int]:
        """Of the pages. Those that wait beyond `depth` are not counted."""
        counted = (
            "SELECT state, count(*) FROM urls "
            "WHERE kind != 'sitemap' AND (depth <= ? OR state != 'waiting') GROUP BY state"
        )
        return dict(self._db.execute(counted, (depth,)))
