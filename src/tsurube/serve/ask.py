"""What a client asks for, and the cursor that says how far it has come."""

import base64
from collections.abc import Mapping
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from tsurube.errors import UsageError
from tsurube.searching.many_sites.partial_answer import Position
from tsurube.searching.many_sites.shared_feeds import MAX_PAGES

MAX_LIMIT = 10_000
MAX_TEXT = 1000
MAX_URL = 8000
MAX_CONDITIONS = 50

T = TypeVar("T")
Text = Annotated[str, Meta(max_length=MAX_TEXT)]


class Ask(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One search. With no `site` and no `url` it is of all sites, less those to `skip`."""

    site: str | None = None
    query: Text | None = None
    fields: Annotated[tuple[tuple[Text, Text], ...], Meta(max_length=MAX_CONDITIONS)] = ()
    where: Annotated[tuple[Text, ...], Meta(max_length=MAX_CONDITIONS)] = ()
    sort: Text | None = None
    merge: bool = False
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT)] | None = None
    pages: Annotated[int, Meta(ge=1, le=MAX_PAGES)] | None = None
    skip: tuple[Text, ...] = ()
    url: Annotated[str, Meta(max_length=MAX_URL)] | None = None
    details: bool = False


class Cursor(msgspec.Struct, frozen=True, array_like=True):
    """All that it takes to go on, so a restart of the server loses nothing."""

    ask: Ask
    roster: int
    position: Position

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
    """A cursor goes on alone, or with its search's parameters. Only the size may change.

    One that begins its list again takes the `where`, `sort` and `merge` that come with it.
    """
    try:
        cursor = msgspec.msgpack.decode(base64.urlsafe_b64decode(f"{text}=="), type=Cursor)
    except (ValueError, RecursionError):
        raise UsageError("this is no cursor. Pass the `next` of an answer unchanged.") from None
    own = cursor.ask
    sized = replace(own, limit=ask.limit or own.limit, pages=ask.pages or own.pages)
    names = ["query", "fields", "site", "url", "details"]
    if cursor.position.again:
        sized = replace(sized, where=ask.where, sort=ask.sort, merge=ask.merge)
    else:
        names += ["where", "sort", "merge"]
    differs = any(getattr(ask, n) and getattr(ask, n) != getattr(own, n) for n in names)
    if differs:
        raise UsageError("this cursor belongs to another search. Leave it out to start anew.")
    return replace(cursor, ask=sized)
