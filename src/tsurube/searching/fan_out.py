"""Search sites at once, and pass their records on as they come."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from itertools import islice

import msgspec
from msgspec.structs import replace

from tsurube.conditions import Condition
from tsurube.errors import QueryError, SiteError, TsurubeError, UsageError
from tsurube.searching.events import Event, Result
from tsurube.searching.filter_sort import OWN_KEYS, cell, column_named, passes, sort_records
from tsurube.searching.site_search import SiteSearch
from tsurube.values import Money

log = logging.getLogger(__name__)

# Each site holds a socket or two, and 256 is the lowest common limit on open files.
MAX_AT_ONCE = 100


class Shaping(msgspec.Struct, frozen=True):
    """What is done to the records of all sites together."""

    where: tuple[Condition, ...] = ()
    sort: str | None = None
    merge: bool = False
    limit: int | None = None


async def stream(searches: Sequence[SiteSearch], shaping: Shaping) -> AsyncGenerator[Event, None]:
    """Records and statuses. Every site gets exactly one status, whatever ends the search."""
    waits = bool(shaping.sort or shaping.merge)
    room = None if waits else shaping.limit
    held: list[Result] = []
    unended, names = dict.fromkeys(searches), AskedColumns(shaping)
    async with aclosing(_interleaved(searches)) as pages:
        async for search, found in pages:
            if found is None:
                del unended[search]
                yield search.status()
                continue
            names.see(search, found)
            where = [replace(c, field=own_column(search, c.field)) for c in shaping.where]
            records = [record for record in found if passes(record, where)]
            if room is not None:
                search.unread = max(len(records) - room, 0)
                room -= len(records := records[:room])
            held += records
            # A filter on a field that doesn't exist is refused before anything is passed on.
            ready, held = ([], held) if waits or names.unseen else (held, [])
            yield ready
            if room == 0:
                break
    for search in unended:
        yield search.status()
    names.check()
    for condition in shaping.where:
        if not condition.holds(None, None) and (lacking := names.lacking(condition.field)):
            log.warning('left out, as no record has "%s": %s', condition.field, ", ".join(lacking))
    if waits:
        yield arranged(held, searches, shaping)[: shaping.limit]


async def _interleaved(
    searches: Sequence[SiteSearch],
) -> AsyncGenerator[tuple[SiteSearch, list[Result] | None], None]:
    """Each page as it arrives, and None as a site ends. No site runs ahead of the reader."""
    runs = {search: search.run() for search in searches}
    waiting = iter(searches)
    steps: dict[asyncio.Task[list[Result] | None], SiteSearch] = {}

    def advance(*some: SiteSearch) -> None:
        steps.update({asyncio.create_task(_step(s, runs[s])): s for s in some})

    advance(*islice(waiting, MAX_AT_ONCE))
    try:
        while steps:
            done, _ = await asyncio.wait(steps, return_when=asyncio.FIRST_COMPLETED)
            for step in [step for step in steps if step in done]:
                search, found = steps.pop(step), step.result()
                yield search, found
                advance(*(islice(waiting, 1) if found is None else [search]))
    finally:
        for step in steps:
            step.cancel()
        last_steps = await asyncio.gather(*steps, return_exceptions=True)
        for search, unseen in zip(steps.values(), last_steps, strict=True):
            search.unread += len(unseen) if isinstance(unseen, list) else 0
        for run in runs.values():
            await run.aclose()


async def _step(search: SiteSearch, run: AsyncGenerator[list[Result], None]) -> list[Result] | None:
    try:
        return await anext(run, None)
    except TsurubeError as error:
        if isinstance(error, UsageError) and not isinstance(error, QueryError):
            raise
        search.error = error
    except Exception as error:  # A fault of ours on one site's markup must not sink the others.
        log.info("%s failed", search.site.name, exc_info=True)
        search.error = SiteError(
            f"tsurube failed on {search.site.name} ({error!r}). Please report it."
        )
        search.error.__cause__ = error
    return None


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

    def lacking(self, name: str) -> list[str]:
        """The sites that gave records, but none with this field."""
        return sorted(site for site, lacked in self._lacked.items() if name in lacked)

    def check(self) -> None:
        if self.unseen and self._known:
            fields = ", ".join(self._known)
            raise QueryError(f'no record has a field "{min(self.unseen)}".\nThe fields: {fields}')
