"""Split a query by what a text begins with: `a`, `b`, and for too many, `ba`, `be`."""

import math
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from itertools import pairwise
from typing import Literal

from tsurube.harvesting.by_word import TEXT_COST, Box
from tsurube.harvesting.coverage import Coverage, Outcome, Splitter
from tsurube.harvesting.region import Region
from tsurube.harvesting.register import Cell
from tsurube.harvesting.word_choice import words_of
from tsurube.store.kept import Kept
from tsurube.words import fold

# Whether a box finds the start of one column, any part or start of a word, or only whole words.
Matching = Literal["start", "part", "word"]

_SEEDS = ("s", "a", "mar")
# The commonest first letters beyond a to z in the names of Latin script.
_ACCENTED = "áåäçčéłöøšüž"
_USUAL_INITIALS = "smbw"
_COLUMNS_TRIED, _PROBE_LENGTH = 3, 2
_LONGEST_PREFIX = 40
_MAX_KNOWN = 20_000
_BEFORE_WORDS, _AFTER_WORDS = TEXT_COST, 3 * TEXT_COST


class ByPrefix:
    """Parts by a column's start never overlap, so that is tried before words. Others come after."""

    def __init__(self, box: Box) -> None:
        self._box = box
        self._matching: Matching | None = None
        self._column = ""
        self._ending = ""
        """What a search engine wants after a word's beginning."""
        self._is_last_resort = False
        self._known: dict[str, None] = {}

    def cost(self, coverage: Coverage, region: Region) -> float | None:
        if self._matching == "word" or self._box.given or not self._box.is_free(region):
            return None
        return (_AFTER_WORDS if self._is_last_resort else _BEFORE_WORDS) + self._box.rank

    def probes(self, coverage: Coverage, region: Region) -> Iterator[Cell]:
        """Beginnings of titles that should each have about half as many records as can be read."""
        if self._matching == "word":
            return iter(())
        titles = [fold(record.title or "") for record in region.sample]
        starts = (title[:length] for title in titles for length in (1, 2, 3, 4))
        counts = Counter(s for s in starts if s.isalnum() and len(s) >= self._box.shortest)
        size = coverage.probe_size(region)
        best = sorted(counts, key=lambda start: (abs(math.log(counts[start] / size)), len(start)))
        apart = [s for at, s in enumerate(best[:100]) if not s.startswith(tuple(best[:at]))]
        # A list in the order of its titles is whole up to its last initial, so the others tell.
        initials = [title[:1] for title in titles]
        if titles and sum(a != b for a, b in pairwise(initials)) < len(set(initials)):
            unseen = [letter for letter in _USUAL_INITIALS if letter not in initials]
            apart = [*unseen[:1], titles[-1][: self._box.shortest], *apart]
        return (self._cell(region, start) for start in apart if start)

    async def split(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        if self._matching is None:
            self._matching = await self._find_matching(coverage, region)
            if self._matching == "word":
                self._ending = "*"
                self._matching = await self._find_matching(coverage, region)
            self._is_last_resort = self._is_last_resort or self._matching == "part"
            if self._is_last_resort or self._matching == "word":
                return "later"
        self._note(region.sample)
        was_early = not self._is_last_resort
        outcome = await self._expand(coverage, region, "", others)
        if was_early and self._is_last_resort:
            return "later"
        # There are too many kanji to try, so the ones that were not seen remain in doubt.
        has_no_alphabet = any(text[:1] >= "\u3400" for text in self._known)
        return "unsure" if has_no_alphabet and outcome == "whole" else outcome

    async def _expand(
        self, coverage: Coverage, region: Region, prefix: str, others: Sequence[Splitter]
    ) -> Outcome:
        outcome: Outcome = "whole"
        was_early = not self._is_last_resort
        for longer in self._longer(prefix, region):
            if longer.endswith(" "):  # Sites trim it, and would list the whole region again.
                result = await self._expand(coverage, region, longer, others)
                outcome = outcome if result == "whole" else result
                continue
            if await self._is_unused(coverage, region, longer):
                continue
            part = await coverage.ask(self._cell(region, longer))
            starts = all(
                fold(r.fields.get(self._column, "")).startswith(longer) for r in part.sample
            )
            if self._matching == "start" and not starts:
                self._matching, self._is_last_resort = "part", True
            # A box that wants three letters would take 17,576 queries, so words go first.
            self._is_last_resort |= part.refusal == "rejected" and len(longer) > 1
            if was_early and self._is_last_resort:
                return "unsure"
            self._note(part.sample)
            deeper = [_Longer(self, longer)] if len(longer) < _LONGEST_PREFIX else []
            if not await coverage.finish(part, [*deeper, *others]):
                outcome = "gaps"
        return outcome

    async def _is_unused(self, coverage: Coverage, region: Region, prefix: str) -> bool:
        """A first letter that no known record has is asked once of the whole site."""
        top = coverage.top
        if len(prefix) > 1 or region is top or any(text[:1] == prefix for text in self._known):
            return False
        async with aclosing(coverage.register.pages(self._cell(top, prefix))) as pages:
            page = await anext(pages)
        return not (page.records or page.refusal)

    def _cell(self, region: Region, prefix: str) -> Cell:
        return self._box.cell(region, prefix + self._ending)

    def _longer(self, prefix: str, region: Region) -> Iterator[str]:
        """The prefix with each next character, likeliest first. New ones turn up meanwhile."""
        done: set[str] = set()
        while True:
            after = Counter(
                text[len(prefix) :][:1] for text in self._known if text.startswith(prefix)
            )
            used = Counter("".join(text[:_LONGEST_PREFIX] for text in self._known))
            likely = [c for c, _ in after.most_common() if c]
            others = [c for c, _ in used.most_common() if c.isalnum()]
            others += string.ascii_lowercase + string.digits
            if not prefix and self._matching == "start":
                others += _ACCENTED
            # Where only letters are known to follow, digits aren't tried, and the other way round.
            # A stated total ends the split as soon as it is met, so then trying all costs little.
            if prefix and not region.total:
                kinds = {c.isalpha() for c in likely if c != " "} or {True}
                others = [c for c in others if c.isalpha() in kinds]
            todo = [c for c in dict.fromkeys([*likely, *others]) if c not in done]
            if not prefix[-1:].strip():
                todo = [c for c in todo if c != " "]
            if not todo:
                return
            done.update(todo)
            yield from (prefix + c for c in todo)

    def _note(self, records: Sequence[Kept]) -> None:
        for record in records:
            if self._matching == "start":
                self._known[fold(record.fields.get(self._column, ""))] = None
            else:
                self._known |= dict.fromkeys(words_of(record.title or record.text))
        while len(self._known) > _MAX_KNOWN:
            del self._known[next(iter(self._known))]

    async def _find_matching(self, coverage: Coverage, region: Region) -> Matching:
        """Type the first letters of a known value, or else a likely letter, and see what comes."""
        first = region.sample[0] if region.sample else None
        texts = [t for n, t in first.fields.items() if n not in first.typed] if first else []
        length = max(self._box.shortest, _PROBE_LENGTH)
        starts = [fold(text)[:length] for text in texts if text[: length + 1].isalnum()]
        waiting = [s for s in starts[:_COLUMNS_TRIED] or _SEEDS if len(s) >= self._box.shortest]
        for typed in waiting:
            part = await coverage.ask(self._cell(region, typed), enough=lambda _: True)
            if part.refusal and len(typed) < 4 and len(waiting) < 12:
                self._is_last_resort |= part.refusal == "rejected" and len(typed) > 1
                longer = [fold(t)[: len(typed) + 1] for t in texts if fold(t).startswith(typed)]
                waiting += longer[:1] or [typed + vowel for vowel in "ao"]
            if not part.sample or part.echoes(region):
                continue
            for name in part.sample[0].fields:
                if all(fold(r.fields.get(name, "")).startswith(typed) for r in part.sample):
                    self._column = name
                    if any(typed not in words_of(r.fields[name]) for r in part.sample):
                        return "start"
            if any(typed in fold(r.text) and typed not in words_of(r.text) for r in part.sample):
                return "part"
        return "word"


class _Longer:
    """Splits the records of one prefix by their next character."""

    def __init__(self, parent: ByPrefix, prefix: str) -> None:
        self._parent, self._prefix = parent, prefix

    def cost(self, coverage: Coverage, region: Region) -> float | None:
        return (
            _BEFORE_WORDS
            if region.cell.get(self._parent._box.key, "").rstrip("*") == self._prefix
            else None
        )

    async def split(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        return await self._parent._expand(coverage, region, self._prefix, others)

    def probes(self, coverage: Coverage, region: Region) -> Iterator[Cell]:
        rarest = sorted(
            self._parent._longer(self._prefix, region), key=lambda p: p[-1] not in "uoiea"
        )
        return (self._parent._cell(region, p) for p in rarest if not p.endswith(" "))
