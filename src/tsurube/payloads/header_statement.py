"""What a reply's headers say about its list, as `X-Total-Count` and `Content-Range` do."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import asdict

from tsurube.payloads.paths import known_keys
from tsurube.payloads.statement import Statement, statement
from tsurube.words import name_words

_RANGE = r"(?i)(?!bytes)(?:[a-z]+[ =])?(?:\d+-\d+|\*)/(\d+)"


def with_headers(said: Statement, headers: Mapping[str, str], count: int) -> Statement:
    """A statement about `count` items, with what its payload left unsaid taken from headers."""
    values: dict[str, Any] = {}
    for name, value in headers.items():
        values |= _values(name_words(name), value.strip())
    stated = statement({**values, "": []}, ("",), count)
    own = {name: value for name, value in asdict(said).items() if value is not None}
    return Statement(**asdict(stated) | own)


def _values(words: tuple[str, ...], value: str) -> dict[str, Any]:
    """A header as a payload would have it. A maker's prefix is dropped, as in `X-Shop-Total`."""
    name = "".join(words)
    if name == "contentrange":
        found = re.fullmatch(_RANGE, value)
        return {"total": found[1]} if found else {}
    if name.endswith("pagination"):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(value, type=dict[str, Any])
    if not known_keys("no count").isdisjoint(words):
        return {}
    if name.endswith(("totalpages", "pagecount")):
        return {"pages": value}
    if "total" in name or name.endswith(("resultcount", "recordcount", "itemcount")):
        return {"total": value}
    if name.endswith(("hasmore", "hasnextpage")):
        return {"hasMore": value.lower() in ("true", "1")}
    if "next" in words[-3:-1] and words[-1] in ("page", "cursor", "token", "offset"):
        return {"next" + "".join(map(str.title, words[words.index("next") + 1 :])): value}
    return {}
