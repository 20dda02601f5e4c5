"""The HTML parser: turbohtml's compiled core, without the rest of its package.

`import turbohtml` also builds a minifier, a Markdown writer, a feed reader and more. That takes
17 ms, a tenth of a cold search, and the core that parses and selects takes 1. So the core is loaded
by itself, by the recipe in importlib's manual. If the package is imported later, it finds this core
and shares it. The core is not a public module, so pyproject.toml allows only the tested versions.

A few of the core's methods crash until the package has given them classes for their results. They
are `NEED_THE_PACKAGE`, and a test sees that only this module calls them.
"""

import codecs
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

__all__ = ["Document", "Element", "HTMLParseError", "Node", "Text", "TokenType"]
__all__ += ["detect", "escape", "json_ld", "parse", "parse_fragment", "parse_xml", "tokenize"]

NEED_THE_PACKAGE = (
    "article",
    "feed",
    "json_ld",
    "links",
    "microdata",
    "opengraph",
    "rdfa",
    "structured_data",
)
_CORE = "turbohtml._html"


def _load_core() -> Any:
    if _CORE in sys.modules:
        return sys.modules[_CORE]
    package = find_spec("turbohtml")
    spec = package and PathFinder.find_spec(_CORE, package.submodule_search_locations)
    if not spec or not spec.loader:
        raise ModuleNotFoundError(f"No module named {_CORE!r}", name=_CORE)
    core = sys.modules[_CORE] = module_from_spec(spec)
    spec.loader.exec_module(core)
    core.register_selector_error(ValueError)  # The package would give it a subclass of this.
    return core


_core = _load_core()

if TYPE_CHECKING:
    from turbohtml import (
        Document,
        Element,
        HTMLParseError,
        Node,
        Text,
        TokenType,
        escape,
        parse,
        parse_fragment,
        parse_xml,
        tokenize,
    )
else:
    Document, Element, Node, Text = _core.Document, _core.Element, _core.Node, _core.Text
    HTMLParseError, TokenType, escape = _core.HTMLParseError, _core.TokenType, _core.escape
    parse, parse_fragment, parse_xml = _core.parse, _core.parse_fragment, _core.parse_xml
    tokenize = _core.tokenize


def detect(data: bytes) -> tuple[str | None, str | None]:
    """The likeliest encoding of some bytes and its codec, as `turbohtml.detect.detect` has them."""
    ranked = _core.detect_rank(_core.detect(data, None), None, frozenset(), None, 0.0, {})
    encoding, *_, codec = ranked[0]
    return encoding, codec


def json_ld(document: Document) -> list[Any]:
    """The value of each valid block of JSON-LD."""
    if not document.select_one("script[type*=json i]"):
        return []
    import_module("turbohtml")
    return document.json_ld()


def _codec(name: str) -> codecs.CodecInfo | None:
    """`whatwg-shift_jis` and the like, which decode as browsers do. They don't encode."""
    if not (found := _core.codec_label(name)):
        return None
    is_pythons, label = found

    def decode(data: Any, errors: str = "strict") -> tuple[str, int]:
        return (str(data, label, "replace") if is_pythons else _core.decode(data, label)), len(data)

    def encode(text: str, errors: str = "strict") -> tuple[bytes, int]:
        raise UnicodeError(f"{name} only decodes.")

    return codecs.CodecInfo(encode, decode, name=name)


codecs.register(_codec)
