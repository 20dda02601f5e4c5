"""Get a site's first page of results by the best way that it has, and the pages that follow.

The ways are a pasted address, a saved shortcut, and the form. What only some searches need is
imported where they need it, since start-up is most of a small search.
"""

import logging
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tsurube.conditions import Condition
from tsurube.errors import (
    QueryError,
    SiteError,
    SiteTimeoutError,
)
from tsurube.forms import fill
from tsurube.records import Record
from tsurube.records.reading import corrected
from tsurube.request import Request
from tsurube.rules import Rule
from tsurube.searching.first_page.follow_interim import Pages, in_turn
from tsurube.searching.first_page.page_size import sets_page_size, with_page_size
from tsurube.searching.first_page.visit import Answer, Opened, Start, Visit
from tsurube.searching.judging.column_names import echo_names, renamed
from tsurube.searching.judging.verdict import echoed, judge
from tsurube.searching.later_pages.other_lists import OtherLists
from tsurube.searching.later_pages.paging import Paging
from tsurube.searching.later_pages.silent_caps import CapCheck
from tsurube.searching.later_pages.tally import Tally
from tsurube.searching.many_sites.filter_sort import cell, passes
from tsurube.searching.memory.known_forms import is_offered_on
from tsurube.searching.query import Query
from tsurube.searching.search_job import Job
from tsurube.searching.site import Site
from tsurube.searching.translate import Translation, own_names, translate
from tsurube.web.response import Response

if TYPE_CHECKING:
    from tsurube.searching.first_page.own_order import OwnOrder


log = logging.getLogger(__name__)


class Findings:
    """What a search learns of a site beside its records."""

    def __init__(self, rule: Rule | None) -> None:
        self.rule = rule
        """The rule by which the first page was read."""
        self.tally = Tally()
        """What the site has stated of its total and its cap."""
        self.order: OwnOrder | None = None
        self.notes: list[str] = []
        self.flawed = False
        """Whether something is amiss with the records that were given, and not only after them."""

    def note(self, note: str | None, flaw: bool = False) -> None:
        self.flawed |= flaw
        if note and note not in self.notes:
            self.notes.append(note)


