"""A page's forms and their controls, in the state in which a browser first shows them."""

from itertools import islice
from weakref import WeakKeyDictionary

import msgspec

from tsurube.errors import LimitError
from tsurube.forms.owner import CONTROL_TAGS, in_browser_order, owners
from tsurube.forms.sanitise import sanitise
from tsurube.html import Element, Text, Tree, squeeze
from tsurube.patterns import pattern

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
_ASCII_SPACE = pattern(r"[ \t\n\r\f]+")
_LIST_BOX_SIZE = pattern(r"\s*\+?0*([2-9]|[1-9]\d)")


class Choice(msgspec.Struct, frozen=True, gc=False):
    """An `option` of a select."""

    value: str
    label: str
    selected: bool
    disabled: bool


class Control(msgspec.Struct, frozen=True, eq=False, gc=False):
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

    @property
    def initial(self) -> list[str]:
        """Its value at first; for a select, radio button or checkbox, the values that are on."""
        if self.type == "select":
            return [choice.value for choice in self.choices if choice.selected]
        if self.type in CHECK_TYPES and not self.checked:
            return []
        return [self.value]


class FormTree(msgspec.Struct, frozen=True, eq=False):
    """A form and the controls that it owns. The controls that no form owns have no `element`.

    `groups` has the controls of each field: radio buttons or checkboxes of one name are one.
    """

    tree: Tree
    element: Element | None
    index: int
    controls: tuple[Control, ...]
    groups: list[tuple[Control, ...]]

    def attr(self, name: str) -> str:
        return (self.element and self.element.attr(name)) or ""

    @property
    def fillable(self) -> list[Control]:
        """Its controls but the buttons and the hidden values."""
        return [c for c in self.controls if c.type != "hidden" and c.type not in BUTTON_TYPES]

    @property
    def default_button(self) -> Control | None:
        """The button that pressing Enter would use."""
        return next((control for control in self.controls if control.type in SUBMIT_TYPES), None)


# Kept without the tree, which would otherwise never be freed.
_Owned = list[tuple[Element | None, int, tuple[Control, ...], list[tuple[Control, ...]]]]
_READ: WeakKeyDictionary[Tree, _Owned] = WeakKeyDictionary()


def read_forms(tree: Tree) -> list[FormTree]:
    """The forms as `document.forms` counts them, then the controls outside any form."""
    if tree not in _READ:
        _READ[tree] = _read(tree)
    return [FormTree(tree, *form) for form in _READ[tree]]


def _read(tree: Tree) -> _Owned:
    forms: list[Element] = []
    controls: list[Element] = []
    inert: set[Element] = set()
    disabled: set[Element] = set()
    html = tree.document.root and tree.document.root.namespace
    for element in tree.document.iter_elements(("form", "fieldset", "template", *CONTROL_TAGS)):
        tag = element.tag
        if element.namespace is not html or element in inert:
            continue
        if tag == "template":
            inert.update(element.iter_elements())
        elif tag != "fieldset":
            (forms if tag == "form" else controls).append(element)
        elif element.attr("disabled") is not None and element not in disabled:
            disabled.update(_all_but_legend(element))
    if len(forms) + len(controls) > MAX_CONTROLS:
        raise LimitError(f"the page is over the limit of {MAX_CONTROLS:,} form controls.")
    controls = in_browser_order(controls)
    owned: dict[Element | None, list[Control]] = {form: [] for form in forms}
    for element, owner in zip(controls, owners(tree, forms, controls), strict=True):
        owned.setdefault(owner, []).append(_control(element, element in disabled))
    settled = zip(owned, map(_one_radio_a_group, owned.values()), strict=True)
    return [(form, index, own, _groups(own)) for index, (form, own) in enumerate(settled)]


def _all_but_legend(fieldset: Element) -> list[Element]:
    children = [child for child in fieldset.children if type(child) is Element]
    legend = next((child for child in children if child.tag == "legend"), None)
    return [e for child in children if child != legend for e in child.iter_elements(None, True)]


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
    elif kind == "hidden":
        return Control(element, name, kind, value or "", False, disabled)
    elif kind in CHECK_TYPES:
        checked = element.attr("checked") is not None
        return Control(element, name, kind, "on" if value is None else value, checked, disabled)
    elif kind == "submit" and value is None:
        value = "Submit"
    elif kind not in _INPUT_TYPES:
        kind = "text"
    return Control(element, name, kind, sanitise(element, kind, value or ""), False, disabled)


def _choices(select: Element) -> tuple[Choice, ...]:
    scripted = False
    closed: set[Element] = set()
    for inner in select.iter_elements(("script", "optgroup")):
        scripted |= inner.tag == "script"
        if inner.attr("disabled") is not None:
            closed.update(inner.iter_elements("option"))
    choices, chosen = [], list[int]()
    for at, option in enumerate(select.iter_elements("option")):
        attr, shown = option.attr, _text_but_scripts(option) if scripted else option.text
        if (value := attr("value")) is None:
            value = _ASCII_SPACE.sub(" ", shown).strip(" ")
        if attr("selected") is not None:
            chosen.append(at)
        disabled = attr("disabled") is not None or option in closed
        choices.append(Choice(value, squeeze(attr("label") or shown), False, disabled))
    if select.attr("multiple") is None:
        chosen = chosen[-1:]
        if not chosen and not _LIST_BOX_SIZE.match(select.attr("size") or ""):
            chosen += islice((at for at, choice in enumerate(choices) if not choice.disabled), 1)
    for at in chosen:
        choices[at] = msgspec.structs.replace(choices[at], selected=True)
    return tuple(choices)


def _text_but_scripts(element: Element) -> str:
    texts = (node for node in element.descendants if type(node) is Text)
    return "".join(t.data for t in texts if type(t.parent) is Element and t.parent.tag != "script")


def _one_radio_a_group(controls: list[Control]) -> tuple[Control, ...]:
    last = {c.name: c for c in controls if c.checked and c.type == "radio"}
    if not last:
        return tuple(controls)
    return tuple(
        msgspec.structs.replace(c, checked=False)
        if c.checked and c.type == "radio" and c.name and last[c.name] is not c
        else c
        for c in controls
    )


def _groups(controls: tuple[Control, ...]) -> list[tuple[Control, ...]]:
    groups: dict[object, list[Control]] = {}
    for control in controls:
        shared = control.name and control.type in CHECK_TYPES
        groups.setdefault((control.type, control.name) if shared else control, []).append(control)
    return list(map(tuple, groups.values()))
