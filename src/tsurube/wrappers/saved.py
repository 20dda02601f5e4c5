"""The wrapper file. It is plain data: applying it runs no code of its own."""

from typing import Annotated, Literal

import msgspec

FORMAT = "tsurube-wrappers"
VERSION = 1

Take = Literal["text", "lines", "nodes"]
ValueType = Literal["money", "date", "number"]


class Wrapper(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One rule for one attribute. Its conditions apply in the order in which they stand here."""

    selector: str
    take: Take = "text"
    """Of each element: all its text, each of its own lines, or each of its own text nodes."""
    nth: Annotated[int, msgspec.Meta(ge=0)] = 0
    """Of each element's lines or text nodes, only this one. The first is 1."""
    label: str = ""
    """The text that stands just before the value, or before the first of a row of values."""
    after: str = ""
    """Words of the heading that opens the section with the values."""
    until: str = ""
    """Words of the heading that ends it. By default, any heading of the same rank does."""
    once: bool = False
    """Of several such sections, take only the first in which the selector finds something."""
    skip_headings: bool = False
    max_length: Annotated[int, msgspec.Meta(ge=0)] = 0
    cues: tuple[str, ...] = ()
    """Keep only the lists in which enough items hold one of these words. "0" is any number."""
    left: str = ""
    right: str = ""
    split: str = ""
    type: ValueType | None = None
    first: bool = False
    last: bool = False
    fallback: bool = False
    """Apply it only to pages on which the wrappers before it found nothing."""


class Signature(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the pages of a template have in common."""

    host: str = ""
    links: tuple[str, ...] = ()
    layout: tuple[str, ...] = ()


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Pages made from one mould. One without wrappers keeps its pages from a look-alike's."""

    name: str
    wrappers: dict[str, list[Wrapper]]
    signatures: list[Signature] = []
    """One for each layout of its pages. With none, the template fits any page."""


class Wrappers(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that was learned."""

    format: str = FORMAT
    version: int = VERSION
    attributes: list[str] = []
    templates: list[Template] = []
