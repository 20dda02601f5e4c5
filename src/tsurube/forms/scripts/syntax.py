"""JavaScript as a tree, and the places in a page's scripts where a name is defined or called."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import tree_sitter_javascript
from tree_sitter import Language, Parser
from tree_sitter import Node as Node

from tsurube.html import Tree

# A longer script is a bundle, which no page's own handler is written in.
MAX_SCRIPT = 300_000
# Bounds the work on a script that is made to define or call one name without end.
_MAX_MENTIONS = 200
_NOT_CODE = "[src], [type*=json i], [type*=template i], [type=importmap], template *, noscript *"
# The kinds of node that give a name a value: the field that holds the name, and that of the value.
_DEFINING = {
    "variable_declarator": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "pair": ("key", "value"),
    "function_declaration": ("name", None),
    "method_definition": ("name", None),
}
FUNCTIONS = ("function_expression", "function_declaration", "arrow_function", "method_definition")
_PLAIN = ("string", "number", "member_expression", "subscript_expression")
_SCRIPTS: WeakKeyDictionary[Tree, list[str]] = WeakKeyDictionary()


@lru_cache(32)
def parse(code: str) -> Node:
    """A script's tree. A part that is not JavaScript becomes an ERROR node, and spoils no other."""
    return Parser(_javascript()).parse(_bytes(code)).root_node


def source(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def part(node: Node, field: str) -> Node | None:
    return node.child_by_field_name(field)


def parts(node: Node | None) -> list[Node]:
    """A node's children, less punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def inline_scripts(tree: Tree, word: str = "") -> list[str]:
    """The page's own scripts that have a word in them. Only those are worth parsing."""
    if tree not in _SCRIPTS:
        scripts = (s.text for s in tree.document.select("script") if not s.matches(_NOT_CODE))
        _SCRIPTS[tree] = [code for code in scripts if len(code) <= MAX_SCRIPT]
    return [code for code in _SCRIPTS[tree] if word in code]


def functions_named(tree: Tree, name: str) -> list[Node]:
    """The functions and methods of a name that the page's scripts define."""
    heads = r"\s*(?:[=:]\s*(?:function\b|\([\w\s,$]*\)\s*=>|\w+\s*=>)|\([^()]*\)\s*\{)"
    return [node for node in _definitions(tree, name, heads) if node.type in FUNCTIONS]


def constant(tree: Tree, name: str) -> Node | None:
    """The plain value that the page's scripts give a variable once and for all, if they do."""
    changes = r"\s*(?:=(?!=)|[-+][-+=])"
    if sum(len(_places(code, name, changes)) for code in inline_scripts(tree, name)) != 1:
        return None
    return next((node for node in _definitions(tree, name, changes) if node.type in _PLAIN), None)


def calls_of(tree: Tree, path: str, word: str = "") -> Iterator[Node]:
    """The argument lists, if they have a word in them, of calls such as `PrimeFaces.cw(...)`."""
    for callee in _mentions(tree, path, r"\s*\(", word):
        call = callee.parent
        while call and call.type == "member_expression":
            call = call.parent
        arguments = part(call, "arguments") if call else None
        if arguments and word in source(arguments):
            yield arguments


def _definitions(tree: Tree, name: str, following: str) -> Iterator[Node]:
    for mention in _mentions(tree, name, following):
        holder = mention.parent
        if holder and holder.type == "member_expression":
            mention, holder = holder, holder.parent
        if holder and holder.type in _DEFINING:
            name_field, value_field = _DEFINING[holder.type]
            value = part(holder, value_field) if value_field else holder
            if value and part(holder, name_field) == mention:
                yield value


def _mentions(tree: Tree, name: str, following: str, beside: str = "") -> Iterator[Node]:
    """The nodes of a name where a pattern follows it, in the scripts that also have `beside`."""
    for code in inline_scripts(tree, name):
        if beside not in code:
            continue
        for start in _places(code, name, following):
            at = start if code.isascii() else len(_bytes(code[:start]))
            if node := parse(code).named_descendant_for_byte_range(at, at + len(_bytes(name))):
                yield node


def _places(code: str, name: str, following: str) -> list[int]:
    after, places = re.compile(following), list[int]()
    at = code.find(name) if name else -1  # The parser fills a gap with an empty name.
    while at >= 0 and len(places) < _MAX_MENTIONS:
        before = code[at - 1 : at]
        if not (before.isalnum() or before in ("_", "$")) and after.match(code, at + len(name)):
            places.append(at)
        at = code.find(name, at + len(name))
    return places


def _bytes(code: str) -> bytes:
    return code.encode(errors="replace")


@cache
def _javascript() -> Language:
    return Language(tree_sitter_javascript.language())
