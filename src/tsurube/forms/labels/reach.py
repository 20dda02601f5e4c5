"""Which nodes around a form's fields are worth reading: the spine, and its small neighbours."""

from collections.abc import Iterable

from tsurube.html import Element, Node, Text, text

# The children that lead to fields, in order, for each ancestor of a field.
Spine = dict[Node, list[Node]]

# How many siblings are read before and after each node of the spine, blank ones aside.
_BEFORE, _AFTER = 6, 3
# A label with its hints has no more letters than this, and no more links.
_MAX_LETTERS, _MAX_LINKS, _MAX_RAW_TEXT = 300, 2, 4000
# A heading just outside the form is looked for this many levels up, and is this short.
_MAX_CLIMB, _MAX_HEADING = 5, 60


def find_spine(fields: Iterable[Element]) -> Spine:
    spine: Spine = {}
    for field in fields:
        node: Node = field
        while (parent := node.parent) is not None:
            if parent in spine:
                spine[parent].append(node)
                break
            spine[parent] = [node]
            node = parent
    return spine


def find_root(spine: Spine, body: Element, form: Element | None) -> Element:
    """The form; or, if it doesn't hold its fields, their common ancestor with room for labels."""
    path = [body]
    while path[-1] != form and len(below := spine.get(path[-1], [])) == 1:
        if not (isinstance(child := below[0], Element) and child in spine):
            break
        path.append(child)
    return path[-1] if path[-1] == form else path[max(len(path) - 4, 0)]


def heading_before(root: Element) -> Node | None:
    """The short text that comes just before an element, if there is one."""
    node: Node | None = root
    for _ in range(_MAX_CLIMB):
        if node is None:
            break
        sibling = node.previous_sibling
        for _ in range(2 * _BEFORE):
            if sibling is None:
                break
            if type(sibling) is Text and not sibling.data.isspace():
                return sibling
            if type(sibling) is Element and sibling.tag not in ("script", "style"):
                if sibling.select_one("a, input:not([type=hidden]), select"):
                    return None
                if raw := sibling.text.strip():
                    return sibling if len(raw) < _MAX_HEADING and sibling.tag != "a" else None
                if next(sibling.iter_elements("img", True), None):
                    return sibling
            sibling = sibling.previous_sibling
        node = node.parent
    return None


def near_spine(element: Element, leading: list[Node]) -> list[Node | None]:
    """The children to read, in order, with None wherever some are left out."""
    found: list[Node | None] = []
    # A row is read whole, and the first row of a table heads its columns however long it is.
    before = 4 * _BEFORE if element.tag == "tr" else _BEFORE
    last: Node | None = None
    for child in leading:
        near, node = _siblings(child, before, last, forward=False)
        if node is not None and node != last:
            if last is not None:
                found += _siblings(last, _AFTER, near[-1], forward=True)[0]
            elif element.tag == "tbody" and (top := element.select_one("tr")) not in near:
                found.append(top)
            found.append(None)
        found += reversed(near)
        found.append(last := child)
    if last is not None:
        near, node = _siblings(last, _AFTER, None, forward=True)
        found += near if node is None else (*near, None)
    return found


def is_big(element: Element) -> bool:
    """Whether an element with no field in it is prose or a menu."""
    raw = element.text
    if len(raw) < _MAX_HEADING:
        return False
    if len(raw) > _MAX_RAW_TEXT or len(element.select("a")) > _MAX_LINKS:
        return True
    if len(raw) <= _MAX_LETTERS:
        return False
    return len(text(element).replace(" ", "")) > _MAX_LETTERS


def _siblings(
    start: Node, count: int, stop: Node | None, forward: bool
) -> tuple[list[Node], Node | None]:
    """Up to `count` siblings that have something to read, nearest first, and the next one."""
    near: list[Node] = []
    node = start.next_sibling if forward else start.previous_sibling
    while node is not None and count and node != stop:
        if type(node) is Element:
            if node.tag != "input" or node.attr("type") != "hidden":
                near.append(node)
                count -= node.tag != "br"
        elif type(node) is Text:
            near.append(node)
            count -= not node.data.isspace()
        node = node.next_sibling if forward else node.previous_sibling
    return near, node
