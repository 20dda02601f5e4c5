"""What a field finds in one record: from the elements that it selects to the text of its value."""

from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

import msgspec

from tsurube.html import BLOCKS, Element, Node
from tsurube.rules.delimiters import at_position, marked_pieces
from tsurube.rules.elements import Passage, lines_of, own_lines, value_text
from tsurube.rules.labels import Labels, imprint_pairs, is_next_value, label_key
from tsurube.rules.marks import Marks
from tsurube.rules.pictures import picture_of
from tsurube.rules.placing import Placer
from tsurube.rules.rule import IMAGE, PRICE, TITLE, URL, Field
from tsurube.rules.selectors import within
from tsurube.rules.tables import NO_HEADINGS, Cells, Headings
from tsurube.rules.texts import icon_text, trimmed
from tsurube.words import squeeze

# Several of these in a row are a list, such as a book's authors.
_LISTED = frozenset({"a", "span", "li", "dd"})
# In a card, a `span` or a `div` after a labelled one is mostly another field.
_UNDER_ONE_LABEL = ("dd", "a", "li")
_HIGHLIGHTS = "mark, [class*=highlight], [class*=hilite], [class*=match], .hl, .hit"


class Part(msgspec.Struct, gc=False):
    """A value on its way from a passage or an attribute: it may be cut, trimmed and labelled."""

    text: str
    element: Element
    line: Sequence[Node] = ()
    """The children of the element that it is made of, unless it is the element's whole text."""
    label: str | None = None
    written: str = ""
    """The text with its punctuation, if that was trimmed off."""
    mark: str = ""
    """The mark at which it was split from the part before it."""


class Scope(msgspec.Struct, gc=False):
    """One record, ready to be read."""

    root: Element
    marks: Marks
    cells: Cells = []
    headings: Headings = NO_HEADINGS


def is_labelled(field: Field) -> bool:
    return bool(field.label) or field.unlabelled


def parts_in(elements: list[Element], marks: Marks, field: Field) -> list[Part]:
    """The texts that a field takes from some elements."""
    if field.role == URL and field.attribute == "href":
        elements = list(map(_link_at, elements))
    if field.attribute or field.role == IMAGE:
        found = ((_attribute(element, field), element) for element in elements)
        return [Part(value, element) for value, element in found if value]
    unread: Container[Element] = () if field.hidden else marks.unread
    struck: Container[Element] = ()
    if field.role == PRICE and marks.struck:
        struck, unread = marks.struck, _Either(unread, marks.struck)
    parts: list[Part] = []
    for element in elements:
        if element in unread:
            continue
        left_out, dividers = unread, struck
        if field.without and (unwanted := element.select(within(field.without))):
            left_out = _Either(unread, set(unwanted))
            dividers = _Either(struck, set(unwanted) - marks.unread)
        if field.take != "text":
            lines = own_lines(element, left_out, by_node=field.take == "nodes", dividers=dividers)
            own = _trimmed_parts(lines)
            parts += own[field.nth - 1 : field.nth] if field.nth else own
        elif field.label and not (field.selector or field.column or field.header):
            parts += _every_part(element, left_out)
        elif (text := value_text(element, left_out)) or field.selector or not field.column:
            parts.append(Part(text, element))
        else:
            parts.append(Part(icon_text(element), element))
    return parts


def listed_in(element: Element, marks: Marks) -> list[Part]:
    """The items of a bare list that stands in place of an element's own text, as one value."""
    items = element.select(":scope > :is(ul, ol):only-child:not([class], [id]) > li")
    texts = [value_text(item, marks.unread) for item in items if item not in marks.unread]
    return [Part(", ".join(filter(None, texts)), element)] if any(texts) else []


def _link_at(element: Element) -> Element:
    """The link that an element is, or else the one around it or in it."""
    return element.closest("a, [href]") or element.select_one("a[href]") or element


def _attribute(element: Element, field: Field) -> str:
    return squeeze(element.attr(field.attribute) or "") if field.attribute else picture_of(element)


class _Either:
    """Two collections as one, without the cost of copying a whole page's."""

    def __init__(self, one: Container[Element], other: Container[Element]) -> None:
        self._one, self._other = one, other

    def __contains__(self, element: object) -> bool:
        return element in self._one or element in self._other


def matches_in(places: Sequence[Element | None], field: Field) -> list[list[Element]]:
    """For each of some records or cells, the elements that a field's selector finds in it."""
    if not field.selector:
        return [[place] if place else [] for place in places]
    selector = within(field.selector)
    found = [place.select(selector) if place else [] for place in places]
    if field.attribute:
        return [
            [place] if not some and place and place.matches(selector) else some
            for place, some in zip(places, found, strict=True)
        ]
    if field.take == "text":
        return [_outermost(some) if len(some) > 1 else some for some in found]
    return found


def _outermost(elements: list[Element]) -> list[Element]:
    """A match inside another is part of that one's text."""
    outer = elements[:1]
    for element in elements[1:]:
        if element.parent == outer[-1].parent or outer[-1] not in element.ancestors:
            outer.append(element)
    return outer


def _trimmed_parts(lines: list[Passage]) -> list[Part]:
    return [
        Part(text, line.element, line.run, None, line.text)
        for line in lines
        if (text := trimmed(line.text))
    ]


