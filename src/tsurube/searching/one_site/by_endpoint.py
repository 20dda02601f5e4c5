"""Search a scripted site by the request that was learned from it, with no browser."""

import logging
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from msgspec.structs import replace

from tsurube.conditions import Condition
from tsurube.endpoints.endpoint import Endpoint, UnlearnedError
from tsurube.endpoints.filling import Asked, Setting, asked, call_for, check_reads, enlarged
from tsurube.endpoints.matching import matched
from tsurube.endpoints.rare_items import traits_of
from tsurube.endpoints.replies import Reply, changed_error, read_reply
from tsurube.endpoints.tokens import read_token
from tsurube.errors import BlockedError, ChangedError
from tsurube.html import resolve
from tsurube.payloads.calls import request_of
from tsurube.payloads.outcome import marks_of, reported_error
from tsurube.payloads.paths import at, leaves
from tsurube.payloads.statement import whole
from tsurube.payloads.templates import paths_in
from tsurube.records import Listing, Record
from tsurube.request import Request
from tsurube.rules import Rule
from tsurube.safety import address_changes
from tsurube.searching.first_page.whole_reply import changed_query
from tsurube.searching.judging.echo import ECHO_SHARE, showing
from tsurube.searching.judging.probe_queries import NONSENSE
from tsurube.searching.later_pages.paging import MAX_PAGES, ResultPage
from tsurube.searching.later_pages.repeats import Repeats
from tsurube.searching.later_pages.tally import Tally
from tsurube.searching.query import Query
from tsurube.searching.site import Site, SiteFile
from tsurube.searching.translate import saved_terms
from tsurube.web.access import Access
from tsurube.web.address import origin_of
from tsurube.web.obstacles import check_status, failed_error
from tsurube.web.response import Response
from tsurube.web.session import Session

log = logging.getLogger(__name__)

# Page sizes are multiples of one of these. A list of another length was not cut by a page's end.
_ROUND = (4, 5, 6)


