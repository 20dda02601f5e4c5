"""What a JSON or XML reply says beside its list: an error in its body, a total in its headers."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from tsurube.payloads.header_statement import with_headers
from tsurube.payloads.outcome import corrections, reported_error
from tsurube.records import Listing, Record
from tsurube.searching.judging.echo import ECHO_SHARE, showing
from tsurube.web.obstacles import failed_error
from tsurube.web.response import Response


def as_whole_reply(page: Response, listing: Listing, typed: Sequence[str]) -> Listing:
    """The listing of a reply's body, with what its headers add. Raises if it is only an error."""
    found = listing.item_list
    if not listing.records and (said := reported_error(page.tree.json)):
        raise failed_error(page, said)
    if not (found and found.items):
        return listing
    stated = with_headers(found.said, page.headers, len(found.items))
    doubt = listing.doubt or changed_query(found.payload, listing.records, typed)
    return replace(listing, total=stated.total, item_list=replace(found, said=stated), doubt=doubt)


def changed_query(payload: Any, records: list[Record], typed: Sequence[str]) -> str | None:
    """A warning, if a reply names other words than those typed, and its records are for them."""
    if not typed or showing(records, typed):
        return None
    used = (words for words in corrections(payload) if showing(records, [words]) >= ECHO_SHARE)
    return next((f'the site changed the query to "{words}".' for words in used), None)
