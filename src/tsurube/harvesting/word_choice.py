"""Choose the word, or the pair of words, that should bring the most new records for a request.

This is the adaptive method of Ntoulas, Zerfos and Cho (2005): a word's count in the records so far
foretells its count in all. Here words are also grouped by the column that they stand in, and each
group's yield is learned. A record has just one town, so the towns' lists never overlap, and to go
through them all is cheaper than to take the best word of any column each time.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, islice
from typing import NamedTuple

import msgspec

from tsurube.patterns import pattern
from tsurube.store.kept import Kept
from tsurube.words import fold

# Runs of kanji and of katakana are the nearest to words that Japanese and Chinese show.
_WORD = pattern(r"[一-鿿々]{2,4}|[ァ-ー]{2,}|[^\W_\u3040-\u9fff]+")
_MAX_INDEXED = 50_000
# In a field of up to this many words, such as a name, each place is a group of its own.
_SHORT_FIELD = 3
# A group's yield is mostly that of its last few words, and counts beside so many records of guess.
_MEMORY, _PRIOR = 0.85, 3
# Pairs are counted anew after this many queries, in so many records and words of each.
_PAIRS_EVERY, _PAIRED_RECORDS, _PAIRED_WORDS = 10, 3000, 8
# The first records of a list that is cut are the first of every list, and so are mostly known.
_WORTH_WHEN_CUT = 0.5

# How strongly a group that could reach every record is preferred. At 0 the choice flits between
# columns, whose lists overlap, and 94% of a mock register came where at 6 it was 99%.
_LOYALTY = 6
# A group none of whose first words finds anything is of a column that is not searched.
_UNSEARCHED = 4

Group = tuple[str, ...]


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


class Pick(NamedTuple):
    words: str
    group: Group = ()
    known: int = 0
    """How many of the records so far have these words."""


class _Group(msgspec.Struct):
    """Some words, and what those that were asked brought for the records known to have them."""

    unasked: defaultdict[int, dict[str, None]] = msgspec.field(
        default_factory=lambda: defaultdict(dict)
    )
    """By the number of records that have them."""
    known: float = 0
    new: float = 0
    sightings: int = 0
    singles: int = 0
    """How many of its words only one record has."""
    tries: int = 0
    hits: int = 0

    @property
    def hit_rate(self) -> float:
        return (
            0 if self.tries >= _UNSEARCHED and not self.hits else (self.hits + 1) / (self.tries + 1)
        )

    @property
    def reach(self) -> float:
        """The chance that an unseen record has a known word of it, by Good and Turing's rule."""
        return 1 - self.singles / (self.sightings + 1)


class WordChoice:
    """Give `add` every record that comes, and `learn` the outcome of each pick."""

    def __init__(self, shortest: int) -> None:
        self._shortest = max(shortest, 2)
        self._records: dict[bytes, list[str]] = {}
        self._counts = Counter[str]()
        self._group_of: dict[str, Group] = {}
        self._groups = defaultdict[Group, _Group](_Group)
        self._overflowed: set[str] = set()
        self._pairs: list[Pick] = []
        self.asked: set[str] = set()
        self.may_pair = False
        """Whether the site is known to want every word that is typed."""

    def add(self, records: Mapping[bytes, Kept]) -> None:
        """`records` are by their identities."""
        for name, record in records.items():
            if name in self._records or len(self._records) >= _MAX_INDEXED:
                continue
            own = dict(self._grouped(record))
            self._records[name] = list(own)
            for word, place in own.items():
                group = self._groups[self._group_of.setdefault(word, place)]
                self._unlist(word)
                count = self._counts[word] = self._counts[word] + 1
                group.sightings += 1
                group.singles += (count == 1) - (count == 2)
                if word not in self.asked:
                    group.unasked[count][word] = None

    def best(self, room: int, page_size: int, unseen: float) -> Pick | None:
        """`room` is the cap, and `unseen` the share of all records that has not come yet."""
        if self.may_pair and len(self.asked) % _PAIRS_EVERY == 0:
            self._pairs = self._count_pairs(room * (1 - unseen))
        picks = [
            Pick(next(iter(words)), name, known)
            for name, group in self._groups.items()
            for known, words in group.unasked.items()
            if group.hit_rate
        ]
        picks += [
            pair
            for pair in self._pairs
            if pair.words not in self.asked and self._groups[pair.group].hit_rate
        ]
        return max(picks, key=lambda pick: self._worth(pick, room, page_size, unseen), default=None)

    def learn(self, pick: Pick, new: int, listed: int, overflowed: bool) -> None:
        self._unlist(pick.words)
        self.asked.add(pick.words)
        group = self._groups[pick.group]
        group.tries, group.hits = group.tries + 1, group.hits + bool(listed or overflowed)
        if overflowed:
            self._overflowed.add(pick.words)
        # A cut list shows only part of a word's yield. But words that every record has all give
        # the same one, so one that brings nothing does tell against its group.
        if listed and not (overflowed and new):
            group.known, group.new = group.known * _MEMORY + pick.known, group.new * _MEMORY + new

    def _worth(self, pick: Pick, room: int, page_size: int, unseen: float) -> float:
        """The new records that it should bring for each page."""
        group = self._groups[pick.group]
        usual = min(unseen / (1 - unseen + 1e-9), 8)
        ratio = (group.new + usual * _PRIOR) / (group.known + _PRIOR)
        total = pick.known * (1 + ratio)
        new = pick.known * ratio * (1 if total <= room else _WORTH_WHEN_CUT * room / total)
        pages = math.ceil(min(total, room) / page_size) if page_size else 1
        return new / pages * group.reach**_LOYALTY * group.hit_rate

    def _count_pairs(self, most: float) -> list[Pick]:
        """Pairs of words that each have too many records alone, but should fit together."""

        def is_common(word: str) -> bool:
            is_searched = self._groups[self._group_of[word]].hit_rate > 0
            is_left = word not in self.asked and self._counts[word] > most
            return is_searched and (word in self._overflowed or is_left)

        latest = list(self._records.values())[-_PAIRED_RECORDS:]
        scale = len(self._records) / max(len(latest), 1)
        counts = Counter(
            pair
            for words in latest
            for pair in combinations(sorted(filter(is_common, words))[:_PAIRED_WORDS], 2)
        )
        picks = (
            Pick(f"{one} {two}", min(groups) + max(groups), round(count * scale))
            for (one, two), count in counts.most_common()
            for groups in [(self._group_of[one], self._group_of[two])]
            if f"{one} {two}" not in self.asked
        )
        return list(islice(picks, 500))

    def _unlist(self, word: str) -> None:
        if word in self._group_of:
            unasked, count = self._groups[self._group_of[word]].unasked, self._counts[word]
            unasked[count].pop(word, None)
            if not unasked[count]:
                del unasked[count]

    def _grouped(self, record: Kept) -> Iterator[tuple[str, Group]]:
        for name, text in (record.fields or {"text": record.text}).items():
            words = [] if text.startswith("http") else words_of(text)
            for at, word in enumerate(words):
                place = str(at) if len(words) <= _SHORT_FIELD else "any"
                if len(word) >= self._shortest:
                    yield word, (name, "number" if word.isdecimal() else place)
