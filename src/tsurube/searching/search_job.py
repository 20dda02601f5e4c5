"""What one search asks of each of its sites."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from tsurube.records import Record
from tsurube.records.widening import Widening, widened
from tsurube.rules import Field
from tsurube.searching.first_page.visit import Visit
from tsurube.searching.memory import Memory
from tsurube.searching.query import Best, Query
from tsurube.searching.site import Site, SiteFile
from tsurube.web.access import Access
from tsurube.web.response import Response
from tsurube.web.session import Session

if TYPE_CHECKING:
    from tsurube.searching.one_site.details import Details

# It is given a function to call for each page that it leaves out.
SavedLists = Callable[[Callable[[object], None]], Iterator[Record]]


class Job(msgspec.Struct, frozen=True):
    """One query, and how each site is to be searched for it."""

    file: SiteFile
    query: Query
    access: Access
    enough: int | None = None
    """No site need give more records than this."""
    wanted: float = 0
    """How many records are to be read, which may be worth larger pages. `math.inf` is all."""
    best: Best | None = None
    form: int | None = None
    records: str | None = None
    columns: tuple[Field, ...] = ()
    """The user's own, which join those of each site's rule."""
    details: bool = False
    keep: Callable[[Response], None] | None = None
    visited: Callable[[str, Session], None] | None = None
    """Told of each visit's session, with its site's name."""
    memory: Memory | None = None
    as_list: bool = False
    """Each site's URL is a list to read, and no form is used."""
    saved: SavedLists | None = None
    """The records of saved pages, which stand in for the site that has no URL."""

    def visit(self, site: Site) -> Visit:
        """A new visitor at a site."""
        visit = Visit(self.access, site, self.form, self.records, self.memory)
        visit.session.on_page = self.keep
        if self.visited:
            self.visited(site.name, visit.session)
        return visit

    def widening(self, site: Site, on_doubt: Callable[[str], None]) -> Widening:
        """How a page may add columns. Where they are all the user's choice, it only fills them."""
        widen = partial(widened, on_doubt=on_doubt)
        is_saved = bool(site.rule) and not self.records
        if self.columns or (is_saved and not site.seen):
            own = {column.name for column in self.columns}
            return partial(
                widen,
                is_unseen=lambda _: False,
                is_learned=lambda field: field.name not in own and site.is_learned(field),
                adds_columns=False,
            )
        if is_saved:
            return partial(widen, is_unseen=site.is_unseen, is_learned=site.is_learned)
        return widen

    def details_for(self, visit: Visit) -> "Details | None":
        if not self.details:
            return None
        from tsurube.searching.one_site.details import (
            Details,  # The wrapper learner takes long to import.
        )

        return Details(visit.session)
