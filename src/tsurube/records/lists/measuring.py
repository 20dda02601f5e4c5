"""Make a box of every visible element, in one pass that also collects the page's lines.

`html.layout` decides what is visible, what ends a line and where a word ends, and a test holds
these lines to its own. The loop is not `layout`'s only because it leaves most of a big page unread:
it skips big menus, and `skimming` fills in the records that are built like earlier ones.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text
from tsurube.html.layout import hidden_in, hides, stand_apart
from tsurube.html.markup import ASIDE, HEADINGS, is_big_menu, may_be_a_menu, own_regions
from tsurube.records.lists import boxes
from tsurube.records.lists.boxes import Box
from tsurube.records.lists.skimming import MODELS, Skimmer, raw_chars

# The parser lets no NUL into text, so it can stand for the end of a line.
END = "\0"
_HELD = dict.fromkeys(HEADINGS, boxes.HEADING) | {"img": boxes.IMAGE, "button": boxes.CONTROL}
# Bits are reused past this many, which keeps a page of ever new classes linear.
_PAIR_BITS = [boxes.FIRST_PAIR << number for number in range(600)]
# Classes that differ between the records of one list.
_STATES = frozenset(
    """odd even first last alt active selected current clearfix clear oddrow evenrow altrow
    oddline evenline rowodd roweven row-odd row-even featured sticky""".split()  # noqa: SIM905
)
_CONTROLS = frozenset({"input", "select", "textarea"})
_NOT_MEASURED = UNSEEN | _CONTROLS | {"link", "meta", "source", "wbr"}
_KEPT_IF_EMPTY = frozenset({"a", "br", "hr", "td", "th", "dd"})
# A hidden block with more text than this for each link is no menu.
_CHARS_A_LINK = 24

# What is the same for all elements of one tag and class in one tag of parent: the tag, their bit
# and kind, the boxes of that kind, whether they are blocks, and whether they may be left out.
_Style = tuple[str, int, str, list[Box], bool, bool]


class Measures:
    """The boxes under a body, and its text."""

    def __init__(self, body: Element) -> None:
        self.root = Box(body, "body", "body", None, 0, 0, 0)
        self.of_kind: dict[str, list[Box]] = {"body": [self.root]}
        """Every box, by its kind and then in document order."""
        self.holders: list[tuple[float, Box]] = []
        """Each box of several kids, with its text beyond the biggest's. Links count at half."""
        self.parts: list[str] = []
        """The pieces of visible text, with `END` after each line."""
        self.line_boxes: list[Box] = []
        """The block that each line stands in. Skimmed records stand for one blank line."""
        self.opened: set[Element] = set()
        """Hidden elements that are measured all the same, since a script may reveal them."""
        self.classes: list[str] = []
        self._styles: dict[str, dict[object, _Style]] = defaultdict(dict)
        self._pairs: dict[tuple[str, str], int] = defaultdict(cycle(_PAIR_BITS).__next__)
        self._hidden = hidden_in(body, by_class=False)
        self._skimmer = Skimmer()
        self._measure(self.root, body.children, self.root, False)
        self.root.end = len(self.parts)

    def __del__(self) -> None:
        # The garbage collector doesn't see boxes, which saves it most of its work on a big page.
        for alike in self.of_kind.values():
            for box in alike:
                box.parent = None

    def _measure(self, box: Box, children: Sequence[Node], block: Box, in_a_line: bool) -> bool:  # noqa: C901
        """Fill in a box's totals, and say whether it leaves a line open.

        This runs for every element, so it makes few calls.
        """
        parts, line_boxes, styles = self.parts, self.line_boxes, self._styles[box.tag]
        hidden = self._hidden
        chars = shape = biggest = 0
        kids: list[Box] = []
        touched = None
        for child in children:
            if type(child) is Text:
                touched = None
                if size := len((data := child.data).strip()):
                    if not in_a_line:
                        in_a_line = True
                        line_boxes.append(block)
                    parts.append(data)
                    chars += size
                elif in_a_line:
                    parts.append(" ")
                continue
            if type(child) is not Element:
                continue
            tag = child.tag
            if tag in _NOT_MEASURED:
                if tag in _CONTROLS:
                    shape |= _control(child, tag)
                continue
            key = (tag, classes) if (classes := child.attr("class")) else tag
            style = styles.get(key) or styles.setdefault(key, self._style(box.tag, tag, classes))
            tag, bit, kind, alike, is_block, is_suspect = style
            if not (nodes := child.children) and tag not in _KEPT_IF_EMPTY:
                # An icon, a picture or a spacer needs no box.
                shape |= bit
                box.size += 1
                if is_block and in_a_line:
                    in_a_line, touched = False, None
                    parts.append(END)
                continue
            if (is_suspect or child in hidden) and self._is_left_out(child, tag, classes):
                continue
            if is_block:
                touched = None
                if in_a_line:
                    in_a_line = False
                    parts.append(END)
                kid = Box(child, tag, kind, box, bit, len(line_boxes), len(parts))
                alike.append(kid)
                if len(kids) >= MODELS and self._skimmer.fill_in(kid, kids):
                    self._place_skimmed(kid)
                else:
                    if self._measure(kid, nodes, kid, False):
                        parts.append(END)
                    kid.end = len(parts)
            else:
                if touched is not None and in_a_line and stand_apart(touched, child):
                    parts.append(" ")
                kid = Box(child, tag, kind, box, bit, len(line_boxes) - in_a_line, len(parts))
                alike.append(kid)
                if nodes:
                    in_a_line = self._measure(kid, nodes, block, in_a_line)
                    touched = child
                kid.end = len(parts)
                if tag == "a" and (href := child.attr("href")) is not None:
                    kid.links, kid.href = 1, href
                    kid.link_chars = kid.longest_link = kid.chars
            kids.append(kid)
            chars += (size := kid.chars)
            if size > biggest:
                biggest = size
            shape |= kid.shape | bit
            box.size += kid.size
            if kid.links:
                box.links += kid.links
                box.link_chars += kid.link_chars
                if kid.longest_link > box.longest_link:
                    box.longest_link = kid.longest_link
                if not box.href or box.href == "#":
                    box.href = kid.href
        box.chars, box.shape = chars, shape
        if kids:
            box.kids = kids
            if chars > biggest and len(kids) > 1:
                self.holders.append(((chars - biggest) * (1 - box.link_chars / chars / 2), box))
        return in_a_line

    def _place_skimmed(self, box: Box) -> None:
        """Skimmed records that follow each other share one place, which saves memory."""
        last = self.line_boxes[-1] if self.line_boxes else None
        if last and last.copied and last.parent is box.parent:
            box.line, box.start, box.end = last.line, last.start, last.end
        else:
            self.parts.append(END)
            self.line_boxes.append(box)
            box.end = len(self.parts)

    def _is_left_out(self, element: Element, tag: str, classes: str | None) -> bool:
        if element in self._hidden or (classes and hides(classes)):
            if not _may_hide_records(element):
                return True
            self.opened.add(element)
        return may_be_a_menu(tag, classes) and is_big_menu(element)

    def _style(self, parent_tag: str, tag: str, classes: str | None) -> _Style:
        bit, kind = _HELD.get(tag, 0) | self._pairs[parent_tag, tag], tag
        is_suspect = may_be_a_menu(tag, classes)
        if classes:
            self.classes.append(classes)
            is_suspect = is_suspect or hides(classes)
            for name in classes.split():
                if (stem := name.rstrip("0123456789")) and stem.lower() not in _STATES:
                    kind = f"{tag}.{stem}"
                    bit |= self._pairs[tag, kind]
                    break
        return tag, bit, kind, self.of_kind.setdefault(kind, []), tag in BLOCKS, is_suspect


