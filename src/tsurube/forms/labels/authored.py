"""The names that a page's author tied to its controls."""

from tsurube.html import Element, squeeze, text


def caption(button: Element) -> str:
    """What a button or link says, in text or in a picture."""
    if button.tag == "input":
        shown = (button.attr("alt") if button.attr("src") else None) or button.attr("value")
    else:
        shown = text(button) or next(
            (alt for image in button.iter_elements("img", True) if (alt := image.attr("alt"))), ""
        )
    return squeeze(shown or button.attr("aria-label") or button.attr("title") or "")
