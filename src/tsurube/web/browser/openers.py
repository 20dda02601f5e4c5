"""The button that unfolds a search box: a magnifying glass, a "Search" tab, a dialog's trigger."""

from itertools import islice

from tsurube.forms.labels.authored import caption
from tsurube.forms.lexicon import meanings
from tsurube.html import Element, Tree, is_shown, text
from tsurube.safety import danger

_OPENERS = "button, summary, label[for], [onclick], [role=button], a[href^='#']"
# "Search" or "Search the docs (Ctrl K)"; a longer text only has the word in it.
_MAX_CAPTION = 30
# A box and its icon each have a wrapper or two of their own.
_MAX_CLIMB = 3


def find_opener(tree: Tree) -> Element | None:
    """What says "search" wins over what is only named so. Nothing that submits a form is one."""
    found = [
        (rank, element)
        for element in tree.body.select(_OPENERS)
        if (rank := _rank(element)) and is_shown(element) and not _submits(element)
    ]
    return max(found, key=lambda pair: pair[0])[1] if found else None


def belongs_to(button: Element, box: Element) -> bool:
    """With no form to tie them, a button is a box's if it says "search" or is an icon beside it."""
    around = list(islice(box.ancestors, _MAX_CLIMB))
    near = any(ancestor in around for ancestor in islice(button.ancestors, _MAX_CLIMB))
    said = caption(button).lower()
    is_icon = said in ("ok", "submit") or not any(map(str.isalpha, said))
    return is_shown(button) and (_rank(button) > 0 or (near and is_icon))


def _rank(element: Element) -> int:
    said = caption(element)
    if len(said) > _MAX_CAPTION or danger(element):
        return 0
    spoken = meanings(f"{said} {_joined(element, 'aria-label', 'title')}")
    named = meanings(_joined(element, "id", "class", "for", "aria-controls"))
    if "avoid" in spoken | named:
        return 0
    return 2 if "search" in spoken else int("search" in named and not text(element))


def _joined(element: Element, *attributes: str) -> str:
    return " ".join(element.attr(name) or "" for name in attributes)


def _submits(element: Element) -> bool:
    in_form = element.closest("form") or element.attr("form")
    return bool(in_form) and element.tag != "label" and element.attr("type") != "button"
