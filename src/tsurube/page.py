"""One page's forms, records and next page. Each is worked out, and imported, on first use."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from tsurube.errors import UsageError
from tsurube.html import Tree, named_encoding, resolve
from tsurube.option_names import worded
from tsurube.request import Request

if TYPE_CHECKING:
    from tsurube.forms import Form
    from tsurube.records import Listing, Record


class Page:
    """What `parse` returns."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.url = tree.url

    @cached_property
    def forms(self) -> "list[Form]":
        """The forms as `document.forms` counts them, then any controls outside a form."""
        from tsurube.forms import find_forms

        return find_forms(self.tree)

    @cached_property
    def records(self) -> "list[Record]":
        """The results that the page lists."""
        return self._listing.records

    @cached_property
    def next_page(self) -> Request | None:
        """The request for the next page of results."""
        from tsurube.pager import find_next

        if self.tree.is_json:
            from tsurube.pager.replies import next_in_json

            found = self._listing.item_list
            following = next_in_json(self.tree, found) if found else None
        else:
            following = find_next(self.tree)
        return following.request if following else None

    @cached_property
    def _listing(self) -> "Listing":
        from tsurube.records import find_records

        return find_records(self.tree)


def parse(data: bytes | str, url: str | None = None, encoding: str | None = None) -> Page:
    """Read a page or JSON, with no I/O. `encoding` is the HTTP header's charset, if any."""
    if not isinstance(data, bytes | str):
        raise UsageError(f"parse takes a page's bytes or text, not a {type(data).__name__}.")
    if url is not None and not resolve("?", url):
        raise UsageError(f'"{url}" is not an absolute URL. Give one like https://shop.example/find')
    # Python's name for an encoding is taken too, but like a browser we ignore a header's nonsense.
    with suppress(UsageError):
        encoding = encoding and named_encoding(encoding)
    tree = Tree(data, url, encoding)
    if tree.garbled:
        import logging

        logging.getLogger("tsurube").warning("%s: %s", url or "the page", worded(tree.garbled))
    return Page(tree)
