"""What is done to the records of all sites together: filter, sort and merge."""

import logging
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from tsurube.conditions import Condition
from tsurube.errors import QueryError, unknown_name
from tsurube.searching.events import Result
from tsurube.searching.filter_sort import OWN_KEYS, cell, column_named, passes, sort_records
from tsurube.searching.site_search import SiteSearch
from tsurube.values import Money

log = logging.getLogger(__name__)


class Shaping(msgspec.Struct, frozen=True):
    """A batch's progress file names its job by these four, so another would orphan old ones."""

    where: tuple[Condition, ...] = ()
    sort: str | None = None
    merge: bool = False
    limit: int | None = None

    @property
    def arranges(self) -> bool:
        """Whether the records must all be in before the first can go out."""
        return bool(self.sort or self.merge)

    @property
    def reads_on(self) -> bool:
        """Whether it asks for more than first pages, where the caller names no number of them."""
        return bool(self.arranges or self.limit)


def passing(search: SiteSearch, records: list[Result], shaping: Shaping) -> list[Result]:
    """Those of one site's records that meet the conditions."""
    if not shaping.where:
        return records
    where = [replace(c, field=own_column(search, c.field)) for c in shaping.where]
    return [record for record in records if passes(record, where)]


def arranged(
    records: list[Result], searches: Sequence[SiteSearch], shaping: Shaping
) -> list[Result]:
    if shaping.sort:
        columns = {s.site.name: own_column(s, shaping.sort.removeprefix("-")) for s in searches}
        records = sort_records(records, shaping.sort, columns)
        values = (cell(record, columns[record.site])[1] for record in records)
        currencies = {
            value.currency or "none stated" for value in values if isinstance(value, Money)
        }
        if len(currencies) > 1:
            log.warning("each currency is sorted apart: %s", ", ".join(sorted(currencies)))
    if shaping.merge:
        from tsurube.searching.merge import merge

        records = merge(records)
    return records


def own_column(search: SiteSearch, name: str) -> str:
    """What a site's records call a field, which the user may have named by its heading."""
    return name if name in OWN_KEYS else column_named(search.rule, name) or name


class AskedColumns:
    """Refuses a sort or a filter on a field that no site turned out to have."""

    def __init__(self, shaping: Shaping) -> None:
        self._where = shaping.where
        self._asked = {condition.field for condition in shaping.where}
        self._asked.update([shaping.sort.removeprefix("-")] if shaping.sort else [])
        self.unseen = set(self._asked)
        self._lacked: dict[str, set[str]] = {}
        self._known: dict[str, None] = {}

    def see(self, search: SiteSearch, records: list[Result]) -> None:
        lacked = self._lacked.get(search.site.name, self._asked)
        lacked = {name for name in lacked if not column_named(search.rule, name)}
        for record in records if lacked else ():
            lacked = {name for name in lacked if cell(record, name)[0] is None}
            self._known |= dict.fromkeys([*record.fields] or OWN_KEYS)
        self.unseen &= lacked
        if records:
            self._lacked[search.site.name] = lacked

    def check(self) -> None:
        """Call it when all records have been seen."""
        if self.unseen and self._known:
            raise unknown_name(QueryError, "no record has a field", min(self.unseen), self._known)
        for condition in self._where:
            lacking = sorted(s for s, lacked in self._lacked.items() if condition.field in lacked)
            if lacking and not condition.holds(None, None):
                sites = ", ".join(lacking)
                log.warning('left out, as no record has "%s": %s', condition.field, sites)
