"""The one writer of CSS selectors: short ones, and likely to hold on a site's other pages."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from tsurube.html import Element, Tree, is_shown
from tsurube.html.markup import (
    ITEM_WORDS,
    RESULT_WORDS,
    ancestor_at,
    child_elements,
    kind_of_node,
    lasting_names,
)
from tsurube.patterns import pattern
from tsurube.words import name_words

PLAIN_NAME = pattern(r"-?[^\W\d][\w-]*")
_PLAIN_VALUE = pattern(r"[\w%#. -]{1,24}", re.ASCII)
# How old pages tell their tables apart.
_LAYOUT_ATTRIBUTES = ("role", "width", "cellpadding", "cellspacing", "border", "align", "valign")
# A `>` that begins a selector of a list, and is not inside brackets or quotes.
_OPENING_CHILD = pattern(r"""(\((?:[^()]|\([^()]*\))*\)|\[[^]]*\])|(^|,)\s*(?=>)""")
_MOST_CONDITIONS = 4
_MOST_DESCENDANTS = 40
_MOST_ALTERNATIVES = 4
_STRAYS_JUDGED = 60


@lru_cache(1024)
def within(selector: str) -> str:
    """A field's selector as the parser wants it: `> a` is short for `:scope > a`."""
    return _OPENING_CHILD.sub(lambda match: match[1] or f"{match[2]}:scope ", selector)


def tag(element: Element) -> str:
    """An element's tag as a selector. Office's tags, such as o:p, need escapes."""
    name = element.tag
    return name if name.isalnum() else re.sub(r"[^\w-]", lambda m: f"\\{ord(m[0]):x} ", name)


def index(element: Element) -> int:
    """An element's number for :nth-of-type."""
    own = element.tag
    return 1 + sum(
        type(other) is Element and other.tag == own for other in element.previous_siblings
    )


def lineage(element: Element) -> list[Element]:
    """An element and those above it, nearest first, up to the body."""
    above = [other for other in element.ancestors if type(other) is Element]
    return [element, *above[:-1]]


def previous(element: Element) -> Element | None:
    """The element just before this one, under the same parent."""
    return next((other for other in element.previous_siblings if type(other) is Element), None)


def selector_for(elements: Sequence[Element], tree: Tree) -> str:
    """A selector that matches some elements of a page and, as far as it can, no other text."""
    writer = _Writer(tree, elements)
    selector = writer.selector(list(elements))
    if strays := len(writer.strays(selector)):
        # A featured record, or a second list, may have too little in common with the others.
        groups: dict[object, list[Element]] = {}
        for element in elements:
            groups.setdefault((element.parent, kind_of_node(element)), []).append(element)
        if 1 < len(groups) <= _MOST_ALTERNATIVES:
            several = ", ".join(dict.fromkeys(map(writer.selector, groups.values())))
            # Counting the records off one by one would hold on no other page.
            if ":nth-" not in several and len(writer.strays(several)) < strays:
                return several
    return selector


def path_to(elements: Sequence[Element], unclassed: Container[str]) -> str:
    """A selector for some elements and all their like, from the nearest named one around them.

    Those with an `unclassed` tag go by that alone, since one of their like may have other classes.
    """
    level, first = list(elements), elements[0]
    classes = [lasting_names(element.attr("class") or "") for element in elements]
    shared = [name for name in classes[0] if all(name in some for some in classes)]
    steps = [f"{tag(first)}.{shared[0]}" if shared and first.tag not in unclassed else tag(first)]
    while level := _parents(level):
        steps.append(step := _step(level, own=False))
        if "." in step or "#" in step:
            break
    return _joined(steps)


class _Writer:
    """Writes chains of steps, the wanted elements' own step first and then their ancestors'."""

    def __init__(self, tree: Tree, wanted: Sequence[Element]) -> None:
        self._select = tree.document.select
        self._wanted = set(wanted)
        self._strays: dict[str, list[Element]] = {}

    def strays(self, selector: str) -> list[Element]:
        """The matches that are not wanted, and show some text."""
        if selector not in self._strays:
            others = [one for one in self._select(selector) if one not in self._wanted]
            self._strays[selector] = [
                one
                for one in _spread(others, 4 * _STRAYS_JUDGED)
                if next(one.stripped_strings, None) and is_shown(one)
                if self._wanted.isdisjoint(one.ancestors)
            ]
        return self._strays[selector]

    def selector(self, elements: list[Element]) -> str:
        levels, steps = [elements], [_step(elements, own=True)]
        # Climb to a named ancestor even if nothing else matches: on another page something might.
        while level := _parents(levels[-1]):
            step = _step(level, own=False)
            if len(set(map(kind_of_node, level))) > 1 and "." not in step and "." in _joined(steps):
                break
            levels.append(level)
            steps.append(step)
            if any("." in step or "#" in step for step in steps[1:]):
                inside = set(level)
                if all(
                    ancestor_at(one, len(steps) - 1) in inside
                    for one in self.strays(_joined(steps))
                ):
                    break
        for _ in range(_MOST_CONDITIONS):
            others = self.strays(_joined(steps))
            if not others or not (found := _condition(levels, _spread(others, _STRAYS_JUDGED))):
                break
            steps[found[0]] += found[1]
        return self._shortened(steps)

    def _shortened(self, steps: list[str]) -> str:
        """Leave out the middle of a long chain where it makes no difference."""
        whole, select = _joined(steps), self._select
        while "." in steps[0] and len(steps) > 1 and steps[-1] == "div":
            if select(_joined(steps[:-1])) != select(whole):
                break
            whole = _joined(steps := steps[:-1])
        # A record with a class of its own may be wrapped otherwise on another page.
        classed = "." in steps[0].partition(":")[0] and all(step == "div" for step in steps[1:-1])
        if classed:
            keep, fewest_dropped = 1, 1
        else:
            # A row keeps its row group and its table, and an item its list.
            keep, fewest_dropped = 3 if steps[0].startswith("tr") else 2, 2
        if len(steps) > keep + fewest_dropped and steps[-1] != "body":
            short = f"{steps[-1]} {_joined(steps[:keep])}"
            if select(short) == select(whole):
                return short
        return whole


