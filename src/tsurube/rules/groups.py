"""The heading of the group that each record stands in, such as the day over a list of events."""

from collections.abc import Sequence
from itertools import takewhile

from tsurube.html import Element, Node, Tree, select
from tsurube.html.markup import HEADINGS
from tsurube.rules.runs import Run


def headings_over(
    tree: Tree, records: Sequence[Element | Run], selector: str
) -> list[Element | None]:
    """For each record, the nearest match of a selector above it, unless that is another group's.

    A heading holds for what follows it in the smallest element that has both it and a record, up
    to the next one, or to a heading of higher rank.
    """
    starts = [one if isinstance(one, Element) else one[0] for one in records]
    holders = holders_of(starts)
    members = {node for one in records for node in ((one,) if isinstance(one, Element) else one)}
    # Each heading is known by the outermost element around it that holds no record.
    blocks: dict[Node, Element] = {}
    for heading in select(tree.document, selector):
        around = list(takewhile(lambda node: node not in holders, heading.ancestors))
        if members.isdisjoint(around) and heading not in holders:
            blocks[around[-1] if around else heading] = heading
    known: dict[Node, Element | None] = {}
    return [None if start in blocks else _over(start, blocks, known) for start in starts]


def holders_of(starts: Sequence[Node]) -> set[Node]:
    """All that stands around some records."""
    parents = {parent for start in starts if (parent := start.parent) is not None}
    return parents.union(*(parent.ancestors for parent in parents))


def _over(
    start: Node, blocks: dict[Node, Element], known: dict[Node, Element | None]
) -> Element | None:
    """Walk back and outwards to a heading, or to a node whose heading is `known`."""
    passed: list[Node] = []
    node: Node | None = start
    while node is not None and node not in known and node not in blocks:
        passed.append(node)
        before = node.previous_sibling
        node = node.parent if before is None else before
    heading = None if node is None else blocks.get(node, known.get(node))
    for one in reversed(passed):
        if heading is not None and one != start and outranks(one, heading):
            heading = None
        known[one] = heading
    return heading


def outranks(node: Node, heading: Element) -> bool:
    """Whether both are headings, and the first is the greater: an `h2` to an `h3`."""
    return type(node) is Element and {node.tag, heading.tag} <= HEADINGS and node.tag < heading.tag
