"""Which side of its fields a form writes on, and whether each field has a text to itself.

In `Owner: [   ] Last  [   ] First`, "Last" alone could be a hint. It is a label because the next
box has a text in the same place and nothing else to be called by. Signs like that tell a field's
own label from a heading that it shares, and from a remark.
"""

from itertools import pairwise

from tsurube.forms.controls import CHECK_TYPES
from tsurube.forms.labels.flow import CELL, FAR, INLINE, Flow, Item, common_group
from tsurube.forms.labels.phrases import can_name, is_remark, phrases

# Between a field and its text there may stand a unit or a mark, a calendar's icon and a button.
_MAX_APART = 3


class Sides:
    def __init__(self, flow: Flow) -> None:
        self._items = flow.items
        boxes = [item for item in flow.items if item.is_field and not _is_check(item)]
        self._neighbours: dict[Item, list[Item]] = {box: [] for box in boxes}
        for first, second in pairwise(boxes):
            self._neighbours[first].append(second)
            self._neighbours[second].append(first)
        self._known: dict[Item, tuple[Item | None, Item | None, str]] = {}

    def signs(self, field: Item, run: Item) -> list[str]:
        """How a candidate stands to the texts on either side of the field and of its neighbours."""
        before, after, pattern = self._around(field)
        role = {after: "after", before: "before"}.get(run, "farther")
        found = [f"{role} in {pattern}"]
        for other in self._neighbours[field]:
            theirs = self._around(other)
            way = "next" if other.index > field.index else "last"
            is_close = _share_a_heading(self._items, field, other, theirs[0], before)
            grouped = ", grouped" if is_close else ""
            found.append(f"{role} in {pattern}, {way} in {theirs[2]}{grouped}")
            twin = {"before": theirs[0], "after": theirs[1]}.get(role)
            if twin and twin.text != run.text and _styles(twin) == _styles(run):
                found.append(f"{role} like the neighbour's{grouped}")
        return found

    def _around(self, field: Item) -> tuple[Item | None, Item | None, str]:
        """The names just before and after a field, and a word for how closely each is bound."""
        if field not in self._known:
            before, after = self._nearest(field, -1), self._nearest(field, 1)
            pattern = f"{self._bond(field, before)}/{self._bond(field, after)}"
            self._known[field] = before, after, pattern
        return self._known[field]

    def _nearest(self, field: Item, step: int) -> Item | None:
        for at in range(field.index + step, field.index + step * (_MAX_APART + 1), step):
            if not 0 <= at < len(self._items) or self._items[at].is_field:
                break
            run = self._items[at]
            if self._items[max(at, at - step)].gap == FAR:
                break
            if can_name(run) and not is_remark(run):
                # A text in another field's wrapper is that field's.
                return None if run.group.fields and not _holds(run, field) else run
        return None

    def _bond(self, field: Item, run: Item | None) -> str:
        if run is None:
            return "none"
        gap = self._items[max(field.index, run.index)].gap
        if gap == CELL:
            return "cell"
        if common_group(field, run).fields == 1:
            return "wrapped"
        return "inline" if gap == INLINE else "loose"


def _holds(run: Item, field: Item) -> bool:
    return run.group.start <= field.index < run.group.end


def _share_a_heading(
    items: list[Item], field: Item, other: Item, theirs: Item | None, ours: Item | None
) -> bool:
    """Whether no name stands between two fields, but for the one that the later has before it."""
    first, last = sorted((field.index, other.index))
    if last - first > 2 * _MAX_APART:
        return False
    own = theirs if other.index > field.index else ours
    between = [item for item in items[first + 1 : last] if can_name(item) and not is_remark(item)]
    return all(run is own or not _holds(run, items[last]) for run in between)


def _styles(run: Item) -> tuple[object, ...]:
    return run.gap, run.pieces[0].styles, "colon" in phrases(run)[0].traits


def _is_check(item: Item) -> bool:
    return item.control is not None and item.control.type in CHECK_TYPES
