"""What learning tells its caller."""

import msgspec

from tsurube.rules import Field
from tsurube.wrappers.file import Wrappers


class AttributeReport(msgspec.Struct, frozen=True):
    """How one attribute fared on one template. `failure` says why it has no wrappers."""

    name: str
    wrappers: list[Field] = []
    confidence: float = 0.0
    """From 0 to 1: the chance that the wrappers are right."""
    samples: list[str] = []
    failure: str | None = None
    warning: str | None = None
    """Why the wrappers, which are saved, are only a guess."""


class TemplateReport(msgspec.Struct, frozen=True):
    """One template, with the number of its pages and the sources of the first few."""

    name: str
    pages: int
    sources: list[str]
    attributes: list[AttributeReport]


class Report(msgspec.Struct, frozen=True):
    """Every template, those with most pages first."""

    pages: int
    templates: list[TemplateReport]


class Learned(msgspec.Struct, frozen=True):
    """The result of `learn`."""

    wrappers: Wrappers
    report: Report
    words: dict[str, list[str]]
    """For each attribute, the values that were learned with confidence."""
