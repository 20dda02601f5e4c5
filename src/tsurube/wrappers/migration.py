"""Opening a wrapper file of any version."""

from typing import Annotated, Literal

import msgspec

from tsurube.files import StrPath, load_json
from tsurube.rules import Field, Rule
from tsurube.wrappers.file import FORMAT, VERSION, Signature, Template, Wrappers


class _Wrapper1(msgspec.Struct, forbid_unknown_fields=True):
    selector: str
    take: Literal["text", "lines", "nodes"] = "text"
    nth: Annotated[int, msgspec.Meta(ge=0)] = 0
    label: str = ""
    after: str = ""
    until: str = ""
    once: bool = False
    skip_headings: bool = False
    max_length: Annotated[int, msgspec.Meta(ge=0)] = 0
    cues: tuple[str, ...] = ()
    left: str = ""
    right: str = ""
    split: str = ""
    type: Literal["money", "date", "number"] | None = None
    first: bool = False
    last: bool = False
    fallback: bool = False


class _Template1(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    wrappers: dict[str, list[_Wrapper1]]
    signatures: list[Signature] = []


class _File1(msgspec.Struct):
    attributes: list[str] = []
    templates: list[_Template1] = []


def load_wrappers(path: StrPath) -> Wrappers:
    """The wrappers in a file, which is left as it is."""
    return load_json(path, Wrappers, name=FORMAT, version=VERSION, migrate=_from_version_1)


def _from_version_1(text: str) -> Wrappers:
    old = msgspec.json.decode(text, type=_File1)
    templates = []
    for template in old.templates:
        fields = [_field(name, one) for name, some in template.wrappers.items() for one in some]
        templates.append(Template(template.name, Rule(fields=tuple(fields)), template.signatures))
    names = [*old.attributes, *(name for one in old.templates for name in one.wrappers)]
    return Wrappers(attributes=list(dict.fromkeys(names)), templates=templates)


def _field(name: str, old: _Wrapper1) -> Field:
    keys = msgspec.structs.asdict(old)
    first, last = keys.pop("first"), keys.pop("last")
    if first or last:
        keys["position"] = 1 if first else -1
    keys["extract"] = keys.pop("type")
    keys["split"] = (old.split,) if old.split else ()
    return Field(name, **keys)
