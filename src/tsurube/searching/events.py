"""What a search gives: records, and how each site ended."""

from typing import Any, Literal

import msgspec

from tsurube.errors import Status
from tsurube.records import Record
from tsurube.values import Value


class Source(msgspec.Struct, frozen=True, omit_defaults=True):
    """One site's offer of a merged record."""

    site: str
    url: str | None
    fields: dict[str, str]
    typed: dict[str, Value]
    links: dict[str, str] = {}
    roles: dict[str, str] = {}
    sold_out: bool = False


class Result(Record, frozen=True, omit_defaults=True):
    """A record and its site. It has `sources` after a merge, and `input` in a batch.

    `source` is the page that it stands on, where a list was read and no search made.
    """

    site: str
    sources: list[Source] | None = None
    input: dict[str, Any] | None = None
    source: str | None = None
    files: list[str] | None = None
    """The paths of its documents, where they were downloaded."""
    change: Literal["new", "changed", "gone"] | None = None
    before: dict[str, str | None] | None = None
    """The old text of each field that has changed, or None for one that it lacked."""


class SiteStatus(msgspec.Struct, frozen=True, omit_defaults=True):
    """`count` records were read. `stopped` means that the caller wanted no more of them."""

    site: str
    status: Status
    count: int
    complete: bool
    message: str | None = None
    stopped: bool = False

    @property
    def failed(self) -> bool:
        """Whether something that was asked for is missing."""
        return not (self.complete or self.stopped)


# A search is a stream of these: the records of a page, and a status as each site ends.
Event = list[Result] | SiteStatus
