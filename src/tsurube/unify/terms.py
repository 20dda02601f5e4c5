"""Labels and names as terms. A word of known meaning becomes that meaning, in any language."""

import re
from functools import cache, lru_cache

from tsurube.values import month_names
from tsurube.words import (
    Meanings,
    field_table,
    name_parts,
    stems,
    unaccented,
    written_words,
)
from tsurube.words.tokens import FIRST_CJK

# Longer labels are instructions, whose first words carry what there is.
_MAX_LABEL = 120
_PLACES = frozenset(("city", "destination"))
# Meanings that one form may have side by side, but that two forms often use for the same field.
_FAMILIES = {
    "place": "location city destination region address",
    "start": "departure pick_up check_in",
    "end": "return drop_off check_out",
    "kind": "subject industry occupation property_type body_style case_type cuisine",
    "maker": "publisher brand",
    "performer": "artist actor",
    "party size": "people adults",
    "room count": "rooms bedrooms",
    "words": "query description",
}
_FAMILY_OF = {one: family for family, some in _FAMILIES.items() for one in some.split()}
# A result list may have both of these columns, but forms use the two words for one field.
_SAME_IN_FORMS = {"category": "subject", "stock": "status"}
# As a whole label "By" is the author and "Pages" the length of a book. Inside one they are not.
_ONLY_COLUMNS = frozenset(("by", "posted", "released", "id", "pages", "score", "relevance"))


# Forms repeat one another: "Title", the months, the numbers to 31.
@lru_cache(4096)
def plain(raw: str) -> str:
    """A label or a control's name as bare words: `txtAuthor_2` gives "txt author 2"."""
    return " ".join(name_parts(unaccented(raw[:_MAX_LABEL])))


class Lexicon:
    """Plain words, each with one meaning."""

    def __init__(self, meanings: dict[str, str]) -> None:
        self.meanings = meanings
        table: dict[str, list[str]] = {}
        for word, meaning in self.meanings.items():
            # A lone character is a word only by itself: 日 is a day, but not in 日本.
            table.setdefault(meaning, []).append(word if len(word) > 1 else f"={word}")
        self._matcher = Meanings(table, name_parts)

    def split(self, words: str) -> tuple[tuple[str, ...], str]:
        """The meanings that plain words hold, and the words that are left."""
        if words in self.meanings:
            return (self.meanings[words],), ""
        if not self.within(words):
            return (), words
        found, rest = self._matcher.split(words.split())
        return tuple(found), " ".join(rest)

    def within(self, words: str) -> frozenset[str]:
        """The meanings that plain words hold, which is far quicker to tell than where they do."""
        if words in self.meanings:
            return frozenset((self.meanings[words],))
        return self._matcher.within(words.split())


@cache
def field_lexicon(without: frozenset[str] = frozenset()) -> Lexicon:
    """The names of fields. Leaving some meanings out shows how a new subject would fare."""
    table = field_table(loosely=True)
    # Nearly all are plain once they have no accents, and `plain` for each would take 8 ms.
    words = [w if _is_plain(w) else plain(w) for w in unaccented("\0".join(table)).split("\0")]
    meanings = {w: _SAME_IN_FORMS.get(m, m) for w, m in zip(words, table.values(), strict=True)}
    return Lexicon(
        {w: m for w, m in meanings.items() if w not in _ONLY_COLUMNS and m not in without}
    )


def _is_plain(folded: str) -> bool:
    """Whether a text is only letters and spaces, and all of it CJK or none."""
    is_of_one_script = folded.isascii() or max(folded) < FIRST_CJK or min(folded) >= FIRST_CJK
    return is_of_one_script and folded.replace(" ", "").isalpha()


@cache
def lexicon(prefix: str) -> Lexicon:
    """The general words whose keys in `words/unify/` start with a prefix, such as "option "."""
    lists = [
        (key, words) for key, words in written_words("unify").items() if key.startswith(prefix)
    ]
    return Lexicon(
        {plain(word): key.removeprefix(prefix) for key, words in lists for word in words}
    )


def says(key: str, words: str) -> bool:
    """Whether plain words hold one of the general words, such as those for "low" or "high"."""
    return bool(lexicon(key).within(words))


def telling(words: str) -> list[str]:
    """Plain words, less "please", "enter" and their like."""
    return lexicon("filler").split(words)[1].split()


@lru_cache(4096)
def concept(label: str) -> str | None:
    """The English name of what a label means, if the whole label has one known meaning."""
    found, rest = field_lexicon().split(plain(re.sub(r"[(（][sn][)）]", "", label)))
    left = [stem for stem in stems(telling(rest)) if stem not in ("name", "名")]
    return found[0] if len(set(found)) == 1 and not left else None


def family_of(meaning: str | None) -> str | None:
    return _FAMILY_OF.get(meaning or "", meaning)


def is_same_place(one: str | None, other: str | None) -> bool:
    """Whether one meaning is the general "location" and the other a place that it may stand for."""
    return "location" in (one, other) and not _PLACES.isdisjoint((one, other))


@cache
def months() -> dict[str, int]:
    """Short forms of other languages, such as `set` and `pro`, are more often words."""
    english = "jan feb mar apr may jun jul aug sep oct nov dec"
    return {plain(name): n for name, n in month_names().items() if len(name) > 3 or name in english}
