"""One visitor at one site: open the form, fill it in, and read the page that comes back."""

import logging
import re
from collections.abc import Collection
from contextlib import aclosing
from html import escape
from typing import Self

import msgspec
from msgspec.structs import replace

from tsurube.errors import BlockedError, ChangedError, NoFormError
from tsurube.forms import Form
from tsurube.html import Tree, fold
from tsurube.records import Hints, Listing, find_records
from tsurube.rules import Rule
from tsurube.searching.form import choose, numbered, recognise, search_forms, takes
from tsurube.searching.form_hunt import explore
from tsurube.searching.memory import Memory
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.web.access import Access
from tsurube.web.news import News
from tsurube.web.obstacles import (
    check_status,
    may_hide_a_box,
    obstacle,
    perhaps_scripted,
    script_error,
)
from tsurube.web.response import Response

log = logging.getLogger(__name__)

# Someone who waits for a search gives up sooner than someone who asked to discover forms.
_SEARCH_BUDGET = 10
# An advanced search, or a frame, is among the likeliest links.
_FULLER_BUDGET = 3


class Opened(msgspec.Struct, frozen=True):
    """A form, the page that it is on, and the address that leads there on another day."""

    address: str
    page: Response
    form: Form


class Answer(msgspec.Struct, frozen=True):
    """The first page that a query brought. `typed` maps a field's label to what was typed in it."""

    opened: Opened
    query: Query
    typed: dict[str, str]
    page: Response
    hints: Hints
    listing: Listing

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

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    async def open(self, query: Query, *, to_submit: bool = False) -> Opened:
        """Fetch the form afresh. If the site's page has none, look for one behind its links.

        A form that is only `to_submit` may have its elements in an earlier copy of the page.
        """
        page = await self.session.fetch(address := self.site.url)
        check_status(page)
        if self.form is not None:
            return Opened(address, page, numbered(page.tree, self.form))
        # In a browser, a form stands for the elements of one live page.
        in_browser = self.session.settings.browser
        forms = (
            self.memory.forms_on(page) if to_submit and not in_browser else search_forms(page.tree)
        )
        if not forms and in_browser:
            page = await self.session.uncover(page)
            forms = search_forms(page.tree)
        if not forms:
            page, forms = await self._look_further(page)
            address = page.url
        elif query.fields and not self.site.form and not any(takes(f, query) for f in forms):
            page, forms = await self._fuller(page, query) or (page, forms)
            address = page.url
        form = recognise(forms, self.site.form) if self.site.form else choose(forms, query)
        log.info("form %d at %s: %s %s", form.index, page.url, form.method.upper(), form.action)
        return Opened(address, page, form)

    async def ask(self, opened: Opened, query: Query, rule: Rule | None = None) -> Answer:
        """Submit a query. Nothing has judged yet whether what came back is an answer to it."""
        page, filled = await self.session.submit(opened.page, opened.form, query.text, query.fields)
        for note in filled.notes:
            log.info("%s", note)
        choices = {p.label for p in opened.form.parameters if p.data_type in ("choice", "boolean")}
        typed = {label: text for label, text in filled.typed.items() if label not in choices}
        hints = Hints(tuple(typed.values()), opened.page.tree, rule, self.records, self.site.known)
        listing = read_page(page, hints, self.memory)
        if not (listing.records or listing.says_empty):
            page, listing = await self._behind(page, hints, listing) or (page, listing)
        return Answer(opened, query, typed, page, hints, listing)

    async def _behind(
        self, page: Response, hints: Hints, first: Listing
    ) -> tuple[Response, Listing] | None:
        """The results that a page only leads to. A frame may hold a menu instead, or adverts."""
        from tsurube.searching import steps  # Slow to import, seldom needed.

        if isinstance(obstacle(page, before=hints.before, own=hints.query), BlockedError):
            return None
        step, empty = steps.forwarded(page), None
        # With no count beside it, "View list" may be the bestsellers'.
        if first.total and hints.before:
            step = step or steps.listed(page, hints.before)
        for request in [step] if step else steps.frames(page):
            inner = await self.session.fetch(request, page)
            listing = find_records(inner.tree, hints) if inner.status == 200 else Listing()
            shown = fold(" ".join(record.text for record in listing.records))
            if (step and shown) or any(fold(typed) in shown for typed in hints.query):
                return inner, listing
            empty = empty or ((inner, listing) if listing.says_empty else None)
        return empty

    async def ask_afresh(self, opened: Opened, query: Query, rule: Rule | None) -> Answer:
        """Ask as another visitor, so as not to disturb the search that the site holds for us."""
        asked = [query.text, *(f"{name}={value}" for name, value in query.fields)]
        log.info("probing %s with %s", self.site.name, ", ".join(filter(None, asked)) or "no words")
        site = replace(self.site, url=opened.address)
        async with Visit(self.access, site, self.form, self.records) as other:
            # With no cookie and no hidden token, a form is the same for any visitor.
            page = opened.page
            is_plain = opened.form.method == "get" and not self.session.settings.browser
            is_plain &= not any(field.type == "hidden" for field in opened.form.fields)
            if not (is_plain and page.url == self.site.url and "Set-Cookie" not in page.headers):
                opened = await other.open(query)
            return await other.ask(opened, query, rule)

    async def _fuller(self, start: Response, query: Query) -> tuple[Response, list[Form]] | None:
        """A page near by whose form has the fields that this page's forms lack."""
        async with aclosing(explore(self.session, start, _FULLER_BUDGET)) as pages:
            async for page, forms in pages:
                if any(takes(form, query) for form in forms):
                    return page, forms
        return None

    async def _look_further(self, start: Response) -> tuple[Response, list[Form]]:
        from tsurube.searching.steps import forwarded  # Slow to import, seldom needed.

        barred = isinstance(obstacle(start, login=False), BlockedError)
        if not barred and (request := forwarded(start)) and request.method == "GET":
            check_status(start := await self.session.fetch(request, start))
        gate = obstacle(start, login=False)
        if gate is None:
            async with aclosing(explore(self.session, start, _SEARCH_BUDGET)) as pages:
                async for page, forms in pages:
                    if forms:
                        return page, forms
        if gate := gate or obstacle(start) or start.missed or start.doubt:
            raise gate
        if may_hide_a_box(start.tree) and not self.session.settings.browser:
            raise script_error(start.url, "form")
        if self.site.form:
            raise ChangedError(f"{start.url} no longer has a search form. Add its new address.")
        missing = NoFormError(
            f"found no search form at {start.url} or behind its links. Give the search page's URL, "
            "or see its forms with `tsurube forms` and choose one with --form."
        )
        raise perhaps_scripted(missing, start.tree)


def read_page(page: Response, hints: Hints, memory: Memory | None = None) -> Listing:
    """A result page's records. Some sites say "nothing found" with a 404."""
    if page.status == 404 and search_forms(page.tree) and not obstacle(page, login=False):
        listing = find_records(page.tree, hints)
        if listing.says_empty or keeps_query(page, hints.query):
            return replace(listing, records=[])
    check_status(page)
    listing = memory.records_on(page, hints) if memory else find_records(page.tree, hints)
    return listing if listing.records or listing.says_empty else _alerted(page.tree) or listing


def keeps_query(page: Response, typed: Collection[str]) -> bool:
    """Whether a page's form holds what was typed."""
    boxes = page.tree.body.select("input[value], textarea")
    return any((box.attr("value") or box.text) in typed for box in boxes)


def _alerted(tree: Tree) -> Listing | None:
    """Old sites say "nothing found" with a page that only shows an alert and goes back."""
    calls = (
        re.match(r"""[\s<!-]*alert\((["'])(.*?)\1""", s.text)
        for s in tree.document.select("script")
    )
    said = "".join(f"<p>{escape(call[2])}</p>" for call in calls if call)
    listing = find_records(Tree(said)) if said else None
    return listing if listing and listing.says_empty else None
