"""Write the CSS selector for some elements: short, and likely to hold on the site's other pages."""

import re
from collections.abc import Iterator

from tsurube.html import Element
from tsurube.records.boxes import Box, spread
from tsurube.records.markup import ITEM_WORDS, RESULT_WORDS, lasting_names, name_words
from tsurube.records.outline import Outline

_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_PLAIN_VALUE = re.compile(r"[\w%#. -]{1,24}", re.ASCII)
# How old pages tell their tables apart.
_LAYOUT_ATTRIBUTES = ("role", "width", "cellpadding", "cellspacing", "border", "align", "valign")
_MOST_CONDITIONS = 4
_MOST_DESCENDANTS = 40
_SAMPLE = 60


def selector_for(boxes: list[Box], outline: Outline) -> str:
    """A selector that matches the boxes and, as far as it can, no other visible text."""
    wanted = set(boxes)
    levels = [boxes]
    while all(box.parent for box in levels[-1]):
        levels.append(list(dict.fromkeys(box.parent for box in levels[-1] if box.parent)))
    steps = [_step(boxes, own=True)]

    def strays() -> list[Box]:
        matches = map(outline.boxes.get, outline.tree.document.select(_joined(steps)))
        return [box for box in matches if box and box.chars and box not in wanted]

    # Climb to a named ancestor even if nothing else matches: on another page something might.
    for level in levels[1:]:
        step = _step(level, own=False)
        if len({box.kind for box in level}) > 1 and "." not in step and "." in _joined(steps):
            break
        steps.append(step)
        if any("." in step or "#" in step for step in steps[1:]):
            inside = set(level)
            if all(_above(box, len(steps) - 1) in inside for box in strays()) and not any(
                menu.select_one(_joined(steps)) for menu in outline.menus
            ):
                break
    for _ in range(_MOST_CONDITIONS):
        others = strays()
        if not others or not (found := _condition(levels[: len(steps)], others)):
            break
        steps[found[0]] += found[1]
    return _shortened(steps, outline)


def _step(boxes: list[Box], *, own: bool) -> str:
    first = boxes[0]
    same = all(box.tag == first.tag for box in boxes) and _PLAIN_TAG.fullmatch(first.tag)
    tag = first.tag if same else "*"
    if first.parent is None:
        return tag
    name = first.element.attr("id") or ""
    if len(boxes) == 1 and not own and lasting_names(name) == (name,):
        return f"{tag}#{name}"
    shared = _shared_classes(boxes)
    telling = [n for n in shared if not (RESULT_WORDS | ITEM_WORDS).isdisjoint(name_words(n))]
    # A class on a few rows or items may be their type or their state, which others won't share.
    if own and not telling and (tag in ("tr", "li", "dt") or len(boxes) < 3):
        return tag
    return f"{tag}.{min(telling, key=len) if telling else shared[0]}" if shared else tag


def _shared_classes(boxes: list[Box]) -> list[str]:
    lists = [lasting_names(classes or "") for classes in {box.classes for box in boxes}]
    return [n for n in lasting_names(boxes[0].classes or "") if all(n in names for names in lists)]


def _above(box: Box, height: int) -> Box:
    for _ in range(height):
        box = box.parent or box
    return box


def _condition(levels: list[list[Box]], strays: list[Box]) -> tuple[int, str] | None:
    """The level and the condition that shut out the most strays; of equals, the safest."""
    strays = spread(strays, _SAMPLE)
    best, most = None, 0
    tried = [(0, c) for c in _conditions(levels[0][0], strays[0])]
    for height, level in enumerate(levels[1:], 1):
        if (other := _above(strays[0], height)) not in level:
            tried += [(height, c) for c in _own_conditions(level[0].element, other.element)]
    places = [(0, ":not(:first-child)"), (0, ":not(:last-child)")]
    places += [(h, _position(level[0])) for h, level in enumerate(levels) if len(level) == 1 and h]
    for choices in (tried, places):
        for height, condition in dict.fromkeys(choices):
            shut = sum(not _above(box, height).element.matches(condition) for box in strays)
            if shut > most and all(box.element.matches(condition) for box in levels[height]):
                best, most = (height, condition), shut
                if most == len(strays):
                    break
        if best:
            break
    return best


def _conditions(record: Box, stray: Box) -> Iterator[str]:
    if record.tag == "tr":
        yield ":has(> td)"
        if len(stray.kids) < len(record.kids):
            yield f":has(> td:nth-child({len(stray.kids) + 1}))"
            yield f":has(> td:nth-child({len(record.kids)}))"
    yield from _own_conditions(record.element, stray.element)
    yield ":has(a[href])"
    yield from (f":not(:has({path}))" for path in _contents(stray) if "." in path)
    yield from (f":has({path})" for path in _contents(record))
    yield from (f":not(:has({path}))" for path in _contents(stray))


def _own_conditions(element: Element, stray: Element) -> Iterator[str]:
    yield from (f".{name}" for name in lasting_names(element.attr("class") or ""))
    for name in (stray.attr("class") or "").split():
        if re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII):
            yield f":not(.{name})"
    for name in ("class", "id", "itemscope", "colspan"):
        yield f"[{name}]" if element.attr(name) is not None else f":not([{name}])"
    for name in _LAYOUT_ATTRIBUTES:
        if (value := element.attr(name)) and _PLAIN_VALUE.fullmatch(value):
            yield f'[{name}="{value}"]'


def _contents(box: Box) -> list[str]:
    """Selectors for what a box holds, those on the way to a link first."""
    found: list[tuple[bool, str]] = []
    queue = [(kid, ">") for kid in box.kids[:_MOST_DESCENDANTS]]
    for kid, path in queue:
        if _PLAIN_TAG.fullmatch(kid.tag):
            found.append((not kid.links, kid.kind if "." in kid.kind else f"{path} {kid.tag}"))
            if len(queue) < _MOST_DESCENDANTS:
                queue += [(below, f"{path} {kid.tag} >") for below in kid.kids[:8]]
    return [path for _, path in sorted(found, key=lambda pair: pair[0])]


def _position(box: Box) -> str:
    siblings = box.parent.element.children if box.parent else ()
    same = [node for node in siblings if type(node) is Element and node.tag == box.tag]
    return f":nth-of-type({same.index(box.element) + 1 if same else 1})"


def _joined(steps: list[str]) -> str:
    return " > ".join(reversed(steps))


def _shortened(steps: list[str], outline: Outline) -> str:
    """Leave out the middle of a long chain where it makes no difference."""
    whole, select = _joined(steps), outline.tree.document.select
    while "." in steps[0] and len(steps) > 1 and steps[-1] == "div":
        if select(_joined(steps[:-1])) != select(whole):
            break
        whole = _joined(steps := steps[:-1])
    # A record with a class of its own may be wrapped otherwise on another page.
    classed = "." in steps[0].partition(":")[0] and all(step == "div" for step in steps[1:-1])
    keep = 1 if classed else 3 if steps[0].startswith("tr") else 2
    if len(steps) > keep + 2 - classed and steps[-1] != "body":
        short = f"{steps[-1]} {_joined(steps[:keep])}"
        if select(short) == select(whole):
            return short
    return whole
