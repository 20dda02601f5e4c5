"""What can be asked of a form, and where in the form each answer goes."""

import msgspec

from tsurube.forms.compounds import Slot
from tsurube.forms.fields import Bound, Field, Option


class Parameter(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that can be asked for. A `range` takes `low..high`; `main` takes the query."""

    key: str
    label: str
    data_type: str = "string"
    range: bool = False
    multiple: bool = False
    role: str | None = None
    options: tuple[Option, ...] = ()
    required: bool = False
    minimum: Bound = None
    maximum: Bound = None
    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    main: bool = False


class Row(msgspec.Struct, frozen=True, eq=False):
    """A box, and the option of its pull-down that gives it one meaning.

    `joint` is the operator that joins it to the row above, with its option for "and".
    """

    box: Field
    picker: Field
    option: Option
    joint: tuple[Field, Option] | None


class Target(msgspec.Struct, frozen=True, eq=False, gc=False):
    """A parameter and where its value goes: in `slots`, or in any one of `rows`.

    One that is not `listed` is reached only by naming it. Most of those are a `part` of another
    target, whose slots are the `whole`: its "low" or "high" end, or its "year", "month" or "day".
    """

    parameter: Parameter
    slots: tuple[Slot, ...] = ()
    rows: tuple[Row, ...] = ()
    aliases: tuple[str, ...] = ()
    listed: bool = True
    part: str = ""
    whole: tuple[Slot, ...] = ()

    @property
    def field(self) -> Field:
        """The first field that it fills."""
        return self.slots[0].fields[0] if self.slots else self.rows[0].box
