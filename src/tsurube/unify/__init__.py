"""Group what means the same across sites: fields of forms, their options and result columns."""

from tsurube.unify.columns import unify_columns
from tsurube.unify.fields import unify
from tsurube.unify.options import match_option
from tsurube.unify.rows import FieldRow, FormRow, Member, OptionRow, Unified
from tsurube.unify.terms import concept

__all__ = [
    "FieldRow",
    "FormRow",
    "Member",
    "OptionRow",
    "Unified",
    "concept",
    "match_option",
    "unify",
    "unify_columns",
]
