"""Which form owns each control, and in what order, when the markup is misnested."""

from bisect import bisect_left
from itertools import accumulate

from tsurube.html import Element, Tree

FIELD_TAGS = ("input", "select", "textarea")
CONTROL_TAGS = (*FIELD_TAGS, "button")


def owners(tree: Tree, forms: list[Element], controls: list[Element]) -> list[Element | None]:
    """Each control's form: by its `form` attribute, the parser's form pointer, or its ancestors."""
    # Later forms are the inner ones, so they overwrite.
    ancestor = {control: form for form in forms for control in form.iter_elements(CONTROL_TAGS)}
    pointer = _form_pointer(tree, forms, controls) if _misnested(forms, controls, ancestor) else {}
    found = [pointer.get(control) or ancestor.get(control) for control in controls]
    if named := {i: to for i, c in enumerate(controls) if (to := c.attr("form")) is not None}:
        by_id = {e.attr("id"): e for e in reversed(tree.document.select("[id]:not([id=''])"))}
        known = set(forms)
        for i, wanted in named.items():
            found[i] = by_id[wanted] if by_id.get(wanted) in known else None
    return found


def in_browser_order(controls: list[Element]) -> list[Element]:
    """Tree order, but for hidden inputs that the parser wrongly moved out of their table."""
    index = {control: i for i, control in enumerate(controls)}
    if not (moved := _moved_out_of_tables(controls, index)):
        return controls
    settled = sorted((_position(c), i) for i, c in enumerate(controls) if c not in moved)
    latest = [-1, *accumulate((i for _, i in settled), max)]

    def place(control: Element) -> tuple[int, tuple[int, int]]:
        if control not in moved:
            return index[control], (0, 0)
        before = latest[bisect_left(settled, (_position(control), 0))]
        return max(before, moved[control]), _position(control)

    return sorted(controls, key=place)


def _moved_out_of_tables(controls: list[Element], index: dict[Element, int]) -> dict[Element, int]:
    """Each such input, with the index of the last control that stands before its table."""
    moved = {}
    for parent in {control.parent for control in controls if _is_hidden(control)}:
        children = [e for e in parent.children if type(e) is Element] if parent else []
        if not any(child.tag == "table" for child in children):
            continue
        waiting: list[Element] = []
        for child in children:
            if child.tag != "table":
                waiting += [c for c in child.iter_elements(CONTROL_TAGS, True) if c in index]
                continue
            for control in waiting:
                late = _position(control) > _position(child)
                if late and control.parent == parent and _is_hidden(control):
                    moved[control] = index[waiting[-1]]
            waiting = []
    return moved


def _is_hidden(control: Element) -> bool:
    return control.tag == "input" and (control.attr("type") or "").lower() == "hidden"


def _misnested(
    forms: list[Element], controls: list[Element], ancestor: dict[Element, Element]
) -> bool:
    """Whether the form pointer could differ from the ancestors; finding out is costly."""
    if any(next(form.iter_elements("form"), None) for form in forms):
        return True
    # A form that has children, and that ends before its parent does, was ended by its own end tag.
    starts = sorted([(_position(f), f.next_sibling is None or not f.children) for f in forms])
    left_open = [False, *[unended for _, unended in starts]]
    strays = (_position(control) for control in controls if control not in ancestor)
    return any(left_open[bisect_left(starts, (position,))] for position in strays)


def _form_pointer(
    tree: Tree, forms: list[Element], controls: list[Element]
) -> dict[Element, Element | None]:
    """The form that the parser had open when it met each control."""
    events: dict[tuple[int, int], Element | None] = dict.fromkeys(tree.form_end_tags())
    events |= {_position(form): form for form in forms}
    positions = sorted(events)
    after = [None, *(events[position] for position in positions)]
    return {control: after[bisect_left(positions, _position(control))] for control in controls}


def _position(element: Element) -> tuple[int, int]:
    return element.position or (0, 0)
