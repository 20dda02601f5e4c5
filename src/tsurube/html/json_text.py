"""Tell a reply that is JSON from a page, and decode it."""

import re
from typing import Any

import msgspec

from tsurube.errors import InputError
from tsurube.html.encoding import decode
from tsurube.patterns import pattern

# Some servers guard their JSON with a line that would stop a script, or wrap it in a callback.
# A file may have a comment or a fence of Markdown above it.
_START = pattern(
    r"""\ufeff?\s*(?:(?:```|//|#).*\n\s*)*"""
    r"""(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);|(?:/\*\*/ ?)?(?P<callback>[\w$.]+\())?"""
    r"""\s*(?=\{\s*["}]|\[\s*[\[{"\]])"""
)
# A server that cuts a text in the middle of an emoji leaves half of a pair of escapes.
_HALF_A_PAIR = pattern(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")
_HEAD = 200


def decoded_json(data: bytes | str, encoding: str | None = None) -> Any:
    """The object or list that some data is, or None if it is no JSON. JSON Lines give a list.

    Raises InputError for bytes that begin as a JSON object does, but are cut short or broken.
    """
    head = data[:_HEAD]
    if isinstance(head, bytes):
        head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    if head.lstrip().startswith("<") or not _START.match(head):
        return None
    text = data if isinstance(data, str) else decode(data, encoding)
    if not (start := _START.match(text)):
        return None
    text = text[start.end() :].rstrip().removesuffix("```")
    text = whole_characters(text.removesuffix(";").removesuffix(")") if start["callback"] else text)
    try:
        if re.match(r"\{.*\}\s*\n\s*\{", text):
            return msgspec.json.Decoder().decode_lines(text)
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if isinstance(data, str) or start["callback"] or not re.match(r'[\[\s]*\{\s*"', text):
            return None
        raise InputError(f"this is JSON that is cut short or broken ({error}).") from error


def whole_characters(text: str) -> str:
    """JSON in which each escape that is half of a character stands for the replacement one."""
    return _HALF_A_PAIR.sub(lambda found: found[1] or r"\ufffd", text) if "\\u" in text else text
