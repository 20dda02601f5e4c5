"""A widget shows one box and keeps its value in others, which it hides. They are one field."""

from collections import Counter
from itertools import islice

from tsurube.forms.controls import Control, FormTree
from tsurube.forms.owner import FIELD_TAGS
from tsurube.html import Element, is_hidden, text
from tsurube.html.layout import hidden_in
from tsurube.words import bare

_BOXES = frozenset(("text", "search", "number", "tel", "date"))
# A widget's boxes are no more than this many controls apart, and its wrapper this many levels up.
_MAX_APART, _MAX_CLIMB = 2, 3
# Its shown box may be this deep in a table of its own, among this many controls.
_MAX_DEPTH, _MAX_INSIDE = 8, 12


def hidden_twins(form: FormTree) -> dict[Control, Control]:
    """Each control that a widget hides, with the one that it shows."""
    fields = form.fillable
    if len(fields) < 2:
        return {}
    hidden = {box for box in fields if box.type in _BOXES and is_hidden(box.element)}
    twins = _spare_menus([field for field in fields if field.type == "select"])
    for at, box in enumerate(fields):
        if box in hidden:
            near = fields[max(at - _MAX_APART, 0) : at + _MAX_APART + 1]
            shown = [other for other in near if other.type in _BOXES and other not in hidden]
            named = [other for other in shown if _named_alike(box, other)]
            if found := named or [other for other in shown if _wrapped_together(box, other)]:
                twins[box] = found[0]
    return twins


def widget_wrappers(twins: dict[Control, Control]) -> dict[Control, Element]:
    """For each shown box, the element that is the whole widget, if it has nothing to read."""
    found = {}
    for hidden, shown in twins.items():
        around = set(islice(shown.element.ancestors, _MAX_DEPTH))
        wrapper = hidden.element.parent
        if type(wrapper) is Element and wrapper in around and wrapper.tag in ("div", "span"):
            alone = _shown_controls(wrapper) == [shown.element]
            # Its links only open its calendar or its list.
            if alone and not text(wrapper, {*hidden_in(wrapper), *wrapper.select("a")}):
                found[shown] = wrapper
    return found


def _shown_controls(wrapper: Element) -> list[Element]:
    inside = islice(wrapper.iter_elements(FIELD_TAGS), _MAX_INSIDE)
    return [e for e in inside if e.attr("type") != "hidden" and not is_hidden(e)]


def _spare_menus(menus: list[Control]) -> dict[Control, Control]:
    """Hidden pull-downs that a script swaps for the shown one of the same name."""
    if len({menu.name for menu in menus}) == len(menus):
        return {}
    shared = {name for name, count in Counter(menu.name for menu in menus).items() if count > 1}
    rivals = [menu for menu in menus if menu.name and menu.name in shared]
    shown = {menu.name: menu for menu in rivals if not is_hidden(menu.element)}
    return {m: shown[m.name] for m in rivals if m.name in shown and is_hidden(m.element)}


def _named_alike(one: Control, other: Control) -> bool:
    """Whether one name goes on from the other, as `filed$dateInput` does from `filed`."""
    short, long = sorted((bare(one.name), bare(other.name)), key=len)
    rest = long.removeprefix(short)
    return len(short) > 3 and rest != long and rest.isalpha()


def _wrapped_together(hidden: Control, shown: Control) -> bool:
    """Whether the two boxes are all that some close wrapper holds."""
    for wrapper in islice(hidden.element.ancestors, _MAX_CLIMB):
        if type(wrapper) is not Element or wrapper.tag == "form":
            break
        if shown.element in (inside := _shown_controls(wrapper)):
            return len(inside) == 1 and not text(wrapper)
    return False