def _every_part(element: Element, left_out: Container[Element]) -> list[Part]:
    """All the lines in an element, for a label that may be anywhere. Links and classes end one."""
    parts: list[Part] = []
    stretch: list[Node] = []
    for child in [*element.children, None]:
        is_apart = type(child) is Element and (
            child.tag in BLOCKS or child.matches(f":is(a, time, [class]):not({_HIGHLIGHTS})")
        )
        if child is not None and not is_apart:
            stretch.append(child)
            continue
        if stretch:
            parts += _trimmed_parts(lines_of([stretch], element, left_out))
        stretch = []
        if type(child) is Element and child not in left_out:
            parts += _every_part(child, left_out)
    return parts


def with_labels(parts: list[Part], root: Element, labels: Labels) -> list[Part]:
    """The values among some parts, each with the label that it follows."""
    values: list[Part] = []
    waiting = None
    for part in parts:
        if not part.text:
            continue
        whole, nodes = part.written or part.text, part.line or (part.element,)
        # A title may look like an imprint: "Lamps : a history, 1900".
        may_be_imprint = labels.imprints and not part.element.closest("a, h1, h2, h3, h4, h5, h6")
        pairs = (may_be_imprint and imprint_pairs(whole)) or labels.split(whole, nodes)
        for label, written in pairs:
            text = part.text if written and written == part.written else trimmed(written)
            if label is None and text:
                label = _label_outside(part, values, waiting, root, labels)
            if text:
                values.append(Part(text, part.element, part.line, label, written))
            waiting = None if text else (label, part)
    return values


def _label_outside(
    part: Part,
    values: list[Part],
    waiting: tuple[str | None, Part] | None,
    root: Element,
    labels: Labels,
) -> str | None:
    """The label of a part that has none in its own text."""
    element = part.element
    if part.line:
        if waiting and waiting[1].line is part.line:
            return waiting[0]
        if values and values[-1].line is part.line:
            return None
    if label := labels.before(part.line[0] if part.line else element, root):
        return label
    last = values[-1] if values else None
    may_follow = element.tag in _UNDER_ONE_LABEL
    if last and last.label and may_follow and is_next_value(element, last.element, element):
        # An item that had its label in its own text is no start of a list.
        is_whole = element.tag == "a" or len(last.element.text.strip()) <= len(last.written) + 2
        return last.label if is_whole else None
    return None


def narrowed(parts: list[Part], field: Field) -> list[Part]:
    """Of the parts at a field's place, those that its label and its delimiters leave."""
    if field.label:
        key = _key(field.label)
        parts = [part for part in parts if part.label == key]
    elif field.unlabelled:
        parts = [part for part in parts if part.label is None]
    if field.left or field.right or field.split or field.extract or field.unit:
        parts = [piece for part in parts for piece in _cut(part, field)]
    if field.ignore:
        parts = [part for part in parts if part.text not in field.ignore]
    return parts


_key = lru_cache(1024)(label_key)


def _cut(part: Part, field: Field) -> list[Part]:
    return [
        Part(value, part.element, part.line, part.label, written, mark)
        for mark, written in marked_pieces(part.written or part.text, field)
        if (value := written if field.extract else trimmed(written))
    ]


def values_of(rows: Iterable[tuple[int, list[Part]]], field: Field) -> dict[int, Part]:
    """The value that a field makes of each record's parts, by the record's number."""
    own = {number: narrowed(parts, field) for number, parts in rows if parts}
    position = field.position
    if field.among:
        own, position = _placed(own, field), 0
    return {number: part for number, parts in own.items() if (part := value_at(parts, position))}


def value_at(parts: list[Part], position: int) -> Part | None:
    """The one of some parts at a position, or for 0 all of them as one. Blanks don't count."""
    if len(parts) == 1 and -1 <= position <= 1:
        return parts[0] if parts[0].text else None
    parts = at_position([part for part in parts if part.text], position)
    if len(parts) > 1:
        return _joined(parts)
    return parts[0] if parts else None


def _placed(rows: dict[int, list[Part]], field: Field) -> dict[int, list[Part]]:
    """Of each record's row of values, those in a field's column."""
    at, width = field.position - 1, len(field.among)
    # Where it makes the count right, a blank element holds the place of a missing value.
    rows = {n: row if len(row) == width else [p for p in row if p.text] for n, row in rows.items()}
    placed, placer = {}, None
    for number, row in rows.items():
        if len(row) == width:
            placed[number] = row[at : at + 1]
        elif row:
            if placer is None:
                texts = [[p.text for p in one] for one in rows.values()]
                # A title may look like anything.
                placer = Placer(field.among, [] if field.role == TITLE else texts)
            picked = placer.pick([part.text for part in row], at, strict=field.strict)
            placed[number] = [row[one] for one in picked]
    return placed


def _joined(parts: list[Part]) -> Part:
    first = parts[0]
    if all(part.mark for part in parts[1:]):
        whole = trimmed(first.written + "".join([part.mark + part.written for part in parts[1:]]))
        return Part(whole, first.element, first.line)
    if not first.label and all(part.line and part.element == first.element for part in parts):
        # The lines of one text keep the punctuation at their ends.
        parts = [Part((part.written or part.text).strip(), part.element) for part in parts]
    texts = list(dict.fromkeys([part.text for part in parts]))
    is_list = first.label or (first.element != parts[1].element and first.element.tag in _LISTED)
    whole = texts[0]
    for text in texts[1:]:
        if whole[-1].isdigit() and text[0].isdigit():
            whole += f"; {text}"
        elif is_list and whole[-1] not in ",;、。…":
            whole += f", {text}"
        else:
            whole += f" {text}"
    return Part(trimmed(whole) or whole if first.line else whole, first.element, first.line)
