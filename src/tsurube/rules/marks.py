"""What a list's markup says of its texts: which are hidden, no values, or crossed out."""

from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import cast

from tsurube.html import Element, Node, text
from tsurube.html.layout import MAYBE_HIDDEN, is_hidden, is_surely_hidden
from tsurube.patterns import pattern
from tsurube.rules.elements import NO_VALUE, is_no_value
from tsurube.rules.kinds import extracted
from tsurube.rules.rule import OLD_PRICE, PRICE
from tsurube.values import Money, parse_value
from tsurube.words import name_words, vocabulary

# Beside an amount that is one of these, the "regular" price is the one to pay.
_EXTRAS = ("saving", "shipping", "instalment", "unit price")
STRUCK = "del, s, strike, [style*=line-through], [class*=line-through]"
_BETWEEN_SELECTORS = pattern(r", (?![^()]*\))")
_CLASS_NAME = pattern(r"(?:\.|\[class\*=)([\w-]+)\]?$")


class Marks:
    """Each set is found by one query for the whole list, and has all that is in its elements."""

    def __init__(self, around: Sequence[Node], records: Collection[Element]) -> None:
        """The records stand in the nodes `around`, and count as shown whatever hides them."""
        self._around = around
        names = (cast("list[str]", node.xpath(".//@class")) for node in around)
        self._classes = " ".join(set[str]().union(*names)).lower()
        tops = set(filter(is_hidden, self._select(MAYBE_HIDDEN)))
        self.surely_hidden = set(filter(is_surely_hidden, tops))
        """What more than a class hides. A record's whole text lacks only these."""
        self.hidden: set[Element] = set()
        """What the page hides inside the records."""
        shown = set(records) if tops else set()
        for top in tops:
            if shown.isdisjoint(inside := _with_contents([top])):
                self.hidden |= inside
        self.unread = self.hidden | _with_contents(filter(is_no_value, self._select(NO_VALUE)))
        """All that is hidden, and what is shown but is no value."""

    @cached_property
    def struck(self) -> set[Element]:
        """What is crossed out. Only prices ask."""
        return _with_contents(self._select(STRUCK))

    def _select(self, selectors: str) -> list[Element]:
        """The matches in the list. Each selector costs a pass, so those of absent classes go."""
        possible = ", ".join([one for one, name in _by_class(selectors) if name in self._classes])
        return [one for node in self._around for one in node.select(possible)] if possible else []

    def strike_former_price(self, elements: list[Element]) -> None:
        """Count as crossed out the higher of two amounts, if its class calls it the former price.

        A style sheet crosses out the first of `<i class=was>$99</i> $8`.
        """
        classed = [*elements, *(one for top in elements for one in top.select("[class]"))]
        former = [one for one in classed if _class_role(one.attr("class") or "") == OLD_PRICE]
        if not former or any(_class_role(one.attr("class") or "") in _EXTRAS for one in classed):
            return
        amounts = _amounts(" ".join([text(one, self.struck | self.unread) for one in elements]))
        if len(amounts) == 2 and amounts[0] != amounts[1]:
            higher = [one for one in former if _amounts(text(one)) == [max(amounts)]]
            self.struck |= _with_contents(higher)


@cache
def _by_class(selectors: str) -> list[tuple[str, str]]:
    """Each selector of a list, with the class or part of one that it ends in, if any."""
    named = [(one, _CLASS_NAME.search(one)) for one in _BETWEEN_SELECTORS.split(selectors)]
    return [(one, name[1].lower() if name else "") for one, name in named]


@lru_cache(256)
def _class_role(classes: str) -> str | None:
    """What an amount with some classes is, if not the price itself."""
    words, known = name_words(classes), vocabulary("values")
    if any(word.startswith(("strike", "crossed")) for word in words):
        return OLD_PRICE
    roles = (*_EXTRAS, OLD_PRICE)
    return next((r for r in roles if not known[f"{r} class"].words.isdisjoint(words)), None)


def _amounts(shown: str) -> list[Decimal]:
    values = (parse_value(written, PRICE) for written in extracted("money", shown))
    return [value.amount for value in values if isinstance(value, Money)]


def _with_contents(elements: Iterable[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        if element not in found:
            found.update(element.select("*"), (element,))
    return found
