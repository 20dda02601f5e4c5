"""Ask one site many queries in one visit, at a request for each page and few others."""

import logging
import math
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing

import msgspec
from msgspec.structs import replace

from tsurube.errors import BlockedError, ChangedError, QueryError, SiteError, TooManyError
from tsurube.forms import fill, plan
from tsurube.harvesting.identities import is_like
from tsurube.harvesting.journal import Journal, Page
from tsurube.html import select
from tsurube.records import Hints, Listing, Record
from tsurube.records.reading import corrected
from tsurube.rules import Rule
from tsurube.searching.first_page.page_size import sets_page_size, with_page_size
from tsurube.searching.first_page.visit import Answer, Opened, Visit, read_page
from tsurube.searching.judging.complaints import complaint
from tsurube.searching.judging.ignored_conditions import ConditionCheck
from tsurube.searching.judging.relearn import fits, mended
from tsurube.searching.judging.verdict import judge
from tsurube.searching.later_pages.paging import Paging
from tsurube.searching.query import Query
from tsurube.searching.search_job import Job
from tsurube.store.kept import Kept, kept
from tsurube.web.news import without_digits
from tsurube.words import fold, vocabulary

log = logging.getLogger(__name__)

Cell = Mapping[str, str]
"""A value for each of some fields, by the field's key. `TEXT` is the key of the free-text box."""
TEXT = ""
# A site that fails this many queries in a row is down, or has had enough.
_MAX_FAILURES = 4
_LONGEST_REFUSAL = 400


