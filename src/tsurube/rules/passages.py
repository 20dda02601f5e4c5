"""A page as passages of text: whole elements, lines and text nodes, with what stands before."""

from functools import cached_property, lru_cache
from itertools import islice

from tsurube.html import BLOCKS, Element, Text, Tree, fold, squeeze
from tsurube.html.layout import placed_lines
from tsurube.patterns import pattern
from tsurube.rules.elements import Passage as Passage
from tsurube.rules.elements import all_lines, joined, only_text, own_lines, unread_in
from tsurube.rules.labels import word_before
from tsurube.rules.rule import Take
from tsurube.rules.selectors import within
from tsurube.words import bare

# Longer than this, a text is prose and names nothing.
MAX_HEADING = 80
RANKS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
MINOR_RANK = 7
_BOLD = frozenset(("b", "strong", "u", "th", "dt", "caption", "legend", "summary"))
_BRACKETS = dict(zip("【＜<[《〈［〔〖≪", "】＞>]》〉］〕〗≫", strict=True))
_BULLETS = "▢☐□•·・●○◦▪■◆►✓✔:： "
_LETTER = pattern(r"[^\W_]")


@lru_cache(maxsize=2**12)
def letters(text: str) -> str:
    """A text's letters and digits, folded: what is left when punctuation makes no difference."""
    return bare(text)


class Page:
    """A tree with its passages, each read at most once, and only when asked for."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._elements: dict[str, list[Element]] = {}
        self._selected: dict[tuple[str, Take, str], list[Passage]] = {}
        self._passages: dict[tuple[Element, Take, str], list[Passage]] = {}
        self._before: dict[Text, Text | None] = {}
        self._ranks: dict[Passage, int] = {}

    def elements(self, selector: str) -> list[Element]:
        """The elements that match a selector."""
        if selector not in self._elements:
            self._elements[selector] = self.tree.document.select(selector)
        return self._elements[selector]

    def select(self, selector: str, take: Take, without: str = "") -> list[Passage]:
        """The passages of the elements that match, but not a marked part of one once more."""
        found = self._selected.get((selector, take, without))
        if found is None:
            found = self._selected[selector, take, without] = []
            for element in self.elements(selector):
                own = self.passages(element, take, without)
                is_part = own and found and own[0].nodes[0] in found[-1].nodes
                if not is_part or element.tag in BLOCKS:
                    found += own
        return found

    def passages(self, element: Element, take: Take, without: str = "") -> list[Passage]:
        """An element's whole text, its own lines or its own text nodes, less some parts."""
        found = self._passages.get((element, take, without))
        if found is None:
            found = self._passages[element, take, without] = self._read(element, take, without)
        return found

    def _read(self, element: Element, take: Take, without: str) -> list[Passage]:
        children = element.children
        if len(children) == 1 and type(children[0]) is Text:
            return _alone(children[0], element)
        unread = self.unread(element)
        if without:
            unread = unread.union(element.select(within(without)))
        if take == "text":
            if only := only_text(element, unread):
                return _alone(only, element)
            lines = all_lines(element, unread)
            nodes = lines[0].nodes if len(lines) == 1 else [n for one in lines for n in one.nodes]
            return [passage] if (passage := _passage(joined(lines), nodes, element)) else []
        lines = own_lines(element, unread, by_node=take == "nodes")
        own = [_passage(line.text, line.nodes, element) for line in lines if line.is_own]
        return list(filter(None, own))

    def unread(self, element: Element) -> set[Element]:
        """At least those elements in one whose text is part of no value."""
        return unread_in(element)

    def attributes(self, selector: str, name: str) -> list[Passage]:
        """An attribute of each element that matches. An address is made absolute."""
        found = []
        for element in self.tree.document.select(selector):
            value = squeeze(element.attr(name) or "")
            if value and name in ("href", "src"):
                value = self.tree.link(value) or value
            if value:
                # It stands where the element's text does, so that a label can point to it.
                own = self.passages(element, "text")
                found.append(Passage(value, own[0].nodes if own else [Text(value)], element))
        return found

    @cached_property
    def lines(self) -> list[Passage]:
        """Every line in reading order, those in hidden blocks (such as closed tabs) included."""
        lines = placed_lines(self.tree.body, hidden_blocks=True)
        return [found for one in lines if (found := _passage(one.text, one.nodes, one.block))]

    @cached_property
    def line_of(self) -> dict[Text, int]:
        """The number of the line in which each text node stands."""
        return {node: at for at, line in enumerate(self.lines) for node in line.nodes}

    def line(self, passage: Passage) -> int:
        """The number of the line in which a passage starts."""
        return self.line_of.get(passage.nodes[0], 0)

    @cached_property
    def outline(self) -> list[tuple[int, str]]:
        """Each line's rank as a heading, and its folded text if it is short enough for one."""
        return [
            (self.rank(line), fold(line.text)) if len(line.text) <= MAX_HEADING else (0, "")
            for line in self.lines
        ]

    def before(self, node: Text) -> Text | None:
        """The nearest earlier text node that is more than punctuation."""
        if node not in self._before:
            self._before[node], _ = word_before(node)
        return self._before[node]

    def rank(self, passage: Passage) -> int:
        """1 to 6 for those headings, 7 for a text that is set like one, and 0 for any other."""
        rank = self._ranks.get(passage)
        if rank is None:
            rank = self._ranks[passage] = _rank(passage)
        return rank


def _rank(passage: Passage) -> int:
    text = passage.text
    if len(text) > MAX_HEADING:
        return 0
    bold = True
    for node in passage.nodes:
        tags = [above.tag for above in islice(node.ancestors, 3) if type(above) is Element]
        for tag in tags:
            if tag in RANKS:
                return RANKS[tag]
        if _BOLD.isdisjoint(tags):
            bold = False
            break
    return MINOR_RANK if bold or text[-1] in ":：" or is_bracketed(text) else 0


def is_bracketed(text: str) -> bool:
    """Whether a whole text stands in the brackets of a heading, as 【A】 does."""
    return _BRACKETS.get(text[0]) == text[-1]


def _alone(node: Text, element: Element) -> list[Passage]:
    passage = _passage(squeeze(node.data), [node], element)
    return [passage] if passage else []


def _passage(text: str, nodes: list[Text], element: Element) -> Passage | None:
    """A text without its bullet, if it is more than punctuation."""
    text = text.lstrip(_BULLETS)
    if text[:2] in ("- ", "* ", "– ", "— "):
        text = text[2:]
    return Passage(text, nodes, element) if nodes and _LETTER.search(text) else None
