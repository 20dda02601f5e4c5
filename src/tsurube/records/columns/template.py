"""The template that a list's records share, as a tree of places, and a selector for each place.

A place is the same element in each of a sample of the records: "the link in the heading".
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

from tsurube.html import BLOCKS, UNSEEN, Element, Text
from tsurube.html.markup import CELLS, HEADINGS, lasting_names
from tsurube.records.columns.markup_names import is_highlight, marks_a_former_price, markup_meaning
from tsurube.rules.selectors import PLAIN_NAME, index, tag, within
from tsurube.rules.texts import Marks
from tsurube.words import name_words

# An element, and the number of the sample's record that it is in.
Occurrence = tuple[int, Element]

# Besides classes, these attributes say what an element is for.
_NAMING = ("itemprop", "data-testid", "data-test", "data-qa", "data-cy", "data-automation")
_NAMED = ", ".join(f"[{name}]" for name in _NAMING)
# Siblings with more different classes than this are a list, whose classes carry its values.
_MOST_CLASSES = 40
_STRUCK = "[style*=line-through]"
# Bold around a link is a title, beside other bold that only stresses a word.
_WRAPPERS, _LINKED = frozenset({"b", "strong", "font", "i", "em", "span"}), ":has(a)"
_BUTTONS = frozenset({"btn", "button", "cta"})
_CAPTIONS = frozenset({"label", "key", "caption", "lbl", "head", "th", "term"})
_NO_TEXT = UNSEEN | {"br", "hr", "img", "input", "source", "meta", "link", "wbr", "noscript"}
# Tags that are rare enough in a record to begin a selector.
_TELLING_TAGS = HEADINGS | {"time", "cite", "address", "del", "ins"}


class Template:
    """What all the places of one list's template share."""

    def __init__(self, roots: list[Element], marks: Marks, others: list[Element]) -> None:
        """`roots` are the sample's records, and `others` some more of the list's."""
        self.size, self.marks, self._others = len(roots), marks, others
        self.named = {
            element: _naming(element) for root in roots for element in root.select(_NAMED)
        }

    def is_in_all(self, text: str) -> bool:
        """Whether the records outside the sample have a text too."""
        text = "".join(text.split())
        return all(text in other for other in self._other_texts)

    @cached_property
    def _other_texts(self) -> list[str]:
        return ["".join(other.text.split()) for other in self._others]

    def root(self, found: list[Occurrence]) -> "Place":
        """The place of the records themselves, or of one cell of each."""
        first = found[0][1]
        shared = _qualifiers(first.attr("class"), self.named.get(first), False)
        for classes in {element.attr("class") for _, element in found}:
            shared = tuple(q for q in shared if q[0] != "." or q[1:] in (classes or "").split())
        # A record's own classes say what sort of thing it is, and nothing of any one field.
        place = Place(self, found, None, shared if first.tag in CELLS else ())
        # A cell that heads its own row is a value, unless every row has the same one.
        place.caption = place.caption and len({element.text for _, element in found}) < 2
        return place


