"""A reply that is XML data and no page, in the shape of a JSON reply.

Read as HTML it would be wrong: a `title` is hidden, `link` has no content, and the rest runs on.
"""

import re
from collections import Counter
from typing import Any

from turbohtml import CData, Element, HTMLParseError, Text, parse_xml

from tsurube.html.encoding import decode
from tsurube.html.layout import BLOCKS

# The first element's name, less its prefix. Comments and instructions may come before it.
_ROOT = r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<![^>]*>)*+<(?:[\w.-]+:)?([\w.-]+)"
# A page, a part of one, and two protocols that have readers of their own.
_NO_DATA = BLOCKS | {"html", "body", "span", "partial-response", "opensearchdescription"}
_FEEDS = ("rss", "feed", "rdf")
_HEAD = 1000
# Real replies nest up to about twenty deep. Below this, an element is only its text.
_MAX_DEPTH = 40


def decoded_xml(data: bytes | str, encoding: str | None = None) -> dict[str, Any] | None:
    """None for anything but a feed, or well-formed XML that declares itself."""
    head = data[:_HEAD] if isinstance(data, str) else data[:_HEAD].decode("latin-1")
    head = head.lstrip("\ufeff\xef\xbb\xbf \r\n")
    found = head.startswith(("<?xml", "<rss", "<feed", "<rdf:")) and re.match(_ROOT, head)
    if not found or found[1].lower() in _NO_DATA:
        return None
    source = (data if isinstance(data, str) else decode(data, encoding)).lstrip("\ufeff \r\n")
    if found[1].lower() in _FEEDS:
        from tsurube.html.feeds import feed_as_json  # Its library is slow to import.

        if entries := feed_as_json(source):
            return entries
    try:
        root = parse_xml(source).root
    except HTMLParseError:
        return None
    return {_name(root.tag): _value(root, 0)} if root else None


def _value(element: Element, depth: int) -> Any:
    """An element's text, or else an object of its attributes and children."""
    children = [child for child in element.children if isinstance(child, Element)]
    value: dict[str, Any] = {
        _name(name): element.attr(name) for name in element.attrs if not name.startswith("xml")
    }
    if not children or depth == _MAX_DEPTH or _is_prose(element):
        own = "".join(n.data for n in element.descendants if isinstance(n, Text | CData)).strip()
        return value | {"value": own} if value and own else value or own
    counts, own_name = Counter(_name(child.tag) for child in children), _name(element.tag)
    for child in children:
        name = _name(child.tag)
        # One `record` in `records` is a list too.
        if counts[name] > 1 or own_name.lower() in (f"{name.lower()}s", f"{name.lower()}list"):
            if not isinstance(value.get(name), list):
                value[name] = []
            value[name].append(_value(child, depth + 1))
        else:
            value[name] = _value(child, depth + 1)
    return value


def _is_prose(element: Element) -> bool:
    """Whether it has text between its elements, as a title with a highlighted word does."""
    return any(isinstance(node, Text | CData) and node.data.strip() for node in element.children)


def _name(name: str) -> str:
    return name.rpartition(":")[2]
