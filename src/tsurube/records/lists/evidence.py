"""What is known of a page apart from its lists: the query, its statements, the page before it."""

from collections.abc import Hashable
from functools import cached_property

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.records.listing import Hints
from tsurube.records.lists.boxes import Box, Signs, has_a_twin
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.totals import Statements

_SEARCH_BOXES = "input[value]:is([type=search], [type=text], :not([type]))"
_KNOWN_VALUES = 200
_LONGEST_TITLE = 250
_TO_A_PAGE = pattern(r"(?i)(?:page?|offset|start|[?&]p)[=/_-]?\d")
_PAGER = pattern(r"(?i)pag(?:in|er|e.?nav|e.?num)|load.?more")


class Evidence:
    """The facts that every reading is held against."""

    def __init__(self, outline: Outline, hints: Hints) -> None:
        self.outline = outline
        self.hints = hints
        boxes = outline.tree.document.select(_SEARCH_BOXES)
        # A box that a script clears holds a prompt, not a query.
        self.echoed = [
            fold(box.attr("value") or "")
            for box in boxes
            if box.attr("onfocus") is None and box.attr("onclick") is None
        ]
        """What the page's search boxes hold, which on a result page is mostly the query."""
        query = hints.query or tuple(self.echoed[:3])
        self.terms = Hints(query).terms
        self.is_typed = bool(hints.query and self.terms)
        """Whether the terms are known to be the query, and not only found in a box."""
        self.is_search = bool(hints.query or hints.before)
        self.said = Statements(outline, query, hints.terms)
        values = (fold(value) for fields in hints.known for value in fields.values())
        self.templates: dict[Hashable, tuple[Signs, list[str], list[str]]] = {}
        """What has been worked out about the records of each template, for `list_signs`."""
        self.known = list(dict.fromkeys(v for v in values if len(v) > 5))[:_KNOWN_VALUES]

    def shows_query(self, folded: str) -> bool:
        return any(map(folded.__contains__, self.terms))

    def was_shown_before(self, text: str) -> bool:
        """Whether the form's page had this text too."""
        return "".join(text.split()) in self._text_before

    @cached_property
    def in_tab(self) -> str:
        """The document's title, folded."""
        title = self.outline.tree.document.select_one("head > title")
        return fold(title.text) if title else ""

    @cached_property
    def heading(self) -> Box | None:
        """The heading that names the page: not the site's name, which the form's page had too."""
        outline, in_tab = self.outline, self.in_tab
        best, most = None, 0.0
        for box in outline.of_tag("h1", "h2", "h3")[:8]:
            if 0 < box.chars < _LONGEST_TITLE and not self._leads_elsewhere(box):
                shown = outline.text(box)
                folded = fold(shown)
                merit = 1 / int(box.tag[1]) + (folded in in_tab) + 0.5 * in_tab.startswith(folded)
                merit += 2 * self.shows_query(folded) - 1.5 * self.was_shown_before(shown)
                if merit > most and not _heads_a_part(box):
                    best, most = box, merit
        return best

    @cached_property
    def pagers(self) -> list[Box]:
        """Boxes that may be a pager or a part of one. The pager's own package is the judge."""
        found: list[Box] = []
        for kind, alike in self.outline.of_kind.items():
            if ("ag" in kind or "ore" in kind) and _PAGER.search(kind):
                found += [box for box in alike if box.chars < 200]
            elif kind == "a" or kind.startswith("a."):
                short = [box for box in alike if 0 < box.chars < 3]
                found += [box for box in short if _TO_A_PAGE.search(box.href or "")]
        return found

    def _leads_elsewhere(self, heading: Box) -> bool:
        """A linked heading is a logo or a result's title, unless it is the page's permalink."""
        tree, link = self.outline.tree, heading.element.closest("a[href]")
        if not link and heading.link_chars * 2 < heading.chars:
            return False
        return tree.link(link.attr("href") if link else heading.href) not in (None, tree.url)

    @cached_property
    def _text_before(self) -> str:
        before = self.hints.before
        return "".join(before.body.text.split()) if before else ""


def _heads_a_part(heading: Box) -> bool:
    """Whether a heading is that of a menu, or of one among like things."""
    if heading.element.closest("nav, aside"):
        return True
    return heading.tag != "h1" and any(map(has_a_twin, heading.ancestors()[:2]))
