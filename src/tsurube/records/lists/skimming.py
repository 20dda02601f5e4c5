"""Fill in a record's box from an earlier sibling that is built like it, without a walk."""

from math import log

from tsurube.html import Element
from tsurube.html.markup import LIST_TAGS
from tsurube.records.lists.boxes import TWINS, Box, holds_a_list, likeness

# This many like siblings are measured in full, which shows what recurs in each.
MODELS = 3
# Smaller records take less time to measure than to compare.
_SMALLEST = 4
# Among more siblings than this, even the smallest are skimmed, to save memory.
_LONG_LIST = 200
# Where the first siblings are twins, those whose numbers of elements are within about a sixth count
# as built alike. Other siblings may be the parts of a page's layout, and must agree exactly.
_STEPS = 6

_Build = tuple[int, int]


class Skimmer:
    """Remembers the models of one page."""

    def __init__(self) -> None:
        self._models: dict[tuple[Box | None, int], tuple[bool, dict[_Build, Box]]] = {}
        self._unseen_chars: dict[Box, int | None] = {}

    def fill_in(self, box: Box, earlier: list[Box]) -> bool:
        """Whether a box had a model among its earlier siblings, and now has its totals."""
        element, bit = box.element, box.bit
        if (known := self._models.get((box.parent, bit))) is None:
            alike = [kid for kid in earlier[-3 * MODELS :] if kid.bit == bit]
            if len(alike) < MODELS:
                return False
            twins = all(likeness(kid.shape, alike[-1].shape) > TWINS for kid in alike)
            models = {_build(kid.element, twins): kid for kid in alike if kid.size >= _SMALLEST}
            known = self._models[box.parent, bit] = twins, models
        twins, models = known
        if not models and len(earlier) < _LONG_LIST:
            return False
        model = models.setdefault(_build(element, twins), box)
        if model is box or (unseen := self._unseen(model)) is None:
            return False
        href = _first_link(element)
        if (href is None) != (model.href is None) or (chars := raw_chars(element) - unseen) <= 0:
            return False
        box.chars, box.link_chars = chars, chars * model.link_chars // model.chars
        box.kids, box.shape, box.size, box.links = model.kids, model.shape, model.size, model.links
        box.longest_link, box.href, box.copied = model.longest_link, href, True
        return True

    def _unseen(self, model: Box) -> int | None:
        """How much of a box's text is hidden. None if its kids may be records."""
        if model not in self._unseen_chars:
            unseen = raw_chars(model.element) - model.chars
            fit = unseen < model.chars and model.tag not in LIST_TAGS and not holds_a_list(model)
            self._unseen_chars[model] = unseen if fit else None
        return self._unseen_chars[model]


def raw_chars(element: Element) -> int:
    """The amount of text in an element, seen or not."""
    return sum(map(len, element.stripped_strings))


def _build(element: Element, roughly: bool) -> _Build:
    size = len(element.select("*"))
    return len(element), round(_STEPS * log(size + 1)) if roughly else size


def _first_link(element: Element) -> str | None:
    link = element.select_one("a[href]")
    if link and link.attr("href") == "#":
        link = element.select_one("a[href]:not([href='#'])") or link
    return link.attr("href") if link else None