def _may_hide_records(hidden: Element) -> bool:
    """Whether a hidden block goes on where a list left off, or holds a list of its own."""
    tag = hidden.tag
    if tag not in BLOCKS or not len(hidden) or hidden.attr("hidden") == "rendered":
        return False
    if hidden.closest("nav, header"):
        return False
    if tag in ("tr", "li", "tbody", "article", "dt", "dd"):
        return True
    regions = own_regions(hidden)
    if not ASIDE.isdisjoint(regions):
        return False
    if "results" in regions or "main" in regions:
        return True
    before = next((node for node in hidden.previous_siblings if type(node) is Element), None)
    if before is not None:
        like = (before.tag, (before.attr("class") or "").split()[:1])
        for element in (hidden, hidden.select_one("*") or hidden):
            named = (element.attr("class") or "").split()[:1] if like[1] else []
            if (element.tag, named) == like and element.select_one("a[href], li"):
                return True
    if hidden.select_one("tr + tr > td + td"):
        return True
    links = len(hidden.select("a[href]"))
    return links > 2 and raw_chars(hidden) > links * _CHARS_A_LINK


def _control(element: Element, tag: str) -> int:
    if tag != "input":
        return boxes.TEXT_BOX
    kind = (element.attr("type") or "text").lower()
    if kind in ("text", "search", "password", "email"):
        return boxes.TEXT_BOX
    return boxes.CONTROL if kind != "hidden" else 0
