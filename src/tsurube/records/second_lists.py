"""Leave out a second list in the results' own markup, such as "Our bestsellers".

No selector tells the two apart. Its heading does, and that its records lack the query.
"""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tsurube.html import Element, Node, Text, Tree, fold, is_shown, text
from tsurube.html.markup import HEADINGS, kind_of_node
from tsurube.records.listing import Hints, Listing
from tsurube.records.lists.choice import choose
from tsurube.records.lists.counts import words_for

# With more parts than this, what stands between records is their own text or their groups' names.
_MAX_PARTS = 5
# No more than this share of a second list shows the query.
_BY_CHANCE = 0.5
_LONGEST_HEADING = 60
_ANY_HEADING = ", ".join(sorted(HEADINGS))


class _Part(NamedTuple):
    """Some records in a row, by their numbers, and what stands above them."""

    heading: Node | None
    numbers: range


def without_second_lists(given: Listing, tree: Tree, hints: Hints, by_rule: bool) -> Listing:
    """Some records, less those under another heading that are no results.

    If they came `by_rule`, the scorer has not seen them yet, and may settle an unclear case.
    """
    parts = _parts(given) if given.total != len(given.records) else []
    suspects = [part for part in parts if _is_suspect(part, parts, given, hints)]
    if not 0 < len(suspects) < len(parts):
        return given
    extras = [part for part in suspects if hints.terms and part != parts[0] and _is_aside(part)]
    if by_rule and extras != suspects:
        chosen = _chosen(parts, given, tree, hints)
        if any(part not in suspects for part in chosen):
            extras += [part for part in suspects if part not in chosen]
    kept = [at for part in parts if part not in extras for at in part.numbers]
    records, elements = [given.records[at] for at in kept], [given.elements[at] for at in kept]
    unclear = [part for part in suspects if hints.terms and part not in (parts[0], *extras)]
    doubt = f'the records under "{_said(unclear[0])}" may be no results.' if unclear else None
    return replace(given, records=records, elements=elements, doubt=given.doubt or doubt)


def _chosen(parts: list[_Part], given: Listing, tree: Tree, hints: Hints) -> list[_Part]:
    """The parts in which the scorer finds records, when it is told of no rule."""
    choice = choose(tree, hints)
    if not choice.found or choice.total == len(given.records):
        return parts
    anchors = set(choice.found.anchors)
    touched = anchors.union(*(anchor.ancestors for anchor in anchors))

    def is_chosen(part: _Part) -> bool:
        tops = [top for at in part.numbers for top in given.elements[at]]
        return any(top in touched or not anchors.isdisjoint(top.ancestors) for top in tops)

    return list(filter(is_chosen, parts))


def _parts(given: Listing) -> list[_Part]:
    """Nothing, unless some text parts the records."""
    starts: dict[int, Node | None] = {}
    if not all(given.elements):
        return []
    for at, (before, own) in enumerate(pairwise(given.elements), 1):
        if (heading := _above(own[0], before[-1])) is not None:
            starts[at] = heading
            if len(starts) == _MAX_PARTS:
                return []
    if not starts:
        return []
    starts = {0: _above(given.elements[0][0], None), **starts}
    bounds = pairwise([*starts, len(given.records)])
    return [_Part(starts[start], range(start, end)) for start, end in bounds]


def _above(start: Element, before: Element | None) -> Node | None:
    """The nearest text above a record that is below the record `before`."""
    node: Node | None = start
    while node is not None:
        for other in node.previous_siblings:
            if type(other) is Text and any(map(str.isalpha, other.data)):
                return other
            if type(other) is Element:
                if before is not None and (other == before or other in before.ancestors):
                    return None
                # A row of column headings, or a link to see them all, stands below the heading.
                if is_shown(other) and text(other) and not _is_furniture(other):
                    return other
        node = node.parent
    return None


def _is_furniture(element: Element) -> bool:
    return element.tag in ("a", "thead") or len(element.select("th")) > 1


def _is_suspect(part: _Part, parts: list[_Part], given: Listing, hints: Hints) -> bool:
    said, shown = fold(_said(part)), _showing(part, given, hints)
    if len(said) > _LONGEST_HEADING or any(term in said for term in hints.terms):
        return False
    main = max(parts, key=lambda one: _showing(one, given, hints))
    # Under like headings, such as "Books" and "Reviews", both are groups of the results.
    is_group = kind_of_node(part.heading) == kind_of_node(main.heading) and not _heads_results(main)
    if _is_aside(part):
        return shown <= _BY_CHANCE and not (is_group and hints.terms and part != main)
    lacks_query = shown <= _BY_CHANCE < _showing(main, given, hints)
    return lacks_query and _is_heading(part) and not (is_group or _heads_results(part))


def _is_aside(part: _Part) -> bool:
    return bool(words_for("aside").spans(fold(_said(part))))


def _heads_results(part: _Part) -> bool:
    return bool(words_for("search", "best").spans(fold(_said(part))))


def _is_heading(part: _Part) -> bool:
    node = part.heading
    return type(node) is Element and bool(node.tag in HEADINGS or node.select_one(_ANY_HEADING))


def _showing(part: _Part, given: Listing, hints: Hints) -> float:
    """The share of a part's records that have every word of the query."""
    terms, texts = hints.terms, (fold(given.records[at].text) for at in part.numbers)
    showing = sum(all(term in one for term in terms) for one in texts) if terms else 0
    return showing / len(part.numbers)


def _said(part: _Part) -> str:
    if type(part.heading) is Text:
        return part.heading.data.strip()
    return text(part.heading) if type(part.heading) is Element else ""
