"""Which of the many JSON replies of a recorded visit are the results of its search."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tsurube.batch.shards import Outcome, RawPage
from tsurube.errors import InputError
from tsurube.html import Tree
from tsurube.payloads.calls import call_of
from tsurube.payloads.lists import best_list
from tsurube.payloads.paths import Address, key_is, leaves
from tsurube.records import Hints, find_records
from tsurube.request import Request

# Settings, menus and trackers' replies have lists too, which score less.
_LEAST_SCORE = 6.0
# What is typed in a box is shorter than this, and a GraphQL query is longer.
_MAX_TYPED = 80


class _Reply(NamedTuple):
    kind: tuple[str, Address]
    """The address that it came from, and the place of its list."""
    typed: str
    score: float
    page: RawPage


def results_among(
    replies: Sequence[tuple[Request, Outcome]], pages: Sequence[Outcome]
) -> list[RawPage]:
    """The replies of the call with the likeliest list. None if a page shows the results itself."""
    judged = list(_judged(replies))
    best = max(judged, key=lambda reply: reply.score + 2 * bool(reply.typed), default=None)
    if not best or best.score < _LEAST_SCORE or any(_has_results(page, best) for page in pages):
        return []
    own = [reply for reply in judged if reply.kind == best.kind]
    kept = {}
    for at, reply in enumerate(own):
        # A page that searches as one types asks for "g" and "ga" on the way to "garden".
        later = (other.typed for other in own[at:] if other.typed != reply.typed)
        if not any(typed.startswith(reply.typed) for typed in later):
            kept[reply.page.data] = reply.page
    return list(kept.values())


def _judged(replies: Sequence[tuple[Request, Outcome]]) -> Iterator[_Reply]:
    for request, page in replies:
        if isinstance(page, RawPage):
            typed, address = _typed(request), request.url.partition("?")[0]
            with suppress(InputError):
                if found := best_list([("", Tree(page.data).json)], [typed]):
                    yield _Reply((address, found.address), typed, found.score, page)


def _typed(request: Request) -> str:
    texts = (
        value
        for address, value in leaves(call_of(request))
        if len(address) > 1 and key_is(address[-1], "query")
        if isinstance(value, str) and len(value) < _MAX_TYPED and "{" not in value
    )
    return next(filter(None, texts), "")


def _has_results(page: Outcome, best: _Reply) -> bool:
    """Whether a page lists records for a query of its own. Then the replies only suggest words."""
    typed = _typed(Request("GET", page.source))
    with suppress(InputError):
        if isinstance(page, RawPage) and (typed or not best.typed):
            tree = Tree(page.data, page.url, page.encoding)
            return len(find_records(tree, Hints((typed,) if typed else ())).records) > 1
    return False
