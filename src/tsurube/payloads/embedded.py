"""The JSON inside a page: a framework's state, JSON-LD, or a reply that the page shows as text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tsurube.html import Tree
from tsurube.html.json_text import whole_characters
from tsurube.patterns import pattern
from tsurube.payloads.paths import MAX_DEPTH

# Shorter JSON holds settings, and no list of records.
_MIN_LENGTH = 24
# Where a JSON value may begin in a script. Its first key is quoted, as few in code are.
_START = pattern(r"""(?:\[\s*+)?\{\s*+"|JSON\.parse\(\s*(?=["'])""")
_NAME = pattern(r"""\b([A-Za-z_]\w*)["'\]]*\s*[=:][\s\[]*$""")
_MAX_GAP = 100
_STRING = pattern(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
_ESCAPE = pattern(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.DOTALL)
# Next.js streams its state as pieces of one text, in which each line is `id:JSON`.
_FLIGHT = pattern(r'__next_f\.push\(\[1,\s*("(?:[^"\\]|\\.)*+")\]\)')
# Where Inertia, Livewire, Astro, Rails, Symfony and Vue pass a component its data.
_ATTRIBUTES = ("data-page", "data-props", "data-react-props", "data-state", "props", ":items")
_PROPS = ", ".join(f"[{name.replace(':', chr(92) + ':')}]" for name in _ATTRIBUTES)
# A script that isn't JSON may fail to be it in thousands of places, each far from its start.
_MAX_FAILURES = 200
# Values refer to each other, so without a limit a small list could stand for a huge one.
_MAX_REVIVALS = 100
_DECODER = json.JSONDecoder(strict=False)


def payloads_in(tree: Tree) -> Iterator[tuple[str, Any]]:
    """Each payload, with the kind of place that it stands in: `script`, `attribute` or `shown`."""
    flight: list[str] = []
    for script in tree.document.select("script:not([src], [type*=template], [type*=html])"):
        code = whole_characters(script.text)
        if "__next_f" in code:
            flight += (json.loads(piece, strict=False) for piece in _FLIGHT.findall(code))
        elif script.attr("id") == "__NUXT_DATA__":
            yield from (("script", revived) for revived in _nuxt(code))
        else:
            yield from (("script", value) for value in payloads_in_script(code))
    yield from (("script", value) for value in payloads_in_script("".join(flight)))
    for element in tree.document.select(_PROPS):
        for name in _ATTRIBUTES:
            yield from (
                ("attribute", value)
                for value in payloads_in_script(whole_characters(element.attr(name) or ""))
            )
    yield from (("shown", value) for value in shown_payloads(tree))


def shown_payloads(tree: Tree) -> list[Any]:
    """What a page shows as JSON, the way an API's own pages show a reply under its headers."""
    found = []
    for block in tree.document.select("pre"):
        shown = whole_characters(block.text).rstrip()
        if shown.endswith(("}", "]")) and (start := re.search(r"(?m)^[{\[]", shown)):
            with suppress(ValueError, RecursionError):
                found.append(json.loads(shown[start.start() :]))
    return found


def payloads_in_script(code: str) -> Iterator[Any]:
    """Each JSON value in some code. One that is given a name is put under that name."""
    run: list[Any] = []
    name, last_end = "", 0
    for start, end, value in _values(code):
        # A template that writes a list often leaves a comma at its end, so only its items parse.
        if run and start - last_end < _MAX_GAP and code[last_end:start].strip() == ",":
            run.append(value)
        else:
            yield from _named(name, run)
            named = _NAME.search(code[max(start - _MAX_GAP, 0) : start])
            name, run = named[1] if named else "", [value]
        last_end = end
    yield from _named(name, run)


def _named(name: str, run: list[Any]) -> Iterator[Any]:
    if run:
        value = run if len(run) > 1 else run[0]
        yield {name: value} if name else value


def _values(code: str) -> Iterator[tuple[int, int, Any]]:
    position = failures = 0
    while failures < _MAX_FAILURES and (found := _START.search(code, position)):
        start, position = found.start(), found.start() + 1
        try:
            if not found[0].startswith("JSON"):
                value, position = _DECODER.raw_decode(code, start)
            elif literal := _STRING.match(code, found.end()):
                value = json.loads(_unescaped(literal[0][1:-1]), strict=False)
                position = literal.end()
        except (ValueError, RecursionError):
            failures += 1
        else:
            if position - start >= _MIN_LENGTH:
                yield start, position, value


def _unescaped(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else {"n": "\n", "t": "\t"}.get(escape[3], escape[3])

    halves = _ESCAPE.sub(character, literal)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _nuxt(code: str) -> Iterator[Any]:
    """Nuxt writes its state as `devalue` does: one flat list, whose values refer to its places."""
    built: dict[int, int] = {}

    def revived(place: Any, depth: int) -> Any:
        if type(place) is not int or not 0 <= place < len(flat) or depth > MAX_DEPTH:
            return None
        value = flat[place]
        if not isinstance(value, dict | list):
            return value
        built[place] = built.get(place, 0) + 1
        if built[place] > _MAX_REVIVALS:
            return None
        if isinstance(value, dict):
            return {key: revived(inner, depth + 1) for key, inner in value.items()}
        if len(value) > 1 and isinstance(value[0], str):  # A wrapper, such as ["Reactive", 3].
            return value[1] if value[0] == "Date" else revived(value[1], depth + 1)
        return [revived(inner, depth + 1) for inner in value]

    with suppress(ValueError, RecursionError):
        if isinstance(flat := json.loads(code), list):
            yield revived(0, 0)
