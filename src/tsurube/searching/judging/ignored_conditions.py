"""Catch a site that answers a query, but ignores one of its conditions."""

import logging
import re
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from tsurube.conditions import Condition, parse_condition
from tsurube.errors import SiteError
from tsurube.forms import Option, Parameter, plan
from tsurube.forms.lexicon import meanings
from tsurube.html import fold
from tsurube.records import Record
from tsurube.searching.first_page.page_size import sets_page_size
from tsurube.searching.first_page.visit import Answer, Visit
from tsurube.searching.judging.echo import shows
from tsurube.searching.judging.false_results import is_unchanged
from tsurube.searching.judging.probe_queries import NONSENSE, takes_words
from tsurube.searching.judging.verdict import ask_instead
from tsurube.searching.many_sites.filter_sort import cell, column_named, passes
from tsurube.searching.query import Query
from tsurube.unify import OptionRow, concept, match_option
from tsurube.values import Money, parse_value
from tsurube.words import Words, field_words, text_words, vocabulary

log = logging.getLogger(__name__)

# One or two records may well be held by every branch, or sold in every size.
_TOO_FEW = 2
# This many records don't all meet a condition by chance.
_MANY = 10
# What the options mean in a choice of how to compare, which field to look in, or how to sort.
_WAYS = frozenset(("operator", "attribute", "title", "keyword", "order"))


class _Condition:
    """Words that were typed in a box. `column` is the records' field for it, if they have one."""

    def __init__(self, label: str, column: str | None, values: list[str]) -> None:
        self.label, self.column, self.values = label, column, values
        self.widens = False
        """Whether the site has proved to join it to the other conditions by OR."""

    def holds(self, record: Record) -> bool:
        return shows(self._shown(record), self.values)

    def is_broken_by(self, record: Record) -> bool:
        return not self.holds(record)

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
        self._others = [o for o in parameter.options if o not in chosen and not lifts(o)]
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


class _Bound(_Condition):
    """One end of a range, or a number, for a column whose values can be compared with it.

    `around` is what stands before and after the bound in the field's text, as the "1990.." of
    "1990..1999" does.
    """

    def __init__(
        self,
        label: str,
        test: Condition,
        around: tuple[str, str] = ("", ""),
        options: Sequence[str] = (),
    ) -> None:
        super().__init__(label, test.field, [test.text])
        self._test, self._around = test, around
        self._options = [option for option in options if option != test.text]

    def holds(self, record: Record) -> bool:
        return passes(record, [self._test])

    def is_broken_by(self, record: Record) -> bool:
        """A record whose value is missing or can't be compared says nothing against the site."""
        sides = (replace(self._test, operator=operator) for operator in ("<", ">"))
        return not self.holds(record) and any(passes(record, [side]) for side in sides)

    def rivals(self, records: list[Record]) -> list[str]:
        """The value of a record that breaks it, which is sure to fit the field."""
        before, after = self._around
        if self._options:  # A pull-down takes only its own, of which one end is the loosest.
            ends = dict.fromkeys((self._options[0], self._options[-1]))
            return [f"{before}{end}{after}" for end in ends]
        value = next(cell(r, self._test.field)[1] for r in records if self.is_broken_by(r))
        if isinstance(value, date) and not isinstance(self._test.value, date):
            value = value.year
        shown = value.amount if isinstance(value, Money) else value
        return [f"{before}{shown}{after}"]


class _Figure(_Bound):
    """A number that may mean exactly, at least or at most, as in "Bedrooms: 2"."""

    def can_filter(self, records: list[Record]) -> bool:
        return False

    def rivals(self, records: list[Record]) -> list[str]:
        """Records on one side of it alone may be just what it asks for."""
        sides = (replace(self._test, operator=operator) for operator in ("<", ">"))
        on_both = all(any(passes(record, [side]) for record in records) for side in sides)
        return super().rivals(records) if on_both else []


class _Tick(_Condition):
    """A ticked checkbox, with the column that tells its records from the others.

    `values` has the column's text for them, if the label leaves no doubt about that, or else,
    where the box `hides` records, the text for the others.
    """

    def __init__(self, label: str, column: str, values: list[str], hides: bool = False) -> None:
        super().__init__(label, column, values)
        self._hides = hides

    def holds(self, record: Record) -> bool:
        return (fold(self._shown(record)) in self.values) != self._hides

    def can_filter(self, records: list[Record]) -> bool:
        return bool(self.values)

    def rivals(self, records: list[Record]) -> list[str]:
        is_mixed = len({fold(self._shown(record)) for record in records}) > 1
        return ["no"] if self.values or is_mixed else []


