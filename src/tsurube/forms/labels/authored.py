"""The names that a page's author tied to its controls."""

from collections import defaultdict
from functools import cached_property

from tsurube.forms.labels.looks import unread_in
from tsurube.forms.owner import FIELD_TAGS
from tsurube.html import Element, Text, Tree, layout, squeeze, text

# At most this many labels or references are read for one control.
_MAX_SHARING = 8


def caption(button: Element) -> str:
    """What a button or link says, in text or in a picture."""
    if button.tag == "input":
        shown = (button.attr("alt") if button.attr("src") else None) or button.attr("value")
    else:
        # A caption that a style sheet hides behind an icon still says what the button does.
        shown = (
            text(button)
            or text(button, ())
            or next(
                (alt for image in button.iter_elements("img", True) if (alt := image.attr("alt"))),
                "",
            )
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
        for label in tree.document.select("label"):
            if target := label.attr("for"):
                self._by_target[target].append(label)
            inner = [e for e in label.iter_elements(FIELD_TAGS) if e.attr("type") != "hidden"]
            if inner and (not target or len(inner) == 1):
                self._by_control[inner[0]] = label

    def name(self, control: Element) -> tuple[str, str]:
        """The text that the markup ties to a control, and how; "" if there is none."""
        if named := self._referenced(control):
            return named, "aria"
        label = self._label(control)
        if label and (named := _label_text(label, control)):
            return named, "label"
        return squeeze(control.attr("aria-label") or ""), "aria"

    def parts(self, control: Element) -> tuple[str, ...]:
        """The start of a label that goes on with a remark in an element of its own."""
        label = self._label(control)
        if not label or len(label.children) < 2:
            return ()
        first = next((s for s, _ in layout.pieces(label) if any(map(str.isalpha, s))), "")
        return (squeeze(first),)

    def group_name(self, control: Element) -> str:
        """The ARIA name of the group of radio buttons or checkboxes that a control is in."""
        group = control.closest("[role=radiogroup], [role=group], fieldset[aria-label]")
        return self._referenced(group) or squeeze(group.attr("aria-label") or "") if group else ""

    def _label(self, control: Element) -> Element | None:
        if control in self._by_control:
            return self._by_control[control]
        key = control.attr("id") or ""
        # Authors often write the control's name in `for`, where its id belongs.
        if key not in self._by_target and control.attr("type") not in ("checkbox", "radio"):
            key = control.attr("name") or ""
            if key not in self._by_target or key in self._by_id:
                return None
        labels = self._by_target.get(key, [])[:_MAX_SHARING]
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


def _label_text(label: Element, control: Element) -> str:
    """In `<label>Price <input> yen</label>`, what follows the box is its unit or a hint."""
    children = label.children
    if len(children) == 1 and type(children[0]) is Text:
        return squeeze(children[0].data) or caption(label)
    said = ""
    ends_at_a_box = control.attr("type") not in ("checkbox", "radio")
    for shown, node in layout.pieces(label, unread_in(label)):
        is_a_box = type(node) is Element and node.tag in FIELD_TAGS
        if ends_at_a_box and is_a_box and said.strip(" *\n\t"):
            break
        if shown == layout.BREAK and said.strip() and label.select_one("input, select"):
            break
        said += shown
    pictures = (image.attr("alt") for image in label.iter_elements("img"))
    return squeeze(said) or squeeze(next(filter(None, pictures), "") or label.attr("title") or "")
