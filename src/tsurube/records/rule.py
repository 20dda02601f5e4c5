"""The rule that says where a site's records are and what their columns are called."""

from collections.abc import Mapping
from typing import Literal

import msgspec
from msgspec.structs import replace

Kind = Literal["money", "date", "year", "number", "prose"]
Separator = Literal["hr", "br br", "br"]


class Column(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where one field stands in a record. Columns that share a name fill one field."""

    name: str
    path: str = ""
    """The elements around the text, from the record inwards. "" is the record's own text."""
    label: str | None = None
    """The label that the value follows, wherever in the record that is."""
    header: str | None = None
    """The heading of a table's column. A page with another one there has changed."""
    position: int = 0
    """Which of several values at one path this is, from 0."""
    holds: Kind | None = None
    """Tells apart the columns of one path when a record lacks some of them."""
    extract: Kind | None = None
    """Take just this kind of value out of the text."""


class RecordRule(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A selector for the records, and their columns."""

    selector: str
    run: bool = False
    """Each match only starts a record, which runs on over its siblings to the next match."""
    separator: Separator | None = None
    """Each match holds many records, with this between them."""
    opens: str | None = None
    """Only the matches whose text begins with this label start a record."""
    columns: tuple[Column, ...] = ()
    link: str | None = None
    """The path of the link to the record's own page, if the title isn't that link."""
    ignore: tuple[str, ...] = ()
    """The texts of links that every record has, which are controls and not values."""
    count: str | None = None
    """A selector for the text that states the number of results."""

    def renamed(self, names: Mapping[str, str]) -> "RecordRule":
        """The same rule with some columns called otherwise."""
        columns = tuple(replace(c, name=names.get(c.name, c.name)) for c in self.columns)
        return replace(self, columns=columns)
