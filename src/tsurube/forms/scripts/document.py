"""The little of the DOM and of jQuery that small scripts use to reach forms and their fields.

A jQuery object stands for its first element, since the two have no names in common.
"""

from tsurube.forms.controls import CHECK_TYPES
from tsurube.forms.scripts.values import UNKNOWN, Outside, Value, as_text, truth
from tsurube.forms.state import PageState, UnreadableError
from tsurube.html import Element
from tsurube.html.editing import by_id, select_or_none

WINDOW = Outside("window")
_WINDOWS = ("window", "self", "top", "parent")
BROWSERS_OWN = (*_WINDOWS, "document", "location", "event", "$", "jQuery")
_COLLECTIONS = ("document", "document.all", "document.forms")


def global_named(state: PageState, name: str) -> Value:
    """What a name that no script defines means. A browser makes a variable of each form and id."""
    if name in _WINDOWS:
        return WINDOW
    if name in BROWSERS_OWN:
        return Outside(name)
    return state.named(name) or Outside(name)


def member(state: PageState, holder: Value, key: Value) -> Value:
    """The value of `holder[key]`."""
    if not isinstance(key, str | int):
        return UNKNOWN
    if isinstance(holder, Element):
        return _of_element(state, holder, key)
    if isinstance(holder, dict):
        return holder.get(str(key), UNKNOWN)
    if isinstance(holder, list) and isinstance(key, int):
        return holder[key] if 0 <= key < len(holder) else None
    if isinstance(holder, list | str) and key == "length":
        return len(holder)
    if not isinstance(holder, Outside) or holder == UNKNOWN:
        return UNKNOWN
    if holder == WINDOW or (holder.name, key) == ("document", "location"):
        return global_named(state, str(key))
    if holder.name == "document.forms" and isinstance(key, int):
        return next((form.element for form in state.forms if form.index == key), None)
    found = state.named(str(key)) if holder.name in _COLLECTIONS else None
    return found or Outside(f"{holder.name}.{key}")


def _of_element(state: PageState, element: Element, key: str | int) -> Value:
    form, control = state.form_of(element), state.control_of(element)
    if element.tag == "form" and form:
        if key == "action":
            return state.action(form)
        if isinstance(key, int):  # `$("form")[0]` and `form.elements[0]` look alike here.
            return element if key == 0 else UNKNOWN
        if found := element if key == "elements" else state.field(key, form):
            return found
    if key == "form":
        return form.element if form else None
    if key in ("id", "name"):
        return element.attr(key) or ""
    if control and key == "value":
        return state.value(control)
    if control and key == "checked" and control.type in CHECK_TYPES:
        return bool(state.held.get(control, control.initial))
    # `menu.options[menu.selectedIndex]` has the menu's own value, so the menu stands for it.
    if control and control.type == "select" and key == "selectedIndex":
        return Outside("selectedIndex")
    return element if key in ("options", 0) else UNKNOWN


def lookup(state: PageState, holder: Value, method: str, argument: Value) -> Value:
    """What a call that finds an element, or reads one, gives."""
    root = holder if isinstance(holder, Element) else state.tree.document
    if method in ("$", "jQuery") and isinstance(argument, Element):
        return argument
    if isinstance(holder, Element) and method == "val":
        return member(state, holder, "value")
    if not isinstance(argument, str):
        return UNKNOWN
    if method == "getElementById":
        return by_id(root, argument) or UNKNOWN
    if method == "getElementsByName":
        return state.field(argument) or state.named(argument) or UNKNOWN
    if method in ("$", "jQuery", "querySelector", "find"):
        # Prototype's `$` takes an id.
        return next(iter(select_or_none(root, argument)), by_id(root, argument) or UNKNOWN)
    if isinstance(holder, Element) and method in ("attr", "getAttribute", "data"):
        return holder.attr(f"data-{argument}" if method == "data" else argument)
    if isinstance(holder, Element) and (method, argument) == ("closest", "form"):
        return holder.closest("form")
    return UNKNOWN


def assign(state: PageState, holder: Value, key: str, value: Value) -> None:
    """Do `holder[key] = value`, where that bears on what a form sends."""
    control = state.control_of(holder) if isinstance(holder, Element) else None
    if key == "value" and control and control.type not in CHECK_TYPES:
        state.held[control] = [as_text(value)]
    elif key == "checked" and control and truth(value) is not None:
        form = state.form_around(control.element)
        if control.type == "radio" and value:
            state.held |= {other: [] for other in form.controls if other.name == control.name}
        state.held[control] = [control.value] if value else []
    elif key == "action" and isinstance(holder, Element):
        state.actions[holder] = as_text(value)
    elif key in ("value", "action") and not isinstance(holder, dict):
        raise UnreadableError  # It may be a field of the form that is about to be sent.
