"""Keep the records of a search, each once, with the times at which it was first and last seen.

A record is a row of `pages` like any extracted page, which is how `find` searches it.
`kept_records` adds its site, key and times, and each site has a view with a column for each field.
"""

import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby

import msgspec
from msgspec.structs import replace

from tsurube.files import json_line
from tsurube.store.addresses import lasting
from tsurube.store.database import transaction
from tsurube.store.entry import Entry, Extracted, searchable, stored_value
from tsurube.store.kept import Kept, from_json
from tsurube.store.keys import Key, infer_key
from tsurube.store.views import note_columns, site_number
from tsurube.store.write import attribute_rows, put
from tsurube.words import fold

# The key is inferred from this many records, and for good once a site has had that many.
SAMPLE = 20
# Records with one title and no key may be thousands. A changed one is compared with this many.
_MAX_COMPARED = 50
_BATCH = 1000

_THIS_RUN = """
CREATE TEMP TABLE seen (turn INTEGER PRIMARY KEY, page INTEGER UNIQUE, record BLOB);
CREATE TEMP TABLE unsure (turn INTEGER PRIMARY KEY, site TEXT, record BLOB);
CREATE TEMP TABLE missed (search INTEGER, title TEXT, page INTEGER, UNIQUE (search, title, page))
"""
# It notes the titles of what a search listed last time, and has not met in this run.
_MISSED = """
INSERT OR IGNORE INTO missed SELECT search, json_extract(record, '$.title'), page
FROM kept_listed WHERE search = ? AND page NOT IN (SELECT page FROM seen)
"""
# These change together when a thing is reduced or sells out, and it is the same thing still.
_OFFER = ("price", "old price", "stock", "discount", "badge")
_UNCLAIMED = "page NOT IN (SELECT page FROM seen)"
_Marks = tuple[str, bytes]


class _Site(msgspec.Struct):
    number: int
    search: int
    key: Key


