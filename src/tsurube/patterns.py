"""Regular expressions that are compiled on first use.

Compiling one takes as long as importing a small module, and a command uses about half of those
that it imports. So a module's constant is `pattern(r"…")`, where `re.compile` would be usual.
"""

import re
from functools import cached_property
from typing import Any, cast


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Call its own methods, as in `_YEAR.search(text)`. The functions of `re` won't take it."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))


def _of_the_compiled(name: str) -> "cached_property[Any]":
    """Once read, the attribute is the compiled pattern's own, so a call costs nothing extra."""
    return cached_property(lambda self: getattr(re.compile(self.pattern, self._flags), name))


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    search = _of_the_compiled("search")
    match = _of_the_compiled("match")
    fullmatch = _of_the_compiled("fullmatch")
    findall = _of_the_compiled("findall")
    finditer = _of_the_compiled("finditer")
    split = _of_the_compiled("split")
    sub = _of_the_compiled("sub")
    subn = _of_the_compiled("subn")
    flags = _of_the_compiled("flags")
    groups = _of_the_compiled("groups")
    groupindex = _of_the_compiled("groupindex")
