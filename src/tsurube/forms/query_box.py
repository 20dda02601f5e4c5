"""The free-text box that a bare query goes in."""

from tsurube.forms.fields import Field
from tsurube.forms.lexicon import NOTHING, meaning, meanings
from tsurube.html import is_hidden, is_shown

# Any one good sign is enough: the box's role, a word like "keyword", or being the only box.
_THRESHOLD = 2
_SPECIFIC = frozenset(("attribute", "quantity", "date", "year", "code"))
# What qualifies a box from behind, as 分以内, "km" and を除く do, is no longer than this.
_MAX_SUFFIX = 5


def main_box(fields: list[Field]) -> Field | None:
    """The best of the fields that hold a value of their own; None if a query suits none."""
    boxes = [f for f in fields if f.type in ("text", "search", "textarea") and not f.layout]
    # A box with no name is sent only by a script.
    boxes = [box for box in boxes if box.name] or boxes
    compared = {field.context.line for field in fields if field.context.operator}
    # `searchCriteria.reference` says nothing, if every box's name starts that way.
    named = [meanings(box.name) for box in boxes]
    common = frozenset.intersection(*named) - {"keyword"} if len(boxes) > 2 else NOTHING
    alone = len(boxes) == 1
    scores = {box: _score(box, common, alone, box.context.line in compared) for box in boxes}
    fit = [box for box in boxes if scores[box] >= _THRESHOLD]
    shown = [box for box in fit if is_shown(box.controls[0].element)]
    return max(shown or fit, key=scores.__getitem__, default=None)


def _score(box: Field, common: frozenset[str], alone: bool, compared: bool) -> float:
    said, named = meanings(box.label), meanings(box.name) - common
    after = box.context.after
    if "exclude" in said or (len(after) <= _MAX_SUFFIX and meanings(after) & {"unit", "exclude"}):
        return 0
    general = "keyword" in said | named or "search" in meaning(box.label) | named
    signs = (
        2.5 * (box.role == "search query")
        + 3 * general
        + 2 * (box.type == "search")
        + 2 * (box.context.picker is not None)
        + 2 * ("title" in said)
        + 2 * ("search" in said)
    )
    if alone:
        return signs + _THRESHOLD
    return (
        signs
        - 1.5 * bool(said & _SPECIFIC and not general)
        # One of several columns with an operator each may match only whole values.
        - 3 * (compared and not general and not box.context.picker and box.type == "textarea")
        - 4 * (box.role == "honeypot")
        - 6 * is_hidden(box.controls[0].element)
    )
