"""Lists that a site shows for a query, but that are not its results."""

import re
from urllib.parse import parse_qsl, urlsplit

from tsurube.html import Tree, fold, lines, text
from tsurube.records import Hints, Listing, Record
from tsurube.searching.judging.echo import echoes, showing
from tsurube.words import vocabulary

# "Books (23)" and "Court of Appeal: 1,204 documents found" are no longer than this.
_MAX_COUNT_LINE = 80
_COUNT = r"\d[\d.,]*"


def only_counts(listing: Listing, typed: tuple[str, ...]) -> bool:
    """Whether each "record" only says how many results there are of some kind."""
    return bool(listing.records) and all(
        _is_count(record, typed, bool(listing.total)) for record in listing.records
    )


def _is_count(record: Record, typed: tuple[str, ...], has_total: bool) -> bool:
    if len(record.text) > _MAX_COUNT_LINE or len(record.fields) > 3:
        return False
    nouns, shown = vocabulary("records")["noun"], fold(record.text)
    if len(parts := re.split(_COUNT, shown)) != 2:
        return False
    is_named = any(start == 0 for start, _ in nouns.spans(parts[1].strip()))
    # "Garden chairs, 4 rows" is a record, but "4 results for garden" is not.
    if any(fold(words) in parts[0] for words in typed):
        return False
    if is_named or any(
        fold(name) in nouns and value.isdecimal() for name, value in record.fields.items()
    ):
        return True
    # "Dune (1965)" is a record, so a bare number counts only beside other signs.
    is_bracketed = re.search(r"[(\[]\d{1,3}([.,]\d{3})*[)\]]$", shown)
    return bool(is_bracketed) and (not record.url or has_total or _carries(record, typed))


def only_searches(listing: Listing, typed: tuple[str, ...], page_url: str) -> bool:
    """Whether each "record" only offers a search: "Search for X in Music", or "X tables"."""
    offers = vocabulary("labels")["search"]
    here = urlsplit(page_url)
    boxes = {name for name, value in parse_qsl(here.query) if value in typed}

    def is_search(record: Record) -> bool:
        if len(record.fields) > 1 or not record.url:
            return False
        shown, there = fold(record.text), urlsplit(record.url)
        asks = (fold(value) for name, value in parse_qsl(there.query) if name in boxes)
        if there.path == here.path and shown in asks:
            return True
        says_so = offers.find(shown) and not any(offers.find(fold(words)) for words in typed)
        return bool(says_so) and _carries(record, typed)

    return len(listing.records) > 1 and all(map(is_search, listing.records))


def is_furniture(listing: Listing, hints: Hints) -> bool:
    """Whether a page's one "record" is the site's own frame, which the form's page has too."""
    if len(listing.records) != 1 or hints.before is None:
        return False
    (record,), old = listing.records, lines(hints.before.body)
    address = urlsplit(record.url or "")
    if address.path.strip("/") or address.query:  # More than a link to the home page.
        return False
    has_query = any(fold(words) in fold(record.text) for words in hints.query)
    return record.text in old or (record.title in old and not has_query)


def is_unchanged(tree: Tree, hints: Hints) -> bool:
    """Whether a page reads exactly as the form's page did."""
    return hints.before is not None and text(tree.body) == text(hints.before.body)


def _carries(record: Record, typed: tuple[str, ...]) -> bool:
    """Whether a record's link sends the query on."""
    sent = {fold(value) for _, value in parse_qsl(urlsplit(record.url or "").query)}
    return any(fold(words) in sent for words in typed)


def respelled(tree: Tree, listing: Listing, typed: tuple[str, ...]) -> str | None:
    """The word after "Did you mean", if the records are for it and none is for what was typed."""
    if not listing.records or showing(listing.records, typed):
        return None
    asks = vocabulary("answers")["suggestion"]
    for line in map(fold, lines(tree.body)):
        if phrase := asks.find(line):
            word = line.partition(phrase)[2].strip(" :?？\"'“”「」")
            if echoes(listing.records, [word]):
                return word
    return None
