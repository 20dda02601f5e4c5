"""What a client remembers between searches, to save work and never to change a result.

Every page is fetched anew, and every search names its columns anew.
"""

from threading import Lock
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from tsurube.forms import Form
from tsurube.html import fold
from tsurube.records import Hints, Listing, find_records
from tsurube.rules import Rule
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.response import Response

# A form keeps its page's tree, which may take 19 times the page's size.
_MAX_FORM_PAGES, _MAX_FORM_PAGE_BYTES = 16, 64 * 1024
_MAX_LAYOUTS = 1024
# Fewer records than this leave in doubt what a list of them looks like.
PLENTY = 3

K = TypeVar("K")
V = TypeVar("V")


class _Layout(msgspec.Struct):
    """Where a site's records and its total stand, and how many records fill a page."""

    rule: Rule
    full: int | None


class Memory:
    """A client's. Searches in any thread may share it."""

    def __init__(self) -> None:
        self._forms = _Recent[tuple[str, str | None, bytes], list[Form]](_MAX_FORM_PAGES)
        self._layouts = _Recent[str, _Layout](_MAX_LAYOUTS)

    def forms_on(self, page: Response) -> list[Form]:
        """A page's search forms: the same as before, if the page is."""
        if len(page.body) > _MAX_FORM_PAGE_BYTES:
            return search_forms(page.tree)
        key = page.url, page.charset, page.body
        forms = self._forms.get(key) or search_forms(page.tree)
        self._forms.put(key, forms)
        return forms

    def records_on(self, page: Response, hints: Hints) -> Listing:
        """A page's records, from where the last search found them, if query and count agree."""
        if hints.rule or hints.selector:
            return find_records(page.tree, hints)
        address = page.url.partition("?")[0]
        if layout := self._layouts.get(address):
            listing = find_records(page.tree, replace(hints, rule=layout.rule))
            count, total = len(listing.records), listing.total or 0
            counted = count > 1 and count == min(total, layout.full or total)
            if counted and not listing.reinferred and _all_show(listing, hints.query):
                return listing
        listing = find_records(page.tree, hints)
        rule, count, total = listing.rule, len(listing.records), listing.total or 0
        if rule and rule.count and total >= count >= PLENTY:
            place = replace(rule, fields=(), labels=())
            self._layouts.put(address, _Layout(place, count if total > count else None))
        return listing


class _Recent(Generic[K, V]):
    """A dict that keeps only what was put in it last."""

    def __init__(self, size: int) -> None:
        self._size, self._items, self._lock = size, dict[K, V](), Lock()

    def get(self, key: K) -> V | None:
        return self._items.get(key)

    def put(self, key: K, value: V) -> None:
        with self._lock:
            self._items.pop(key, None)
            self._items[key] = value
            if len(self._items) > self._size:
                del self._items[next(iter(self._items))]


def _all_show(listing: Listing, query: tuple[str, ...]) -> bool:
    words = fold(" ".join(query)).split()
    texts = (fold(record.text) for record in listing.records)
    return bool(words) and all(word in text for text in texts for word in words)
