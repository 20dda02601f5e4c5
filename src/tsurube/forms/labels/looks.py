"""What the markup around a text says of it: bold, a link, a remark, or not to be read at all."""

from functools import lru_cache

from tsurube.forms.lexicon import meanings
from tsurube.forms.owner import FIELD_TAGS
from tsurube.html import BLOCKS, Element, is_hidden, text
from tsurube.patterns import pattern

Styles = tuple[str, ...]

_OF_TAG = {"sup": "small", "small": "small", "b": "bold", "strong": "bold", "a": "link"}
_OF_TAG |= {"label": "label", "th": "th", "dt": "th"}
_OF_TAG |= dict.fromkeys(("legend", "caption", "summary"), "legend")
_OF_TAG |= dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading")
_NEVER_READ = frozenset(("noscript", "object", "map", "nav", "mat-icon"))
_OF_BARE_TAG = {tag: (style,) for tag, style in _OF_TAG.items()} | dict.fromkeys(_NEVER_READ)
# An icon font draws a word such as "search" or "calendar_today" as a picture.
_ICON_FONT = pattern(r"material-(?:icons|symbols)|mat-icon|google-symbols|\bligature")
# Parts of class names that authors everywhere use for labels, and for the remarks beside them.
_LABEL_CLASS = pattern(r"label|lbl|title|ttl|head|caption|name|prompt")
_REMARK_CLASS = pattern(r"hint|help|note|err|desc|tip|valid|warn|example|msg|muted|feedback")
_BUTTON_CLASS = pattern(r"btn|button")
# WebForms' validators are red by default, and other frameworks name theirs.
_VALIDATOR = pattern(r"(?i)color: ?(?:red|#f00|#ff0000)\b|valid|error|alert|_(?:rfv|rev|cv)")
# A button that opens a panel is named like a field: in a few words.
_MAX_TOGGLE = 40


def styles_in(element: Element, around: Styles) -> Styles | None:
    """The styles of the text in an element, given those around it. None if it is not to be read."""
    own = _own_styles(element)
    if not own:
        return None if own is None else around
    styles = around + own
    # A heading is a link only so that a click folds its section.
    if "heading" in styles and "link" in styles:
        return tuple([style for style in styles if style not in ("link", "button")])
    return styles


def unread_in(label: Element) -> set[Element]:
    """The elements in a label that are no part of its text."""
    styles = {inner: _own_styles(inner) for inner in label.select(":not(option)")}
    return {inner for inner, own in styles.items() if own is None or "hidden" in own}


def _own_styles(element: Element) -> Styles | None:
    tag, attr = element.tag, element.attr
    if tag in FIELD_TAGS:  # A hidden one is still a control.
        return ()
    if not element.attrs and tag != "button":  # Most have none, and each costs a call to read.
        return _OF_BARE_TAG.get(tag, ())
    named = class_styles(attr("class") or "")
    if tag in _NEVER_READ or named is None:
        return None
    styles = (_OF_TAG[tag], *named) if tag in _OF_TAG else named
    if tag == "button":
        return ("toggle",) if _opens_a_panel(element) else ("caption",)
    if tag == "a" and (attr("onclick") or (attr("href") or "").startswith("javascript:")):
        styles += ("button",)
    if not is_hidden(element):
        return styles
    # A hidden block is a pop-up or a message. But a label is often hidden inline.
    marks = " ".join([attr(name) or "" for name in ("style", "class", "id", "role")])
    if (tag in BLOCKS and tag not in ("td", "th")) or _VALIDATOR.search(marks):
        return None
    return (*styles, "hidden")


@lru_cache(1024)
def class_styles(classes: str) -> Styles | None:
    """What some class names say of their text. None for an icon font's."""
    classes = classes.lower()
    if _ICON_FONT.search(classes):
        return None
    if _REMARK_CLASS.search(classes):
        return ("remark class",)
    if _LABEL_CLASS.search(classes):
        return ("label class",)
    return ("button",) if _BUTTON_CLASS.search(classes) else ()


def _opens_a_panel(button: Element) -> bool:
    """Whether a button may be the heading of a folded filter, and not a command."""
    if button.attr("type") != "button" and button.attr("aria-expanded") is None:
        return False
    caption = text(button)
    return 0 < len(caption) < _MAX_TOGGLE and not meanings(caption) & {"search", "avoid", "detour"}
