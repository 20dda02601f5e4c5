"""Forms: read them, understand them, fill them in and submit them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsurube.forms.fields import Field, Option
    from tsurube.forms.filling import Filled, Plan, fill, plan
    from tsurube.forms.form import Form, find_forms
    from tsurube.forms.paper import paper_forms
    from tsurube.forms.parameters import Parameter
    from tsurube.forms.schema import json_schema

__all__ = ["Field", "Form", "Option", "Parameter", "find_forms", "json_schema", "paper_forms"]
__all__ += ["Filled", "Plan", "fill", "plan"]
# Cheapest first. A pager only submits forms and `forms` only reads them: neither pays for the rest.
_MODULES = ("form", "paper", "schema", "fields", "filling")


def __getattr__(name: str) -> object:
    for part in _MODULES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{part}"), name):
            return getattr(module, name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
