"""Learn how an endpoint asks for larger pages, where its form offers them."""

from copy import copy

from msgspec.structs import replace

from tsurube.endpoints.draft import Draft
from tsurube.endpoints.endpoint import Larger
from tsurube.endpoints.turns import learn_paging
from tsurube.endpoints.watches import Seen, Watch, same_record
from tsurube.errors import SiteError
from tsurube.forms import Parameter
from tsurube.payloads.calls import changed
from tsurube.searching.first_page.page_size import MAX_SIZE, size_label, sizes_of
from tsurube.sites.watching import Watcher
from tsurube.web.response import Exchange


async def largest_pages(draft: Draft, watcher: Watcher, word: str) -> tuple[Larger, Watch] | None:
    """The largest size at which a second page can be watched, and the search that showed it.

    `word` finds many records, and a search for no words may find more.
    """
    endpoint = draft.endpoint
    field = next(filter(sizes_of, watcher.other_fields), None)
    if not (field and endpoint.page_size):
        return None
    words = [word]
    # Where the query stands in the next page's address, a search for nothing can't show how.
    if endpoint.without_query == {} and "{{query" not in str(endpoint.next_page):
        words.append("")
    best, sizes = None, sorted(n for n in sizes_of(field) if endpoint.page_size < n <= MAX_SIZE)
    for asked in words:
        if found := await _turning(draft, watcher, asked, field, sizes):
            best = found
            sizes = [size for size in sizes if size > found[0].page_size]
    return best


async def _turning(
    draft: Draft, watcher: Watcher, word: str, field: Parameter, sizes: list[int]
) -> tuple[Larger, Watch] | None:
    while sizes:
        watch = await watcher.watch(word, [(field.key, size_label(field, sizes[-1]))], pages=2)
        if len(watch.records) > watch.first_count:
            return _learned(draft, watch)
        sizes = [size for size in sizes[:-1] if size < len(watch.records)]
    return None


def _learned(draft: Draft, watch: Watch) -> tuple[Larger, Watch] | None:
    # The page may have asked at its usual size too, before the field was set.
    whole = replace(watch, exchanges=[e for e in watch.exchanges if _is_first(draft, watch, e)])
    if not (first := draft.nearest(whole, watch.word)):
        return None
    change, resized = draft.change_in(first, watch.word), copy(draft)
    resized.set(request=changed(draft.endpoint.request, change))
    learn_paging(resized, [Seen(watch, first)])
    usual, new = draft.endpoint, resized.endpoint
    turns_alike = (new.grows, new.next_link, new.order) == (
        usual.grows,
        usual.next_link,
        usual.order,
    )
    if not (change and turns_alike and new.page_size > usual.page_size):
        return None
    return Larger(new.page_size, change, new.next_page), watch


def _is_first(draft: Draft, watch: Watch, exchange: Exchange) -> bool:
    """Whether an exchange brought just the records of a watch's first page."""
    try:
        records = draft.read(exchange, watch.word).records
    except SiteError:
        return False
    return len(records) == watch.first_count and all(map(same_record, watch.records, records))
