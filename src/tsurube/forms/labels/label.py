"""What is known of a field once the page around it has been read."""

import msgspec

from tsurube.forms.controls import Control


class Label(msgspec.Struct, frozen=True):
    """A field's name, and the surroundings that tie it to its neighbours.

    `before` and `after` are the texts that touch the field on its line, and `line` numbers that
    line. `terms` has the text of each radio button or checkbox, and `heading` the name over a
    lone checkbox or over a field called "From" or "Month". `picker` is the pull-down or the first
    radio button that says what the box holds, and `picked` whether that is the box's only real
    name. `operator` marks a pull-down that says how to compare or combine.
    """

    text: str = ""
    source: str = "none"
    confidence: float = 0.0
    before: str = ""
    after: str = ""
    line: int = -1
    terms: tuple[str, ...] = ()
    heading: str = ""
    picker: Control | None = None
    picked: bool = False
    operator: bool = False
