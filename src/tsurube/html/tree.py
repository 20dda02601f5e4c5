"""One page, parsed once."""

import re
from functools import cached_property
from typing import Any

from turbohtml import Document, Element, Node, TokenType, parse, tokenize

from tsurube.errors import InputError, LimitError, UsageError
from tsurube.html.encoding import output_encoding
from tsurube.html.garbling import garbling
from tsurube.html.grid import Grid
from tsurube.html.json_text import decoded_json
from tsurube.html.urls import resolve
from tsurube.html.xml_data import decoded_xml
from tsurube.signatures import other_kind

# Dense HTML takes about 19 times its size in memory; real result pages are under 5 MB.
MAX_PAGE_BYTES = 32 * 2**20
# Tiny elements take far more: with its share of the records, each needs about 500 bytes.
MAX_ELEMENTS = 1_500_000
# Any element but a cell or a link may be a record of its own, and then needs three times as much.
MAX_POSSIBLE_RECORDS = 500_000

_XML_ENCODING = rb"""<\?xml[^>]{0,100}encoding\s*=\s*["']([\w-]+)"""


class Tree:
    """A page's document with what is needed to read it: its address and its encoding.

    The tree is shared by forms, records and wrappers, so nothing may change it.
    """

    def __init__(
        self, data: bytes | str, url: str | None = None, encoding: str | None = None
    ) -> None:
        _refuse_what_is_no_page(data)
        encoding = encoding or _xml_encoding(data)
        # Browsers ignore a charset that they don't know.
        label = encoding if encoding and output_encoding(encoding) else None
        self.data = data
        self.url = url
        self.json: Any = decoded_xml(data, label) or decoded_json(data, label)
        """The value of data that is JSON or XML, and no page. The document is blank then."""
        self.is_json = self.json is not None
        markup = "" if self.is_json else data
        self.document: Document = parse(markup, encoding=label, detect_encoding=True)
        self.declared = label
        """The encoding that was given with the page, or that its XML declaration gives."""
        self._grids: dict[Element, Grid] = {}

    @cached_property
    def encoding(self) -> str:
        """The encoding in which the page's forms and links send text."""
        label = self.document.encoding or self.declared
        if not label and (
            meta := self.document.select_one("meta[charset], meta[content*=charset i]")
        ):
            declared = meta.attr("charset") or (meta.attr("content") or "").rpartition("=")[2]
            label = declared.strip("'\"; ")
        return output_encoding(label or "utf-8") or "utf-8"

    @cached_property
    def garbled(self) -> str | None:
        """Why the page's text may have been read in the wrong encoding, and the remedy."""
        return garbling(self)

    @cached_property
    def base(self) -> str | None:
        """The URL against which links resolve."""
        base = self.document.select_one("base[href]")
        href = base and resolve(base.attr("href") or "", self.url, self.encoding)
        return href if href and href.startswith(("http:", "https:")) else self.url

    @cached_property
    def body(self) -> Element:
        """The `body`, or the root of a page that has none."""
        body = self.document.select_one("html > body") or self.document.root
        assert body is not None  # The parser always makes a root.
        return body

    def link(self, href: str | None) -> str | None:
        """Where a link leads. None for `#…`, `javascript:`, `mailto:` and invalid links."""
        if href is None or href.lstrip().startswith("#"):
            return None
        url = resolve(href, self.base, self.encoding)
        if not url or url.startswith(("http:", "https:")):
            return url or None
        scheme, colon, _ = url.partition(":")
        return None if colon and not any(mark in scheme for mark in "/?#") else url

    def grid(self, table: Element) -> Grid:
        """A table's grid, laid out at most once."""
        if table not in self._grids:
            self._grids[table] = Grid(table)
        return self._grids[table]

    def form_end_tags(self) -> list[tuple[int, int]]:
        """The line and column of each `</form>`. This costs more than the parse."""
        source = self.data
        if isinstance(source, bytes):
            source = source.decode(f"whatwg-{self.document.encoding}").removeprefix("\ufeff")
        positions, templates = [], 0
        for token in tokenize(source, capture_attributes=False):
            tag = token.tag
            if tag == "template":
                templates = max(0, templates + (1 if token.type is TokenType.START_TAG else -1))
            elif tag == "form" and not templates and token.type is TokenType.END_TAG:
                positions.append((token.line, token.col))
        return positions


def select(node: Node, selector: str) -> list[Element]:
    """The matches of a CSS selector that a user wrote."""
    try:
        return node.select(selector)
    except (ValueError, RecursionError) as error:
        raise UsageError(f'"{selector}" is not a valid CSS selector: {error}') from error


def _refuse_what_is_no_page(data: bytes | str) -> None:
    if len(data) > MAX_PAGE_BYTES:
        raise LimitError(f"the page is over the limit of {MAX_PAGE_BYTES >> 20} MB.")
    if len(data) > len("<p>") * MAX_POSSIBLE_RECORDS and (limit := _exceeded_limit(data)):
        raise LimitError(
            f"the page is over the limit of {limit}. "
            "Split it, or ask the site for fewer rows at a time."
        )
    if isinstance(data, bytes) and (kind := other_kind(data)):
        advice = kind[1] or "Give the page's HTML."
        raise InputError(f"this is {kind[0]}, not an HTML page. {advice}")


def _exceeded_limit(data: bytes | str) -> str | None:
    """Which limit on elements a page is over, as far as its start tags tell before it is parsed."""
    source = data.encode(errors="replace") if isinstance(data, str) else data
    elements = source.count(b"<") - source.count(b"</")
    if elements > MAX_ELEMENTS:
        return f"{MAX_ELEMENTS:,} elements"
    if elements > MAX_POSSIBLE_RECORDS:
        cells_and_links = sum(map(source.count, (b"<td", b"<TD", b"<a ", b"<A ")))
        if elements - cells_and_links > MAX_POSSIBLE_RECORDS:
            return f"{MAX_POSSIBLE_RECORDS:,} elements other than cells and links"
    return None


def _xml_encoding(data: bytes | str) -> str | None:
    """What an XML declaration says. Browsers heed it unless a `meta` element says something."""
    found = re.match(_XML_ENCODING, data) if isinstance(data, bytes) else None
    if not found or b"charset" in found.string[:1024].lower():
        return None
    return output_encoding(found[1].decode())