class Register:
    """`query` is what this form takes of the job's own. A cell adds to that."""

    def __init__(
        self, visit: Visit, opened: Opened, query: Query, job: Job, journal: Journal
    ) -> None:
        self.visit, self.opened, self.query, self._journal = visit, opened, query, journal
        self._job = job
        self._earlier: Listing | None = None
        self._widen = job.widening(visit.site, self._note_doubt)
        self.rule: Rule | None = journal.begin(visit.site.name) or (
            None if job.records else visit.site.rule
        )
        self.last_error: QueryError | SiteError | None = None
        self.notes: list[tuple[str, bool]] = []
        """Remarks on the user's conditions, each with whether it leaves the records in doubt."""
        self.doubt: str | None = None
        """Why the list from which the rule was learned may be the wrong one, or a price misread."""
        self.is_proven = False
        """Whether the site has given records that were judged to answer their query."""
        self._is_fresh, self._reopens = True, visit.session.settings.browser
        self._failures = 0
        self._answered: Cell | None = None
        """The latest query that the site has answered."""
        self._conditions: ConditionCheck | None = None
        self._verdicts: dict[str, TooManyError | QueryError | None] = {}

    async def pages(self, cell: Cell) -> AsyncGenerator[Page, None]:
        """A query's pages: from the journal as far as it has them, and then from the site."""
        query = self._query_for(cell)
        name, number, last = _name_of(query), 0, None
        while page := self._journal.page(name, number):
            yield page
            if not page.more:
                return
            number, last = number + 1, page
        log.info("asking for %s", ", ".join(f"{k or 'text'}={v}" for k, v in cell.items()) or "all")
        try:
            async with aclosing(self._from_site(query, number, last)) as pages:
                async for page in pages:
                    self._journal.keep(name, number, page)
                    number, self._failures, self._answered = number + 1, 0, cell
                    yield page
        except (TooManyError, QueryError) as error:
            self.last_error = error
            page = Page(refusal="too many" if isinstance(error, TooManyError) else "rejected")
            self._journal.keep(name, number, page)
            yield page
        except SiteError as error:
            self.last_error, self._failures = error, self._failures + 1
            if isinstance(error, BlockedError | ChangedError):
                raise
            if self._failures >= _MAX_FAILURES:
                # A site may choke on every word of another script, and still be up.
                if TEXT not in cell or self._answered is None:
                    raise
                await self._first_page(self._answered)
                self._failures = 0
            yield Page(refusal="failed", cut=str(error))

    def forget(self, cell: Cell) -> None:
        """Have a query's pages come from the site again."""
        self._journal.forget(_name_of(self._query_for(cell)))

    async def total_now(self, cell: Cell) -> int | None:
        """The exact total that the site states at this moment, whatever the journal has."""
        page = await self._first_page(cell)
        return None if page.estimated else page.total

    async def _first_page(self, cell: Cell) -> Page:
        async with aclosing(self._from_site(self._query_for(cell), 0, None)) as pages:
            return await anext(pages)

    def _note_doubt(self, doubt: str) -> None:
        self.doubt = self.doubt or doubt

    def _query_for(self, cell: Cell) -> Query:
        fields = [pair for pair in self.query.fields if pair[0] not in cell]
        fields += [pair for pair in cell.items() if pair[0] != TEXT]
        return Query(cell.get(TEXT, self.query.text), tuple(fields))

    async def _from_site(
        self, query: Query, had: int, last: Page | None
    ) -> AsyncGenerator[Page, None]:
        """The pages after those that the journal `had`, of which `last` is the latest."""
        paging, is_item = await self._picked_up(query, last) if last and had > 1 else None, False
        skipped = 1 if paging else had
        if paging is None:
            answer = await self._answer(with_page_size(self.opened.form, query, math.inf))
            wanted = 0 if sets_page_size(self.opened.form, answer.query) else math.inf
            paging = Paging(
                self.visit.session,
                answer.page,
                answer.hints,
                answer.listing,
                False,
                wanted,
                self._widen,
            )
            is_item = answer.listing.single_item
            if answer.lists > 1:
                self.notes = [("it answers with several lists, and only the first was read.", True)]
        has_moved = False
        async with aclosing(paging.pages()) as pages:
            async for page in pages:
                if (skipped := skipped - 1) >= 0 and last:
                    has_moved = _titles(page.records) != _titles(last.records)
                    if page.more:
                        continue
                tally, request, records = paging.tally, page.response.request, page.records
                if self._conditions:
                    records = await self._conditions.passing(records)
                    self.notes = self._conditions.notes
                yield Page(
                    [kept(record) for record in records] if skipped < 0 else [],
                    page.more,
                    tally.total if len(records) == len(page.records) else None,
                    bool(tally.total) and tally.estimated,
                    (tally.cap or 0) if tally.capped else None,
                    page.cut,
                    is_item=is_item,
                    address=request.url if request.method == "GET" else None,
                    has_moved=has_moved,
                )

    async def _picked_up(self, query: Query, last: Page) -> Paging | None:
        """The paging of a long list from where it was left, if that page is still the same."""
        if not last.address or self.visit.session.settings.browser:
            return None
        hints = Hints((query.text,) if query.text else (), self.opened.page.tree, self.rule)
        try:
            page = await self.visit.session.fetch(last.address)
            listing = read_page(page, hints)
        except SiteError:
            return None
        same = _titles(listing.records) == _titles(last.records)
        return Paging(self.visit.session, page, hints, listing, True) if same else None

    async def _answer(self, query: Query) -> Answer:
        """The form is fetched once, unless the site turns out to want a fresh one each time."""
        # A query that doesn't fit is refused before any request. A browser builds its own.
        check = plan if self.visit.session.settings.browser else fill
        check(self.opened.form, query.text, query.fields)
        if not self._reopens or self._is_fresh:
            was_fresh = self._is_fresh
            try:
                return await self._judged(query)
            except (TooManyError, ChangedError):
                raise
            except (QueryError, SiteError) as error:
                is_known = error in self._verdicts.values()
                if was_fresh or is_known:
                    raise
        self.opened, self._is_fresh = await self.visit.reopen(self.opened, self._job.query), True
        answer = await self._judged(query)
        self._reopens = self._reopens or any(f.type == "hidden" for f in self.opened.form.fields)
        return answer

    async def _judged(self, query: Query) -> Answer:
        was_fresh, self._is_fresh = self._is_fresh, False
        answer = self._as_before(await self.visit.ask(self.opened, query, self.rule))
        listing = answer.listing
        # A site that wants words may answer none with its bare page, whose menus repeat too.
        if listing.records and listing.doubt and not (self.is_proven or answer.typed):
            raise QueryError(f"{answer.page.url} shows no sure list for a query with no words.")
        if self.is_proven and listing.records and not (listing.reinferred or listing.says_empty):
            return self._learned(answer)
        # Judging may take probes, so pages that say the same share a verdict.
        said = without_digits(" ".join(answer.news().lines))
        if said not in self._verdicts:
            if _asks_for_less(answer):
                raise TooManyError(f'{answer.page.url} says "{" ".join(answer.news().lines)}"')
            try:
                answer = replace(answer, listing=await judge(self.visit, answer))
            except (TooManyError, QueryError) as error:
                if was_fresh or isinstance(error, TooManyError):
                    self._verdicts[said] = error
                raise
            if answer.listing.records:
                return self._learned(await self._first_records(answer))
            self._verdicts[said] = None
        if verdict := self._verdicts[said]:
            raise verdict.with_traceback(None)
        return replace(answer, listing=replace(listing, records=[], total=None))

    def _as_before(self, answer: Answer) -> Answer:
        """Keep to the rule where another list was found, unless its records are like the others.

        A harvest asks odd things. For "k*", the highlighted letters can outnumber the results.
        """
        listing, earlier = answer.listing, self._earlier
        if not (self.rule and earlier and listing.reinferred) or listing.single_item:
            return answer
        if not listing.records or (
            is_like(listing.records[0], earlier.records[0]) and not listing.doubt
        ):
            return answer
        if not select(answer.page.tree.document, self.rule.scope):
            return replace(answer, listing=replace(listing, records=[], rule=None, doubt=None))
        hints = replace(answer.hints, selector=self.rule.scope)
        return replace(answer, listing=read_page(answer.page, hints))

    async def _first_records(self, answer: Answer) -> Answer:
        if not self.is_proven:
            self.doubt = answer.listing.doubt
            site = self.visit.site
            if site.rule and self.rule is site.rule and not fits(site, answer.listing):
                answer = await mended(self.visit, answer)
            own = [pair for pair in answer.query.fields if pair in self.query.fields]
            if own and len(own) == len(answer.query.fields):
                self._conditions = ConditionCheck(self.visit, answer)
        self.is_proven = True
        return answer

    def _learned(self, answer: Answer) -> Answer:
        """One rule reads every answer, so that the columns and their types stay the same."""
        tree, listing, hints = answer.page.tree, answer.listing, answer.hints
        if not hints.rule or hints.rule is self.visit.site.rule or listing.reinferred:
            listing = corrected(tree, listing, self._job.columns, hints)
        listing = self._widen(tree, listing, self._earlier, hints)
        is_list = len(listing.records) > 1 and not listing.single_item
        self._earlier = listing if is_list else self._earlier
        if is_list and listing.rule and listing.rule != self.rule:
            self.rule = listing.rule
            self._journal.keep_rule(listing.rule)
        return replace(answer, listing=listing)


def _name_of(query: Query) -> str:
    return msgspec.json.encode(query).decode()


def _titles(records: Sequence[Record | Kept]) -> list[str | None]:
    return [record.title for record in records]


def _asks_for_less(answer: Answer) -> bool:
    """Looser words than a search takes for a refusal, as a mistake only narrows a query."""
    said, listing = fold(" ".join(answer.news().lines)), answer.listing
    if len(listing.records) > 1 or any(record.url for record in listing.records):
        return False
    if answer.page.status != 200 or listing.says_empty or len(said) > _LONGEST_REFUSAL:
        return False
    is_complaint = complaint(answer.page.tree, answer.hints, listing) is not None
    return not is_complaint and bool(vocabulary("harvest")["too many"].find(said))
