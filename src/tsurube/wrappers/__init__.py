"""Wrappers learned from a word list and unlabelled pages: trees in, data out.

An *attribute* is something to extract, such as "ingredients". A *template* is the mould of some
pages. A *wrapper* is a field of `tsurube.rules` that finds one attribute on one template.

Learning, in the order in which data passes (`learning` runs it, and writes a `report`):

- `templates` sorts the pages by their `signatures`, and `sample` compares those of one template.
- `attribute` is what the user asks for. `dictionary` judges a text by it, with the `shapes` of its
  words and what its name says (`names`). `stated` takes examples from JSON-LD and microdata.
- `candidates` proposes many wrappers, from `paths` and `delimiters`.
- `choose` ranks them by their `features`. Of a list it judges the `list_items` one by one, and
  `list_cover` finds wrappers for the likely ones. `mixed` leaves out other fields' values, and
  `doubled` a list's second copy. `confidence` keeps the result, warns of it or refuses it.
- `new_words` turns the values into words for other sites. `paper` is the published method.

Applying: `file` is the wrapper file, `migration` opens an older one, and `extractor` applies it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tsurube.wrappers.attribute import MAX_WORDS, Attribute
from tsurube.wrappers.extractor import Extractor
from tsurube.wrappers.file import FORMAT, VERSION, Signature, Template, Wrappers
from tsurube.wrappers.report import AttributeReport, Learned, Report, TemplateReport

if TYPE_CHECKING:
    from tsurube.tabular import read_words
    from tsurube.wrappers.labelled import labelled_values
    from tsurube.wrappers.learning import learn

# Imported on first use, so that extracting doesn't pay for the code that learns.
_LATE = {
    "labelled_values": "wrappers.labelled",
    "learn": "wrappers.learning",
    "read_words": "tabular",
}

__all__ = [
    "FORMAT",
    "MAX_WORDS",
    "VERSION",
    "Attribute",
    "AttributeReport",
    "Extractor",
    "Learned",
    "Report",
    "Signature",
    "Template",
    "TemplateReport",
    "Wrappers",
    "labelled_values",
    "learn",
    "read_words",
]


def __getattr__(name: str) -> object:
    if name not in _LATE:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"tsurube.{_LATE[name]}"), name)
