"""JavaServer Faces (now Jakarta Faces), as its specification, Mojarra and MyFaces define it.

A command link adds its own name to the form and submits it. A partial request posts the form with
the ids of what to execute and what to render, and the reply is XML that lists the changes.
"""

import re
from html import escape

from tsurube.errors import SiteError
from tsurube.forms.controls import FormTree
from tsurube.forms.scripts import Library, Value, as_text
from tsurube.forms.state import PageState, UnreadableError
from tsurube.forms.submit import Entry
from tsurube.html import Element
from tsurube.html.editing import MAX_CHANGES, Draft, by_id, fragment
from tsurube.patterns import pattern
from tsurube.request import Request

_HEADERS = {"Faces-Request": "partial/ajax"}
_DOM_EVENTS = {"action": "click", "valueChange": "change"}
# The options of `jsf.ajax.request` that are not sent as parameters.
_OPTIONS = ("execute", "render", "onevent", "onerror", "params", "delay", "resetValues", "myfaces")
_STATE_FIELD = pattern(r"(?:javax|jakarta)\.faces\.(?:ViewState|ClientWindow)")
_CHANGE = pattern(
    r"<(update|eval|delete|redirect|error)\b([^<>]*?)(?:/>|>((?:<!\[CDATA\[.*?(?:]]>|\Z)|[^<]++|<(?!/\1>))*+))",
    re.DOTALL,
)
# PrimeFaces pages a table or a grid by sending only what goes inside these parts of it.
_INSIDES = ("_data", "_content")


def partial_request(
    state: PageState, form: FormTree, source: str, settings: dict[str, str], added: dict[str, str]
) -> Request:
    """A partial request from the component `source`. `settings` are such as `partial.render`."""
    fields = state.entries(form)
    is_jakarta = any(name.endswith("jakarta.faces.ViewState") for name, _ in fields)
    prefix = "jakarta.faces." if is_jakarta else "javax.faces."
    standard = {"source": source, "partial.ajax": "true"} | settings
    own = {prefix + name: value for name, value in standard.items() if value} | added
    # A pull-down that sends itself has its value under its id, and keeps it.
    kept = {name for name, _ in fields if name == source}
    entries: list[Entry] = [entry for entry in fields if entry[0] in kept or entry[0] not in own]
    entries += [entry for entry in own.items() if entry[0] not in kept]
    # In a portal, partial requests have an address of their own.
    portlet = next((v for name, v in fields if name.endswith(".faces.encodedURL")), None)
    url = state.tree.link(portlet) or state.action(form)
    return state.post_in_place(url, entries, _HEADERS)


def event_settings(behaviour: str) -> dict[str, str]:
    """What a request says of the event that caused it."""
    return {"behavior.event": behaviour, "partial.event": _DOM_EVENTS.get(behaviour, behaviour)}


def id_of(source: Value) -> str:
    """A component is given as its element or as its id."""
    if isinstance(source, Element):
        return source.attr("id") or source.attr("name") or ""
    return as_text(source)


def texts(parameters: Value) -> dict[str, str]:
    """Parameters, however a script lists them: an object, pairs, `{name, value}`s or "a,1,b,2"."""
    if isinstance(parameters, dict):
        return {name: as_text(value) for name, value in parameters.items()}
    if isinstance(parameters, str):
        words = parameters.split(",")
        return dict(zip(words[::2], words[1::2], strict=False))
    if not isinstance(parameters, list):
        return {}
    found = {}
    for pair in parameters:
        if isinstance(pair, dict):
            found[as_text(pair.get("name"))] = as_text(pair.get("value"))
        elif isinstance(pair, list) and len(pair) == 2:
            found[as_text(pair[0])] = as_text(pair[1])
    return found


def padded(arguments: list[Value], count: int) -> list[Value]:
    """A call's first arguments, with None for those that it leaves out."""
    return [*arguments, *[None] * count][:count]


def command_link(state: PageState, arguments: list[Value]) -> Request:
    """Mojarra: `jsfcljs(form, parameters, target)`."""
    place, parameters = padded(arguments, 2)
    form = state.form_around(place, state.element)
    state.set_fields(form, texts(parameters))
    return state.submit(form)


def _myfaces_link(state: PageState, arguments: list[Value]) -> Request:
    """MyFaces: `submitForm(form, link, target, parameters)`."""
    name, link, _, parameters = padded(arguments, 4)
    form = state.form_around(name, state.element)
    state.set_fields(form, {f"{as_text(name)}:_idcl": as_text(link)} | texts(parameters))
    return state.submit(form)


