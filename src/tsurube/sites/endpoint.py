"""Learn the request behind a scripted site's search, and prove it on words that taught nothing."""

import logging
from contextlib import aclosing
from typing import Any

from msgspec.structs import replace

from tsurube.endpoints.draft import Draft
from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.filling import Asked, check_reads, enlarged
from tsurube.endpoints.filters import learn_matching
from tsurube.endpoints.fitting import fitted, steady_keys
from tsurube.endpoints.holes import call_in, takes_only_words, with_holes, without_secrets
from tsurube.endpoints.rare_items import traits_of
from tsurube.endpoints.replies import payloads_of
from tsurube.endpoints.tokens import may_be_saved
from tsurube.endpoints.turns import learn_paging, learn_totals
from tsurube.endpoints.watches import Seen, Watch, aligned, contradicts, same_record, source_of
from tsurube.errors import QueryError, SiteError
from tsurube.payloads.calls import change_at, changed
from tsurube.payloads.lists import items_of
from tsurube.payloads.paths import at, joined, leaves
from tsurube.records import Record
from tsurube.rules import Rule
from tsurube.searching.judging.probe_queries import NONSENSE
from tsurube.searching.one_site.by_endpoint import EndpointSearch
from tsurube.searching.site import Site
from tsurube.sites.endpoint_fields import ODD_QUERIES, FieldLearner
from tsurube.sites.endpoint_sizes import largest_pages
from tsurube.sites.watching import Watcher
from tsurube.web.access import Access
from tsurube.web.cookies import cookies_set
from tsurube.web.response import Exchange

log = logging.getLogger(__name__)

# So many new words must find records, out of at most so many that are tried.
_PROOFS, _MAX_WORDS = 2, 7


async def with_endpoint(access: Access, site: Site) -> tuple[Site, str | None]:
    """A site that needs a browser, with its endpoint. Or with none, and the reason."""
    plain = replace(site, endpoint=None)
    try:
        return await _learn(access, plain), None
    except (QueryError, SiteError) as error:
        log.info("keeping the browser for %s: %s", site.name, error)
        return plain, str(error)


async def _learn(access: Access, site: Site) -> Site:
    watcher = Watcher(access, site)
    draft = Draft(watcher.box.key, site.rule or Rule(), site.url)
    watches = await watcher.first_watches()
    seen = _find_replies(draft, watches)
    is_sent = _learn_request(draft, seen)
    if draft.endpoint.items is not None:
        _learn_columns(draft, seen)
    if is_sent:
        nothing = await _learn_writing(draft, watcher)
        learn_paging(draft, seen)
        learn_totals(draft, seen, nothing)
    else:
        whole = draft.read(seen[0].exchange, "")
        matching = await learn_matching(whole.records, whole.items, [*watches], watcher.watch)
        draft.set(matching=matching, without_query={})
    await _prove(access, site, draft, watcher, seen)
    if is_sent:
        word = watches[0].word
        await FieldLearner(draft, watcher, word, draft.read(seen[0].exchange, word)).run()
        await _learn_size(access, site, draft, watcher, watches[0])
    return replace(site, rule=draft.rule, endpoint=draft.endpoint)


def _find_replies(draft: Draft, watches: list[Watch]) -> list[Seen]:
    """Each watch with the exchange that brought its first page."""
    sources = [source for watch in watches if (source := source_of(watch, draft.rule))]
    if len(sources) < len(watches) or len({(p.items, p.html) for _, p in sources}) > 1:
        raise UnlearnedError("no one reply holds the records that its page shows.")
    draft.set(**sources[0][1]._asdict())
    return [Seen(watch, exchange) for watch, (exchange, _) in zip(watches, sources, strict=True)]


def _learn_request(draft: Draft, seen: list[Seen]) -> bool:
    """False if the query is in no request, because the page has all its data."""
    calls = [call_in(exchange) for _, exchange in seen]
    with_query = with_holes(calls, [{"query": watch.word} for watch, _ in seen])
    request, tokens, draft.unsteady = without_secrets(with_query or calls[0], seen)
    check_reads(request)
    draft.set(request=request, tokens=tokens)
    return with_query is not None


def _learn_columns(draft: Draft, seen: list[Seen]) -> None:
    def items_in(exchange: Exchange) -> list[Any]:
        found = (at(one, draft.endpoint.items or "") for one in payloads_of(exchange.response))
        return next(filter(None, map(items_of, found)), [])

    examples, items = [], []
    for watch, first in seen:
        later = watch.exchanges[watch.exchanges.index(first) :]
        alike = [one for one in later if one.kind == first.kind and one.response.status == 200]
        listed = [item for exchange in alike for item in items_in(exchange)]
        examples += [(*pair, watch.word) for pair in aligned(watch.records, listed)]
        items += listed
    draft.rule, text = fitted(draft.rule, examples, seen[0].watch.page.url)
    traits = tuple(sorted(traits_of(item for _, item, _ in examples)))
    draft.set(text=text, keys=steady_keys(draft.rule, items), traits=traits)


