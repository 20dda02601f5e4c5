"""Attribute search over a database of extracted pages."""

from typing import Annotated

import msgspec
from msgspec import Meta

from tsurube import store
from tsurube.files import StrPath
from tsurube.serve.ask import MAX_CONDITIONS, Text
from tsurube.serve.facets import Common, facet

DEFAULT_LIMIT, MAX_LIMIT = 20, 1000


class Find(msgspec.Struct, frozen=True):
    where: Annotated[tuple[Text, ...], Meta(max_length=MAX_CONDITIONS)] = ()
    sort: Text | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,9}$")] | None = None


class Found(msgspec.Struct, frozen=True):
    """`commonest` counts over all `total` pages. Only the first answer has it."""

    pages: list[store.Extracted]
    total: int
    commonest: dict[str, list[Common]]
    next: str | None


def found(db: StrPath, find: Find) -> Found:
    where, offset = tuple(filter(str.strip, find.where)), int(find.cursor or 0)
    pages = list(store.find(db, where, sort=find.sort, limit=find.limit, offset=offset))
    total, end = store.count(db, where), offset + len(pages)
    commonest = {} if offset else {name: facet(db, name, where) for name in store.attributes(db)}
    return Found(pages, total, commonest, str(end) if end < total else None)
