"""Search one site, from its form to its last page."""

import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import asdict, replace

from tsurube.conditions import Condition
from tsurube.errors import QueryError, SiteError, Status, TsurubeError
from tsurube.forms import fill
from tsurube.option_names import worded
from tsurube.records import Record
from tsurube.request import Request
from tsurube.searching.column_names import echo_names, renamed
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.filter_sort import cell, passes
from tsurube.searching.ignored_conditions import Heeding
from tsurube.searching.memory import Memory
from tsurube.searching.paging import ResultPage, result_pages
from tsurube.searching.query import Query
from tsurube.searching.relearn import fits, mended, verified
from tsurube.searching.shifted_columns import may_have_swapped
from tsurube.searching.site import Site, SiteFile
from tsurube.searching.translate import Translation, translate
from tsurube.searching.verdict import judge
from tsurube.searching.visit import Answer, Opened, Visit
from tsurube.web.access import Access
from tsurube.web.response import Response

if TYPE_CHECKING:
    from tsurube.searching.details import Details

log = logging.getLogger(__name__)


class Job(msgspec.Struct, frozen=True):
    """One query, and how each site is to be searched for it."""

    file: SiteFile
    query: Query
    access: Access
    enough: int | None = None
    """No site need give more records than this."""
    form: int | None = None
    records: str | None = None
    details: bool = False
    keep: Callable[[Response], None] | None = None
    memory: Memory | None = None


class SiteSearch:
    """`run` yields each page's records; `status` tells how things stand at any time."""

    def __init__(self, job: Job, site: Site) -> None:
        self.job, self.site = job, site
        self.count = 0
        self.rule = site.rule
        """The rule by which the first page was read."""
        self.flawed = False
        """Whether something is amiss with the records that were given, and not only after them."""
        self._ended = self._cut = False
        self._notes: list[str] = []

    @property
    def notes(self) -> str | None:
        return worded(" ".join(self._notes)) or None

    def status(self, error: TsurubeError | None = None) -> SiteStatus:
        """`error` is what `run` raised, if it did."""
        name, count = self.site.name, self.count
        if error:
            prefix = "left out: " if isinstance(error, QueryError) else ""
            return SiteStatus(name, error.status, count, False, f"{prefix}{error}")
        complete = self._ended and not (self._cut or self.flawed)
        status: Status = "empty" if complete and not count else "ok"
        return SiteStatus(name, status, count, complete, self.notes, not self._ended)

    async def request(self) -> Request:
        """What would be sent. Only the form's page is fetched."""
        async with self._visit() as visit:
            opened = await visit.open(self.job.query)
            query = _queries(opened, self._translate(opened))[0]
            return fill(opened.form, query.text, query.fields).request

    async def run(self) -> AsyncGenerator[list[Result], None]:
        async with self._visit() as visit:
            answer, filters = await self._first_page(visit)
            self.rule = answer.listing.rule or self.rule
            heeding, details = Heeding(visit, answer), self._details(visit)
            async with aclosing(result_pages(visit, answer)) as pages:
                async for page in pages:
                    records = [r for r in await heeding.passing(page.records) if passes(r, filters)]
                    if details:
                        wanted = self.job.enough and self.job.enough - self.count
                        records[:wanted] = await details.add(records[:wanted], page.response)
                    self._end(page, heeding, details.failures if details else [])
                    self.count += len(records)
                    yield [Result(**asdict(record), site=self.site.name) for record in records]

    def _visit(self) -> Visit:
        visit = Visit(self.job.access, self.site, self.job.form, self.job.records, self.job.memory)
        visit.session.on_page = self.job.keep
        return visit

    def _translate(self, opened: Opened) -> Translation:
        return translate(self.job.file, self.site, opened.form, self.job.query)

    async def _first_page(self, visit: Visit) -> tuple[Answer, tuple[Condition, ...]]:
        opened = await visit.open(self.job.query, to_submit=True)
        translation = self._translate(opened)
        filters, queries = translation.filters, _queries(opened, translation)
        answer = await self._answer(visit, opened, queries[0])
        if len(queries) > 1 and not _searches_column(answer.listing.records, filters):
            answer = await self._answer(visit, await visit.open(queries[1]), queries[1])
        if filters:
            names = ", ".join(dict.fromkeys(condition.field for condition in filters))
            # What comes unasked may be no list at all, but a form or a front page.
            shown = (cell(r, c.field)[0] for r in answer.listing.records for c in filters)
            if answer.query == Query() and not any(shown):
                raise QueryError(
                    f"its form cannot search by {names}, and it lists nothing unasked."
                )
            self._notes.append(f"its form cannot take {names}, so its records were filtered.")
        if answer.listing.reason and not answer.listing.records:
            self._notes.append(f'it says "{answer.listing.reason}"')
        return answer, filters

    async def _answer(self, visit: Visit, opened: Opened, query: Query) -> Answer:
        saved = None if self.job.records else self.site.rule
        answer = await visit.ask(opened, query, saved)
        answer = replace(answer, listing=await judge(visit, answer))
        if saved and not fits(self.site, answer.listing):
            answer = await mended(visit, answer)
        elif saved and may_have_swapped(self.site, answer.listing):
            answer = await verified(visit, answer)
        elif not saved:
            answer = renamed(answer, echo_names(answer))
        if answer.listing.rule:
            log.info("records: %s", answer.listing.rule.selector)
        return answer

    def _details(self, visit: Visit) -> "Details | None":
        if not self.job.details:
            return None
        from tsurube.searching.details import Details  # The wrapper learner takes long to import.

        return Details(visit.session)

    def _end(self, page: ResultPage, heeding: Heeding, failures: list[SiteError]) -> None:
        self._ended, self._cut = not page.more, bool(page.cut)
        self.flawed = bool(failures)
        notes = [
            *(f"it ignores {c.label}, so its records were filtered." for c in heeding.ignored),
            *(f"it may ignore {c.label}: other choices find the same." for c in heeding.doubted),
            *(f"some records lack their details: {failure}" for failure in failures[:1]),
            page.cut and f"the results are incomplete: {page.cut}",
            page.note,
        ]
        self._notes += [note for note in notes if note and note not in self._notes]


def _queries(opened: Opened, translation: Translation) -> list[Query]:
    """What to submit, in turn. With only filters to go by, their words may narrow the list."""
    words = " ".join(
        condition.text for condition in translation.filters if condition.operator == "~"
    )
    has_box = any(parameter.main for parameter in opened.form.parameters)
    if translation.query == Query() and words and has_box:
        return [Query(words), translation.query]
    return [translation.query]


def _searches_column(records: list[Record], filters: tuple[Condition, ...]) -> bool:
    """Whether the free-text box found a record by the filtered column, and not by its title."""
    words = [condition for condition in filters if condition.operator == "~"]
    return any(
        passes(record, words)
        and any(c.field == "title" or not c.holds(*cell(record, "title")) for c in words)
        for record in records
    )
