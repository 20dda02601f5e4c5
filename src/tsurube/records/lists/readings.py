"""The ways to take a page other than as a list that was proposed."""

from collections.abc import Sequence
from functools import cached_property

import msgspec

from tsurube.html import Element
from tsurube.records.lists.boxes import Box


class NoList(msgspec.Struct, frozen=True):
    """An article, a form, an error, or a page that we can't read."""


class NoResults(msgspec.Struct, frozen=True):
    """The site says that nothing was found, in these words or by a table with no rows."""

    sentence: str | None


class OneItem(msgspec.Struct, frozen=True):
    """The search went straight to the page of its only result."""

    region: Box
    heading: Box


class AsRuled:
    """The records are those that a known rule matched: these texts, with these top elements."""

    def __init__(self, texts: Sequence[str], elements: Sequence[Sequence[Element]]) -> None:
        self.texts, self.elements = texts, elements

    def __len__(self) -> int:
        return len(self.texts)

    def holds(self, box: Box) -> bool:
        """Whether a box is one of the records, or inside one."""
        return box.element in self._tops or not self._tops.isdisjoint(box.element.ancestors)

    @cached_property
    def _tops(self) -> set[Element]:
        return {element for record in self.elements for element in record}
