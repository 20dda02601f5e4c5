"""Find known words in a text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from tsurube.words.tokens import FIRST_CJK, STEM, fold_all, name_words

NOTHING: frozenset[str] = frozenset()
# Thai to Myanmar, Khmer, Hangul and the CJK blocks: scripts in which no space marks a word's end.
_UNSPACED = (
    (0x0E00, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0xD7FF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
# `Meanings` puts two spaces between words, so that neighbouring matches each have one to anchor on.
_GAP = "  "
Span = tuple[int, int]


class Words:
    """A set of words. Every text given to it must have been through `fold`."""

    def __init__(self, words: Iterable[str]) -> None:
        self._written = list(words)

    @cached_property
    def words(self) -> frozenset[str]:
        """Folded on first use, since a search needs few of a topic's meanings."""
        return frozenset(filter(None, fold_all(self._written)))

    def __contains__(self, folded: str) -> bool:
        """Whether the whole text is one of the words."""
        return folded in self.words

    def spans(self, folded: str) -> list[Span]:
        """Where the words stand, left to right and longest first, none inside another word."""
        found = self._automaton.find_matches_as_indexes(folded, overlapping=True)
        if not found:
            return []
        whole = [
            (start, -end)
            for _, start, end in found
            if _is_boundary(folded, start) and _is_boundary(folded, end)
        ]
        spans: list[Span] = []
        for start, minus_end in sorted(whole):
            if not spans or start >= spans[-1][1]:
                spans.append((start, -minus_end))
        return spans

    def find(self, folded: str) -> str | None:
        """The first of the words that stands in the text."""
        spans = self.spans(folded)
        return folded[spans[0][0] : spans[0][1]] if spans else None

    def occurs(self, folded: str) -> bool:
        """Whether any of the words is in the text, even inside another: a cheap first test."""
        return bool(self._automaton.find_matches_as_indexes(folded))

    @cached_property
    def _automaton(self) -> AhoCorasick:
        return AhoCorasick(self.words, store_patterns=False)


class Meanings:
    """Words with their meanings, to be found among the words of a label or a name.

    `tokenise` splits the listed words, and must be what splits the texts. A word matches whole,
    except that Chinese, Japanese and Korean words match anywhere, and a leading `=` forbids even
    that. The longest match wins, so a word of the meaning "none" can hide a false friend.

    With `compounds`, a long word also matches inside a longer one ("search" in "productsearch"),
    and `*` opens an end of a short one. Such lists are written as they are matched: folded.
    """

    def __init__(
        self,
        table: Mapping[str, Iterable[str]],
        tokenise: Callable[[str], Sequence[str]] = name_words,
        *,
        compounds: bool = False,
    ) -> None:
        self._table, self._tokenise, self._compounds = table, tokenise, compounds
        self._finders: dict[bool, tuple[AhoCorasick, list[frozenset[str]]]] = {}

    def of(self, folded: str) -> frozenset[str]:
        """The meanings of a folded text that is one listed word and nothing else."""
        return self._whole.get(folded, NOTHING)

    def within(self, words: Sequence[str]) -> frozenset[str]:
        """The meanings of all the known words among some."""
        text = f" {_GAP.join(words)} "
        automaton, senses = self._finder(text.isascii())
        found = NOTHING
        for pattern, _, _ in automaton.find_matches_as_indexes(text):
            found = found | senses[pattern] if found else senses[pattern]
        return found

    def split(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        """The meanings among some words, in order, and the words that are left over."""
        text = f" {_GAP.join(words)} "
        automaton, senses = self._finder(text.isascii())
        found, rest, at = [], [], 0
        for pattern, start, end in automaton.find_matches_as_indexes(text):
            found += sorted(senses[pattern])
            rest += text[at:start].split()
            at = end
        return found, rest + text[at:].split()

    @cached_property
    def _whole(self) -> dict[str, frozenset[str]]:
        return _senses({meaning: fold_all(entries) for meaning, entries in self._table.items()})

    def _finder(self, is_ascii: bool) -> tuple[AhoCorasick, list[frozenset[str]]]:
        """Building one is a large part of a short run, so an ASCII text gets only ASCII words."""
        if is_ascii not in self._finders:
            senses = _senses(
                {m: self._spelled(words, is_ascii) for m, words in self._table.items()}
            )
            # This kind is the quickest to build.
            kind = Implementation.ContiguousNFA
            automaton = AhoCorasick(senses, MatchKind.LeftmostLongest, False, implementation=kind)
            self._finders[is_ascii] = automaton, list(senses.values())
        return self._finders[is_ascii]

    def _spelled(self, entries: Iterable[str], is_ascii: bool) -> list[str]:
        # "Título" may be tokenised without its accent, and "Straße" is folded to "strasse".
        wanted = [entry for entry in entries if entry < "\u0370"] if is_ascii else entries
        return [pattern for entry in wanted for pattern in self._patterns(entry)]

    def _patterns(self, entry: str) -> tuple[str, ...]:
        """How a word is looked for: with a space at each end that must be the end of a word."""
        if self._compounds or (entry.isascii() and entry.isalpha() and entry.islower()):
            word = entry.strip("*=").replace(" ", _GAP)
        else:
            word = _GAP.join(self._tokenise(entry))
        if not word:
            return ()
        if entry[0] == "=":
            return (f" {word} ",)
        # From this length a word is seldom part of an unrelated one, and often of a compound.
        is_stem = self._compounds and len(word) >= STEM and " " not in word
        if not (is_stem or entry[-1] == "*" or word[-1] >= FIRST_CJK):
            word += " "
        if word[0] >= FIRST_CJK:
            return (word,)
        # The twin with a space lets "mailing" outrun "mail*", which starts a space earlier.
        return (word, " " + word) if is_stem or entry[0] == "*" else (" " + word,)


def _senses(table: Mapping[str, Iterable[str]]) -> dict[str, frozenset[str]]:
    """The meanings of each spelling."""
    senses: dict[str, frozenset[str]] = {}
    for meaning, spellings in table.items():
        only = NOTHING if meaning == "none" else frozenset((meaning,))
        for spelling in spellings:
            senses[spelling] = senses[spelling] | only if spelling in senses else only
    return senses


def _is_boundary(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    if len(pair) < 2 or not pair.isalnum():
        return True
    return max(pair) >= "\u0e00" and any(a <= ord(c) <= z for c in pair for a, z in _UNSPACED)
