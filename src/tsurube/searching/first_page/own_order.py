"""Let a site sort its own records, so that the first few by some field need not all be read.

A site's sort may be by another figure than the one shown, of one page only, or of numbers as text.
So it is believed only as far as the records bear it out, those of its usual order included.
"""

import logging
import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise

from msgspec.structs import replace

from tsurube.conditions import sort_key
from tsurube.errors import QueryError, SiteError
from tsurube.html import Element, fold
from tsurube.records import Listing, Record
from tsurube.searching.first_page.offers import offers
from tsurube.searching.first_page.visit import Answer, Visit, read_page
from tsurube.searching.later_pages.continuity import forgot_query
from tsurube.searching.many_sites.filter_sort import cell, column_named, passes
from tsurube.searching.query import Best, Query
from tsurube.words import Words, field_meaning, field_words, name_words, vocabulary

log = logging.getLogger(__name__)

# A heading's link sorts one way at first, and the other way when it is pressed again.
_MAX_TRIES = 2
# Fewer different values than this may be in order by chance.
_ENOUGH_VALUES = 4


class OwnOrder:
    """Follows one site's records as they come. `usual` is its first page in its usual order."""

    def __init__(self, best: Best, usual: Listing) -> None:
        field = best.order.removeprefix("-")
        self._column = column_named(usual.rule, field) or field
        self._descends, self._limit = best.order.startswith("-"), best.limit
        self._where = [
            replace(c, field=column_named(usual.rule, c.field) or c.field) for c in best.where
        ]
        self._meaning = field_meaning(field) or field_meaning(self._column) or self._column
        self._names = Words({field, self._column})
        self._usual = usual.records
        self._read: list[Record] = []
        self._holds = True

    def has_the_best(self, records: list[Record]) -> bool:
        """Take a page's records, and say whether no later one could be among the best."""
        if not self._holds:
            return False
        self._read += records
        self._holds = self._is_sorted(self._read)
        ranks = self._ranks(self._read)
        passing = self._ranks(record for record in self._read if passes(record, self._where))
        if not self._holds or len(set(ranks)) < _ENOUGH_VALUES or len(passing) < self._limit:
            return False
        seen, usual = ({r.title or r.text for r in some} for some in (self._read, self._usual))
        passed_over = self._ranks(r for r in self._usual if (r.title or r.text) not in seen)
        # The usual first page in another order shows only that the page was sorted.
        return bool(seen - usual) and all(rank >= ranks[-1] for rank in passed_over)

    async def sorted_by_site(self, visit: Visit, answer: Answer) -> Answer:
        """The first page in this order, if the site offers that, or else any first page."""
        if not self._ranks(self._usual):
            return answer
        for _ in range(_MAX_TRIES):
            try:
                other = await self._by_form(visit, answer) or await self._by_page(visit, answer)
            except (QueryError, SiteError) as error:
                log.info("%s", error)
                break
            if other is None or not _is_same_search(other, answer):
                break
            answer = other
            if self._is_sorted(answer.listing.records):
                log.info("the site sorts by %s itself", self._column)
                break
        return answer

    async def _by_form(self, visit: Visit, answer: Answer) -> Answer | None:
        opened, query = answer.opened, answer.query
        chosen = {name for name, _ in query.fields}
        fitting = [
            (self._fit(option.label, option.value), parameter.key, option.label)
            for parameter in opened.form.parameters
            if parameter.role == "sorting option" or _is_sort(f"{parameter.key} {parameter.label}")
            if parameter.key not in chosen
            for option in parameter.options
        ]
        fit, key, label = max(fitting, key=lambda one: one[0], default=(0, "", ""))
        if not fit:
            return None
        if opened.form.method != "get":
            opened = await visit.open(query)  # Its token may be good for one search only.
        asked = Query(query.text, (*query.fields, (key, label)))
        return await visit.ask(opened, asked, answer.listing.rule)

    async def _by_page(self, visit: Visit, answer: Answer) -> Answer | None:
        def is_sort(name: str, _: Element) -> bool:
            return _is_sort(name)

        fitting = [(self._fit(o.label, o.value), o) for o in offers(answer.page, is_sort)]
        fit, offer = max(fitting, key=lambda one: one[0], default=(0, None))
        if not (fit and offer and (request := offer.request())):
            return None
        page = await visit.session.act(answer.page, request)
        hints = replace(answer.hints, rule=answer.listing.rule, selector=None)
        return replace(answer, page=page, listing=read_page(page, hints))

    def _fit(self, label: str, value: str) -> int:
        """2 if an option names this order, 1 if it may be either way round, and 0 if it is not."""
        words, shown = vocabulary("answers"), fold(label)
        said = f"{shown} {' '.join(name_words(value))}"
        implied = words.get(f"by {self._meaning}")
        known = (self._names, field_words(self._meaning), *([implied] if implied else []))
        if not any(names.find(said) for names in known):
            return 0
        # "Low to high" and "High to low" have the same words, so the first one tells.
        starts = {
            way: min((start for start, _ in words[way].spans(said)), default=len(said))
            for way in ("ascending", "descending")
        }
        if starts["ascending"] == starts["descending"]:
            return 2 if value.startswith("-") == self._descends else 1
        return 2 if (starts["descending"] < starts["ascending"]) == self._descends else 0

    def _ranks(self, records: Iterable[Record]) -> list[tuple[int, str, Decimal]]:
        """Each typed value's place in the order. Records without one come last anyway."""
        cells = (cell(record, self._column) for record in records)
        keys = (sort_key(shown, value) for shown, value in cells if value is not None)
        return [(kind, unit, -size if self._descends else size) for kind, unit, size in keys]

    def _is_sorted(self, records: list[Record]) -> bool:
        pairs = pairwise(self._ranks(records))
        return all(one[:2] == other[:2] and one <= other for one, other in pairs)


def _is_sort(name: str) -> bool:
    said = f"{fold(name)} {' '.join(name_words(name))}"
    return bool(field_words("sort").find(said) or re.search(r"\b(order|ordering|o)\b", said))


def _is_same_search(other: Answer, answer: Answer) -> bool:
    new, old = other.listing, answer.listing
    if not new.records or new.reinferred or new.total != old.total:
        return False
    return not forgot_query(other.page, new, answer.page, old, answer.hints.query)