class EndpointSearch:
    """One search. `first` gets its first page, and `pages` gives that and the rest.

    `wanted` is how many records the caller means to read, which may be worth larger pages.
    """

    def __init__(self, session: Session, site: Site, search: Asked, wanted: float = 0) -> None:
        if not (site.endpoint and site.rule):
            raise UnlearnedError("its records are not learned.")
        self._session, self._site, self._search = session, site, search
        self._usual: Endpoint = site.endpoint
        self._endpoint = enlarged(self._usual) if wanted > self._usual.page_size else self._usual
        self._rule: Rule = site.rule
        self._tokens: dict[str, str] | None = None
        # What the page would send as its Referer and Origin, without fetching it.
        self._page = Response(Request("GET", site.url.partition("#")[0]), 200, {}, b"")
        self.tally = Tally()
        self.doubt: str | None = None
        """A sentence for the user, if the records may not be those asked for."""
        self.rarity: str | None = None
        """The same, once an item has come that the site's page might show otherwise."""

    def request(self) -> Request:
        """The first request, with a name in place of each token."""
        names = {name: name.upper() for name in self._endpoint.tokens}
        return request_of(call_for(self._endpoint, self._search, names))

    async def first(self, vouch: bool = True) -> tuple[Response, Reply]:
        """Raises ChangedError if the site no longer answers as it did."""
        response, reply = await self._ask(self._search)
        if self._may_ignore_size(reply):
            self._endpoint = self._usual
            response, reply = await self._ask(self._search)
        endpoint, count = self._endpoint, len(reply.records)
        if matching := endpoint.matching:
            if not count:
                raise changed_error(response, "gives no records")
            records = matched(matching, reply.records, reply.items, self._search.text)
            found = set(map(id, records))
            pairs = zip(reply.records, reply.items, strict=False)
            self._look_over([item for record, item in pairs if id(record) in found])
            return response, Reply(records, [])
        if vouch:
            reply = await self._vouched(response, reply)
            count = len(reply.records)
        self._look_over(reply.items)
        is_paged = endpoint.next_page or endpoint.next_link
        is_round = count > endpoint.whole_up_to and any(count % size == 0 for size in _ROUND)
        may_go_on = is_round if reply.total is None else reply.total > count
        if vouch and not is_paged and count > endpoint.whole_up_to and (may_go_on or reply.more):
            raise UnlearnedError("the way to its second page was not learned.")
        return response, reply

    async def pages(self, response: Response, reply: Reply) -> AsyncGenerator[ResultPage, None]:
        records, repeats = reply.records, Repeats(reply.records)
        for number in range(2, MAX_PAGES + 1):
            self.tally.add(Listing(total=reply.total), len(records))
            if not self._has_more(reply, records):
                break
            yield ResultPage(response, records, more=True)
            response, reply = await self._turn(number, response, reply)
            self._look_over(reply.items)
            new = repeats.new(reply.records)
            if (
                new is None
                and reply.records
                and not (self._endpoint.grows or self.tally.seems_last)
            ):
                yield ResultPage(response, [], cut="its pager goes round in a loop.")
                return
            records = new or []
        else:
            limit = f"stopped at the limit of {MAX_PAGES:,} pages. Narrow the query."
            yield ResultPage(response, records, cut=limit)
            return
        cut = self.tally.shortfall(repeats.moved)
        yield ResultPage(response, records, cut=cut, note=None if cut else self.tally.mismatch())

    def _look_over(self, items: list[Any]) -> None:
        known = self._endpoint.traits
        if known is not None and (new := traits_of(items).difference(known)):
            self.rarity = (
                f'a record has "{min(new)}", which its page was never seen with, '
                "and may show otherwise. Pass --browser to be sure."
            )

    def _may_ignore_size(self, reply: Reply) -> bool:
        """Whether a larger page came short. Its offsets would then step over records."""
        count = len(reply.records)
        if self._endpoint is self._usual or count >= self._endpoint.page_size:
            return False
        if reply.more is None and reply.total is None:
            return count == self._usual.page_size
        return bool(reply.more) or count < (reply.total or 0)

    def _has_more(self, reply: Reply, new: list[Record]) -> bool:
        endpoint = self._endpoint
        if not new or not (endpoint.next_page or endpoint.next_link):
            return False
        templates = (leaf for _, leaf in leaves(endpoint.next_page) if isinstance(leaf, str))
        paths = (path for template in templates for path in paths_in(template))
        onward = [path.removeprefix("previous.") for path in paths if path.startswith("previous.")]
        if endpoint.next_link:
            onward.append(endpoint.next_link)
        if any(at(reply.payload, path) in (None, "") for path in onward):
            return False
        if reply.more is not None:
            return reply.more
        if reply.total is not None:
            return self.tally.count < reply.total
        if endpoint.pages and (pages := whole(at(reply.payload, endpoint.pages))) is not None:
            return len(self.tally.sizes) < pages
        # A cursor that is given at all says that there is more, unless it is only an item's own id.
        is_invited = any("-1" not in path.split(".") for path in onward)
        return is_invited or len(reply.records if not endpoint.grows else new) >= endpoint.page_size

    async def _turn(self, number: int, response: Response, reply: Reply) -> tuple[Response, Reply]:
        link = None
        if self._endpoint.next_link:
            link = resolve(str(at(reply.payload, self._endpoint.next_link)), response.url)
            # The call's headers may hold a token, which is for its own origin alone.
            if (
                not link
                or not link.startswith(f"{origin_of(response.url)}/")
                or address_changes(link)
            ):
                raise BlockedError(f"refused to follow the link to its next page, {link}")
        later = await self._send(self._search, number, reply.payload, link)
        if later.status == 404 and reply.total is None and reply.more is None:
            return later, Reply([], [])  # The page before was the last, and happened to be full.
        following = self._read(later, self._search)
        # A page that nothing promised may be empty in the site's usual way, be that an "error".
        said = reported_error(following.payload)
        if said and following.records:
            self.doubt = f'its reply also reports an error: "{said}"'
        elif said and (reply.more or reply.total or await self._odd_marks(later, following)):
            raise failed_error(later, said)
        if following.shapeless and (reply.more or reply.total):
            raise changed_error(later, f"gives no list on page {number}")
        return later, following

    async def _vouched(self, response: Response, reply: Reply) -> Reply:
        """A server that has renamed a parameter still answers: with nothing, or with everything."""
        text = self._search.text
        if not reply.records:
            if odd := await self._odd_marks(response, reply):
                quoted = reported_error(reply.payload) or min(odd)
                raise UnlearnedError(f'its reply has no records, and says "{quoted}".')
        elif said := reported_error(reply.payload):
            self.doubt = f'its reply also reports an error: "{said}"'
        if reply.records and text and showing(reply.records, [text]) < ECHO_SHARE:
            if other := changed_query(reply.payload, reply.records, [text]):
                self.doubt = other
            elif await self._are_suggestions(response, reply):
                return Reply([], [])
        for setting in self._search.settings:
            if reply.records and await self._ignores(setting, reply):
                raise changed_error(response, f'now ignores "{setting.label}"')
        return reply

    async def _odd_marks(self, response: Response, empty: Reply) -> set[str]:
        """What an empty reply says that neither one with records does, nor one with none found."""
        word = _probe_word(self._site)
        if not (found := await self._probe(Asked(word))).records:
            if said := reported_error(found.payload):
                raise failed_error(response, said)
            raise changed_error(response, "no longer finds anything")
        odd = marks_of(empty.payload, self._search.text) - marks_of(found.payload, word)
        if odd:
            odd -= marks_of((await self._probe(Asked(NONSENSE))).payload, NONSENSE)
        return odd

    async def _are_suggestions(self, response: Response, reply: Reply) -> bool:
        """Whether records that lack the query are only what the site offers when it finds none."""
        text, word = self._search.text, _probe_word(self._site)
        control = await self._probe(replace(self._search, text=NONSENSE))
        if not control.records:
            return False
        # `add` saw the page say "no results" to such a word, and something in the reply told it to.
        if self._site.no_results and (told := marks_of(control.payload, NONSENSE)):
            told -= marks_of((await self._probe(Asked(word))).payload, word)
            if told:
                return told <= marks_of(reply.payload, text)
        _refuse_same(response, reply, control)
        # A site that matches loosely has something for any word, but more for a real one.
        if showing(reply.records, [text]) <= 2 * showing(control.records, [text]):
            raise UnlearnedError("its reply has records for any word, and these lack the query.")
        return False

    async def _ignores(self, setting: Setting, reply: Reply) -> bool:
        """Whether a field makes no difference to this search, nor to one to which it once did."""
        witness, search = self._endpoint.witnesses.get(setting.key), self._search
        if not (witness and setting.change):
            return False
        is_all = len(reply.records) < self._endpoint.page_size
        if is_all and all(setting.value in record.fields.values() for record in reply.records):
            return False
        log.info("probing %s without %s", self._site.name, setting.label)
        rest = tuple(other for other in search.settings if other is not setting)
        if (await self._ask(replace(search, settings=rest)))[1].gist != reply.gist:
            return False
        plain = Asked(self._endpoint.witness_query)
        narrowed = replace(plain, settings=(replace(setting, change=witness),))
        return (await self._ask(plain))[1].gist == (await self._ask(narrowed))[1].gist

    async def check_heeds_query(self, response: Response, reply: Reply) -> None:
        """Raise if a word that matches nothing brings the same records."""
        if not self._endpoint.matching:
            _refuse_same(response, reply, await self._probe(replace(self._search, text=NONSENSE)))

    async def _probe(self, search: Asked) -> Reply:
        log.info("probing %s with %s", self._site.name, search.text)
        return (await self._ask(search))[1]

    async def _ask(self, search: Asked) -> tuple[Response, Reply]:
        response = await self._send(search)
        return response, self._read(response, search)

    def _read(self, response: Response, search: Asked) -> Reply:
        return read_reply(self._endpoint, self._rule, response, self._page.url, search.text)

    async def _send(
        self, search: Asked, page: int = 1, previous: Any = None, link: str | None = None
    ) -> Response:
        endpoint = self._endpoint
        for call in (endpoint.request, endpoint.next_page, *endpoint.fields.values()):
            check_reads({"url": endpoint.request.get("url"), **(call or {})})
        values = {**await self._fetch_tokens(), "previous": previous}
        request = request_of(call_for(endpoint, search, values, page))
        log.info(
            "page %d by its saved request: %s %s", page, request.method, endpoint.request["url"]
        )
        return await self._session.fetch(replace(request, url=link or request.url), self._page)

    async def _fetch_tokens(self) -> dict[str, str]:
        if self._tokens is None:
            replies: dict[tuple[str, str], Response] = {}
            sources = [(token.method, token.url) for token in self._endpoint.tokens.values()]
            for method, url in dict.fromkeys(
                [*(("GET", u) for u in self._endpoint.visits), *sources]
            ):
                check_reads({"method": method, "url": url})
                came_from = None if url == self._page.url else self._page
                reply = replies[method, url] = await self._session.fetch(
                    Request(method, url), came_from
                )
                if reply.status in (404, 410):
                    raise ChangedError(f"{url}, which its saved request needs, is gone.")
                check_status(reply)
            self._tokens = {}
            for name, token in self._endpoint.tokens.items():
                cookies = self._session.cookies_for(token.url)
                if not (value := read_token(token, replies[token.method, token.url], cookies)):
                    raise ChangedError(
                        f"{token.url} no longer has the token for its saved request."
                    )
                self._tokens[name] = value
        return self._tokens


