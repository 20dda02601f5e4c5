"""Lists that a site shows for a query, but that are not its results."""

import re
from urllib.parse import parse_qsl, urlsplit

from tsurube.html import Tree, fold, lines, text
from tsurube.records import Hints, Listing, Record
from tsurube.words import vocabulary

# "Books (23)" and "Court of Appeal: 1,204 documents found" are no longer than this.
_MAX_COUNT_LINE = 80
_COUNT = r"\d[\d.,]*"


def only_counts(listing: Listing, typed: tuple[str, ...]) -> bool:
    """Whether each "record" only says how many results there are of some kind."""
    records = listing.records
    nouns = vocabulary("records")["noun"]
    if any(len(r.text) > _MAX_COUNT_LINE or len(r.fields) > 3 for r in records):
        return False

    def is_count(record: Record) -> bool:
        shown = fold(record.text)
        if len(re.findall(_COUNT, shown)) != 1:
            return False
        leads_on = not record.url or _carries(record, typed) or bool(listing.total)
        # "Dune (1965)" is a record, so a bare number counts only beside other signs.
        is_bracketed = re.search(rf"[(\[]{_COUNT}[)\]]$", shown) and not re.search(r"\d{4}", shown)
        after = re.split(_COUNT, shown)[1].strip()
        named = any(start == 0 for start, _ in nouns.spans(after))
        return bool(named or (is_bracketed and leads_on))

    shown = fold(" ".join(record.text for record in records))
    has_query = any(fold(words) in shown for words in typed)
    return bool(records) and not has_query and all(map(is_count, records))


def only_searches(listing: Listing, typed: tuple[str, ...]) -> bool:
    """Whether each "record" only offers the same search elsewhere: "Search for X in Music"."""
    offers = vocabulary("labels")["search"]
    return (
        len(listing.records) > 1
        and all(
            _carries(record, typed) and len(record.fields) == 1 and offers.find(fold(record.text))
            for record in listing.records
        )
        and not any(offers.find(fold(words)) for words in typed)
    )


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
