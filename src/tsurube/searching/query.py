"""What a site is asked."""

import msgspec

from tsurube.conditions import Condition


class Query(msgspec.Struct, frozen=True, omit_defaults=True):
    """`text` goes in the free-text box; `fields` are conditions, each a name and a value."""

    text: str | None = None
    fields: tuple[tuple[str, str], ...] = ()


class Best(msgspec.Struct, frozen=True):
    """Only the first `limit` records by FIELD or -FIELD are wanted, of those that pass `where`."""

    order: str
    limit: int
    where: tuple[Condition, ...] = ()
