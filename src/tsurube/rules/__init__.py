"""One rule for a site's records and for a wrapper alike, and what applying it means.

A *rule* is a *scope* (CSS for the records, or the whole page) and *fields*. Applying one infers
nothing. In the order in which a page passes through them:

    rule        the data, key by key; `edits` makes and checks what users write

A list of records (`items` does the same for JSON):

    records     finds the scope's matches, and gives the records; `long_lists` keeps many small
    runs        records that are several siblings, or the text between separators
    tables      a row's cells and their headings; `header_rows` tells which row has those
    groups      the heading of the group that a record stands in
    marks       what is hidden or crossed out in the list
    filling     reads the records a column at a time
    parts       what one field finds in one record, from its elements to its value
    placing     which column a value is in, where a record has fewer or more than the others
    texts       trims a value, or completes it from a tooltip, a `datetime` or an icon
    links       where a value leads; `pictures` is where a picture is

A whole page, for a wrapper:

    passages    the page's texts, with their lines and headings
    conditions  what one field finds among them

For both:

    elements    the one reader of an element's text; `raised` is its cents and footnotes
    labels      the one reader of "Label: value"
    delimiters  cutting a text by `left`, `right`, `split`, `extract` and `unit`
    kinds       money, date, year, number or words
    selectors   the one writer of CSS, for those who learn rules
"""

from tsurube.rules.rule import Field, Rule

__all__ = ["Field", "Rule"]
