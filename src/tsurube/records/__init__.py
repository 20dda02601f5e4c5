"""The records of a result page, found with no example."""

from tsurube.records.columns.names import column_name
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
