"""What is known of a field once the page around it has been read."""

import msgspec

from tsurube.forms.controls import Control


class Label(msgspec.Struct, gc=False):
    """A field's name, and the surroundings that tie it to its neighbours.

    `before` and `after` are the texts that touch the field, and `line` numbers its line. `terms`
    has the text of each radio button or checkbox. `headings` are the names over the field, nearest
    first; a `lone` checkbox has one only if it opens a run. `other_names` are texts that a person
    might also call it by, such as its placeholder. `twin` is the box that a widget shows in its
    place. A field `has_a_sample` if its placeholder shows a value, and is no name.

    `picker` is the pull-down or the first radio button that says what the box holds, and `picked`
    whether that is the box's only real name. `operator` marks a pull-down that says how to compare
    or combine. `switch` is the radio button or checkbox that shares its text with this field and
    turns it on.
    """

    text: str = ""
    source: str = "none"
    confidence: float = 0.0
    before: str = ""
    after: str = ""
    line: int = -1
    terms: tuple[str, ...] = ()
    has_a_sample: bool = False
    lone: bool = False
    headings: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    twin: Control | None = None
    picker: Control | None = None
    picked: bool = False
    operator: bool = False
    switch: Control | None = None

    @property
    def heading(self) -> str:
        return self.headings[0] if self.headings else ""
