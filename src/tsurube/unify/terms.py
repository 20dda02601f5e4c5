"""Labels and names as terms. A word of known meaning becomes that meaning, in any language."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from unicodedata import normalize

from tsurube.html import fold
from tsurube.words import Words, vocabulary

# Longer labels are instructions, whose first words carry what there is.
_MAX_LABEL = 120
# Cutting words short is a stemmer for every language: "departure" and "departing" meet.
_STEM = 6
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=\d)|(?<=\d)(?=[a-zA-Z])")
_WORD = re.compile(r"[^\W_]+")
_PLACES = frozenset(("city", "destination"))
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


# Forms repeat one another: "Title", the months, the numbers to 31.
@lru_cache(4096)
def plain(raw: str) -> str:
    """A label or a control's name as bare words: `txtAuthor_2` gives "txt author 2"."""
    folded = fold(_HUMP.sub(" ", raw[:_MAX_LABEL]))
    if not folded.isascii():
        folded = normalize("NFC", normalize("NFD", folded).translate(_ACCENTS))
    return " ".join(_WORD.findall(folded))


class Lexicon:
    """The words of the meanings whose keys start with a prefix, such as "field "."""

    def __init__(self, prefix: str | None) -> None:
        self.meanings = {
            plain(word): key.removeprefix(prefix)
            for key, words in vocabulary("unify").items()
            if prefix and key.startswith(prefix)
            for word in words.words
        }
        self._first_words = {word.partition(" ")[0] for word in self.meanings}

    def split(self, words: str) -> tuple[tuple[str, ...], str]:
        """The meanings that plain words hold, and the words that are left."""
        if words.isascii() and self._first_words.isdisjoint(words.split()):
            return (), words
        if words in self.meanings:
            return (self.meanings[words],), ""
        return _split_phrase(self, words)

    @cached_property
    def words(self) -> Words:
        return Words(self.meanings)


@lru_cache(4096)
def _split_phrase(known: Lexicon, words: str) -> tuple[tuple[str, ...], str]:
    found, rest, at = [], "", 0
    for start, end in known.words.spans(words):
        # A lone character is a word only by itself: 日 is a day, but not in 日本.
        if end - start > 1 or words[start:end] in words.split():
            found.append(known.meanings[words[start:end]])
            rest, at = f"{rest}{words[at:start]} ", end
    return tuple(found), rest + words[at:]


@cache
def lexicon(prefix: str | None) -> Lexicon:
    return Lexicon(prefix)


def says(key: str, words: str) -> bool:
    """Whether plain words hold one of the general words, such as those for "low" or "high"."""
    return bool(lexicon(key).split(words)[0])


def telling(words: str) -> list[str]:
    """Plain words, less "please", "enter" and their like."""
    return lexicon("filler").split(words)[1].split()


def stems(words: Iterable[str]) -> Iterator[str]:
    """Words cut short. Text in a script with no spaces gives pairs of characters."""
    for word in words:
        if word[0] >= "\u2e80" and len(word) > 2:
            yield from (word[at : at + 2] for at in range(len(word) - 1))
        elif not word.isdecimal():
            yield word.removesuffix("s")[:_STEM]


@lru_cache(4096)
def concept(label: str) -> str | None:
    """The English name of what a label means, if the whole label has one known meaning."""
    found, rest = lexicon("field ").split(plain(re.sub(r"[(（][sn][)）]", "", label)))
    left = [stem for stem in stems(telling(rest)) if stem not in ("name", "名")]
    return found[0] if len(set(found)) == 1 and not left else None


def is_same_place(one: str | None, other: str | None) -> bool:
    """Whether one meaning is the general "location" and the other a place that it may stand for."""
    return "location" in (one, other) and not _PLACES.isdisjoint((one, other))


@cache
def months() -> dict[str, int]:
    words = vocabulary("values")
    return {plain(name): n for n in range(1, 13) for name in words[f"month {n}"].words}
