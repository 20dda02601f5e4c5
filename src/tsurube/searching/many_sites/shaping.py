"""What is done to the records of all sites together: filter, sort and merge."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

import msgspec
from msgspec.structs import replace

from tsurube.conditions import Condition
from tsurube.errors import QueryError, unknown_name
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.many_sites.filter_sort import (
    OWN_KEYS,
    bare,
    cell,
    column_named,
    is_lost_offer,
    sort_records,
    unread_in,
    verdict,
    with_column_settled,
)
from tsurube.searching.one_site.site_search import SiteSearch
from tsurube.unify import concept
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


class _Sifted(msgspec.Struct):
    """What the conditions did to one site's records."""

    seen: int = 0
    passed: int = 0
    unread: Counter[str] = msgspec.field(default_factory=Counter)
    """How many were left out, by field, because its figure could not be read."""
    example: str = ""
    foreign: int = 0
    shown: set[str] = msgspec.field(default_factory=set)
    """The fields of the conditions that its rule or any of its records has."""


class Sieve:
    """Filters each site's records, and says what that and the sort did to them."""

    def __init__(self, shaping: Shaping) -> None:
        self._where = [c for c in shaping.where if not _is_for_groups(c, shaping)]
        self._sort = shaping.sort
        self._sifted: defaultdict[SiteSearch, _Sifted] = defaultdict(_Sifted)

    def passing(self, search: SiteSearch, records: list[Result]) -> list[Result]:
        """Those of one site's records that meet the conditions."""
        if not self._where:
            return records
        where = [replace(c, field=own_column(search, c.field)) for c in self._where]
        sifted, passed = self._sifted[search], []
        for asked, own in zip(self._where, where, strict=True):
            cells = (cell(record, own.field)[0] is not None for record in records)
            if column_named(search.rule, asked.field) or any(cells):
                sifted.shown.add(asked.field)
        for record in records:
            verdicts = [verdict(record, condition) for condition in where]
            if all(verdicts):
                passed.append(record)
            elif False not in verdicts:
                field = where[verdicts.index(None)].field
                sifted.unread[field] += 1
                sifted.example = sifted.example or cell(record, field)[0] or ""
            else:
                sifted.foreign += any(_is_foreign(record, condition) for condition in where)
        sifted.seen += len(records)
        sifted.passed += len(passed)
        return passed

    def reported(self, status: SiteStatus, search: SiteSearch, held: list[Result]) -> SiteStatus:
        """A site's status with those remarks. What could not be tested leaves it in doubt.

        `held` are its records that wait for the sort.
        """
        sifted = self._sifted[search]
        notes = [f"{sifted.passed:,} of {sifted.seen:,} passed the filter."] if sifted.seen else []
        if sifted.foreign:
            notes.append(f"{sifted.foreign:,} left out for being in another currency.")
        doubts = [
            f'{count:,} left out, as their {field} could not be read (such as "{sifted.example}").'
            for field, count in sifted.unread.items()
        ]
        if self._sort:
            field = own_column(search, self._sort.removeprefix("-"))
            held = with_column_settled(held, field)
            if unread := unread_in(held, field):
                doubts.append(
                    f"{len(unread):,} sorted last as text, as their {field} could not be read "
                    f'(such as "{unread[0]}").'
                )
            lost = sum(is_lost_offer(cell(record, field)[1], record) for record in held)
            if lost and not self._sort.startswith("-"):
                notes.append(f"{lost:,} out of stock, and sorted after the others.")
        if doubts:
            doubts.append("A column's type can be set in a site file.")
        needed = {c.field for c in self._where if sifted.seen and not c.holds(None, None)}
        if lacked := needed - sifted.shown:
            doubts.append(f'They were left out, as no record has "{min(lacked)}".')
        if doubts:
            status = replace(status, complete=False, stopped=False)
        return replace(
            status, message=" ".join(filter(None, [status.message, *notes, *doubts])) or None
        )


def _is_foreign(record: Result, condition: Condition) -> bool:
    value = cell(record, condition.field)[1]
    return (
        isinstance(value, Money)
        and bool(value.currency)
        and not condition.is_in(value.currency or "")
    )


def _is_for_groups(condition: Condition, shaping: Shaping) -> bool:
    """Whether it tests the thing, of which one site may show what another doesn't, or an offer."""
    if not shaping.merge:
        return False
    from tsurube.searching.many_sites.merge import FACTS

    return (concept(condition.field) or bare(condition.field)) in FACTS


def arranged(
    records: list[Result], searches: Sequence[SiteSearch], shaping: Shaping
) -> list[Result]:
    """All sites' records, which come site by site, sorted and merged."""
    if shaping.sort:
        columns = {s.site.name: own_column(s, shaping.sort.removeprefix("-")) for s in searches}
        by_site = groupby(records, key=lambda record: record.site)
        records = [
            r for site, own in by_site for r in with_column_settled(list(own), columns[site])
        ]
        records = sort_records(records, shaping.sort, columns)
        values = (cell(record, columns[record.site])[1] for record in records)
        currencies = {
            value.currency or "none stated" for value in values if isinstance(value, Money)
        }
        if len(currencies) > 1:
            log.warning("each currency is sorted apart: %s", ", ".join(sorted(currencies)))
    if shaping.merge:
        from tsurube.searching.many_sites.merge import merge

        records = merge(records)
        sites = {search.site.name: search for search in searches}
        for condition in shaping.where:
            if _is_for_groups(condition, shaping):
                records = [record for record in records if _group_passes(record, condition, sites)]
    return records


def _group_passes(merged: Result, condition: Condition, sites: dict[str, SiteSearch]) -> bool:
    """One offer that shows the ISBN brings the others in, and under `!=` takes them out."""
    verdicts = (
        verdict(
            replace(merged, fields=offer.fields, typed=offer.typed, roles=offer.roles),
            replace(condition, field=own_column(sites[offer.site], condition.field)),
        )
        for offer in merged.sources or ()
    )
    return all(verdicts) if condition.operator.startswith("!") else any(verdicts)


def own_column(search: SiteSearch, name: str) -> str:
    """What a site's records call a field, which the user may have named by its heading."""
    return name if name in OWN_KEYS else column_named(search.rule, name) or name


class AskedColumns:
    """Refuses a sort or a filter on a field that no site turned out to have."""

    def __init__(self, shaping: Shaping) -> None:
        self._asked = {condition.field for condition in shaping.where}
        self._asked.update([shaping.sort.removeprefix("-")] if shaping.sort else [])
        self.unseen = set(self._asked)
        self._lacked: dict[str, set[str]] = {}
        self._known: dict[str, None] = {}

    def see(self, search: SiteSearch, records: list[Result]) -> None:
        lacked = self._lacked.get(search.site.name, self._asked)
        lacked = {name for name in lacked if not column_named(search.rule, name)}
        if not lacked:
            self.unseen.clear()
            self._lacked[search.site.name] = lacked
            return
        for record in records:
            lacked = {name for name in lacked if cell(record, name)[0] is None}
            self._known |= dict.fromkeys([*record.fields] or OWN_KEYS)
        self.unseen &= lacked
        if records:
            self._lacked[search.site.name] = lacked

    def check(self) -> None:
        """Call it when all records have been seen."""
        if self.unseen and self._known:
            raise unknown_name(QueryError, "no record has a field", min(self.unseen), self._known)
