"""The records of a result page, found with no example.

- `find` is the way in: it tries a known rule, and else infers one.
- `known_rule` checks that nothing around a rule's records caps or denies them.
- `second_lists` leaves out bestsellers and the like that have the results' markup.
- `lists/` picks the elements that are the records, or says why there are none.
- `ungrouping` takes the records out of groups that were picked in their place.
  `joined_records` notices groups that only another page shows to be such.
- `columns/` cuts those into fields, and names them.
- `reading` turns either into a `Listing`, which `listing` defines with the `Hints` that go in.
- `widening` adds the columns that a later page has and the rule leaves `unread`. With it,
  `refilling` mends the prices that a sale has moved, and `sold_out` notes what is not to be had.
"""

from tsurube.records.columns.offers import column_name
from tsurube.records.find import find_records, propose_rules
from tsurube.records.listing import Hints, Listing
from tsurube.rules.records import Record

__all__ = [
    "Hints",
    "Listing",
    "Record",
    "column_name",
    "find_records",
    "propose_rules",
]
