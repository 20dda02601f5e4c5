"""What the page puts beside a value to say what it is: a caption, a tooltip or an icon.

Unlike a label, these only name a column. The rule doesn't look for them, since a text that stands
before the value in every record of one page may be a value itself on another.
"""

from tsurube.html import Element, Node
from tsurube.records.columns.column import Column
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.markup_names import icon_meaning, listed
from tsurube.rules.labels import COLONS, LONGEST_LABEL, clean_label
from tsurube.rules.parts import Part
from tsurube.rules.selectors import previous
from tsurube.words import fold, name_words

# Tables that fold up on a small screen carry each cell's heading in one of the first three.
_ATTRIBUTES = ("data-label", "data-title", "data-th", "title", "aria-label")
_LEVELS = 3
_ENOUGH = 3
_CAPTIONS = "th, dt, label, [class*=_th], [class*=label i], [class*=title i]"


def caption_of(column: Column) -> str | None:
    """The few words that every record has beside a value, or in its tooltip."""
    parts = list(column.values.values())
    varies = len(set(column.texts)) > 1
    # The tooltip of a text that is always the same may only explain that text.
    attributes = _ATTRIBUTES if varies or column.kind == "number" else _ATTRIBUTES[:3]
    for attribute in attributes:
        caption = parts[0].element.attr(attribute)
        is_constant = caption and all(part.element.attr(attribute) == caption for part in parts)
        if caption and is_constant and _is_a_name(caption) and caption not in column.texts:
            return clean_label(caption)
    is_a_figure = column.kind == "number" and len(parts) < _ENOUGH
    if not (varies or is_a_figure) or _is_inside_a_text(column) or column.kind == "prose":
        return None
    caption = _neighbour(parts[0], is_sure=len(parts) >= _ENOUGH)
    if not _is_a_name(caption):
        return None
    return caption if all(_neighbour(p, is_sure=True) == caption for p in parts[1:]) else None


def _is_inside_a_text(column: Column) -> bool:
    """What stands beside an element says nothing of the later lines or pieces of its text."""
    field = column.field
    return field.position > 1 and (bool(field.split) or field.take != "text")


def _is_a_name(text: str) -> bool:
    is_short = 1 < len(text) <= LONGEST_LABEL and text.count(" ") < 3
    if not (is_short and text[0].isalpha()) or any(map(str.isdigit, text)):
        return False
    return not is_control_text(text) and fold(text) not in listed("value of ")


def _neighbour(part: Part, *, is_sure: bool) -> str:
    """The text that is alone with a value in their element, or else the cell before its cell.

    Unless the records are so many that one text in all `is_sure` to be no value, markup must agree.
    """
    nodes: list[Node] = [*part.line] or [part.element]
    for _ in range(_LEVELS):
        parent = nodes[0].parent
        if parent is None:
            break
        others = [node for node in parent.children if node not in nodes and node.text.strip()]
        before = previous(nodes[0]) if type(nodes[0]) is Element else None
        is_marked = before and (before.matches(_CAPTIONS) or before.text.rstrip().endswith(COLONS))
        if len(others) > 1 and before and is_marked:
            others = [before]
        is_term = len(others) == 1 and type(others[0]) is Element and others[0].tag == "dt"
        if len(others) == 1 and (is_sure or is_marked or is_term):
            # Words after a value are its caption only if it is a number: "95 m² living area".
            if not part.text[0].isdigit() and others[0] not in nodes[0].previous_siblings:
                break
            is_control = type(others[0]) is Element and others[0].matches(
                "a, button, :has(a, button)"
            )
            return "" if is_control else clean_label(others[0].text)
        if others:
            break
        nodes = [parent]
    return ""


def icon_of(column: Column) -> str | None:
    """What the icon in or just before a value says that it is."""
    if _is_inside_a_text(column) or column.kind == "prose":
        return None
    element = column.first.element
    icons = element.select("i, svg, use, img, span:empty")[:3]
    if (before := previous(element)) and not before.text.strip():
        icons += [before, *before.select("i, svg, use, img")[:2]]
    for icon in icons:
        said = " ".join(filter(None, map(icon.attr, ("class", "href", "xlink:href", "alt"))))
        if meaning := icon_meaning(said):
            return meaning
    return None


def pictured_as(column: Column) -> str | None:
    """`company` for a name that the record's logo has too, and `author` for an avatar's."""
    number, part = next(iter(column.values.items()))
    if column.kind != "words" or len(part.text) < 2:
        return None
    for picture in column.place.template.roots[number].select("img[alt]"):
        if part.text in (alt := picture.attr("alt") or ""):
            said = f"{alt.replace(part.text, '')} {picture.attr('class') or ''}"
            pictures = listed("picture for ")
            return next((pictures[word] for word in name_words(said) if word in pictures), None)
    return None
