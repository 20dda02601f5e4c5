"""The records of a result page, found with no example."""

from tsurube.records.find import find_records, propose_rules
from tsurube.records.listing import Hints, Listing, Record
from tsurube.records.names import column_name
from tsurube.records.rule import Column, RecordRule

__all__ = [
    "Column",
    "Hints",
    "Listing",
    "Record",
    "RecordRule",
    "column_name",
    "find_records",
    "propose_rules",
]
