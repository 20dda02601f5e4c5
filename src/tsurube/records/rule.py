"""The rule that says where a site's records are and what their columns are called."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace


class Column(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One field of every record."""

    name: str
    path: str = ""


class RecordRule(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A selector for the records, and their columns."""

    selector: str
    columns: tuple[Column, ...] = ()

    def renamed(self, names: Mapping[str, str]) -> "RecordRule":
        """The same rule with some columns called otherwise."""
        columns = tuple(replace(c, name=names.get(c.name, c.name)) for c in self.columns)
        return replace(self, columns=columns)
