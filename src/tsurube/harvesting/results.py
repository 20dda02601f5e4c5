"""A harvest as its caller sees it: the records and statuses of a search, with a budget."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from copy import copy
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tsurube.harvesting.journal import open_journal
from tsurube.harvesting.site_harvest import SiteHarvest
from tsurube.searching.events import Event, Result
from tsurube.searching.many_sites.shaping import AskedColumns, Sieve, arranged
from tsurube.searching.one_site.site_search import SiteSearch
from tsurube.searching.results import Results
from tsurube.web.budget import Budgeted


class Harvest(Results):
    """Every record that matches, each once. A site's status is `complete` only if that is proved.

    While it runs, `read` is the number of records so far, `expected` the number that there seem to
    be, and `sent` the number of requests.
    """

    def __init__(
        self, search: Results, budget: int, watch: Callable[[list[Result]], None] | None = None
    ) -> None:
        """`watch` is shown every record, even where only the changes come out."""
        access = copy(search._job.access)
        access.network = self._network = Budgeted(access.network, budget)
        super().__init__(
            replace(search._job, access=access), search._shaping, keeping=search._keeping
        )
        self.budget, self._watch = budget, watch
        self.resumed = False
        """Whether it goes on from a run that was cut short."""
        self.expected: int | None = None

    @property
    def sent(self) -> int:
        return self._network.sent

    async def _lone(self) -> AsyncGenerator[Event, None]:
        async with aclosing(self._harvest()) as events:
            async for event in events:
                if self._watch and isinstance(event, list):
                    self._watch(event)
                yield event

    async def _harvest(self) -> AsyncGenerator[Event, None]:
        shaping, self._network.sent = self._shaping, 0
        sieve, columns = Sieve(shaping), AskedColumns(shaping)
        searches = [SiteSearch(self._job, site) for site in self._job.file.sites]
        held: list[Result] = []
        room, can_go_on, path = shaping.limit, False, self._journal_path()
        remedy = "Run it again to go on, or raise --budget." if path else "Raise --budget."
        spent = f"its budget of {self.budget:,} requests is spent. {remedy}"
        with open_journal(path) as journal:
            self.resumed = journal.age is not None
            for search in searches:
                own: list[Result] = []
                run, before = SiteHarvest(search, journal), self.read
                async with aclosing(run.pages()) as pages:
                    while room != 0 and (records := await anext(pages, None)) is not None:
                        self.read += len(records)
                        self.expected = run.size and before + run.size
                        columns.see(search, records)
                        own += sieve.passing(search, records)
                        # A filter on a field that doesn't exist is refused before any record goes.
                        ready: list[Result] = []
                        if not (shaping.arranges or columns.unseen):
                            ready, own = own[:room], []
                        room = room and room - len(ready)
                        yield ready
                held += own
                can_go_on |= run.can_go_on
                yield sieve.reported(run.status(spent), search, own)
            columns.check()
            if held:
                yield arranged(held, searches, shaping)[:room]
            journal.is_needed = can_go_on
        if run.error and len(searches) == 1 and not self.read:
            raise run.error

    def _journal_path(self) -> Path | None:
        """Beside the database or the output, named after what is asked."""
        if not (beside := self._keeping.db or self._keeping.output):
            return None
        job = self._job
        asked = [site.url for site in job.file.sites], job.query, job.form, job.records
        mark = blake2b(msgspec.json.encode(asked), digest_size=6).hexdigest()
        return Path(beside).resolve().with_name(f".{Path(beside).name}.{mark}.harvest")
