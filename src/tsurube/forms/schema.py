"""A form's parameters as a JSON Schema (2020-12)."""

import re
import warnings
from collections.abc import Iterable
from typing import Any

from tsurube.forms.parameters import Parameter

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def json_schema(parameters: Iterable[Parameter]) -> dict[str, Any]:
    """An object with a property for each parameter, under its key."""
    listed = list(parameters)
    return {
        "$schema": _DIALECT,
        "type": "object",
        "properties": {p.key: {"title": p.label, **_property(p)} for p in listed},
        "required": [p.key for p in listed if p.required],
        "additionalProperties": False,
    }


def _property(parameter: Parameter) -> dict[str, Any]:
    one = _value(parameter)
    if parameter.range:
        ends = {"type": "string", "pattern": r"\.\."}
        return {"description": "One value, or low..high with either end open", "anyOf": [one, ends]}
    return {"anyOf": [one, {"type": "array", "items": one}]} if parameter.multiple else one


def _value(parameter: Parameter) -> dict[str, Any]:
    kind = parameter.data_type
    if kind == "choice":
        titles = {option.value: option.label for option in reversed(parameter.options)}
        values = dict.fromkeys(option.value for option in parameter.options)
        choices = [{"const": value, "title": titles[value]} for value in values]
        return {"type": "string", "oneOf": choices} if choices else {"type": "string", "enum": []}
    if kind == "date":
        return {"type": "string", "format": "date"}
    limits: dict[str, Any] = {"minimum": parameter.minimum, "maximum": parameter.maximum}
    if kind == "string":
        limits = {"minLength": parameter.min_length, "maxLength": parameter.max_length}
        limits["pattern"] = _whole_match(parameter.pattern) if parameter.pattern else None
    return {"type": kind} | {name: limit for name, limit in limits.items() if limit is not None}


def _whole_match(pattern: str) -> str | None:
    """HTML's patterns match the whole value. Browsers ignore a broken one, and so do we."""
    anchored = f"^(?:{pattern})$"
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(anchored)
    except (re.error, Warning, OverflowError, RecursionError):
        return None
    return anchored
