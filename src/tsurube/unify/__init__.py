"""Group what means the same across sites: fields of forms, their options and result columns.

`fields` groups the fields of many forms (`rows`), in these steps:

1. `profile` describes each field, in the words and meanings of `terms`.
2. `pairs` picks the pairs worth comparing, `evidence` gives their signs, and `model` their chances.
3. `cluster` joins them into groups, and `names` names each group.

`options` finds one site's option by another's name for it, and `columns` groups result columns.

Every search loads this package, and few group anything. So `fields` and `columns` are not loaded
here: import `unify` and `unify_columns` from them.
"""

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
]
