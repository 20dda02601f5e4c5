"""Do the records bear out a site's own sort, so that no unread one could be among the best?

A site may sort one page only, sort numbers as text, or sort by another figure than the one that is
wanted, such as the price before a discount. So its order is believed only once the records that
were seen, those of its usual first page included, have ruled out each of these.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from tsurube.conditions import sort_key
from tsurube.records import Listing, Record
from tsurube.searching.many_sites.filter_sort import cell, column_named, is_lost_offer, passes
from tsurube.searching.query import Best

# Fewer different values than this may be in order by chance.
_ENOUGH_VALUES = 4

Rank = tuple[int, str, Decimal]
"""A value's kind, its unit, and its size, which is negative in a falling order."""
Order = Callable[[Record], Rank]


class SortEvidence:
    """Follows one site's records as they come. `usual` is its first page in its usual order."""

    def __init__(self, best: Best, usual: Listing) -> None:
        field = best.order.removeprefix("-")
        self.column = column_named(usual.rule, field) or field
        self._descends, self._limit = best.order.startswith("-"), best.limit
        self._where = [
            replace(c, field=column_named(usual.rule, c.field) or c.field) for c in best.where
        ]
        self._usual = self._valued(usual.records)
        self._read: list[Record] = []
        self._holds = True

    def has_the_best(self, records: list[Record]) -> bool:
        """Take a page's records, and say whether no later one could be among the best."""
        if not self._holds:
            return False
        self._read += self._valued(records)
        ranks = self.ranks(self._read)
        self._holds = is_sorted(ranks)
        if not self._holds or len(set(ranks)) < _ENOUGH_VALUES:
            return False
        if sum(map(self._may_be_best, self._read)) < self._limit:
            return False
        seen, usual = ({r.title or r.text for r in some} for some in (self._read, self._usual))
        passed_over = [r for r in self._usual if (r.title or r.text) not in seen]
        # The usual first page in another order shows only that the page was sorted.
        if seen <= usual or not self._explains(self._rank, passed_over):
            return False
        return not any(self._explains(rival, passed_over) for rival in self._rivals())

    def ranks(self, records: Iterable[Record]) -> list[Rank]:
        return list(map(self._rank, self._valued(records)))

    def _valued(self, records: Iterable[Record]) -> list[Record]:
        """Records without a value come last anyway."""
        return [record for record in records if cell(record, self.column)[1] is not None]

    def _may_be_best(self, record: Record) -> bool:
        is_put_last = not self._descends and is_lost_offer(cell(record, self.column)[1], record)
        return passes(record, self._where) and not is_put_last

    def _explains(self, order: Order, passed_over: list[Record]) -> bool:
        """Whether an order would have brought the records that came, and none of some others."""
        ranks = list(map(order, self._read))
        return is_sorted(ranks) and all(order(record) >= ranks[-1] for record in passed_over)

    def _rivals(self) -> Iterator[Order]:
        """The orders that the site may have instead, if they are seen to differ from this one."""
        known = sorted([*self._read, *self._usual], key=self._rank)
        texts = sorted({cell(record, self.column)[0] or "" for record in known})
        as_text = partial(self._as_text, places={text: at for at, text in enumerate(texts)})
        if not is_sorted(list(map(as_text, known))):
            yield as_text
        kind = type(cell(known[0], self.column)[1])
        names = {name for r in known for name, value in r.typed.items() if type(value) is kind}
        for name in names:
            order = partial(self._rank, name=name)
            is_for_some = not all(name in record.typed for record in known)
            if is_for_some or not is_sorted(list(map(order, known))):
                yield order

    def _rank(self, record: Record, name: str = "") -> Rank:
        """By the wanted column, or by another where the record has that one."""
        kind, unit, size = sort_key(*cell(record, name if name in record.typed else self.column))
        return kind, unit, -size if self._descends else size

    def _as_text(self, record: Record, places: dict[str, int]) -> Rank:
        """A date goes by the place of its text. 25 and 100 are in the order of 2.5 and 1.00."""
        (shown, value), (kind, unit, size) = cell(record, self.column), self._rank(record)
        if not isinstance(value, date):
            return kind, unit, size.scaleb(-size.adjusted())
        place = Decimal(places[shown or ""])
        return kind, unit, -place if self._descends else place


def is_sorted(ranks: list[Rank]) -> bool:
    return all(one[:2] == other[:2] and one <= other for one, other in pairwise(ranks))
