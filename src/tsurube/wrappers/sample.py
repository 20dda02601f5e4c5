"""The pages of one template, with what can be told about a passage by comparing them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice
from math import log
from typing import NamedTuple

from tsurube.html import Element, Text, Tree, fold, is_hidden, squeeze
from tsurube.html.markup import ASIDE, Regions, kind_of
from tsurube.rules.elements import unread_in
from tsurube.rules.labels import opening_label
from tsurube.rules.passages import (
    MAX_HEADING,
    MINOR_RANK,
    RANKS,
    Page,
    Passage,
    letters,
)
from tsurube.wrappers.signatures import strings

_STRUCK = frozenset(("del", "s", "strike"))
_CONTROLS = frozenset(("button", "label", "option"))
_SUMMARIES = "meta[name=description i], meta[name=keywords i], meta[property^='og:']"
# Text on this share of the other pages is the template's own.
FIXED = 0.4
# More neighbours than this are the items of a list, not the parts of one.
_ROW_PARTS = 4
_CHARACTERS_SEARCHED = 30_000
_CELLS_COUNTED = 30


class Place(NamedTuple):
    """Where an element stands."""

    path: int
    """Equal for elements with the same tags above them."""
    kind: int
    """Equal for those that also have the same classes above them, and stand in the same column."""
    hidden: bool
    link: bool
    control: bool
    heading: int


class Setting(NamedTuple):
    """What is known of a passage whatever the attribute. Every number runs from 0 to 1."""

    constant: float
    """The share of the other pages that have its main text too."""
    partly_constant: float
    """The share of its characters that are the template's own, as a label taken with it is."""
    repeated: float
    mentions: float
    in_summary: float
    in_title: float
    is_title: float
    main_heading: float
    any_heading: float
    minor_heading: float
    link: float
    links: float
    control: float
    aside: float
    extras: float
    """It stands among related items, comments or advertisements."""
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
    repeated_label: float
    """Its label comes several times on the page, as in a list of other items."""
    captioned: float


class _Texts(dict[Text, str]):
    """Each text node's text, with its spaces squeezed."""

    def __missing__(self, node: Text) -> str:
        return squeeze(node.data)


