"""Take out what a site pushes to the top of its list, unless it is a result in its own right."""

from collections.abc import Sequence

from tsurube.records import Record
from tsurube.searching.judging.echo import shows
from tsurube.words import fold
from tsurube.words.topics import written_words

_LONGEST_BADGE = 20


class Promoted:
    """Give `sifted` each page's records. `typed` is what was searched for."""

    def __init__(self, typed: Sequence[str]) -> None:
        self._typed = typed
        words = written_words("answers")
        self._paid = frozenset(words["paid for"])
        self._badges = self._paid.union(words["promoted"])
        self._plain: set[int] = set()
        self._marked: set[int] = set()
        self.unrelated = 0
        """How many advertisements were left out."""

    def sifted(self, records: list[Record]) -> list[Record]:
        """Less the second copy of a promoted record, and paid ones that don't answer the query."""
        badges = [self._badge(record) for record in records]
        plain = [record for record, badge in zip(records, badges, strict=True) if not badge]
        self._plain.update(_identity(record) for record in plain if record.url)
        if len(plain) == len(records) and not self._marked:
            return records
        # Where results need not show the query, one that lacks it may still be a result.
        all_show_it = bool(plain) and all(shows(record.text, self._typed) for record in plain)
        kept = []
        for record, badge in zip(records, badges, strict=True):
            key = _identity(record)
            if record.url and (key in self._marked or (badge and key in self._plain)):
                continue
            if badge in self._paid and all_show_it and not shows(record.text, self._typed):
                self.unrelated += 1
                continue
            if badge:
                self._marked.add(key)
            kept.append(record)
        return kept

    def _badge(self, record: Record) -> str | None:
        """A word such as "Sponsored", as a field or at the head of the record."""
        texts = [text for text in record.fields.values() if text != record.title]
        if not record.text.startswith(record.title or ""):
            texts.append(record.text.partition(" ")[0])
        words = (fold(text).strip("[]【】 ") for text in texts if len(text) <= _LONGEST_BADGE)
        return next((word for word in words if word in self._badges), None)


def _identity(record: Record) -> int:
    return hash((record.url, record.title))
