"""Places in a payload. A path joins keys and list positions with dots; `*` is every position."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from tsurube.words import bare
from tsurube.words.topics import written_words

Address = tuple[str | int, ...]
"""A path before it is joined, in which a key that has a dot in it is still one step."""

# Real payloads nest up to about twenty deep. What lies deeper than this is not looked at.
MAX_DEPTH = 40
MISSING: Any = object()


def at(payload: Any, path: str, default: Any = None) -> Any:
    """The value at a path. An empty path, or a lone dot, is the payload itself."""
    found = _follow(payload, _steps(path))
    return default if found is MISSING else found


def joined(address: Address) -> str:
    return ".".join(map(str, address))


def leaves(payload: Any, address: Address = ()) -> Iterator[tuple[Address, Any]]:
    """Every leaf with its address. An empty list or object counts as one."""
    if not isinstance(payload, dict | list) or not payload:
        yield address, payload
    elif len(address) < MAX_DEPTH:
        for key, value in payload.items() if isinstance(payload, dict) else enumerate(payload):
            yield from leaves(value, (*address, key))


def flattened(item: Any) -> dict[Address, Any]:
    """An item's leaves. Those of an inner list are gathered under `*`, as a list."""
    found: dict[Address, Any] = {}
    for address, value in leaves(item):
        # The positions of a row that is itself a list are its columns.
        general = tuple(
            "*" if isinstance(step, int) and depth else step for depth, step in enumerate(address)
        )
        if isinstance(value, dict | list):
            continue
        if "*" in general:
            found.setdefault(general, []).append(value)
        else:
            found[general] = value
    return found


def key_is(key: str | int, meaning: str) -> bool:
    """Whether a whole key, in any spelling, is one of the words for a meaning in words/payloads."""
    return _bare_key(key) in known_keys(meaning)


@cache
def known_keys(meaning: str) -> frozenset[str]:
    return frozenset(written_words("payloads")[meaning])


@lru_cache(4096)
def _bare_key(key: str | int) -> str:
    return bare(str(key))


@lru_cache(1024)
def _steps(path: str) -> tuple[str, ...]:
    return tuple(path.split(".")) if path.strip(".") else ()


def _follow(value: Any, steps: tuple[str, ...]) -> Any:
    if not steps:
        return value
    step = steps[0]
    if isinstance(value, dict):
        # A key may have dots in it, as `@odata.count` has.
        for end in range(1, len(steps) + 1):
            key = ".".join(steps[:end])
            if key in value and (found := _follow(value[key], steps[end:])) is not MISSING:
                return found
    if step == "*" and isinstance(value, dict | list):
        each = value.values() if isinstance(value, dict) else value
        inner = [found for one in each if (found := _follow(one, steps[1:])) is not MISSING]
        return [x for some in inner for x in some] if "*" in steps[1:] else inner
    is_position = isinstance(value, list) and step.removeprefix("-").isdecimal()
    if is_position and -len(value) <= int(step) < len(value):
        return _follow(value[int(step)], steps[1:])
    return MISSING
