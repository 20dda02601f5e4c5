"""The SQLite database of extracted values and of searches' records, and attribute search in it.

- `database`: the format and its versions.
- `entry`, `write`: storing a page's values. `where`, `read`: finding pages by them.
- `kept`: a search's record as it is stored.
- `addresses`, `keys`: what makes two sightings one record, and what is a change.
- `records`, `views`: storing records, and each site's plain view of them.
- `changes`: what differs from the last run of a search.
"""

from tsurube.store.entry import Entry, Extracted, entry
from tsurube.store.read import attributes, column_values, commonest, count, find, find_json
from tsurube.store.write import stored

__all__ = [
    "Entry",
    "Extracted",
    "attributes",
    "column_values",
    "commonest",
    "count",
    "entry",
    "find",
    "find_json",
    "stored",
]
