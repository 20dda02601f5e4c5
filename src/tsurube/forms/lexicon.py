"""What the words in a label, an option or a control's name mean, in any language.

There are two vocabularies. `words/labels/` has the *meanings* that shape a form, such as `low` or
`operator`; its words match whole. `words/kinds/` has the *concepts* that a form is about, such as
`search` or `password`; its long words also match inside a longer one. `*` opens an end of any other
word, and a leading `=` closes both. Chinese, Japanese and Korean words match anywhere. The longest
match wins, so the concept `none` can hide a false friend.
"""

import re
from bisect import bisect
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from tsurube.html import fold
from tsurube.words import vocabulary

# Text past this is prose, a token or a script, and would make the cost follow its length.
MAX_TEXT = 300
# From this length a word is seldom part of an unrelated one, and often of a compound.
_STEM_LENGTH = 6
# The same labels, names and classes come back on every page of a site.
_REMEMBERED = 4096
_FIRST_CJK = "\u2e80"
# After Latin, where the other alphabets start, then symbols with Chinese and Japanese, then Korean.
_SCRIPTS = ("\u0370", "\u2000", "\uac00")
# Two spaces, so that neighbouring matches each have one to anchor on.
_GAP = "  "
NOTHING: frozenset[str] = frozenset()

_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LOWER_OR_SPACE = bytes(b if bytes((b,)).isalpha() else 32 for b in range(256)).lower()
_WORD = re.compile(r"[^\W\d_]+")
_WORD_AMID_CJK = re.compile(r"[a-z]+|[^\W\d_a-z]+|[※〒]")
_NOT_WORD = re.compile(r"[\W_]+")


def meaning(text: str) -> frozenset[str]:
    """The meanings of a text that is one known word, with at most punctuation around it."""
    senses, folded = _senses(), fold(text)
    return senses.get(folded) or senses.get(folded.strip(" :.,*-~〜()[]!"), NOTHING)


@lru_cache(_REMEMBERED)
def meanings(text: str) -> frozenset[str]:
    """The meanings of all the known words in a text or a name."""
    return _senses().get(fold(text)) or _find("labels", name_words(text[:MAX_TEXT]))


def concepts(text: str) -> frozenset[str]:
    """The concepts of all the known words in a text or a name."""
    return read_concepts(text[:MAX_TEXT])[1] if text else NOTHING


@lru_cache(_REMEMBERED)
def read_concepts(text: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """A short text's words, and their concepts."""
    words = name_words(text)
    # Old pages space a caption out to widen its button: 検　索.
    if len(words) > 1 and len(words[0]) == 1 and len(joined := "".join(words)) == len(words):
        words = [joined]
    return tuple(words), _find("kinds", words)


def name_words(text: str) -> list[str]:
    """The lower-case words of a label, or of a name such as `ctl00$txtFirstName`."""
    if text.isascii():
        # Most texts have no hump to split at, and the expression is the slow way.
        humped = not text[1:].islower() and not text.istitle()
        spaced = " ".join(_ASCII_WORD.findall(text)) if humped else text
        return spaced.encode().translate(_LOWER_OR_SPACE).decode().split()
    text = fold(text)
    return (_WORD_AMID_CJK if max(text, default="") >= _FIRST_CJK else _WORD).findall(text)


def bare(text: str) -> str:
    """Only the letters and digits of a text, folded."""
    return _NOT_WORD.sub("", fold(text))


def _find(topic: str, words: list[str]) -> frozenset[str]:
    text = f" {_GAP.join(words)} "
    found = NOTHING
    for script in (0,) if text.isascii() else {0, *map(_script, words)}:
        automaton, senses = _matcher(topic, script)
        for pattern, _, _ in automaton.find_matches_as_indexes(text):
            found = found | senses[pattern] if found else senses[pattern]
    return found


def _script(word: str) -> int:
    return 0 if word.isascii() else bisect(_SCRIPTS, max(word))


@cache
def _senses() -> dict[str, frozenset[str]]:
    senses: dict[str, frozenset[str]] = {}
    for sense, words in vocabulary("labels").items():
        only = frozenset((sense,))
        for word in words.words:
            senses[word] = senses[word] | only if word in senses else only
    return senses


@cache
def _matcher(topic: str, script: int) -> tuple[AhoCorasick, list[frozenset[str]]]:
    """Building one is a large part of a short run, so each holds the words of one script."""
    senses: dict[str, frozenset[str]] = {}
    patterns = _stem_patterns if topic == "kinds" else _word_patterns
    for sense, words in vocabulary(topic).items():
        only = NOTHING if sense == "none" else frozenset((sense,))
        for entry in words.words:
            if _script(entry) == script:
                for pattern in patterns(entry):
                    senses[pattern] = senses[pattern] | only if pattern in senses else only
    automaton = AhoCorasick(
        senses, MatchKind.LeftmostLongest, False, implementation=Implementation.ContiguousNFA
    )
    return automaton, list(senses.values())


def _word_patterns(entry: str) -> tuple[str, ...]:
    if entry >= "\u2000":  # From here on come symbols, and scripts without spaces.
        return (entry.replace(" ", _GAP),)
    word = entry if entry.isalpha() else _GAP.join(name_words(entry))
    return (f" {word} ",) if word else ()


def _stem_patterns(entry: str) -> tuple[str, ...]:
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
