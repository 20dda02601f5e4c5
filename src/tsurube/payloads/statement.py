"""What a payload says about its list of results: how many there are, and how to get the rest."""

from collections.abc import Iterator
from typing import Any

import msgspec

from tsurube.payloads.paths import Address, at, joined, key_is, known_keys, leaves
from tsurube.words import name_words, stems

# The paging of a list stands beside it, or in a small object such as `meta.pagination`.
_REACH = 3
_MAX_LINKS = 12


class Statement(msgspec.Struct, frozen=True):
    """Each part is None where the payload doesn't say."""

    total: int | None = None
    more: bool | None = None
    link: str | None = None
    """The next page's address."""
    cursor: tuple[str, Any] | None = None
    """The key and the value of a token for the next page."""
    page: int | None = None
    pages: int | None = None
    offset: int | None = None
    size: int | None = None
    offset_name: str | None = None
    """What the payload calls its offset, and so most likely what the server takes."""
    parameters: dict[str, Any] | None = None
    """What to send for the next page, where the payload spells that out."""

    @property
    def pages_its_list(self) -> bool:
        return self != Statement()


def statement(payload: Any, address: Address, count: int) -> Statement:
    """What stands around the list at an address, which has `count` items."""
    near = list(surroundings(payload, address))

    def number(meaning: str, least: int = 0) -> int | None:
        found = (whole(value) for place, value in near if means(place, meaning))
        return next((value for value in found if value is not None and value >= least), None)

    total = number("total", count)
    # A plain "count" is as often that of this page alone.
    if total is None:
        total = number("total, perhaps", count + 1 if count else 0)
    if total is None:
        named = (whole(value) for place, value in near if _counts(place, address))
        total = next((value for value in named if value is not None and value > count), None)
    onward = [(place, value) for place, value in near if _leads_on(place)]
    flags = [v for place, v in near if isinstance(v, bool) and means(place, "more")]
    flags += [not v for place, v in near if isinstance(v, bool) and means(place, "last")]
    flags += [bool(value) or (value == 0 and value is not False) for _, value in onward]
    links = (v for _, v in onward if isinstance(v, str) and v.startswith(("http", "/", "?")))
    tokens = ((str(place[-1]), value) for place, value in onward if value and value is not True)
    spelled = {str(p[-1]): v for p, v in near if len(p) > 1 and key_is(p[-2], "parameters")}
    return Statement(
        total,
        True if spelled else next(iter(flags), None),
        next(links, None),
        next(tokens, None),
        number("page"),
        number("pages"),
        number("offset"),
        number("size", 1),
        next((str(place[-1]) for place, _ in near if key_is(place[-1], "offset")), None),
        spelled or None,
    )


def counts_nothing(payload: Any) -> bool:
    """Whether a payload that has no list states a total of 0, as XML with no entries does."""
    near = _plain(payload, (), _REACH) if isinstance(payload, dict) else ()
    totals = [whole(value) for place, value in near if means(place, "total")]
    return bool(totals) and all(total == 0 for total in totals)


def surroundings(payload: Any, address: Address) -> Iterator[tuple[Address, Any]]:
    """The leaves around a list, the nearest first, less those of other lists."""
    for depth in reversed(range(max(len(address) - _REACH, 0), len(address))):
        holder = at(payload, joined(address[:depth]))
        if isinstance(holder, dict):
            others = {key: value for key, value in holder.items() if key != address[depth]}
            yield from _plain(others, address[:depth], _REACH)


def means(place: Address, meaning: str) -> bool:
    """Whether a leaf has a meaning. That of `total.value` or `page.number` is in its parent."""
    if key_is(place[-1], meaning):
        return True
    return len(place) > 1 and place[-1] in ("value", "number") and key_is(place[-2], meaning)


def whole(value: Any) -> int | None:
    """A whole number, which many servers send as text."""
    is_numeral = isinstance(value, str) and value.isdecimal() and len(value) < 16
    return int(value) if is_numeral or type(value) is int else None


def _counts(place: Address, address: Address) -> bool:
    """Whether a leaf is named as the number of a list's things: `book_count` beside `books`."""
    if not address or place[:-1] != address[:-1]:
        return False
    words, things = (set(stems(name_words(str(one[-1])))) for one in (place, address))
    return things < words and words - things <= set(
        stems(("count", "total", "num", "number", "of"))
    )


def _plain(holder: dict[str, Any], address: Address, reach: int) -> Iterator[tuple[Address, Any]]:
    inner = []
    for key, value in holder.items():
        if isinstance(value, dict):
            inner.append((key, value))
        elif not isinstance(value, list):
            yield (*address, key), value
        elif key_is(key, "aside") and len(value) <= _MAX_LINKS:  # [{"rel": "next", "href": …}]
            nexts = (one for one in value if isinstance(one, dict) and one.get("rel") == "next")
            yield from (((*address, "next", "href"), one.get("href")) for one in nexts)
    if reach == 1:
        return
    for key, value in inner:
        words = set(name_words(key))
        is_aside = not known_keys("aside").isdisjoint(words - {"links", "pagination"})
        if not is_aside and not _has_items(value):
            yield from _plain(value, (*address, key), reach - 1)


def _has_items(holder: dict[str, Any]) -> bool:
    lists = (v for key, v in holder.items() if isinstance(v, list) and not key_is(key, "aside"))
    return any(one and isinstance(one[0], dict) and len(list(leaves(one[0]))) > 2 for one in lists)


def _leads_on(place: Address) -> bool:
    """Whether a leaf is the link or the token for the next page."""
    words = name_words(str(place[-1]))
    if key_is(place[-1], "more") or {"prev", "previous", "start"}.intersection(words):
        return False
    if len(place) > 1 and place[-2] == "next":
        return key_is(place[-1], "link") or key_is(place[-1], "cursor")
    paging = {"page", "cursor", "token", "url", "link", "offset", "mark", "hydra", "odata", "href"}
    is_next = "next" in words and paging.issuperset(set(words) - {"next"})
    return is_next or words[-2:] == ("end", "cursor") or key_is(place[-1], "cursor")
