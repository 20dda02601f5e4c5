"""Sorting a stream of pages by site and by layout, keeping only a sample of each layout."""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt

import msgspec

from tsurube.html import Tree
from tsurube.wrappers.signatures import Marks, marks

# More pages than this no longer change which wrapper wins.
SAMPLE_PAGES = 24
SOURCES_KEPT = 5
# Likeness of layouts. Pages of one template are mostly over 0.9, and redesigns under 0.5.
_SAME_LAYOUT = 0.85
_VARIANT = 0.75
_SAME_FAMILY = 0.5
# Likeness of links. Sites on one CMS share up to about 0.15, and mirrors of a site over 0.6.
_SAME_SITE = 0.18
_MIRROR = 0.6
# Past this many layouts in a family, a page joins the nearest.
_MAX_LAYOUTS = 8
# A mark that more families have tells none of them apart.
_MAX_POSTINGS = 16
_FAMILIES_COMPARED = 8
# Pages that wait for another of their site, before layout alone decides.
_MAX_STRAYS = 500
# The first pages are kept as trees, which saves parsing them again. So many bytes take some 40 MB.
_UNPACKED_BYTES = 2_000_000


class Kept(msgspec.Struct, frozen=True):
    """A page of a sample, compressed: its tree would take a hundred times the memory."""

    packed: bytes
    encoding: str | None
    url: str | None

    def tree(self) -> Tree:
        """The page, parsed again."""
        data = zlib.decompress(self.packed)
        if self.encoding is None:
            return Tree(data.decode(errors="surrogatepass"), self.url)
        return Tree(data, self.url, self.encoding)


class Seen(msgspec.Struct, frozen=True):
    """A page as grouping needs it. A worker can make it and send it, which a tree cannot be."""

    marks: Marks
    page: Tree | Kept

    def __reduce__(self) -> tuple[object, ...]:
        return Seen, (self.marks, _keep(self.page))

    def tree(self) -> Tree:
        """The page, parsed again only if it has been compressed."""
        return self.page if isinstance(self.page, Tree) else self.page.tree()


def see(tree: Tree) -> Seen:
    """All the work on a page that needs no other page."""
    return Seen(marks(tree), tree)


class Layout:
    """Pages of one site that look alike."""

    def __init__(self, first: Marks) -> None:
        self.first = first
        self.count = 0
        self.sources: list[str] = []
        self.sample: list[Seen | Kept] = []

    def add(self, source: str, page: Seen | Kept, chance: random.Random, *, packs: bool) -> None:
        """Count a page, and give it the same chance as any other of being in the sample."""
        self.count += 1
        if len(self.sources) < SOURCES_KEPT:
            self.sources.append(source)
        at = len(self.sample) if len(self.sample) < SAMPLE_PAGES else chance.randrange(self.count)
        if at < SAMPLE_PAGES:
            self.sample[at : at + 1] = [_keep(page.page) if packs and type(page) is Seen else page]

    def is_variant_of(self, other: "Layout") -> bool:
        """Whether two layouts differ by no more than a template's optional parts do."""
        return _likeness(self.first.layout, other.first.layout) >= _VARIANT


class Family:
    """The layouts of one site that may be one template. Learning tells whether they are."""

    def __init__(self) -> None:
        self.layouts: list[Layout] = []
        self.any_site = False
        """Whether its pages show no sign of their site, so that layout alone decides."""


class Grouping:
    """The families of the pages seen so far."""

    def __init__(self) -> None:
        self._families: dict[Family, None] = {}
        self._index: dict[str, list[Family]] = {}
        self._strays: dict[Family, None] = {}
        self._chance = random.Random(0)
        self._read = 0

    def add(self, source: str, given: Tree | Seen) -> None:
        """Put a page with those that it resembles."""
        seen = given if isinstance(given, Seen) else see(given)
        page = seen.marks
        self._read += len(seen.page.data) if isinstance(seen.page, Tree) else _UNPACKED_BYTES
        family = self._family_of(page)
        if family is None:
            family = Family()
            self._families[family] = None
            if not page.host:
                self._strays[family] = None
        else:
            self._strays.pop(family, None)
        layout, likeness = _nearest(family.layouts, page)
        if layout is None or (likeness < _SAME_LAYOUT and len(family.layouts) < _MAX_LAYOUTS):
            family.layouts.append(layout := Layout(page))
            self._post(family, (page.host, *page.links) if page.links else page.layout)
            self._post(family, (page.host,))
        layout.add(source, seen, self._chance, packs=self._read >= _UNPACKED_BYTES)
        if len(self._strays) > _MAX_STRAYS:
            self._gather_strays()

    def families(self) -> list[Family]:
        """The families, once every page is in."""
        self._gather_strays()
        return list(self._families)

    def _family_of(self, page: Marks) -> Family | None:
        best, best_fit = None, 0.0
        for family in self._near((page.host,), page.links, page.layout):
            layout, likeness = _nearest(family.layouts, page)
            if layout is None or likeness < _SAME_FAMILY:
                continue
            links = _likeness(page.links, layout.first.links)
            if page.host and layout.first.host:
                same_site = page.host == layout.first.host or links >= _MIRROR
            elif family.any_site or not (page.links or layout.first.links):
                same_site = likeness >= _SAME_LAYOUT
            else:
                same_site = links >= _SAME_SITE
            if same_site and likeness + links > best_fit:
                best, best_fit = family, likeness + links
        return best

    def _near(self, *sorts: Iterable[str]) -> list[Family]:
        """The families that share most marks of each sort."""
        near: list[Family] = []
        for sort in sorts:
            shared = sorted(self._index.keys() & sort)
            votes = Counter(family for mark in shared for family in self._index[mark])
            near += [family for family, _ in votes.most_common(_FAMILIES_COMPARED)]
        return [family for family in dict.fromkeys(near) if family in self._families]

    def _post(self, family: Family, keys: Iterable[str]) -> None:
        for key in filter(None, keys):
            postings = self._index.setdefault(key, [])
            if len(postings) < _MAX_POSTINGS and family not in postings:
                postings.append(family)

    def _gather_strays(self) -> None:
        """Join lone pages that show no sign of their site to those with the same layout."""
        gathered: list[Layout] = []
        for family in self._strays:
            (lone,) = family.layouts
            layout, likeness = _nearest(gathered, lone.first)
            if layout is not None and likeness >= _SAME_LAYOUT:
                layout.add(lone.sources[0], lone.sample[0], self._chance, packs=False)
                del self._families[family]
                for key in lone.first.links:
                    if self._index.get(key) == [family]:
                        del self._index[key]
            else:
                gathered.append(lone)
                family.any_site = True
                self._post(family, lone.first.layout)
        self._strays.clear()


def _keep(tree: Tree | Kept) -> Kept:
    if isinstance(tree, Kept):
        return tree
    if isinstance(tree.data, str):
        return Kept(zlib.compress(tree.data.encode(errors="surrogatepass"), 1), None, tree.url)
    return Kept(zlib.compress(tree.data, 1), tree.document.encoding or "utf-8", tree.url)


def _nearest(layouts: Sequence[Layout], page: Marks) -> tuple[Layout | None, float]:
    scored = ((layout, _likeness(layout.first.layout, page.layout)) for layout in layouts)
    return max(scored, key=lambda pair: pair[1], default=(None, 0.0))


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    if not (one and other):
        return float(one == other)
    return len(one & other) / sqrt(len(one) * len(other))
