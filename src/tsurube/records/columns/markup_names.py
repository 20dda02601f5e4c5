"""What classes and microdata say that an element holds."""

from functools import cache, lru_cache

from tsurube.patterns import pattern
from tsurube.words import field_table, fold, name_words, vocabulary, written_words

_FORMER = frozenset(
    "old was rrp list original regular normal compare comp previous before msrp del".split()  # noqa: SIM905
)


# Classes that begin so are for looks: `text-color-red`, `font-size-sm`, `icon-user`.
_UTILITIES = frozenset("font bg fa icon glyphicon btn border line has is no".split())  # noqa: SIM905
# These words are seldom part of an unrelated one, so they count at the end of `productprice`.
_ENDINGS = ("title", "price", "author", "description", "date", "rating", "address", "category")
_HIGHLIGHTS = frozenset(
    """highlight highlighted highlighting highlite hilite hilight hl hit match matched searchmatch
    found keyword searchword searchterm term mark marked""".split()  # noqa: SIM905
)
_HASH = pattern(r"\d.*[A-Za-z]|[A-Z].*\d|[A-Z].*[A-Z].*[A-Z]")
_FALSE_ENDINGS = ("candidate", "subtitle", "operating", "validate", "mandate")


@lru_cache(4096)
def markup_meaning(names: tuple[str, ...]) -> str | None:
    """The name that a person would give to what some classes mark, the innermost first.

    Only known words count, since most classes say how a thing looks: `oddnew`, `medium`.
    """
    for some in names:
        meanings = [meaning for name in some.split() if (meaning := _meaning_of_class(name))]
        if meanings:
            return min(meanings, key=is_vague)
    return None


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
    if not words or words[0] in _UTILITIES:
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
    return 0 < len(words) < 4 and words[-1] in _HIGHLIGHTS


def qualifier_of(names: tuple[str, ...], meaning: str) -> str | None:
    """The word that tells a thing from its namesake: "cash" in `cashPrice`."""
    known = vocabulary("columns")["qualifier"]
    words = [word for some in names for word in name_words(some)]
    return next((word for word in words if word in known), None) if meaning in words else None


def icon_meaning(classes: str) -> str | None:
    """What the text beside an icon is, by the icon's name: `fa-map-marker` marks a location."""
    icons = listed("icon for ")
    return next((icons[word] for word in name_words(classes) if word in icons), None)


@cache
def listed(prefix: str) -> dict[str, str]:
    """The words of the lists whose keys begin in one way, each with the rest of its key."""
    lists = written_words("columns").items()
    return {
        fold(word): key.removeprefix(prefix)
        for key, words in lists
        if key.startswith(prefix)
        for word in words
    }


def marks_a_former_price(names: str) -> bool:
    """Whether classes such as `price-old` mark a price that no longer holds."""
    words = name_words(names)
    if any(word.startswith(("strike", "crossed")) for word in words):
        return True
    is_former = not _FORMER.isdisjoint(words) or "non-sale" in names
    return is_former and markup_meaning((names,)) == "price"


@cache
def _meanings() -> dict[str, str]:
    """Each word of a class with the column's name. So do the words of labels, in any language."""
    names = set(written_words("columns")["class"])
    # Short foreign words are too often English ones: "data" is a date in Italian.
    labels = {w: m for w, m in field_table().items() if m in names and len(w) > 4 and w.isascii()}
    return labels | {name: name for name in names} | listed("class for ")
