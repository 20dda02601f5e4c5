"""Take the records out of their groups, where a list was found with its headings mixed in.

If most days of a calendar have one event, a day and its event look like one record, and so do an
event and the next day's heading. Either would give some events another's values.
"""

from collections.abc import Sequence

from tsurube.html import Element, Node, Text, fold, text
from tsurube.html.markup import HEADINGS, kind_of_node
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.group_headings import (
    HEADING_TAGS,
    LONGEST_HEADING,
    is_classed_as_one,
    is_just_a_date,
)
from tsurube.rules.groups import outranks
from tsurube.rules.runs import Run, runs_from

_ANY_HEADING = ", ".join(sorted(HEADINGS))
_ITEMS = ("li", "tr", "dd")


def ungrouped(
    anchors: Sequence[Element], run: bool, terms: list[str]
) -> tuple[Sequence[Element], bool]:
    """A list's anchors and whether they begin runs: as they were, unless groups are mixed in."""
    if not run:
        return _members_of(anchors, terms) or anchors, False
    runs = runs_from(list(anchors))
    if members := _without_next_headings(runs) or _members_of(runs, terms):
        return members, False
    return _headings_within(runs) or anchors, True


def _without_next_headings(runs: list[Run]) -> list[Element]:
    """The starts of some runs, if all else that they have is the heading of the next group."""
    first = runs[0][0]
    above = next((node for node in first.previous_siblings if node.text.strip()), None)
    if type(above) is not Element or len(_filled(runs[-1])) != 1:
        return []
    starts = []
    for run in runs:
        start, rest = _parted(run)
        if start is None or [kind_of_node(one) for one in rest] not in ([], [kind_of_node(above)]):
            return []
        starts.append(start)
    # Otherwise it may be a line above the list that only looks like the records' own.
    is_marked = above.tag in HEADING_TAGS or is_classed_as_one(above) or is_just_a_date(text(above))
    return starts if is_marked and _is_a_heading(above) and not outranks(first, above) else []


def _headings_within(runs: list[Run]) -> list[Element]:
    """The linked headings in some runs, if each is a plain heading over one or more of those."""
    starts: list[Element] = []
    for run in runs:
        head, body = _parted(run)
        if not (head and body and type(first := body[0]) is Element):
            return []
        if not (outranks(head, first) and _is_a_heading(head)):
            return []
        starts += [node for node in body if type(node) is Element and node.tag == first.tag]
    are_linked = all(start.select_one("a[href]") for start in starts)
    return starts if are_linked and len(starts) > len(runs) > 1 else []


def _members_of(groups: Sequence[Element | Run], terms: list[str]) -> list[Element]:
    """The records in what are really groups: each a plain heading, and then like things with links.

    A record may have that shape too, as a meeting with its papers has. So the things must show
    that they are what was searched for: by headings of their own, by the query, or by their days.
    """
    heads: list[Element] = []
    bodies: list[list[Node]] = []
    for group in groups:
        nodes = group.children if isinstance(group, Element) else group
        first = next(filter(_has_text, nodes), None)
        if type(first) is not Element or first.select_one("a[href], img"):
            return []  # So most lists are let go at their first record's first element.
        head, body = _parted(nodes)
        if not (head and body and _is_a_heading(head)):
            return []
        heads.append(head)
        bodies.append(body)
    while all(
        len(body) == 1 and kind_of_node(body[0]).partition(".")[0] not in _ITEMS for body in bodies
    ):
        inner = [_filled(body[0].children) for body in bodies]
        if not _are_alike([node for body in inner for node in body]):
            break
        bodies = inner
    held = [node for body in bodies for node in body]
    members = [node for node in held if type(node) is Element]
    links = list(filter(None, (member.select_one("a[href]") for member in members)))
    if not _are_alike(held) or len(links) < len(members):
        return []
    names = list(map(text, links))
    have_more = all(0 < len(name) < len(text(m)) for name, m in zip(names, members, strict=True))
    are_headed = all(member.select_one(_ANY_HEADING) for member in members)
    are_days = all(is_just_a_date(text(head)) for head in heads)
    if are_days and not isinstance(groups[0], Element):
        # Even if each day has one here, another page's may have more.
        are_records = len(members) == len(groups) or are_headed or len(set(names)) == len(names)
    elif len(members) == len(groups):
        is_listed = members[0].tag in ("li", "tr")
        are_records = are_days and heads[0].tag in HEADING_TAGS and (are_headed or is_listed)
    else:
        are_found = _show(terms, names) and not _show(terms, list(map(text, heads)))
        are_dated = are_days and len(set(names)) == len(names)
        are_records = have_more and (are_headed or are_found or are_dated)
    # The names may all begin with the query, but those of a record's own links are few.
    are_named = 2 * len({name for name in names if not is_control_text(name)}) > len(names)
    return members if are_records and are_named else []


def _parted(nodes: Sequence[Node]) -> tuple[Element | None, list[Node]]:
    """Of some nodes with text, the first if it is an element, and the others."""
    filled = _filled(nodes)
    return filled[0] if filled and type(filled[0]) is Element else None, filled[1:]


def _filled(nodes: Sequence[Node]) -> list[Node]:
    """The nodes that have text, less a table's row of column headings."""
    return [
        node
        for node in nodes
        if _has_text(node)
        if not (type(node) is Element and node.tag in ("tr", "thead") and _heads_columns(node))
    ]


def _has_text(node: Node) -> bool:
    if type(node) is Text:
        return bool(node.data.strip())
    return type(node) is Element and next(node.stripped_strings, None) is not None


def _heads_columns(row: Element) -> bool:
    return not row.select_one("td") and len(row.select("th")) > 1


def _is_a_heading(element: Element) -> bool:
    if element.tag == "a" or element.select_one("a[href], img"):
        return False
    return len(text(element)) <= LONGEST_HEADING


def _are_alike(nodes: list[Node]) -> bool:
    kinds = set(map(kind_of_node, nodes))
    return len(kinds) == 1 and "" not in kinds


def _show(terms: list[str], texts: list[str]) -> bool:
    """Whether most of some texts have a word of the query."""
    return 2 * sum(any(term in fold(one) for term in terms) for one in texts) > len(texts)
