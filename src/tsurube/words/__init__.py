"""Words of human languages, and finding them in text.

The words live in `TOPIC/LANGUAGE.json`, each file a map from a meaning to the words for it.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import msgspec
from ahocorasick_rs import AhoCorasick

from tsurube.html import fold

# Thai to Myanmar, Khmer, Hangul and the CJK blocks: scripts in which no space marks a word's end.
_UNSPACED = (
    (0x0E00, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0xD7FF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
_LANGUAGE = msgspec.json.Decoder(dict[str, list[str]])


class Words:
    """A set of words. Every text given to it must have been through `fold`."""

    def __init__(self, words: Iterable[str]) -> None:
        self._written = list(words)

    @cached_property
    def words(self) -> frozenset[str]:
        """Folded on first use, since a search needs few of a topic's meanings."""
        return frozenset(filter(None, map(fold, self._written)))

    def __contains__(self, folded: str) -> bool:
        """Whether the whole text is one of the words."""
        return folded in self.words

    def spans(self, folded: str) -> list[tuple[int, int]]:
        """Where the words stand, left to right and longest first, none inside another word."""
        found = self._automaton.find_matches_as_indexes(folded, overlapping=True)
        whole = [
            (start, -end)
            for _, start, end in found
            if _is_boundary(folded, start) and _is_boundary(folded, end)
        ]
        spans: list[tuple[int, int]] = []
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


@cache
def vocabulary(topic: str) -> dict[str, Words]:
    """The words for each meaning of a topic, in all languages together."""
    merged: defaultdict[str, list[str]] = defaultdict(list)
    for path in sorted(Path(__file__).with_name(topic).glob("*.json"), key=str):
        language = _LANGUAGE.decode(path.read_bytes())
        for meaning, words in language.items():
            merged[meaning] += words
    return {meaning: Words(words) for meaning, words in merged.items()}


def _is_boundary(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    if len(pair) < 2 or not pair.isalnum():
        return True
    return max(pair) >= "\u0e00" and any(a <= ord(c) <= z for c in pair for a, z in _UNSPACED)
