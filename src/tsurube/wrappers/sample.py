"""The pages of one template, with what can be told about a passage by comparing them."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from tsurube.html import Element, Text, Tree, fold, is_hidden, squeeze
from tsurube.words import vocabulary
from tsurube.wrappers.passages import (
    INNER_LABEL,
    MAX_HEADING,
    MINOR_RANK,
    RANKS,
    Page,
    Passage,
    letters,
)
from tsurube.wrappers.signatures import strings

_ASIDE_TAGS = frozenset(("aside", "footer", "nav"))
_STRUCK = frozenset(("del", "s", "strike"))
_CLASS_PARTS = re.compile(r"[^a-z]+")
# The class of a page's outer wrappers ("has-sidebar") says nothing about what is in them.
_OUTER_LEVELS = 3
# More neighbours than this are the items of a list, not the parts of one.
_ROW_PARTS = 4


class Place(NamedTuple):
    """Where an element stands."""

    depth: int
    path: int
    """Equal for elements with the same tags above them."""
    aside: bool
    hidden: bool
    link: bool
    heading: int


class Setting(NamedTuple):
    """What is known of a passage whatever the attribute. Every number runs from 0 to 1."""

    constant: float
    repeated: float
    in_title: float
    is_title: float
    main_heading: float
    any_heading: float
    minor_heading: float
    link: float
    aside: float
    hidden: float
    position: float
    from_heading: float
    whole_line: float
    many_lines: float
    many_nodes: float
    size: float
    digits: float
    has_number: float
    opens_with_number: float
    sentence: float
    colon: float
    fixed_label: float
    colon_label: float


class SamplePage(Page):
    """A page that is being learned from."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        title = tree.document.select_one("title")
        self.title = letters(title.text) if title else ""
        self.nodes = [node for line in self.lines for node in line.nodes]
        self.texts = Counter(squeeze(node.data) for node in self.nodes)
        self._places: dict[Element, Place] = {}
        self._columns: dict[Element, Hashable] = {}

    def place(self, element: Element) -> Place:
        """Where an element stands."""
        place = self._places.get(element)
        if place is None:
            parent, tag = element.parent, element.tag
            above = (
                self.place(parent)
                if type(parent) is Element
                else Place(0, 0, False, False, False, 0)
            )
            names = f"{element.attr('class') or ''} {element.attr('id') or ''}"
            place = self._places[element] = Place(
                above.depth + 1,
                hash((above.path, tag)),
                above.aside
                or tag in _ASIDE_TAGS
                or (above.depth > _OUTER_LEVELS and _is_aside(names)),
                above.hidden or tag in _STRUCK or is_hidden(element),
                above.link or tag == "a",
                RANKS.get(tag, above.heading),
            )
        return place

    def place_of(self, node: Text) -> Place:
        """Where a text node stands."""
        parent = node.parent
        return self.place(parent if type(parent) is Element else self.tree.body)

    def column(self, element: Element) -> Hashable:
        """Equal for the elements that are the same part of different rows or items."""
        column = self._columns.get(element)
        if column is None:
            before = [e for e in islice(element.previous_siblings, 12) if type(e) is Element]
            after = sum(type(e) is Element for e in islice(element.next_siblings, 12))
            is_part = element.tag not in ("li", "tr") and len(before) + after < _ROW_PARTS
            # Empty cells only indent.
            at = sum(bool(other.text.strip()) for other in before) if is_part else 0
            column = self._columns[element] = self.place(element).path, element.attr("class"), at
        return column

    def label(self, passage: Passage) -> str:
        """The short text just before a passage."""
        before = self.before(passage.nodes[0])
        text = squeeze(before.data) if before else ""
        return text if len(text) <= MAX_HEADING else ""

    @cached_property
    def labelled_nodes(self) -> list[tuple[str, bool, Text, str]]:
        """For each text node: its label, whether that is inside it, the node, and the rest."""
        found, label = [], ""
        for node in self.nodes:
            text = squeeze(node.data)
            if any(map(str.isalnum, text)):
                if inner := (":" in text or "：" in text) and INNER_LABEL.match(text):
                    label, text = inner[0], text[inner.end() :].strip()
                found.append((label, bool(inner), node, text))
                label = text
        return found

    @cached_property
    def headings(self) -> list[tuple[Passage, ...]]:
        """For each line, the headings that it stands under, outermost first."""
        above: tuple[Passage, ...] = ()
        found = []
        for line in self.lines:
            found.append(above)
            if rank := self.rank(line):
                above = (*(other for other in above if self.rank(other) < rank), line)
        return found

    @cached_property
    def main_line(self) -> int:
        """The line that heads the content: the longest that the page's title repeats."""
        best, best_size = 0, 0.0
        for at, line in enumerate(self.lines):
            if (rank := self.rank(line)) and rank < 4:
                key = letters(line.text)
                size = (len(key) if key in self.title else 0) + 10 * (rank == 1)
                if size > best_size:
                    best, best_size = at, size
        return best


