"""What a form is for, what each of its controls is for, and what must never be submitted."""

from collections.abc import Mapping

import msgspec

from tsurube.forms.controls import BUTTON_TYPES, Control, FormTree


class Classification(msgspec.Struct, frozen=True):
    """`searchness` is the probability of the kind `search`. Hidden controls have no role."""

    kind: str
    searchness: float
    roles: dict[Control, str]


def classify(form: FormTree, labels: Mapping[Control, str]) -> Classification:
    """The kind of a form and the role of each of its controls."""
    shown = [control for control in form.controls if control.type != "hidden"]
    boxes = [control for control in shown if control.type in ("text", "search")]
    if not boxes or hazard(form):
        return Classification("other", 0.0, dict.fromkeys(shown, "other"))
    roles = {c: "submit button" if c.type in BUTTON_TYPES else "other" for c in shown}
    roles |= dict.fromkeys(boxes, "search query")
    return Classification("search", 0.5 + 0.4 * len(boxes) / (len(boxes) + 1), roles)


def hazard(form: FormTree) -> str | None:
    """Why a search must never submit this form, if there is a reason."""
    found = next((c.type for c in form.controls if c.type in ("password", "file")), None)
    return found and f"it has a {found} field"
