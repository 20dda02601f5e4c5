"""The rule: where things stand on a site's pages. It is plain data, which a user may edit."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from tsurube.values import ColumnType

Take = Literal["text", "lines", "nodes"]
Extract = Literal["money", "date", "year", "number"]
Kind = Literal["words", "prose", "money", "date", "year", "number"]
Separator = Literal["hr", "br br", "br"]
Count = Annotated[int, msgspec.Meta(ge=0)]

# The roles that change how a field is read. Any other, such as "author", only says what it means.
TITLE, URL, IMAGE, PRICE, OLD_PRICE = "title", "url", "image", "price", "old price"
STOCK = "stock"
# A field of this name, with the role "url", is where a deleted title stood.
TITLE_LINK = "title link"


class Field(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where a value stands. The keys apply in the order in which they are written here.

    Fields that share a name fill one column of a record, or one attribute of a page.
    """

    name: str
    role: str = ""
    """What the column counts as in merging, sorting and filtering, whatever it is called."""

    header: str = ""
    """Look in the table's cell under this heading."""
    column: Count = 0
    """Look in this cell of the row, from 1, if there is no `header` or the table has none."""
    selector: str = ""
    """CSS within the scope or the cell. It may begin with `>`. Nothing means the whole of it."""
    group: str = ""
    """CSS for the page's group headings. The one above the record is read in its place."""
    hidden: bool = False
    """Take the text of a record's hidden elements too."""

    attribute: str = ""
    """Take this attribute of each element in place of its text."""
    take: Take = "text"
    """Of each element: all its text, each of its own lines, or each of its own text nodes."""
    without: str = ""
    """CSS for the parts of an element that are left out of its text."""
    nth: Count = 0
    """Of each element's lines or text nodes, only this one. The first is 1."""

    label: str = ""
    """Keep what follows this label."""
    unlabelled: bool = False
    """Keep what follows no label."""
    after: str = ""
    """Words of the heading that opens the section with the values."""
    until: str = ""
    """Words of the heading that ends it. By default, any heading of the same rank does."""
    once: bool = False
    """Of several such sections, take only the first in which the selector finds something."""
    skip_headings: bool = False
    max_length: Count = 0
    cues: tuple[str, ...] = ()
    """Keep only the lists in which enough items hold one of these words. "0" is any number."""

    left: str = ""
    right: str = ""
    """Keep what stands between these. A text that lacks either gives nothing."""
    from_end: bool = False
    """Where `left` or `right` stands several times in a text, the last one counts."""
    split: tuple[str, ...] = ()
    """Cut the text into several values at each of these marks."""
    extract: Extract | None = None
    """Keep only the values of this kind that stand in the text."""
    unit: str = ""
    """Keep only the values that are a number and then a word that begins so: "bed" for "3 beds"."""
    ignore: tuple[str, ...] = ()
    """Texts that are no values, such as a caption or a command that shares their markup."""

    position: int = 0
    """Of all the values found, only this one. The first is 1, and the last is -1."""
    among: tuple[Kind, ...] = ()
    """The kinds of the values that `position` counts. They show which one a record lacks."""
    strict: bool = False
    """Where a record has fewer or more, leave out a value that could as well be another's."""
    fallback: bool = False
    """Apply it only where the fields of this name before it found nothing."""
    optional: bool = False
    """A site's field that was written by hand may find nothing, even in the probe's records."""
    type: ColumnType | None = None
    """How the text is typed. None until the site's pages have settled it."""

    json: str = ""
    """Where the records come as JSON: the template of the text, such as `by {{author.name}}`."""
    json_link: str = ""
    """The template of the address that the text links to."""


class Rule(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A scope, and the fields in it."""

    scope: str = ""
    """CSS for the records. Nothing means the whole page, as for a wrapper."""
    run: bool = False
    """Each match only starts a record, which runs on over its siblings to the next match."""
    separator: Separator | None = None
    """Each match holds many records, with this between them."""
    opens: str | None = None
    """Only the matches whose text begins with this label start a record."""
    fields: tuple[Field, ...] = ()
    labels: tuple[str, ...] = ()
    """The labels that the records show. A labelled value ends where the next label begins."""
    skipped: tuple[str, ...] = ()
    """Words, and places such as `div.meta > span`, that were found to be no column."""
    imprints: bool = False
    """Read "Tokyo : Heron Press, 1994" as if it had the labels "place", "publisher" and "year"."""
    count: str | None = None
    """CSS for the text that states the number of results."""
    json: str | None = None
    """In place of a scope: the path of the list, where a site's pages are JSON or hold it."""

    @property
    def names(self) -> list[str]:
        """The keys that a record's `fields` may have, in order."""
        return list(dict.fromkeys(field.name for field in self.fields if field.role != URL))

    @property
    def roles(self) -> dict[str, str]:
        """For each role, the name of the first column that has it."""
        return {field.role: field.name for field in reversed(self.fields) if field.role}

    def name_of(self, role: str) -> str:
        """What the column with a role is called. Without such a column, the role's own name."""
        return self.roles.get(role, role)

    def renamed(self, names: Mapping[str, str]) -> "Rule":
        """The same rule with some columns called otherwise. They keep their roles."""
        fields = tuple(replace(f, name=names.get(f.name, f.name)) for f in self.fields)
        return replace(self, fields=fields)
