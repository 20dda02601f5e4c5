"""A record of a search in the form in which it is kept, in a database or on its way to a file."""

from typing import Any, Literal

import msgspec

from tsurube.values import Value

Change = Literal["new", "changed", "gone"]


class Offer(msgspec.Struct, frozen=True):
    site: str
    url: str | None
    fields: dict[str, str]
    typed: dict[str, Value]
    links: dict[str, str] = {}
    roles: dict[str, str] = {}


class Kept(msgspec.Struct, frozen=True, omit_defaults=True):
    """It has the keys of a search's row, so that either is made from the other's JSON."""

    title: str | None
    url: str | None
    text: str
    fields: dict[str, str]
    typed: dict[str, Value]
    site: str = ""
    links: dict[str, str] = {}
    roles: dict[str, str] = {}
    sources: list[Offer] | None = None
    input: dict[str, Any] | None = None
    source: str | None = None
    files: list[str] | None = None
    change: Change | None = None
    before: dict[str, str | None] | None = None

    def offers(self) -> list["Kept"]:
        """Each site's own record: this one, or those that were merged into it."""
        alone = msgspec.structs.replace(self, sources=None) if self.sources else self
        parts = map(msgspec.structs.asdict, self.sources or ())
        return [msgspec.structs.replace(alone, **part) for part in parts] or [self]


from_json = msgspec.json.Decoder(Kept).decode


def kept(record: object) -> Kept:
    return from_json(msgspec.json.encode(record))
