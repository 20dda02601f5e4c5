"""What the values of a word list look like, so that one which it lacks can be recognised."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, repeat
from math import log
from typing import NamedTuple
from unicodedata import normalize

from tsurube.patterns import pattern

# The start of a long text shows its shape.
CHARACTERS_STUDIED = 120
# What this share of the words have, a value is expected to have: a unit, a sign, a number.
_USUAL = 0.7
# A value may be this many times longer or shorter, larger or smaller, than any in a short list.
_LENGTH_SLACK, _NUMBER_SLACK = 1.25, 1.1
_TOKEN = pattern(r"\d+|[぀-ゟ]+|[゠-ヿ]+|[⺀-〿㄀-퟿]+|[^\W\d_⺀-퟿]+|\S")
# A word, a number, or one character of a script that has no spaces.
_MARK = pattern(r"0|[^\W\d_⺀-퟿]+|\S")
_DIGITS = pattern(r"\d+")
_THOUSANDS = pattern(r"(?<=\d)[,.' ](?=\d{3}(?!\d))")


class Look(NamedTuple):
    """How far a text is like the words, in several ways. Every number runs from 0 to 1."""

    shape: float
    """Its tokens follow each other as theirs do: a capitalised word, a comma, four digits."""
    form: float
    """Some word has just the same sequence of such tokens."""
    stray: float
    """It has a kind of token that they don't have, such as a bracket or a number."""
    script: float
    """It has their mix of capitals, small letters, digits, kana and marks."""
    vocabulary: float
    spelling: float
    """Its pairs of characters are theirs, as those of one language or one code are."""
    ending: float
    lacks: float
    """It lacks what nearly all of them have, such as the unit."""
    length: float
    magnitude: float
    """Its first number is about as large as theirs. 0.5 if they have no numbers."""


class Shapes:
    """The habits of some words."""

    def __init__(self, words: Sequence[str]) -> None:
        self._count = len(words)
        texts = [_Text.of(word) for word in words]
        self._pairs = self._weights(_pairs(text.shapes) for text in texts)
        self._forms = self._weights([" ".join(text.shapes)] for text in texts)
        self._kinds = self._weights(text.shapes for text in texts)
        self._marks = self._weights(text.marks for text in texts)
        self._spelling = self._weights(text.spelling for text in texts)
        self._endings = self._weights(text.marks[-1:] for text in texts)
        marks = Counter(mark for text in texts for mark in set(text.marks))
        self._usual = {mark for mark, count in marks.items() if count >= _USUAL * len(words) > 1}
        self._script: dict[str, float] = {}
        for text in texts:
            for kind, share in text.script.items():
                self._script[kind] = self._script.get(kind, 0) + share / len(texts)
        self._lengths = sorted(map(len, words))
        numbers = sorted(text.number for text in texts if text.number is not None)
        self._numbers = numbers if len(numbers) >= _USUAL * len(words) else []
        forms = Counter(" ".join(text.shapes) for text in texts)
        self.uniform = sum(count * count for count in forms.values()) / max(1, len(words)) ** 2
        """The chance that two of the words have one form: high for codes, low for titles."""
        self.numbered = len(numbers) / max(1, len(words))

    def of(self, value: str) -> Look:
        """How far a text, which is not blank, is like the words."""
        text = _Text.of(value)
        magnitude = 0.5
        if self._numbers:
            number = text.number
            magnitude = 0.0 if number is None else _within(self._numbers, number, _NUMBER_SLACK)
        return Look(
            shape=_mean_weight(self._pairs, _pairs(text.shapes)),
            form=self._forms.get(" ".join(text.shapes), 0),
            stray=1 - min([self._kinds.get(shape, 0) for shape in text.shapes]),
            script=sum([min(n, self._script.get(kind, 0)) for kind, n in text.script.items()]),
            vocabulary=_mean_weight(self._marks, text.marks),
            spelling=_mean_weight(self._spelling, text.spelling),
            ending=self._endings.get(text.marks[-1], 0),
            lacks=len(self._usual.difference(text.marks)) / max(1, len(self._usual)),
            length=_within(self._lengths, len(value), _LENGTH_SLACK),
            magnitude=magnitude,
        )

    def _weights(self, features: Iterable[Iterable[str]]) -> dict[str, float]:
        """Shares of the words on a log scale, on which one in a thousand is next to nothing."""
        counts = Counter(feature for some in features for feature in set(some))
        return {key: log(1 + 500 * n / self._count) / log(501) for key, n in counts.items()}


def form(text: str) -> str:
    """A text's sequence of tokens, equal for "March 4, 2011" and "May 19, 2015"."""
    return " ".join(_Text.of(text).shapes)


class _Text(NamedTuple):
    """A text taken apart. It doesn't depend on the words, so every attribute shares it."""

    shapes: list[str]
    marks: list[str]
    spelling: list[str]
    script: dict[str, float]
    number: int | None

    @staticmethod
    @lru_cache(maxsize=2**13)
    def of(raw: str) -> "_Text":
        text = normalize("NFKC", raw[:CHARACTERS_STUDIED]).strip() or "?"
        tokens = _TOKEN.findall(text)
        shapes = list(map(_shape, tokens))
        script: dict[str, float] = {}
        size = sum(map(len, tokens))
        for token, shape in zip(tokens, shapes, strict=True):
            kind = "d" if shape[0] == "d" else shape
            script[kind] = script.get(kind, 0) + len(token) / size
        plain = _DIGITS.sub("0", text.lower())
        digits = _DIGITS.search(_THOUSANDS.sub("", text)) if "0" in plain else None
        spelling = list(map("".join, pairwise(f" {plain} ")))
        number = int(digits[0]) if digits else None
        return _Text(shapes, _MARK.findall(plain), spelling, script, number)


@lru_cache(maxsize=2**14)
def _shape(token: str) -> str:
    """Digits by their count, words by their capitals, Japanese by its script, marks as they are."""
    first = token[0]
    if first.isdigit():
        return f"d{len(token)}" if len(token) > 2 else "d"
    if not first.isalpha():
        return first
    if first.islower():
        return "a"
    if first.isupper():
        return "A" if token.isupper() else "Aa"
    if "゠" <= first <= "ヿ":
        return "k"
    return "h" if "぀" <= first <= "ゟ" else "x"


def _pairs(shapes: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(["^", *shapes, "$"])))


def _mean_weight(weights: dict[str, float], features: list[str]) -> float:
    return sum(map(weights.get, features, repeat(0.0))) / len(features)


def _within(known: Sequence[int], number: int, slack: float) -> float:
    """1 for a number in the middle of some sorted ones, falling to 0 outside them."""
    smaller = bisect_right(known, number * slack)
    larger = len(known) - bisect_left(known, number / slack)
    share: float = min(1.0, 2 * min(smaller, larger) / len(known)) ** 0.5
    return share
