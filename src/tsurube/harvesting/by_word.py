"""Search for words of the records so far, each chosen to bring the most new ones for a request.

This is the adaptive method of Ntoulas, Zerfos and Cho (2005), with one addition. Words are grouped
by the column that they stand in, and each group's yield is learned. Every record has just one
surname or town, so the words of such a group overlap least, and they come to be preferred.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from itertools import chain, islice

import msgspec

from tsurube.forms import Parameter
from tsurube.harvesting.coverage import Coverage, Outcome, Region, Splitter
from tsurube.harvesting.register import TEXT, Cell
from tsurube.html import text
from tsurube.searching.probe_queries import NONSENSE, guesses
from tsurube.searching.visit import Opened
from tsurube.store.kept import Kept
from tsurube.words import fold, vocabulary

WILDCARDS = ("*", "%")
# Runs of kanji and of katakana are the nearest to words that Japanese and Chinese show.
_WORD = re.compile(r"[一-鿿々]{2,4}|[ァ-ー]{2,}|[^\W_\u3040-\u9fff]+")
_MAX_INDEXED, _OWN_SEEDS = 50_000, 15
# A group's yield is mostly that of its last few words.
_MEMORY = 0.8
# The search ends when this many queries in a row, or this share of all, have brought nothing new.
_PATIENCE, _PATIENCE_SHARE = 40, 0.25
_SHORT_FIELD = 3
_COST = 20
_PAIRS = ("", "pairs")

Group = tuple[str, str]


def words_of(shown: str) -> list[str]:
    return _WORD.findall(fold(shown))


class Box:
    """A text box. `given` is what the user put in it, to which words can only be added."""

    def __init__(self, parameter: Parameter, given: str, rank: float) -> None:
        self.key = TEXT if parameter.main else parameter.key
        self.given, self.rank, self.shortest = given, rank, parameter.min_length or 1

    def is_free(self, region: Region) -> bool:
        return region.cell.get(self.key, "*") in WILDCARDS

    def cell(self, region: Region, words: str) -> Cell:
        return {**region.cell, self.key: f"{self.given} {words}".strip()}


class _Yield(msgspec.Struct):
    """What a group's recent words brought, for each record that they were known to be in."""

    known: float = 0.5
    new: float = 0.0


