"""A page as passages of text: whole elements, lines and text nodes, with what stands before."""

import re
from functools import cached_property, lru_cache
from itertools import islice

import msgspec

from tsurube.html import BLOCKS, UNSEEN, Element, Text, Tree, fold, is_hidden, squeeze
from tsurube.wrappers.saved import Take

# Longer than this, a text is prose and names nothing.
MAX_HEADING = 80
# A label further back than this many nodes belongs to something else.
_LABEL_REACH = 40
RANKS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
MINOR_RANK = 7
_BOLD = frozenset(("b", "strong", "u", "th", "dt", "caption", "legend", "summary"))
_BRACKETS = dict(zip("【＜<[《〈［〔〖≪", "】＞>]》〉］〕〗≫", strict=True))
_BULLETS = "▢☐□•·・●○◦▪■◆►✓✔:： "
INNER_LABEL = re.compile(r"[^:：]{0,30}[^\W\d][^:：]{0,4}(?::(?!//)|：)(?=.)")
_NOT_LETTERS = re.compile(r"[\W_]+")
_LETTER = re.compile(r"[^\W_]")


class Passage(msgspec.Struct, frozen=True, eq=False):
    """A text, the text nodes that it is made of, and the element from which it was taken."""

    text: str
    nodes: list[Text]
    element: Element


@lru_cache(maxsize=2**12)
def letters(text: str) -> str:
    """A text's letters and digits, folded: what is left when punctuation makes no difference."""
    return _NOT_LETTERS.sub("", fold(text))


class Page:
    """A tree with its passages, each read at most once, and only when asked for."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._selected: dict[tuple[str, Take], list[Passage]] = {}
        self._passages: dict[tuple[Element, Take], list[Passage]] = {}
        self._before: dict[Text, Text | None] = {}
        self._ranks: dict[Passage, int] = {}

    def select(self, selector: str, take: Take) -> list[Passage]:
        """The passages of the elements that match, but not a marked part of one once more."""
        found = self._selected.get((selector, take))
        if found is None:
            found = self._selected[selector, take] = []
            for element in self.tree.document.select(selector):
                own = self.passages(element, take)
                is_part = own and found and own[0].nodes[0] in found[-1].nodes
                if not is_part or element.tag in BLOCKS:
                    found += own
        return found

    def passages(self, element: Element, take: Take) -> list[Passage]:
        """An element's whole text, its own lines or its own text nodes."""
        found = self._passages.get((element, take))
        if found is None:
            reader = _Reader(take)
            reader.read(element, element)
            reader.end_line(element)
            found = self._passages[element, take] = reader.passages
        return found

    @cached_property
    def lines(self) -> list[Passage]:
        """Every line in reading order, those in hidden blocks (such as closed tabs) included."""
        reader = _Reader("page")
        reader.read(self.tree.body, self.tree.body)
        reader.end_line(self.tree.body)
        return reader.passages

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
            self._before[node] = None
            for other in islice(node.preceding, _LABEL_REACH):
                if type(other) is Text and _LETTER.search(other.data):
                    parent = other.parent
                    if type(parent) is Element and parent.tag not in UNSEEN:
                        self._before[node] = other
                        break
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


class _Reader:
    def __init__(self, take: str) -> None:
        self.take = take
        self.passages: list[Passage] = []
        self._parts: list[str] = []
        self._nodes: list[Text] = []

    def read(self, element: Element, block: Element) -> None:
        take, parts = self.take, self._parts
        after_element = False
        for child in element.children:
            if type(child) is Text:
                parts.append(data := child.data)
                if not data.isspace():
                    self._nodes.append(child)
                after_element = False
            elif type(child) is not Element or (tag := child.tag) in UNSEEN:
                continue
            elif take == "nodes":
                self.end_line(block)
            elif tag not in BLOCKS:
                if not is_hidden(child):
                    # Style sheets set <span>2</span><span>eggs</span> apart.
                    if after_element and parts and parts[-1][-1:].isalnum():
                        parts.append(" " if child.text[:1].isalnum() else "")
                    self.read(child, block)
                    after_element = True
            elif take != "text":
                self.end_line(block)
                if take == "page":
                    self.read(child, child)
                    self.end_line(child)
            elif not is_hidden(child):
                parts.append(" ")
                self.read(child, block)
                parts.append(" ")

    def end_line(self, block: Element) -> None:
        if self._nodes:
            text = squeeze("".join(self._parts)).lstrip(_BULLETS)
            if text[:2] in ("- ", "* ", "– ", "— "):
                text = text[2:]
            if _LETTER.search(text):
                self.passages.append(Passage(text, self._nodes, block))
            self._nodes = []
        self._parts.clear()
