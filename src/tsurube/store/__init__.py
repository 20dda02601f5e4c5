"""The SQLite database of extracted values, and attribute search in it."""

from tsurube.store.entry import Entry, Extracted, entry
from tsurube.store.read import attributes, commonest, count, find, find_json
from tsurube.store.write import stored

__all__ = [
    "Entry",
    "Extracted",
    "attributes",
    "commonest",
    "count",
    "entry",
    "find",
    "find_json",
    "stored",
]