class Run:
    """One run of one search. Call `add` with each page's records, and then `finish`.

    `sites` has each site's URL by its name, and `what` names the search. Each call is one
    transaction, so that a kill or a full disk leaves whole records.
    """

    def __init__(
        self, db: sqlite3.Connection, sites: Mapping[str, str], what: str, key: Sequence[str] = ()
    ) -> None:
        self.db, self._urls, self._what, self._named = db, sites, what, key
        self.time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._sites: dict[str, _Site] = {}
        self._waiting: dict[str, list[tuple[int, Kept]]] = {}
        self._turn = 0
        for statement in _THIS_RUN.split(";"):
            db.execute(statement)

    def add(self, records: Sequence[Kept]) -> None:
        for record in (offer for merged in records for offer in merged.offers()):
            self._turn += 1
            self._waiting.setdefault(record.site, []).append((self._turn, record))
        for name, waiting in list(self._waiting.items()):
            if name in self._sites or len(waiting) >= SAMPLE:
                self._store(name, self._waiting.pop(name))

    def finish(self) -> None:
        """Store what has waited: a site's first few records, and those that may have changed."""
        while self._waiting:
            self._store(*self._waiting.popitem())
        if self.db.execute("SELECT 1 FROM unsure").fetchone():
            with transaction(self.db):
                self.db.executemany(_MISSED, [(site.search,) for site in self._sites.values()])
        while rows := self.db.execute(f"SELECT * FROM unsure LIMIT {_BATCH}").fetchall():
            with transaction(self.db):
                self.db.execute("DELETE FROM unsure WHERE turn <= ?", (rows[-1][0],))
                for name, some in groupby(rows, key=lambda row: row[1]):
                    site, placed = self._sites[name], []
                    for turn, _, data in some:
                        placed += self._place_changed(site, turn, from_json(data))
                    self._write(site, placed)

    def site(self, name: str, sample: Sequence[Kept] = ()) -> _Site:
        """A site as this run knows it. The first call must be within a transaction."""
        if name not in self._sites:
            number = site_number(self.db, name, self._urls.get(name, ""))
            asked = number, f"{self._urls.get(name, '')} {self._what}"
            self.db.execute("INSERT OR IGNORE INTO kept_searches (site, what) VALUES (?, ?)", asked)
            found = self.db.execute(
                "SELECT id FROM kept_searches WHERE site = ? AND what = ?", asked
            )
            self._sites[name] = _Site(number, found.fetchone()[0], self._key(number, sample))
        return self._sites[name]

    def _key(self, site: int, sample: Sequence[Kept]) -> Key:
        """The site's key. If it has changed, the stored records are given theirs anew."""
        (saved,) = self.db.execute("SELECT key FROM kept_sites WHERE id = ?", (site,)).fetchone()
        old = msgspec.json.decode(saved, type=Key)
        counting = (
            f"SELECT count(*) FROM (SELECT 1 FROM kept_records WHERE site = ? LIMIT {SAMPLE})"
        )
        (stored,) = self.db.execute(counting, (site,)).fetchone()
        if not sample or (not self._named and (old.is_users or stored >= len(sample))):
            return old
        key = infer_key(sample[:SAMPLE], self._named)
        key = replace(
            key,
            passing=tuple(
                n for n in dict.fromkeys(key.passing + old.passing) if n not in key.columns
            ),
        )
        if key != old:
            self.db.execute("UPDATE kept_sites SET key = ? WHERE id = ?", (_json(key), site))
            rekeyed = ((*_marks(key, record), page) for page, record in self._stored(site))
            self.db.executemany(
                "UPDATE kept_records SET key = ?, digest = ? WHERE page = ?", rekeyed
            )
        return key

    def _stored(self, site: int) -> Iterator[tuple[int, Kept]]:
        following = (
            "SELECT page, record FROM kept_records WHERE page > ? AND +site = ? ORDER BY page"
        )
        last = 0
        while rows := self.db.execute(f"{following} LIMIT {_BATCH}", (last, site)).fetchall():
            last = rows[-1][0]
            yield from ((page, from_json(data)) for page, data in rows)

    def _store(self, name: str, records: list[tuple[int, Kept]]) -> None:
        with transaction(self.db):
            site = self.site(name, [record for _, record in records[:SAMPLE]])
            self._write(site, [p for turn, r in records for p in self._place(site, turn, r)])

    def _place(self, site: _Site, turn: int, record: Kept) -> list[tuple[int, Kept]]:
        """Store a record that is plainly new or plainly the same. Gives it if it needs indexing.

        Any other waits for the end of the run, when it is known which old records are left.
        """
        marks = key, digest = _marks(site.key, record)
        namesakes = "SELECT 1 FROM kept_records WHERE site = ? AND key = ?"
        if not self.db.execute(namesakes, (site.number, key)).fetchone():
            if self._may_have_another_key(site, record):
                return self._put_off(turn, record)
            return self._claim(site, turn, record, marks)
        twins = "FROM kept_records WHERE site = ? AND key = ? AND digest = ?"
        asked = site.number, key, digest
        if same := self.db.execute(
            f"SELECT page, record {twins} AND {_UNCLAIMED}", asked
        ).fetchone():
            return self._claim(site, turn, record, marks, *same)
        # Two equal rows with no key are two records, unless two rows of --each found one.
        is_repeat = site.key.of(record) or record.input
        if is_repeat and self.db.execute(f"SELECT 1 {twins}", asked).fetchone():
            return []
        others = f"{namesakes} AND ({_UNCLAIMED} OR ?)"
        if self.db.execute(others, (site.number, key, bool(record.input))).fetchone():
            return self._put_off(turn, record)
        return self._claim(site, turn, record, marks)

    def _put_off(self, turn: int, record: Kept) -> list[tuple[int, Kept]]:
        self.db.execute("INSERT INTO unsure VALUES (?, ?, ?)", (turn, record.site, _json(record)))
        return []

    def _may_have_another_key(self, site: _Site, record: Kept) -> bool:
        """Whether a record may have lost or regained its key: what sells out may lose its link."""
        if not (record.title and (site.key.parts or site.key.columns)):
            return False
        if site.key.of(record) is None:
            found = self.db.execute("SELECT 1 FROM kept_listed WHERE search = ?", (site.search,))
        else:
            found = self.db.execute(
                "SELECT 1 FROM kept_records WHERE site = ? AND key = ?",
                (site.number, _title_key(record)),
            )
        return found.fetchone() is not None

    def _rekeyed(self, site: _Site, record: Kept) -> list[tuple[int, int, str]]:
        """The missed records that are this one, but that only one of the two has a key."""
        rows = self.db.execute(
            "SELECT page, record FROM missed JOIN kept_records USING (page) "
            f"WHERE search = ? AND title = ? AND {_UNCLAIMED} LIMIT {_MAX_COMPARED}",
            (site.search, record.title),
        )
        found, is_keyless = [], site.key.of(record) is None
        for page, data in rows.fetchall():
            old = from_json(data)
            changed = site.key.differences(old, record)
            if (site.key.of(old) is None) != is_keyless and _is_alike(site.key, changed, record):
                found.append((len(changed), page, data))
        return found

    def _place_changed(self, site: _Site, turn: int, record: Kept) -> list[tuple[int, Kept]]:
        marks, keyed = _marks(site.key, record), site.key.of(record) is not None
        rows = self.db.execute(
            f"SELECT page, record, {_UNCLAIMED} AS unclaimed, EXISTS "
            "(SELECT 1 FROM kept_listed WHERE search = ? AND page = kept_records.page) AS listed "
            "FROM kept_records WHERE site = ? AND key = ? "
            f"ORDER BY unclaimed DESC, listed DESC LIMIT {_MAX_COMPARED}",
            (site.search, site.number, marks[0]),
        )
        found = []
        for page, data, unclaimed, listed in rows.fetchall():
            old = from_json(data)
            changed = site.key.differences(old, record)
            if keyed:
                is_same = _agree(site.key, old, record) or len(changed) * 2 < len(record.fields)
            else:
                # With only a title to go by, a namesake in another search is another record.
                is_same = listed and _is_alike(site.key, changed, record)
            if is_same and unclaimed:
                found.append((len(changed), page, data))
            elif keyed and record.input and old.input != record.input and old.title == record.title:
                return []
        if not (found := found or self._rekeyed(site, record)):
            return self._claim(site, turn, record, marks)
        _, page, data = min(found)
        return self._claim(site, turn, record, marks, page, data)

    def _claim(
        self,
        site: _Site,
        turn: int,
        record: Kept,
        marks: _Marks,
        page: int | None = None,
        old: str = "",
    ) -> list[tuple[int, Kept]]:
        """Store a record as a new one, or in the place of the `old` one in row `page`."""
        data = _json(record)
        if page is None:
            (page,) = self.db.execute("SELECT coalesce(max(id), 0) + 1 FROM pages").fetchone()
            self.db.execute("INSERT INTO pages VALUES (?, '', ?, '')", (page, f"record {page}"))
            row = page, site.number, *marks, data, self.time, self.time
            self.db.execute("INSERT INTO kept_records VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", row)
        else:
            self.db.execute(
                "UPDATE kept_records SET key = ?, digest = ?, record = ?, last_seen = ?, "
                "gone = NULL WHERE page = ?",
                (*marks, data, self.time, page),
            )
        self.db.execute("INSERT INTO seen VALUES (?, ?, ?)", (turn, page, data))
        assert page is not None
        return [] if data == old else [(page, record)]

    def _write(self, site: _Site, placed: list[tuple[int, Kept]]) -> None:
        """Put records' values where `find` and the site's view read them."""
        if placed:
            entries = {page: _entry(record) for page, record in placed}
            names = note_columns(self.db, site.number, list(entries.values()))
            pages = ((e.page.source, _json(e.page), page) for page, e in entries.items())
            self.db.executemany("UPDATE pages SET source = ?, extracted = ? WHERE id = ?", pages)
            self.db.executemany("DELETE FROM page_values WHERE page = ?", zip(entries))
            put(self.db, attribute_rows(self.db, names), entries)


