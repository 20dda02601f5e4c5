"""Know a record again under another query, so that each is given once and none is lost."""

import re
from collections import Counter
from datetime import date

from tsurube.harvesting.journal import Journal, Page
from tsurube.store.addresses import lasting, parts_of
from tsurube.store.kept import Kept
from tsurube.store.keys import Key, Seen, infer_key
from tsurube.words import fold

_KEY_SAMPLE, _FEWEST_FOR_KEY = 20, 4
_TWIN = b" twin "


class Identities:
    """The site's key is inferred from the first list that is long enough to show one."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._key: Key | None = None
        self._alone: dict[str, bytes] = {}
        """Records that came before there was a key, or only on their own pages."""
        self._aliases: dict[bytes, bytes] = {}

    def _named_by(self, record: Kept) -> str:
        """The part of a record's address that names it, where that is known and it has one."""
        parts = parts_of(record.url) if record.url else {}
        return (
            " ".join(parts.get(name, "") for name in self._key.parts).strip() if self._key else ""
        )

    def label(self, record: Kept) -> str:
        """What `Journal.titled` finds a record by."""
        return f"{fold(record.title or '')}\n{self._named_by(record)}"

    def is_second_hit(self, record: Kept, identity: bytes) -> bool:
        """A search engine may list one page again for each part of it that has the words."""
        has_own_page = self._key and self._key.parts and record.url
        return bool(has_own_page and _TWIN in identity and not record.typed)

    def unrepeated(self, page: Page, earlier: set[int]) -> list[Kept]:
        """A page's records, less those of the list's `earlier` pages, to which it adds its own.

        A record that is added meanwhile pushes an old one onto the next page, under a new number.
        """
        if self._key is None and len(page.records) >= _FEWEST_FOR_KEY:
            self._key = infer_key(page.records[:_KEY_SAMPLE])
        if not (key := self._key):
            return page.records
        marks = [_mark(key, record) for record in page.records]
        new = [r for r, mark in zip(page.records, marks, strict=True) if mark not in earlier]
        earlier.update(filter(None, marks))
        return new

    def of(self, record: Kept, page: Page, twins: Counter[bytes]) -> bytes:
        """`twins` counts the identities that this query has listed so far."""
        title = fold(record.title or "")
        # A record's own page has other fields than its row in a list, and may have another title.
        if page.is_item and (
            known := self._journal.at(record.url)
            or self._journal.titled(title, self._named_by(record))
        ):
            return known
        mark = title if page.is_item else f"{title}\n{_outline(record)}"
        if page.is_item or self._key is None:
            own = self._alone.setdefault(mark, mark.encode(errors="replace"))
            if page.is_item and record.url:
                self._alone[record.url] = own
        else:
            own = self._key.identity(record)
            if self._key.of(record):
                own = self._dated(own, record)
            earlier = [self._alone.pop(one, None) for one in (record.url or mark, mark, title)]
            if alone := next(filter(None, earlier), None):
                self._aliases[own] = alone
            own = self._aliases.get(own, own)
        # Equal rows in one list are different records, and are told apart by their turn.
        twins[own] += 1
        return own if twins[own] == 1 else b"%b%b%d" % (own, _TWIN, twins[own])

    def _dated(self, undated: bytes, record: Kept) -> bytes:
        """Two sittings of one committee may differ only in their dates, so those count too.

        But one list may show a record's date where another doesn't. A sighting with no date is
        therefore the same record as the first with one.
        """
        days = " ".join(str(value) for value in record.typed.values() if isinstance(value, date))
        first = self._journal.first_days(undated, days)
        return undated if days in ("", first) else undated + days.encode()


def is_like(record: Seen, model: Seen) -> bool:
    """Whether a record may be of another's list: linked if that is, and with most of its fields."""
    shared = sum(name in model.fields for name in record.fields)
    return not model.fields or (
        bool(record.url) == bool(model.url) and 2 * shared > len(model.fields)
    )


def _mark(key: Key, record: Kept) -> int | None:
    """Equal for the very same row. None if it has no key, since equal rows may then be two."""
    if not (own := key.of(record)):
        return None
    return hash((own, *[text for name, text in record.fields.items() if name not in key.passing]))


def _outline(record: Kept) -> str:
    """What tells namesakes apart before any key is known: the long numbers of a link or a row."""
    return " ".join(re.findall(r"\d{3,}", lasting(record.url) if record.url else record.text))
