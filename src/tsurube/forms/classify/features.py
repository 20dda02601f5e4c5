"""The features from which the two linear models decide. Training uses the same functions."""

from collections.abc import Iterator, Set
from itertools import islice

from tsurube.forms.classify.concepts import concepts
from tsurube.forms.classify.cues import BARE, BOX_TYPES, Cue, FormCues
from tsurube.forms.controls import BUTTON_TYPES, DATE_TYPES, Choice
from tsurube.html import Element, Text, is_hidden

# A label of more words is a sentence, whose single words say little.
_LABEL_WORDS = 4
# A form's heading and introduction are among its first texts.
_FIRST_TEXTS = 6
# A heading stands just before the form, or before one of the wrappers closest around it.
_HEADING_LEVELS = 3
_NOT_PROSE = frozenset(("script", "style", "option", "textarea"))
_OF_A_RECORD = frozenset(("keyword", "title", "author", "record", "category", "operator", "sort"))
_OF_THE_SENDER = frozenset(("sender", "mail", "phone", "user", "password", "comment", "quantity"))
_SILENT = BARE | {"send", "reset"}
_SHAPES = (
    dict.fromkeys(BOX_TYPES, "text")
    | dict.fromkeys(BUTTON_TYPES, "button")
    | dict.fromkeys(DATE_TYPES, "date")
)


def kind_features(read: FormCues) -> set[str]:
    """What tells a form's kind: its make-up, and the concepts found in each of its parts."""
    shapes = [_shape(cue) for cue in read.cues]
    fields = len(shapes) - shapes.count("button")
    method = "post" if read.posts else "get"
    boxes = _size(sum(map(shapes.count, ("text", "email", "tel", "number", "url"))))
    found = {method, f"fields {_size(fields)}", f"boxes {boxes}", f"{method} boxes {boxes}"}
    for shape in set(shapes):
        found.update((f"has {shape}", f"{shape} × {min(shapes.count(shape), 3)}"))
    press: set[str] = set()
    ask: set[str] = set()
    style: set[str] = set()
    for cue, shape in zip(read.cues, shapes, strict=True):
        if shape == "button":
            press |= cue.purpose
            style |= cue.named
            found.update(["caption " + word for word in cue.shown_words[:_LABEL_WORDS]])
        else:
            ask |= cue.meant
            found.update([f"{shape} {concept}" for concept in cue.meant | cue.listed])
            if fields <= 2:
                found.update(["only " + word for word in cue.name_words[-2:]])
        style |= cue.styled
    # Whether the fields describe a thing or the sender matters most when the button says nothing.
    describes, tells = min(len(ask & _OF_A_RECORD), 2), bool(ask & _OF_THE_SENDER)
    silent = press <= _SILENT
    found.add(f"describes {describes}, tells {tells}, silent {silent}")
    parts: dict[str, Set[str]] = {"press": press, "ask": ask, "style": style}
    parts |= {"target": read.target, "path": read.path, "form": read.named, "hidden": read.hidden}
    if (element := read.form.element) is not None:
        parts["text"] = concepts(" ".join(islice(_prose(element), _FIRST_TEXTS)))
        parts["around"] = concepts(_surroundings(element))
    for part, meant in parts.items():
        found.update([f"{part} {concept}" for concept in meant])
    # Pooled, so that a concept counts even in a part where training never met it.
    found.update(["about " + c for c in read.target | read.named | press])
    found.update(["any " + c for c in set().union(*parts.values())])
    return found


def role_features(read: FormCues, kind: str) -> Iterator[tuple[Cue, list[str]]]:
    """What tells the role of each field: itself, its neighbours and the form's kind."""
    cues = read.cues
    shapes = [_shape(cue) for cue in cues]
    boxes = min(shapes.count("text"), 4)
    passwords = min(shapes.count("password"), 3)
    asked: set[str] = set()
    first_box = shapes.index("text") if boxes else None
    for at, (cue, shape) in enumerate(zip(cues, shapes, strict=True)):
        if shape == "button":
            continue
        control, meant = cue.control, cue.meant
        found = ["type " + control.type, shape, f"{kind} {shape}"]
        for concept in meant:
            found += ("is " + concept, f"{shape} is {concept}", f"{kind} is {concept}")
        found += ["named " + concept for concept in cue.named]
        found += ["shown " + concept for concept in cue.shown]
        found += [("style " if meant else "is ") + concept for concept in cue.styled - meant]
        found += ["word " + word for word in {*cue.name_words[-2:], *cue.shown_words[:2]}]
        found += _markup(cue)
        if len(meant) <= 1:
            found.append(f"just {''.join(meant)}" if meant else f"{kind} {shape} unnamed")
        found += ["again " + concept for concept in meant & asked]
        asked |= meant
        if shape == "text":
            found.append(f"{kind} {'first' if at == first_box else 'later'} of {boxes}")
        elif shape == "password":
            found.append(f"password {'password' in shapes[max(at - 3, 0) : at]} {passwords}")
        for side, near in (("after", at - 1), ("before", at + 1)):
            if 0 <= near < len(cues):
                found.append(f"{shape} {side} {shapes[near]}")
                found += [f"{side} {concept}" for concept in cues[near].meant]
        yield cue, found


def _shape(cue: Cue) -> str:
    return _SHAPES.get(cue.control.type, cue.control.type)


def _size(count: int) -> int:
    """0, 1, 2, 3, then one step for each doubling."""
    return count if count < 4 else min(count.bit_length() + 1, 6)


def _markup(cue: Cue) -> list[str]:
    control = cue.control
    if control.choices:
        return ["lists " + concept for concept in cue.listed] + _choices(control.choices)
    element = control.element
    found = []
    if cue.read_only:
        found.append("read-only")
    if is_hidden(element) or element.attr("tabindex") == "-1":
        found.append("out of sight")
    if control.type in BOX_TYPES:
        if control.value.isdigit():
            found.append("holds a number")
        width = element.attr("maxlength") or element.attr("size") or ""
        if len(width) == 1:
            found.append("narrow")
    return found


def _choices(choices: tuple[Choice, ...]) -> list[str]:
    """The length and the look of a list tell days, months, years and countries apart."""
    count, middle = len(choices), choices[len(choices) // 2].label
    length = {12: "12", 13: "12", 31: "31", 32: "31"}.get(count) or f"2^{count.bit_length()}"
    digits = sum(map(str.isdigit, middle[:12]))
    look = f"{min(digits, 5)} digits" if digits else "words"
    return [f"choices {length}", f"choices of {look}", f"choices {length} of {look}"]


def _prose(form: Element) -> Iterator[str]:
    for node in form.descendants:
        if type(node) is Text and not (data := node.data).isspace():
            parent = node.parent
            if type(parent) is Element and parent.tag not in _NOT_PROSE:
                yield data.strip()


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
            if before.tag not in _NOT_PROSE and before.tag != "form":
                parts += islice(_prose(before), 2)
            break
        inner = outer
    return " ".join(parts)
