"""Choose where on a page to look for lists, and offer the most promising ones first."""

from collections.abc import Hashable, Iterator
from math import sqrt
from operator import itemgetter

from tsurube.records.boxes import Box
from tsurube.records.candidates import Candidate, cousins, siblings, stretches, widened
from tsurube.records.groups import without_extras
from tsurube.records.markup import LIST_TAGS
from tsurube.records.outline import Outline
from tsurube.records.statements import Statement

# How many of each sort are worth looking at.
_PARENTS = 14
_FAMILIES = 7
_PARENTS_OF_RUNS = 5
_LISTS = 16
_WIDENED = 5
# A list gains no promise by having more records than this.
_MANY = 10


class Proposer:
    """The lists of one page. A parent is searched only once its lists could be good enough."""

    def __init__(self, outline: Outline, counts: list[Statement]) -> None:
        self._outline = outline
        self._counts = counts
        parents = [
            b for b in outline.boxes.values() if len(b.kids) > 1 and b.chars and not b.copied
        ]
        best = sorted(parents, key=_repeated_text, reverse=True)[: _PARENTS * 2]
        most = {parent: _most_promise([parent]) for parent in best[:_PARENTS]}
        self._sources: list[tuple[float, Iterator[Candidate]]] = [
            *[(most[parent], siblings(outline, parent.kids)) for parent in most],
            *[(_most_promise(some), cousins(outline, some)) for some in _families(best)],
            *[(most[parent], stretches(outline, parent)) for parent in best[:_PARENTS_OF_RUNS]],
        ]
        self._found: dict[Candidate, float] = {}
        self._wider: dict[Candidate, Candidate | None] = {}
        self.most = most[best[0]] if best else 0
        """The most that a list in the likeliest parent could promise."""

    def lists(self, floor: float) -> list[tuple[Candidate, float]]:
        """The lists that promise at least `floor`, with their promise, the greatest first."""
        found = self._found
        for most, source in self._sources:
            if most >= floor:
                found |= {one: _promise(one) for one in source if len(one.records) > 1}
        best = sorted(found, key=found.__getitem__, reverse=True)[: _LISTS * 2]
        promises = {one: found[one] for one in best if found[one] >= floor}
        for one in list(promises)[:_WIDENED]:
            if one not in self._wider:
                self._wider[one] = widened(self._outline, one)
            if wider := self._wider[one]:
                promises[wider] = _promise(wider)
        distinct: dict[Hashable, tuple[Candidate, float]] = {}
        for whole, promise in promises.items():
            one = without_extras(whole, self._outline, self._counts)
            if len(one.records) > 1:
                distinct.setdefault(one.extent, (one, promise if one is whole else _promise(one)))
        return sorted(distinct.values(), key=itemgetter(1), reverse=True)[:_LISTS]


def _families(parents: list[Box]) -> list[list[Box]]:
    """Boxes with the same line of descent as a parent: the rows of a grid, the lists of groups."""
    known: dict[Box, list[Box]] = {}
    families = {(family := _family(parent, known))[0]: family for parent in parents}
    filled = ([box for box in family if box.kids] for family in families.values())
    return [family for family in filled if len(family) > 1][:_FAMILIES]


def _family(box: Box, known: dict[Box, list[Box]]) -> list[Box]:
    if box.parent and box not in known:
        tag, classes, kind = box.tag, box.classes, box.kind
        members = [
            kid
            for elder in _family(box.parent, known)
            for kid in elder.kids
            if kid.tag == tag and not kid.copied and (kid.classes == classes or kid.kind == kind)
        ]
        known.update(dict.fromkeys(members, members))
    return known.get(box) or [box]


def _repeated_text(parent: Box) -> float:
    """The text in a parent beyond that of its biggest child, with links counted at half."""
    biggest = 0
    for kid in parent.kids:
        if kid.chars > biggest:
            biggest = kid.chars
    return (parent.chars - biggest) * (1 - parent.link_chars / parent.chars / 2)


def _promise(candidate: Candidate) -> float:
    """A first guess at a list's worth, by its text."""
    records = candidate.records
    linked = sum([box.links > 0 for box in records]) / len(records)
    return candidate.repeated_text * (0.5 + linked) * sqrt(min(len(records), _MANY))


def _most_promise(parents: list[Box]) -> float:
    """No list in these parents promises more, unless most of it is in one child of theirs."""
    if len(parents) > 1:
        return 1.5 * sqrt(_MANY) * sum([box.weight for box in parents])
    box = parents[0]
    text = box.weight - max([kid.weight for kid in box.kids])
    few = len(box.kids) < _MANY and LIST_TAGS.isdisjoint([kid.tag for kid in box.kids])
    return 1.5 * sqrt(len(box.kids) if few else _MANY) * text
