"""The parsed page that everything else shares: its tree, its text and its table grids.

- `tree` parses a page once, with `encoding` for its bytes and `urls` for its links.
- `json_text`, `xml_data` and `feeds` decode a reply that is data and no page.
- `garbling` notices text that may have been read in the wrong encoding.
- `layout` is the one walk for the text that a reader sees.
- `markup` reads tags and class names, and judges regions such as menus and sidebars.
- `grid` lays out a table's cells, and `inert` makes a copy of a page that is safe to show.
- `structured` reads JSON-LD and microdata.
- `editing` changes a copy of a page, as a site's script would.
"""

from turbohtml import Element, Node, Text, escape

from tsurube.html.encoding import (
    decode,
    encode,
    encoding_name,
    missing_characters,
    named_encoding,
    output_encoding,
    overriding,
    stated_charset,
)
from tsurube.html.grid import Cell, Grid
from tsurube.html.layout import BLOCKS, UNSEEN, is_hidden, is_shown, lines, text
from tsurube.html.tree import MAX_PAGE_BYTES, Tree, select
from tsurube.html.urls import resolve
from tsurube.words import fold, squeeze

__all__ = [
    "BLOCKS",
    "MAX_PAGE_BYTES",
    "UNSEEN",
    "Cell",
    "Element",
    "Grid",
    "Node",
    "Text",
    "Tree",
    "decode",
    "encode",
    "encoding_name",
    "escape",
    "fold",
    "is_hidden",
    "is_shown",
    "lines",
    "missing_characters",
    "named_encoding",
    "output_encoding",
    "overriding",
    "resolve",
    "select",
    "squeeze",
    "stated_charset",
    "text",
]
