"""The template that a list's records share, as a tree of places.

A place is the same element in each of a sample of the records: "the link in the heading".
"""

from functools import cached_property

from tsurube.html import BLOCKS, UNSEEN, Element, Text
from tsurube.html.markup import CELLS, HEADINGS
from tsurube.records.columns.markup_names import marks_a_former_price, own_meaning
from tsurube.records.columns.sample import Sample
from tsurube.records.columns.siblings import (
    AROUND_A_LINK,
    Group,
    Occurrence,
    by_position,
    by_side,
    is_regular,
    lasts,
    merged,
    name_in,
    qualifiers_of,
)
from tsurube.rules.elements import value_text
from tsurube.rules.marks import Marks
from tsurube.rules.selectors import PLAIN_NAME
from tsurube.words import name_words

# A text that is the same in this many records is the same in all.
_COMPARED = 30
# Besides classes, these attributes say what an element is for.
_NAMING = ("itemprop", "data-testid", "data-test", "data-qa", "data-cy", "data-automation")
_NAMED = ", ".join(f"[{name}]" for name in _NAMING)
_WRAPPERS = frozenset({"b", "strong", "font", "i", "em", "span"})
# These go by their labels, wherever they stand.
_IN_PAIRS = ("dt", "dd", "tr", "th", "td")
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_BUTTONS = frozenset({"btn", "button", "cta"})
_CAPTIONS = frozenset({"label", "key", "caption", "lbl", "head", "th", "term"})


class Template:
    """What all the places of one list's template share."""

    def __init__(self, records: list[Element], sample: Sample, marks: Marks) -> None:
        self.marks, self.records = marks, len(records)
        self.numbers = numbers = sorted(sample.usual | sample.odd)
        """Where the sample's records stand in the list. Elsewhere they are counted from 0."""
        self.size = len(numbers)
        self.roots = roots = [records[number] for number in numbers]
        self.usual = {at for at, number in enumerate(numbers) if number in sample.usual}
        """Those that were taken as they came, and so show what most records have."""
        self.others = [one for at, one in enumerate(records[:_COMPARED]) if at not in numbers]
        """Some more of the list's records. They are asked only what a sample can't show."""
        self.named = {
            element: _naming(element) for root in roots for element in root.select(_NAMED)
        }

    def is_in_all(self, text: str) -> bool:
        """Whether the records outside the sample have a text too."""
        words = text.split()
        for other in self.others:
            whole = other.text
            if text not in whole and not all(word in whole for word in words):
                return False
        return True

    def root(self, found: list[Occurrence]) -> "Place":
        """The place of the records themselves, or of one cell of each."""
        first = found[0][1]
        shared: tuple[str, ...] = ()
        # A record's own classes say what sort of thing it is, and nothing of any one field.
        if first.tag in CELLS:
            shared = qualifiers_of(first.attr("class"), self.named.get(first), False)
            for classes in {element.attr("class") for _, element in found}:
                own = (classes or "").split()
                shared = tuple([q for q in shared if q[0] != "." or q[1:] in own])
        place = Place(self, found, None, shared)
        # A cell that heads its own row is a value, unless every row has the same one.
        place.caption = place.caption and len(set(place.texts)) < 2
        return place


