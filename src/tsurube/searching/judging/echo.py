"""Does a page show what was sent: in its records, or back in its form?"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from tsurube.html import fold
from tsurube.records import Listing, Record
from tsurube.searching.site import Site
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


def is_like_the_probes(site: Site, listing: Listing, typed: Sequence[str]) -> bool:
    """Whether records that don't show the query are what a saved site's probe leads one to expect.

    A site whose search is down may put the query back in its box, beside a list of other things.
    Such a page lacks the site's count or, if the site never had one, any sign of the query. Or it
    lists what the probe found.
    """
    if site.rule and site.rule.count and listing.total is None:
        return False
    asked = [site.probe.text or "", *(v for _, v in site.probe.fields)] if site.probe else []
    asked = [words for words in asked if words]
    if asked == list(typed):
        return True
    samples = [" ".join(sample.values()) for sample in site.known]
    did_show = bool(asked) and all(shows(sample, asked) for sample in samples)
    if did_show and listing.total is None and not showing(listing.records, typed):
        return False
    pairs = zip(site.known, listing.records, strict=False)
    return not all(sample.items() <= record.fields.items() for sample, record in pairs)
