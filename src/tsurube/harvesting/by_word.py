"""Search for one word after another, where no field can split a query into parts."""

import math
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from functools import partial
from itertools import chain, islice

from tsurube.forms import Parameter
from tsurube.harvesting.coverage import Coverage, Outcome, Splitter
from tsurube.harvesting.region import Region
from tsurube.harvesting.register import TEXT, Cell
from tsurube.harvesting.word_choice import Pick, WordChoice, words_of
from tsurube.html import text
from tsurube.searching.first_page.visit import Opened
from tsurube.searching.judging.probe_queries import NONSENSE, guesses
from tsurube.words import vocabulary

WILDCARDS = ("*", "%")
# Any box costs more than a range or an option, and words more than prefixes.
TEXT_COST, _WORD_COST = 10, 20
_OWN_SEEDS = 15
# The estimate of a site's size rests mostly on the last twenty queries.
_MEMORY = 0.95
# The search ends when this many queries in a row, or this share of all, have brought nothing new.
_PATIENCE, _PATIENCE_SHARE = 40, 0.25
# The rest of a list is read if it should bring this much of what pages have lately brought.
_WORTH_A_PAGE = 1.0
# At most this many times what the last quarter of the queries brought is taken to be left.
_STILL_TO_COME = 3


class Box:
    """A text box. `given` is what the user put in it, to which words can only be added."""

    def __init__(self, parameter: Parameter, given: str, rank: float) -> None:
        self.key = TEXT if parameter.main else parameter.key
        self.given, self.rank, self.shortest = given, rank, parameter.min_length or 1

    def is_free(self, region: Region) -> bool:
        return region.cell.get(self.key, "*") in WILDCARDS

    def cell(self, region: Region, words: str) -> Cell:
        return {**region.cell, self.key: f"{self.given} {words}".strip()}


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
        return _WORD_COST + self._box.rank

    def probes(self, coverage: Coverage, region: Region) -> Iterator[Cell]:
        """Words whose lists should be short enough to read to their ends, and overlap little."""
        places: dict[str, list[int]] = {}
        for at, record in enumerate(region.sample):
            for word in dict.fromkeys(words_of(record.title or record.text)):
                if len(word) >= max(self._box.shortest, 2 + word.isascii()):
                    places.setdefault(word, []).append(at)
        size = coverage.probe_size(region)

        def poorness(word: str) -> tuple[bool, bool, float]:
            own = places[word]
            # A list in the order of its names has every Abbott, wherever it is cut.
            is_bunched = own[-1] - own[0] < len(own)
            return word.isdecimal(), is_bunched, abs(math.log(len(own) / size))

        checked: set[int] = set()
        for word in sorted(places, key=poorness):
            if 2 * len(checked.intersection(places[word])) <= len(places[word]):
                checked.update(places[word])
                yield self._box.cell(region, word)

    async def test_narrowing(self, coverage: Coverage, region: Region, words: str = "") -> bool:
        """A word that matches nothing, added to a query, shows whether it must match them all."""
        if self._wants_all is None:
            self._wants_all = not await self.answers(coverage, region, f"{words} {NONSENSE}")
        return self._wants_all

    async def answers(self, coverage: Coverage, region: Region, words: str) -> bool:
        """Whether some words bring anything but "no results". Nothing is delivered."""
        async with aclosing(coverage.register.pages(self._box.cell(region, words))) as pages:
            page = await anext(pages)
        return bool(page.records or page.refusal)

    async def split(
        self, coverage: Coverage, region: Region, others: Sequence[Splitter]
    ) -> Outcome:
        search = _Search(self, self._box, coverage, region)
        search.words.add(region.known)
        coverage.watchers.append(search.words.add)
        try:
            await search.run(others)
        finally:
            coverage.watchers.remove(search.words.add)
        return "unsure"


