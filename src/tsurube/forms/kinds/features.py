"""The features from which the two linear models decide. Training uses the same functions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from tsurube.forms.controls import CHECK_TYPES, Choice
from tsurube.forms.cues import BARE, LINE_TYPES, Cue, FormCues
from tsurube.forms.lexicon import NOTHING, concepts
from tsurube.forms.owner import CONTROL_TAGS
from tsurube.html import UNSEEN, Element, Text, is_hidden
from tsurube.model import WordSigns

# A label of more words is a sentence, whose single words say little.
_LABEL_WORDS = 4
# A form's heading and introduction are among its first texts.
_FIRST_TEXTS = 6
# A heading stands just before the form, or before one of the wrappers closest around it.
_HEADING_LEVELS = 3
_OF_A_RECORD = frozenset(("keyword", "title", "author", "record", "category", "operator", "sort"))
_OF_THE_SENDER = frozenset(("sender", "mail", "phone", "user", "password", "comment", "quantity"))
_HIDING = "[aria-hidden=true], [hidden], " + ", ".join(
    f"[style*='{rule}' i]" for rule in ("display:none", "display: none", "left:-", "left: -")
)
_SILENT = BARE | {"send", "reset"}


def kind_features(read: FormCues) -> WordSigns:
    """What tells a form's kind: its make-up, and the concepts found in each of its parts."""
    shapes = [cue.shape for cue in read.cues]
    fields = len(shapes) - shapes.count("button")
    method = "post" if read.posts else "get"
    boxes = _size(sum(map(shapes.count, ("text", "email", "tel", "number", "url"))))
    plain = [method, f"fields {_size(fields)}", f"boxes {boxes}", f"{method} boxes {boxes}"]
    for shape in set(shapes):
        plain += f"has {shape}", f"{shape} × {min(shapes.count(shape), 3)}"
    found: defaultdict[str, set[str]] = defaultdict(set)
    press, ask, style = found["press "], found["ask "], found["style "]
    for cue in read.cues:
        if cue.shape == "button":
            press |= cue.purpose
            style |= cue.named
            found["caption "].update(cue.shown_words[:_LABEL_WORDS])
        else:
            ask |= cue.meant
            found[cue.shape + " "].update(cue.meant, cue.listed)
            if fields <= 2:
                found["only "].update(cue.name_words[-2:])
        style |= cue.styled
    # Whether the fields describe a thing or the sender matters most when the button says nothing.
    describes, tells = min(len(ask & _OF_A_RECORD), 2), bool(ask & _OF_THE_SENDER)
    plain.append(f"describes {describes}, tells {tells}, silent {press <= _SILENT}")
    parts = {"target ": read.target, "path ": read.path, "form ": read.named}
    parts["hidden "] = read.hidden
    if (element := read.form.element) is not None:
        # A form's opening text counts as the labels of its text boxes do.
        parts["text "] = concepts(" ".join(_opening_texts(element, _FIRST_TEXTS))).union(
            found["text "]
        )
        parts["around "] = concepts(_surroundings(element))
    # Pooled, so that a concept counts even in a part where training never met it.
    about, anywhere = press.union(read.target, read.named), press.union(ask, style, *parts.values())
    return {**found, **parts, "about ": about, "any ": anywhere, "word ": read.words, "": plain}


def role_features(read: FormCues, kind: str) -> Iterator[tuple[Cue, WordSigns]]:
    """What tells the role of each field: itself, its neighbours and the form's kind."""
    cues = read.cues
    shapes = [cue.shape for cue in cues]
    boxes = min(shapes.count("text"), 4)
    passwords = min(shapes.count("password"), 3)
    asked = NOTHING
    first_box = shapes.index("text") if boxes else None
    for at, cue in enumerate(cues):
        shape, meant = cue.shape, cue.meant
        if shape == "button":
            continue
        plain = _markup(cue)
        plain += "type " + cue.control.type, shape, f"{kind} {shape}"
        found: dict[str, Iterable[str]] = {
            "": plain,
            "word ": {*cue.name_words[-2:], *cue.shown_words[:2]},
            "is ": meant or cue.styled,
            "lists ": cue.listed,
        }
        if meant:
            found[f"{shape} is "] = found[f"{kind} is "] = meant
            found["named "], found["shown "] = cue.named, cue.shown
            found["style "], found["again "] = cue.styled - meant, meant & asked
            found["just "] = meant if len(meant) == 1 else ()
            asked |= meant
        else:
            plain.append(f"{kind} {shape} unnamed")
        if shape == "text":
            plain.append(f"{kind} {'first' if at == first_box else 'later'} of {boxes}")
        elif shape == "password":
            plain.append(f"password {'password' in shapes[max(at - 3, 0) : at]} {passwords}")
        for side, near in (("after ", at - 1), ("before ", at + 1)):
            if 0 <= near < len(cues):
                plain.append(f"{shape} {side}{shapes[near]}")
                found[side] = cues[near].meant
        yield cue, found


def _size(count: int) -> int:
    """0, 1, 2, 3, then one step for each doubling."""
    return count if count < 4 else min(count.bit_length() + 1, 6)


def _markup(cue: Cue) -> list[str]:
    control = cue.control
    if control.choices:
        return _choices(control.choices)
    element = control.element
    found: list[str] = []
    if cue.read_only:
        found.append("read-only")
    if control.type not in CHECK_TYPES and _out_of_sight(element):
        found.append("out of sight")
    if control.type in LINE_TYPES:
        if control.value.isdigit():
            found.append("holds a number")
        width = element.attr("maxlength") or element.attr("size") or ""
        if len(width) == 1:
            found.append("narrow")
    return found


def _out_of_sight(box: Element) -> bool:
    """A trap for robots is hidden by its own markup, or by a wrapper that has no other field."""
    if box.attr("tabindex") == "-1" or is_hidden(box):
        return True
    wrapper = box.closest(_HIDING)
    inside = wrapper.iter_elements(("form", *CONTROL_TAGS), True) if wrapper else ()
    return list(islice(inside, 2)) == [box]


def _choices(choices: tuple[Choice, ...]) -> list[str]:
    """The length and the look of a list tell days, months, years and countries apart."""
    count, middle = len(choices), choices[len(choices) // 2].label
    length = {12: "12", 13: "12", 31: "31", 32: "31"}.get(count) or f"2^{count.bit_length()}"
    digits = sum(map(str.isdigit, middle[:12]))
    look = f"{min(digits, 5)} digits" if digits else "words"
    return [f"choices {length}", f"choices of {look}", f"choices {length} of {look}"]


def _opening_texts(element: Element, count: int) -> list[str]:
    """The first few texts in an element, which may be the whole page."""
    found: list[str] = []
    for node in element.children:
        if type(node) is Text:
            if not node.data.isspace():
                found.append(node.data)
        elif type(node) is Element and node.tag not in UNSEEN:
            found += _opening_texts(node, count - len(found))
        if len(found) == count:
            break
    return found


def _surroundings(form: Element) -> str:
    """The names of the wrappers around a form, and the text that introduces it."""
    parts = []
    inner = form
    for _ in range(_HEADING_LEVELS):
        before = next((e for e in inner.previous_siblings if type(e) is Element), None)
        outer = inner.parent
        if type(outer) is not Element:
            break
        parts += [outer.attr("id") or "", outer.attr("class") or ""]
        if before is not None:
            if before.tag not in UNSEEN and before.tag != "form":
                parts += _opening_texts(before, 2)
            break
        inner = outer
    return " ".join(parts)
