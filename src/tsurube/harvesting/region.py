"""One query's records, and what the site said of them."""

import msgspec

from tsurube.harvesting.journal import Refusal
from tsurube.harvesting.register import Cell
from tsurube.store.kept import Kept


class Region(msgspec.Struct, eq=False):
    """The records that match a cell. `serial` numbers the query that first asked for them."""

    cell: Cell
    serial: int
    total: int | None = None
    """What the site states, if that is exact."""
    guess: int | None = None
    """What the site states, exact or not."""
    listed: int = 0
    count: int = 0
    """How many different records it, and the queries within it, have listed."""
    sample: list[Kept] = []
    identities: list[bytes] = []
    refusal: Refusal | None = None
    ended: bool = False
    """It was read to the last page that the site gives."""
    is_cut: bool = False
    """There is, or may be, more than the site lists."""
    has_moved: bool = False
    """Records left it while it was read, so others may have slipped back to a page already read."""
    is_tested: bool = False
    is_counted: bool = False
    is_short: bool = False
    """It lists fewer than it states, but not for a cap, so no narrower query would help."""

    @property
    def known(self) -> dict[bytes, Kept]:
        return dict(zip(self.identities, self.sample, strict=False))

    @property
    def is_full(self) -> bool:
        return self.total is not None and self.count >= self.total

    def echoes(self, other: "Region") -> bool:
        """Whether the site answered both alike, as it does if it ignores what sets them apart."""
        size = min(len(self.identities), len(other.identities))
        if not size:
            return self.refusal == other.refusal == "too many"
        return self.guess == other.guess and self.identities[:size] == other.identities[:size]
