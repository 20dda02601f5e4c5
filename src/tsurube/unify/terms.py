"""Labels and names as terms. A word of known meaning becomes that meaning, in any language."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from unicodedata import normalize

from tsurube.html import fold
from tsurube.words import Words, vocabulary

# Longer labels are instructions, whose first words carry what there is.
_MAX_LABEL = 120
# Cutting words short is a stemmer for every language: "departure" and "departing" meet.
_STEM = 6
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def plain(raw: str) -> str:
    """A label or a control's name as bare words: `txtAuthor_2` gives "txt author 2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)|(?<=\d)(?=[a-zA-Z])", " ", raw)
    folded = fold(spaced[:_MAX_LABEL])
    if not folded.isascii():
        folded = normalize("NFC", normalize("NFD", folded).translate(_ACCENTS))
    return re.sub(r"[\W_]+", " ", folded).strip()


class Lexicon:
    """The words of the meanings whose keys start with a prefix, such as "field "."""

    def __init__(self, prefix: str | None) -> None:
        self.meanings = {
            plain(word): key.removeprefix(prefix)
            for key, words in vocabulary("unify").items()
            if prefix and key.startswith(prefix)
            for word in words.words
        }

    def split(self, words: str) -> tuple[list[str], str]:
        """The meanings that plain words hold, and the words that are left."""
        found, rest, at = [], "", 0
        for start, end in self._words.spans(words):
            # A lone character is a word only by itself: 日 is a day, but not in 日本.
            if end - start > 1 or words[start:end] in words.split():
                found.append(self.meanings[words[start:end]])
                rest, at = f"{rest}{words[at:start]} ", end
        return found, rest + words[at:]

    @cached_property
    def _words(self) -> Words:
        return Words(self.meanings)


@cache
def lexicon(prefix: str | None) -> Lexicon:
    return Lexicon(prefix)


def says(key: str, words: str) -> bool:
    """Whether plain words hold one of the general words, such as those for "low" or "high"."""
    return bool(lexicon(key).split(words)[0])


def stems(words: str) -> Iterator[str]:
    """The telling words, cut short. Text in a script with no spaces gives pairs of characters."""
    for word in lexicon("filler").split(words)[1].split():
        if word[0] >= "\u2e80" and len(word) > 2:
            yield from (word[at : at + 2] for at in range(len(word) - 1))
        elif not word.isdecimal():
            yield word.removesuffix("s")[:_STEM]


def concept(label: str) -> str | None:
    """The English name of what a label means, if the whole label has one known meaning."""
    found, rest = lexicon("field ").split(plain(re.sub(r"[(（][sn][)）]", "", label)))
    left = [stem for stem in stems(rest) if stem not in ("name", "名")]
    return found[0] if len(set(found)) == 1 and not left else None


@cache
def months() -> dict[str, int]:
    words = vocabulary("values")
    return {plain(name): n for n in range(1, 13) for name in words[f"month {n}"].words}
