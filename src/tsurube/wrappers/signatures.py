"""How a page shows its site and its template, and finding the template that it fits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import cast
from zlib import crc32

import msgspec

from tsurube.html import Element, Tree
from tsurube.patterns import pattern
from tsurube.wrappers.file import Signature

# Pages without classes differ in how their first elements nest.
_OPENING_ELEMENTS = 80
# A signature keeps this many marks of each sort: a fair sample that is still readable.
_LAYOUT_KEPT = 60
_LINKS_KEPT = 20
# A mark belongs to a template if this share of its pages has it.
_COMMON = 0.85
# The share of a signature's marks that a page must have. Pages of one template have over 0.9.
_LAYOUT_FIT = 0.72
_LINKS_FIT = 0.4
# Variants of one template resemble a page at least this nearly alike; a bare frame does not.
_AS_ALIKE = 0.7
# Fewer common links than this say nothing about the site.
_FEW_LINKS = 3
_DIGITS = str.maketrans("", "", "0123456789")
_TITLE_PARTS = pattern(r" [-–—:»·] |[|｜]")
_OWN_ADDRESS = 'link[rel=canonical][href^=http], meta[property="og:url"][content^=http]'


class Marks(msgspec.Struct, frozen=True):
    """A page's own host, what it links to, and its classes, ids and nesting."""

    host: str
    links: frozenset[str]
    layout: frozenset[str]


def marks(tree: Tree) -> Marks:
    """The marks of a page."""
    return Marks(_host(tree), _links(tree), _layout(tree))


def signature(pages: Sequence[Marks]) -> Signature:
    """The marks that some pages share."""
    hosts = {page.host for page in pages} - {""}
    return Signature(
        host=hosts.pop() if len(hosts) == 1 else "",
        links=_common([page.links for page in pages], _LINKS_KEPT),
        # An empty layout would fit any page.
        layout=_common([page.layout for page in pages], _LAYOUT_KEPT)
        or _common([pages[0].layout], _LAYOUT_KEPT),
    )


class Signatures:
    """An index of signatures, in which a look-up costs the same however many there are."""

    def __init__(self, signatures: Sequence[Signature]) -> None:
        self._signatures = signatures
        self._hosted: dict[str, list[int]] = {}
        self._marked: dict[str, list[int]] = {}
        self._unmarked = [at for at, known in enumerate(signatures) if not known.layout]
        counts = Counter(mark for known in signatures for mark in known.layout)
        for at, known in enumerate(signatures):
            self._hosted.setdefault(known.host, []).append(at)
            # A page that fits has at least one mark of any set this large, so take the rarest.
            enough = int(len(known.layout) * (1 - _LAYOUT_FIT)) + 1
            for mark in sorted(known.layout, key=counts.__getitem__)[:enough]:
                self._marked.setdefault(mark, []).append(at)

    def find(self, tree: Tree) -> int | None:
        """The number of the signature that a page fits best, if it fits any."""
        host, layout = _host(tree), _layout(tree)
        own = self._hosted.get(host, []) if host else []
        fitting = self._fitting(own, layout)
        if not fitting:
            near = {at for mark in self._marked.keys() & layout for at in self._marked[mark]}
            fitting = self._fitting(sorted(near.union(self._unmarked)), layout)
            links = _links(tree) if fitting else frozenset()
            fitting = {
                at: fit + shared
                for at, fit in fitting.items()
                if (shared := _site_fit(self._signatures[at], host, links)) >= _LINKS_FIT
            }
        return max(fitting, key=fitting.__getitem__, default=None)

    def _fitting(self, numbers: Iterable[int], layout: frozenset[str]) -> dict[int, float]:
        fitting = {}
        for at in numbers:
            wanted = self._signatures[at].layout
            shared = len(layout.intersection(wanted))
            if shared >= _LAYOUT_FIT * len(wanted):
                # Of two that fit in full, the one that says more is the better.
                fitting[at] = shared / (len(wanted) + 1)
        if len(fitting) < 2:
            return fitting
        alike = {at: _resemblance(self._signatures[at].layout, layout) for at in fitting}
        bar = _AS_ALIKE * max(alike.values())
        return {at: fit for at, fit in fitting.items() if alike[at] >= bar}


def _resemblance(wanted: tuple[str, ...], layout: frozenset[str]) -> float:
    """The shared marks among all. A bare page's template fits every page, but says little of it."""
    if len(wanted) == _LAYOUT_KEPT:
        # The signature is a sample, so the page's marks are sampled alike.
        last = max(map(_draw, wanted))
        layout = frozenset(mark for mark in layout if _draw(mark) <= last)
    return len(layout.intersection(wanted)) / len(layout.union(wanted))


def _site_fit(known: Signature, host: str, links: frozenset[str]) -> float:
    other_host = bool(host and known.host and host != known.host)
    if len(known.links) < _FEW_LINKS:
        return 0.0 if other_host else _LINKS_FIT
    shared = len(links.intersection(known.links)) / len(known.links)
    # Under another name, only a mirror of the site has nearly all of its links.
    return 0.0 if other_host and shared < _COMMON else shared


def _common(sets: list[frozenset[str]], limit: int) -> tuple[str, ...]:
    counts = Counter(mark for one in sets for mark in one)
    common = [mark for mark, count in counts.items() if count >= _COMMON * len(sets)]
    return tuple(sorted(sorted(common, key=_draw)[:limit]))


def _draw(mark: str) -> tuple[int, str]:
    """A hash picks the same fair sample on every run."""
    return crc32(mark.encode(errors="replace")), mark


def strings(tree: Tree, path: str) -> list[str]:
    """The values of the attributes that an XPath selects."""
    return cast("list[str]", tree.document.xpath(path))


def _host(tree: Tree) -> str:
    own = tree.document.select_one(_OWN_ADDRESS)
    address = (own.attr("href") or own.attr("content") if own else tree.url) or ""
    return address.partition("//")[2].partition("/")[0].lower().removeprefix("www.")


def _links(tree: Tree) -> frozenset[str]:
    found = {
        address.partition("?")[0]
        for path in ("//a/@href", "//link/@href", "//img/@src")
        for address in strings(tree, path)
        if len(address) < 200 and not address.startswith(("#", "data:", "javascript:"))
    }
    if title := tree.document.select_one("title"):
        found.update(part.strip() for part in _TITLE_PARTS.split(title.text[:200]))
    return frozenset(found - {""})


def _layout(tree: Tree) -> frozenset[str]:
    # Digits number the posts and products, and so differ from page to page.
    classes = " ".join(set(strings(tree, "//@class"))).translate(_DIGITS).split()
    ids = " ".join(strings(tree, "//@id")).translate(_DIGITS).split()
    found = {f".{name}" for name in set(classes)} | {f"#{name}" for name in ids}
    for element in islice(tree.body.iter_elements(), _OPENING_ELEMENTS):
        if type(parent := element.parent) is Element:
            found.add(f"{parent.tag}>{element.tag}")
    return frozenset(found or ("body",))
