"""A dict that forgets what is old, and what doesn't fit."""

from collections.abc import Hashable
from threading import Lock
from time import monotonic
from typing import Generic, TypeVar

# As long as a person might keep a form open in a tab, and search with it again.
LIFE_SECONDS = 300

V = TypeVar("V")


class Recent(Generic[V]):
    """The sizes of its values add up to at most `room`. The oldest gives way first."""

    def __init__(self, room: int) -> None:
        self._room, self._used, self._lock = room, 0, Lock()
        self._items: dict[Hashable, tuple[V, int, float]] = {}

    def get(self, key: Hashable) -> V | None:
        value, _, put_at = self._items.get(key, (None, 0, 0.0))
        return value if monotonic() - put_at < LIFE_SECONDS else None

    def put(self, key: Hashable, value: V, size: int = 1) -> None:
        with self._lock:
            self._drop(key)
            if size > self._room:
                return
            while self._used + size > self._room:
                self._drop(next(iter(self._items)))
            self._items[key] = value, size, monotonic()
            self._used += size

    def _drop(self, key: Hashable) -> None:
        if key in self._items:
            self._used -= self._items.pop(key)[1]
