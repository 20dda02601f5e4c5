"""What a client asks for, and the cursor that says how far it has come."""

import base64
from collections.abc import Mapping
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from tsurube.errors import Status, UsageError
from tsurube.serve.feed import MAX_PAGES

MAX_LIMIT = 10_000
MAX_TEXT = 1000
MAX_CONDITIONS = 50

T = TypeVar("T")
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Count = Annotated[int, Meta(ge=0, le=2**31)]


class Ask(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One search. With no `site` it is of all sites."""

    site: str | None = None
    query: Text | None = None
    fields: Annotated[tuple[tuple[Text, Text], ...], Meta(max_length=MAX_CONDITIONS)] = ()
    where: Annotated[tuple[Text, ...], Meta(max_length=MAX_CONDITIONS)] = ()
    sort: Text | None = None
    merge: bool = False
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT)] | None = None
    pages: Annotated[int, Meta(ge=1, le=MAX_PAGES)] | None = None

    @property
    def arranged(self) -> bool:
        """Whether the records must all be in before the first can go out."""
        return bool(self.sort or self.merge)


class Place(msgspec.Struct, frozen=True, array_like=True):
    """The next record of a site, how many came before it, and how the site ended if it has."""

    page: Annotated[int, Meta(ge=0, le=MAX_PAGES)] = 0
    offset: Count = 0
    count: Count = 0
    ended: Status | None = None
    complete: bool = False


class Cursor(msgspec.Struct, frozen=True, array_like=True):
    """All that it takes to go on, so the server keeps nothing for it and a restart loses nothing.

    In a sorted or merged search the places say how much was read, and `given` how much was sent.
    """

    ask: Ask
    roster: int
    places: tuple[Place, ...]
    given: Count = 0

    def __str__(self) -> str:
        return base64.urlsafe_b64encode(msgspec.msgpack.encode(self)).decode().rstrip("=")


def checked(given: Mapping[str, object], kind: type[T]) -> T:
    """A client's arguments. A blank one counts as left out, as it does in a form."""
    try:
        return msgspec.convert({k: v for k, v in given.items() if v != ""}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"a parameter is wrong: {error}.".replace("$.", "")) from None


def read_ask(given: Mapping[str, object]) -> Ask:
    ask = checked(given, Ask)
    return replace(
        ask,
        query=(ask.query or "").strip() or None,
        fields=tuple((name, value) for name, value in ask.fields if value.strip()),
        where=tuple(filter(str.strip, ask.where)),
    )


def read_cursor(text: str, ask: Ask) -> Cursor:
    """A cursor goes on alone, or with its search's parameters. Only the size may change."""
    try:
        cursor = msgspec.msgpack.decode(base64.urlsafe_b64decode(f"{text}=="), type=Cursor)
    except (ValueError, RecursionError):
        raise UsageError("this is no cursor. Pass the `next` of an answer unchanged.") from None
    own = cursor.ask
    sized = replace(own, limit=ask.limit or own.limit, pages=ask.pages or own.pages)
    names = ("query", "fields", "where", "sort", "merge")
    differs = any(getattr(ask, n) and getattr(ask, n) != getattr(own, n) for n in names)
    if differs or ask.site != own.site:
        raise UsageError("this cursor belongs to another search. Leave it out to start anew.")
    return replace(cursor, ask=sized)
