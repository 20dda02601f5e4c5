"""A form's range as a line of whole steps: days, years, units or cents."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal, InvalidOperation

from tsurube.forms import Parameter
from tsurube.rules import Rule
from tsurube.searching.many_sites.filter_sort import column_named
from tsurube.store.kept import Kept
from tsurube.values import Money, Value, parse_value
from tsurube.words import field_words, fold

_YEARS_AHEAD = 20


class Scale:
    """`low` and `high` are the user's or the form's own bounds, and None where there are none.

    `floor` and `ceiling` stand in for those where a form insists on both ends.
    """

    def __init__(self, parameter: Parameter, given: Sequence[str] = ("", "")) -> None:
        self.key, self._label = parameter.key, parameter.label
        self.is_date = parameter.data_type == "date"
        self._is_whole = parameter.data_type != "number"
        self._is_year = not self.is_date and bool(field_words("year").find(fold(self._label)))
        self._bounds = [
            text or str(limit or "") for text, limit in zip(given, _limits(parameter), strict=True)
        ]
        self._steps = 1
        """To a unit: 100 once the records have shown cents."""
        self._columns: list[str] | None = None
        self.needs_ends = parameter.required
        self.opened: str | None = None
        """The range that is asked in place of one that the form starts with."""
        self._included: set[str] = set()
        """The ends that a range has been seen to include. A site's "to" may mean "before"."""
        ahead = date.today().year + _YEARS_AHEAD
        if self.is_date:
            self.floor, self.ceiling = date(1900, 1, 1).toordinal(), date(ahead, 1, 1).toordinal()
            self.usual_start, self.usual_width = date(1990, 1, 1).toordinal(), 730.0
        elif self._is_year:
            self.floor, self.ceiling, self.usual_start, self.usual_width = 1000, ahead, 1950, 5.0
        else:
            self.floor, self.ceiling, self.usual_start, self.usual_width = 0, 10**12, 10, 40.0

    @property
    def coarseness(self) -> float:
        """The finer a scale, the fuller its ranges can be made."""
        if self.is_date:
            return 0
        return 1 if self._is_year else 0.5

    @property
    def low(self) -> int | None:
        return self._bound(self._bounds[0], last=False)

    @property
    def high(self) -> int | None:
        return self._bound(self._bounds[1], last=True)

    @property
    def is_understood(self) -> bool:
        return all(
            bool(text) == (end is not None)
            for text, end in zip(self._bounds, (self.low, self.high), strict=True)
        )

    def learn(self, records: Sequence[Kept], rule: Rule | None) -> None:
        """Find the columns that this range may be of: the one of its name, or else of its type."""
        if self._columns is not None or not records:
            return
        names = dict.fromkeys(n for r in records for n, v in r.typed.items() if self._fits(v))
        named = column_named(rule, self._label)
        self._columns = sorted(names, key=lambda name: name != named)
        if not (self.is_date or self._is_year):
            priced = field_words("price").find(fold(self._label))
            self._columns = [n for n in self._columns if n == named or (priced and n == "price")]

    def start_sweep(self, records: Sequence[Kept]) -> None:
        """Steps cannot change within a sweep, so whether they are cents is decided before it."""
        values = (r.typed.get(name) for r in records for name in (self._columns or [])[:1])
        if not self._is_whole and any(
            _amount(v) % 1 for v in values if v and not isinstance(v, date)
        ):
            self._steps = 100

    def of(self, record: Kept) -> int | None:
        """A record's place on the scale, if it shows one."""
        value = record.typed.get(self._columns[0]) if self._columns else None
        return self._place(value) if value is not None and self._fits(value) else None

    def bears_out(self, records: Sequence[Kept], low: int | None, high: int | None) -> bool:
        """Whether the records lie in the range asked for. If not, their column is some other."""
        low, high = self._asked(low, high)
        right = True

        def is_outside(place: int | None) -> bool:
            if place is None:
                return False
            return (low is not None and place < low) or (high is not None and place > high)

        while self._columns and any(is_outside(self.of(record)) for record in records):
            self._columns, right = self._columns[1:], False
        places = set(map(self.of, records)) - {None}
        self._included |= {end for end, at in (("low", low), ("high", high)) if at in places}
        return right

    def _asked(self, low: int | None, high: int | None) -> tuple[int | None, int | None]:
        """A range one step wider at each end that the site might leave out.

        With no column to tell, whole years would always overlap, and so are taken to be included.
        Other numbers overlap at one end, since 10.5 lies between one range's 10 and the next's 11.
        """
        unsure = {"low", "high"} - self._included
        if not self._columns and not self.is_date:
            unsure = set() if self._is_whole else {"low"}
        elif not self._is_whole and self._steps == 1:
            unsure.add("low")
        if low is not None and low != self.low:
            low -= "low" in unsure
        if high is not None and high != self.high:
            high += "high" in unsure
        return low, high

    def written(self, low: int | None, high: int | None) -> str:
        """A range as `--field` takes it."""
        low, high = self._asked(low, high)
        if self.needs_ends:
            low, high = self.floor if low is None else low, self.ceiling if high is None else high
        return "..".join("" if end is None else self._text(end) for end in (low, high))

    def _text(self, place: int) -> str:
        if self.is_date:
            return date.fromordinal(min(max(place, 1), date.max.toordinal())).isoformat()
        return str(Decimal(place) / self._steps)

    def _fits(self, value: Value) -> bool:
        if isinstance(value, date):
            return self.is_date or self._is_year
        return not self.is_date and (
            not self._is_year or (isinstance(value, int) and 1000 <= value < 2200)
        )

    def _place(self, value: Value) -> int:
        if isinstance(value, date):
            return value.toordinal() if self.is_date else value.year
        return int(_amount(value) * self._steps)

    def _bound(self, text: str, *, last: bool) -> int | None:
        if not text:
            return None
        if not self.is_date:
            try:
                place = Decimal(text) * self._steps
                return int(place) if place == int(place) else None
            except (InvalidOperation, ValueError, OverflowError):
                return None
        if text.isdecimal() and len(text) == 4:
            text += "-12-31" if last else "-01-01"
        day = parse_value(text)
        return day.toordinal() if isinstance(day, date) else None


def _limits(parameter: Parameter) -> tuple[object, object]:
    """The form's own bounds. A range of pull-downs has its first and last year."""
    years = [int(option.label) for option in parameter.options if option.label.isdecimal()]
    return (min(years), max(years)) if years else (parameter.minimum, parameter.maximum)


def _amount(value: int | float | Money) -> Decimal:
    return value.amount if isinstance(value, Money) else Decimal(str(value))
