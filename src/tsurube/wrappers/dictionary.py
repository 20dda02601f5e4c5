"""What an attribute says about a text: whether it holds a known value, or looks like one."""

from functools import lru_cache
from statistics import fmean
from typing import NamedTuple, cast

from tsurube.values import find_values
from tsurube.words import Words, bare, fold
from tsurube.wrappers.attribute import Attribute, ValueType
from tsurube.wrappers.names import Name
from tsurube.wrappers.shapes import CHARACTERS_STUDIED, Look, Shapes

# This many words show the shape of the values as well as a million do.
_WORDS_STUDIED = 1000
_WORDS_TYPED = 40


class Clue(NamedTuple):
    """The evidence in one text. Every number runs from 0 to 1."""

    exact: float
    """The whole text is a known value."""
    hit: float
    """It holds one."""
    covered: float
    """The share of it that known values make up."""
    typed: float
    """The share of it that is a price or a date, if the values are."""
    likeness: float
    """All in all, how much it looks like a value, whether or not it is a known one."""
    look: Look


class Clues:
    """An attribute, made ready to judge texts."""

    def __init__(self, attribute: Attribute) -> None:
        self.attribute = attribute
        self.name = Name(attribute.name)
        self.words = Words(attribute.words)
        self._exact = frozenset(map(bare, self.words.words)) - {""}
        studied = attribute.words[:: len(attribute.words) // _WORDS_STUDIED + 1]
        self.studied = [word for word in studied if word.strip()]
        self.shapes = Shapes(self.studied)
        self.type = cast("ValueType | None", attribute.type) or type_of(self.studied)
        # Bounded, because one attribute serves every template.
        self.of = lru_cache(maxsize=2**15)(self._of)
        self.hits = lru_cache(maxsize=2**15)(self._hits)

    def __reduce__(self) -> tuple[object, ...]:
        return Clues, (self.attribute,)

    def likeness(self, texts: list[str]) -> float:
        """How much some texts look like values, on average."""
        return sum([self.of(text).likeness for text in texts]) / len(texts)

    def is_word(self, text: str) -> bool:
        """Whether a whole text is in the word list."""
        return bare(text) in self._exact

    def words_in(self, text: str) -> list[str]:
        """The words of the list that a text holds, folded."""
        folded = fold(text)
        return [folded[start:end] for start, end in self.words.spans(folded)]

    def _hits(self, text: str) -> list[str]:
        """The known values in a text, folded: words, or what the type or the function finds."""
        attribute = self.attribute
        found = self.words_in(text) if attribute.words else []
        if attribute.type and self.type:
            found += [fold(text[start:end]) for start, end in find_values(self.type, text)]
        if attribute.finder:
            found += filter(None, map(fold, attribute.finder(text)))
        return found

    def _of(self, text: str) -> Clue:
        hits = self.hits(text)
        covered = min(1.0, sum(map(len, hits)) / len(text))
        key = bare(text)
        exact = key in self._exact or (len(hits) == 1 and bare(hits[0]) == key)
        start = text[:CHARACTERS_STUDIED]
        spans = find_values(self.type, start) if self.type else ()
        typed = sum(end - begin for begin, end in spans) / len(start)
        if self.studied:
            look = self.shapes.of(text)
        else:  # A type or a function has no shape but its hits.
            c = covered
            look = Look(c, exact, 1 - c, c, c, c, c, 1 - c, c, 0.5)
        looks = (look.shape + look.form + look.script + look.spelling + look.length) / 5
        likeness = max(looks * (1 - look.lacks / 3), typed, covered, exact)
        return Clue(exact, bool(hits or exact), covered, typed, likeness, look)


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
