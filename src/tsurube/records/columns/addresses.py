"""Choose the fields that give each record its own address, and its picture."""

from collections.abc import Callable

from tsurube.html import Element, Tree, text
from tsurube.html.markup import lasting_names
from tsurube.rules.links import address_of, picture_of
from tsurube.rules.parts import Scope
from tsurube.rules.rule import IMAGE, URL, Field
from tsurube.rules.selectors import tag, within
from tsurube.safety import are_names, danger

_PICTURES = "img, [style*=background][style*=url], [data-bg], [data-background-image]"


def link_field(scopes: list[Scope], tree: Tree) -> Field | None:
    """The first link that leads somewhere else in each record, for records whose titles don't."""
    for selector, links in _by_selector(scopes, "a[href]", _harmless_target).items():
        if len({link.attr("href") for link in links}) > 0.6 * len(scopes):
            named = are_names([text(link) for link in links])
            if address_of(links[0], tree, is_name=named):
                return Field(URL, URL, selector=selector, attribute="href")
    return None


def _harmless_target(link: Element) -> str | None:
    href = link.attr("href")
    return None if danger(link, href) else href


def image_field(scopes: list[Scope]) -> Field | None:
    """The picture that differs most between records."""
    found = _by_selector(scopes, _PICTURES, picture_of)
    different = {selector: len(set(map(picture_of, some))) for selector, some in found.items()}
    best = max(different, key=different.__getitem__, default=None)
    if best is None:
        return None
    count = len(found[best])
    # One picture in many records is a badge, unless it is the only record's.
    if different[best] * 3 < count + (count > 1) * 2 or count * 5 < len(scopes):
        return None
    return Field(IMAGE, IMAGE, selector=best, position=1)


def _by_selector(
    scopes: list[Scope], wanted: str, value: Callable[[Element], str | None]
) -> dict[str, list[Element]]:
    """Selectors for the wanted elements that have a value, each with its first in each record."""
    selectors: dict[str, None] = {}
    for scope in scopes[:2] + scopes[2:][-2:]:
        for element in scope.root.select(wanted)[:8]:
            if value(element):
                selectors[_selector(element, scope.root, value)] = None
    found = {}
    for selector in selectors:
        firsts = (_first(scope.root, selector, value) for scope in scopes)
        found[selector] = [element for element in firsts if element]
    return {selector: some for selector, some in found.items() if some}


def _first(root: Element, selector: str, value: Callable[[Element], str | None]) -> Element | None:
    return next(filter(value, root.select(within(selector))), None)


def _selector(element: Element, root: Element, value: Callable[[Element], str | None]) -> str:
    """A short selector of which an element is the first match in its record."""
    steps: list[str] = []
    at: Element | None = element
    while at and at != root:
        # Scripts give pictures classes such as `lazy` and `loaded`, so only others' are used.
        names = () if at.tag == "img" else lasting_names(at.attr("class") or "")
        step = f"{tag(at)}.{names[0]}" if names else tag(at)
        if at.tag in ("td", "th"):
            step += f":nth-child({1 + sum(type(node) is Element for node in at.previous_siblings)})"
        steps.insert(0, step)
        if (names or at.tag in ("td", "th")) and _first(root, " > ".join(steps), value) == element:
            return " > ".join(steps)
        at = at.parent if isinstance(at.parent, Element) else None
    return "> " + " > ".join(steps)
