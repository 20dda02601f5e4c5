"""What goes into record extraction beside the page, and what comes out."""

from collections.abc import Mapping

import msgspec

from tsurube.html import Element, Tree
from tsurube.records.rule import RecordRule
from tsurube.values import Value


class Record(msgspec.Struct, frozen=True):
    """One result. `fields` holds texts as shown, and `typed` those of them that parse."""

    title: str | None
    url: str | None
    text: str
    fields: dict[str, str]
    typed: dict[str, Value]


class Hints(msgspec.Struct, frozen=True):
    """What a live search knows beyond the page itself."""

    query: tuple[str, ...] = ()
    """The texts typed into the form."""
    before: Tree | None = None
    """The form's page, before searching."""
    rule: RecordRule | None = None
    """The rule from an earlier page or a site file."""
    selector: str | None = None
    """The user's own selector for the records."""
    known: tuple[Mapping[str, str], ...] = ()
    """The fields of records seen before a redesign."""


class Listing(msgspec.Struct, frozen=True):
    """A page's records. None of them and not `says_empty` means that we couldn't tell."""

    records: list[Record] = []
    rule: RecordRule | None = None
    reinferred: bool = False
    """The rule in the hints didn't fit, and these records come from a new one."""
    total: int | None = None
    """The count that the page states, which may be an estimate."""
    says_empty: bool = False
    reason: str | None = None
    """The site's own sentence for finding nothing."""
    single_item: bool = False
    """The search went straight to the page of its only result."""
    elements: list[tuple[Element, ...]] = []
    """Each record's top elements."""
