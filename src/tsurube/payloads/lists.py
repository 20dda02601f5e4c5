"""Pick the list of results among all the lists of some payloads.

The weights of a list's place in a reply are trained, by `training/payloads.py`. The others are set
by hand, since its examples are cut short, and have no queries, facets or page states.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from tsurube.model import Linear, load
from tsurube.payloads.columns import link_of, title_of, values_of
from tsurube.payloads.formats import written
from tsurube.payloads.paths import MAX_DEPTH, Address, at, joined, key_is, known_keys
from tsurube.payloads.statement import Statement, statement
from tsurube.words import fold, name_words, text_words

_ITEMS_JUDGED = 12
# An object with fewer values than this is not taken for a list that is kept by id.
_MIN_KEYED = 3
_IDS = frozenset(("id", "_id", "Id", "ID", "uuid", "slug"))
# JSON-LD that describes the site, and not what the page lists.
_FRAME_TYPES = ("BreadcrumbList", "FAQPage", "SiteNavigationElement", "WebSite")
# A reply was asked for, so its best list is the answer unless it is a facet, a menu or a part.
LEAST_IN_A_REPLY = 2.0
WEIGHTS = Path(__file__).with_name("weights.json")
SET_BY_HAND = Linear(
    {
        "is the whole payload": 3.0,
        "called results": 2.0,
        "under a search": 1.0,
        "a list in JSON-LD": 1.0,
        "called something aside": -4.0,
        "under something aside": -3.0,
        "inside one of many items": -3.5,
        "holds the real list": -3.0,
        "kept by id": -1.0,
        "plain values": -1.5,
        "a total or a pager beside it": 2.0,
        "empty": 1.0,
        "items, logarithm": 0.5,
        "leaves, logarithm": 0.6,
        "titles": 1.0,
        "different titles": 1.0,
        "links": 0.7,
        "like a facet": -4.0,
        "like a menu": -1.5,
        "shows the query": 3.5,
        "lacks the query": -1.5,
    }
)


class ItemList(msgspec.Struct, frozen=True):
    """A list in a payload. `source` says where in a page the payload stands, if it does."""

    payload: Any
    address: Address
    items: list[Any]
    said: Statement
    signs: dict[str, float]
    source: str = ""

    @property
    def score(self) -> float:
        return SET_BY_HAND.score(self.signs) + load(WEIGHTS, Linear).score(self.signs)


def best_list(payloads: Iterable[tuple[str, Any]], query: Sequence[str] = ()) -> ItemList | None:
    """The likeliest list of results, however unlikely. Each payload comes with its source."""
    return max(judged_lists(payloads, query), key=lambda one: one.score, default=None)


def judged_lists(payloads: Iterable[tuple[str, Any]], query: Sequence[str]) -> Iterator[ItemList]:
    words = text_words(" ".join(query))
    return (
        _judged(payload, address, items, among, words, source)
        for source, payload in payloads
        for address, items, among in lists_in(payload)
    )


def list_at(payload: Any, path: str, keys: Sequence[str] = ()) -> ItemList | None:
    """The list that a rule or a user has named. `keys` are as for `items_at`."""
    items = items_at(payload, path, keys)
    if items is None:
        return None
    address = tuple(filter(None, path.split(".")))
    return ItemList(payload, address, items, statement(payload, address, len(items)), {})


def items_at(payload: Any, path: str, keys: Sequence[str]) -> list[Any] | None:
    """The items at a path. XML can't tell a list of one, so that is known by an item's `keys`."""
    value = at(payload, path)
    if isinstance(value, dict) and any(at(value, key) is not None for key in keys):
        return [value]
    return items_of(value)


def lists_in(
    value: Any, address: Address = (), among: bool = False
) -> Iterator[tuple[Address, list[Any], bool]]:
    """Each list with its address and items, and whether it is inside one of many like items."""
    if len(address) > MAX_DEPTH or not isinstance(value, dict | list):
        return
    if isinstance(value, dict) and value.get("@type") in _FRAME_TYPES:
        return
    items = items_of(value)
    if items is not None:
        yield address, items, among
    some = items[:_ITEMS_JUDGED] if items else []
    shapes = Counter(
        () if len(some) < _ITEMS_JUDGED and all(map(_holds_results, some)) else map(_shape, some)
    )
    for count, (key, inner) in enumerate(
        value.items() if isinstance(value, dict) else enumerate(value)
    ):
        if isinstance(inner, dict | list):
            is_one_of_many = shapes[_shape(inner)] >= _MIN_KEYED if shapes else False
            # What the first few of many items hold, the others hold too.
            if not (is_one_of_many and count >= _MIN_KEYED):
                yield from lists_in(inner, (*address, key), among or is_one_of_many)


def items_of(value: Any) -> list[Any] | None:
    """The items of a list, or of an object that keeps things of one shape by their ids."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or len(value) < _MIN_KEYED:
        return None
    things = [one for one in value.values() if isinstance(one, dict) and len(one) > 1]
    if 2 * len(things) < len(value) or sum(any(map(str.isdigit, k)) for k in value) < _MIN_KEYED:
        return None
    shape, count = Counter(map(_shape, things)).most_common(1)[0]
    # A cache keeps things of every type together, and says which each is.
    if "__typename" in shape:
        weights = Counter[str]()
        for one in things:
            weights[str(one.get("__typename"))] += len(one)
        kind = weights.most_common(1)[0][0]
        return [one for one in things if one.get("__typename") == kind]
    return things if 2 * count >= len(things) else None


