"""PrimeFaces: JSF's partial request under shorter names, and widgets that a script sets up.

A widget's handlers are not in its markup. They are in the settings given to `PrimeFaces.cw`.
"""

from msgspec.structs import replace

from tsurube.forms.frameworks.faces import event_settings, id_of, padded, partial_request, texts
from tsurube.forms.scripts import Function, Library, Value, arguments_of, as_text
from tsurube.forms.state import PageState, UnreadableError
from tsurube.html import Element
from tsurube.html.editing import by_id, path_to, select_or_none
from tsurube.request import Request

_SHORT = {"s": "source", "f": "formId", "p": "process", "u": "update", "e": "event", "pa": "params"}
_PAGE_CONTROLS = ".ui-paginator-next, .ui-paginator-page"
Settings = dict[str, Value]


def _ajax(state: PageState, arguments: list[Value]) -> Request:
    """`PrimeFaces.ab(settings)`."""
    given = arguments[0] if arguments else None
    if not isinstance(given, dict):
        raise UnreadableError
    settings = {_SHORT.get(name, name): value for name, value in given.items()}
    source, event = id_of(settings.get("source")), as_text(settings.get("event"))
    forms = [form.element for form in state.forms]
    form = state.form_around(settings.get("formId"), source, state.element, *forms)
    standard = {
        "partial.execute": _ids(state, settings.get("process")) or "@all",
        "partial.render": _ids(state, settings.get("update")),
    }
    added = ({} if event else {source: source}) | texts(settings.get("params"))
    return partial_request(state, form, source, standard | event_settings(event), added)


def _ids(state: PageState, expression: Value) -> str:
    """Components by their ids. `@(.result)` means those that a selector finds."""
    plain, *selectors = as_text(expression).split("@(")
    ids = plain.replace(",", " ").split()
    for selector, _, rest in (each.rpartition(")") for each in selectors):
        ids += [e.attr("id") or "" for e in select_or_none(state.tree.document, selector)]
        ids += rest.replace(",", " ").split()
    return " ".join(filter(None, ids))


def _add_parameters(state: PageState, arguments: list[Value]) -> Value:
    """`PrimeFaces.addSubmitParam(form, parameters)`, on which `.submit(form)` is then called."""
    place, parameters = padded(arguments, 2)
    form = state.form_around(place)
    state.set_fields(form, texts(parameters))
    return form.element


LIBRARY: Library = {
    **dict.fromkeys(("PrimeFaces.ab", "PrimeFaces.ajax.Request.handle"), _ajax),
    "PrimeFaces.addSubmitParam": _add_parameters,
}


def change_handler(state: PageState) -> Function | None:
    """What the widget around the state's element does when its value changes."""
    widget = state.element.closest(".ui-widget[id]")
    behaviours = _widget(state, widget.attr("id") or "").get("behaviors") if widget else None
    for event in ("change", "valueChange", "itemSelect"):
        if isinstance(behaviours, dict) and isinstance(handler := behaviours.get(event), Function):
            return handler
    return None


def page_request(state: PageState) -> Request | None:
    """What a click on a paginator's "next", or on one of its numbers, sends."""
    control = state.element.closest(_PAGE_CONTROLS)
    bar = control.closest(".ui-paginator[id]") if control else None
    name = (bar.attr("id") or "").rpartition("_paginator")[0] if bar else ""
    widget = _widget(state, name) if name else {}
    paginator = widget.get("paginator")
    if not (control and bar and isinstance(paginator, dict)):
        return None
    rows, count, current = (paginator.get(key) for key in ("rows", "rowCount", "page"))
    if not (isinstance(rows, int) and isinstance(count, int) and rows > 0):
        return None
    # The settings count pages from 0, and say only where the widget began.
    shown = _number(bar.select_one(".ui-paginator-page.ui-state-active"))
    now = shown or (current + 1 if isinstance(current, int) else 1)
    wanted = now + 1 if control.matches(".ui-paginator-next") else _number(control)
    if not wanted:
        return None
    added = {"pagination": "true", "first": str((wanted - 1) * rows), "rows": str(rows)}
    added |= {"skipChildren": "true", "encodeFeature": "true"}
    added = {f"{name}_{key}": value for key, value in added.items()}
    settings = {"partial.execute": name, "partial.render": name}
    behaviours = widget.get("behaviors")
    if isinstance(behaviours, dict) and "page" in behaviours:
        settings |= event_settings("page")
    else:
        added[name] = name
    form = state.form_around(widget.get("formId"), bar, *(form.element for form in state.forms))
    request = partial_request(state, form, name, settings, added)
    # The reply has only the rows. It is the widget that draws its bars again.
    bars = (by_id(state.tree.document, f"{name}_paginator_{side}") for side in ("top", "bottom"))
    drawn = _bar(wanted, is_last=wanted * rows >= count)
    also = tuple((path_to(each), "innerHTML", drawn) for each in bars if each)
    return replace(request, update=replace(state.update(), also=also))


def _bar(page: int, *, is_last: bool) -> str:
    current = f'<span class="ui-paginator-page ui-state-active">{page}</span>'
    return current if is_last else f'{current} <a href="#" class="ui-paginator-next">Next page</a>'


def _number(element: Element | None) -> int | None:
    shown = element.text.strip() if element else ""
    return int(shown) if shown.isdecimal() and len(shown) < 9 else None


def _widget(state: PageState, name: str) -> Settings:
    """The settings of the widget with an id: `PrimeFaces.cw(kind, variable, settings)`."""
    for arguments in arguments_of(state.tree, "PrimeFaces.cw", name):
        settings = padded(arguments, 3)[2]
        if isinstance(settings, dict) and settings.get("id") == name:
            return settings
    return {}
