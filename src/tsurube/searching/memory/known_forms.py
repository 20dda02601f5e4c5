"""The search forms of the pages that a client has read."""

import msgspec

from tsurube.forms import Form
from tsurube.forms.controls import BUTTON_TYPES, TEXT_TYPES, FormTree, read_forms
from tsurube.forms.submit import action_url, method
from tsurube.searching.memory.recent import Recent
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.web.settings import Settings

# A form keeps its page's tree, which may take 19 times the page's bytes.
_MAX_BYTES = 2 * 2**20


class _Known(msgspec.Struct):
    page: Response
    forms: list[Form]
    reusable_with: Settings | None = None
    """The settings under which the page came twice with the same forms, and set no cookie."""


class KnownForms:
    def __init__(self) -> None:
        self._known = Recent[_Known](_MAX_BYTES)

    def on(self, page: Response, session: Session) -> list[Form]:
        """A page's search forms: those that were read before, if they are written as they were."""
        known = self._known.get(page.url)
        if known and known.page is page:
            return known.forms
        if known and _has_same_forms(page, known):
            has_state = "Set-Cookie" in page.headers or session.cookies_for(page.url)
            is_anyones = page.request.method == "GET" and not (has_state or session.credentials)
            is_reusable = is_anyones and all(map(_is_a_lone_box, known.forms))
            known.reusable_with = session.settings if is_reusable else None
            return known.forms
        forms = search_forms(page.tree)
        self._known.put(page.url, _Known(page, forms), len(page.body))
        return forms

    def reusable_page(self, url: str, session: Session) -> Response | None:
        """The page at an address, if its forms send nothing but what is typed, for any visitor.

        They can then be filled in again without a fetch. A form with a default or a hidden value
        cannot: the site may change it, and a page of results only repeats what it was sent.
        """
        known = self._known.get(url)
        if known and known.reusable_with == session.settings and not session.credentials:
            return known.page
        return None


def is_offered_on(page: Response, form: Form) -> bool:
    """Whether a page has a form that sends the same fields to the same place."""
    return _outline(form.source) in map(_outline, read_forms(page.tree))


def _outline(form: FormTree) -> tuple[str, str, list[tuple[str, str]]]:
    # A button's value is the site's to change, where a box's is the query that was put back.
    named = (control for control in form.controls if control.name)
    sent = [(c.name, c.type if c.type in TEXT_TYPES else c.value) for c in named]
    return method(form), action_url(form), sent


def _is_a_lone_box(form: Form) -> bool:
    fields = [c for c in form.source.controls if c.name and c.type not in BUTTON_TYPES]
    return len(fields) == 1 and fields[0].type in TEXT_TYPES


def _has_same_forms(page: Response, known: _Known) -> bool:
    old = known.page
    if not known.forms or page.charset != old.charset:
        return False
    if page.body == old.body:
        return True
    # The rest of a page may have a clock, news, or another form's token. With htmx, any element
    # around a form may add to its request.
    if b"hx-" in page.body or not all(map(_is_self_contained, known.forms)):
        return False
    written = {form.source.element.html for form in known.forms if form.source.element}
    is_written_so = written <= {form.html for form in page.tree.document.select("form")}
    return is_written_so and _outside_forms(page) == _outside_forms(old)


def _is_self_contained(form: Form) -> bool:
    """Whether a form is a plain GET, and its element holds all of its controls."""
    element = form.source.element
    if element is None or form.method != "get":
        return False
    return all(control.element.closest("form") == element for control in form.source.controls)


def _outside_forms(page: Response) -> list[str]:
    """What may change a form's request from outside it. A script's tag has a nonce, which won't."""
    found = page.tree.document.select("base, script:not([src]), [form]")
    return [element.text if element.tag == "script" else element.html for element in found]