class _Index:
    """The words of the records seen in one region."""

    def __init__(self, shortest: int) -> None:
        self.records: dict[str, list[str]] = {}
        self.holders: defaultdict[str, list[str]] = defaultdict(list)
        self.unasked: defaultdict[Group, defaultdict[int, dict[str, None]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        """Each group's words, by the number of records that they are in."""
        self.groups: dict[str, Group] = {}
        self.asked: set[str] = set()
        self._shortest = shortest

    def add(self, records: list[Kept]) -> None:
        for record in records:
            name = f"{record.title}\n{record.url}" if record.url else record.text
            if name in self.records or len(self.records) >= _MAX_INDEXED:
                continue
            own = dict(self._grouped(record))
            self.records[name] = list(own)
            for word, group in own.items():
                by_count = self.unasked[self.groups.setdefault(word, group)]
                self._drop(word)
                self.holders[word].append(name)
                if word not in self.asked:
                    by_count[len(self.holders[word])][word] = None

    def take(self, word: str) -> None:
        self._drop(word)
        self.asked.add(word)

    def _drop(self, word: str) -> None:
        if word in self.groups:
            by_count, count = self.unasked[self.groups[word]], len(self.holders[word])
            by_count[count].pop(word, None)
            if not by_count[count]:
                del by_count[count]

    def _grouped(self, record: Kept) -> Iterator[tuple[str, Group]]:
        for name, shown in (record.fields or {"text": record.text}).items():
            words = [] if shown.startswith("http") else words_of(shown)
            for at, word in enumerate(words):
                place = str(at) if len(words) <= _SHORT_FIELD else "any"
                if len(word) >= max(self._shortest, 2):
                    yield word, (name, "number" if word.isdecimal() else place)


class ByWord:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._wants_all: bool | None = None
        """Whether a record must have every word typed, so that another word narrows a query."""

    @property
    def adds_to_query(self) -> bool:
        return bool(self._box.given)

    def cost(self, coverage: Coverage, region: Region) -> float | None:
        if not self._box.is_free(region) or (self._box.given and not self._wants_all):
            return None
        return _COST + self._box.rank

    def probes(self, coverage: Coverage, region: Region) -> Iterator[Cell]:
        """Words whose lists should be short enough to read to their ends."""
        counts = Counter(
            w for r in region.sample for w in dict.fromkeys(words_of(r.title or r.text))
        )
        size = coverage.probe_size(region)
        words = [
            word for word in counts if len(word) >= max(self._box.shortest, 2 + word.isascii())
        ]
        words.sort(key=lambda word: (word.isdecimal(), abs(math.log(counts[word] / size))))
        return (self._box.cell(region, word) for word in words)

    async def test_narrowing(self, coverage: Coverage, region: Region, words: str = "") -> bool:
        """A word that matches nothing, added to a query, shows whether it must match them all."""
        if self._wants_all is None:
            cell = self._box.cell(region, f"{words} {NONSENSE}")
            async with aclosing(coverage.register.pages(cell)) as pages:
                page = await anext(pages)
            self._wants_all = not (page.records or page.refusal)
        return self._wants_all

    async def split(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        index = _Index(self._box.shortest)
        index.add(region.sample)
        coverage.watchers.append(index.add)
        try:
            await _Search(self, self._box, coverage, region, index).run(others)
        finally:
            coverage.watchers.remove(index.add)
        return "unsure"


class _Search:
    """The words asked within one region."""

    def __init__(
        self, owner: ByWord, box: Box, coverage: Coverage, region: Region, index: _Index
    ) -> None:
        self._owner, self._box, self._coverage = owner, box, coverage
        self._region, self._index = region, index
        self._yields: defaultdict[Group, _Yield] = defaultdict(_Yield)
        self._overflowing: dict[str, int] = {}
        """The words with more records than the site lists, and about how many each has."""
        self._recaught = self._caught = 0.0
        self._seeds = iter(_seeds(coverage.register.opened))

    async def run(self, others: Sequence[Splitter]) -> None:
        region, asked, idle = self._region, 0, 0
        while idle < max(_PATIENCE, _PATIENCE_SHARE * asked) and (choice := self._choose()):
            words, group, known = choice
            self._index.take(words)
            before = region.count
            part = await self._coverage.ask(
                self._box.cell(region, words),
                to_the_cap=True,
                enough=lambda part, known=known, before=before: self._has_enough(
                    part, known, before
                ),  # type: ignore[misc]
            )
            if part.listed and part.echoes(region) and asked > 2 and idle == asked:
                return
            overflows = part.is_cut and (
                part.ended or part.refusal or (part.guess or 0) > self._coverage.room
            )
            if overflows and part.refusal != "rejected" and " " not in words:
                # Where the form only wanted some words, its other fields can now do the rest.
                if region.refusal == "rejected" and any(
                    (s.cost(self._coverage, part) or 0) < 10
                    for s in others
                    if s.cost(self._coverage, part) is not None
                ):
                    await self._coverage.finish(part, others)
                elif await self._owner.test_narrowing(self._coverage, region, words):
                    self._overflowing[words] = part.guess or 2 * self._coverage.room
            self._learn(group, known, region.count - before, part)
            asked += 1
            idle = 0 if region.count > before or not region.count else idle + 1

    def _has_enough(self, part: Region, known: int, before: int) -> bool:
        """Whether the rest of a list is not worth its pages, as nearly all of it is known."""
        if not part.total:
            return False
        unseen = part.total - known - (self._region.count - before)
        return unseen <= 0 or unseen / (part.total - part.listed or 1) < self._new_share() / 3

    def _new_share(self) -> float:
        total = self._region.total or self._coverage.estimate
        return max(1 - self._region.count / total, 0) if total else 0

    def _learn(self, group: Group, known: int, new: int, part: Region) -> None:
        own = self._yields[group]
        own.known, own.new = own.known * _MEMORY + max(known, 1), own.new * _MEMORY + new
        if part.total and part.total > known + new:
            own.new += (part.total - known - new) / 2
        # As in capture and recapture, less the one record that the word was taken from.
        if known and (size := part.total or (not part.is_cut and part.listed)):
            self._recaught = self._recaught * 0.95 + min(known, size) - 1
            self._caught = self._caught * 0.95 + size - 1
            if self._recaught > 0 and self._coverage.count == self._region.count:
                self._coverage.estimate = self._region.count * self._caught / self._recaught

    def _choose(self) -> tuple[str, Group, int] | None:
        """The words with the best hope of new records for a page, their group and known count."""
        best, choice = -1.0, None
        for group, by_count in self._index.unasked.items():
            for known, words in by_count.items():
                if words and (worth := self._worth(group, known)) > best:
                    best, choice = worth, (next(iter(words)), group, known)
        if (pair := self._pair()) and self._worth(_PAIRS, pair[1]) > best:
            return pair[0], _PAIRS, pair[1]
        seed = (
            None if choice else next((s for s in self._seeds if s not in self._index.asked), None)
        )
        return (seed, ("", "seeds"), 0) if seed else choice

    def _worth(self, group: Group, known: int) -> float:
        room, size = self._coverage.room, self._coverage.page_size
        own, share = self._yields[group], self._new_share()
        # What a group has shown is drawn towards what any word would bring by now.
        usual = min(share / max(1 - share, 0.01), 8) if share else 1
        ratio = (
            (own.new + usual * 3) / (own.known + 3) if own.known > 0.5 else max(usual * 1.5, 0.3)
        )
        total = known * (1 + ratio)
        # The first of a list that is cut are the first of every list, and so are mostly known.
        new = known * ratio * (1 if total <= room else 0.3 * room / total)
        return new / (math.ceil(min(total, room) / size) if size else 1)

    def _pair(self) -> tuple[str, int] | None:
        """The word that lacks most records, and a second that should bring it under the cap."""
        index, room = self._index, self._coverage.room
        while self._overflowing:
            word = max(
                self._overflowing, key=lambda w: 1 - len(index.holders[w]) / self._overflowing[w]
            )
            holders, total = index.holders[word], self._overflowing[word]
            beside = Counter(
                other for name in holders for other in index.records[name] if other != word
            )
            fitting = 0.7 * room * len(holders) / max(total, 1)
            for other, known in beside.most_common():
                is_done = other in index.asked and other not in self._overflowing
                fresh = not {f"{word} {other}", f"{other} {word}"} & index.asked
                if known <= max(fitting, 1) and fresh and not is_done:
                    return f"{word} {other}", known
            del self._overflowing[word]
        return None


def _seeds(opened: Opened) -> list[str]:
    """Words to begin with: the form's own examples, common words, and those of its page."""
    tree = opened.page.tree
    examples = (box.attr("placeholder") or "" for box in tree.body.select("input[placeholder]"))
    hinted = [word for example in examples for word in words_of(example)[::-1] if len(word) > 2]
    guessed = (query.text or "" for query in islice(guesses(opened), 4))
    shown = [word for word in words_of(text(tree.body)) if len(word) > 3 or not word.isascii()]
    usual = sorted(
        vocabulary("harvest")["seed"].words, key=lambda word: (not word.isascii(), len(word), word)
    )
    seeds = chain(hinted[:_OWN_SEEDS], guessed, shown[:_OWN_SEEDS], usual)
    return list(filter(None, dict.fromkeys(seeds)))
