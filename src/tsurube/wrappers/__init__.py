"""Wrappers learned from a word list and unlabelled pages: trees in, data out."""

from importlib import import_module
from typing import TYPE_CHECKING

from tsurube.wrappers.attribute import MAX_WORDS, Attribute, read_words
from tsurube.wrappers.extractor import Extractor
from tsurube.wrappers.report import AttributeReport, Learned, Report, TemplateReport
from tsurube.wrappers.saved import FORMAT, VERSION, Signature, Template, Wrapper, Wrappers

if TYPE_CHECKING:
    from tsurube.wrappers.labelled import labelled_values
    from tsurube.wrappers.learning import learn

# Imported on first use, so that extracting doesn't pay for the code that learns.
_LATE = {"labelled_values": "labelled", "learn": "learning"}

__all__ = [
    "FORMAT",
    "MAX_WORDS",
    "VERSION",
    "Attribute",
    "AttributeReport",
    "Extractor",
    "Learned",
    "Report",
    "Signature",
    "Template",
    "TemplateReport",
    "Wrapper",
    "Wrappers",
    "labelled_values",
    "learn",
    "read_words",
]


def __getattr__(name: str) -> object:
    if name not in _LATE:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