def endpoint_search(
    session: Session, file: SiteFile, site: Site, query: Query, wanted: float
) -> tuple[EndpointSearch, tuple[Condition, ...]]:
    """A query in a saved endpoint's terms, and the conditions to filter its records by."""
    if not (site.endpoint and site.rule and site.form):
        raise UnlearnedError("its form or its records are not learned.")
    if site.endpoint.items is not None:
        placed = {field.name for field in site.rule.fields if field.json}
        if lacking := [name for name in site.rule.names if name not in placed]:
            raise UnlearnedError(
                f'the column "{lacking[0]}" has no place in its replies. Add it again.'
            )
    if query.text and not any(field.main for field in site.form.fields):
        raise UnlearnedError("its form has no box for free text.")
    fields, filters = saved_terms(file, site, query)
    return EndpointSearch(session, site, asked(site.endpoint, query.text, fields), wanted), filters


async def check_endpoint(access: Access, site: Site) -> None:
    """Raises ChangedError unless the site's probe finds records, and a nonsense word others."""
    async with access.plain_session(site.settings) as session:
        searching = EndpointSearch(session, site, Asked(_probe_word(site)))
        response, reply = await searching.first(vouch=False)
        if not reply.records:
            raise changed_error(response, "no longer finds anything")
        await searching.check_heeds_query(response, reply)
        async with aclosing(searching.pages(response, reply)) as pages:
            first = await anext(pages)
            if cut := (await anext(pages)).cut if first.more else None:
                raise changed_error(response, f"no longer turns pages: {cut.rstrip('.')}")


def _refuse_same(response: Response, reply: Reply, control: Reply) -> None:
    if [r.text for r in control.records] == [r.text for r in reply.records]:
        raise changed_error(response, "now ignores the query")


def _probe_word(site: Site) -> str:
    """A word that finds records: the probe's, or else one of the records that it found."""
    probe, box = site.probe or Query(), site.endpoint.box if site.endpoint else ""
    title = site.rule.name_of("title") if site.rule else ""
    seen = (word for known in site.known for word in re.findall(r"\w{3,}", known.get(title, "")))
    return probe.text or dict(probe.fields).get(box) or next(seen, "")
