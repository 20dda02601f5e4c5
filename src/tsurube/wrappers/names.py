"""What an attribute's name says: which labels, headings and classes point to its values."""

from functools import cache, lru_cache

from tsurube.words import Words, field_meaning, field_words, name_words
from tsurube.words.fields import field_table
from tsurube.words.tokens import FIRST_CJK, STEM

# Longer than this, a text is prose and names nothing.
_MAX_NAME = 160
# How well a label names the attribute by a synonym of its name, or of one word of its name.
_SYNONYM, _SYNONYM_OF_A_PART = 0.8, 0.5
# A stem this long is found inside other words too, as classes and compounds run words together.
_LONG_STEM = 5
_NOT_PLURAL = ("ss", "us", "is")


class Name:
    """An attribute's name, made ready to be compared with what a page calls things."""

    def __init__(self, name: str) -> None:
        words = name_words(name)
        self._stems = list(map(_stem, words))
        self._meanings = _meanings(" ".join(words))
        self._part_meanings = self._meanings or set().union(*map(_meanings, words))
        self._synonyms = Words(w for m in self._part_meanings for w in field_words(m).words)
        heads = _meanings(words[-1]) if words else set()
        self.is_title = 1.0 if "title" in self._meanings else 0.4 * ("title" in heads)
        """How likely the page's own heading is the value: less for "original title"."""
        self.is_plural = bool(words) and _is_plural(words[-1])
        # Bounded, because one attribute serves every template.
        self.fit = lru_cache(maxsize=2**14)(self._fit)

    def _fit(self, text: str) -> float:
        """How well a label, a heading or a class names the attribute, from 0 to 1."""
        if not text or len(text) > _MAX_NAME:
            return 0.0
        words = name_words(text)
        spelled = " ".join(words)
        said = sum(_is_said(stem, words, spelled) for stem in self._stems)
        score = said / max(1, len(self._stems))
        by_synonym = _SYNONYM if self._meanings else _SYNONYM_OF_A_PART
        if score < by_synonym and self._part_meanings and (found := self._synonyms.find(spelled)):
            score, said = by_synonym, found.count(" ") + 1
        # "Price" names the price better than "List price" does.
        share = min(1.0, said / max(1, len(words)))
        return score * (0.6 + 0.4 * share) * min(1.0, 5 * share)

    def is_another(self, label: str) -> bool:
        """Whether a label is the well-known name of a field that the attribute is not."""
        if not self._part_meanings or len(label) > _MAX_NAME:
            return False
        meaning = field_meaning(label)
        return meaning is not None and meaning not in self._part_meanings and not self.fit(label)


def _stem(word: str) -> str:
    return (word.removesuffix("s") if _is_plural(word) else word)[:STEM]


def _is_plural(word: str) -> bool:
    if word.endswith("ies"):
        return word not in ("series", "species")
    return len(word) > 3 and word.endswith("s") and not word.endswith(_NOT_PLURAL)


def _is_said(stem: str, words: tuple[str, ...], spelled: str) -> bool:
    if len(stem) >= _LONG_STEM or stem[0] >= FIRST_CJK:
        return stem in spelled
    return stem in words or f"{stem}s" in words


def _meanings(name: str) -> set[str]:
    """The known fields that a name may stand for."""
    return _table().get(name) or _table().get(name.removesuffix("s")) or set()


@cache
def _table() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for meaning in set(field_table(loosely=True).values()):
        for word in field_words(meaning).words:
            table.setdefault(word, set()).add(meaning)
    return table
