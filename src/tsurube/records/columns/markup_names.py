"""What classes and microdata say that an element holds."""

from functools import cache, lru_cache

from tsurube.patterns import pattern
from tsurube.words import field_table, name_words, vocabulary, written_words

# These words are seldom part of an unrelated one, so they count at the end of `productprice`.
_ENDINGS = ("title", "price", "author", "description", "date", "rating", "address", "category")
_NO_PRICES = ("deposit", "fee", "shipping")
_HASH = pattern(r"\d.*[A-Za-z]|[A-Z].*\d|[A-Z].*[A-Z].*[A-Z]")
_ENDING = pattern("|".join(_ENDINGS))
_FALSE_ENDINGS = ("candidate", "subtitle", "operating", "validate", "mandate")


def markup_meaning(names: tuple[str, ...]) -> str | None:
    """The name that a person would give to what some classes mark, the innermost first.

    Only known words count, since most classes say how a thing looks: `oddnew`, `medium`.
    """
    for some in names:
        if meaning := own_meaning(some):
            return meaning
    return None


@lru_cache(4096)
def own_meaning(classes: str) -> str | None:
    """The same for the classes of one element."""
    # Most have no known word at all, which is quick to see.
    if _telling_words().isdisjoint(name_words(classes)) and not _ENDING.search(classes.lower()):
        return None
    meanings = [meaning for name in classes.split() if (meaning := _meaning_of_class(name))]
    if "price" in meanings:  # `price price--deposit`
        meanings = [meaning for meaning in meanings if meaning in _NO_PRICES] or meanings
    return min(meanings, key=is_vague, default=None)


def plain_meanings(classes: str) -> list[str]:
    """All that some classes plainly say: `location-date` is on a line that has both."""
    plain = vocabulary("columns")["plain class"].words
    return [word for word in name_words(classes) if word in plain]


def is_vague(meaning: str) -> bool:
    """Whether a word in a class is as often about looks or something nearby: `size`, `color`."""
    return meaning in vocabulary("columns")["vague class"]


@lru_cache(4096)
def _meaning_of_class(name: str) -> str | None:
    # In `product-price__note`, the block's name is not the element's. `--large` only varies it.
    own, _, variant = name.rpartition("__")[2].partition("--")
    if _HASH.search(name.rpartition("_")[2]) and "_" in name:
        # CSS modules add a hash to each name: `card_price__7F2VE`.
        own, _, variant = name.rpartition("_")[0].rstrip("_").rpartition("__")[2].partition("--")
    words, meanings = list(name_words(own)), _meanings()
    # Classes that begin so are for looks: `font-size-sm`, `icon-user`.
    if not words or words[0] in vocabulary("columns")["looks class"]:
        return None
    head = words[:]
    while len(head) > 1 and head[-1] in vocabulary("columns")["container"]:
        if meaning := meanings.get(" ".join(head[-2:])):
            return meaning
        head.pop()
    if "__" in name and head[-1] in vocabulary("columns")["container"] and len(head) == 1:
        # But `total-price__value` is only the inside of its block.
        block = _meaning_of_class(name.partition("__")[0])
        if block and not is_vague(block):
            return block
    meaning = meanings.get(" ".join(head[-2:])) or meanings.get(head[-1]) or _ending(head[-1])
    if meaning == "price" and variant in _NO_PRICES:
        return variant
    is_for_looks = words[0] == "text" or own[-1].isdigit() or (variant and head[-1] != "badge")
    if meaning and not (is_for_looks and is_vague(meaning)):
        return meaning
    # A word elsewhere in the class counts only if it can hardly mean anything else.
    others = (
        meanings.get(word) or _ending(word) for word in reversed([*words, *name_words(variant)])
    )
    return next((m for m in others if m in vocabulary("columns")["plain class"].words), None)


def _ending(word: str) -> str | None:
    if not word.endswith(_ENDINGS) or word in _FALSE_ENDINGS:
        return None
    end = next(end for end in _ENDINGS if word.endswith(end))
    return end if len(word) >= len(end) + 3 else None


def is_highlight(name: str) -> bool:
    """Whether a class marks the words that matched the query."""
    words = name_words(name)
    return 0 < len(words) < 4 and words[-1] in vocabulary("columns")["highlight class"]


def qualifier_of(names: tuple[str, ...], meaning: str) -> str | None:
    """The word that tells a thing from its namesake: "cash" in `cashPrice`."""
    for name in " ".join(names).split():
        if _meaning_of_class(name) == meaning:
            for word in name_words(name):
                if word in vocabulary("columns")["qualifier"]:
                    return word
    return None


def icon_meaning(classes: str) -> str | None:
    """What the text beside an icon is, by the icon's name: `fa-map-marker` marks a location."""
    icons = listed("icon for ")
    return next((icons[word] for word in name_words(classes) if word in icons), None)


@cache
def listed(prefix: str) -> dict[str, str]:
    """The words of the lists whose keys begin in one way, each with the rest of its key."""
    found: dict[str, str] = {}
    for key, words in written_words("columns").items():
        if key.startswith(prefix):
            found.update(dict.fromkeys(words, key.removeprefix(prefix)))
    return found


def marks_a_former_price(names: str) -> bool:
    """Whether classes such as `price-old` mark a price that no longer holds."""
    words, lower = name_words(names), names.lower()
    if "strike" in lower or "crossed" in lower:
        return any(word.startswith(("strike", "crossed")) for word in words)
    former = vocabulary("columns")["former price class"].words
    is_former = not former.isdisjoint(words) or "non-sale" in names
    return is_former and own_meaning(names) == "price"


@cache
def _telling_words() -> frozenset[str]:
    """A class with none of these has no meaning. Of "review count", the first word will do."""
    return frozenset(known.partition(" ")[0] for known in _meanings())


@cache
def _meanings() -> dict[str, str]:
    """Each word of a class with the column's name. So do the words of labels, in any language."""
    names = set(written_words("columns")["class"])
    # Short foreign words are too often English ones: "data" is a date in Italian.
    labels = {w: m for w, m in field_table().items() if m in names and len(w) > 4 and w.isascii()}
    return labels | {name: name for name in names} | listed("class for ")