def _parents(level: list[Element]) -> list[Element]:
    """The elements one level up, or none if some of these are at the top."""
    parents = dict.fromkeys([element.parent for element in level])
    found = [parent for parent in parents if type(parent) is Element and parent.tag != "html"]
    return found if len(found) == len(parents) else []


def _spread(elements: list[Element], count: int) -> list[Element]:
    return elements[:: len(elements) // count + 1]


def _step(elements: list[Element], *, own: bool) -> str:
    first = elements[0]
    name = tag(first) if len({element.tag for element in elements}) == 1 else "*"
    if name == "body":
        return name
    id_ = first.attr("id") or ""
    if len(elements) == 1 and not own and lasting_names(id_) == (id_,):
        return f"{name}#{id_}"
    lists = [lasting_names(classes or "") for classes in {e.attr("class") for e in elements}]
    shared = [
        n for n in lasting_names(first.attr("class") or "") if all(n in some for some in lists)
    ]
    telling = [n for n in shared if not (RESULT_WORDS | ITEM_WORDS).isdisjoint(name_words(n))]
    # A class on a few rows or items may be their type or their state, which others won't share.
    if own and not telling and (name in ("tr", "li", "dt") or len(elements) < 3):
        return name
    return f"{name}.{min(telling, key=len) if telling else shared[0]}" if shared else name


def _condition(levels: list[list[Element]], strays: list[Element]) -> tuple[int, str] | None:
    """The level and the condition that shut out the most strays; of equals, the safest."""
    best, most = None, 0
    tried = [(0, condition) for condition in _conditions(levels[0][0], strays[0])]
    for height, level in enumerate(levels[1:], 1):
        if (other := ancestor_at(strays[0], height)) not in level:
            tried += [(height, condition) for condition in _own_conditions(level[0], other)]
    places = [(0, ":not(:first-child)"), (0, ":not(:last-child)")]
    for height, level in enumerate(levels):
        if height and len(level) == 1:
            places.append((height, f":nth-of-type({index(level[0])})"))
    for choices in (tried, places):
        for height, condition in dict.fromkeys(choices):
            shut = sum(not ancestor_at(stray, height).matches(condition) for stray in strays)
            if shut > most and all(element.matches(condition) for element in levels[height]):
                best, most = (height, condition), shut
                if most == len(strays):
                    break
        if best:
            break
    return best


def _conditions(record: Element, stray: Element) -> Iterator[str]:
    if record.tag == "tr":
        yield ":has(> td)"
        width, stray_width = len(child_elements(record)), len(child_elements(stray))
        if stray_width < width:
            yield f":has(> td:nth-child({stray_width + 1}))"
            yield f":has(> td:nth-child({width}))"
    yield from _own_conditions(record, stray)
    yield ":has(a[href])"
    yield from (f":not(:has({path}))" for path in _contents(stray) if "." in path)
    yield from (f":has({path})" for path in _contents(record))
    yield from (f":not(:has({path}))" for path in _contents(stray))


def _own_conditions(element: Element, stray: Element) -> Iterator[str]:
    yield from (f".{name}" for name in lasting_names(element.attr("class") or ""))
    for name in (stray.attr("class") or "").split():
        if PLAIN_NAME.fullmatch(name):
            yield f":not(.{name})"
    for name in ("class", "id", "itemscope", "colspan"):
        yield f"[{name}]" if element.attr(name) is not None else f":not([{name}])"
    for name in _LAYOUT_ATTRIBUTES:
        if (value := element.attr(name)) and _PLAIN_VALUE.fullmatch(value):
            yield f'[{name}="{value}"]'


def _contents(element: Element) -> list[str]:
    """Selectors for what an element holds, those on the way to a link first."""
    found: list[tuple[bool, str]] = []
    queue = [(kid, ">") for kid in child_elements(element)[:_MOST_DESCENDANTS]]
    for kid, path in queue:
        if kid.tag.isalnum() and kid.tag not in ("script", "style", "svg", "input"):
            linked = kid.tag == "a" or kid.select_one("a[href]") is not None
            kind = kind_of_node(kid)
            found.append((not linked, kind if "." in kind else f"{path} {kid.tag}"))
            if len(queue) < _MOST_DESCENDANTS:
                queue += [(below, f"{path} {kid.tag} >") for below in child_elements(kid)[:8]]
    return [path for _, path in sorted(found, key=lambda pair: pair[0])]


def _joined(steps: list[str]) -> str:
    return " > ".join(reversed(steps))
