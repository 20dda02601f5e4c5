"""What the user asks for: an attribute and what stands for its values."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, get_args

import msgspec

from tsurube.errors import LimitError, UsageError

ValueType = Literal["money", "date", "number"]

# Far above any real list, so that a wrong file is refused before it fills the memory.
MAX_WORDS = 2_000_000


class Attribute(msgspec.Struct, frozen=True):
    """Something to extract. Its candidates come from words, a type, a function or the page."""

    name: str
    words: Sequence[str] = ()
    type: str | None = None
    finder: Callable[[str], Iterable[str]] | None = None
    stated: bool = False
    """It needs nothing else, since the pages state it in their JSON-LD or microdata."""

    def __post_init__(self) -> None:
        types = get_args(ValueType)
        if not self.name.strip():
            raise UsageError("an attribute needs a name, such as ingredients or price.")
        if isinstance(self.words, str):
            raise UsageError(f'the words of "{self.name}" are one string. Give a list of words.')
        if self.type is not None and self.type not in types:
            raise UsageError(f'"{self.type}" is not a type. The types: {", ".join(types)}.')
        if not (self.words or self.type or self.finder or self.stated):
            raise UsageError(f'"{self.name}" has no words. Give it a word list or a type.')
        if len(self.words) > MAX_WORDS:
            raise LimitError(
                f'"{self.name}" has over {MAX_WORDS:,} words, the limit. Keep the commonest.'
            )
