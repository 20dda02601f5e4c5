"""Does a page show what was sent: in its records, or back in its form?"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from tsurube.html import fold
from tsurube.pager.address import is_position
from tsurube.records import Record
from tsurube.web.response import Response
from tsurube.words import text_words

# Records mostly show what was searched for. If fewer than this share do, the site is put to a test.
ECHO_SHARE = 0.75


def shows(shown: str, typed: Iterable[str]) -> bool:
    """Whether a text has every word that was typed."""
    folded = fold(shown)
    return all(word in folded for words in typed for word in _words(words))


# The same query is looked for in every record.
_words = lru_cache(maxsize=64)(text_words)


def showing(records: list[Record], typed: Sequence[str]) -> float:
    """The share of some records that show every word that was typed."""
    # Beside some words, a number or a date is a bound, which no record need show.
    typed = [one for one in typed if any(map(str.isalpha, one))] or typed
    if not (records and any(map(_words, typed))):
        return 0
    return sum(shows(record.text, typed) for record in records) / len(records)


def echoes(records: list[Record], typed: Sequence[str]) -> bool:
    """Whether some records plainly answer what was typed."""
    # A lone "record" that shows the query may be the site's message about it.
    lone = len(records) == 1 and not records[0].url
    return not lone and showing(records, typed) >= ECHO_SHARE


def keeps_query(page: Response, typed: Collection[str]) -> bool:
    """Whether a page's form holds what was typed."""
    boxes = page.tree.body.select("input[value], textarea")
    return any((box.attr("value") or box.text) in typed for box in boxes)


def hides_other_values(page: Response, sent: dict[str, str], *, or_none: bool = False) -> bool:
    """Whether a page's forms now hide other values, `or_none`, under some name that was sent."""
    sent = {name: value for name, value in sent.items() if not is_position(name)}
    if not sent:
        return False
    hidden: dict[str, set[str]] = {}
    for field in page.tree.body.select("input[type=hidden i][name]"):
        if (value := field.attr("value")) is not None:
            hidden.setdefault(field.attr("name") or "", set()).add(value)
    return any(
        value not in hidden[name] if name in hidden else or_none for name, value in sent.items()
    )
