"""`unify`, from a file or from rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from tsurube.errors import InputError
from tsurube.files import StrPath, json_rows, read_input
from tsurube.unify import FormRow, Unified
from tsurube.unify.fields import unify


def unify_forms(forms: StrPath | Iterable[Mapping[str, Any]]) -> list[Unified]:
    """Group the fields that mean the same. `forms` is what `forms` prints: a file, - or rows."""
    if isinstance(forms, Iterable) and not isinstance(forms, str):
        rows: list[Any] = list(forms)
    else:
        rows = json_rows(*read_input(forms))
    try:
        return unify(msgspec.convert(rows, list[FormRow]))
    except msgspec.ValidationError as error:
        raise InputError(f"these are not forms as `tsurube forms` prints them: {error}.") from error
