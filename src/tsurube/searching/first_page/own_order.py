"""Let a site sort its own records, so that the first few by some field need not all be read."""

import logging
import re

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError
from tsurube.html import Element, fold
from tsurube.records import Listing
from tsurube.searching.first_page.offers import offers
from tsurube.searching.first_page.sort_evidence import SortEvidence, is_sorted
from tsurube.searching.first_page.visit import Answer, Visit, read_page
from tsurube.searching.later_pages.lost_query import forgot_query
from tsurube.searching.query import Best, Query
from tsurube.words import Words, field_meaning, field_words, name_words, vocabulary

log = logging.getLogger(__name__)

# A heading's link sorts one way at first, and the other way when it is pressed again.
_MAX_TRIES = 2


class OwnOrder:
    """Asks for one order. `usual` is the site's first page in its usual one."""

    def __init__(self, best: Best, usual: Listing) -> None:
        field = best.order.removeprefix("-")
        self.evidence = SortEvidence(best, usual)
        self._column, self._descends = self.evidence.column, best.order.startswith("-")
        self._meaning = field_meaning(field) or field_meaning(self._column) or self._column
        self._names = Words({field, self._column})

    async def sorted_by_site(self, visit: Visit, answer: Answer) -> Answer:
        """The first page in this order, if the site offers that, or else any first page."""
        if not self.evidence.ranks(answer.listing.records):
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
            if is_sorted(self.evidence.ranks(answer.listing.records)):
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


def _is_sort(name: str) -> bool:
    said = f"{fold(name)} {' '.join(name_words(name))}"
    return bool(field_words("sort").find(said) or re.search(r"\b(order|ordering|o)\b", said))


def _is_same_search(other: Answer, answer: Answer) -> bool:
    new, old = other.listing, answer.listing
    if not new.records or new.reinferred or new.total != old.total:
        return False
    return not forgot_query(other.page, new, answer.page, old, answer.hints.query)
