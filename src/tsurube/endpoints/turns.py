"""Learn how an endpoint turns pages, and how its replies tell the last one."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from tsurube.endpoints.draft import Draft
from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.holes import call_in, change_from, link_path, page_holes, with_holes
from tsurube.endpoints.matching import ordered
from tsurube.endpoints.replies import Reply
from tsurube.endpoints.watches import Seen, Watch, same_record
from tsurube.errors import SiteError
from tsurube.payloads.paths import at, joined
from tsurube.payloads.statement import means, surroundings, whole
from tsurube.records import Record
from tsurube.web.response import Exchange


class _Turn(NamedTuple):
    exchange: Exchange
    reply: Reply


def learn_paging(draft: Draft, seen: list[Seen]) -> None:
    _learn_order(draft, seen)
    each = [(watch, _turns(draft, watch, first)) for watch, first in seen]
    for watch, turns in each:
        if len(turns) == 1 and len(watch.records) > len(turns[0].reply.records):
            raise UnlearnedError("no reply holds the records of its second page.")
    longest, turns = max(each, key=lambda pair: len(pair[1]))
    if len(turns) == 1:
        counts = (len(own[0].reply.records) for watch, own in each if watch.ended)
        draft.set(whole_up_to=max(counts, default=0))
        return
    draft.set(page_size=len(turns[0].reply.records), grows=_grew(turns))
    payloads = [turn.reply.payload for turn in turns]
    if link := link_path(payloads, [turn.exchange.response.url for turn in turns]):
        draft.set(next_link=link)
        return
    first, *later = (call_in(turn.exchange) for turn in turns)
    changes = [change_from(first, call, draft.unsteady) for call in later]
    change = page_holes(first, changes, payloads, draft.endpoint.items or "")
    # A later page's address may be another one, with the query in it again.
    draft.set(next_page=with_holes([change], [{"query": longest.word}]) or change)


def learn_totals(draft: Draft, seen: list[Seen], nothing: Exchange | None) -> None:
    """Keep the counts and flags that agree with what each watch showed.

    `nothing` is the exchange for a word that matches nothing, whose total must be 0.
    """
    endpoint = draft.endpoint
    path = endpoint.html if endpoint.items is None else endpoint.items
    if path is None or not seen[0].exchange.response.is_json:
        return
    replies = [(watch, draft.read(first, watch.word)) for watch, first in seen]
    empty = nothing.response.tree.json if nothing and nothing.response.is_json else None
    address = tuple(filter(None, path.split(".")))
    near = [place for place, _ in surroundings(replies[0][1].payload, address)]

    def find(agrees: Callable[[object, Watch, Reply], bool], *meanings: str) -> str:
        named = (joined(place) for meaning in meanings for place in near if means(place, meaning))
        for place in named:
            is_fixed = agrees is is_total and whole(at(empty, place))
            if not is_fixed and all(agrees(at(r.payload, place), w, r) for w, r in replies):
                return place
        return ""

    def is_total(value: object, watch: Watch, _: Reply) -> bool:
        count = whole(value) or 0
        return count == len(watch.records) if watch.ended else count >= len(watch.records)

    def is_page_count(value: object, watch: Watch, _: Reply) -> bool:
        room = (whole(value) or 0) * endpoint.page_size
        return len(watch.records) <= room and (
            not watch.ended or room - endpoint.page_size < len(watch.records)
        )

    def is_flag(value: object, watch: Watch, reply: Reply) -> bool:
        return value is (len(watch.records) > len(reply.records))

    total = find(is_total, "total", "total, perhaps")
    draft.set(total=total, pages=find(is_page_count, "pages"), more=find(is_flag, "more"))


def _learn_order(draft: Draft, seen: list[Seen]) -> None:
    """A page may sort what it was sent."""
    read = [(watch, draft.read(first, watch.word).records) for watch, first in seen]
    for order in ("", *(sign + name for name in draft.rule.names for sign in ("", "-"))):
        if all(all(map(same_record, w.records, ordered(records, order))) for w, records in read):
            draft.set(order=order)
            return


def _turns(draft: Draft, watch: Watch, first: Exchange) -> list[_Turn]:
    """The replies from which a watch's records came, in order."""
    turns, others = [_Turn(first, draft.read(first, watch.word))], []
    for exchange in watch.exchanges:
        is_alike = exchange.response.media_type == first.response.media_type
        if is_alike and exchange.kind == first.kind and exchange is not first:
            with suppress(SiteError):
                others.append(_Turn(exchange, draft.read(exchange, watch.word)))
    # What the page loaded before it was asked may hold the same records by chance.
    others.sort(
        key=lambda turn: watch.exchanges.index(turn.exchange) < watch.exchanges.index(first)
    )
    while True:
        counts = [len(turn.reply.records) for turn in turns]
        count = counts[-1] if _grew(turns) else sum(counts)
        if count >= len(watch.records):
            return turns
        wanted = watch.records[count]
        # The next record begins a page of its own, or follows those before it in a longer one.
        starts = (
            t for t in others if _has_at(t.reply, 0, wanted) or _has_at(t.reply, count, wanted)
        )
        if (turn := next(starts, None)) is None:
            return turns
        turns.append(turn)
        others.remove(turn)


def _has_at(reply: Reply, place: int, wanted: Record) -> bool:
    return any(same_record(wanted, record) for record in reply.records[place : place + 1])


def _grew(turns: list[_Turn]) -> bool:
    first, last = turns[0].reply.records, turns[-1].reply.records
    return len(last) > len(first) and all(map(same_record, first, last))
