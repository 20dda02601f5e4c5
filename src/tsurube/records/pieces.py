"""Cut records into pieces of text, each a value or a label. Emphasis cuts nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

import msgspec

from tsurube.html import Element, fold
from tsurube.records.names import markup_meaning
from tsurube.records.places import Place
from tsurube.records.template import Template, Walk

_CURRENCY = re.compile(r"(?:[A-Z]{0,2}[$€£¥￥₩₹₽]|EUR|USD|GBP|CHF)\s*")
_AFTER_A_NUMBER = re.compile(
    r"\s*(?:[.,]\d\d?\s*€?|[.,]|[€£$%円元원件点冊年]|万円|EUR|USD|zł|kr|yen)\W*"
)
_BETWEEN_LIST_ITEMS = frozenset({",", "、", "，", ";", "；", "&", "and"})
_IN_A_SENTENCE = frozenset(".,…'’\"“”!?。、「」")
# Emphasis is judged on this many records; the template is the same in the rest.
_SAMPLE = 60
# In bytes of UTF-8. Less text around a link is a line of details: "Posted by … in …".
_SHORTEST_PROSE = 50


class Piece(msgspec.Struct, eq=False, gc=False):
    """A stretch of a record's text."""

    path: str
    text: str
    place: Place
    """Where the text begins, which may be below the path."""
    line: int
    link: Element | None
    label: str | None = None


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


def pieces_of(walk: Walk, headed: bool) -> list[Piece]:
    """A record's pieces, in order. A blank one stands for an empty element."""
    parts = walk.parts
    pieces: list[Piece] = []
    last: Piece | None = None
    owner, end, before = None, 0, None
    for place, index, line, link, floor in walk.marks:
        if place.mute:
            owner = None
            continue
        if index < 0:
            if place.owner is place:
                pieces.append(Piece(place.path, "", place, line, None))
            continue
        # Two links that touch, such as a title and its badge, are no one word.
        apart = link and before and link is not before and index == end + 1
        if (
            last
            and owner is place.owner
            and not apart
            and _continues(last, owner, line, floor, headed)
        ):
            last.text += "".join(parts[end + 1 : index + 1])
            last.link = last.link or link
            last.place = place if place is last.place else owner
        elif (
            last and owner and line == last.line and _is_one_amount(last, place, parts, end, index)
        ):
            last.text += "".join(parts[end + 1 : index + 1])
        elif (
            last and last.link and not link and _is_in_a_sentence(pieces, place, line, parts[index])
        ):
            inner, last, owner = pieces.pop(), pieces[-1], place.owner
            last.text += inner.text + "".join(parts[end + 1 : index + 1])
        else:
            owner = place.owner
            pieces.append(last := Piece(owner.path, parts[index], place, line, link))
        end, before = index, link
    listed = False
    for piece in pieces:
        piece.text = text = " ".join(piece.text.split())
        listed |= text in _BETWEEN_LIST_ITEMS
    return _with_lists_joined(pieces) if listed else pieces


def _continues(last: Piece, owner: Place, line: int, floor: int, headed: bool) -> bool:
    """Whether a text is in the same element as the piece before it, and on the same line."""
    if floor < owner.depth:
        return False
    return line == last.line or owner.heading or owner.tag == "a" or (headed and owner.depth == 1)


def _is_in_a_sentence(pieces: list[Piece], place: Place, line: int, after: str) -> bool:
    """Whether the last piece is a link in running prose, which goes on with the text `after`."""
    if len(pieces) < 3 or (before := pieces[-2]).path != place.owner.path or before.line != line:
        return False
    left, right = before.text.strip(), after.strip()
    if len(left.encode()) + len(right.encode()) < _SHORTEST_PROSE or right[0].isupper():
        return False
    # A record's first link is its title, even in a sentence.
    return (left[-1:].isalpha() or left[-1:] in "、(「") and any(p.link for p in pieces[:-2])


def _is_one_amount(last: Piece, place: Place, parts: list[str], end: int, index: int) -> bool:
    """Shops set the sign, the whole part and the cents of a price each in its own element."""
    text = last.text
    if len(text) > 24 or last.place.former != place.former:
        return False
    if parts[index].lstrip()[0].isdigit():
        return bool(_CURRENCY.fullmatch(text.lstrip())) or (
            index == end + 1 and text[-1] in ".," and text[-2:-1].isdigit()
        )
    another = _CURRENCY.match(text.lstrip()) and _CURRENCY.fullmatch(parts[index].lstrip())
    return (
        text.rstrip()[-1].isdigit()
        and not another
        and bool(_AFTER_A_NUMBER.fullmatch(parts[index]))
    )


def _with_lists_joined(pieces: list[Piece]) -> list[Piece]:
    """Make one piece of `<a>Ann</a>, <a>Bob</a>`."""
    joined = pieces[:2]
    for piece in pieces[2:]:
        mark = joined[-1].text
        if mark in _BETWEEN_LIST_ITEMS and len(joined) > 1 and joined[-2].path == piece.path:
            joined.pop()
            joint = f" {mark} " if mark in ("&", "and") else mark + " " * mark.isascii()
            joined[-1].text += joint + piece.text
        else:
            joined.append(piece)
    return joined
