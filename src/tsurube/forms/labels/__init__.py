"""Give each field the text that a person would read as its name."""

from tsurube.forms.controls import BUTTON_TYPES, Control
from tsurube.forms.labels.label import Label
from tsurube.html import Tree, text

__all__ = ["Label", "label_fields"]


def label_fields(tree: Tree, forms: list[list[tuple[Control, ...]]]) -> dict[Control, Label]:
    """The label of each field of a page's forms, under the field's first control."""
    tied = {e.attr("for"): text(e) for e in tree.document.iter_elements("label") if e.attr("for")}
    labels = {}
    for first, *_ in (group for groups in forms for group in groups):
        row = first.element.closest("tr")
        cell = row.select_one("td, th") if row else None
        found = tied.get(first.element.attr("id")) or (text(cell) if cell else "")
        if first.type in BUTTON_TYPES:
            found = text(first.element) or first.value
        if first.type != "hidden":
            labels[first] = Label(found.strip(": *"), "label", 0.5)
    return labels
