"""The text beside each radio button and checkbox."""

import re

from tsurube.forms.labels.flow import BLOCK, BREAK, CELL, Flow, Item, common_group
from tsurube.forms.labels.wording import tidy


def find_terms(flow: Flow, items: list[Item]) -> list[Item | None]:
    """The run for each box of one group. All are on one side: after it, unless only before fits."""
    after = [_beside(flow, item, 1) for item in items]
    before = [_beside(flow, item, -1) for item in items]
    if len(items) == 1:
        ahead, behind = _closeness(flow, items[0], after[0]), _closeness(flow, items[0], before[0])
        colon = after[0] is not None and after[0].text.endswith((":", "："))
        return before if before[0] and (behind > ahead or colon) else after
    return before if before.count(None) < after.count(None) else after


def term_text(run: Item, followed: bool) -> str:
    """A term without the label of a field that follows it in the same run."""
    if followed and run.text.endswith((":", "：")):
        first = next(piece.text for piece in run.pieces if piece.text.strip()).strip()
        return " ".join(re.split(r"[\xa0\u3000\n]", first)[0].split()).rstrip(":：")
    return run.text.strip(" :：|/,、") if len(run.text) < 8 else tidy(run.text) or run.text


def _beside(flow: Flow, item: Item, step: int) -> Item | None:
    at = item.index + step
    if not 0 <= at < len(flow.items) or flow.items[at].control:
        return None
    run = flow.items[at]
    return run if _closeness(flow, item, run) and any(map(str.isalnum, run.text)) else None


def _closeness(flow: Flow, item: Item, run: Item | None) -> int:
    """0 for a run that cannot be the box's term; more, the more surely it is."""
    if run is None:
        return 0
    gap = flow.items[max(item.index, run.index)].gap
    alone = common_group(item, run).fields == 1
    if gap > (BLOCK if alone else CELL) or (gap == BREAK and not alone):
        return 0
    return 1 + 2 * alone + (gap < CELL)
