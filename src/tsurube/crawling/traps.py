"""Notice pages that only repeat others: a calendar's empty months, or one page under many ids."""

import re
import sqlite3
from hashlib import blake2b
from typing import cast

from tsurube.crawling.addresses import identity, is_dated, masked, shape, tokens
from tsurube.html import Tree

# Pages of one shape earn strikes while they bring no new words, and lose them all when one does.
MAX_STRIKES = 1000
# So about two years of empty months end a calendar. Pages that differ in their numbers alone may
# be data, and get one strike each.
_HEAVY_STRIKE = 40
# One page under two ids may be a "not found" notice. Two different pages show a session id.
_PAGES_PROVING_SESSION = 2

SCHEMA = """
CREATE TABLE lines (digest INTEGER PRIMARY KEY);
CREATE TABLE shapes (shape TEXT PRIMARY KEY, strikes INTEGER) WITHOUT ROWID;
CREATE TABLE contents (digest INTEGER PRIMARY KEY, url TEXT);
CREATE TABLE idle_keys (site TEXT, key TEXT, content INTEGER, PRIMARY KEY (site, key, content))
"""
_DAYS = frozenset(map(str, range(1, 29)))
_TEXTS = "//text()[not(parent::script or parent::style)] | //@src"


def lines_of(tree: Tree) -> list[str]:
    """What a page says, and the pictures that it shows."""
    parts = cast("list[str]", tree.document.xpath(_TEXTS))
    return list(filter(None, map(str.strip, parts)))


def is_copy(db: sqlite3.Connection, site: str, url: str, lines: list[str]) -> bool:
    """Whether the page was seen already, at a URL that differs only in its random tokens."""
    content = _digest("\0".join((masked(identity(url, frozenset(tokens(url)))), *lines)))
    if db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (content, url)).rowcount:
        return False
    (first,) = db.execute("SELECT url FROM contents WHERE digest = ?", (content,)).fetchone()
    changed = (key for key, pair in tokens(url).items() if tokens(first).get(key) != pair)
    db.executemany(
        "INSERT OR IGNORE INTO idle_keys VALUES (?, ?, ?)",
        [(site, key, _digest("\0".join(lines))) for key in changed],
    )
    return True


def session_keys(db: sqlite3.Connection, site: str) -> frozenset[str]:
    """The keys whose values have been seen to change nothing."""
    proved = "SELECT key FROM idle_keys WHERE site = ? GROUP BY key HAVING count(*) >= ?"
    return frozenset(key for (key,) in db.execute(proved, (site, _PAGES_PROVING_SESSION)))


def is_barren(db: sqlite3.Connection, url: str, lines: list[str]) -> bool:
    """Whether a page has no words that others of its shape lacked. It is counted accordingly."""
    kind, lines = shape(url), masked("\0".join(lines)).split("\0")

    def any_new(texts: set[str]) -> bool:
        digests = [(_digest(f"{kind}\0{text}"),) for text in texts]
        return db.executemany("INSERT OR IGNORE INTO lines VALUES (?)", digests).rowcount > 0

    numbered = {line for line in lines if re.search(r"\d", line)}
    new_words = any_new({re.sub(r"[-\d]+", "#", line) for line in lines})
    new_numbers = any_new(numbered)
    calendar = is_dated(url) or numbered >= _DAYS
    strike = 1 if new_numbers and not calendar else _HEAVY_STRIKE
    total = 0 if new_words else strikes(db, url) + strike
    db.execute("REPLACE INTO shapes VALUES (?, ?)", (kind, total))
    return not new_words


def strikes(db: sqlite3.Connection, url: str) -> int:
    row = db.execute("SELECT strikes FROM shapes WHERE shape = ?", (shape(url),)).fetchone()
    return int(row[0]) if row else 0


def _digest(text: str) -> int:
    data = text.encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)
