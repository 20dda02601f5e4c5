"""What a process remembers between searches, to save work and never to change a result.

Every page is fetched anew, and every search names its columns anew.
"""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from tsurube.forms import Form
from tsurube.html import fold
from tsurube.records import Hints, Listing, RecordRule, find_records
from tsurube.searching.form import search_forms
from tsurube.web.response import Response

# A form keeps its page's tree, which may take 19 times the page's size.
_MAX_FORM_PAGES, _MAX_FORM_PAGE_BYTES = 16, 64 * 1024
_MAX_LAYOUTS = 1024
# Fewer records than this leave in doubt what a list of them looks like.
PLENTY = 3


class _Layout(msgspec.Struct):
    """Where a site's records and its total stand, and how many records fill a page."""

    rule: RecordRule | None = None
    full: int | None = None


def forms_on(page: Response) -> list[Form]:
    """A page's search forms: the same as before, if the page is."""
    if len(page.body) > _MAX_FORM_PAGE_BYTES:
        return search_forms(page.tree)
    forms = _forms(page.url, page.charset, page.body)
    if not forms:
        forms[:] = search_forms(page.tree)
    return forms


def records_on(page: Response, hints: Hints) -> Listing:
    """A page's records, from where the last search found them if the query and the count agree."""
    if hints.rule or hints.selector:
        return find_records(page.tree, hints)
    layout = _layout(page.url.partition("?")[0])
    if layout.rule:
        listing = find_records(page.tree, replace(hints, rule=layout.rule))
        count, total = len(listing.records), listing.total or 0
        counted = count > 1 and count == min(total, layout.full or total)
        if counted and not listing.reinferred and _all_show(listing, hints.query):
            return listing
    listing = find_records(page.tree, hints)
    rule, count, total = listing.rule, len(listing.records), listing.total or 0
    if rule and rule.count and total >= count >= PLENTY:
        layout.rule = replace(rule, columns=(), link=None, ignore=())
        layout.full = count if total > count else None
    return listing


def _all_show(listing: Listing, query: tuple[str, ...]) -> bool:
    words = fold(" ".join(query)).split()
    texts = (fold(record.text) for record in listing.records)
    return bool(words) and all(word in text for text in texts for word in words)


@lru_cache(_MAX_FORM_PAGES)
def _forms(url: str, charset: str | None, body: bytes) -> list[Form]:
    """Empty at first. The caller fills it in, and the cache keeps it."""
    return []


@lru_cache(_MAX_LAYOUTS)
def _layout(address: str) -> _Layout:
    return _Layout()
