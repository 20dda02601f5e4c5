"""The gestures of `forms.gestures`, where a framework or a small script takes part."""

from urllib.parse import unquote

from tsurube.forms.controls import Control, FormTree
from tsurube.forms.frameworks import faces, htmx, primefaces, richfaces, turbo, webforms
from tsurube.forms.scripts import Library, handler_request, run_form_handlers
from tsurube.forms.state import PageState, UnreadableError
from tsurube.forms.submit import Values
from tsurube.html import Element, Tree
from tsurube.request import Request

_LIBRARY: Library = {**webforms.LIBRARY, **faces.LIBRARY, **primefaces.LIBRARY, **richfaces.LIBRARY}
_TYPING = frozenset(("change", "input", "keyup", "keydown", "search"))


def click(tree: Tree, element: Element, values: Values | None = None) -> Request | None:
    state = PageState(tree, element, values)
    try:
        if "click" in htmx.events(element) or htmx.loads_by_itself(element):
            return htmx.request(state, element)
        if element.tag == "turbo-frame":
            return turbo.frame_request(state)
        if request := primefaces.page_request(state) or richfaces.page_request(state):
            return request
        return _link(state) if tree.link(_href(element) or None) else _button(state)
    except UnreadableError:
        return None


def send(form: FormTree, values: Values, button: Control | None = None) -> Request | None:
    assert form.element is not None
    state = PageState(form.tree, button.element if button else form.element, values)
    try:
        return _submission(state, form)
    except UnreadableError:
        return None


def change(tree: Tree, control: Control, values: Values) -> Request | None:
    element = control.element
    state = PageState(tree, element, values)
    try:
        for source in (element, *element.ancestors):
            if type(source) is Element and not _TYPING.isdisjoint(htmx.events(source)):
                return htmx.request(state, source)
        is_ticked = control.type in ("radio", "checkbox")
        code = element.attr("onchange") or (element.attr("onclick") if is_ticked else None)
        handler = code or primefaces.change_handler(state)
        return handler_request(state, handler, _LIBRARY) if handler else None
    except UnreadableError:
        return None


def _href(element: Element) -> str:
    return (element.attr("href") or "").strip()


def _link(state: PageState) -> Request | None:
    """A link with an address. That is where it leads unless a handler surely sends it elsewhere."""
    element = state.element
    if "return" in (code := element.attr("onclick") or ""):
        try:
            if request := handler_request(state, code, _LIBRARY, cautious=True):
                return request
        except UnreadableError:
            pass
    url = (state.tree.link(_href(element)) or "").partition("#")[0]
    return turbo.as_turbo_sends(state, Request("GET", url), element)


def _button(state: PageState) -> Request | None:
    scheme, _, in_address = _href(state.element).partition(":")
    handlers = [state.element.attr("onclick")]
    if scheme.lower() == "javascript":
        handlers.append(unquote(in_address))
    for code in filter(None, handlers):
        if request := handler_request(state, code, _LIBRARY):
            return request
    # A submit button whose handler only sets fields goes on to submit as usual.
    form = state.form_of(state.element) if state.submitter else None
    return _submission(state, form) if form and form.element else None


def _submission(state: PageState, form: FormTree) -> Request | None:
    assert form.element is not None
    if "submit" in htmx.events(form.element):
        return htmx.request(state, form.element)
    button = state.submitter
    instead = run_form_handlers(state, form, _LIBRARY)
    if instead and instead != state.submit(form):
        return instead
    if state.action(form).lower().startswith("javascript:"):
        return None
    if button and button.name and webforms.is_page_form(form):
        return webforms.post(state, form, button.name, button)
    return turbo.as_turbo_sends(state, state.submit(form, button), state.element, form.element)
