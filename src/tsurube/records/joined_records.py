"""Notice that a rule has read the records under one heading as a single record.

A page on which each heading has one record can't show that the heading is not the record's own, so
its rule takes the two together. Another page does show it: after a record's title comes a second
one in the same markup, in a second box of the same make.
"""

from itertools import takewhile
from typing import NamedTuple

from tsurube.html import BLOCKS, Element, text
from tsurube.html.markup import HEADINGS, ancestor_at, child_elements, kind_of_node
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.positions import link_shape
from tsurube.records.listing import Listing
from tsurube.rules.groups import outranks

Tops = tuple[Element, ...]

_TITLE_HOLDERS = ", ".join([*sorted(HEADINGS), "a[href]"])


class Joined(NamedTuple):
    """Where the true records begin, and whether each runs on over the siblings after that."""

    anchors: list[Element]
    run: bool


def joined_records(listing: Listing) -> Joined | None:
    """The true records of a listing, if some of its own hold several."""
    if not (listing.rule and listing.records and all(listing.elements)):
        return None
    model = _title_below_a_heading(listing.elements[0], listing.records[0].title)
    if model is None:
        return None
    groups = list(listing.elements)
    if listing.rule.run:
        groups[-1] = _to_its_end(groups[-1])
    found = [_within(tops, model.tag) for tops in groups]
    if all(len(some) < 2 for some in found):
        return None
    markup = _markup(model)
    titles = [[one for one in some if _markup(one) == markup] for some in found]
    further = [title for some in titles for title in some[1:]]
    if not (further and all(titles)) or any(is_control_text(text(one)) for one in further):
        return None
    if [text(some[0]) for some in titles] != [record.title for record in listing.records]:
        return None
    return _boxes_of(titles, listing)


def _title_below_a_heading(tops: Tops, title: str | None) -> Element | None:
    """The heading or link that is a record's title, if a block of other text opens the record."""
    parts = tops if len(tops) > 1 else child_elements(tops[0])
    head = next((part for part in parts if part.text.strip()), None)
    if not (title and head) or head.tag not in BLOCKS or head.tag == "td" or title in text(head):
        return None  # So most lists are let go at their first record's first element.
    return next((one for one in _within(tops, _TITLE_HOLDERS) if text(one) == title), None)


def _boxes_of(titles: list[list[Element]], listing: Listing) -> Joined | None:
    """The box of each title, if the further ones are made as those of the records' own titles."""
    at = next(number for number, some in enumerate(titles) if len(some) > 1)
    first, second = titles[at][:2]
    shared = set(second.ancestors)
    depth = sum(ancestor not in shared for ancestor in first.ancestors)
    boxes = [[ancestor_at(title, depth) for title in some] for some in titles]
    makes = {_make(some[0]) for some in boxes}
    anchors = [box for some in boxes for box in some]
    if len(set(anchors)) < len(anchors) or any(box.tag not in BLOCKS - {"td"} for box in anchors):
        return None
    # Some records lack a value, but a section such as "Notes" is like none of them.
    if not any(_make(box) in makes for some in boxes for box in some[1:]):
        return None
    # A bare subheading could be the record's own, unless a greater heading stands over both.
    is_bare = depth == 0 and not first.select_one("a[href]")
    if is_bare and not any(outranks(node, first) for node in first.previous_siblings):
        return None
    return Joined(anchors, run=not listing.records[0].text.endswith(text(boxes[0][-1])))


def _to_its_end(last: Tops) -> Tops:
    """The last run of a list is cut to the others' length. This has what more there is like it."""
    kinds = set(map(kind_of_node, last[1:]))
    after = [node for node in last[-1].next_siblings if type(node) is Element]
    return (*last, *takewhile(lambda element: kind_of_node(element) in kinds, after))


def _within(tops: Tops, selector: str) -> list[Element]:
    found: list[Element] = []
    for top in tops:
        found += [top] if top.matches(selector) else top.select(selector)
    return found


def _markup(title: Element) -> tuple[str, str, str | None]:
    """What the titles of one list share: their kind, their parent's, and the sort of their link."""
    link = title if title.tag == "a" else title.select_one("a[href]")
    return kind_of_node(title), kind_of_node(title.parent), link_shape(link) if link else None


def _make(box: Element) -> tuple[str, frozenset[str]]:
    return kind_of_node(box), frozenset(map(kind_of_node, child_elements(box)))