class Place:
    """The elements that stand at one position of the template, and what their markup says."""

    def __init__(
        self,
        template: Template,
        found: list[Occurrence],
        parent: "Place | None" = None,
        qualifiers: tuple[str, ...] = (),
    ) -> None:
        self.template, self.found, self.parent = template, found, parent
        first = found[0][1]
        self.tag = name = first.tag
        self.qualifiers = qualifiers
        """The classes and naming attributes that all its elements have, as selectors."""
        self.siblings: list[Place] = []
        """The other places of its tag under the same parent."""
        self.nth = 0
        """Its number for :nth-of-type, if that is all that tells it from a sibling."""
        own = " ".join([_name_in(qualifier) for qualifier in qualifiers])
        self.words = words = name_words(own) if own else ()
        self.own_names = own
        self.block = name in BLOCKS
        self.struck = first in template.marks.struck
        self.heading = name in HEADINGS
        self.bold = name in ("b", "strong")
        self.linked = name == "a"
        """A link's own text, as against a field of a card that is all one link."""
        self.button = name == "button" or (not self.block and not _BUTTONS.isdisjoint(words))
        self.caption = name in ("dt", "th", "label") or not _CAPTIONS.isdisjoint(words[-1:])
        self.former = bool(own) and marks_a_former_price(own)
        self.names: tuple[str, ...] = (own,) if own else ()
        """The classes and naming attributes around the place, the innermost first."""
        if parent:
            self.heading |= parent.heading
            self.bold |= parent.bold
            self.former |= parent.former
            self.names = (self.names + parent.names)[:3]
            self.button |= parent.button and (not self.block or parent.tag == "button")
            if not self.block:
                self.linked |= parent.linked
                self.caption |= parent.caption
        self.own_texts: list[Text] = []
        """The text nodes directly in its elements, once `children` has been asked for."""

    @cached_property
    def children(self) -> "list[Place]":
        """The places just below this one that have some text, in reading order."""
        named, unread = self.template.named, self.template.marks.unread
        struck = self.template.marks.struck
        groups: dict[tuple[str, str | None, str | None, bool], list[Occurrence]] = {}
        for number, element in self.found:
            for node in element.children:
                if type(node) is Element:
                    if (name := node.tag) not in _NO_TEXT and node not in unread:
                        classes, naming = node.attr("class"), named.get(node)
                        if not classes and name in _WRAPPERS and node.select_one("a"):
                            naming = _LINKED
                        key = name, classes, naming, node in struck
                        groups.setdefault(key, []).append((number, node))
                elif type(node) is Text and not node.data.isspace():
                    self.own_texts.append(node)
        by_tag: dict[str, list[_Group]] = {}
        for (name, classes, naming, is_struck), found in groups.items():
            marked = _qualifiers(
                classes, naming, is_struck and not self.struck and name not in _DEL
            )
            by_tag.setdefault(name, []).append(_Group(marked, found))
        places: list[Place] = []
        for alike in by_tag.values():
            made = [
                place for group in _merged(alike, len(self.found)) for place in self._made(group)
            ]
            for place in made:
                place.siblings = [other for other in made if other is not place]
            places += filter(_has_text, made)
        return _in_order(places)

    def _made(self, group: "_Group") -> "Iterator[Place]":
        """One place for a group, or one for each position if they hold different things."""
        positions: dict[int, list[Occurrence]] = {}
        if len(group.found) > len(group.parents) and _differ_by_position(group.found):
            for occurrence in group.found:
                positions.setdefault(index(occurrence[1]), []).append(occurrence)
        if not positions or len(positions) * len(group.parents) != len(group.found):
            positions = {0: group.found}
        for nth, found in positions.items():
            place = Place(self.template, found, self, group.qualifiers)
            place.nth = nth
            yield place

    @cached_property
    def step(self) -> str:
        """The selector that tells its elements from their siblings, but for `nth`."""
        name = tag(self.found[0][1])
        rivals = [other for other in self.siblings if other.qualifiers != self.qualifiers]
        best = sorted(self.qualifiers, key=_preference)
        unshared = [q for q in best if not any(q in other.qualifiers for other in rivals)]
        if rivals and unshared:
            return name + unshared[0]
        step = name + "".join([q for q in best[:1] if rivals or _lasts(q)])
        for other in rivals:
            if not other.found[0][1].matches(step):
                continue
            if more := [q for q in best if q not in other.qualifiers]:
                step += more[0]
            elif extra := [q for q in other.qualifiers if q not in self.qualifiers]:
                condition = f":not({min(extra, key=_preference)})"
                step += condition if all(e.matches(condition) for _, e in self.found) else ""
        return step

    @property
    def exact_step(self) -> str:
        return f"{self.step}:nth-of-type({self.nth})" if self.nth else self.step

    @cached_property
    def repeats(self) -> bool:
        """Whether the records that have it mostly have it more than once."""
        return len(self.found) >= 2 * len({number for number, _ in self.found})

    @property
    def is_classed(self) -> bool:
        """Whether a class or a naming attribute is part of its step."""
        own = self.step.partition(":")[0]
        return "." in own or "[" in own

    @property
    def address(self) -> str | None:
        """Its steps from the nearest class, which are the same however a record wraps them."""
        steps, place = [], self
        while place.parent:
            steps.append(place.exact_step)
            if place.is_classed:
                return " < ".join(steps)
            place = place.parent
        return None

    @cached_property
    def loose_selector(self) -> str:
        """A selector that finds its like too, for a value that a label tells from those."""
        chain = [self]
        while chain[-1].parent:
            chain.append(chain[-1].parent)
        return next(_candidates(chain[:-1]), "") if any(p.nth for p in chain) else self.selector

    @cached_property
    def selector(self) -> str:
        """The shortest sturdy selector that finds this place, and no other text, in a record."""
        chain = [self]
        while chain[-1].parent:
            chain.append(chain[-1].parent)
        roots = [element for _, element in chain.pop().found]
        own = {element for _, element in self.found}
        unread = self.template.marks.unread
        best, fewest = "", len(roots) + len(own) + 1
        for candidate in dict.fromkeys(_candidates(chain)):
            query, spoilt, missed = within(candidate), 0, len(own)
            for root in roots:
                matches = root.select(query)
                others = [match for match in matches if match not in own]
                spoilt += any(match not in unread and match.text.strip() for match in others)
                missed -= len(matches) - len(others)
            spoilt += max(missed, 0)
            if spoilt < fewest:
                best, fewest = candidate, spoilt
            if not spoilt:
                break
        return best


_DEL = ("del", "s", "strike")


