"""A page's forms, understood."""

from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tsurube.errors import QueryError
from tsurube.forms.controls import SUBMIT_TYPES, Control, FormTree, read_forms
from tsurube.forms.cues import FormCues, read_cues
from tsurube.forms.fields import Field, make_field
from tsurube.forms.hazard import doubt
from tsurube.forms.kinds import Classification, classify
from tsurube.forms.labels import Label, Model, Reading, Ties, label_fields
from tsurube.forms.submit import Values, action_url, enctype, method, submit
from tsurube.html import Tree
from tsurube.request import Request

if TYPE_CHECKING:
    from tsurube.forms.targets import Parameter, Target

_UNLABELLED = Label()
_CONSTRAINTS = ("minimum", "maximum", "min_length", "max_length", "pattern")


class _Button(Enum):
    DEFAULT = "the form's default button"


class Form:
    """A form. Its labels, kind and parameters are each worked out, and imported, on first use.

    `ranker` stands in for the shipped label ranker, as cross-validation needs.
    """

    def __init__(self, source: FormTree, ties: Ties, ranker: Model | None = None) -> None:
        self.source = source
        self.index = source.index
        self.method = method(source)
        self.enctype = enctype(source)
        self._ties, self._ranker = ties, ranker

    def __repr__(self) -> str:
        return f"<Form {self.index}: {self.kind}, {self.method} {self.action!r}>"

    @cached_property
    def action(self) -> str:
        """The URL that the form is sent to."""
        return action_url(self.source)

    @property
    def kind(self) -> str:
        """What the form is for: `search`, `login`, `order` and so on."""
        return self._classified.kind

    @property
    def searchness(self) -> float:
        """How likely it is a search form."""
        return self._classified.searchness

    @cached_property
    def doubt(self) -> str | None:
        """Why it is not surely a search. Such a form is sent only what the user typed."""
        return doubt(self._cues)

    @cached_property
    def fields(self) -> list[Field]:
        """What there is to fill in or press."""
        labels, found = self._reading.labels, self._classified
        return [
            make_field(group, labels.get(group[0], _UNLABELLED), found.roles.get(group[0]))
            for group in self.source.groups
        ]

    @cached_property
    def targets(self) -> "list[Target]":
        """The parameters and their parts, each with the fields that it fills."""
        from tsurube.forms.parameters import find_targets

        self._reading.find_headings()
        return find_targets(self.fields)

    @cached_property
    def parameters(self) -> "list[Parameter]":
        """What a person can ask for."""
        return [target.parameter for target in self.targets if target.listed]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the parameters."""
        from tsurube.forms.schema import json_schema

        return json_schema(self.parameters)

    def request(
        self, values: Values | None = None, button: str | _Button | None = _Button.DEFAULT
    ) -> Request:
        """What a browser sends, given values by control name and a submit button's name."""
        if button is _Button.DEFAULT:
            return submit(self.source, values, self.source.default_button)
        return submit(self.source, values, None if button is None else self._button(button))

    def row(self) -> dict[str, Any]:
        """The form as plain data."""
        return {
            "index": self.index,
            "action": self.action,
            "method": self.method,
            "enctype": self.enctype,
            "kind": self.kind,
            "fields": [_field_row(field) for field in self.fields],
        }

    @cached_property
    def _reading(self) -> Reading:
        return label_fields(self.source, self._ties, self._ranker)

    @cached_property
    def _cues(self) -> FormCues:
        texts = {control: label.text for control, label in self._reading.labels.items()}
        return read_cues(self.source, texts)

    @cached_property
    def _classified(self) -> Classification:
        return classify(self._cues)

    def _button(self, name: str) -> Control:
        buttons = [control for control in self.source.controls if control.type in SUBMIT_TYPES]
        for button in buttons:
            if button.name == name:
                return button
        names = ", ".join(dict.fromkeys(button.name for button in buttons if button.name))
        raise QueryError(f'the form has no submit button "{name}". Its buttons: {names or "none"}')


def find_forms(tree: Tree) -> list[Form]:
    """The forms as `document.forms` counts them, then the controls outside any form."""
    ties = Ties(tree)
    return [Form(source, ties) for source in read_forms(tree)]


def _field_row(field: Field) -> dict[str, Any]:
    return {
        "name": field.name,
        "type": field.type,
        "label": field.label,
        "label_field": field.label_field,
        "role": field.role,
        "options": [{"value": option.value, "label": option.label} for option in field.options],
        "default": field.default,
        "required": field.required,
        "label_source": field.label_source,
        "confidence": round(field.confidence, 2),
        "data_type": field.data_type,
    } | {name: limit for name in _CONSTRAINTS if (limit := getattr(field, name)) is not None}
