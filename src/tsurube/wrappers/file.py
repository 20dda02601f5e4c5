"""The wrapper file. It is plain data: applying it runs no code of its own."""

import msgspec

from tsurube.rules import Field, Rule

FORMAT = "tsurube-wrappers"
VERSION = 2


class Signature(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the pages of a template have in common."""

    host: str = ""
    links: tuple[str, ...] = ()
    layout: tuple[str, ...] = ()


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Pages made from one mould. One without fields keeps its pages from a look-alike's."""

    name: str
    rule: Rule = Rule()
    """Its fields are the wrappers, each named for its attribute."""
    signatures: list[Signature] = []
    """One for each layout of its pages. With none, the template fits any page."""

    @property
    def wrappers(self) -> dict[str, list[Field]]:
        """The rule's fields by attribute."""
        found: dict[str, list[Field]] = {}
        for field in self.rule.fields:
            found.setdefault(field.name, []).append(field)
        return found


class Wrappers(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that was learned."""

    format: str = FORMAT
    version: int = VERSION
    attributes: list[str] = []
    templates: list[Template] = []
