"""A form's fields: its controls grouped, labelled, typed and constrained."""

import re

import msgspec

from tsurube.forms.controls import BUTTON_TYPES, CHECK_TYPES, DATE_TYPES, TEXT_TYPES, Control
from tsurube.forms.dates import layout_by_example, layout_of, stated_layout
from tsurube.forms.labels import Label
from tsurube.forms.lexicon import meanings
from tsurube.forms.sanitise import well_formed
from tsurube.html import Element
from tsurube.patterns import pattern

# The types of control that take typed text.
BOX_TYPES = TEXT_TYPES | DATE_TYPES | {"textarea", "range", "color"}
_YEAR, _MAX_HINT = pattern(r"\d{4}"), 200
Bound = int | float | str | None


class Option(msgspec.Struct, frozen=True, gc=False):
    """One choice of a select, or one radio button or checkbox of a group."""

    value: str
    label: str


class Field(msgspec.Struct, frozen=True, eq=False, gc=False):
    """One thing to fill in or press. Radio buttons or checkboxes of one name are one field.

    `label_field` names the pull-down that says what this box holds. `default` is a list where
    several options can be on. `layout` is how a text box wants a date, such as `mm/dd/yyyy`.
    """

    name: str
    type: str
    label: str
    label_field: str | None
    role: str | None
    options: list[Option]
    default: str | list[str]
    required: bool
    label_source: str
    confidence: float
    data_type: str
    controls: tuple[Control, ...]
    context: Label
    multiple: bool = False
    minimum: Bound = None
    maximum: Bound = None
    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    layout: str | None = None

    @property
    def prompt(self) -> str:
        """What is printed in it at first: a placeholder, or a pull-down's first option."""
        if self.type == "select" and self.options:
            return self.options[0].label
        return self.controls[0].element.attr("placeholder") or ""

    @property
    def usable(self) -> bool:
        """Whether a person can put a value in it."""
        fixed = self.type in BUTTON_TYPES or self.type in ("hidden", "file")
        return not fixed and not all(control.disabled for control in self.controls)


def make_field(controls: tuple[Control, ...], label: Label, role: str | None) -> Field:
    first = controls[0]
    kind, picker = first.type, label.picker
    options: list[Option] = []
    default: str | list[str] = first.value
    data_type, multiple, required = "string", False, False
    if kind == "select" or kind in CHECK_TYPES:
        options, chosen = _options(controls, label)
        multiple = first.multiple or (kind == "checkbox" and len(controls) > 1)
        default = chosen if multiple else "".join(chosen[:1])
        data_type = "boolean" if kind == "checkbox" and not multiple else "choice"
    if kind != "hidden" and kind not in BUTTON_TYPES:
        required = any(map(_is_required, controls))
    label_field = picker.name or None if picker and label.picked else None
    field = Field(
        first.name, kind, label.text, label_field, role, options, default, required,
        label.source, label.confidence, data_type, controls, label, multiple,
    )  # fmt: skip
    return _constrained(field, first.element) if kind in BOX_TYPES else field


def _options(controls: tuple[Control, ...], label: Label) -> tuple[list[Option], list[str]]:
    if controls[0].type == "select":
        choices = controls[0].choices
        options = [Option(c.value, c.label) for c in choices if not c.disabled]
        return options, [c.value for c in choices if c.selected and not c.disabled]
    terms = label.terms or ("",) * len(controls)
    pairs = zip(controls, terms, strict=True)
    options = [Option(c.value, term or c.value) for c, term in pairs if not c.disabled]
    return options, [control.value for control in controls if control.checked]


def _is_required(control: Control) -> bool:
    attr = control.element.attr
    return attr("required") is not None or attr("aria-required") == "true"


def _constrained(field: Field, element: Element) -> Field:
    """A box with the type and the limits that a browser enforces or the page states."""
    attr, replace = element.attr, msgspec.structs.replace
    if field.type in ("number", "range"):
        low, high, step = _number(attr("min")), _number(attr("max")), attr("step")
        if field.type == "range":
            low, high = low or 0, 100 if high is None else high
        whole = isinstance(_number(step or "1"), int) and not isinstance(low, float)
        return replace(field, data_type="integer" if whole else "number", minimum=low, maximum=high)
    if field.type == "date":
        first, last = (well_formed("date", attr(name) or "") or None for name in ("min", "max"))
        return replace(field, data_type="date", minimum=first, maximum=last)
    if field.type in DATE_TYPES or field.type == "color":
        return field
    hints = (
        f"{attr('placeholder') or ''} {attr('title') or ''} {field.default} {field.context.before}"
    )
    layout = stated_layout(f"{hints[:_MAX_HINT]} {field.context.after}")
    layout = layout or layout_of(str(field.default)) or layout_of(attr("placeholder") or "")
    layout = layout or _layout_shown(field, element)
    if not (layout or attr("minlength") or attr("maxlength") or attr("pattern")):
        return field
    return replace(
        field,
        data_type="date" if layout else "string",
        layout=layout,
        min_length=_length(attr("minlength")),
        max_length=_length(attr("maxlength")),
        pattern=attr("pattern") or None,
    )


def _layout_shown(field: Field, element: Element) -> str | None:
    """The layout of an example in a box or beside it."""
    before = field.context.before
    # What stands before the label is the hint of the box before.
    own = before.partition(field.label)[2] if field.label else ""
    hints = (element.attr("placeholder"), element.attr("title"), own, field.context.after)
    for hint in (*hints, str(field.default)):
        if hint and _YEAR.search(hint):
            named = meanings(f"{field.label} | {field.name}") & {"date", "day"}
            is_about_dates = bool(named) or field.label.endswith("日")
            if layout := layout_by_example(hint[:_MAX_HINT], is_about_dates):
                return layout
    return None


def _number(raw: str | None) -> int | float | None:
    if not (valid := well_formed("number", raw or "")):
        return None
    return int(number) if (number := float(valid)).is_integer() else number


def _length(raw: str | None) -> int | None:
    digits = re.match(r"\s*\+?(\d{1,9})", raw, re.ASCII) if raw else None
    return int(digits[1]) if digits else None
