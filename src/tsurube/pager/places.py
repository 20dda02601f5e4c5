"""Where a control stands: in a pager, in a widget of another kind, in a record or after them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import inf

from tsurube.html import Element, Node, Text, Tree
from tsurube.html.markup import Regions, own_regions
from tsurube.patterns import pattern

_PAGER = pattern(r"pag(?:er|ing|in|e.?(?:nav|num|link|list|bar|s\b))|nav.?links|pagn")
# Things that have a "next" of their own. `Regions` knows the carousels that call themselves so.
_STEPPER = pattern(
    r"\bowl-|gallery.?(?:nav|next)|calendar|datepicker|\brating|bx-|flex-(?:next|direction)"
)
_WIZARD = pattern(
    r"wizard|(?<![a-z])(?:steps?|tour)(?![a-z])|check.?out|survey|quiz|tutorial|onboard"
)
_UNFOLDS = "[aria-expanded], [aria-haspopup], [data-toggle], [data-bs-toggle]"
_BESIDE_THE_LIST = frozenset(("side", "facets", "extras", "dialog", "comments", "cart"))
# A widget's name is on the control or just around it; further up, it names the page's layout.
_NAMING_LEVELS = 4
# Between a list and its pager there may be a count, a row of numbers and a menu of page sizes.
_REACH_LETTERS, _REACH_NODES = 150, 200


class Places:
    """`records` has each record's top elements. Nothing is known of them if it is empty."""

    def __init__(self, tree: Tree, records: Sequence[Sequence[Element]]) -> None:
        self._tree, self._records = tree, records

    def signs(self, element: Element) -> Iterator[str]:
        around = [
            e for e in (element, *islice(element.ancestors, _NAMING_LEVELS)) if type(e) is Element
        ]
        around = [e for e in around if e.tag not in ("body", "html")]
        names = " ".join(map(_names, around)).lower()
        if _PAGER.search(names):
            yield "in a pager"
        if _STEPPER.search(names) or any("carousel" in own_regions(e) for e in around):
            yield "in a carousel or calendar"
        if _WIZARD.search(f"{names} {(element.attr('href') or '').partition('?')[0].lower()}"):
            yield "in a wizard"
        if element.matches(_UNFOLDS):
            yield "unfolds something"
        if element.closest("h1, h2, h3, h4"):
            yield "in a heading"
        if self._records:
            yield from self._among_records(element)

    def is_beside_the_list(self, element: Element) -> bool:
        """Whether an element is among filters, suggestions or the like, and the records are not."""
        own = self._regions.around(element) & _BESIDE_THE_LIST
        return bool(own - self._regions.around(self._records[0][0]) if self._records else own)

    def shares_a_form(self, element: Element) -> bool:
        """Whether an element's form holds the records too."""
        form = element.closest("form")
        return bool(form and self._records and self._records[0][0].closest("form") == form)

    def _among_records(self, element: Element) -> Iterator[str]:
        record = next(filter(self._tops.__contains__, (element, *element.ancestors)), None)
        if record is None:
            if element in self._after:
                yield "after the records"
            elif self._may_be_before(element) and element in self._before:
                yield "before the records"
        elif record in self._records[-1]:
            yield "in the last record"
        else:
            yield "in a record"

    def _may_be_before(self, element: Element) -> bool:
        return (element.source_line or 0) <= (self._records[0][0].source_line or inf)

    @cached_property
    def _regions(self) -> Regions:
        return Regions(self._tree.body)

    @cached_property
    def _tops(self) -> set[Element]:
        return {element for record in self._records for element in record}

    @cached_property
    def _before(self) -> set[Element]:
        return _within_reach(self._records[0][0].preceding)

    @cached_property
    def _after(self) -> set[Element]:
        return _within_reach(self._records[-1][-1].following)


def _within_reach(nodes: Iterator[Node]) -> set[Element]:
    """The elements that come before much is said."""
    found, letters = set(), 0
    for node in islice(nodes, _REACH_NODES):
        if type(node) is Element:
            found.add(node)
        elif type(node) is Text and (shown := node.data.strip()) and not _is_unread(node):
            letters += sum(map(str.isalpha, shown[: 4 * _REACH_LETTERS]))
            if letters > _REACH_LETTERS:
                break
    return found


def _names(element: Element) -> str:
    return " ".join(filter(None, map(element.attr, ("class", "id", "aria-label"))))


def _is_unread(node: Text) -> bool:
    return type(node.parent) is Element and node.parent.tag in ("script", "style", "option")
