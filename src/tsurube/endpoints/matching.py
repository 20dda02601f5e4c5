"""Pick and sort the records for a query as the page's own script would."""

import re
from collections.abc import Sequence
from typing import Any

from tsurube.endpoints.endpoint import Matching
from tsurube.payloads.formats import written
from tsurube.payloads.paths import at
from tsurube.records import Record
from tsurube.values import Money
from tsurube.words import unaccented

_STARTS = {"anywhere": "", "word start": r"(?<!\S)", "start": "^"}


def matched(
    matching: Matching, records: Sequence[Record], items: Sequence[Any], query: str
) -> list[Record]:
    def plain(text: str) -> str:
        text = text if matching.exact_case else text.lower()
        return unaccented(text) if matching.ignores_accents and not text.isascii() else text

    words = [query] if matching.words == "phrase" else query.split()
    patterns = [re.compile(_STARTS[matching.at] + re.escape(plain(w)), re.M) for w in words if w]
    enough = any if matching.words == "any" and patterns else all
    found = []
    for record, item in zip(records, items, strict=True):
        texts = [record.fields.get(name, "") for name in matching.columns]
        searched = plain("\n".join([*texts, *(written(at(item, path)) for path in matching.paths)]))
        if enough(pattern.search(searched) for pattern in patterns):
            found.append(record)
    return ordered(found, matching.order)


def ordered(records: list[Record], order: str) -> list[Record]:
    name = order.removeprefix("-")

    def key(record: Record) -> tuple[bool, Any]:
        value = record.typed.get(name)
        if value is None:
            return False, unaccented(record.fields.get(name, "")).lower()
        return True, value.amount if isinstance(value, Money) else value

    return sorted(records, key=key, reverse=name != order) if order else records