class _Search:
    """The words asked within one region."""

    def __init__(self, owner: ByWord, box: Box, coverage: Coverage, region: Region) -> None:
        self._owner, self._box, self._coverage, self._region = owner, box, coverage, region
        self.words = WordChoice(box.shortest)
        self._seeds = iter(_seeds(coverage.register.opened))
        self._recaught = self._caught = 0.0
        self._rate = 0.0
        """New records for each page, lately."""
        self._counts: list[int] = []

    async def run(self, others: Sequence[Splitter]) -> None:
        coverage, region, asked, idle = self._coverage, self._region, 0, 0
        while pick := self._next(is_dry=idle >= max(_PATIENCE, _PATIENCE_SHARE * asked)):
            before, pages = region.count, coverage.pages
            enough = partial(self._has_enough, pick, before)
            cell = self._box.cell(region, pick.words)
            part = await coverage.ask(cell, to_the_cap=True, enough=enough)
            # The same list for every word: either all records have them, or the box is ignored.
            is_same = part.listed and part.echoes(region) and idle == asked > 2
            if is_same and await self._owner.answers(coverage, region, NONSENSE):
                return
            self._rate += (
                (region.count - before) / max(coverage.pages - pages, 1) - self._rate
            ) * (1 - _MEMORY)
            coverage.limits.assume_cap(part)
            is_long = (
                part.ended or part.refusal == "too many" or (part.guess or 0) > coverage.limits.room
            )
            overflows = bool(part.is_cut and is_long)
            if overflows and region.refusal == "rejected" and self._has_fields(part, others):
                # The form only wanted some words, and its other fields can now do the rest.
                overflows = not await coverage.finish(part, others)
            elif overflows and not self.words.may_pair:
                self.words.may_pair = await self._owner.test_narrowing(coverage, region, pick.words)
            self.words.learn(pick, region.count - before, part.listed, overflows)
            self._estimate(pick, part, before)
            asked += 1
            idle = 0 if region.count > before or not region.count else idle + 1

    def _next(self, is_dry: bool) -> Pick | None:
        """Once known words bring no more, a seed may find records that share none of them."""
        coverage, unseen = self._coverage, self._unseen_share()
        if not is_dry and (
            pick := self.words.best(coverage.limits.room, coverage.limits.page_size, unseen)
        ):
            return pick
        return next((Pick(s) for s in self._seeds if s not in self.words.asked), None)

    def _has_fields(self, part: Region, others: Sequence[Splitter]) -> bool:
        costs = (other.cost(self._coverage, part) for other in others)
        return any(cost is not None and cost < TEXT_COST for cost in costs)

    def _has_enough(self, pick: Pick, before: int, part: Region) -> bool:
        """Whether the rest of a list is not worth its pages, as nearly all of it is known."""
        new = self._region.count - before
        if not part.total:
            return False
        if part.total > self._coverage.limits.room:
            share = new / part.listed
        else:
            share = (part.total - pick.known - new) / max(part.total - part.listed, 1)
        return share * self._coverage.limits.page_size <= _WORTH_A_PAGE * self._rate

    def _unseen_share(self) -> float:
        total = self._region.total or self._coverage.estimate
        return max(1 - self._region.count / total, 0.005) if total else 0.5

    def _estimate(self, pick: Pick, part: Region, before: int) -> None:
        """Estimate the site's size by how much of each list was known, as in capture and recapture.

        That errs high, as words are chosen for what they may bring, so the latest yield bounds it.
        """
        count = self._region.count
        self._counts.append(before)
        if pick.known and part.listed and not part.is_cut:
            # The record that the word was taken from doesn't count as found again.
            self._recaught = self._recaught * _MEMORY + min(pick.known, part.listed) - 1
            self._caught = self._caught * _MEMORY + (part.listed - 1) * before
        if self._recaught > 0 and self._coverage.count == count:
            lately = count - self._counts[len(self._counts) * 3 // 4]
            estimate = min(self._caught / self._recaught, count + _STILL_TO_COME * lately)
            self._coverage.estimate = max(estimate, count + lately / 2)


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
