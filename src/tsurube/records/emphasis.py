"""Decide which markup in a record sets off a field, and which only stresses a word within one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from tsurube.html import fold
from tsurube.records.names import markup_meaning
from tsurube.records.places import Place
from tsurube.records.template import Template, Walk

_IN_A_SENTENCE = frozenset(".,…'’\"“”!?。、「」")
# Emphasis is judged on this many records; the template is the same in the rest.
_SAMPLE = 60


def assign_owners(
    template: Template, walks: list[Walk], paths: Collection[str], terms: list[str], headed: bool
) -> None:
    """Decide which places are fields. The `paths` of a rule's columns settle those they cover."""
    undecided = []
    for place in template.places[1:]:
        assert place.parent
        if place.path not in paths and (place.soft or (headed and place.cell in paths)):
            undecided.append(place)
    if not undecided and paths:
        return
    emphasis = _Emphasis(walks[:_SAMPLE], terms, undecided)
    split = {path.partition(" ")[0] for path in paths if " " in path}
    for place in undecided:
        assert place.parent
        above = place.parent.owner
        whole = headed and place.cell in paths and place.cell not in split
        settled = above.path in paths and not place.classed and emphasis.is_beside_text(place)
        if _stands_apart(place) and headed:
            continue
        if whole or (place.soft and (settled or not emphasis.is_field(place))):
            place.owner = above
    if headed:
        _keep_plain_cells_whole(template, walks[:_SAMPLE], {p.partition(" ")[0] for p in paths})


def _stands_apart(place: Place) -> bool:
    """Whether a place is a field even in a cell that is otherwise one value."""
    return place.badge or (place.struck and not (place.parent and place.parent.struck))


class _Emphasis:
    """Tells `<b>` that marks a field from `<b>` that marks a word, by what stands beside it."""

    def __init__(self, walks: list[Walk], terms: list[str], undecided: list[Place]) -> None:
        self._records = len(walks)
        self._values: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._beside: set[str] = set()
        self._in_sentence: set[str] = set()
        self._in_word: set[str] = set()
        self._terms = terms
        self._filled_in = [{mark[0] for mark in walk.marks if mark[1] >= 0} for walk in walks]
        self._filled: set[Place] = set().union(*self._filled_in)
        doubted = {place.path for place in undecided}
        watched = {p for p in self._filled if any(up.path in doubted for up in _upwards(p))}
        # Most records repeat the same markup around the same few words.
        meetings = set()
        for number, walk in enumerate(walks if watched else ()):
            parts = walk.parts
            left, i, last_line = None, 0, -1
            for right, j, line, _, floor in walk.marks:
                if j < 0:
                    continue
                if right.soft and right in watched:
                    self._values[right.path].append((number, parts[j]))
                if line == last_line and left and left is not right:
                    if floor == left.depth:
                        if right in watched:
                            beside = parts[i][-1] + parts[i].rstrip()[-1]
                            meetings.add((right, left, parts[j], beside, j == i + 1))
                    elif floor == right.depth and left in watched:
                        beside = parts[j][0] + parts[j].lstrip()[0]
                        meetings.add((left, right, parts[i], beside, j == i + 1))
                left, i, last_line = right, j, line
        for meeting in meetings:
            self._note(*meeting)
        self._holding = {up for place in self._filled for up in _upwards(place)}
        self._holders = Counter([place.parent for place in self._holding])

    def _note(self, inner: Place, outer: Place, text: str, beside: str, touches: bool) -> None:
        """Note markup with text of its parent's beside it: the nearest character, and letter."""
        nearest = beside[1]
        while inner is not outer and inner.parent:
            self._beside.add(inner.path)
            if nearest.isalnum() or nearest in _IN_A_SENTENCE:
                self._in_sentence.add(inner.path)
            glued = touches and beside[0].isalpha() and text == text.strip() and text[-1].isalpha()
            if glued:
                self._in_word.add(inner.path)
            inner = inner.parent

    def is_beside_text(self, place: Place) -> bool:
        return place.path in self._beside

    def is_field(self, place: Place) -> bool:
        assert place.parent
        if place.tag == "mark":
            return False
        if place.highlight and (place.path in self._beside or not self._has_company(place)):
            return False
        if place.path not in self._beside:
            return place.classed or self._has_company(place)
        if place.classed and markup_meaning(place.names[:1]):
            return True
        if place.path in self._in_word or place.parent.owner.tag == "a":
            return False
        values = self._values[place.path]
        texts = Counter([text.casefold() for _, text in values])
        asked = sum([count for text, count in texts.items() if self._is_the_query(text)])
        # One title among several may be just the query.
        if asked * 3 > len(values):
            return False
        # A lone record has no other to compare with, but markup that isn't on the query is meant.
        meant = self._records == 1 and (place.classed or (place.bold and self._terms))
        if meant or place.path not in self._in_sentence:
            return True
        counts = Counter([number for number, _ in values])
        records = len(counts)
        regular = len(values) <= 1.1 * records or len(set(counts.values())) == 1
        varied = len(texts) > 1 and len(texts) >= min(4, records) * (len(values) // max(records, 1))
        return regular and varied and records >= 0.6 * self._records and not place.heading

    def _is_the_query(self, text: str) -> bool:
        terms = self._terms
        short = len(text) < 30 and len(text.split()) <= len(terms)
        return short and fold(text).startswith(tuple(terms))

    def _has_company(self, place: Place) -> bool:
        """Whether there is other text in the parent that this place must be told from."""
        assert place.parent
        if place.parent.owner.tag == "a" and place.parent.owner in self._filled:
            return False
        others = self._holders[place.parent] - (place in self._holding)
        if others > 0 or place.parent not in self._filled:
            return others > 0
        # A title that is all highlighted stands where the others have their text.
        return place not in self._filled or any({place, place.parent} <= f for f in self._filled_in)


def _upwards(place: Place | None) -> Iterator[Place]:
    while place:
        yield place
        place = place.parent


def _keep_plain_cells_whole(template: Template, walks: list[Walk], settled: set[str]) -> None:
    """Under a heading, a cell is one value, unless it mostly holds several different things."""
    inner = [p for p in template.places if p.depth > 1 and p.cell not in settled]
    inner = [place for place in inner if not _stands_apart(place)]
    cells = {place.cell for place in inner}
    mixed: defaultdict[str | None, int] = defaultdict(int)
    for walk in walks if inner else ():
        owners: defaultdict[str | None, set[str]] = defaultdict(set)
        for place, index, _, _, _ in walk.marks:
            shown = place.cell in cells and index >= 0 and not place.mute
            if shown and any(map(str.isalnum, walk.parts[index])):
                owners[place.cell].add(place.owner.path)
        for cell, paths in owners.items():
            mixed[cell] += 2 * (len(paths) > 1) - 1
    for place in inner:
        if mixed[place.cell] < 0 and place.parent:
            place.owner = place.parent.owner