def _trinidad_link(state: PageState, arguments: list[Value]) -> Request | None:
    """Trinidad and ADF: `submitForm(form, validate, parameters)`. Sites use that name too."""
    name, _, parameters = padded(arguments, 3)
    if not (isinstance(parameters, dict) and "source" in parameters):
        return None
    return command_link(state, [name, parameters])


def _ajax_request(state: PageState, arguments: list[Value]) -> Request:
    """The standard `jsf.ajax.request(source, event, options)`."""
    place, _, options = padded(arguments, 3)
    if not isinstance(options, dict | None):
        raise UnreadableError
    options, source = options or {}, id_of(place)
    form = state.form_around(place, state.element)
    added = texts({name: value for name, value in options.items() if name not in _OPTIONS})
    added |= texts(options.get("params"))

    def ids(option: str) -> list[str]:
        named = as_text(options.get(option) or "").split()
        keywords = {"@this": source, "@form": form.attr("id"), "@none": ""}
        return ["@all"] if "@all" in named else [keywords.get(name, name) for name in named]

    execute = ids("execute")
    if source not in execute and execute not in (["@all"], [""]):
        execute.insert(0, source)
    is_field = state.element.tag in ("select", "textarea") or (
        state.element.tag == "input" and not state.element.matches("[type=submit], [type=button]")
    )
    settings = {
        "partial.event": "change" if is_field else "click",
        "partial.execute": " ".join(execute),
        "partial.render": " ".join(ids("render")),
    }
    return partial_request(state, form, source, settings, added)


def _behaviour(state: PageState, arguments: list[Value]) -> Request:
    """The short form for `f:ajax`: `ab(source, event, behaviour, execute, render, options)`."""
    place, event, behaviour, execute, render, options = padded(arguments, 6)
    whole: dict[str, Value] = dict(options) if isinstance(options, dict) else {}
    whole |= {"execute": execute, "render": render}
    is_jakarta = state.field("jakarta.faces.ViewState") is not None
    if behaviour:
        whole[f"{'jakarta' if is_jakarta else 'javax'}.faces.behavior.event"] = behaviour
    return _ajax_request(state, [place, event, whole])


LIBRARY: Library = {
    **dict.fromkeys(("jsfcljs", "mojarra.jsfcljs", "mojarra.cljs"), command_link),
    **dict.fromkeys(("oamSubmitForm", "myfaces.oam.submitForm"), _myfaces_link),
    **dict.fromkeys(("jsf.ajax.request", "faces.ajax.request"), _ajax_request),
    **dict.fromkeys(("mojarra.ab", "myfaces.ab"), _behaviour),
    "submitForm": _trinidad_link,
}


def is_partial_response(reply: str) -> bool:
    return (
        re.match(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE[^>]*>\s*)?<partial-response", reply)
        is not None
    )


def apply_partial_response(draft: Draft, reply: str) -> str | None:
    """Make a reply's changes. Returns the address that it redirects to, if it does."""
    states = {}
    for kind, attributes, inside in _CHANGE.findall(reply)[:MAX_CHANGES]:
        tag = next(fragment(f"<i {attributes}></i>").iter_elements("i"), draft.body)
        name, content = tag.attr("id") or "", _character_data(inside)
        if kind == "redirect":
            return tag.attr("url")
        if kind == "error":
            said = " ".join(re.sub(r"<[^<>]*>", " ", content).split())
            raise SiteError(f"the site answered with an error: {said[:200]}")
        if kind == "eval":  # It sets the widgets up anew, and the first settings are those read.
            draft.put(draft.body, "afterbegin", f"<script>{content.replace('</', '<')}</script>")
        elif field := _STATE_FIELD.search(name):
            states[field[0]] = content
        elif name.endswith((".ViewRoot", ".ViewBody")):
            draft.put(draft.body, "innerHTML", content)
        elif ".faces." not in name:
            put_component(draft, name, content)
    # Forms that were drawn again come without these fields.
    for form in draft.document.select("form[method=post i]"):
        for name, value in states.items():
            draft.set_hidden(name, value, form)
    return None


def put_component(draft: Draft, name: str, html: str) -> None:
    """Replace a component. One that the page lacks goes at its end, so that nothing is lost."""
    is_whole = re.search(rf"""\bid=["']?{re.escape(escape(name))}["'\s>]""", html)
    insides = [] if is_whole else [by_id(draft.document, name + end) for end in _INSIDES]
    if inside := next(filter(None, insides), None):
        draft.put(inside, "innerHTML", html)
    elif target := by_id(draft.document, name):
        draft.put(target, "outerHTML", html)
    else:
        draft.put(draft.body, "beforeend", html)


def _character_data(inside: str) -> str:
    return re.sub(r"<!\[CDATA\[(.*?)(?:]]>|\Z)", r"\1", inside, flags=re.DOTALL)
