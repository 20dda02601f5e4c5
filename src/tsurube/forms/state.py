"""A page's forms as a script finds them at the moment of a click: with what was typed in them."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from tsurube.forms.controls import CHECK_TYPES, SUBMIT_TYPES, Control, FormTree, read_forms
from tsurube.forms.owner import CONTROL_TAGS
from tsurube.forms.submit import (
    URLENCODED,
    Entry,
    Values,
    action_url,
    filled,
    form_entries,
    posted,
    submit,
)
from tsurube.html import Element, Tree
from tsurube.html.editing import by_id, path_to
from tsurube.request import Request, Update

_MAY_SUBMIT = "input, button:not([type=button i])"


class UnreadableError(Exception):
    """A script does something to the request that cannot be told from its text."""


class PageState:
    """`element` is what was clicked or changed, after `values` were typed in.

    Scripts write to `held`, `actions` and `added` (the hidden fields that they make), since
    the tree itself is shared and never changes.
    """

    def __init__(self, tree: Tree, element: Element, values: Values | None = None) -> None:
        self.tree, self.element = tree, element
        self.held: dict[Control, Sequence[str]] = {}
        self.actions: dict[Element | None, str] = {}
        self.added: list[tuple[str, str]] = []
        if values:
            first = next(iter(values))
            form = self.form_of(first.element if isinstance(first, Control) else element)
            self.held = filled(form, values) if form else {}

    @cached_property
    def forms(self) -> list[FormTree]:
        return read_forms(self.tree)

    @cached_property
    def _owners(self) -> dict[Element, tuple[FormTree, Control]]:
        return {c.element: (form, c) for form in self.forms for c in form.controls}

    def control_of(self, element: Element) -> Control | None:
        is_control = element.tag in CONTROL_TAGS and element in self._owners
        return self._owners[element][1] if is_control else None

    def form_of(self, element: Element) -> FormTree | None:
        """The form that an element is, belongs to, or stands in."""
        if self.control_of(element):
            return self._owners[element][0]
        around = element.closest("form")
        return next((form for form in self.forms if around and form.element == around), None)

    def form_around(self, *places: object) -> FormTree:
        """The form of the first of some places that has one. A place is an element or its id."""
        for place in places:
            element = self.named(place) if isinstance(place, str) else place
            form = self.form_of(element) if isinstance(element, Element) else None
            if form and form.element:
                return form
        raise UnreadableError

    def named(self, name: str) -> Element | None:
        """The form or control with a name, or else the element with that id."""
        for form in self.forms:
            if name and name in (form.attr("name"), form.attr("id")):
                return form.element
        return by_id(self.tree.document, name) or self.field(name)

    def field(self, name: str, form: FormTree | None = None) -> Element | None:
        """The control with a name or id, in one form or else preferably in the clicked one."""
        own = form or self.form_of(self.element)
        for each in [form] if form else sorted(self.forms, key=lambda f: f is not own):
            for control in each.controls:
                if name and name in (control.name, control.element.attr("id")):
                    return control.element
        return None

    @property
    def submitter(self) -> Control | None:
        """What was clicked, if it is a submit button."""
        control = self.control_of(self.element) if self.element.matches(_MAY_SUBMIT) else None
        return control if control and control.type in SUBMIT_TYPES else None

    def value(self, control: Control) -> str:
        if control.type in CHECK_TYPES:
            return control.value
        return "".join(self.held.get(control, control.initial)[:1])

    def set_fields(self, form: FormTree, fields: dict[str, str]) -> None:
        """Put values in a form's hidden fields, and add those that it has no field for."""
        hidden = {c.name: c for c in form.controls if c.type == "hidden"}
        self.held |= {hidden[name]: [value] for name, value in fields.items() if name in hidden}
        self.added += [(name, value) for name, value in fields.items() if name not in hidden]

    def entries(self, form: FormTree, submitter: Control | None = None) -> list[Entry]:
        return [*form_entries(form, self._held_in(form), submitter), *self.added]

    def action(self, form: FormTree) -> str:
        return action_url(form, None, self.actions.get(form.element))

    def submit(self, form: FormTree, submitter: Control | None = None) -> Request:
        """The ordinary submission of a form, which loads a new page."""
        action = self.actions.get(form.element)
        return submit(form, self._held_in(form), submitter, action, self.added)

    def post_in_place(self, url: str, entries: list[Entry], headers: dict[str, str]) -> Request:
        """A script's POST, whose reply changes a part of the page."""
        # Without the charset, a server would read it in the encoding of the page.
        sent = posted(url, entries, f"{URLENCODED}; charset=UTF-8")
        return replace(sent, headers=tuple(headers.items()), update=self.update())

    def update(self) -> Update:
        typed = {c: held for c, held in self.held.items() if c.type != "hidden"}
        return Update(tuple((path_to(c.element), tuple(held)) for c, held in typed.items()))

    def _held_in(self, form: FormTree) -> dict[Control, Sequence[str]]:
        return {control: self.held[control] for control in form.controls if control in self.held}
