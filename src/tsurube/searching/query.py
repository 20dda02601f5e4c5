"""What a site is asked."""

import msgspec


class Query(msgspec.Struct, frozen=True, omit_defaults=True):
    """`text` goes in the free-text box; `fields` are conditions, each a name and a value."""

    text: str | None = None
    fields: tuple[tuple[str, str], ...] = ()