def _candidates(chain: list[Place]) -> Iterator[str]:
    """Ever longer selectors for the first place of a chain, which leads up to the record."""
    for exact in (False, True) if any(place.nth for place in chain) else (False,):
        steps: list[str] = []
        for place in chain:
            steps.insert(0, place.exact_step if exact else place.step)
            if place.tag in _TELLING_TAGS or place.is_classed:
                yield " > ".join(steps)
        if steps:
            yield "> " + " > ".join(steps)


class _Group:
    """Children of one tag that may be one place."""

    def __init__(self, qualifiers: tuple[str, ...], found: list[Occurrence]) -> None:
        self.qualifiers, self.found = qualifiers, found
        self.parents = {element.parent for _, element in found}


def _merged(groups: list[_Group], parents: int) -> list[_Group]:
    """Join the groups whose classes differ only with a record's state, number or value."""
    if len(groups) == 1:
        return groups
    kept: list[_Group] = []
    groups = sorted(groups, key=lambda group: -len(group.parents))
    if rest := groups[_MOST_CLASSES:]:
        found = sorted((one for group in rest for one in group.found), key=_position)
        groups[_MOST_CLASSES:] = [_Group((), found)]
    for group in groups:
        twin = next((other for other in kept if _are_one(other, group, parents)), None)
        if twin is None:
            kept.append(group)
            continue
        twin.qualifiers = tuple(q for q in twin.qualifiers if q in group.qualifiers)
        twin.parents |= group.parents
        twin.found = sorted(twin.found + group.found, key=_position)
    return kept


def _position(occurrence: Occurrence) -> tuple[int, int, int]:
    number, element = occurrence
    return number, element.source_line or 0, element.source_col or 0


def _are_one(one: _Group, other: _Group, parents: int) -> bool:
    ours, theirs = set(one.qualifiers), set(other.qualifiers)
    if ours == theirs:
        return True
    if any(is_highlight(_name_in(qualifier)) for qualifier in ours & theirs):
        return True
    differences = " ".join(map(_name_in, ours ^ theirs))
    if _STRUCK in ours ^ theirs or "line-through" in differences:
        return False
    lasting = [{q for q in some if _lasts(q)} for some in (ours, theirs)]
    meanings = [markup_meaning((" ".join(map(_name_in, g.qualifiers)),)) for g in (one, other)]
    formers = [marks_a_former_price(" ".join(map(_name_in, some))) for some in lasting]
    if (all(meanings) and meanings[0] != meanings[1]) or formers[0] != formers[1]:
        return False
    if one.parents.isdisjoint(other.parents):
        return (
            lasting[0] == lasting[1]
            or not ours.isdisjoint(theirs)
            or (not any(meanings) and _hold_alike(one, other))
        )
    # Side by side, two regular classes are two fields, but `tag-12` and `tag-34` are one list.
    is_rare = parents > 2 and len(other.parents) == 1
    stems = [{qualifier.rstrip("0123456789") for qualifier in some} for some in (ours, theirs)]
    is_akin = stems[0] == stems[1] or (bool(lasting[0]) and lasting[0] == lasting[1])
    return is_rare and is_akin and _LINKED not in ours ^ theirs


def _hold_alike(one: _Group, other: _Group) -> bool:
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


_STRUCTURE = "a, div, p, span, ul, table, td, h1, h2, h3, h4, h5, h6, time, img"


def _has_text(place: Place) -> bool:
    return any(next(element.stripped_strings, None) for _, element in place.found)


def _in_order(places: list[Place]) -> list[Place]:
    """Places by where they stand in the record that has the most of them."""
    if len(places) < 2:
        return places
    counts = Counter([number for place in places for number in {n for n, _ in place.found}])
    fullest = counts.most_common(1)[0][0]

    def position(place: Place) -> int:
        element = next((e for n, e in place.found if n == fullest), place.found[0][1])
        return sum(1 for _ in element.previous_siblings)

    return sorted(places, key=position)


def _naming(element: Element) -> str | None:
    for name in _NAMING:
        if (value := element.attr(name)) and PLAIN_NAME.fullmatch(value):
            return f"[{name}={value}]"
    return None


@lru_cache(4096)
def _qualifiers(classes: str | None, naming: str | None, struck: bool) -> tuple[str, ...]:
    names = [f".{name}" for name in (classes or "").split() if PLAIN_NAME.fullmatch(name)]
    by_style = struck and "line-through" not in (classes or "")
    return (*dict.fromkeys(names), *filter(None, [naming, (by_style and _STRUCK) or None]))


def _name_in(qualifier: str) -> str:
    if qualifier in (_STRUCK, _LINKED):
        return ""
    return qualifier[1:] if qualifier[0] == "." else qualifier.partition("=")[2][:-1]


@lru_cache(4096)
def _lasts(qualifier: str) -> bool:
    return qualifier == _STRUCK or bool(lasting_names(_name_in(qualifier)))


@lru_cache(4096)
def _preference(qualifier: str) -> tuple[bool, bool]:
    """Names that last come first, and of those the ones that say what the element holds."""
    return not _lasts(qualifier), markup_meaning((_name_in(qualifier),)) is None
