"""One visitor at one site: open the form, fill it in, and read the page that comes back."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Self

import msgspec
from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.forms import Form, Pressed, fill
from tsurube.html import Tree
from tsurube.records import Hints, Listing, find_records
from tsurube.request import Request
from tsurube.rules import Rule
from tsurube.searching.first_page.follow_interim import Reached, go_on
from tsurube.searching.first_page.page_size import sizes_of
from tsurube.searching.judging.echo import keeps_query
from tsurube.searching.memory import Memory
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.to_form.opened import Opened as Opened
from tsurube.searching.to_form.route import Route
from tsurube.searching.to_form.search_forms import numbered, search_forms
from tsurube.searching.to_form.terms import find_gate, with_agreement
from tsurube.web.access import Access
from tsurube.web.news import News
from tsurube.web.obstacles import (
    check_status,
    obstacle,
)
from tsurube.web.response import Response

log = logging.getLogger(__name__)

# A first page that was reached with no form.
Start = tuple[Response, Hints, Listing]


class Answer(msgspec.Struct, frozen=True):
    """The first page that a query brought. `typed` maps a field's label to what was typed in it."""

    opened: Opened
    query: Query
    typed: dict[str, str]
    page: Response
    hints: Hints
    listing: Listing
    lists: int = 1
    """How many lists the results are in. This is the first page of one of them."""

    def news(self) -> News:
        """What the page says beyond the form's page."""
        return News(self.page.tree, self.opened.page.tree, self.typed.values())


