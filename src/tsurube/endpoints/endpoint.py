"""An endpoint as the site file holds it. docs/scripted.md describes each key."""

from typing import Any, Literal

import msgspec

from tsurube.errors import SiteError


class Token(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where a value comes from: the reply to `url`, and one of the places below."""

    url: str
    method: str = "GET"
    cookie: str = ""
    selector: str = ""
    attribute: str = ""
    path: str = ""
    after: str = ""
    """The text that stands right before it in a page or a script."""


class Matching(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a page that has all its data picks the records for a query."""

    columns: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """What is searched: these columns, and the values at these paths of each item."""
    words: Literal["phrase", "all", "any"] = "phrase"
    at: Literal["anywhere", "word start", "start"] = "anywhere"
    exact_case: bool = False
    ignores_accents: bool = False
    order: str = ""
    """The column that the records are sorted by, with `-` before it for a falling order."""


class Larger(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The largest pages that the site offers, and that were seen to turn."""

    page_size: int
    change: dict[str, Any]
    next_page: dict[str, Any] | None = None


class Endpoint(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`request` is a call with holes. The other calls here are changes to be merged into it."""

    request: dict[str, Any]
    box: str
    """The key of the form's field whose text fills `{{query}}`."""
    only_words: bool = False
    """What the page does with punctuation isn't known, so a query with some needs the browser."""
    fields: dict[str, dict[str, Any]] = {}
    """By a field's key, by `key=option`, or by `key>=` and `key<=` for the ends of a range."""
    witnesses: dict[str, dict[str, Any]] = {}
    """By a field's key, or by that of a range's end: a change that brought other records."""
    witness_query: str = ""
    """The words for which they did. If one no longer does, the site ignores that field."""
    without_query: dict[str, Any] | None = None
    next_page: dict[str, Any] | None = None
    next_link: str = ""
    """The path at which a reply has the next page's address, in place of `next_page`."""
    tokens: dict[str, Token] = {}
    visits: tuple[str, ...] = ()
    """Addresses to fetch first, for the cookies that they set."""

    items: str | None = None
    """The path of the list in a JSON reply. With None, the site's rule reads HTML."""
    html: str | None = None
    """The path of that HTML in a JSON reply. With None, the reply itself is HTML."""
    frame: str = ""
    """The tags that stand open around the HTML, once the page has put it in its place."""
    text: str = ""
    """The template of a record's whole text."""
    keys: tuple[str, ...] = ()
    """Paths that every item has. If they go, the site has changed."""
    traits: tuple[str, ...] | None = None
    """The reductions and flags of the items that the page was seen to show."""
    order: str = ""
    """The column by which the page sorts a reply, with `-` before it for a falling order."""
    total: str = ""
    pages: str = ""
    more: str = ""
    """The paths of the number of results, the number of pages, and whether a page follows."""
    page_size: int = 0
    larger: Larger | None = None
    grows: bool = False
    """Each page repeats those before it."""
    whole_up_to: int = 0
    """With no paging seen: the longest reply that was seen to hold all the results."""
    empty_status: int = 200
    """The status with which it says that it has found nothing."""
    matching: Matching | None = None


class UnlearnedError(SiteError):
    """The endpoint cannot do this search, or none can be learned. A browser can."""
