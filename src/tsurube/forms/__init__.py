"""Forms: read them, understand them, fill them in and submit them.

A *control* is one `input`, `select`, `textarea` or `button`. A *field* is what a person sees as one
thing to fill in, with its label. A *parameter* is what can be asked for: a field, or several that
hold one range or date. `form` ties the steps together.

1. Read: `controls`, with `owner` (whose is each?) and `sanitise` (what does it hold?).
2. Understand: `labels/` names the controls, `widgets` finds the hidden ones that belong to another,
   `kinds/` says what the form is for, and `fields` holds the result. `lexicon` knows the words.
   `hazard` and `transactions` say what must never be submitted. Kinds and hazards rest on `cues`.
3. Offer: `compounds` joins ranges and dates, `checkboxes` groups tick boxes, `query_box` finds
   the box for a bare query, `parameters` makes the `targets`, `parameter_labels` tells them apart,
   and `schema` lists them.
4. Fill in: `filling`, with `naming` (which target is meant?), `entry` and `dates` (what must its
   controls hold?), `open_ends` of ranges, `operators` between fields, and `widget_state`.
5. Send: `buttons` picks what to press. `gestures` works out the request, from the page's `state`,
   by `submit` (plain HTML), `frameworks/` or `scripts/`.

`paper` is the method of the forms paper, kept for comparison.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsurube.forms.fields import Field, Option
    from tsurube.forms.filling import Filled, Plan, Pressed, fill, plan, with_button
    from tsurube.forms.form import Form, find_forms
    from tsurube.forms.paper import paper_forms
    from tsurube.forms.parameters import Parameter
    from tsurube.forms.schema import json_schema

__all__ = ["Field", "Form", "Option", "Parameter", "find_forms", "json_schema", "paper_forms"]
__all__ += ["Filled", "Plan", "Pressed", "fill", "plan", "with_button"]
# A pager only submits forms and `forms` only reads them: neither pays for importing the rest.
_MODULES = {
    "fields": ("Field", "Option"),
    "filling": ("Filled", "Plan", "Pressed", "fill", "plan", "with_button"),
    "form": ("Form", "find_forms"),
    "paper": ("paper_forms",),
    "parameters": ("Parameter",),
    "schema": ("json_schema",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
