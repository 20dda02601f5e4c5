"""Forms: read them, understand them, fill them in and submit them."""

from tsurube.forms.fields import Field, Option
from tsurube.forms.filling import Filled, Plan, fill, plan
from tsurube.forms.form import Form, find_forms
from tsurube.forms.paper import paper_forms
from tsurube.forms.parameters import Parameter
from tsurube.forms.schema import json_schema

__all__ = [
    "Field",
    "Filled",
    "Form",
    "Option",
    "Parameter",
    "Plan",
    "fill",
    "find_forms",
    "json_schema",
    "paper_forms",
    "plan",
]
