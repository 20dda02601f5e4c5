"""What a button or a scripted link sends, and whether it is safe to send."""

import re
from itertools import pairwise
from urllib.parse import urlsplit

from tsurube.forms.controls import SUBMIT_TYPES, TEXT_TYPES, FormTree, read_forms
from tsurube.forms.scripts import scripted_request
from tsurube.forms.submit import submit
from tsurube.html import Element, Tree
from tsurube.request import Request
from tsurube.safety import danger

_MAY_SUBMIT = ":is(input, button):not([type=button i])"
_PERSONAL_TYPES = frozenset(("password", "email", "tel", "file", "textarea"))
_TRANSACTION = (
    r"log.?[io]n|sign.?(?:in|up)|regist|check.?out|cart|basket|order(?!s|.?by)|payment|comment(?!s)"
    r"|contact(?!s)|survey|quiz|wizard|step|confirm|booking(?!s)|apply|subscri"
)


def button_request(tree: Tree, element: Element, *, cautious: bool = False) -> Request | None:
    """The request that a click sends, or None if only JavaScript knows."""
    if element.attr("onclick") or element.tag in ("a", "area"):
        request = scripted_request(tree, element, cautious=cautious)
        # A script may send any of the page's forms, not only the one around the element.
        if request and request.method == "POST":
            path = urlsplit(request.url).path
            if path != urlsplit(tree.url or "").path and _names_a_transaction(path):
                return None
        return request
    for form in read_forms(tree) if element.matches(_MAY_SUBMIT) else ():
        for control in form.controls if form.element else ():
            if control.element == element and control.type in SUBMIT_TYPES:
                return submit(form, None, control)
    return None


def typed_request(tree: Tree, box: Element, value: str) -> Request | None:
    """The request for a value put in a field, and sent with the button after it if it shows."""
    for form in read_forms(tree):
        shown = (c for c in form.controls if c.type != "hidden" or c.element == box)
        for control, after in pairwise([*shown, None]):
            if control and control.element == box and not _is_transaction(form):
                follows = after and after.type in SUBMIT_TYPES and control.type != "hidden"
                button = after if follows else None
                if not (button and danger(button.element)):
                    return submit(form, {control: value}, button)
    return None


def in_transaction(tree: Tree, element: Element) -> bool:
    """Whether an element belongs to a form that logs in, orders or writes, as "Next" often does."""
    around = element.closest("form")
    return any(
        _is_transaction(form) or _sends_what_is_typed(form, element)
        for form in read_forms(tree)
        if form.element
        and (form.element == around or element in (c.element for c in form.controls))
    )


def _names_a_transaction(names: str) -> bool:
    # A register is also something to search.
    names = re.sub(r"(?i)regist(?=[\w-]*(?:search|result|list))", "", names)
    return bool(re.search(_TRANSACTION, names, re.IGNORECASE))


def _is_transaction(form: FormTree) -> bool:
    names = " ".join(form.attr(name).partition("?")[0] for name in ("id", "name", "action"))
    if _names_a_transaction(names):
        return True
    return any(
        control.type in _PERSONAL_TYPES
        or (control.type == "text" and re.search("mail|card|address", control.name, re.IGNORECASE))
        for control in form.controls
    )


def _sends_what_is_typed(form: FormTree, element: Element) -> bool:
    """Whether an element is the main button of a form that waits to be filled in."""
    main = form.default_button
    waiting = any(control.type in TEXT_TYPES and not control.value for control in form.controls)
    return waiting and main is not None and main.element == element