def _marks(key: Key, record: Kept) -> _Marks:
    """The columns `key` and `digest`. A record with no key is filed under its title."""
    return key.of(record) or _title_key(record), key.digest(record)


def _title_key(record: Kept) -> str:
    return f"\n{fold(record.title or '')}"


def _is_alike(key: Key, changed: Collection[str], record: Kept) -> bool:
    """Whether so few fields have `changed` that a record is the one that had its title."""
    offer = {record.roles.get(role, role) for role in _OFFER}
    count = sum(name not in offer for name in changed) + (not offer.isdisjoint(changed))
    return count * 2 <= len(key.content(record))


def _agree(key: Key, old: Kept, new: Kept) -> bool:
    """Whether two records with one key are one. A part of an address may recur under another."""
    if key.columns or old.title == new.title:
        return True
    return lasting(old.url or "") == lasting(new.url or "")


def _entry(record: Kept) -> Entry:
    texts = {"title": record.title, **record.fields}
    texts.setdefault("site", record.site)
    values = {name: [text] for name, text in texts.items() if text}
    if record.files:
        values.setdefault("files", record.files)
    folded = {name: list(map(fold, some)) for name, some in values.items()}
    typed = {n: [stored_value(record.typed.get(n), t) for t in some] for n, some in folded.items()}
    page = Extracted(record.url or record.source or record.site, values, record.title)
    return Entry(page, "", typed, {name: searchable(some) for name, some in folded.items()})


def _json(struct: object) -> str:
    return json_line(struct).decode()
