"""Learn the request behind a scripted site's search, by watching a few searches in the browser."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import aclosing, suppress
from typing import Any

from msgspec.structs import replace

from tsurube.endpoints.endpoint import Endpoint, UnlearnedError
from tsurube.endpoints.filling import Asked, call_for, check_reads, filled
from tsurube.endpoints.filters import learn_matching
from tsurube.endpoints.fitting import fitted, steady_keys
from tsurube.endpoints.holes import (
    call_in,
    change_from,
    link_path,
    page_holes,
    takes_only_words,
    with_holes,
    without_secrets,
)
from tsurube.endpoints.replies import Reply, payloads_of, read_reply
from tsurube.endpoints.watches import Place, Watch, aligned, same_record, same_text, source_of
from tsurube.errors import QueryError, SiteError
from tsurube.forms import Parameter
from tsurube.payloads.calls import Call, change_at, changed
from tsurube.payloads.lists import items_of
from tsurube.payloads.paths import Address, at, joined, key_is, leaves
from tsurube.payloads.statement import means, surroundings, whole
from tsurube.records import Record
from tsurube.searching.by_endpoint import EndpointSearch
from tsurube.searching.paging import Paging
from tsurube.searching.probe_queries import NONSENSE, takes_words
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.visit import Visit
from tsurube.web.access import Access
from tsurube.web.cookies import cookies_set
from tsurube.web.response import Exchange

log = logging.getLogger(__name__)

# Three pages show how a page number or an offset moves.
_PAGES = 3
_MAX_WORDS, _MAX_FIELDS, _MAX_OPTIONS = 7, 8, 8
_PROOFS = 2
# Words that match nothing, and show what the page does with capitals, spaces and other marks.
_ODD_QUERIES = ("Qzxjv Wké&k", "Qzxjv Wkq")
# The reading of the page may itself slip on a column of an odd record.
_SLIPS = 0.05

Seen = tuple[Watch, Exchange]


async def with_endpoint(access: Access, site: Site) -> tuple[Site, str | None]:
    """A site that needs a browser, with its endpoint. Or with none, and the reason."""
    plain = replace(site, endpoint=None)
    try:
        return await _Learning(access, plain).run(), None
    except (QueryError, SiteError) as error:
        log.info("keeping the browser for %s: %s", site.name, error)
        return plain, str(error)


async def read_by_endpoint(access: Access, site: Site, search: Asked, most: int) -> list[Record]:
    """The records that an endpoint gives, until there are more than `most`."""
    records: list[Record] = []
    async with access.plain_session(site.settings) as session:
        searching = EndpointSearch(session, site, search)
        async with aclosing(searching.pages(*await searching.first(vouch=False))) as pages:
            async for page in pages:
                records += page.records
                if len(records) > most:
                    break
    return records


class _Learning:
    def __init__(self, access: Access, site: Site) -> None:
        if not (site.form and site.rule and site.probe):
            raise UnlearnedError("no probe has found records.")
        self._access, self._site, self._rule = access, site, site.rule
        boxes = [field for field in site.form.fields if field.main]
        boxes += [field for field in site.form.fields if field.key in dict(site.probe.fields)]
        if not boxes:
            raise UnlearnedError("its form has no box for words.")
        self._box = boxes[0]
        self._others = [field for field in site.form.fields if field is not self._box]
        self._probe = site.probe.text or dict(site.probe.fields).get(self._box.key, "")
        self._asked = {self._probe.lower()}
        self._unsteady: list[Address] = []
        self._nothing: Exchange | None = None
        self._endpoint = Endpoint({}, self._box.key)

    async def run(self) -> Site:
        watches = await self._first_watches()
        seen, place = self._source_of(watches)
        self._set(items=place.items, html=place.html, frame=place.frame)
        is_sent = self._learn_request(seen)
        if place.items is not None:
            self._learn_columns(seen)
        if is_sent:
            await self._learn_odd_queries()
            self._learn_paging(seen)
            self._learn_totals(seen)
            await self._learn_fields(seen[0][0].word)
        else:
            reply = self._read(seen[0][1], "")
            matching = await learn_matching(reply.records, reply.items, [*watches], self._watch)
            self._set(matching=matching, only_words=True, without_query={})
        await self._prove(seen, watches)
        return self._learned()

    def _set(self, **parts: Any) -> None:
        self._endpoint = replace(self._endpoint, **parts)

    def _learned(self) -> Site:
        return replace(self._site, rule=self._rule, endpoint=self._endpoint)

    # Watching

    async def _watch(
        self, word: str, fields: Sequence[tuple[str, str]] = (), pages: int = _PAGES
    ) -> Watch:
        typed = [] if self._box.main or not word else [(self._box.key, word)]
        query = Query(word or None if self._box.main else None, (*typed, *fields))
        said = [word, *(f"{name}={value}" for name, value in fields)]
        log.info("watching %s search for %s", self._site.name, ", ".join(filter(None, said)))
        self._asked.add(word.lower())
        async with Visit(self._access, self._site) as visit:
            exchanges = visit.session.exchanges = []
            opened = await visit.open(query)
            if doubt := opened.form.doubt:
                raise UnlearnedError(f"its form is not surely a search: {doubt}")
            answer = await visit.ask(opened, query, self._site.rule)
            listing, ended = answer.listing, True
            records: list[Record] = []
            if listing.records and not listing.reinferred:
                paging = Paging(visit.session, answer.page, answer.hints, listing)
                async with aclosing(paging.pages()) as results:
                    async for page in results:
                        records += page.records
                        ended = not (page.more or page.cut)
                        if not (pages := pages - 1):
                            break
        anchor = listing.elements[0][0] if listing.elements and listing.elements[0] else None
        return Watch(word, answer.page, anchor, records, ended, exchanges)

    async def _first_watches(self) -> list[Watch]:
        """Searches for two words or more, among which one has several pages if any can."""
        probe = await self._watch(self._probe)
        watches = [probe] if probe.word and probe.records else []
        for _ in range(_MAX_WORDS):
            is_long = any(not watch.ended for watch in watches)
            if len(watches) > 1 and (is_long or len(watches) > _PAGES):
                break
            # If whole words bring only a page, a part of one may bring more.
            words = self._words([probe, *watches], short=len(watches) == _PAGES)
            if word := next(words, None):
                watches += [one for one in [await self._watch(word)] if one.records]
        if len(watches) < 2:
            raise UnlearnedError("no second word found records.")
        return sorted(watches, key=lambda watch: -len(watch.records))

    def _words(self, watches: Sequence[Watch], short: bool = False) -> Iterator[str]:
        """Words of the titles seen that have not been asked for, the commonest first."""
        titles = {
            (record.title or record.text).lower() for one in watches for record in one.records
        }
        # Japanese has no spaces, and two of its characters make a word.
        pattern = r"[^\W\d_]{2}" if short else r"[^\W\d_\u3000-\uffff]{4,}|[\u3041-\u9fff]{2}"
        counts = Counter(
            word for title in sorted(titles) for word in dict.fromkeys(re.findall(pattern, title))
        )
        return (word for word, _ in counts.most_common() if word not in self._asked)

    # The request and its reply

    def _source_of(self, watches: list[Watch]) -> tuple[list[Seen], Place]:
        """Each watch with the exchange that brought its first page, and the place in that."""
        sources = [source for watch in watches if (source := source_of(watch, self._rule))]
        if len(sources) < len(watches) or len({place[:2] for _, place in sources}) > 1:
            raise UnlearnedError("no one reply holds the records that its page shows.")
        return [(w, one) for w, (one, _) in zip(watches, sources, strict=True)], sources[0][1]

    def _learn_request(self, seen: list[Seen]) -> bool:
        """False if the query is in no request, because the page has all its data."""
        calls = [call_in(exchange) for _, exchange in seen]
        with_query = with_holes(calls, [{"query": watch.word} for watch, _ in seen])
        request, tokens, self._unsteady = without_secrets(with_query or calls[0], seen)
        check_reads(request)
        self._set(request=request, tokens=tokens, only_words=takes_only_words(request))
        return with_query is not None

    def _learn_columns(self, seen: list[Seen]) -> None:
        examples, items = [], []
        for watch, first in seen:
            later = watch.exchanges[watch.exchanges.index(first) :]
            alike = [one for one in later if one.kind == first.kind and one.response.status == 200]
            listed = [item for one in alike for item in self._items(one)]
            examples += [(*pair, watch.word) for pair in aligned(watch.records, listed)]
            items += listed
        self._rule, text = fitted(self._rule, examples, seen[0][0].page.url)
        self._set(text=text, keys=steady_keys(self._rule, items))

    def _items(self, exchange: Exchange) -> list[Any]:
        found = (at(one, self._endpoint.items or "") for one in payloads_of(exchange.response))
        return next(filter(None, map(items_of, found)), [])

    def _read(self, exchange: Exchange, word: str) -> Reply:
        return read_reply(self._endpoint, self._rule, exchange.response, self._site.url, word)

    def _nearest(self, watch: Watch, expected: Call, mark: str) -> Exchange | None:
        """The exchange that is most like an expected call, among those that have a mark."""

        def distance(exchange: Exchange) -> int:
            change = change_from(expected, call_in(exchange), self._unsteady)
            return sum(1 for address, _ in leaves(change) if address) + 9 * ("url" in change)

        data = (one for one in watch.carrying(mark) if one.kind not in ("Script", "Stylesheet"))
        return min(data, key=distance, default=None)

    async def _learn_odd_queries(self) -> None:
        """Make sure of how the page writes a query that is more than one plain word."""
        plain = await self._watch(NONSENSE, pages=1)
        sent = self._nearest(plain, call_for(self._endpoint, Asked(NONSENSE), {}), NONSENSE)
        if sent and sent.response.status in (204, 404):
            self._set(empty_status=sent.response.status)
        self._nothing = sent
        for odd in _ODD_QUERIES:
            watch = await self._watch(odd, pages=1)
            expected = call_for(self._endpoint, Asked(odd), {})
            if not (sent and (other := self._nearest(watch, expected, odd[:5]))):
                continue
            words = [{"query": NONSENSE}, {"query": odd}]
            again = with_holes([call_in(sent), call_in(other)], words) or {}
            holed = [
                (a, leaf) for a, leaf in leaves(self._endpoint.request) if "{{query" in str(leaf)
            ]
            if all("{{query" in str(at(again, joined(address))) for address, _ in holed):
                request = self._endpoint.request
                for address, _ in holed:
                    request = changed(request, change_at(address, at(again, joined(address))))
                self._set(
                    request=request, only_words=takes_only_words(request) or odd != _ODD_QUERIES[0]
                )
                return
        raise UnlearnedError(
            "the page rewrites a query of several words in a way that isn't known."
        )

    # Pages

    def _learn_paging(self, seen: list[Seen]) -> None:
        whole_counts = []
        turns: list[tuple[Exchange, Reply]] = []
        for watch, first in seen:
            own = self._turns(watch, first)
            turns = own if len(own) > len(turns) else turns
            if len(own) == 1 and watch.ended:
                whole_counts.append(len(own[0][1].records))
            elif len(own) == 1 and len(watch.records) > len(own[0][1].records):
                raise UnlearnedError("no reply holds the records of its second page.")
        if len(turns) == 1:
            self._set(whole_up_to=max(whole_counts, default=0))
            return
        calls = [call_in(exchange) for exchange, _ in turns]
        payloads = [reply.payload for _, reply in turns]
        sizes = [len(reply.records) for _, reply in turns]
        grows = all(map(same_record, turns[0][1].records, turns[1][1].records))
        self._set(page_size=sizes[0], grows=grows)
        if link := link_path(payloads, [exchange.response.url for exchange, _ in turns]):
            self._set(next_link=link)
            return
        changes = [change_from(calls[0], call, self._unsteady) for call in calls[1:]]
        word = next(watch.word for watch, first in seen if first is turns[0][0])
        change = page_holes(calls[0], changes, payloads, self._endpoint.items or "")
        self._set(next_page=with_holes([change], [{"query": word}]) or change)

    def _turns(self, watch: Watch, first: Exchange) -> list[tuple[Exchange, Reply]]:
        """The replies from which a watch's records came, in order."""
        turns = [(first, self._read(first, watch.word))]
        others = []
        for exchange in watch.exchanges:
            is_like = (
                exchange.kind == first.kind
                and exchange.response.media_type == first.response.media_type
            )
            with suppress(SiteError):
                others += [(exchange, self._read(exchange, watch.word))] if is_like else []
        while True:
            have = [record for _, reply in turns for record in reply.records]
            count = len(turns[-1][1].records) if _grew(turns) else len(have)
            if count >= len(watch.records):
                return turns
            wanted = watch.records[count]
            used = [exchange for exchange, _ in turns]
            later = (
                (exchange, reply)
                for exchange, reply in reversed(others)
                if not any(exchange is one for one in used)
                if any(same_record(wanted, r) and r.fields == wanted.fields for r in reply.records)
                or any(same_record(wanted, r) for r in reply.records[:1])
            )
            if (turn := next(later, None)) is None:
                return turns
            turns.append(turn)

    def _learn_totals(self, seen: list[Seen]) -> None:
        """The total is the number that is 0 for nonsense, and right for each search that ended."""
        path = self._endpoint.html if self._endpoint.items is None else self._endpoint.items
        replies = [(watch, self._read(first, watch.word)) for watch, first in seen]
        if path is None or not seen[0][1].response.is_json:
            return
        nothing = self._nothing.response if self._nothing else None
        empty = nothing.tree.json if nothing and nothing.is_json else None
        near = list(surroundings(replies[0][1].payload, tuple(filter(None, path.split(".")))))

        def is_total(place: str) -> bool:
            counts = [(whole(at(reply.payload, place)), watch) for watch, reply in replies]
            return not whole(at(empty, place)) and all(
                count is not None
                and (count == len(watch.records) if watch.ended else count >= len(watch.records))
                for count, watch in counts
            )

        def is_page_count(place: str) -> bool:
            size = self._endpoint.page_size or 1
            return all(
                (count := whole(at(reply.payload, place)) or 0) * size >= len(watch.records)
                and (not watch.ended or (count - 1) * size < len(watch.records))
                for watch, reply in replies
            )

        def is_flag(place: str) -> bool:
            flags = [(at(reply.payload, place), watch, reply) for watch, reply in replies]
            return all(
                flag is (len(watch.records) > len(reply.records)) for flag, watch, reply in flags
            )

        named = (
            joined(a)
            for meaning in ("total", "total, perhaps")
            for a, _ in near
            if means(a, meaning)
        )
        flags = (joined(address) for address, _ in near if means(address, "more"))
        self._set(total=next(filter(is_total, named), ""), more=next(filter(is_flag, flags), ""))
        counts = (joined(address) for address, _ in near if means(address, "pages"))
        self._set(pages=next(filter(is_page_count, counts), ""))

    # Fields

    async def _learn_fields(self, word: str) -> None:
        """A field that cannot be learned costs only the searches that use it their speed."""
        for field in self._others[:_MAX_FIELDS]:
            try:
                self._set(fields=self._endpoint.fields | await self._field(field, word))
            except (QueryError, SiteError) as error:
                log.info('"%s" will need the browser: %s', field.label, error)
        with suppress(QueryError, SiteError):
            self._set(without_query=await self._change("", ()))

    async def _field(self, field: Parameter, word: str) -> dict[str, Call]:
        key = field.key
        if field.data_type == "boolean":
            learned = {f"{key}={on}": await self._change(word, [(key, on)]) for on in ("yes", "no")}
        elif field.options:
            learned = await self._options(field, word)
        else:
            learned = {}
            ends = {">=": "{}..", "<=": "..{}"} if field.range else {"": "{}"}
            for end, layout in ends.items():
                marks = _marks(field)
                changes = [await self._change(word, [(key, layout.format(m))]) for m in marks]
                if change := with_holes(changes, [{"value": mark} for mark in marks]):
                    learned[key + end] = change
        if not any(learned.values()):
            raise UnlearnedError("it changes nothing in the request.")
        return learned

    async def _options(self, field: Parameter, word: str) -> dict[str, Call]:
        """One change for any option if a few show the pattern, and else one for each."""
        learned: dict[str, Call] = {}
        sent = []
        for option in field.options[:_MAX_OPTIONS]:
            change = await self._change(word, [(field.key, option.label or option.value)])
            learned[f"{field.key}={option.value}"] = change
            sent += [(change, option)] if change and option.value else []
            if len(sent) == 2:
                values = [{"value": one.value, "label": one.label} for _, one in sent]
                general = with_holes([change for change, _ in sent], values)
                if general and all(
                    filled(general, v) == c for v, (c, _) in zip(values, sent, strict=True)
                ):
                    named = {f"{field.key}={one.value}" for _, one in sent}
                    return {k: v for k, v in learned.items() if k not in named} | {
                        field.key: general
                    }
        return learned

    async def _change(self, word: str, fields: Sequence[tuple[str, str]]) -> Call:
        """How some fields change the request. The page must show just what that brings."""
        watch = await self._watch(word, fields, pages=1)
        expected = call_for(replace(self._endpoint, without_query={}), Asked(word), {})
        exchange = self._nearest(watch, expected, word)
        if exchange is None:
            raise UnlearnedError("the page sent no request.")
        read = self._read(exchange, word).records
        is_as_long = len(read) == len(watch.records) or (
            len(read) > len(watch.records) and not watch.ended
        )
        if not (is_as_long and all(map(same_record, watch.records, read))):
            raise UnlearnedError("the page shows other records than the reply has.")
        # A number that rises with each request, or the page's own, is nothing of the field's.
        counters = [
            address for address, leaf in leaves(self._endpoint.next_page) if "{{page" in str(leaf)
        ]
        change = change_from(expected, call_in(exchange), [*self._unsteady, *counters])
        resizes = any(address and key_is(address[-1], "size") for address, _ in leaves(change))
        if fields and (resizes or len(read) > self._endpoint.page_size > 0):
            raise UnlearnedError("it changes the size of a page.")
        return change

    # The proof

    async def _prove(self, seen: list[Seen], watches: list[Watch]) -> None:
        """Send the requests alone, for words that taught nothing, and compare with the browser."""
        try:
            await self._compare(watches[0])
        except SiteError:
            if not (visits := _cookie_setters(*seen[0])):
                raise
            self._set(visits=visits)
            await self._compare(watches[0])
        proved = 0
        for _ in range(_MAX_WORDS):
            word = next(self._words(watches), None) or next(self._words(watches, short=True), None)
            if word and proved < _PROOFS:
                await self._compare(watch := await self._watch(word))
                proved += bool(watch.records)
        if not proved:
            raise UnlearnedError("no new word found records, so nothing proves its request.")

    async def _compare(self, watch: Watch) -> None:
        shown = watch.records
        read = await read_by_endpoint(self._access, self._learned(), Asked(watch.word), len(shown))
        is_as_long = len(read) == len(shown) if watch.ended else len(read) >= len(shown)
        if not is_as_long or not all(map(same_record, shown, read)):
            raise UnlearnedError(
                f'its request gives other records for "{watch.word}" than its page.'
            )
        for name in self._rule.names:
            pairs = (
                (a.fields.get(name), b.fields.get(name)) for a, b in zip(shown, read, strict=False)
            )
            if sum(not same_text(*pair) for pair in pairs) > _SLIPS * len(shown):
                raise UnlearnedError(f'its request gives another "{name}" than its page shows.')


def _marks(field: Parameter) -> tuple[str, str]:
    """Two values that fit a field, and that stand out in a request."""
    if takes_words(field):
        return NONSENSE, _ODD_QUERIES[0]
    if field.data_type not in ("integer", "number"):
        raise UnlearnedError("no value is known to fit it.")
    low = field.minimum if isinstance(field.minimum, int | float) else None
    high = field.maximum if isinstance(field.maximum, int | float) else None
    start = int(low + 1 if low is not None else high - 2 if high is not None else 1987)
    return str(start), str(start + 1)


def _grew(turns: list[tuple[Exchange, Reply]]) -> bool:
    return len(turns) > 1 and all(map(same_record, turns[0][1].records, turns[-1][1].records))


def _cookie_setters(watch: Watch, call: Exchange) -> tuple[str, ...]:
    """The addresses, fetched before a call, that set the cookies which it sent."""
    earlier = (one.response for one in watch.exchanges[: watch.exchanges.index(call)])
    return tuple(
        dict.fromkeys(
            reply.url
            for reply in earlier
            if reply.request.method == "GET" and watch.word not in reply.url.partition("?")[2]
            if any(cookie.name in call.cookies for cookie in cookies_set(reply.headers, reply.url))
        )
    )