class ConditionCheck:
    """Puts a condition to the test, once, when a record doesn't show that it holds.

    Each of its `notes` comes with whether it leaves the records in doubt.
    """

    def __init__(self, visit: Visit, answer: Answer) -> None:
        self._visit, self._answer = visit, answer
        self._untested = dict(_conditions(answer))
        self._count = 0
        self._ignored: list[_Condition] = []
        self.notes: list[tuple[str, bool]] = []

    async def passing(self, records: list[Record]) -> list[Record]:
        """Those of a page's records that meet the ignored conditions. Raises if they can't tell."""
        for condition in [c for c in self._untested if any(map(c.is_broken_by, records))]:
            label = condition.label
            is_ignored = await self._is_ignored(condition, self._untested.pop(condition), records)
            if is_ignored is None and isinstance(condition, _Bound):
                self.notes.append((f"some records don't meet {label}.", True))
            elif not is_ignored:
                # It held for every record so far, and a site may forget it between two pages.
                broken = sum(map(condition.is_broken_by, records))
                is_sure = isinstance(condition, _Choice | _Bound) and condition.can_filter(records)
                if is_sure and self._count >= _MANY and 3 * broken >= len(records):
                    self.notes.append((f"its later pages don't keep to {label}.", True))
            elif condition.can_filter(records):
                self._ignored.append(condition)
                fault = "takes {} as an alternative" if condition.widens else "ignores {}"
                note = f"it {fault.format(label)}, so its records were filtered."
                self.notes.append((note, False))
            elif isinstance(condition, _Tick | _Figure):
                self.notes.append((f"it ignores {label}: it finds the same either way.", True))
            elif isinstance(condition, _Choice):
                # Every hit may be in stock, so two options may fairly find the same. Three don't.
                is_likely = len(condition.rivals(records)) > 1 or is_unchanged(
                    self._answer.page.tree, self._answer.hints
                )
                self.notes.append(
                    (f"it may ignore {label}: other choices find the same.", is_likely)
                )
            elif condition.widens:
                raise SiteError(
                    f'{self._answer.page.url} took "{label}" as an alternative to the other '
                    "conditions, and its records cannot be filtered by it. Use --where for those."
                )
            else:
                raise SiteError(
                    f'{self._answer.page.url} ignored the condition on "{label}", '
                    "and its records cannot be filtered by it. Search without it."
                )
        self._count += len(records)
        return [record for record in records if all(c.holds(record) for c in self._ignored)]

    async def _is_ignored(
        self, condition: _Condition, rest: Query, records: list[Record]
    ) -> bool | None:
        """Whether its rivals show that it narrows nothing. None if the site wouldn't say."""
        rivals = condition.rivals(records)
        for value in rivals:
            log.info("checking the answer against one for %s = %s", condition.label, value)
            query = Query(rest.text, (*rest.fields, (condition.label, value)))
            if not (other := await ask_instead(self._visit, self._answer, query)):
                return None
            if _gist(other) != _gist(self._answer):
                condition.widens = value == NONSENSE and _is_widened(condition, self._answer, other)
                return condition.widens
        return bool(rivals)


def _is_widened(condition: _Condition, answer: Answer, for_nonsense: Answer) -> bool:
    """Whether a condition adds its records to those of the others, which nonsense still finds."""
    ours, theirs = answer.listing, for_nonsense.listing
    breaking = {record.text for record in ours.records if condition.is_broken_by(record)}
    if theirs.says_empty or breaking.isdisjoint(record.text for record in theirs.records):
        return False
    if (ours.total is None) != (theirs.total is None):
        return len(theirs.records) < len(ours.records)
    return (theirs.total or len(theirs.records)) < (ours.total or len(ours.records))


def _conditions(answer: Answer) -> Iterator[tuple[_Condition, Query]]:
    """Each condition that `judge` has not vouched for, and the query without it."""
    form, query = answer.opened.form, answer.query
    if not (query.fields and answer.listing.records):
        return
    labels = {field: min(plan(form, None, [field]).typed) for field in query.fields}
    # One end of a range may have been named by itself, and is no listed parameter.
    parameters = {t.parameter.label: t.parameter for t in reversed(form.targets)}
    for parameter in parameters.values():
        own = [field for field in query.fields if labels[field] == parameter.label]
        text = query.text if parameter.main else None
        if not (own or text) or sets_page_size(form, Query(None, tuple(own))):
            continue
        others = tuple(field for field in query.fields if field not in own)
        rest = Query(None if text else query.text, others)
        if len(own) == 1 and (bounds := _bounds(answer, parameter, own[0][1])):
            yield from ((bound, rest) for bound in bounds)
        elif parameter.data_type == "boolean":
            ticked = any(plan(form, None, own).values.values())
            if ticked and (tick := _tick(answer, parameter.label)):
                yield tick, rest
        elif condition := _condition(answer, parameter, own):
            yield condition, rest


