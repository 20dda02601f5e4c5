"""What an element's markup says about pressing it: method hints, confirmations, classes, icons."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice

from tsurube.html import Element, squeeze
from tsurube.patterns import pattern
from tsurube.safety.labels import Says
from tsurube.words import name_words, vocabulary

# Rails, Turbo and others send a link with the method that `data-method` or its like names.
_METHODS = ("post", "put", "patch", "delete")
_NAMING = ("class", "data-action", "data-target", "data-bs-target")
_NAMED_OTHERWISE = ", ".join(f"[{name}]" for name in ("onclick", *_NAMING[1:]))
_WRITES = pattern(r"(?:data-)?hx-(?:delete|put|patch)$")
_SCRIPTS = frozenset(
    ("onclick", "onsubmit", "onmousedown", "href", "ng-click", "@click", "x-on:click")
)
_HARMLESS = frozenset(("class", "id", "title", "target", "rel", "style"))
_ASKS = pattern(r"(?i)confirm\w*\s*\(|are you sure|よろしいですか")
_CALL = pattern(r"(\w+)\s*\(")
# A record's own picture has its number in its name. Icons are up to 32 pixels high.
_PHOTOGRAPH = pattern(r"(?i)\d[^/]*\.(?:jpe?g|webp|avif)\b")
_ICON_SIZE = r"[12]?\d|3[0-2]"
_BUTTON_FILE = r"(?i)btn|button|icon|\bbt[\d_]"
_TOOLTIPS = ("title", "aria-label", "alt", "data-original-title", "data-tooltip")
_TIPS = ", ".join(f"[{name}]" for name in _TOOLTIPS)
_TIPPED = f"{_TIPS}, :has({_TIPS}, title)"
_ICONS = ("img", "i", "span", "svg", "use", "em", "title")
# A link's icon is among its first few elements.
_MAX_ICONS = 4
# `btn_delete_small.gif` is an icon; a longer file name describes a photograph.
_MAX_FILE_WORDS = 3


def warning(element: Element) -> str | None:
    """What the markup says outright, whatever the element is called."""
    for name in element.attrs:
        if name in _HARMLESS:
            continue
        value = element.attr(name) or ""
        if name in _SCRIPTS:
            if name == "href" and not value.lstrip().lower().startswith("javascript:"):
                continue
            if _ASKS.search(value):
                return "it asks for confirmation"
        elif "confirm" in name and value.lower() != "false":
            return "it asks for confirmation"
        elif name.endswith("-method") and value.lower() in _METHODS:
            return f"it is sent by {value.upper()}"
        elif _WRITES.match(name):
            return f"it is sent by {name.rpartition('-')[2].upper()}"
    return None


def are_unmarked(links: Sequence[Element]) -> bool:
    """Whether no attribute of any of some links could be a `warning`, or style one as a change."""
    for name in set(chain.from_iterable([link.attrs for link in links])) - {"href", *_HARMLESS}:
        if name in _SCRIPTS or name in _NAMING or "confirm" in name or name.endswith("-method"):
            return False
        if _WRITES.match(name):
            return False
    return not any(map(_names_a_change, {link.attr("class") or "" for link in links}))


def is_styled_as_change(element: Element) -> bool:
    """Whether the element's class, dialog or function is named for a change."""
    if not element.matches(_NAMED_OTHERWISE):
        return _names_a_change(element.attr("class") or "")
    script = element.attr("onclick")
    called = _CALL.search(script) if script else None
    names = [*map(element.attr, _NAMING), called and called[1]]
    return _names_a_change(" ".join(filter(None, names)))


def shows_a_change(element: Element) -> bool:
    """Whether an icon is a bin, a plus or the like."""
    return icon(element) in (Says.COMMAND, Says.PERHAPS_COMMAND)


def tooltips(element: Element) -> list[str]:
    """The texts that name an element without being shown in it."""
    found: list[str] = []
    if not element.matches(_TIPPED):
        return found
    for part in (element, *islice(element.iter_elements(_ICONS), _MAX_ICONS)):
        if part.tag == "title":  # That of an SVG drawing.
            found.append(part.text)
        found += filter(None, map(part.attr, _TOOLTIPS))
    return [squeeze(said) for said in found if said.strip()]


def has_photograph(element: Element) -> bool:
    """Whether a link holds a picture of the thing that it leads to, as opposed to an icon."""
    for image in islice(element.iter_elements("img"), _MAX_ICONS):
        source = image.attr("data-src") or image.attr("src") or ""
        size = image.attr("height") or image.attr("width") or ""
        is_drawn = re.fullmatch(_ICON_SIZE, size) or re.search(_BUTTON_FILE, source)
        if _PHOTOGRAPH.search(source) and not is_drawn:
            return True
    return False


def icon(element: Element) -> Says:
    """What the classes and file names of an element and its icons show."""
    names = [element.attr("class") or "", element.attr("id") or ""]
    for part in islice(element.iter_elements(_ICONS), _MAX_ICONS):
        source = part.attr("src") or part.attr("href") or part.attr("xlink:href") or ""
        file = re.split("[/#]", source.partition("?")[0])[-1].partition(".")[0]
        names += [part.attr("class") or "", part.attr("data-icon") or ""]
        if len(name_words(file)) <= _MAX_FILE_WORDS:
            names.append(file)
    return _drawn(" ".join(names))


@lru_cache(1024)
def _drawn(names: str) -> Says:
    known, words = vocabulary("safety"), name_words(names)
    if _names_a_change(names):
        return Says.COMMAND
    if any(word in known["change icon"] for word in words):
        return Says.PERHAPS_COMMAND
    reads = ("read icon", "address view")
    shows = any(word in known[meaning] for word in words for meaning in reads)
    return Says.READ if shows else Says.NOTHING


@lru_cache(1024)
def _names_a_change(names: str) -> bool:
    known, spaced = vocabulary("safety"), " ".join(name_words(names))
    return len(known["change class"].spans(spaced)) > len(known["harmless class"].spans(spaced))
