"""Which of an element's children are the same thing in each record, going by their markup.

A *qualifier* is a piece of CSS that an element matches: `.price`, or `[itemprop=name]`.
"""

from collections import Counter
from functools import lru_cache

from tsurube.html import Element
from tsurube.html.markup import lasting_names
from tsurube.records.columns.markup_names import is_highlight, marks_a_former_price, own_meaning
from tsurube.rules.selectors import PLAIN_NAME, index

# An element, and the number of the sample's record that it is in.
Occurrence = tuple[int, Element]

STRUCK_BY_STYLE = "[style*=line-through]"
# Bold around a link is a title, beside other bold that only stresses a word.
AROUND_A_LINK = ":has(a)"
# Siblings with more different classes than this are a list, whose classes carry its values.
_MOST_CLASSES = 40
_STRUCTURE = "a, div, p, span, ul, table, td, h1, h2, h3, h4, h5, h6, time, img"


class Group:
    """Children of one tag that may be one place."""

    def __init__(self, qualifiers: tuple[str, ...], found: list[Occurrence]) -> None:
        self.qualifiers, self.found = qualifiers, found
        self.parents = {element.parent for _, element in found}
        self.own_parents = len(self.parents)
        """How many it had before it took in any other group."""


@lru_cache(4096)
def qualifiers_of(classes: str | None, naming: str | None, is_struck: bool) -> tuple[str, ...]:
    """An element's qualifiers. `naming` is one more, from an attribute that names it."""
    found = [f".{name}" for name in (classes or "").split() if PLAIN_NAME.fullmatch(name)]
    if naming:
        found.append(naming)
    if is_struck and "line-through" not in (classes or ""):
        found.append(STRUCK_BY_STYLE)
    return tuple(dict.fromkeys(found))


def name_in(qualifier: str) -> str:
    """The class, or the attribute's value, that a qualifier asks for."""
    if qualifier[0] == ".":
        return qualifier[1:]
    return "" if qualifier in (STRUCK_BY_STYLE, AROUND_A_LINK) else qualifier.split("=")[1][:-1]


@lru_cache(4096)
def lasts(qualifier: str) -> bool:
    """Whether later pages can be expected to have a qualifier too."""
    return qualifier == STRUCK_BY_STYLE or bool(lasting_names(name_in(qualifier)))


def merged(groups: list[Group], parents: int) -> list[Group]:
    """Join the groups whose classes differ only with a record's state, number or value."""
    kept: list[Group] = []
    groups = sorted(groups, key=lambda group: -len(group.parents))
    if rest := groups[_MOST_CLASSES:]:
        found = sorted((one for group in rest for one in group.found), key=_position)
        groups[_MOST_CLASSES:] = [Group((), found)]
    for group in groups:
        for twin in kept:
            if _are_one(twin, group, parents):
                twin.qualifiers = tuple([q for q in twin.qualifiers if q in group.qualifiers])
                twin.parents |= group.parents
                twin.found = sorted(twin.found + group.found, key=_position)
                break
        else:
            kept.append(group)
    return kept


def by_position(group: Group) -> dict[int, list[Occurrence]]:
    """A group's elements by their numbers among their siblings, if those hold different things.

    Otherwise they are all under the number 0.
    """
    found, parents = group.found, len(group.parents)
    if len(found) == parents or len(found) % parents or not _differ_by_position(found):
        return {0: found}
    positions: dict[int, list[Occurrence]] = {}
    for occurrence in found:
        positions.setdefault(index(occurrence[1]), []).append(occurrence)
    return positions if len(positions) * parents == len(found) else {0: found}


def is_regular(found: list[Occurrence], parents: int) -> bool:
    """Whether each of so many parents has some of these elements, and as many as the others."""
    counts = Counter([element.parent for _, element in found])
    return len(counts) == parents and len(set(counts.values())) == 1


def by_side(
    found: list[Occurrence], landmarks: list[Occurrence]
) -> tuple[list[Occurrence], list[Occurrence]]:
    """The elements that stand before a landmark among their siblings, and the others."""
    earlier = {node for _, landmark in landmarks for node in landmark.previous_siblings}
    before = [one for one in found if one[1] in earlier]
    return before, [one for one in found if one[1] not in earlier]


def _position(occurrence: Occurrence) -> tuple[int, int, int]:
    number, element = occurrence
    return number, element.source_line or 0, element.source_col or 0


def _are_one(one: Group, other: Group, parents: int) -> bool:
    ours, theirs = set(one.qualifiers), set(other.qualifiers)
    if ours == theirs or any(is_highlight(name_in(qualifier)) for qualifier in ours & theirs):
        return True
    take_turns = one.parents.isdisjoint(other.parents)
    # Side by side, two regular classes are two fields, but `tag-12` and `tag-34` are one list.
    if not (take_turns or (parents > 2 and len(other.parents) == 1)):
        return False
    if any("line-through" in qualifier for qualifier in ours ^ theirs):
        return False
    our_meaning, their_meaning = _meaning(one), _meaning(other)
    if our_meaning and their_meaning and our_meaning != their_meaning:
        return False
    our_lasting, their_lasting = set(filter(lasts, ours)), set(filter(lasts, theirs))
    if _is_former(our_lasting) != _is_former(their_lasting):
        return False
    if take_turns:
        if our_lasting == their_lasting or not ours.isdisjoint(theirs):
            return True
        return not (our_meaning or their_meaning) and _hold_alike(one, other)
    if AROUND_A_LINK in ours ^ theirs:
        return False
    are_numbered = _stems(ours) == _stems(theirs) and 3 * one.own_parents <= 2 * parents
    return are_numbered or (bool(our_lasting) and our_lasting == their_lasting)


def _meaning(group: Group) -> str | None:
    return own_meaning(" ".join(map(name_in, group.qualifiers)))


def _is_former(qualifiers: set[str]) -> bool:
    return marks_a_former_price(" ".join(map(name_in, qualifiers)))


def _stems(qualifiers: set[str]) -> set[str]:
    return {qualifier.rstrip("0123456789") for qualifier in qualifiers}


def _hold_alike(one: Group, other: Group) -> bool:
    """Whether two wrappers with nothing in common have the same things in them."""
    ours, theirs = (
        {element.attr("class") for element in group.found[0][1].select("[class]")[:20]}
        for group in (one, other)
    )
    return len(ours & theirs) > max(1, len(ours | theirs) / 3)


def _differ_by_position(found: list[Occurrence]) -> bool:
    """Whether like siblings are a record's sections, and not a list or a row of plain values."""
    parent = found[0][1].parent
    first = [element for _, element in found if element.parent == parent]
    if first[0].tag in ("dd", "dt"):
        return False
    shapes = {tuple([below.tag for below in element.select(_STRUCTURE)[:4]]) for element in first}
    return len(shapes) > 1 and not all(element.select_one("th, dt") for element in first)
