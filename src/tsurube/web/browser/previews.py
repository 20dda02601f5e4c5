"""A result page that fetches each record's own page for a snippet, which is slow at a polite pace.

The records that are finished are handed over as one page of results, and the rest as later pages.
"""

from collections.abc import Sequence, Set
from statistics import median

from tsurube.html import Tree
from tsurube.records import Hints, find_records

# With fewer records, the page's columns would be read from too small a sample.
_MIN_FINISHED = 5
# A snippet at least doubles a record's text. Some pages show none until they have them all.
_GROWTH = 2


def finished_part(
    tree: Tree, words: Sequence[str], arrived: Set[str], awaited: Set[str]
) -> str | None:
    """The page without its unfinished records, if they are all that it is waiting for."""
    listing = find_records(tree, Hints(tuple(words)))
    urls = [(record.url or "").partition("#")[0] for record in listing.records]
    if not awaited or not awaited <= set(urls):
        return None
    # The latest snippet to arrive may not have been drawn yet.
    end = max(next(place for place, url in enumerate(urls) if url in awaited) - 1, 0)
    sizes = [len(record.text) for record in listing.records]
    if len(arrived & set(urls[:end])) < _MIN_FINISHED:
        return None
    if median(sizes[:end]) < _GROWTH * median(sizes[end:]):
        return None
    rest, kept = tree.document.html, []
    for element in reversed([e for record in listing.elements[end:] for e in record]):
        rest, _, after = rest.rpartition(element.html)
        kept.append(after)
    return rest + "".join(reversed(kept))
