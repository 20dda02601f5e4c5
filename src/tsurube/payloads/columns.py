"""Name the leaves of some items, and find which of them is the title, the link and the picture."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tsurube.patterns import pattern
from tsurube.payloads.formats import written
from tsurube.payloads.paths import Address, flattened, joined, key_is, known_keys
from tsurube.payloads.templates import OTHERWISE, hole
from tsurube.words import field_meaning, name_words

Values = dict[Address, list[Any]]

# The items that are looked at, and the most columns that are made of them.
_ITEMS_SEEN, _MAX_COLUMNS = 200, 200
_MAX_TITLE_LENGTH = 300
_ADDRESS = pattern(r"(https?:)?//\S+|/[^\s/]\S*")
_PICTURE = pattern(r"(?i)\.(jpe?g|png|webp|gif|avif|svg)\b")
_MARKUP = pattern(r"</\w+>|<(br|img)\b|&#?\w+;")
# A framework's state is full of tokens and tracking codes, which are long and have no spaces.
_OPAQUE = pattern(r"[\w=%+/-]{40,}")
_CODE = pattern(r"(?=.*\d)[\w:.+/-]{6,}", re.ASCII)
_STATE_DEPTH = 4


class Column(NamedTuple):
    name: str
    role: str
    template: str


def columns_of(
    items: Sequence[Any], names: Sequence[str] = (), state: bool = False
) -> list[Column]:
    """A column for each leaf. `names` head the positions of items that are lists.

    Of a framework's `state`, what only the framework needs is left out.
    """
    values = values_of(items[:_ITEMS_SEEN])
    title, link = title_of(values, len(items[:_ITEMS_SEEN])), link_of(values)
    image = next((a for a, found in values.items() if _is_picture(a, found)), None)
    columns = []
    if title is not None:
        others = [
            a for a in values if a != title and _plain(a) == _plain(title) and a[:1] == title[:1]
        ]
        either = OTHERWISE.join(_template(a, values[a]) for a in (title, *others))
        columns.append(Column("title", "title", either))
    if link is not None:
        columns.append(Column("url", "url", hole(_first(link))))
    elif title is not None and all("href=" in written(value) for value in values[title]):
        columns.append(Column("url", "url", hole(joined(title), "attribute:href")))
    if image is not None:
        columns.append(Column("image", "image", hole(_first(image))))
    start = _shared_start(values)
    for address, found in values.items():
        if address in (title, link, image) or (state and _is_machinery(address[start:], found)):
            continue
        name = _name(address[start:], names)
        taken = {column.name for column in columns}
        if name in taken:
            name = next(n for n in (joined(address), f"{name} {len(taken)}") if n not in taken)
        role = _role(address[start:] if not names else (name,))
        is_free = role not in (name, *(column.role for column in columns)) and role not in taken
        columns.append(
            Column(name, role if is_free or role == name else "", _template(address, found))
        )
    return columns[:_MAX_COLUMNS]


def values_of(items: Sequence[Any]) -> Values:
    """What each leaf holds in the items that have something there."""
    values: Values = {}
    for item in items:
        for address, value in flattened(item).items():
            if not any(key_is(step, "noise") for step in address):
                found = values.setdefault(address, [])
                if value not in (None, "", [None], [""]):
                    found.append(value)
    return values


def title_of(values: Values, count: int) -> Address | None:
    """The leaf that names each of `count` items: called a title if any is, and else like one."""

    def merit(address: Address) -> float:
        texts = list(map(written, values[address]))
        key = name_words(str(_plain(address)[-1])) if _plain(address) else ()
        named: float = 3 if key and key[-1] in known_keys("title") else 0
        named += len(key) == 1 and named > 0
        named += (key[-1:] == ("title",)) / 2
        named += bool(key) and key[-1] in known_keys("title, perhaps")
        named += 4 * (not named and bool(key) and field_meaning(" ".join(key)) == "title")
        worded = sum(" " in text or not text.isascii() for text in texts) / len(texts)
        # `author.name` names something else than the item.
        inner = max(len(_plain(address)[start:]) - 1, 0)
        inner += "*" in address and "runs" not in address
        return named + 3 * len(set(texts)) / count + worded - 1.5 * inner

    start = _shared_start(values)
    wordy = [address for address, found in values.items() if _are_words(address, found, count)]
    return max(wordy, key=merit, default=None)


def link_of(values: Values) -> Address | None:
    """The leaf with each item's own address. A page for people comes before one of the API."""

    def merit(address: Address) -> float:
        words = {word for step in address for word in name_words(str(step))}
        texts = [_one(value) for value in values[address]]
        for_people = not words.isdisjoint(("html", "web", "permalink", "canonical", "product"))
        named = not words.isdisjoint(known_keys("link"))
        return 3 * len(set(texts)) / most + named + for_people / 2 - len(_plain(address)) / 3

    most = max(map(len, values.values()), default=1)
    links = [
        address
        for address, found in values.items()
        if found and all(_ADDRESS.fullmatch(_one(value)) for value in found)
        if not _is_picture(address, found) and 2 * len(set(map(_one, found))) >= most
        if not any(_is_of_another(step) for step in address)
    ]
    return max(links, key=merit, default=None)