class Visit:
    """Has cookies of its own. `form` and `records` are the user's overrides, if any."""

    def __init__(
        self,
        access: Access,
        site: Site,
        form: int | None = None,
        records: str | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.access, self.site, self.form, self.records = access, site, form, records
        self.memory = memory or Memory()
        self.session = access.session(site.settings)
        self.sent_already: tuple[Request, Response] | None = None
        """A request that was sent before its form was read, and the answer to it."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    async def open(
        self, query: Query, *, to_submit: bool = False, start: Response | None = None
    ) -> Opened:
        """Fetch the form, by whatever steps lead to one that can take the query.

        A form that is only `to_submit` may have its elements in an earlier copy of the page.
        `start` stands in for the page at the site's address.
        """
        return await self._route(self.site, query, to_submit).walk(start)

    async def reopen(self, opened: Opened, query: Query) -> Opened:
        """The same form again, by the same steps, for another search."""
        site = replace(self.site, url=opened.address, steps=opened.steps)
        return await self._route(site, query).walk()

    def _route(self, site: Site, query: Query, to_submit: bool = False) -> Route:
        def read(page: Response) -> list[Form]:
            if self.form is not None:
                is_gate = find_gate(page.tree, has_search=bool(search_forms(page.tree)))
                return [] if is_gate else [numbered(page.tree, self.form)]
            # In a browser, a form stands for the elements of one live page.
            if to_submit and not self.session.settings.browser:
                return self.memory.forms.on(page, self.session)
            return search_forms(page.tree)

        return Route(self.session, site, query, read, stays=self.form is not None)

    def reusable_page(self) -> Response | None:
        """The page at the site's address as an earlier search had it, if that will do."""
        if self.form is not None or self.session.on_page:
            return None
        return self.memory.forms.reusable_page(self.site.url, self.session)

    async def is_still(self, page: Response) -> bool:
        """Whether a `reusable_page` still has the forms that the site shows a new visitor."""
        async with Visit(self.access, self.site) as other:
            self.memory.forms.on(await other.session.fetch(self.site.url), other.session)
        return self.reusable_page() is page

    async def ask(
        self, opened: Opened, query: Query, rule: Rule | None = None, nth: int = 0
    ) -> Answer:
        """Submit a query. Nothing has judged yet whether what came back is an answer to it.

        `nth` is which list to open, if a page of counts leads to several.
        """
        answer, agreed = await self._submit(opened, query, rule, nth)
        if agreed and not (answer.listing.records or answer.listing.says_empty):
            # Once its terms are agreed to, a site may begin again at its form.
            answer, _ = await self._submit(await self.reopen(opened, query), query, rule, nth)
        return answer

    async def later_list(self, first: Answer, nth: int) -> Answer:
        """Another of the lists behind a page of counts. A site may keep only one, so ask again."""
        opened = await self.reopen(first.opened, first.query)
        other = await self.ask(opened, first.query, first.listing.rule, nth)
        if other.lists != first.lists or not other.listing.records:
            raise SiteError(f"{other.page.url} lacks a list that its page of counts names.")
        return other

    async def _submit(
        self, opened: Opened, query: Query, rule: Rule | None, nth: int
    ) -> tuple[Answer, bool]:
        form = opened.form
        agreement = with_agreement(form, query.fields, agree=self.session.settings.agree)
        page, filled = await self._send(opened, query.text, [*query.fields, *agreement])
        for note in filled.notes:
            log.info("%s", note)
        choices = {
            p.label for p in form.parameters if p.data_type in ("choice", "boolean") or sizes_of(p)
        }
        typed = {label: text for label, text in filled.typed.items() if label not in choices}
        hints = Hints(tuple(typed.values()), opened.page.tree, rule, self.records, self.site.known)
        find = partial(self.memory.layouts.records_on, opened.key)
        first = Reached(page, read_page(page, hints, find))
        at = await go_on(self.session, first, hints, nth)
        return Answer(opened, query, typed, at.page, hints, at.listing, at.lists), at.agreed

    async def _send(
        self, opened: Opened, text: str | None, fields: list[tuple[str, str]]
    ) -> tuple[Response, Pressed]:
        early, self.sent_already = self.sent_already, None
        # With a cookie from the form's page, the same request may bring another answer.
        if early and not (opened.steps or opened.agreed or self.session.cookies_for(early[0].url)):
            filled = fill(opened.form, text, fields)
            if filled.request == early[0]:
                return early[1], filled
        return await self.session.submit(opened.page, opened.form, text, fields)

    async def ask_afresh(self, opened: Opened, query: Query, rule: Rule | None) -> Answer:
        """Ask as another visitor, so as not to disturb the search that the site holds for us."""
        async with self.asking_afresh(opened, query, rule) as (_, answer):
            return answer

    @asynccontextmanager
    async def asking_afresh(
        self, opened: Opened, query: Query, rule: Rule | None
    ) -> AsyncIterator[tuple["Visit", Answer]]:
        """The same, with that visitor still there to turn the pages."""
        asked = [query.text, *(f"{name}={value}" for name, value in query.fields)]
        log.info("probing %s with %s", self.site.name, ", ".join(filter(None, asked)) or "no words")
        site = replace(self.site, url=opened.address, steps=opened.steps)
        async with Visit(self.access, site, self.form, self.records) as other:
            # With no cookie and no hidden token, a form is the same for any visitor.
            page = opened.page
            is_plain = opened.form.method == "get" and not self.session.settings.browser
            is_plain &= not any(field.type == "hidden" for field in opened.form.fields)
            is_plain &= not (opened.steps or opened.agreed or self.session.settings.agree)
            if not (is_plain and page.url == self.site.url and "Set-Cookie" not in page.headers):
                opened = await other.open(query)
            yield other, await other.ask(opened, query, rule)


def read_page(
    page: Response, hints: Hints, find: Callable[[Tree, Hints], Listing] = find_records
) -> Listing:
    """A result page's records. Some sites say "nothing found" with a 404."""
    if page.status == 404 and search_forms(page.tree) and not obstacle(page, login=False):
        listing = find_records(page.tree, hints)
        if listing.says_empty or keeps_query(page, hints.query):
            return replace(listing, records=[])
    check_status(page)
    listing = find(page.tree, hints)
    if page.tree.is_json:
        from tsurube.searching.first_page.whole_reply import as_whole_reply  # Few sites are JSON.

        return as_whole_reply(page, listing, hints.query)
    return listing if listing.records or listing.says_empty else _alerted(page.tree) or listing


def _alerted(tree: Tree) -> Listing | None:
    """Old sites say "nothing found" with a page that only shows an alert and goes back."""
    from html import escape  # These are slow to import, and seldom needed.

    from tsurube.forms.scripts import alerts

    said = "".join(f"<p>{escape(message)}</p>" for message in alerts(tree))
    listing = find_records(Tree(said)) if said else None
    return listing if listing and listing.says_empty else None
