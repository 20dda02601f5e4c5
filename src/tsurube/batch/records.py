"""The records of many result pages."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Unpack

import msgspec
from msgspec.structs import asdict

from tsurube.batch.pages import Bulk, Doubted, map_pages
from tsurube.batch.sources import Pages
from tsurube.html import Tree, select
from tsurube.page import Page
from tsurube.records import Hints, Record, find_records
from tsurube.records.reading import unfilled, with_own_columns
from tsurube.request import Request
from tsurube.rules import Field
from tsurube.rules.edits import Columns, finds_nothing, written_columns


class PageRecord(Record, frozen=True, omit_defaults=True):
    """A record, with the file or URL of its page."""

    source: str


class NextPage(msgspec.Struct, frozen=True):
    """`request` is None on the last page, and where only JavaScript knows the way."""

    source: str
    request: Request | None


def read_records(
    pages: Pages, *, records: str | None = None, columns: Columns = (), **options: Unpack[Bulk]
) -> Iterator[PageRecord]:
    """The records of each page. `records` is a CSS selector that overrides what is inferred.

    `columns` adds or replaces columns: `{"sku": "span.code", "pdf": "a.download@href"}`.
    """
    if records is not None:
        select(Tree("").document, records)
    logged_in = bool(options.get("cookies") or options.get("headers"))
    own = written_columns(columns)
    found = map_pages(
        pages, partial(_records, Hints(selector=records), own, logged_in), True, **options
    )
    return _checked(found, own) if own else found


def _checked(records: Iterator[PageRecord], own: Sequence[Field]) -> Iterator[PageRecord]:
    """A column may be missing from any one page, but not from all."""
    has_records = False
    for record in records:
        has_records, own = True, unfilled(own, [record])
        yield record
    if has_records and own:
        raise finds_nothing(own[0])


def read_next_pages(pages: Pages, **options: Unpack[Bulk]) -> Iterator[NextPage]:
    """For each page, the request for the next page of results."""
    return map_pages(pages, _next_page, True, **options)


def _records(
    hints: Hints, own: Sequence[Field], logged_in: bool, source: str, tree: Tree
) -> list[PageRecord]:
    listing = with_own_columns(tree, find_records(tree, hints), own, hints)
    if source == tree.url and not (listing.records or listing.says_empty):
        _raise_obstacle(tree, source, logged_in)
    rows = [PageRecord(**asdict(record), source=source) for record in listing.records]
    return Doubted(rows, listing.doubt) if listing.doubt else rows


def _raise_obstacle(tree: Tree, url: str, logged_in: bool) -> None:
    """A challenge or an error that a site served is not a page with no records."""
    from tsurube.web.obstacles import obstacle
    from tsurube.web.response import Response

    response = Response(Request("GET", url), 200, {}, b"")
    response.tree = tree
    if error := obstacle(response, login=logged_in):
        raise error


def _next_page(source: str, tree: Tree) -> list[NextPage]:
    return [NextPage(source, Page(tree).next_page)]
