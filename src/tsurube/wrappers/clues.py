"""What an attribute says about a text: its words, the shape of its values, and its name."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property, lru_cache
from itertools import pairwise
from math import log
from statistics import fmean
from typing import NamedTuple, cast

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.values import find_values
from tsurube.words import Words, vocabulary
from tsurube.wrappers.attribute import Attribute
from tsurube.wrappers.passages import MAX_HEADING, letters
from tsurube.wrappers.saved import ValueType

# This many words show the shape of the values as well as a million do.
_WORDS_STUDIED = 1000
_WORDS_TYPED = 40
# The start of a long text shows its shape.
_CHARACTERS_STUDIED = 200
# Words that agree in this many letters are taken as forms of one: "publisher", "published".
_STEM = 6
_TOKEN = re.compile(r"\d+|[぀-ゟ]+|[゠-ヿ]+|[^\W\d_぀-ヿ]+|\S")
_NAME_PARTS = re.compile(r"[A-Z]*[^\W\d_A-Z]+|[A-Z]+|\d+")


class Clue(NamedTuple):
    """The evidence in one text. Every number runs from 0 to 1."""

    exact: float
    hit: float
    covered: float
    shape: float
    form: float
    vocabulary: float
    length: float
    typed: float

    @property
    def likeness(self) -> float:
        """How much the text looks like a value, whether or not it is a known one."""
        looks = (self.shape + self.form + self.vocabulary + self.length) / 4
        return max(looks, self.typed, self.covered)


class Clues:
    """An attribute, made ready to judge texts."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.words = Words(attribute.words)
        self._exact = frozenset(map(letters, self.words.words)) - {""}
        studied = attribute.words[:: len(attribute.words) // _WORDS_STUDIED + 1]
        self.studied = [word for word in studied if word.strip()]
        tokens = [_TOKEN.findall(word[:_CHARACTERS_STUDIED]) for word in self.studied]
        shapes = [list(map(_shape, word)) for word in tokens]
        self._pairs = self._weights(Counter(pair for s in shapes for pair in set(_pairs(s))))
        self._forms = self._weights(Counter(map(_form, shapes)))
        self._tokens = self._weights(Counter(t for word in tokens for t in set(map(fold, word))))
        self._lengths = sorted(map(len, self.studied))
        self.type = cast("ValueType | None", attribute.type) or type_of(self.studied)
        self._name = [fold(part)[:_STEM] for part in _NAME_PARTS.findall(attribute.name)]
        spelled = fold(" ".join(_NAME_PARTS.findall(attribute.name)))
        meanings = {
            meaning: words
            for meaning, words in vocabulary("wrappers").items()
            if meaning not in ("header", "aside") and spelled in words
        }
        self.names_the_page = "title" in meanings
        self._synonyms = Words(word for words in meanings.values() for word in words.words)
        # Bounded, because one attribute serves every template.
        self.of = lru_cache(maxsize=2**15)(self._of)
        self.hits = lru_cache(maxsize=2**15)(self._hits)
        self.naming = lru_cache(maxsize=2**14)(self._naming)

    def __reduce__(self) -> tuple[object, ...]:
        return Clues, (self.attribute,)

    @cached_property
    def widened(self) -> "Clues | None":
        """If the words have a type, the same attribute with every text of that type as a hit."""
        if not self.type or self.attribute.type:
            return None
        return Clues(replace(self.attribute, type=self.type))

    def _hits(self, text: str) -> list[str]:
        """The candidates in a text, folded."""
        attribute, found = self.attribute, []
        if attribute.words:
            folded = fold(text)
            found += [folded[start:end] for start, end in self.words.spans(folded)]
        if attribute.type and self.type:
            found += [fold(text[start:end]) for start, end in find_values(self.type, text)]
        if attribute.finder:
            found += filter(None, map(fold, attribute.finder(text)))
        return found

    def _of(self, text: str) -> Clue:
        hits = self.hits(text)
        covered = min(1.0, sum(map(len, hits)) / len(text))
        key = letters(text)
        exact = key in self._exact or (len(hits) == 1 and letters(hits[0]) == key)
        start = text[:_CHARACTERS_STUDIED]
        spans = find_values(self.type, start) if self.type else ()
        typed = sum(end - begin for begin, end in spans) / len(start)
        if not self.studied:
            return Clue(exact, bool(hits), covered, covered, exact, covered, covered, typed)
        tokens = _TOKEN.findall(start)
        shapes = list(map(_shape, tokens))
        # The slack lets a value be a little longer or shorter than any in a short list.
        shorter = bisect_right(self._lengths, len(text) * 1.25)
        longer = len(self._lengths) - bisect_left(self._lengths, len(text) / 1.25)
        pairs, known = self._pairs, self._tokens
        return Clue(
            exact,
            bool(hits or exact),
            covered,
            shape=sum([pairs.get(pair, 0) for pair in _pairs(shapes)]) / (len(shapes) + 1),
            form=self._forms.get(_form(shapes), 0),
            vocabulary=sum([known.get(token.lower(), 0) for token in tokens]) / len(tokens),
            length=min(1.0, 2 * min(shorter, longer) / len(self._lengths)) ** 0.5,
            typed=typed,
        )

    def _naming(self, text: str) -> float:
        """How well a label, a heading or a class names the attribute, from 0 to 1."""
        if not text or len(text) > 2 * MAX_HEADING:
            return 0.0
        spelled = fold(" ".join(_NAME_PARTS.findall(text)))
        parts = spelled.split()
        own = [
            stem
            for stem in self._name
            if (stem in parts if len(stem) < 4 and stem.isascii() else stem in spelled)
        ]
        score = len(own) / max(1, len(self._name))
        said = len(own)
        if score < 0.8 and self._synonyms.words and (synonym := self._synonyms.find(spelled)):
            score, said = 0.8, synonym.count(" ") + 1
        # "Price" names the price better than "List price" does.
        share = min(1.0, said / max(1, len(parts)))
        return score * (0.6 + 0.4 * share) * min(1.0, 5 * share)

    def _weights(self, counts: Counter[str]) -> dict[str, float]:
        """Shares of the words on a log scale, on which one in a thousand is next to nothing."""
        total = len(self.studied)
        return {key: log(1 + 500 * count / total) / log(501) for key, count in counts.items()}


@lru_cache(maxsize=2**14)
def _shape(token: str) -> str:
    first = token[0]
    if first.isdigit():
        return f"d{len(token)}" if len(token) > 2 else "d"
    if not first.isalpha():
        return fold(first)
    if first.islower():
        return "a"
    if first.isupper():
        return "A" if token.isupper() else "Aa"
    return "k" if "゠" <= first <= "ヿ" else "h" if "぀" <= first <= "ゟ" else "x"


def _pairs(shapes: list[str]) -> list[str]:
    return [f"{one} {other}" for one, other in pairwise(["^", *shapes, "$"])]


def _form(shapes: list[str]) -> str:
    return " ".join(shapes)


def type_of(words: list[str]) -> ValueType | None:
    """The type that most of the words have. It knows spellings that they don't show."""
    some = words[:: len(words) // _WORDS_TYPED + 1]
    if not any(character.isdigit() for word in some for character in word):
        return None
    types: tuple[ValueType, ...] = ("money", "date")
    for kind in types:
        shares = [sum(b - a for a, b in find_values(kind, word)) / len(word) for word in some]
        if fmean(shares) > 0.5:
            return kind
    return None