async def _learn_writing(draft: Draft, watcher: Watcher) -> Exchange:
    """See how the page writes a query that is more than one plain word.

    Returns the exchange for a word that matches nothing.
    """
    nothing = draft.nearest(await watcher.watch(NONSENSE, pages=1), NONSENSE)
    request = draft.endpoint.request
    places = [address for address, leaf in leaves(request) if "{{query" in str(leaf)]
    for odd in ODD_QUERIES:
        other = draft.nearest(await watcher.watch(odd, pages=1), odd.split()[0])
        if not (nothing and other):
            continue
        written = with_holes(
            [call_in(nothing), call_in(other)], [{"query": NONSENSE}, {"query": odd}]
        )
        holes = {address: str(at(written, joined(address))) for address in places}
        if all("{{query" in hole for hole in holes.values()):
            for address, hole in holes.items():
                request = changed(request, change_at(address, hole))
            only_words = takes_only_words(request) or odd != ODD_QUERIES[0]
            status = nothing.response.status if nothing.response.status in (204, 404) else 200
            draft.set(request=request, only_words=only_words, empty_status=status)
            return nothing
    raise UnlearnedError("the page rewrites a query of several words in a way that isn't known.")


async def _prove(
    access: Access, site: Site, draft: Draft, watcher: Watcher, seen: list[Seen]
) -> None:
    """Send the requests alone, and compare their records with the browser's."""

    async def compare(watch: Watch) -> None:
        learned = replace(site, rule=draft.rule, endpoint=draft.endpoint)
        _compare(watch, await _records(access, learned, watch.word, len(watch.records)))

    try:
        await compare(seen[0].watch)
    except SiteError:
        if not (visits := _cookie_setters(seen)):
            raise
        draft.set(visits=visits)
        await compare(seen[0].watch)
    proved = 0
    for _ in range(_MAX_WORDS):
        if proved < _PROOFS and (word := watcher.new_word()):
            await compare(watch := await watcher.watch(word))
            proved += bool(watch.records)
    if not proved:
        raise UnlearnedError("no new word found records, so nothing proves its request.")


async def _learn_size(
    access: Access, site: Site, draft: Draft, watcher: Watcher, longest: Watch
) -> None:
    """Keep a larger size only if its requests alone bring what the browser showed."""
    try:
        if found := await largest_pages(draft, watcher, longest.word):
            larger, watch = found
            large = enlarged(replace(draft.endpoint, larger=larger))
            learned = replace(site, rule=draft.rule, endpoint=replace(large, larger=None))
            for one in (watch, longest):
                _compare(one, await _records(access, learned, one.word, len(one.records)))
            draft.set(larger=larger)
    except (QueryError, SiteError) as error:
        log.info("keeping pages of the usual size: %s", error)


async def _records(access: Access, site: Site, word: str, most: int) -> list[Record]:
    """The records that a site's endpoint gives, until there are more than `most`."""
    records: list[Record] = []
    async with access.plain_session(site.settings) as session:
        search = EndpointSearch(session, site, Asked(word))
        async with aclosing(search.pages(*await search.first(vouch=False))) as pages:
            async for page in pages:
                records += page.records
                if len(records) > most:
                    break
    return records


def _compare(watch: Watch, read: list[Record]) -> None:
    shown = watch.records
    if len(read) < len(shown) or (watch.ended and len(read) > len(shown)):
        raise UnlearnedError(
            f'for "{watch.word}" its page shows {len(shown)} records, and its request {len(read)}.'
        )
    for one, other in zip(shown, read, strict=False):
        if not same_record(one, other):
            raise UnlearnedError(
                f'for "{watch.word}" its page shows "{one.title}" ({one.url}), '
                f'and its request gives "{other.title}" ({other.url}).'
            )
        for name, text in one.fields.items():
            if contradicts(text, other.fields.get(name)):
                raise UnlearnedError(f'its request gives another "{name}" than its page: "{text}".')


def _cookie_setters(seen: list[Seen]) -> tuple[str, ...]:
    """The addresses that every search fetched before its call, and that set a cookie for it."""
    each = []
    for watch, call in seen:
        earlier = (one.response for one in watch.exchanges[: watch.exchanges.index(call)])
        setters = (
            reply.url
            for reply in earlier
            if reply.request.method == "GET" and may_be_saved(reply.request)
            if any(cookie.name in call.cookies for cookie in cookies_set(reply.headers, reply.url))
        )
        each.append(list(dict.fromkeys(setters)))
    return tuple(url for url in each[0] if all(url in urls for urls in each))