def _bounds(answer: Answer, parameter: Parameter, value: str) -> list[_Bound]:
    """The tests that a number, a date or a range stands for, if a column can take them."""
    label = parameter.label
    senses = meanings(label) & {"low", "high"}
    if parameter.main or (parameter.options and not (parameter.range or senses)):
        return []
    if not (column := _column_within(answer, label)):
        return []
    ends = [end.strip() for end in re.split(r"\.\.|[~～〜]", value)]
    if parameter.range:
        sides = [(">=", ends[0], ("", f"..{ends[-1]}")), ("<=", ends[-1], (f"{ends[0]}..", ""))]
    elif len(senses) == 1:
        sides = [(">=" if "low" in senses else "<=", value, ("", ""))]
    elif not senses and (column == "year" or parameter.data_type == "date" or "date" in column):
        sides = [("=", value, ("", ""))]
    elif value.isdecimal() and not parameter.options:
        return [_Figure(label, parse_condition(f"{column}={value}"))]
    else:
        return []
    others = [o.label for o in parameter.options if parse_value(o.label) is not None]
    return [
        _Bound(label, parse_condition(f"{column}{operator}{end}"), around, others)
        for operator, end, around in sides
        if parse_value(end) is not None  # None for 08/04/2019, which sites read in two ways.
    ]


def _column_within(answer: Answer, label: str) -> str | None:
    """The column that a label names, beside words such as "max" or "only"."""
    rule, records = answer.listing.rule, answer.listing.records
    only = vocabulary("answers")["only"]
    words = (w for w in text_words(label) if w not in only and not meanings(w) & {"low", "high"})
    plain = " ".join(words)
    if column := column_named(rule, label, plain):
        return column
    # "Decision date" is not the date of receipt, so only a meaning that is plain will do.
    named = (name for name in ("price", "stock") if field_words(name).find(fold(label)))
    return next((name for name in named if any(cell(r, name)[0] for r in records)), None)


def _tick(answer: Answer, label: str) -> _Tick | None:
    """ "In stock only" names a column's value. "Include sold out" does too, but asks for more."""
    records, said = answer.listing.records, fold(label)
    for column in records[0].fields:
        values = {fold(record.fields.get(column, "")) for record in records} - {""}
        for value in sorted(values, key=len, reverse=True):
            if len(value) > 1 and Words([value]).find(said):
                rest = said.replace(value, " ")
                if vocabulary("answers")["only"].find(rest) and not _negates(rest):
                    return _Tick(label, column, [value])
                if vocabulary("answers")["hide"].find(rest):
                    return _Tick(label, column, [value], hides=True)
                return None if any(map(str.isalpha, rest)) else _Tick(label, column, [])
    column_or_none = _column_within(answer, label)
    narrows = vocabulary("answers")["only"].find(said) or column_named(answer.listing.rule, label)
    return _Tick(label, column_or_none, []) if column_or_none and narrows else None


def _negates(words: str) -> bool:
    return bool(meanings(words) & {"no", "exclude"})


def _condition(
    answer: Answer, parameter: Parameter, own: list[tuple[str, str]]
) -> _Condition | None:
    label = parameter.label
    column = None if parameter.main else column_named(answer.listing.rule, label)
    column = column or _column_of_options(parameter, answer.listing.records)
    if parameter.role == "sorting option" or parameter.range:
        return None
    if parameter.data_type == "choice":
        if not column and _says_how(parameter):
            return None
        held = set().union(*plan(answer.opened.form, None, own).values.values())
        chosen = [option for option in parameter.options if option.value in held]
        restricts = chosen and not any(map(lifts, chosen))
        return _Choice(parameter, column, chosen) if restricts else None
    is_one_of_several = takes_words(parameter) and len(answer.typed) > 1
    return _Condition(label, column, [answer.typed[label]]) if is_one_of_several else None


def _says_how(choice: Parameter) -> bool:
    """Whether a choice is of how or where to look for the words, as "Match all words" is.

    All the options of such a one may fairly find the same.
    """
    if meaning := concept(choice.label):
        return meaning in ("query", "sort", "page_size")
    if meanings(choice.label) & {"operator", "picker", "order"}:
        return True
    ways = sum(bool(meanings(option.label) & _WAYS) for option in choice.options)
    return 2 * ways >= len(choice.options)


def _column_of_options(parameter: Parameter, records: list[Record]) -> str | None:
    """The column, whatever its name, in which every record has one of a choice's options."""
    labels = {fold(option.label) for option in parameter.options if not option.label.isdecimal()}
    names = records[0].fields if labels else ()
    return next(
        (n for n in names if all(fold(r.fields.get(n, "")) in labels for r in records)), None
    )


def lifts(option: Option) -> bool:
    """Whether an option asks for nothing, as "All formats" does."""
    means_any = match_option("any", [OptionRow(option.value, option.label)])
    return bool(means_any or not (option.value and option.label))


def _gist(answer: Answer) -> tuple[int | None, list[str]]:
    return answer.listing.total, [record.text for record in answer.listing.records]
