"""Is this "Next" a step in logging in, ordering or writing, rather than in a list of results?

`hazard` judges a form that is to be searched with. This judges a button that is to be pressed for
another reason, in a form that may hold a whole page.
"""

import re
from urllib.parse import urlsplit

from tsurube.forms.controls import TEXT_TYPES, FormTree, read_forms
from tsurube.html import Element, Tree
from tsurube.request import Request
from tsurube.safety import address_changes

_PERSONAL_TYPES = frozenset(("password", "email", "tel", "file", "textarea"))
_ORDERING = (
    r"log.?[io]n|sign.?(?:in|up)|check.?out|cart|basket|order(?!s|.?by)|payment|comment(?!s)"
    r"|contact(?!s)|survey|quiz|poll|vote|confirm|booking(?!s)|apply|subscri"
)
_TRANSACTION = rf"{_ORDERING}|regist|wizard|step"


def in_transaction(tree: Tree, element: Element) -> bool:
    """Whether an element belongs to such a form, or sends one that waits to be filled in."""
    around = element.closest("form")
    return any(
        is_transaction(form) or _sends_what_is_typed(form, element)
        for form in read_forms(tree)
        if form.element
        and (form.element == around or element in (c.element for c in form.controls))
    )


def only_holds_the_page(tree: Tree, element: Element) -> bool:
    """Whether an element's form is that of a whole WebForms or JSF page, and not named for a deed.

    Such a form has the page's login box and feedback box too, and acts on the button pressed.
    """
    form = element.closest("form:has(input[name*=viewstate i])")
    if form is None:
        return False
    names = f"{form.attr('id')} {urlsplit(tree.link(form.attr('action') or '') or '').path}"
    return not re.search(_ORDERING, f"{names} {element.attr('name')}", re.IGNORECASE)


def is_transaction(form: FormTree) -> bool:
    """Whether a form's names, or the things that it asks for, are those of a transaction."""
    names = " ".join(form.attr(name).partition("?")[0] for name in ("id", "name", "action"))
    if _names_a_transaction(names):
        return True
    return any(
        control.type in _PERSONAL_TYPES
        or (control.type == "text" and re.search("mail|card|address", control.name, re.IGNORECASE))
        for control in form.controls
    )


def may_change_data(tree: Tree, element: Element) -> bool:
    """Whether the form around a "Continue" or an "I agree" is one that logs in, orders or writes.

    Public registers have wizards and steps too, so fewer names count here than for a pager.
    """
    around = element.closest("form")
    form = next((form for form in read_forms(tree) if around and form.element == around), None)
    if form is None:
        return False
    names = " ".join(form.attr(name).partition("?")[0] for name in ("id", "name", "action"))
    names += "" if form.attr("action") else urlsplit(tree.url or "").path
    if address_changes(form.attr("action")) or re.search(_ORDERING, names, re.IGNORECASE):
        return True
    asked = [c for c in form.controls if c.element.attr("readonly") is None and not c.value]
    # A form that holds the whole page has its login box too, and acts on the button pressed.
    is_whole_page = any("viewstate" in control.name.lower() for control in form.controls)
    kinds = _PERSONAL_TYPES - {"password"} if is_whole_page else _PERSONAL_TYPES
    return any(control.type in kinds for control in asked)


def posts_a_transaction(tree: Tree, request: Request) -> bool:
    """A script may send any of the page's forms, and not only the one around the element."""
    path = urlsplit(request.url).path
    is_elsewhere = request.method == "POST" and path != urlsplit(tree.url or "").path
    return is_elsewhere and re.search(_ORDERING, path, re.IGNORECASE) is not None


def _names_a_transaction(names: str) -> bool:
    # A register is also something to search.
    names = re.sub(r"(?i)regist(?=[\w-]*(?:search|result|list))", "", names)
    return bool(re.search(_TRANSACTION, names, re.IGNORECASE))


def _sends_what_is_typed(form: FormTree, element: Element) -> bool:
    main = form.default_button
    waiting = any(control.type in TEXT_TYPES and not control.value for control in form.controls)
    return waiting and main is not None and main.element == element