class SitePages:
    """One job at one site. A visit in a browser may follow a plain one."""

    def __init__(self, job: Job, site: Site, found: Findings) -> None:
        self.job, self.site, self._found = job, site, found
        self._wanted = job.wanted

    async def request(self, visit: Visit) -> Request:
        """What the form would send."""
        opened, translation = await self.open(visit)
        query = with_page_size(opened.form, _queries(opened, translation)[0], self._wanted)
        return fill(opened.form, query.text, query.fields).request

    async def start(self, visit: Visit) -> Pages:
        """Get the first page of results, and give the way to it and to all that follow."""
        job = self.job
        if start := await self._pasted(visit):
            paging = self._paging(visit, start, pasted=True)
            is_search = bool(start[1].query) and not job.as_list
            return self._to_the_end(visit, paging) if is_search else paging.pages()
        if start := await self._by_shortcut(visit):
            return self._to_the_end(visit, self._paging(visit, start))
        answer, filters = await self._first_page(visit)

        def pages_of(one: Answer, first: Answer) -> Pages:
            """`first` is `one`, or else the same search as the site has sorted it."""
            paging = self._paging(visit, (first.page, first.hints, first.listing))
            if one is first:
                one = replace(one, listing=paging.opening)
            pages = self._to_the_end(visit, paging, one)
            return self._checked(visit, one, filters, pages) if job.query.fields else pages

        async def later_list(nth: int) -> Pages:
            other = await visit.later_list(answer, nth)
            return pages_of(other, other)

        if answer.lists > 1:
            return in_turn(pages_of(answer, answer), answer.lists, later_list)
        return pages_of(answer, await self._in_order(visit, answer))

    async def _pasted(self, visit: Visit) -> Start | None:
        job = self.job
        unasked = job.query == Query() and job.form is None and self.site.form is None
        if not (job.as_list or unasked):
            return None
        from tsurube.searching.first_page.pasted import open_list, open_pasted_search

        return await (open_list(visit) if job.as_list else open_pasted_search(visit))

    async def _by_shortcut(self, visit: Visit) -> Start | None:
        job = self.job
        if job.form is not None or job.records or job.best or not self.site.shortcut:
            return None
        from tsurube.searching.first_page.shortcut import by_shortcut

        return await by_shortcut(visit, job.file, job.query, self._wanted)

    async def _in_order(self, visit: Visit, answer: Answer) -> Answer:
        """The first page as the site sorts it, where that could spare a few pages."""
        best, listing = self.job.best, answer.listing
        if not (best and listing.records) or visit.session.settings.browser:
            return answer
        if listing.total and listing.total <= 2 * len(listing.records):
            return answer
        if not await visit.session.find_next(answer.page, 1, listing.elements):
            return answer
        from tsurube.searching.first_page.own_order import OwnOrder

        self._found.order = OwnOrder(best, listing)
        return await self._found.order.sorted_by_site(visit, answer)

    def _paging(self, visit: Visit, start: Start, pasted: bool = False) -> Paging:
        """The pages from a first one, which gains the user's columns and any that a rule lacks."""
        page, hints, listing = start
        listing = corrected(page.tree, listing, self.job.columns, hints)
        widen = self.job.widening(self.site, self._note_doubt)
        listing = widen(page.tree, listing, None, hints)
        newcomer = partial(visit.access.session, visit.site.settings)
        paging = Paging(visit.session, page, hints, listing, pasted, self._wanted, widen, newcomer)
        self._found.tally, self._found.rule = paging.tally, listing.rule or self._found.rule
        if listing.reason and not listing.records:
            self._found.note(f'it says "{listing.reason}"')
        if listing.doubt:
            self._found.note(listing.doubt, flaw=True)
        return paging

    def _note_doubt(self, doubt: str) -> None:
        """One record's is enough to tell."""
        if not self._found.flawed:
            self._found.note(doubt, flaw=True)

    def _to_the_end(self, visit: Visit, paging: Paging, answer: Answer | None = None) -> Pages:
        """A search's pages and those of its other lists. Their end must not be a silent cap."""
        query = answer.query if answer else self.job.query
        caps = CapCheck(visit, query, paging.opening.rule, self._wanted)
        others = OtherLists(paging, has_fields=bool(query.fields))
        own = caps.pages(paging, answer.opened if answer else None, unless=others.are_offered)
        return others.pages(own, visit.session, self._wanted)

    async def _checked(
        self, visit: Visit, answer: Answer, filters: tuple[Condition, ...], pages: Pages
    ) -> Pages:
        """The pages of an answer, less the records that fail a condition."""
        from tsurube.searching.judging.ignored_conditions import ConditionCheck

        conditions = ConditionCheck(visit, answer)
        async with aclosing(pages):
            async for page in pages:
                records = [r for r in await conditions.passing(page.records) if passes(r, filters)]
                for note, flaw in conditions.notes:
                    self._found.note(note, flaw)
                yield replace(page, records=records)

    async def open(self, visit: Visit, start: Response | None = None) -> tuple[Opened, Translation]:
        """The form, and what is left of the query after the pages before it, in its own terms."""
        file, query = self.job.file, self.job.query
        own = own_names(file, self.site, query)
        asked = tuple((own[name], value) for name, value in query.fields if name in own)
        opened = await visit.open(Query(query.text, asked), to_submit=True, start=start)
        rest = tuple(field for field in query.fields if own.get(field[0]) not in opened.spent)
        return opened, translate(file, self.site, opened.form, Query(query.text, rest))

    async def _first_page(self, visit: Visit) -> tuple[Answer, tuple[Condition, ...]]:
        """By the form that an earlier search read, if the answer shows that it still works.

        Where the answer doesn't, that form's page is fetched after all, to see if it has changed.
        """
        if page := visit.reusable_page():
            try:
                answer, filters = await self._by_form(visit, page)
            except (QueryError, SiteError) as error:
                if error.status == "timeout" or await visit.is_still(page):
                    raise
            else:
                if _vouches_for_form(answer) or await visit.is_still(page):
                    return answer, filters
            log.info("the form has changed since the last search")
            self._found.notes.clear()
        return await self._by_form(visit)

    async def _by_form(
        self, visit: Visit, start: Response | None = None
    ) -> tuple[Answer, tuple[Condition, ...]]:
        opened, translation = await self.open(visit, start)
        filters, queries = translation.filters, _queries(opened, translation)
        answer = await self._at_best_size(visit, opened, queries[0])
        if len(queries) > 1 and not _searches_column(answer.listing.records, filters):
            opened = await visit.reopen(opened, queries[1])
            answer = await self._at_best_size(visit, opened, queries[1])
            queries = queries[1:]
        if filters:
            names = ", ".join(dict.fromkeys(condition.field for condition in filters))
            # What comes unasked may be no list at all, but a form or a front page.
            shown = (cell(r, c.field)[0] for r in answer.listing.records for c in filters)
            is_shown = any(shown)
            if queries[0] == Query() and not is_shown:
                raise QueryError(
                    f"its form cannot search by {names}, and it lists nothing unasked."
                )
            if answer.listing.records and not self.site.rule and not is_shown:
                raise QueryError(f"its form cannot search by {names}, and its records lack that.")
            self._found.note(f"its form cannot take {names}, so its records were filtered.")
        if queries[0].fields and sets_page_size(opened.form, queries[0]):
            self._wanted = 0
        return answer, filters

    async def _at_best_size(self, visit: Visit, opened: Opened, query: Query) -> Answer:
        if (larger := with_page_size(opened.form, query, self._wanted)) != query:
            try:
                return await self._answer(visit, opened, larger)
            except SiteError as error:
                if type(error) not in (SiteError, SiteTimeoutError):
                    raise
                log.info("%s Asking for a page of the usual size.", error)
                self._wanted, opened = 0, await visit.reopen(opened, query)
        return await self._answer(visit, opened, query)

    async def _answer(self, visit: Visit, opened: Opened, query: Query) -> Answer:
        saved = None if self.job.records else self.site.rule
        answer = await visit.ask(opened, query, saved)
        answer = replace(answer, listing=await judge(visit, answer))
        if saved:
            from tsurube.searching.judging.relearn import with_a_fitting_rule

            answer = await with_a_fitting_rule(visit, answer)
        else:
            answer = renamed(answer, echo_names(answer))
        if answer.listing.rule:
            log.info("records: %s", answer.listing.rule.scope)
        return answer


def _queries(opened: Opened, translation: Translation) -> list[Query]:
    """What to submit, in turn. With only filters to go by, their words may narrow the list."""
    words = " ".join(
        condition.text for condition in translation.filters if condition.operator == "~"
    )
    has_box = any(parameter.main for parameter in opened.form.parameters)
    if translation.query == Query() and words and has_box:
        return [Query(words), translation.query]
    return [translation.query]


def _vouches_for_form(answer: Answer) -> bool:
    """Whether the records show what was typed, and their page offers the same form again."""
    return echoed(answer) and is_offered_on(answer.page, answer.opened.form)


def _searches_column(records: list[Record], filters: tuple[Condition, ...]) -> bool:
    """Whether the free-text box found a record by the filtered column, and not by its title."""
    words = [condition for condition in filters if condition.operator == "~"]
    return any(
        passes(record, words)
        and any(c.field == "title" or not c.holds(*cell(record, "title")) for c in words)
        for record in records
    )
