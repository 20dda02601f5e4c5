"""What an expression comes to, and JavaScript's rules for joining and comparing such values."""

import operator
import re
from typing import TypeAlias
from urllib.parse import quote

import msgspec

from tsurube.forms.scripts.syntax import Node
from tsurube.forms.state import UnreadableError
from tsurube.html import Element
from tsurube.patterns import pattern

# Room for any address or view state. A script that builds a longer string is doubling it.
_MAX_STRING = 1_000_000
_ESCAPE = pattern(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Outside(msgspec.Struct, frozen=True):
    """Something that the page doesn't define, by its dotted name: `location`, `PrimeFaces.ab`."""

    name: str = ""


class Function(msgspec.Struct, frozen=True, eq=False):
    """A function, with the variables around its definition and any arguments bound to it."""

    node: Node
    scope: "dict[str, Value]"
    bound: "list[Value]" = []


Value: TypeAlias = (
    "str | int | bool | list[Value] | dict[str, Value] | Element | Function | Outside | None"
)
UNKNOWN = Outside()


def unescaped(literal: str) -> str:
    """What a string literal stands for."""

    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[3])

    return _ESCAPE.sub(character, literal[1:-1])


def as_text(value: Value) -> str:
    """A value as it goes into a request. One that we cannot know makes the script unreadable."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | int):
        return str(value)
    if value is None:
        return ""
    raise UnreadableError


def truth(value: Value) -> bool | None:
    """Whether a condition holds; None if we cannot know."""
    if isinstance(value, Outside):
        return None
    return bool(value) if isinstance(value, str | int | None) else True


def combine(left: Value, sign: str, right: Value) -> Value:
    """The value of `left + right`, `left == right` and the like."""
    if not (isinstance(left, str | int) and isinstance(right, str | int)):
        return UNKNOWN
    both_texts = isinstance(left, str) and isinstance(right, str)
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        joined = as_text(left) + as_text(right)
        return joined if len(joined) <= _MAX_STRING else UNKNOWN
    if sign in ("===", "!==") or (sign in ("==", "!=") and both_texts):
        return (left == right) == sign.startswith("=")
    one, other = number(left), number(right)
    if not (isinstance(one, int) and isinstance(other, int)):
        return UNKNOWN
    if sign in ("==", "!="):
        return (one == other) == (sign == "==")
    if sign in _ORDERS:
        return bool(_ORDERS[sign](one, other))
    return number({"+": one + other, "-": one - other, "*": one * other}.get(sign, UNKNOWN))


def number(value: Value) -> Value:
    """A whole number. Pagers have no use for fractions, or for more digits than a double holds."""
    digits = str(int(value) if isinstance(value, bool) else value).strip()
    is_whole = isinstance(value, str | int) and re.fullmatch(r"-?[0-9]{1,15}", digits)
    return int(digits) if is_whole else UNKNOWN


def converted(function: str, value: Value) -> Value:
    """What one of the language's own functions makes of a value."""
    if function in ("parseInt", "Number", "eval"):
        return number(value)
    if not isinstance(value, str | int):
        return UNKNOWN
    if function in ("encodeURIComponent", "encodeURI"):
        kept = "!'()*" if function == "encodeURIComponent" else "!'()*;/?:@&=+$,#"
        return quote(as_text(value), safe=kept, errors="replace")
    if function in ("String", "$.trim", "jQuery.trim"):
        return as_text(value) if function == "String" else as_text(value).strip()
    return UNKNOWN
