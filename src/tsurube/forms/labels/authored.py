"""The names that a page's author tied to its controls."""

from collections import defaultdict
from functools import cached_property
from itertools import takewhile

from tsurube.html import Element, Tree, squeeze, text

_LABELLED = ("input", "select", "textarea")
# At most this many labels or references are read for one control.
_MAX_SHARING = 8


def caption(button: Element) -> str:
    """What a button or link says, in text or in a picture."""
    if button.tag == "input":
        shown = (button.attr("alt") if button.attr("src") else None) or button.attr("value")
    else:
        shown = text(button) or next(
            (alt for image in button.iter_elements("img", True) if (alt := image.attr("alt"))), ""
        )
    return squeeze(shown or button.attr("aria-label") or button.attr("title") or "")


def picture(button: Element) -> str:
    """The file name, or else the class, of a button's icon."""
    icon = next(button.iter_elements(("img", "i", "span", "svg")), button)
    return (icon.attr("src") or "").rpartition("/")[2] or icon.attr("class") or ""


class Ties:
    """A page's `label` elements and ARIA references."""

    def __init__(self, tree: Tree) -> None:
        self._document = tree.document
        self._by_target: defaultdict[str, list[Element]] = defaultdict(list)
        self._by_control: dict[Element, Element] = {}
        for label in tree.document.iter_elements("label"):
            if target := label.attr("for"):
                self._by_target[target].append(label)
            inner = [e for e in label.iter_elements(_LABELLED) if e.attr("type") != "hidden"]
            if inner and (not target or len(inner) == 1):
                self._by_control[inner[0]] = label

    def name(self, control: Element) -> tuple[str, str]:
        """The text that the markup ties to a control, and how; "" if there is none."""
        if named := self._referenced(control):
            return named, "aria"
        label = self._label(control)
        if label and (named := _before_control(label, control) or caption(label)):
            return named, "label"
        return squeeze(control.attr("aria-label") or ""), "aria"

    def group_name(self, control: Element) -> str:
        """The ARIA name of the group of radio buttons or checkboxes that a control is in."""
        group = control.closest("[role=radiogroup], [role=group], fieldset[aria-label]")
        return self._referenced(group) or squeeze(group.attr("aria-label") or "") if group else ""

    def _label(self, control: Element) -> Element | None:
        if control in self._by_control:
            return self._by_control[control]
        labels = self._by_target.get(control.attr("id") or "", [])[:_MAX_SHARING]
        if len(labels) > 1:
            # Pages repeat a form with its ids, so take the label in the control's own form.
            form = control.closest("form")
            labels = [label for label in labels if label.closest("form") == form]
        return next((label for label in labels if len(labels) == 1 or text(label)), None)

    def _referenced(self, element: Element) -> str:
        ids = (element.attr("aria-labelledby") or "").split()[:_MAX_SHARING]
        return " ".join(filter(None, (text(self._by_id[i]) for i in ids if i in self._by_id)))

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        return {element.attr("id"): element for element in reversed(self._document.select("[id]"))}


def _before_control(label: Element, control: Element) -> str:
    """In `<label>Price <input> yen</label>`, what follows the box is its unit or a hint."""
    if control.parent != label or control.attr("type") in ("checkbox", "radio"):
        return ""
    nodes = takewhile(lambda node: node != control, label.children)
    return squeeze(" ".join(text(node) for node in nodes))
