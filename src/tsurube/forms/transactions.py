"""Is this "Next" a step in logging in, ordering or writing, rather than in a list of results?

`hazard` judges a form that is to be searched with. This judges a button that is to be pressed for
another reason, in a form that may hold a whole page.
"""

import re
from urllib.parse import urlsplit

from tsurube.forms.controls import TEXT_TYPES, FormTree, read_forms
from tsurube.html import Element, Tree
from tsurube.request import Request

_PERSONAL_TYPES = frozenset(("password", "email", "tel", "file", "textarea"))
_TRANSACTION = (
    r"log.?[io]n|sign.?(?:in|up)|regist|check.?out|cart|basket|order(?!s|.?by)|payment|comment(?!s)"
    r"|contact(?!s)|survey|quiz|wizard|step|confirm|booking(?!s)|apply|subscri"
)


def in_transaction(tree: Tree, element: Element) -> bool:
    """Whether an element belongs to such a form, or sends one that waits to be filled in."""
    around = element.closest("form")
    return any(
        is_transaction(form) or _sends_what_is_typed(form, element)
        for form in read_forms(tree)
        if form.element
        and (form.element == around or element in (c.element for c in form.controls))
    )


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


def posts_a_transaction(tree: Tree, request: Request) -> bool:
    """A script may send any of the page's forms, and not only the one around the element."""
    path = urlsplit(request.url).path
    is_elsewhere = request.method == "POST" and path != urlsplit(tree.url or "").path
    return is_elsewhere and _names_a_transaction(path)


def _names_a_transaction(names: str) -> bool:
    # A register is also something to search.
    names = re.sub(r"(?i)regist(?=[\w-]*(?:search|result|list))", "", names)
    return bool(re.search(_TRANSACTION, names, re.IGNORECASE))


def _sends_what_is_typed(form: FormTree, element: Element) -> bool:
    main = form.default_button
    waiting = any(control.type in TEXT_TYPES and not control.value for control in form.controls)
    return waiting and main is not None and main.element == element
