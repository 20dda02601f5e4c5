"""Turn labels and identifiers of any language into concepts such as `search` or `password`.

The lists in `words/kinds/` hold words as `split_words` gives them. A word matches inside a longer
one if it is long or of a script without spaces. `*` opens an end of any other word, and a leading
`=` closes both ends. The longest match wins, so the concept `none` can hide a false friend.
"""

import re
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from tsurube.html import fold
from tsurube.words import vocabulary

# Text past this is prose, a token or a script, and would make the cost follow its length.
MAX_TEXT = 300
# From this length a word is seldom part of an unrelated one, and often of a compound.
_STEM_LENGTH = 6
# A page repeats its class names and labels; this holds those of a large one.
_REMEMBERED = 512
_FIRST_CJK = "\u2e80"
# Two spaces, so that neighbouring matches each have one to anchor on.
_GAP = "  "

_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WORD = re.compile(r"[^\W\d_]+")
_WORD_AMID_CJK = re.compile(r"[a-z]+|[^\W\d_a-z]+")


def concepts(text: str) -> frozenset[str]:
    """The concepts that a label or an identifier names."""
    return _read(text[:MAX_TEXT])[1]


def read_text(text: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """A text's words, and the concepts that they name."""
    return _read(text[:MAX_TEXT])


def split_words(text: str) -> list[str]:
    """The lower-case words of a label or of an identifier such as `ctl00$txtFirstName`."""
    if text.isascii():
        words = " ".join(_ASCII_WORD.findall(text)).lower().split()
    else:
        text = fold(text)
        words = (_WORD_AMID_CJK if max(text, default="") >= _FIRST_CJK else _WORD).findall(text)
    # Old pages space a caption out to widen its button: 検　索.
    if len(words) > 1 and len(words[0]) == 1 and len(joined := "".join(words)) == len(words):
        return [joined]
    return words


@lru_cache(_REMEMBERED)
def _read(text: str) -> tuple[tuple[str, ...], frozenset[str]]:
    words = split_words(text)
    automaton, meanings = _lexicon()
    matches = automaton.find_matches_as_indexes(f" {_GAP.join(words)} ")
    return tuple(words), frozenset([concept for match in matches for concept in meanings[match[0]]])


@cache
def _lexicon() -> tuple[AhoCorasick, list[tuple[str, ...]]]:
    meanings: dict[str, tuple[str, ...]] = {}
    for concept, words in vocabulary("kinds").items():
        meant = () if concept == "none" else (concept,)
        for entry in words.words:
            for pattern in _patterns(entry):
                meanings[pattern] = meanings.get(pattern, ()) + meant
    automaton = AhoCorasick(
        meanings,
        matchkind=MatchKind.LeftmostLongest,
        store_patterns=False,
        implementation=Implementation.NoncontiguousNFA,  # The quickest to build.
    )
    return automaton, list(meanings.values())


def _patterns(entry: str) -> tuple[str, ...]:
    word = entry.strip("*=").replace(" ", _GAP)
    if entry[0] == "=":
        return (f" {word} ",)
    stem = len(word) >= _STEM_LENGTH and " " not in word
    if not (stem or entry[-1] == "*" or word[-1] >= _FIRST_CJK):
        word += " "
    if word[0] >= _FIRST_CJK:
        return (word,)
    # The anchored twin lets "mailing" outrun "mail*", which starts a space earlier.
    if stem or entry[0] == "*":
        return word, " " + word
    return (" " + word,)