def _is_of_another(step: str | int) -> bool:
    """Whether a key says that an address is not the item's own, as `author_url` does."""
    words = set(name_words(str(step)))
    others = {"author", "owner", "user", "seller", "brand", "category", "channel", "byline", "icon"}
    return not words.isdisjoint(others | {"delete", "edit", "remove", "cart", "add", "update"})


def _are_words(address: Address, found: list[Any], count: int) -> bool:
    texts = [written(value) for value in found if isinstance(value, str | list)]
    worded = [
        text for text in texts if any(map(str.isalpha, text)) and not _ADDRESS.fullmatch(text)
    ]
    fitting = [t for t in worded if len(t) <= _MAX_TITLE_LENGTH and not _OPAQUE.fullmatch(t)]
    if not (address and key_is(address[-1], "title")):
        fitting = [text for text in fitting if not _CODE.fullmatch(text)]
    return bool(fitting) and 2 * len(fitting) >= max(len(found), count * 0.6)


def _is_picture(address: Address, found: list[Any]) -> bool:
    texts = list(map(_one, found))
    if not texts or not all(map(_ADDRESS.fullmatch, texts)):
        return False
    words = {word for step in address for word in name_words(str(step))}
    return not words.isdisjoint(known_keys("image")) or all(map(_PICTURE.search, texts))


def _is_machinery(address: Address, found: list[Any]) -> bool:
    is_deep = len(_plain(address)) >= _STATE_DEPTH or address.count("*") > 1
    return is_deep or not found or all(_OPAQUE.fullmatch(_one(value)) for value in found)


def _shared_start(values: Values) -> int:
    """How many steps only wrap the items, as `node` does in GraphQL."""
    firsts = [address[0] for address in values if len(address) > 1]
    return int(len(firsts) == len(values) > 1 and len(set(firsts)) == 1)


def _plain(address: Address) -> Address:
    """An address without the steps that say nothing, such as `_source` or `rendered`."""
    return (
        tuple(
            step
            for step in address
            if step != "*" and not key_is(step, "wrapper") and not str(step).endswith("Renderer")
        )
        or address[-1:]
    )


def _name(address: Address, names: Sequence[str]) -> str:
    if len(address) == 1 and isinstance(address[0], int):
        return names[address[0]] if address[0] < len(names) else f"column {address[0] + 1}"
    return joined(_plain(address)) or "text"


def _role(address: Address) -> str:
    """What a leaf counts as. `author.name` is the author, and `offers.price` the price."""
    steps = [" ".join(name_words(str(step))) for step in _plain(address)]
    if len(steps) > 1 and steps[-1] in ("name", "amount"):
        steps.pop()
    role = field_meaning(steps[-1]) if steps else None
    is_own = "*" not in address if role == "price" else len(steps) == 1
    return role if role and is_own and role not in ("title", "url", "image", "query") else ""


def _template(address: Address, found: list[Any]) -> str:
    formats = ["join:"] if "runs" in address else []  # One text, cut where its style changes.
    if any(
        _MARKUP.search(written(value)) and not _ADDRESS.fullmatch(_one(value)) for value in found
    ):
        formats.append("html")
    return hole(joined(address), *formats)


def _first(address: Address) -> str:
    return joined(tuple(0 if step == "*" else step for step in address))


def _one(value: Any) -> str:
    return written(value[0] if isinstance(value, list) else value)
