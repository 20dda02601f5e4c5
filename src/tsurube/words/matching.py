"""Find known words in a text.

A search uses some sixty word lists, most of them on a few short texts, so a list must be ready at
once: building an automaton for each took a tenth of a cold search. Instead, words are filed under
their first *piece*, and only those whose first piece a text has are looked for in it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from tsurube.patterns import pattern
from tsurube.words.tokens import REMEMBERED, fold_all

Span = tuple[int, int]

# Thai to Myanmar, Khmer, Hangul and the CJK blocks: scripts in which no space marks a word's end.
_UNSPACED = (
    (0x0E00, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0xD7FF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)
# A piece is a run of ASCII letters and digits, or any other one character.
_FIRST_PIECES = pattern(r"([A-Za-z0-9]+|.).*")
_IN_RUNS = bytes(byte for byte in range(128) if chr(byte).isalnum())
_KEEP_RUNS = bytes(byte if byte in _IN_RUNS else 32 for byte in range(256))
_NOT_ALONE = _IN_RUNS + b" "
# A text that is longer is a page's, not a label's, and too large to remember thousands of.
_SHORT = 400
# Where more words than this begin alike, as in a large dictionary, they are not tried one by one.
_MANY = 100


class Words:
    """A set of words. Every text given to it must have been through `fold`."""

    def __init__(self, words: Iterable[str], *, are_folded: bool = False) -> None:
        self.words = frozenset(words if are_folded else filter(None, fold_all(words)))
        self._lengths: dict[str, set[int]] = {}
        self._pieces: dict[str, list[tuple[str, frozenset[str]]]] = {}

    def __contains__(self, folded: str) -> bool:
        """Whether the whole text is one of the words."""
        return folded in self.words

    def spans(self, folded: str) -> list[Span]:
        """Where the words stand, left to right and longest first, none inside another word."""
        is_short = len(folded) <= _SHORT
        pieces = _short_texts_pieces(folded) if is_short else _long_texts_pieces(folded)
        if self._first_pieces.isdisjoint(pieces):
            return []
        ends: dict[int, int] = {}
        for piece in self._first_pieces & pieces:
            words = self._by_first_piece[piece]
            if len(words) > _MANY:
                words = self._cut_from(folded, piece)
            elif not is_short:  # Each search of it is slow, so a word's other pieces are seen to.
                words = [word for word, own in self._with_pieces(piece) if own <= pieces]
            for word in words:
                if word not in folded:
                    continue
                for start in _places(word, folded):
                    end = start + len(word)
                    if _is_boundary(folded, start) and _is_boundary(folded, end):
                        ends[start] = max(end, ends.get(start, 0))
        spans: list[Span] = []
        for start in sorted(ends):
            if not spans or start >= spans[-1][1]:
                spans.append((start, ends[start]))
        return spans

    def find(self, folded: str) -> str | None:
        """The first of the words that stands in the text."""
        spans = self.spans(folded)
        return folded[spans[0][0] : spans[0][1]] if spans else None

    def occurs(self, folded: str) -> bool:
        """Whether any of the words is in the text, even inside another. Slow for a long list."""
        for word in self._ascii_words if folded.isascii() else self.words:
            if word in folded:
                return True
        return False

    @cached_property
    def _ascii_words(self) -> list[str]:
        return list(filter(str.isascii, self.words))

    @cached_property
    def _by_first_piece(self) -> dict[str, list[str]]:
        filed = defaultdict(list)
        firsts = _FIRST_PIECES.findall("\n".join(self.words))
        for first, word in zip(firsts, self.words, strict=True):
            filed[first].append(word)
        return filed

    @cached_property
    def _first_pieces(self) -> frozenset[str]:
        return frozenset(self._by_first_piece)

    def _with_pieces(self, first: str) -> list[tuple[str, frozenset[str]]]:
        """The words that begin with a piece, each with all its pieces."""
        if first not in self._pieces:
            self._pieces[first] = [(word, _pieces(word)) for word in self._by_first_piece[first]]
        return self._pieces[first]

    def _cut_from(self, folded: str, piece: str) -> list[str]:
        """The words that begin with a piece and are in a text, found by their lengths."""
        if piece not in self._lengths:
            self._lengths[piece] = set(map(len, self._by_first_piece[piece]))
        lengths = self._lengths[piece]
        cuts = (folded[at : at + length] for at in _places(piece, folded) for length in lengths)
        return list(self.words.intersection(cuts))


def _pieces(text: str) -> frozenset[str]:
    # Bytes are translated several times as fast as a regular expression would split the text.
    data = text.encode(errors="replace")
    runs = data.translate(_KEEP_RUNS).decode().split()
    return frozenset((*runs, *data.translate(None, _NOT_ALONE).decode()))


# One text is usually searched for several lists in turn.
_short_texts_pieces = lru_cache(REMEMBERED)(_pieces)
_long_texts_pieces = lru_cache(4)(_pieces)


def _places(part: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


def _is_boundary(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    if len(pair) < 2 or not pair.isalnum():
        return True
    return max(pair) >= "\u0e00" and any(a <= ord(c) <= z for c in pair for a, z in _UNSPACED)