class SamplePage(Page):
    """A page that is being learned from."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        title = tree.document.select_one("title")
        self.title = letters(title.text) if title else ""
        self.nodes = [node for line in self.lines for node in line.nodes]
        self.text_of = _Texts({node: squeeze(node.data) for node in self.nodes})
        self.texts = Counter(self.text_of.values())
        self.regions = Regions(tree.body)
        self._unread = unread_in(tree.body)
        self._captions: dict[Element, str] = {}
        self._places: dict[Element, Place] = {}
        self._columns: dict[Element, Hashable] = {}

    def unread(self, element: Element) -> set[Element]:
        """Learning reads so many elements that one query of the whole page is cheaper."""
        return self._unread

    def place(self, element: Element) -> Place:
        """Where an element stands."""
        place = self._places.get(element)
        if place is None:
            parent, tag = element.parent, element.tag
            top = Place(0, 0, False, False, False, 0)
            above = self.place(parent) if type(parent) is Element else top
            cell = _elements_before(element) if tag == "td" else 0
            # The classes of the body often tell the page's own category.
            kind = kind_of(tag, element.attr("class")) if above is not top and tag != "body" else ""
            place = self._places[element] = Place(
                hash((above.path, tag)),
                hash((above.kind, kind, cell)),
                above.hidden or tag in _STRUCK or is_hidden(element),
                above.link or tag == "a",
                above.control or tag in _CONTROLS,
                RANKS.get(tag, above.heading),
            )
        return place

    def place_of(self, node: Text) -> Place:
        """Where a text node stands."""
        return self.place(self.holder(node))

    def holder(self, node: Text) -> Element:
        """The element that a text node stands in."""
        parent = node.parent
        return parent if type(parent) is Element else self.tree.body

    def caption(self, element: Element) -> str:
        """The heading of the row, term or table column that an element is in."""
        cell = element.closest("td, dd")
        if cell is None:
            return ""
        if cell not in self._captions:
            heading = _heading_of(cell)
            text = squeeze(heading.text) if heading else ""
            self._captions[cell] = text if len(text) <= MAX_HEADING else ""
        return self._captions[cell]

    @cached_property
    def summary(self) -> str:
        """The letters of what the page tells search engines about itself."""
        metas = self.tree.document.select(_SUMMARIES)
        return letters(" ".join(meta.attr("content") or "" for meta in metas))

    @cached_property
    def wording(self) -> str:
        """The start of the page's text, in which a value's mentions are counted."""
        return " ".join(self.texts.elements())[:_CHARACTERS_SEARCHED]

    @cached_property
    def worded(self) -> dict[Text, int]:
        """The number in `labelled_nodes` of each text node that is more than punctuation."""
        return {node: at for at, (_, _, node, _) in enumerate(self.labelled_nodes)}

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
        text = self.text_of[before] if before else ""
        return text if len(text) <= MAX_HEADING else ""

    @cached_property
    def labelled_nodes(self) -> list[tuple[str, bool, Text, str]]:
        """For each text node: its label, whether that is inside it, the node, and the rest."""
        found, label = [], ""
        for node, text in self.text_of.items():
            if any(map(str.isalnum, text)):
                if inner := opening_label(text):
                    label, text = inner, text[len(inner) :].strip()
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
        self._kin: dict[SamplePage, Counter[int]] = {}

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
        pages = self._spread.get(text, 0)
        return (pages - 1) / self._others if pages > 1 else 0.0

    def is_fixed(self, page: SamplePage, node: Text) -> bool:
        """Whether a text node is the template's own, such as a label."""
        return self.spread(page.text_of[node]) > FIXED

    def kin(self, page: SamplePage, node: Text) -> int:
        """How many of a page's own texts stand in just the same markup as this one."""
        if page not in self._kin:
            own = (node for node in page.worded if not self.is_fixed(page, node))
            self._kin[page] = Counter(page.place_of(node).kind for node in own)
        return max(1, self._kin[page][page.place_of(node).kind])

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
        longest = main_node(passage)
        own = page.text_of[longest]
        place, at, key = page.place_of(longest), page.line(passage), letters(text)
        line = page.lines[at].nodes if page.lines else nodes
        label = page.label(passage)
        in_title = len(key) > 2 and key in page.title
        start = fold(text[:MAX_HEADING])
        digits = sum(map(str.isdigit, start))
        some = [page.text_of[node] for node in nodes[:8]]
        fixed = sum([len(one) * self.spread(one) for one in some]) / max(1, sum(map(len, some)))
        links = {node.closest("a") for node in nodes[:8]} - {None} if len(nodes) > 1 else ()
        regions = page.regions.around(page.holder(longest))
        mentions = page.wording.count(own) if 3 < len(own) < MAX_HEADING else page.texts[own]
        return Setting(
            constant=self.spread(own),
            partly_constant=max(0.0, fixed - self.spread(own)),
            mentions=min(1.0, log(max(1, mentions)) / 3),
            in_summary=len(key) > 2 and key[:MAX_HEADING] in page.summary,
            links=len(links) > 1,
            control=place.control,
            extras=not regions.isdisjoint(("extras", "comments", "carousel")),
            repeated_label=1 - 1 / max(1, page.texts[label]),
            captioned=self.spread(page.caption(passage.element)),
            repeated=1 - 1 / max(1, page.texts[own]),
            in_title=in_title,
            is_title=len(key) / len(page.title) if in_title else 0,
            main_heading=place.heading == 1,
            any_heading=place.heading > 0,
            minor_heading=page.rank(passage) == MINOR_RANK,
            link=place.link,
            aside=not ASIDE.isdisjoint(regions),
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


def main_node(passage: Passage) -> Text:
    """The text node that stands for a passage: its longest."""
    if len(passage.nodes) == 1:
        return passage.nodes[0]
    return max(islice(passage.nodes, 20), key=lambda node: len(node.data.strip()))


def _elements_before(element: Element) -> int:
    return sum([type(e) is Element for e in islice(element.previous_siblings, 2 * _CELLS_COUNTED)])


def _heading_of(cell: Element) -> Element | None:
    """The term before a `dd`. For a `td`, the heading before it, or else the one above it."""
    before = [e for e in islice(cell.previous_siblings, _CELLS_COUNTED) if type(e) is Element]
    if cell.tag == "dd":
        return next((other for other in before if other.tag == "dt"), None)
    if before and before[0].tag == "th":
        return before[0]
    table = cell.closest("table")
    top = table.select_one("tr") if table else None
    headings = [e for e in top.children if type(e) is Element] if top else []
    if len(headings) > len(before) and all(other.tag == "th" for other in headings):
        return headings[len(before)]
    return before[0] if len(before) == 1 else None
