"""A list that a page gives twice: in two systems of units, or for wide and narrow screens.

A style sheet hides one of the two, and style sheets are not read. So the values must show it.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.rules import Field, conditions
from tsurube.rules.passages import Page

# Two items may come again by chance, in another part of one list. Three in one order seldom do.
_SHORTEST_LIST = 3
# Metric, imperial and cups, or the amounts for one, two and three batches.
_MOST_COPIES = 3
# Other units may reword an item, so only this share of them must be known again.
_MOST = 0.75
_WORD = pattern(r"[^\W\d_]+")
_AMOUNT_AND_UNIT = pattern(r"\d[\d.,/⁄ -]*[^\W\d_]*")


def values(page: Page, wrappers: Sequence[Field]) -> list[str]:
    """An attribute's values on a page. With `once`, a list that comes again is taken once."""
    found = conditions.values(page, wrappers)
    return first_copy(found) if any(wrapper.once for wrapper in wrappers) else found


def taken_once(pages: Sequence[Page], wrappers: list[Field]) -> list[Field]:
    """The wrappers, with `once` if some of the pages give their list twice."""
    found = [values(page, wrappers) for page in pages]
    wanted = list(map(first_copy, found))
    if wanted == found:
        return wrappers
    # On a wrapper with a heading `once` also leaves out later sections, so it is tried on each.
    for at, wrapper in enumerate(wrappers):
        for once in (replace(wrapper, once=True), replace(wrapper, once=True, after="", until="")):
            changed = [*wrappers[:at], once, *wrappers[at + 1 :]]
            if [values(page, changed) for page in pages] == wanted:
                return changed
    return wrappers


def first_copy(items: list[str]) -> list[str]:
    """A list without its copies, whether they follow it whole or item by item."""
    for copies in range(_MOST_COPIES, 1, -1):
        length, odd = divmod(len(items), copies)
        if odd or length < _SHORTEST_LIST:
            continue
        whole = [items[at * length : (at + 1) * length] for at in range(copies)]
        alternating = [items[at::copies] for at in range(copies)]
        for first, *others in (whole, alternating):
            # "Track 1" is like "Track 4", but no more than it is like "Track 2".
            if all(_agree(first, other) for other in others) and not _agree(first, first[1:]):
                return first
    return items


def _agree(one: list[str], other: list[str]) -> bool:
    """Whether two lists name the same things in the same order."""
    allowed = len(other) * (1 - _MOST)
    for own, others in zip(map(_named, one), map(_named, other), strict=False):
        allowed -= 2 * len(own & others) <= min(len(own), len(others)) > 0
        if allowed < 0:
            return False
    return True


def _named(item: str) -> set[str]:
    """An item's words, less its amounts and their units: "flour" for "200 g flour"."""
    folded = fold(item)
    return set(_WORD.findall(_AMOUNT_AND_UNIT.sub(" ", folded)) or _WORD.findall(folded) or [item])
