"""The parsed page that everything else shares: its tree, its text and its table grids."""

from turbohtml import Element, Node, Text

from tsurube.html.encoding import decode, encode, encoding_name, missing_characters, output_encoding
from tsurube.html.grid import Cell, Grid
from tsurube.html.text import BLOCKS, UNSEEN, fold, is_hidden, lines, squeeze, text
from tsurube.html.tree import MAX_PAGE_BYTES, Tree, select
from tsurube.html.urls import resolve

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
    "fold",
    "is_hidden",
    "lines",
    "missing_characters",
    "output_encoding",
    "resolve",
    "select",
    "squeeze",
    "text",
]
