"""Cut records into pieces of text, each a value or a label. Emphasis cuts nothing."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from tsurube.html import Element, fold
from tsurube.records.names import markup_meaning
from tsurube.records.places import Place, Template, Walk

_CURRENCY = re.compile(r"(?:[A-Z]{0,2}[$€£¥￥₩₹₽]|EUR|USD|GBP|CHF)\s*")
_AFTER_A_NUMBER = re.compile(
    r"\s*(?:[.,]\d\d?\s*€?|[.,]|[€£$%円元원件点冊年]|万円|EUR|USD|zł|kr|yen)\W*"
)
_BETWEEN_LIST_ITEMS = frozenset({",", "、", "，", ";", "；", "&", "and"})
_IN_A_SENTENCE = frozenset(".,…'’\"“”!?。、「」")
# Emphasis is judged on this many records; the template is the same in the rest.
_SAMPLE = 60


class Piece:
    """A stretch of a record's text."""

    __slots__ = ("label", "line", "link", "path", "place", "text")

    def __init__(self, path: str, text: str, place: Place, line: int, link: Element | None):
        self.path = path
        self.text = text
        self.place = place
        """Where the text begins, which may be below the path."""
        self.line = line
        self.link = link
        self.label: str | None = None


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
    emphasis = _Emphasis(walks[:_SAMPLE], terms)
    split = {path.partition(" ")[0] for path in paths if " " in path}
    for place in undecided:
        assert place.parent
        above = place.parent.owner
        whole = headed and place.cell in paths and place.cell not in split
        settled = above.path in paths and not place.classed and emphasis.is_beside_text(place)
        if whole or (place.soft and (settled or not emphasis.is_field(place))):
            place.owner = above
    if headed:
        _keep_plain_cells_whole(template, walks[:_SAMPLE], {p.partition(" ")[0] for p in paths})


class _Emphasis:
    """Tells `<b>` that marks a field from `<b>` that marks a word, by what stands beside it."""

    def __init__(self, walks: list[Walk], terms: list[str]) -> None:
        self._records = len(walks)
        self._values: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._beside: set[str] = set()
        self._in_sentence: set[str] = set()
        self._in_word: set[str] = set()
        self._filled: set[Place] = set()
        for number, walk in enumerate(walks):
            marks, parts = [mark for mark in walk.marks if mark[1] >= 0], walk.parts
            for place, index, *_ in marks:
                self._filled.add(place)
                if place.soft:
                    self._values[place.path].append((number, parts[index]))
            for (left, i, line, _, _), (right, j, next_line, _, floor) in pairwise(marks):
                if line == next_line and left is not right:
                    if floor == left.depth:
                        self._note(right, left, parts[j], parts[i][::-1], j == i + 1, terms)
                    elif floor == right.depth:
                        self._note(left, right, parts[i], parts[j], j == i + 1, terms)
        self._holding = set(self._filled)
        for place in self._filled:
            while place.parent and place.parent not in self._holding:
                self._holding.add(place := place.parent)

    def _note(
        self, inner: Place, outer: Place, text: str, beside: str, touches: bool, terms: list[str]
    ) -> None:
        """Note markup with text of its parent's beside it, which is given nearest letter first."""
        nearest = beside.lstrip()[0]
        asked = bool(terms) and len(text) < 30 and fold(text).startswith(tuple(terms))
        while inner is not outer and inner.parent:
            self._beside.add(inner.path)
            if nearest.isalnum() or nearest in _IN_A_SENTENCE:
                self._in_sentence.add(inner.path)
            glued = touches and beside[0].isalpha() and text == text.strip() and text[-1].isalpha()
            if glued or (asked and len(text.split()) <= len(terms)):
                self._in_word.add(inner.path)
            inner = inner.parent

    def is_beside_text(self, place: Place) -> bool:
        return place.path in self._beside

    def is_field(self, place: Place) -> bool:
        assert place.parent
        if place.highlight and (place.path in self._beside or not self._has_company(place)):
            return False
        if place.path not in self._beside:
            return place.classed or self._has_company(place)
        if place.classed and markup_meaning(place.names[:1]):
            return True
        if place.path in self._in_word or place.parent.owner.tag == "a":
            return False
        if place.path not in self._in_sentence:
            return True
        values = self._values[place.path]
        records = len({number for number, _ in values})
        distinct = len({text.casefold() for _, text in values})
        once_each = len(values) <= 1.1 * records and records >= 0.6 * self._records
        return once_each and distinct > 1 and distinct >= min(4, records) and not place.heading

    def _has_company(self, place: Place) -> bool:
        """Whether there is other text in the parent that this place must be told from."""
        assert place.parent
        if place.parent.owner.tag == "a" and place.parent.owner in self._filled:
            return False
        others = (other for other in place.parent.below.values() if other is not place)
        return place.parent in self._filled or any(other in self._holding for other in others)


