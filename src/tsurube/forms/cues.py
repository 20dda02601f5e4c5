"""What the markup says about a form and about each of its controls, as words and concepts."""

from collections.abc import Mapping

import msgspec

from tsurube.forms.controls import BUTTON_TYPES, DATE_TYPES, Control, FormTree
from tsurube.forms.labels.authored import caption, picture
from tsurube.forms.lexicon import MAX_TEXT, NOTHING, concepts, name_words, read_concepts
from tsurube.patterns import pattern

# The prompt and the first real choice tell what a pull-down lists.
_FIRST_CHOICES = 3
# Hidden fields that say what the form does come early; the rest is state.
_FIRST_HIDDEN = 12
# A longer value is a token or an address, not a command such as "login".
_MAX_COMMAND = 24
_NESTED_NAME = pattern(r"[$:\[]([A-Za-z][\w-]{2,})[\]\[\d]*$")

# Boxes for one line of any text.
LINE_TYPES = frozenset(("text", "search"))
BARE = frozenset(("go", "submit"))
SEARCHING = frozenset(("search", "keyword"))
_SHAPES = (
    dict.fromkeys(LINE_TYPES, "text")
    | dict.fromkeys(BUTTON_TYPES, "button")
    | dict.fromkeys(DATE_TYPES, "date")
)


class Cue(msgspec.Struct, frozen=True, eq=False, gc=False):
    """One visible control. `shown` is what a person reads; `named` and `styled` are markup.

    `listed` is what its first options say, and `meant` is `named` and `shown` together.
    """

    control: Control
    shape: str
    name_words: tuple[str, ...]
    shown_words: tuple[str, ...]
    named: frozenset[str]
    shown: frozenset[str]
    styled: frozenset[str]
    listed: frozenset[str]
    meant: frozenset[str]

    @property
    def purpose(self) -> frozenset[str]:
        """A caption speaks for its button, unless it is as bare as "Go" or "Submit"."""
        return self.shown if self.shown - BARE else self.meant | self.styled

    @property
    def read_only(self) -> bool:
        return self.control.disabled or self.control.element.attr("readonly") is not None


class FormCues(msgspec.Struct, frozen=True, eq=False):
    """One form. A group of radio buttons or checkboxes has one cue, that of its first member.

    `target` and `path` are from the end and the rest of its action, `named` from its own markup and
    `hidden` from its hidden fields. `words` are those of its names, known or not.
    """

    form: FormTree
    posts: bool
    cues: list[Cue]
    target: frozenset[str]
    path: frozenset[str]
    named: frozenset[str]
    hidden: frozenset[str]
    words: frozenset[str]


def read_cues(form: FormTree, labels: Mapping[Control, str]) -> FormCues:
    """Read a form once, for the models and for the guard."""
    leaders = [group[0] for group in form.groups if group[0].type != "hidden"]
    hidden = [control for control in form.controls if control.type == "hidden"]
    address, _, query = form.attr("action").partition("?")
    path = address.partition("//")[2].partition("/")[2] if "//" in address else address
    folders, _, last = path.partition(";")[0].rstrip("/").rpartition("/")
    state = (
        f"{c.name} {c.value}" if len(c.value) <= _MAX_COMMAND else c.name
        for c in hidden[:_FIRST_HIDDEN]
    )
    return FormCues(
        form,
        form.attr("method").lower() == "post",
        [_cue(control, labels.get(control, "")) for control in leaders],
        concepts(f"{last} {query}"),
        concepts(folders),
        concepts(" ".join([form.attr(name) for name in ("role", "id", "name", "class")])),
        concepts(" ".join(state)),
        frozenset(name_words(f"{last} {form.attr('id')} {form.attr('name')}"[:MAX_TEXT])),
    )


def _cue(control: Control, label: str) -> Cue:
    attr = control.element.attr
    name, key = control.name, attr("id") or ""
    # In `address[city]`, `address:city` and `login$remember`, the prefix names the container.
    container, own = "", name or key
    if nested := _NESTED_NAME.search(own[:MAX_TEXT]):
        container, own = own[: nested.start()], nested[1]
    styling = f"{container} {key if name and key != name else ''} {attr('class') or ''}"
    listed = NOTHING
    if control.type in BUTTON_TYPES:
        shown = label or caption(control.element)
        styling += f" {picture(control.element)}"
    else:
        hint = attr("placeholder") or attr("title") or attr("aria-label") or ""
        if not hint and control.type in LINE_TYPES:
            hint = control.value
        shown = label if label.startswith(hint) else f"{label} {hint}"
        if control.choices:
            listed = concepts(" ".join([c.label for c in control.choices[:_FIRST_CHOICES]]))
    own_words, named = read_concepts(own[:MAX_TEXT])
    shown_words, seen = read_concepts(shown[:MAX_TEXT])
    if control.type == "search":
        named |= {"search"}
    shape, styled = _SHAPES.get(control.type, control.type), concepts(styling)
    return Cue(control, shape, own_words, shown_words, named, seen, styled, listed, named | seen)
