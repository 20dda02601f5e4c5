"""Tell the pull-down that names a box (Title / Author / ISBN) from operators and unrelated ones."""

from collections import Counter

import msgspec

from tsurube.forms.controls import Control
from tsurube.forms.labels.label import Label
from tsurube.forms.labels.wording import read_wording
from tsurube.forms.lexicon import meaning, meanings

_NAMING = frozenset(("attribute", "title", "keyword"))
_GENERAL = frozenset(("search", "keyword", "prompt", "value", "picker"))
_BOXES = ("text", "search", "textarea")
# A list's kind shows in its first options, and no list of attributes is longer than the cap.
_SAMPLE, _MAX_OPTIONS = 8, 300
# No single weak sign reaches this: options that name attributes do, and so do repeated rows.
_THRESHOLD = 3.0
# A pull-down replaces a label less sure than itself, and one under the second figure is ignored.
_CONFIDENCE, _DOUBTFUL = 0.8, 0.6


class _Menu(msgspec.Struct, frozen=True):
    """A select or a group of radio buttons, and how much it looks like a list of attributes."""

    operator: bool
    evidence: float
    options: tuple[str, ...]


def read_pulldowns(groups: list[tuple[Control, ...]], labels: dict[Control, Label]) -> None:
    """Among one form's fields, mark the operators and give each box its picker, if it has one."""
    fields = [group[0] for group in groups]
    menus: dict[int, _Menu] = {}
    paths: list[tuple[int, int]] = []
    for box in (i for i, field in enumerate(fields) if field.type in _BOXES):
        for step in (-1, 1):
            for at in range(box + step, box + 3 * step, step):
                if not (0 <= at < len(fields) and fields[at].type in ("select", "radio")):
                    break
                if at not in menus:
                    following = fields[min(at + 1, len(fields) - 1)].element.position
                    # Radio buttons with boxes among them each switch their own box on.
                    if at < box and (groups[at][-1].element.position or ()) > (following or ()):
                        break
                    menus[at] = _menu(groups[at], labels[fields[at]])
                paths.append((box, at))
    if not menus:
        return
    repeats = Counter(menu.options for menu in menus.values())
    scored = [
        (_score(fields, labels, menus, box, at, repeats[menus[at].options] > 1), box, at)
        for box, at in paths
        if not menus[at].operator and menus[at].evidence > -_THRESHOLD
    ]
    used: set[int] = set()
    for score, box, at in sorted(scored, key=lambda entry: -entry[0]):
        if score >= _THRESHOLD and box not in used and at not in used:
            _pick(labels[fields[box]], fields[at], labels[fields[at]])
            used |= {box, at}
            # An operator between the two belongs to their row, not to a name further up.
            if (
                box - at == 2
                and menus[at + 1].operator
                and labels[fields[box]].source == "pull-down"
            ):
                labels[fields[at + 1]].text = ""
    for at, menu in menus.items():
        labels[fields[at]].operator = menu.operator


def _pick(box: Label, picker: Control, own: Label) -> None:
    # Where each has a name of its own ("Search in", "Search for"), the box keeps its own.
    both = box.text != own.text and all(
        each.text and each.text in each.before for each in (box, own)
    )
    box.picker, box.picked = picker, picker.type == "select" and not both
    if box.text in own.terms:
        box.text, box.switch = own.text, None
    if box.picked and (not box.text or box.confidence < _CONFIDENCE):
        shown = next((choice.label for choice in picker.choices if choice.selected), "")
        box.text, box.source, box.confidence = read_wording(shown).name, "pull-down", _CONFIDENCE


def _menu(group: tuple[Control, ...], label: Label) -> _Menu:
    first = group[0]
    options = [(choice.label, choice.value) for choice in first.choices[:_SAMPLE]]
    if first.type == "radio":
        options = [(term, c.value) for term, c in zip(label.terms, group[:_SAMPLE], strict=False)]
    options = [(text, value) for text, value in options if text.strip("-= ") or text == "="]
    texts = tuple(text for text, _ in options)
    numeric = sum(any(map(str.isdigit, text)) for text in texts)
    if len(texts) < 2 or len(first.choices) > _MAX_OPTIONS or 2 * numeric > len(texts):
        return _Menu(False, -_THRESHOLD, texts)
    senses = [meanings(text) for text in texts]
    named = meanings(first.name) | meanings(label.text) | senses[0]
    comparing = sum(
        "operator" in sense and ("operator" in meaning(text) or not sense & {"attribute", "title"})
        for text, sense in zip(texts, senses, strict=True)
    )
    if 2 * comparing > len(texts):
        return _Menu(True, 0, texts)
    if "order" in named or sum("order" in sense for sense in senses) > 1:
        return _Menu(False, -_THRESHOLD, texts)
    # Values are often English where the page is not.
    naming = sum(
        bool((sense or meanings(value)) & _NAMING) or "attribute ending" in meaning(text[-1])
        for sense, (text, value) in zip(senses, options, strict=True)
    )
    declared = "picker" in meaning(label.text)
    share = naming / len(texts)
    if naming > 1 and share >= 0.3:
        evidence = 4.0
    elif share >= 0.2:
        evidence = 1.5
    else:
        evidence = 0.0
    return _Menu(False, evidence + 2.0 * ("picker" in named) + 1.5 * declared, texts)


def _score(
    fields: list[Control],
    labels: dict[Control, Label],
    menus: dict[int, _Menu],
    box: int,
    at: int,
    repeated: bool,
) -> float:
    own, other = labels[fields[box]], labels[fields[at]]
    said = meanings(own.text)
    stray = own.source in ("before", "above") and own.text not in own.before and not said & _NAMING
    general = (
        own.confidence < _DOUBTFUL or stray or bool(said & _GENERAL) or own.text in other.terms
    )
    # Rows of one search are unnamed, or named alike; "From" and "To" rows are something else.
    repeated = repeated and (not other.text or bool(meanings(other.text) & _GENERAL))
    shared = own.text == other.text
    narrow = fields[box].element.attr("size") in ("1", "2", "3", "4")
    detour = abs(box - at) == 2 and not menus[(box + at) // 2].operator
    return (
        menus[at].evidence
        + (1.0 if own.line == other.line else -0.5)
        + (0.25 if own.text else 0.5) * (at < box)
        + 2.0 * (repeated and at < box and not narrow and own.line == other.line)
        - 0.75 * detour
        + 1.5 * (box - at == 2 and not detour and own.line == other.line)
        # A box with a name of its own needs no other.
        - (not general) * (1.5 if shared else 3.0)
        - 0.5 * (fields[at].type == "radio")
    )
