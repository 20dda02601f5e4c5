"""What touches each field, and which fields share a line."""

from tsurube.forms.controls import SUBMIT_TYPES, Control
from tsurube.forms.labels.flow import BLOCK, BREAK, CELL, FAR, Flow, Item, common_group
from tsurube.forms.labels.label import Label
from tsurube.forms.labels.phrases import phrases

# Fields in separate blocks count as one line if no more than a date range shares their wrapper.
_MAX_ROW_FIELDS = 8
# Between two fields of a line stand at most a unit, a joiner and a label, and glue is short.
_MAX_BETWEEN, _MAX_GLUE, _MAX_TEXT = 4, 8, 80


def place_fields(flow: Flow, labels: dict[Control, Label]) -> set[Control]:
    """Set each label's `before`, `after` and `line`.

    Returns the fields that follow another on their line with no name between.
    """
    items, line = flow.items, 0
    previous: Item | None = None
    continuing = set()
    for control, item in flow.of.items():
        if not item.is_field:
            continue
        if previous is None or item.gap > BLOCK or not _one_line(items, previous, item):
            line += 1
        elif control in labels and not any(map(phrases, items[previous.index + 1 : item.index])):
            continuing.add(control)
        previous = item
        if (label := labels.get(control)) is None:
            continue
        label.line = line
        if item.index and item.gap < FAR:
            label.before = items[item.index - 1].text[-_MAX_TEXT:] or label.before
        run = items[min(item.index + 1, len(items) - 1)]
        # A text that opens the next field's cell is that field's.
        foreign = run.gap == CELL and run.group.fields and run.group.start > item.index
        if run.text and run.gap <= BLOCK and (run.gap <= CELL or _belongs(run, item)):
            label.after = "" if foreign and phrases(run) else run.text[:_MAX_TEXT]
    return continuing


def _belongs(run: Item, field: Item) -> bool:
    is_glue = len(run.text) <= _MAX_GLUE and not phrases(run)
    return is_glue or common_group(field, run).fields == 1


def _one_line(items: list[Item], first: Item, second: Item) -> bool:
    if second.index - first.index > _MAX_BETWEEN:
        return False
    path = items[first.index + 1 : second.index + 1]
    gaps = [item.gap for item in path]
    if max(gaps) <= CELL:
        return True
    # Style sheets set blocks side by side; with no name between them, they probably are.
    if max(gaps) > BLOCK or any(len(item.text) > _MAX_GLUE or phrases(item) for item in path):
        return False
    if any(item.control and item.control.type in SUBMIT_TYPES for item in path):
        return False
    shared = common_group(first, second)
    alone = all(item.group is shared or item.group.fields == 1 for item in (first, second))
    glued = len(path) > 1
    return (glued or (alone and BREAK not in gaps)) and shared.fields <= _MAX_ROW_FIELDS
