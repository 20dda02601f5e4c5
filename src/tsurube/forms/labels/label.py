"""What is known of a field once the page around it has been read."""

import msgspec

from tsurube.forms.controls import Control


class Label(msgspec.Struct, gc=False):
    """A field's name, and the surroundings that tie it to its neighbours.

    `before` and `after` are the texts that touch the field, and `line` numbers its line. `terms`
    has the text of each radio button or checkbox. `heading` is the name over a run of `lone`
    checkboxes, or over a field called only "From" or "Month".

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
    lone: bool = False
    heading: str = ""
    picker: Control | None = None
    picked: bool = False
    operator: bool = False
    switch: Control | None = None
