"""What the words in a label, an option or a control's name mean."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from tsurube.html import fold
from tsurube.words import Words, vocabulary

_NOTHING: frozenset[str] = frozenset()
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NOT_WORD = re.compile(r"[\W_]+")
_WORD = re.compile(r"[0-9a-z\xdf-\xf6\xf8-\u052f]+")
# From here on, Unicode has symbols and the scripts that put no space between words.
_UNSPACED = "\u2000"


class _Lexicon(NamedTuple):
    senses: dict[str, frozenset[str]]
    # The words of each entry, under the first of them, longest first.
    phrases: dict[str, list[tuple[list[str], frozenset[str]]]]
    unspaced: Words


@lru_cache(maxsize=4096)
def meanings(text: str) -> frozenset[str]:
    """The meanings of all the known words in a text."""
    senses, phrases, unspaced = _lexicon()
    folded = fold(text)
    if folded in senses:
        return senses[folded]
    found = _NOTHING
    if not folded.isascii() and max(folded) >= _UNSPACED:
        found = found.union(*[senses[folded[start:end]] for start, end in unspaced.spans(folded)])
    words = _WORD.findall(folded)
    end = 0
    for at, word in enumerate(words):
        if at >= end and word in phrases:
            for phrase, sense in phrases[word]:
                if words[at : at + len(phrase)] == phrase:
                    found, end = found | sense, at + len(phrase)
                    break
    return found


def meaning(text: str) -> frozenset[str]:
    """The meanings of a text that is one known word, with at most punctuation around it."""
    senses, folded = _lexicon().senses, fold(text)
    return senses.get(folded) or senses.get(folded.strip(" :.,*-~〜()[]!"), _NOTHING)


def name_words(name: str) -> list[str]:
    """`txtPriceMin` and `txt_price[min]` both give txt, price and min."""
    return [word.lower() for word in _NAME_WORD.findall(name)]


def bare(text: str) -> str:
    """Only the letters and digits of a text, folded."""
    return _NOT_WORD.sub("", fold(text))


@cache
def _lexicon() -> _Lexicon:
    senses: dict[str, frozenset[str]] = {}
    for sense, words in vocabulary("labels").items():
        only = frozenset((sense,))
        for word in words.words:
            senses[word] = senses[word] | only if word in senses else only
    phrases: dict[str, list[tuple[list[str], frozenset[str]]]] = {}
    for entry in sorted(senses, key=len, reverse=True):
        if entry < _UNSPACED and (phrase := _WORD.findall(entry)):
            phrases.setdefault(phrase[0], []).append((phrase, senses[entry]))
    return _Lexicon(senses, phrases, Words(entry for entry in senses if entry >= _UNSPACED))
