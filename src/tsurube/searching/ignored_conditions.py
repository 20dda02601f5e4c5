"""Catch a site that answers a query, but ignores one of its conditions."""

import logging
import re
from collections.abc import Iterator

from tsurube.errors import SiteError
from tsurube.forms import Option, Parameter, plan
from tsurube.html import fold
from tsurube.records import Record
from tsurube.searching.filter_sort import column_named
from tsurube.searching.probe_queries import NONSENSE, takes_words
from tsurube.searching.query import Query
from tsurube.searching.verdict import ask_instead, shows
from tsurube.searching.visit import Answer, Visit
from tsurube.unify import OptionRow, concept, match_option
from tsurube.words import Words

log = logging.getLogger(__name__)

# One or two records may well be held by every branch, or sold in every size.
_TOO_FEW = 2


class _Condition:
    """Words that were typed in a box. `column` is the records' field for it, if they have one."""

    def __init__(self, label: str, column: str | None, values: list[str]) -> None:
        self.label, self.column, self.values = label, column, values

    def holds(self, record: Record) -> bool:
        return shows(self._shown(record), self.values)

    def can_filter(self, records: list[Record]) -> bool:
        return self.column is not None

    def rivals(self, records: list[Record]) -> list[str]:
        """Values of which one would bring other records from a site that heeds the condition."""
        # A site may fairly skip a box in which it wants a number or a date and finds none.
        if self._has_digits():
            return []
        # A box for words to leave out takes no notice of nonsense.
        shown = self._shown(records[0])
        return [NONSENSE, shown if self.column else max(shown.split(), key=len, default="")]

    def _has_digits(self) -> bool:
        return any(re.search(r"\d", value) for value in self.values)

    def _shown(self, record: Record) -> str:
        return record.fields.get(self.column, "") if self.column else record.text


class _Choice(_Condition):
    """Options that were chosen, any of which a record may have."""

    def __init__(self, parameter: Parameter, column: str | None, chosen: list[Option]) -> None:
        super().__init__(parameter.label, column, [fold(option.label) for option in chosen])
        self._first = parameter.options[0] in chosen
        self._others = [o for o in parameter.options if o not in chosen and not _lifts(o)]
        self._labels = Words(option.label for option in parameter.options)

    def holds(self, record: Record) -> bool:
        return not self._named(record).isdisjoint(self.values)

    def can_filter(self, records: list[Record]) -> bool:
        """Only if the records call the options what the form calls them."""
        filled = [record for record in records if self._shown(record)]
        return bool(self.column and filled) and all(map(self._named, filled))

    def rivals(self, records: list[Record]) -> list[str]:
        # A first option that no record has may mean "any", in words that we don't know.
        if self._first and not any(map(self.holds, records)):
            return []
        # "2 adults" and "3 adults" may fairly find the same, as may "under $20" and "under $30".
        if not self.can_filter(records) and (self._has_digits() or len(records) <= _TOO_FEW):
            return []
        # So may "Fiction" and "Mystery", if every record is a mystery.
        common = set.intersection(*map(self._named, records))
        others = [o for o in self._others if fold(o.label) not in common] or self._others
        return list(dict.fromkeys(option.label for option in others[-1:] + others[:1]))

    def _named(self, record: Record) -> set[str]:
        """The options that a record names. "Not available" doesn't name "Available"."""
        shown = fold(self._shown(record))
        return {shown[start:end] for start, end in self._labels.spans(shown)}


class Heeding:
    """Puts a condition to the test, once, when a record doesn't show that it holds."""

    def __init__(self, visit: Visit, answer: Answer) -> None:
        self._visit, self._answer = visit, answer
        self._untested = dict(_conditions(answer))
        self.ignored: list[_Condition] = []
        self.doubted: list[_Condition] = []

    async def passing(self, records: list[Record]) -> list[Record]:
        """Those of a page's records that meet the ignored conditions. Raises if they can't tell."""
        for condition in [c for c in self._untested if not all(map(c.holds, records))]:
            if await self._is_ignored(condition, self._untested.pop(condition), records):
                if condition.can_filter(records):
                    self.ignored.append(condition)
                elif isinstance(condition, _Choice):
                    # Every hit may be in stock, and then both options fairly find the same.
                    self.doubted.append(condition)
                else:
                    raise SiteError(
                        f'{self._answer.page.url} ignored the condition on "{condition.label}", '
                        "and its records cannot be filtered by it. Search without it."
                    )
        return [record for record in records if all(c.holds(record) for c in self.ignored)]

    async def _is_ignored(self, condition: _Condition, rest: Query, records: list[Record]) -> bool:
        """Whether its rivals bring the very same first page."""
        rivals = condition.rivals(records)
        for value in rivals:
            log.info("checking the answer against one for %s = %s", condition.label, value)
            query = Query(rest.text, (*rest.fields, (condition.label, value)))
            other = await ask_instead(self._visit, self._answer, query)
            if not other or _gist(other) != _gist(self._answer):
                return False
        return bool(rivals)


def _conditions(answer: Answer) -> Iterator[tuple[_Condition, Query]]:
    """Each condition that `judge` has not vouched for, and the query without it."""
    form, query = answer.opened.form, answer.query
    if not (query.fields and answer.listing.records):
        return
    labels = {field: min(plan(form, None, [field]).typed) for field in query.fields}
    for parameter in form.parameters:
        own = [field for field in query.fields if labels[field] == parameter.label]
        text = query.text if parameter.main else None
        if (own or text) and (condition := _condition(answer, parameter, own)):
            others = tuple(field for field in query.fields if field not in own)
            yield condition, Query(None if text else query.text, others)


def _condition(
    answer: Answer, parameter: Parameter, own: list[tuple[str, str]]
) -> _Condition | None:
    label, meaning = parameter.label, concept(parameter.label)
    column = None if parameter.main else column_named(answer.listing.rule, label)
    column = column or _column_of_options(parameter, answer.listing.records)
    # A field of no known meaning may say how to search, as "Match all words" does.
    is_known = column or parameter.main or meaning not in (None, "query", "sort", "page_size")
    if not is_known or parameter.role == "sorting option" or parameter.range:
        return None
    if parameter.data_type == "choice":
        held = set().union(*plan(answer.opened.form, None, own).values.values())
        chosen = [option for option in parameter.options if option.value in held]
        restricts = chosen and not any(map(_lifts, chosen))
        return _Choice(parameter, column, chosen) if restricts else None
    is_one_of_several = takes_words(parameter) and len(answer.typed) > 1
    return _Condition(label, column, [answer.typed[label]]) if is_one_of_several else None


def _column_of_options(parameter: Parameter, records: list[Record]) -> str | None:
    """The column, whatever its name, in which every record has one of a choice's options."""
    labels = {fold(option.label) for option in parameter.options if not option.label.isdecimal()}
    names = records[0].fields if labels else ()
    return next(
        (n for n in names if all(fold(r.fields.get(n, "")) in labels for r in records)), None
    )


def _lifts(option: Option) -> bool:
    """Whether an option asks for nothing, as "All formats" does."""
    means_any = match_option("any", [OptionRow(option.value, option.label)])
    return bool(means_any or not (option.value and option.label))


def _gist(answer: Answer) -> tuple[int | None, list[str]]:
    return answer.listing.total, [record.text for record in answer.listing.records]
