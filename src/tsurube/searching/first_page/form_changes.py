"""What the form on a page of results shows of changes to the one that a shortcut stands for."""

from urllib.parse import parse_qsl

from tsurube.forms.controls import BUTTON_TYPES, read_forms
from tsurube.pager.address import is_position
from tsurube.searching.site import Shortcut
from tsurube.web.response import Response


def has_changed(shortcut: Shortcut, page: Response) -> bool:
    """Whether the page's form would now send another value than the shortcut, or one more."""
    is_new = not unsent_fields(shortcut, page).issubset(shortcut.unsent)
    return is_new or _holds_other_values(shortcut, page)


def unsent_fields(shortcut: Shortcut, page: Response) -> set[str]:
    """The fields that have a value in a form with the shortcut's boxes, but none in its request."""
    sent = _sent(shortcut)
    boxes = {name for name, value in sent.items() if "{" in value}
    forms = (f for f in read_forms(page.tree) if any(c.name in boxes for c in f.controls))
    fields = (c for form in forms for c in form.controls if c.type not in BUTTON_TYPES)
    filled = {c.name for c in fields if c.name and not c.disabled and any(c.initial)}
    return filled - sent.keys() - {shortcut.size}


def _holds_other_values(shortcut: Shortcut, page: Response) -> bool:
    """Whether a page's forms now hide or choose other values under some name that was sent."""
    sent = _sent(shortcut)
    held: dict[str, set[str]] = {}
    for form in read_forms(page.tree):
        for control in form.controls:
            # A hidden field with no value at all is there for a script to fill.
            is_set = control.type == "hidden" and control.element.attr("value") is not None
            if control.name in sent and (is_set or control.type in ("select", "radio")):
                held.setdefault(control.name, set()).update(control.initial)
    return any(
        values and sent[name] not in values and not is_position(name)
        for name, values in held.items()
        if name != shortcut.size and "{" not in sent[name]
    )


def _sent(shortcut: Shortcut) -> dict[str, str]:
    """Its values that are not empty. That of a box is its key in braces."""
    return dict(parse_qsl(shortcut.sends, encoding=f"whatwg-{shortcut.encoding}"))
