"""Is this "Next" a step in logging in, ordering or writing, rather than in a list of results?

`hazard` judges a form that is to be searched with. This judges a button that is to be pressed for
another reason, in a form that may hold a whole page.
"""

from urllib.parse import urlsplit

from tsurube.forms.controls import TEXT_TYPES, FormTree, read_forms
from tsurube.forms.lexicon import concepts
from tsurube.html import Element, Tree
from tsurube.request import Request
from tsurube.safety import address_changes, names_a_step, names_a_task

_PERSONAL_TYPES = frozenset(("password", "email", "tel", "file", "textarea"))
_PERSONAL_CONCEPTS = frozenset(("mail", "card", "address"))


def in_transaction(tree: Tree, element: Element) -> bool:
    """Whether an element belongs to such a form, or sends one that waits to be filled in."""
    around = element.closest("form")
    return any(
        is_transaction(form) or _sends_an_answer(form, element)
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
    return not names_a_task(f"{names} {element.attr('name')}")


def is_transaction(form: FormTree) -> bool:
    """Whether a form's names, or the things that it asks for, are those of a transaction."""
    if names_a_task(_names(form)) or names_a_step(_names(form)):
        return True
    return any(
        control.type in _PERSONAL_TYPES
        or (control.type == "text" and concepts(control.name) & _PERSONAL_CONCEPTS)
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
    names = _names(form)
    if not form.attr("action"):
        names += urlsplit(tree.url or "").path
    if address_changes(form.attr("action")) or names_a_task(names):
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
    return is_elsewhere and names_a_task(path)


def _names(form: FormTree) -> str:
    return " ".join(form.attr(name).partition("?")[0] for name in ("id", "name", "action"))


def _sends_an_answer(form: FormTree, element: Element) -> bool:
    """Whether an element is the main button under open questions, in whatever language.

    A pager needs no answer: it works with every box and radio button left as it is.
    """
    main = form.default_button
    if main is None or main.element != element:
        return False
    if any(control.type in TEXT_TYPES and not control.value for control in form.controls):
        return True
    choices = [group for group in form.groups if group[0].type == "radio"]
    is_open = any(not any(option.checked for option in group) for group in choices)
    return is_open and form.attr("method").lower() == "post"
