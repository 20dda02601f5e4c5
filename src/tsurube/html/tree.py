"""One page, parsed once."""

from functools import cached_property

import turbohtml
from turbohtml import Document, Element, Node, TokenType

from tsurube.errors import InputError, LimitError, UsageError
from tsurube.html.encoding import output_encoding
from tsurube.html.grid import Grid
from tsurube.html.urls import resolve

# Dense HTML takes about 19 times its size in memory; real result pages are under 5 MB.
MAX_PAGE_BYTES = 32 * 2**20

_NOT_PAGES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"RIFF": "a WebP image or a media file",
    b"PK\x03\x04": "a ZIP archive or an office document",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"\x1f\x8b": "a gzip archive",
    b"bplist00": "a Safari web archive",
}


class Tree:
    """A page's document with what is needed to read it: its address and its encoding.

    The tree is shared by forms, records and wrappers, so nothing may change it.
    """

    def __init__(
        self, data: bytes | str, url: str | None = None, encoding: str | None = None
    ) -> None:
        _refuse_what_is_no_page(data)
        # Browsers ignore a charset that they don't know.
        label = encoding if encoding and output_encoding(encoding) else None
        self.data = data
        self.url = url
        self.document: Document = turbohtml.parse(data, encoding=label, detect_encoding=True)
        self._label = label
        self._grids: dict[Element, Grid] = {}

    @cached_property
    def encoding(self) -> str:
        """The encoding in which the page's forms and links send text."""
        label = self.document.encoding or self._label
        if not label and (
            meta := self.document.select_one("meta[charset], meta[content*=charset i]")
        ):
            declared = meta.attr("charset") or (meta.attr("content") or "").rpartition("=")[2]
            label = declared.strip("'\"; ")
        return output_encoding(label or "utf-8") or "utf-8"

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
        for token in turbohtml.tokenize(source, capture_attributes=False):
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
    if isinstance(data, bytes):
        for magic, name in _NOT_PAGES.items():
            if data.startswith(magic):
                raise InputError(f"this is {name}, not an HTML page. Give the page's HTML.")
