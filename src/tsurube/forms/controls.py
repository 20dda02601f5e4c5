"""A page's forms and their controls, in the state in which a browser first shows them."""

import re
from weakref import WeakKeyDictionary

import msgspec

from tsurube.errors import LimitError
from tsurube.forms.owner import in_browser_order, owners
from tsurube.forms.sanitise import sanitise
from tsurube.html import Element, Text, Tree, squeeze

# The largest real forms (permission matrices, bulk editors) have a few thousand controls.
MAX_CONTROLS = 100_000

TEXT_TYPES = frozenset(("text", "search", "tel", "url", "email", "password", "number"))
DATE_TYPES = frozenset(("date", "month", "week", "time", "datetime-local"))
BUTTON_TYPES = frozenset(("submit", "image", "reset", "button"))
SUBMIT_TYPES = frozenset(("submit", "image"))
CHECK_TYPES = frozenset(("checkbox", "radio"))
_INPUT_TYPES = (
    TEXT_TYPES | DATE_TYPES | BUTTON_TYPES | CHECK_TYPES | {"hidden", "file", "range", "color"}
)
_ASCII_SPACE = re.compile(r"[ \t\n\r\f]+")
_LIST_BOX_SIZE = re.compile(r"\s*\+?0*([2-9]|[1-9]\d)")


class Choice(msgspec.Struct, frozen=True, gc=False):
    """An `option` of a select."""

    value: str
    label: str
    selected: bool
    disabled: bool


class Control(msgspec.Struct, frozen=True, eq=False):
    """One `input`, `select`, `textarea` or `button`.

    `type` is an input's or button's type, "select" or "textarea". `name` is "" if it has none.
    """

    element: Element
    name: str
    type: str
    value: str = ""
    checked: bool = False
    disabled: bool = False
    multiple: bool = False
    choices: tuple[Choice, ...] = ()


class FormTree(msgspec.Struct, frozen=True, eq=False):
    """A form and the controls that it owns. The controls that no form owns have no `element`."""

    tree: Tree
    element: Element | None
    index: int
    controls: tuple[Control, ...]

    def attr(self, name: str) -> str:
        return (self.element and self.element.attr(name)) or ""

    @property
    def default_button(self) -> Control | None:
        """The button that pressing Enter would use."""
        return next((control for control in self.controls if control.type in SUBMIT_TYPES), None)


_Owned = list[tuple[Element | None, tuple[Control, ...]]]
_READ: WeakKeyDictionary[Tree, _Owned] = WeakKeyDictionary()


def read_forms(tree: Tree) -> list[FormTree]:
    """The forms as `document.forms` counts them, then the controls outside any form."""
    if tree not in _READ:
        _READ[tree] = _read(tree)
    return [FormTree(tree, form, i, controls) for i, (form, controls) in enumerate(_READ[tree])]


def _read(tree: Tree) -> _Owned:
    document = tree.document
    elements = list(document.iter_elements(("form", "input", "select", "textarea", "button")))
    if len(elements) > MAX_CONTROLS:
        raise LimitError(f"the page is over the limit of {MAX_CONTROLS:,} form controls.")
    inert = {e for template in document.iter_elements("template") for e in template.iter_elements()}
    live = [e for e in elements if e.namespace.value == "html" and e not in inert]
    forms = [element for element in live if element.tag == "form"]
    controls = in_browser_order([element for element in live if element.tag != "form"])
    disabled = _in_disabled_fieldsets(tree)
    owned: dict[Element | None, list[Control]] = {form: [] for form in forms}
    for element, owner in zip(controls, owners(tree, forms, controls), strict=True):
        owned.setdefault(owner, []).append(_control(element, element in disabled))
    return [(form, _one_radio_a_group(controls)) for form, controls in owned.items()]


def _in_disabled_fieldsets(tree: Tree) -> set[Element]:
    found: set[Element] = set()
    for fieldset in tree.document.iter_elements("fieldset"):
        if fieldset.attr("disabled") is not None and fieldset not in found:
            children = [child for child in fieldset.children if type(child) is Element]
            legend = next((child for child in children if child.tag == "legend"), None)
            for child in children:
                if child != legend:
                    found.update(child.iter_elements(include_self=True))
    return found


def _control(element: Element, in_disabled_fieldset: bool) -> Control:
    tag, name = element.tag, element.attr("name") or ""
    disabled = in_disabled_fieldset or element.attr("disabled") is not None
    if tag == "select":
        multiple = element.attr("multiple") is not None
        return Control(element, name, tag, "", False, disabled, multiple, _choices(element))
    if tag == "textarea":
        return Control(element, name, tag, element.text, False, disabled)
    kind, value = (element.attr("type") or "").lower(), element.attr("value")
    if tag == "button":
        kind = kind if kind in ("reset", "button") else "submit"
    elif kind in CHECK_TYPES:
        checked = element.attr("checked") is not None
        return Control(element, name, kind, "on" if value is None else value, checked, disabled)
    elif kind == "submit" and value is None:
        value = "Submit"
    elif kind not in _INPUT_TYPES:
        kind = "text"
    return Control(element, name, kind, sanitise(element, kind, value or ""), False, disabled)


def _choices(select: Element) -> tuple[Choice, ...]:
    options = list(select.iter_elements("option"))
    scripted = next(select.iter_elements("script"), None) is not None
    groups = (g for g in select.iter_elements("optgroup") if g.attr("disabled") is not None)
    closed = {option for group in groups for option in group.iter_elements("option")}
    disabled = [o.attr("disabled") is not None or o in closed for o in options]
    chosen = [i for i, option in enumerate(options) if option.attr("selected") is not None]
    if select.attr("multiple") is None:
        chosen = chosen[-1:]
        if not chosen and False in disabled and not _LIST_BOX_SIZE.match(select.attr("size") or ""):
            chosen = [disabled.index(False)]
    selected = set(chosen)
    choices = []
    for i, option in enumerate(options):
        shown = _text_but_scripts(option) if scripted else option.text
        value = option.attr("value")
        if value is None:
            value = _ASCII_SPACE.sub(" ", shown).strip(" ")
        label = squeeze(option.attr("label") or shown)
        choices.append(Choice(value, label, i in selected, disabled[i]))
    return tuple(choices)


def _text_but_scripts(element: Element) -> str:
    texts = (node for node in element.descendants if type(node) is Text)
    return "".join(t.data for t in texts if type(t.parent) is Element and t.parent.tag != "script")


def _one_radio_a_group(controls: list[Control]) -> tuple[Control, ...]:
    last = {c.name: c for c in controls if c.checked and c.type == "radio"}
    return tuple(
        msgspec.structs.replace(c, checked=False)
        if c.checked and c.type == "radio" and c.name and last[c.name] is not c
        else c
        for c in controls
    )