def _shape(item: Any) -> tuple[str, ...]:
    return tuple(item)[:4] if isinstance(item, dict) else (type(item).__name__,)


def _judged(
    payload: Any, address: Address, items: list[Any], among: bool, words: list[str], source: str
) -> ItemList:
    names = [name_words(step) for step in address if isinstance(step, str)]
    own, above = (names[-1] if names else ()), {word for name in names[:-1] for word in name}
    is_aside = not known_keys("aside").isdisjoint(own)
    said = statement(payload, address, len(items)) if not among else Statement()
    signs: dict[str, float] = {
        "is the whole payload": not address and not source,
        "called results": bool(own) and own[-1] in known_keys("results") and not is_aside,
        "under a search": not known_keys("search").isdisjoint(above.union(own)),
        "a list in JSON-LD": address[-1:] == ("itemListElement",),
        "called something aside": is_aside,
        "under something aside": not known_keys("aside").isdisjoint(above),
        "inside one of many items": among,
        "a total or a pager beside it": said.pages_its_list and bool(items or not said.total),
        "empty": not items,
    }
    if items:
        signs |= _item_signs(items, words)
        signs["like a menu"] *= not signs["called results"]
        signs["kept by id"] = not isinstance(at(payload, joined(address)), list)
    if items and address and not (source or among):
        signs |= _place_signs(payload, address, items, said)
    return ItemList(payload, address, items, said, signs, source)


def _place_signs(
    payload: Any, address: Address, items: list[Any], said: Statement
) -> dict[str, float]:
    """Is a list what a reply is about, or a part of one thing, as an order's lines are?"""
    holders = [at(payload, joined(address[:depth])) for depth in range(len(address))]
    things = [holder for holder in holders if isinstance(holder, dict)]
    plain = [[k for k, v in one.items() if not isinstance(v, dict | list)] for one in things]
    lists = [holder for holder in holders if isinstance(holder, list)]
    # The answers to a batch of searches are a list of envelopes, each with a total of its own.
    is_batched = bool(plain) and any(key_is(key, "total") for key in plain[-1])
    has_rivals = any(
        isinstance(value, list) and value is not items and value and _are_objects(value)
        for thing in things
        for value in thing.values()
        if not any(value is holder for holder in holders)
    )
    signs: dict[str, float] = {
        "inside an item": bool(lists) and not is_batched,
        "the only list of objects": _are_objects(items) and not has_rivals,
    }
    # Beside a total, an id and other values are the search's own.
    if not said.pages_its_list:
        keys = [key for own in plain for key in own]
        signs["part of a thing with an id"] = not _IDS.isdisjoint(keys)
        signs["part of a thing with a name"] = any(key_is(key, "title") for key in keys)
        signs["values beside it, logarithm"] = math.log(1 + max(map(len, plain), default=0))
    return signs


def _item_signs(items: list[Any], words: list[str]) -> dict[str, float]:
    some = items[:_ITEMS_JUDGED]
    values = values_of(some)
    title = title_of(values, len(some))
    titles = list(map(written, values[title])) if title is not None else []
    width = sum(map(len, values.values())) / len(some)
    has_link = link_of(values) is not None
    counted = any(key_is(address[-1], "count") for address in values if address)
    signs = {
        "plain values": not isinstance(some[0], dict | list),
        "holds the real list": all(map(_holds_results, some)),
        "items, logarithm": math.log(min(len(items), 50)),
        "leaves, logarithm": math.log(min(max(width, 1), 20)),
        "titles": len(titles) / len(some),
        "different titles": len(set(titles)) / len(some),
        "links": has_link,
        "like a facet": counted and width <= 5,
        "like a menu": has_link and width <= 3,
    }
    if words:
        texts = (fold(msgspec.json.encode(item).decode()) for item in some)
        showing = sum(any(word in text for word in words) for text in texts) / len(some)
        # Facets and pagers repeat the query in their addresses, so it counts most in a title.
        titled = sum(any(word in fold(text) for word in words) for text in titles) / len(some)
        signs |= {"shows the query": (showing + titled) / 2, "lacks the query": not showing}
    return signs


def _holds_results(item: Any) -> bool:
    """Whether an item is only an envelope, as each answer to a batch of searches is."""
    if not isinstance(item, dict):
        return False
    if any(key_is(key, "title") for key in item) and not _IDS.isdisjoint(item):
        return False  # It is a thing of its own, such as a shop with some of its products.
    holders = [item, *(inner for inner in item.values() if isinstance(inner, dict))]
    return any(
        isinstance(value, list) and key_is(key, "results") and _are_objects(value)
        for holder in holders
        for key, value in holder.items()
    )


def _are_objects(values: list[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)
