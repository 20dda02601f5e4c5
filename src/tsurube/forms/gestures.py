"""What a page sends when something on it is clicked, changed, or scrolled into view.

The answer is None where only running the page's scripts would tell. Nothing here asks whether a
request is safe to send: that is for the caller, who knows what it is looking for.

Most links and forms follow HTML's own rules. `frameworks.handlers` has the rest, and is imported
only for them, since it takes longer to load than a plain search takes.
"""

from tsurube.forms.controls import SUBMIT_TYPES, Control, FormTree, read_forms
from tsurube.forms.submit import Values, submit
from tsurube.html import Element, Tree
from tsurube.request import Request

HTMX = "[hx-get], [hx-post], [data-hx-get], [data-hx-post]"
_HAS_HANDLER = f"[onclick], [href^='javascript:' i], {HTMX}, turbo-frame"
_FORM_HAS_HANDLER = f"[onsubmit], [action^='javascript:' i], {HTMX}"
_WIDGETS = ".ui-paginator, .rf-ds"
_TURBO_MARKS = ("turbo-frame", "link[data-turbo-track]", "script[src*=turbo i]:not([src*=links])")


def click(tree: Tree, element: Element, values: Values | None = None) -> Request | None:
    """What clicking an element sends, after `values` were typed in."""
    href = (element.attr("href") or "").strip()
    is_script = href.lower().startswith("javascript:")
    if not (is_script or element.matches(_HAS_HANDLER) or element.closest(_WIDGETS)):
        if element.tag in ("input", "button"):
            owned = ((f, c) for f in read_forms(tree) for c in f.controls if c.element == element)
            form, button = next(owned, (None, None))
            is_submit = button and button.type in SUBMIT_TYPES
            return send(form, values or {}, button) if form and is_submit else None
        if not (url := tree.link(href or None)):
            return None
        if not uses_turbo(tree, element):
            return Request("GET", url.partition("#")[0])
    from tsurube.forms.frameworks import handlers

    return handlers.click(tree, element, values)


def send(form: FormTree, values: Values, button: Control | None = None) -> Request | None:
    """What a form sends on Enter, or by a button whose own handler is left out."""
    if form.element is None:
        return None
    is_webforms = any(control.name == "__VIEWSTATE" for control in form.controls)
    is_turbo = uses_turbo(form.tree, form.element)
    if not (is_webforms or is_turbo or form.element.matches(_FORM_HAS_HANDLER)):
        return submit(form, values, button)
    from tsurube.forms.frameworks import handlers

    return handlers.send(form, values, button)


def change(tree: Tree, control: Control, values: Values) -> Request | None:
    """What a field sends by itself when changed, as a pull-down that others depend on does."""
    element = control.element
    if not (element.matches("[onchange], [onclick]") or element.closest(f"{HTMX}, .ui-widget")):
        return None
    from tsurube.forms.frameworks import handlers

    return handlers.change(tree, control, values)


def uses_turbo(tree: Tree, element: Element) -> bool:
    """Whether Turbo may send a link or a form. A query for one tag takes no walk of the page."""
    return element.matches("[data-turbo-stream]") or any(map(tree.document.select, _TURBO_MARKS))
