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


class Step(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One thing done on the way to a form: what was chosen, and what was then pressed.

    A step with `fields` is a page that says "choose one and continue". A query's own value for one
    of them wins. A step without is a tab.
    """

    press: str
    fields: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.fields) or self.press
