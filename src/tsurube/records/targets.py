"""Where each record leads, and its picture."""

import re
from collections import defaultdict

from tsurube.html import Element, Tree, text
from tsurube.records.runs import Run
from tsurube.records.template import Walk
from tsurube.safety import address_changes, are_names, refusal, warning

_SAMPLE = 12
# A script that does nothing but open a fixed address.
_OPENS = (
    r"""\s*(?:javascript:\s*)?(?:(?:window|document|self|top)\.)?"""
    r"""(?:location(?:\.href)?\s*=|open\()\s*(['"])([^'"\\]+)\1(?!\s*\+)"""
)
_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "src")
_DECORATION = re.compile(
    r"icon|spacer|blank\.|pixel|bullet|arrow|button|btn|star|1x1|clear\.", re.I
)
# Pictures of things are larger than this, in pixels; bullets and flags are not.
_LARGEST_ICON = 32


def address_of(link: Element | None, tree: Tree, is_name: bool) -> str | None:
    """Where a link leads, if it passes the guard. `is_name` if its text is the record's name."""
    if not link:
        return None
    href = link.attr("href")
    url = tree.link(href) or tree.link(_opened(link.attr("onclick")) or _opened(href))
    return None if url is None or refusal(link, url, is_name=is_name) else url


def row_address(record: Element | Run, tree: Tree) -> str | None:
    """Where a click on the record itself leads."""
    if not isinstance(record, Element):
        return None
    url = tree.link(_opened(record.attr("onclick")) or record.attr("data-href"))
    return None if url is None or address_changes(url) or warning(record) else url


def _opened(script: str | None) -> str | None:
    match = re.match(_OPENS, script) if script else None
    return match[2] if match else None


def choose_link(walks: list[Walk], tree: Tree) -> str | None:
    """The path of the first link that leads somewhere else in each record."""
    sample = walks[:_SAMPLE]
    targets: defaultdict[str, dict[int, Element]] = defaultdict(dict)
    for number, walk in enumerate(sample):
        for place, link in walk.all("a"):
            targets[place.path].setdefault(number, link)
    for path, links in targets.items():
        distinct = {link.attr("href") for link in links.values()}
        named = has_names(path, sample)
        if len(distinct) > 0.6 * len(sample) and link_at(path, sample[min(links)], tree, named):
            return path
    return None


def has_names(path: str, walks: list[Walk]) -> bool:
    """Whether the links at a path show the records' own names."""
    found = ([a for place, a in walk.all("a") if place.path == path] for walk in walks[:_SAMPLE])
    return are_names([text(links[0]) for links in found if links])


def link_at(path: str, walk: Walk, tree: Tree, named: bool) -> str | None:
    """The first address at a path of a record that passes the guard."""
    for place, link in walk.elements:
        if place.path == path and link.tag == "a":
            if url := address_of(link, tree, named):
                return url
            named = False  # The links that follow it at this path are something else.
    return None


def choose_image(walks: list[Walk]) -> str | None:
    """The path of the picture that differs most between records."""
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for walk in walks[:_SAMPLE]:
        for place, image in walk.all("img"):
            if source := _source(image):
                sources[place.path].add(source)
    best = max(sources, key=lambda path: min(len(sources[path]), len(walks), _SAMPLE), default=None)
    pictured = sum(any(p.path == best for p, _ in walk.all("img")) for walk in walks[:_SAMPLE])
    return best if best and len(sources[best]) * 3 >= pictured + (pictured > 1) * 2 else None


def image_at(path: str, walk: Walk, tree: Tree) -> str | None:
    for place, image in walk.elements:
        if place.path == path and (source := _source(image)):
            return tree.link(source)
    return None


def _source(image: Element) -> str | None:
    """An image's address. That of a lazily loaded one waits in a data attribute."""
    for name in _SOURCES:
        if (source := image.attr(name)) and not source.startswith("data:"):
            height = image.attr("height") or image.attr("width") or ""
            small = height.isdecimal() and len(height) < 3 and int(height) <= _LARGEST_ICON
            name = source.rpartition("/")[2]
            return None if small or (len(name) < 24 and _DECORATION.search(name)) else source
    return None
