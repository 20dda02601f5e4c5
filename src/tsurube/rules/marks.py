"""What a list's markup says of its texts: which are hidden, no values, or crossed out."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from tsurube.html import Element, Node
from tsurube.html.layout import hidden_in, is_surely_hidden
from tsurube.rules.elements import no_values_in

STRUCK = "del, s, strike, [style*=line-through], [class*=line-through]"


class Marks:
    """Each set is found by one query for the whole list, and has all that is in its elements."""

    def __init__(self, around: Sequence[Node], records: Collection[Element]) -> None:
        """The records stand in the nodes `around`, and count as shown whatever hides them."""
        self._around = around
        tops = {top for node in around for top in hidden_in(node)}
        self.surely_hidden = set(filter(is_surely_hidden, tops))
        """What more than a class hides. A record's whole text lacks only these."""
        self.hidden: set[Element] = set()
        """What the page hides inside the records."""
        shown = set(records) if tops else set()
        for top in tops:
            if shown.isdisjoint(inside := _with_contents([top])):
                self.hidden |= inside
        no_values = (element for node in around for element in no_values_in(node))
        self.unread = self.hidden | _with_contents(no_values)
        """All that is hidden, and what is shown but is no value."""

    @cached_property
    def struck(self) -> set[Element]:
        """What is crossed out. Only prices ask."""
        return _with_contents(one for node in self._around for one in node.select(STRUCK))


def _with_contents(elements: Iterable[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        if element not in found:
            found.update(element.select("*"), (element,))
    return found
