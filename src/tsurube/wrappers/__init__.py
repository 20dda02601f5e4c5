"""Wrappers learned from a word list and unlabelled pages: trees in, data out."""

from tsurube.wrappers.attribute import MAX_WORDS, Attribute, read_words
from tsurube.wrappers.extractor import Extractor
from tsurube.wrappers.labelled import labelled_values
from tsurube.wrappers.learning import learn
from tsurube.wrappers.report import AttributeReport, Learned, Report, TemplateReport
from tsurube.wrappers.saved import FORMAT, VERSION, Signature, Template, Wrapper, Wrappers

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
