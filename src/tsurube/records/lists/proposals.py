"""Choose where on a page to look for lists, and offer the most promising ones first.

A list's *promise* is a first guess at its worth, by its text alone. Each place to look has a bound
on the promise of its lists, so a place is searched only when its turn comes. The ranker stops
asking once what is left promises much less than a good list that it has.
"""

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import sqrt

from tsurube.html.markup import LIST_TAGS
from tsurube.records.lists.boxes import Box
from tsurube.records.lists.candidates import LINKED, MANY, Candidate
from tsurube.records.lists.joins import shown_part, variants
from tsurube.records.lists.like_elements import cousins, siblings
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.stretches import stretches

# How many of each sort are worth looking at.
_PARENTS = 14
_FAMILIES = 7
_PARENTS_OF_RUNS = 8
_LISTS = 18


class Proposals:
    """The lists of one page."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._waiting: list[tuple[float, int, Candidate | Iterator[Candidate]]] = []
        self._order = count()
        self._seen: set[Hashable] = set()
        self._given = 0
        best = outline.parents
        bounds = [_most_promise(parent) for parent in best[:_PARENTS]]
        for parent, bound in zip(best, bounds, strict=False):
            self._add(bound, siblings(outline, parent.kids))
        for family in _families(best):
            kids = [kid.chars - kid.link_chars / 2 for box in family for kid in box.kids]
            text = sum(kids) - max(kids)
            self._add(LINKED * sqrt(MANY) * text, cousins(outline, family))
        for place, (parent, bound) in enumerate(zip(best, bounds, strict=False)):
            if place < _PARENTS_OF_RUNS or parent.tag == "dl":
                self._add(bound, stretches(outline, parent))

    def next_list(self, floor: float) -> Candidate | None:
        """The most promising list that is left, if it promises at least `floor`."""
        while self._waiting and -self._waiting[0][0] >= floor and self._given < _LISTS:
            entry = heappop(self._waiting)[2]
            if not isinstance(entry, Candidate):
                for candidate in entry:
                    self._add(candidate.promise, candidate)
            elif len(entry) > 1 and (new := self.unseen(entry)):
                self._given += 1
                return new
        return None

    def variants_of(self, candidate: Candidate) -> list[Candidate]:
        """The longer and shorter forms of a list that have not been proposed yet."""
        return list(filter(None, map(self.unseen, variants(self._outline, candidate))))

    def unseen(self, candidate: Candidate) -> Candidate | None:
        """A candidate's shown records, unless another candidate had just the same ones."""
        if not (shown := shown_part(self._outline, candidate)):
            return None
        # This is equal for candidates that cover the same texts, whatever wraps them.
        records = shown.records
        extent = (len(records), records[0].line, records[-1].line, shown.chars, bool(shown.joined))
        if extent in self._seen or (*extent, *shown.flaws) in self._seen:
            return None
        self._seen.add((*extent, *shown.flaws))
        return shown

    def _add(self, worth: float, entry: Candidate | Iterator[Candidate]) -> None:
        heappush(self._waiting, (-worth, next(self._order), entry))


def _most_promise(parent: Box) -> float:
    """No list in a parent promises more, unless most of it is in one child."""
    kids = parent.kids
    few = len(kids) < MANY and LIST_TAGS.isdisjoint([kid.tag for kid in kids])
    text = parent.weight - max([kid.chars - kid.link_chars / 2 for kid in kids])
    return LINKED * sqrt(len(kids) if few else MANY) * text


def _families(parents: list[Box]) -> list[list[Box]]:
    """Boxes with the same line of descent as a parent: the rows of a grid, the lists of groups."""
    known: dict[Box, list[Box]] = {}
    families = {(family := _family(parent, known))[0]: family for parent in parents}
    several = [family for family in families.values() if len(family) > 1]
    filled = [[box for box in family if box.kids] for family in several]
    return [family for family in filled if len(family) > 1][:_FAMILIES]


def _family(box: Box, known: dict[Box, list[Box]]) -> list[Box]:
    if box.parent and box not in known:
        kind, elders = box.kind, _family(box.parent, known)
        members = [k for elder in elders for k in elder.kids if k.kind == kind and not k.copied]
        known.update(dict.fromkeys(members, members))
    return known.get(box) or [box]
