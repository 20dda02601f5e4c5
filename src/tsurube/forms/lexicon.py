"""What the words in a label, an option or a control's name mean."""

import re
from collections import defaultdict
from functools import cache

from tsurube.html import fold
from tsurube.words import Words, vocabulary

_NOTHING: frozenset[str] = frozenset()
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NOT_WORD = re.compile(r"[\W_]+")


def meanings(text: str) -> frozenset[str]:
    """The meanings of all the known words in a text."""
    words, senses = _lexicon()
    folded = fold(text)
    if folded in senses:
        return senses[folded]
    return _NOTHING.union(*[senses[folded[start:end]] for start, end in words.spans(folded)])


def meaning(text: str) -> frozenset[str]:
    """The meanings of a text that is one known word, with at most punctuation around it."""
    senses, folded = _lexicon()[1], fold(text)
    return senses.get(folded) or senses.get(folded.strip(" :.,*-~〜()[]!"), _NOTHING)


def name_words(name: str) -> list[str]:
    """`txtPriceMin` and `txt_price[min]` both give txt, price and min."""
    return [word.lower() for word in _NAME_WORD.findall(name)]


def bare(text: str) -> str:
    """Only the letters and digits of a text, folded."""
    return _NOT_WORD.sub("", fold(text))


@cache
def _lexicon() -> tuple[Words, dict[str, frozenset[str]]]:
    senses: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    for sense, words in vocabulary("labels").items():
        for word in words.words:
            senses[word] |= {sense}
    return Words(senses), dict(senses)
