"""What goes in and comes out: forms as `tsurube forms` prints them, and unified fields."""

import msgspec


class OptionRow(msgspec.Struct, frozen=True):
    value: str | None = None
    label: str | None = None


class FieldRow(msgspec.Struct, frozen=True):
    """`column` is the column of the results in which the field's value comes back, if known."""

    name: str | None = None
    type: str | None = None
    label: str | None = None
    options: list[OptionRow] | None = None
    role: str | None = None
    data_type: str | None = None
    column: str | None = None


class FormRow(msgspec.Struct, frozen=True):
    source: str
    index: int
    fields: list[FieldRow]


class Member(msgspec.Struct, frozen=True):
    """One form's field."""

    source: str
    index: int
    name: str


class Unified(msgspec.Struct, frozen=True):
    """Fields that mean the same, at most one from each form."""

    name: str
    members: list[Member]
