"""What touches each field, and which fields share a line."""

from collections.abc import Iterator

from tsurube.forms.labels.flow import BLOCK, BREAK, CELL, FAR, Flow, Item, common_group
from tsurube.forms.labels.phrases import Phrases

# Fields in separate blocks count as one line if no more than a date range shares their wrapper.
_MAX_ROW_FIELDS = 8
_MAX_BETWEEN = 4


def surroundings(flow: Flow, phrases: Phrases) -> Iterator[tuple[Item, str, str, int]]:
    """Each field's item, with the text before it, the text after it and the number of its line."""
    items, line = flow.items, 0
    previous: Item | None = None
    for item in items:
        if not item.is_field:
            continue
        line += previous is None or not _one_line(items, previous, item, phrases)
        before = items[item.index - 1].text if item.index and item.gap < FAR else ""
        after = ""
        if item.index + 1 < len(items) and (run := items[item.index + 1]).text:
            near = run.gap <= CELL or common_group(item, run).fields == 1
            after = run.text if near or (run.gap <= BLOCK and not phrases.of(run)) else ""
        yield item, before[-80:], after[:80], line
        previous = item


def _one_line(items: list[Item], first: Item, second: Item, phrases: Phrases) -> bool:
    if second.index - first.index > _MAX_BETWEEN:
        return False
    path = items[first.index + 1 : second.index + 1]
    gaps = {item.gap for item in path}
    if max(gaps) <= CELL:
        return True
    # Style sheets set blocks side by side; with no name between them, they probably are.
    if max(gaps) > BLOCK or any(phrases.of(item) for item in path):
        return False
    glued = len(path) > 1
    return (glued or BREAK not in gaps) and common_group(first, second).fields <= _MAX_ROW_FIELDS