def _keep_plain_cells_whole(template: Template, walks: list[Walk], settled: set[str]) -> None:
    """Under a heading, a cell is one value, unless it mostly holds several different things."""
    mixed: defaultdict[str | None, int] = defaultdict(int)
    for walk in walks:
        owners: defaultdict[str | None, set[str]] = defaultdict(set)
        for place, index, *_ in walk.marks:
            if index >= 0 and not place.mute and any(map(str.isalnum, walk.parts[index])):
                owners[place.cell].add(place.owner.path)
        for cell, paths in owners.items():
            mixed[cell] += 2 * (len(paths) > 1) - 1
    for place in template.places:
        if place.depth > 1 and place.cell not in settled and mixed[place.cell] < 0 and place.parent:
            place.owner = place.parent.owner


def pieces_of(walk: Walk, headed: bool) -> list[Piece]:
    """A record's pieces, in order. A blank one stands for an empty element."""
    parts = walk.parts
    pieces: list[Piece] = []
    last: Piece | None = None
    owner, end = None, 0
    for place, index, line, link, floor in walk.marks:
        if place.mute:
            owner = None
            continue
        if index < 0:
            if place.owner is place:
                pieces.append(Piece(place.path, "", place, line, None))
            continue
        if last and owner and _continues(last, owner, place.owner, line, floor, headed):
            last.text += "".join(parts[end + 1 : index + 1])
            last.link = last.link or link
            last.place = place if place is last.place else owner
        elif last and owner and line == last.line and _is_one_amount(last.text, parts, end, index):
            last.text += "".join(parts[end + 1 : index + 1])
        else:
            owner = place.owner
            pieces.append(last := Piece(owner.path, parts[index], place, line, link))
        end = index
    for piece in pieces:
        piece.text = " ".join(piece.text.split())
    return _with_lists_joined(pieces) if len(pieces) > 2 else pieces


def _continues(last: Piece, owner: Place, new: Place, line: int, floor: int, headed: bool) -> bool:
    """Whether a text is in the same element as the piece before it, and on the same line."""
    if new is not owner or floor < owner.depth:
        return False
    return line == last.line or owner.heading or owner.tag == "a" or (headed and owner.depth == 1)


def _is_one_amount(text: str, parts: list[str], end: int, index: int) -> bool:
    """Shops set the sign, the whole part and the cents of a price each in its own element."""
    if len(text) > 24:
        return False
    if parts[index].lstrip()[0].isdigit():
        return bool(_CURRENCY.fullmatch(text.lstrip())) or (
            index == end + 1 and text[-1] in ".," and text[-2:-1].isdigit()
        )
    return text.rstrip()[-1].isdigit() and bool(_AFTER_A_NUMBER.fullmatch(parts[index]))


def _with_lists_joined(pieces: list[Piece]) -> list[Piece]:
    """Make one piece of `<a>Ann</a>, <a>Bob</a>`."""
    joined = pieces[:2]
    for piece in pieces[2:]:
        mark = joined[-1].text
        if mark in _BETWEEN_LIST_ITEMS and len(joined) > 1 and joined[-2].path == piece.path:
            joined.pop()
            joined[
                -1
            ].text += f"{' ' * (mark in ('&', 'and'))}{mark}{' ' * mark.isascii()}{piece.text}"
        else:
            joined.append(piece)
    return joined