class Sample:
    """Some pages of one template."""

    def __init__(self, pages: Sequence[SamplePage]) -> None:
        self.pages = pages
        self._spread = Counter(text for page in pages for text in page.texts)
        self._others = len(pages) - 1
        self._settings: dict[Passage, Setting] = {}

    def part(self, pages: Sequence[SamplePage]) -> "Sample":
        """Some of the pages, still with what all of them show to be the template's own text."""
        part = Sample(pages)
        part._spread, part._others, part._settings = self._spread, self._others, self._settings
        return part

    @property
    def compared(self) -> bool:
        """Whether there are other pages to compare a page with."""
        return self._others > 0

    def spread(self, text: str) -> float:
        """The share of the other pages that have a text node with this text too."""
        return max(0, self._spread[text] - 1) / self._others if self._others else 0.0

    @cached_property
    def names(self) -> Counter[str]:
        """On how many pages each class (".name") and id ("#name") stands."""
        counts: Counter[str] = Counter()
        for page in self.pages:
            found: set[str] = set()
            for sign, name in ((".", "class"), ("#", "id")):
                words = " ".join(strings(page.tree, f"//@{name}")).split()
                found.update(sign + word for word in set(words))
            counts.update(found)
        return counts

    def setting(self, page: SamplePage, passage: Passage) -> Setting:
        """What is known of a passage whatever the attribute."""
        setting = self._settings.get(passage)
        if setting is None:
            setting = self._settings[passage] = self._setting(page, passage)
        return setting

    def _setting(self, page: SamplePage, passage: Passage) -> Setting:
        text, nodes = passage.text, passage.nodes
        longest = max(islice(nodes, 20), key=lambda node: len(node.data.strip()))
        own = squeeze(longest.data)
        place, at, key = page.place_of(longest), page.line(passage), letters(text)
        line = page.lines[at].nodes if page.lines else nodes
        label = page.label(passage)
        in_title = len(key) > 2 and key in page.title
        start = fold(text[:MAX_HEADING])
        digits = sum(map(str.isdigit, start))
        return Setting(
            constant=self.spread(own),
            repeated=1 - 1 / max(1, page.texts[own]),
            in_title=in_title,
            is_title=len(key) / len(page.title) if in_title else 0,
            main_heading=place.heading == 1,
            any_heading=place.heading > 0,
            minor_heading=page.rank(passage) == MINOR_RANK,
            link=place.link,
            aside=place.aside,
            hidden=place.hidden,
            position=at / (len(page.lines) + 1),
            from_heading=0.5 + (at - page.main_line) / (2 * abs(at - page.main_line) + 40),
            whole_line=len(nodes) >= len(line),
            many_lines=page.line_of.get(nodes[-1], at) != at,
            many_nodes=1 - 1 / len(nodes),
            size=len(text) / (len(text) + 40),
            digits=digits / len(start),
            has_number=digits > 0,
            opens_with_number=start[0].isdigit(),
            sentence=text[-1] in ".!?。！？",
            colon=text[-1] in ":：",
            fixed_label=self.spread(label),
            colon_label=label.endswith((":", "：")),
        )


@lru_cache(maxsize=2**13)
def _is_aside(names: str) -> bool:
    return not vocabulary("wrappers")["aside"].words.isdisjoint(_CLASS_PARTS.split(names.lower()))
