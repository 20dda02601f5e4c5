"""Keep the records of a long list small: they have the same keys, and often the same values."""

from typing import Any


class Packer:
    """Copies the dicts of one list's records into about half of the memory.

    The attributes of a class's instances are ordinary dicts that store their keys only once
    (PEP 412). So each copy is the `__dict__` of an instance that is made just for that.
    """

    def __init__(self) -> None:
        self._classes: dict[str, type] = {}

    def packed(self, sort: str, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Copies of some dicts that share their keys with all of their sort, and equal texts."""
        row_class = self._classes.setdefault(sort, type(sort, (), {}))
        texts: dict[str, str] = {}
        copies = []
        for row in rows:
            copies.append(copy := row_class().__dict__)
            for name, value in row.items():
                copy[name] = texts.setdefault(value, value) if type(value) is str else value
        return copies
