"""RichFaces. Version 4 builds on JSF's partial request; version 3 (Ajax4jsf) has its own.

A reply of version 3 is an XHTML page that holds the changed components, and lists their ids.
"""

import re
from collections.abc import Mapping

from tsurube.forms.frameworks.faces import (
    command_link,
    id_of,
    padded,
    partial_request,
    put_component,
    texts,
)
from tsurube.forms.scripts import Function, Library, Value, arguments_of, as_text
from tsurube.forms.state import PageState
from tsurube.forms.submit import Entry
from tsurube.html import Element, Tree
from tsurube.html.editing import MAX_CHANGES, Draft, by_id, xml
from tsurube.request import Request

_SCROLL = "rich:datascroller:onscroll"
_WHOLE_VIEW = "_viewRoot"


def _submit(state: PageState, arguments: list[Value]) -> Request:
    """Version 3: `A4J.AJAX.Submit(form, event, options)`. Before 3.3.2 a region came first."""
    region: Value = None
    if len(arguments) > 3:
        region, *arguments = arguments
    place, _, given = padded(arguments, 3)
    options = given if isinstance(given, dict) else {}
    form, added = state.form_around(place, state.element), texts(options.get("parameters"))
    entries: list[Entry] = [
        ("AJAXREQUEST", as_text(options.get("containerId") or region or _WHOLE_VIEW))
    ]
    fields = state.entries(form)
    # A field that sends itself keeps its value.
    kept = {name for name, _ in fields if added.get(name) == name}
    entries += [entry for entry in fields if entry[0] in kept or entry[0] not in added]
    entries += [entry for entry in added.items() if entry[0] not in kept]
    url = state.tree.link(as_text(options.get("actionUrl")) or None) or state.action(form)
    return state.post_in_place(url, [*entries, ("AJAX:EVENTS_COUNT", "1")], {})


def _ajax(state: PageState, arguments: list[Value], event: str = "click") -> Request:
    """Version 4: `RichFaces.ajax(source, event, options)`."""
    place, _, given = padded(arguments, 3)
    options = given if isinstance(given, dict) else {}
    source = id_of(options.get("sourceId") or place)
    added = {"org.richfaces.ajax.component": source} | texts(options.get("parameters"))
    added |= texts(options.get("clientParameters"))
    if options.get("incId"):
        added[source] = source
    settings = {
        "partial.event": "change" if state.element.tag == "select" else event,
        "partial.execute": f"{source} @component",
        "partial.render": "@component",
    }
    form = state.form_around(source, state.element)
    return partial_request(state, form, source, settings, added | {"AJAX:EVENTS_COUNT": "1"})


def _fire(state: PageState, arguments: list[Value]) -> Function | None:
    """Version 3's scroller: `Event.fire(cell, event, {page})` calls the scroller's handler."""
    _, event, memo = padded(arguments, 3)
    scroller = state.element.closest(".rich-datascr[id]")
    if event != _SCROLL or not scroller:
        return None
    name = scroller.attr("id") or ""
    for given in arguments_of(state.tree, "Richfaces.Datascroller", name):
        if given[:1] == [name] and isinstance(handler := given[-1], Function):
            return Function(handler.node, handler.scope, [{"memo": memo}])
    return None


LIBRARY: Library = {
    "A4J.AJAX.Submit": _submit,
    "Event.fire": _fire,
    "RichFaces.ajax": _ajax,
    "RichFaces.submitForm": command_link,
}


def page_request(state: PageState) -> Request | None:
    """What a click in version 4's scroller sends. A button's id ends in where it leads."""
    scroller = state.element.closest(".rf-ds[id]")
    name, _, page = (state.element.attr("id") or "").rpartition("_ds_")
    if not scroller or name != scroller.attr("id"):
        return None
    page = {"ff": "fastforward", "fr": "fastrewind", "f": "first", "l": "last"}.get(page, page)
    options: Value = {"parameters": {f"{name}:page": page}, "incId": "1"}
    return _ajax(state, [name, None, options], _SCROLL)


def redirect(headers: Mapping[str, str]) -> str | None:
    """Where the headers of version 3's reply send the browser."""
    return headers.get("Location") if headers.get("Ajax-Response") == "redirect" else None


def is_ajax_response(reply: str) -> bool:
    return re.search(r"""<meta [^<>]*name=["']Ajax-Response["']""", reply) is not None


def apply_ajax_response(draft: Draft, reply: str) -> str | None:
    """Make the changes of version 3's reply. Returns the address that it redirects to, if any."""
    # Read as HTML, a changed `tbody` would be lost and `<div/>` left open.
    document = xml(reply) or Tree(reply).document
    said = {meta.attr("name"): meta.attr("content") or "" for meta in document.select("meta")}
    if said.get("Ajax-Response") == "redirect":
        return said.get("Location")
    for name in said.get("Ajax-Update-Ids", "").split(",")[:MAX_CHANGES]:
        if changed := by_id(document, name.strip()):
            put_component(draft, name.strip(), _as_html(changed))
    if state := by_id(document, "ajax-view-state"):
        for field in state.select("input[name]"):
            for form in draft.document.select("form[method=post i]"):
                draft.set_hidden(field.attr("name") or "", field.attr("value") or "", form)
    return None


def _as_html(element: Element) -> str:
    return element.html.replace("</br>", "")  # HTML reads that as a second line break.