class Place:
    """The elements that stand at one position of the template, and what their markup says."""

    def __init__(
        self,
        template: Template,
        found: list[Occurrence],
        parent: "Place | None",
        qualifiers: tuple[str, ...],
        nth: int = 0,
    ) -> None:
        self.template, self.found, self.parent = template, found, parent
        first = found[0][1]
        self.tag = name = first.tag
        self.qualifiers = qualifiers
        """The classes and naming attributes that all its elements have, as selectors."""
        self.nth = nth
        """Its number for :nth-of-type, if that is all that tells it from a sibling."""
        self.holders = {number for number, _ in found}
        """The records that have it."""
        self.rivals: list[Group] = []
        """The other children of its tag under the same parent."""
        self.landmark: Place | None = None
        """The sibling whose side tells it from others of its own markup, if it takes one."""
        self.is_before = False
        self.own_names = own = " ".join(map(name_in, qualifiers))
        self.words: tuple[str, ...] = ()
        self.meaning: str | None = None
        """What its own classes say that it holds."""
        self.block = name in BLOCKS
        self.struck = first in template.marks.struck
        self.heading = name in HEADINGS
        self.bold = name in ("b", "strong")
        self.linked = name == "a"
        """A link's own text, as against a field of a card that is all one link."""
        self.button = name == "button"
        self.caption = name in ("dt", "th", "label")
        self.former = False
        """Whether a class on it or around it marks a price that no longer holds."""
        self.names: tuple[str, ...] = parent.names if parent else ()
        """The classes and naming attributes around the place, the innermost first."""
        self.nearest_meaning: str | None = parent.nearest_meaning if parent else None
        """What the innermost of those say."""
        if own:
            self.words = words = name_words(own)
            self.meaning = self.nearest_meaning = own_meaning(own)
            self.names = (own, *self.names[:2])
            self.button |= not self.block and not _BUTTONS.isdisjoint(words)
            self.caption |= bool(words) and words[-1] in _CAPTIONS
            self.former = marks_a_former_price(own)
        if parent:
            self.heading |= parent.heading
            self.bold |= parent.bold
            self.former |= parent.former
            self.button |= parent.button and (not self.block or parent.tag == "button")
            if not self.block:
                self.linked |= parent.linked
                self.caption |= parent.caption
        self.step: str | None = None
        self.selector: str | None = None
        """`locating` keeps these two here, once it has worked them out."""
        self.own_texts: list[Text] = []
        """The text nodes directly in its elements, once `children` has been asked for."""

    @cached_property
    def texts(self) -> list[str]:
        """The text of each of its elements, as a rule would read it."""
        unread = self.template.marks.unread
        return [value_text(element, unread) for _, element in self.found]

    @cached_property
    def children(self) -> "list[Place]":
        """The places just below this one that have some text, in reading order."""
        template = self.template
        named, unread, struck = template.named, template.marks.unread, template.marks.struck
        alike: dict[tuple[str, str | None, str | None, bool], list[Occurrence]] = {}
        for number, element in self.found:
            for node in element.children:
                if type(node) is Text:
                    if not node.data.isspace():
                        self.own_texts.append(node)
                elif type(node) is Element and not (unread and node in unread):
                    name, classes = node.tag, node.attr("class")
                    naming = named.get(node) if named else None
                    if not classes and name in _WRAPPERS and node.select_one("a"):
                        naming = AROUND_A_LINK
                    key = name, classes, naming, bool(struck) and node in struck
                    alike.setdefault(key, []).append((number, node))
        tags = {key[0] for key, found in alike.items() if _has_text(key[0], found)}
        by_tag: dict[str, list[Group]] = {}
        for (name, classes, naming, is_struck), found in alike.items():
            if name in tags:
                by_style = is_struck and not self.struck and name not in _STRUCK_TAGS
                group = Group(qualifiers_of(classes, naming, by_style), found)
                by_tag.setdefault(name, []).append(group)
        places = [place for groups in by_tag.values() for place in self._places(groups)]
        if len(places) < 2:
            return places
        return _in_order([part for place in places for part in self._by_side(place, places)])

    def _by_side(self, place: "Place", siblings: "list[Place]") -> "list[Place]":
        """A place, or those of its elements before a landmark and those after it.

        Where records have now more and now fewer of them, counting can't tell which is which. But
        a line above the price is another thing than the lines below it.
        """
        if len(place.found) == len(place.holders) or place.nth or place.tag in _IN_PAIRS:
            return [place]
        if is_regular(place.found, len(self.found)):
            return [place]
        for mark in siblings:
            is_fixed = len(mark.found) == len(self.found) and is_regular(
                mark.found, len(self.found)
            )
            if not (is_fixed and mark.block and (mark.is_classed or mark.tag != place.tag)):
                continue
            sides = by_side(place.found, mark.found)
            if all(sides) and any(is_regular(side, len(self.found)) for side in sides):
                parts = [Place(self.template, side, self, place.qualifiers) for side in sides]
                for part, is_before in zip(parts, (True, False), strict=True):
                    part.rivals, part.landmark, part.is_before = place.rivals, mark, is_before
                return [part for part in parts if _has_text("", part.found)]
        return [place]

    def _places(self, groups: list[Group]) -> "list[Place]":
        """The places that the children of one tag make."""
        if len(groups) > 1:
            groups = merged(groups, len(self.found))
        places = []
        for group in groups:
            for nth, found in by_position(group).items():
                if (len(groups) == 1 and not nth) or _has_text("", found):
                    places.append(Place(self.template, found, self, group.qualifiers, nth))
                    places[-1].rivals = [other for other in groups if other is not group]
        return places

    def absorb(self, twin: "Place") -> None:
        """Take in the same place of other records, which wrap it otherwise."""
        both = zip([*self.found, *twin.found], [*self.texts, *twin.texts], strict=True)
        in_order = sorted(both, key=lambda pair: pair[0][0])
        self.found, self.texts = [one for one, _ in in_order], [text for _, text in in_order]
        self.holders |= twin.holders

    @property
    def repeats(self) -> bool:
        """Whether the records that have it mostly have it more than once."""
        return len(self.found) >= 2 * len(self.holders)

    @cached_property
    def is_classed(self) -> bool:
        """Whether a class or a naming attribute serves to find it."""
        if self.rivals:
            return any(qualifier != AROUND_A_LINK for qualifier in self.qualifiers)
        return any(map(lasts, self.qualifiers))


def _has_text(tag: str, found: list[Occurrence]) -> bool:
    if tag in UNSEEN:
        return False
    if next(found[0][1].stripped_strings, None):
        return True
    return any(next(element.stripped_strings, None) for _, element in found[1:])


def _in_order(places: list[Place]) -> list[Place]:
    """Places by where they stand in the record that has the most of them."""
    held = [number for place in places for number in place.holders]
    fullest = max(dict.fromkeys(held), key=held.count)

    def position(place: Place) -> int:
        for number, element in place.found:
            if number == fullest:
                return len(list(element.previous_siblings))
        return len(list(place.found[0][1].previous_siblings))

    return sorted(places, key=position)


def _naming(element: Element) -> str | None:
    for name in _NAMING:
        if (value := element.attr(name)) and PLAIN_NAME.fullmatch(value):
            return f"[{name}={value}]"
    return None
