"""One rule for a site's records and for a wrapper alike, and what applying it means.

A *rule* is a *scope* (CSS for the records, or the whole page) and *fields*. Applying one infers
nothing. In the order in which a page passes through them:

    rule        the data, key by key; `edits` makes and checks what users write
    records     finds the scope's matches, and puts each record together; `items` does so for JSON
    runs        records that are several siblings, or the text between separators
    tables      a row's cells, and the heading over each
    parts       what one field finds in one record, from its elements to its value
    passages    a whole page as a wrapper reads it; `conditions` is what one field finds there
    delimiters  cutting a text by `left`, `right`, `split` and `extract`, for both
    texts       the text of a value: cents, footnotes, tooltips, icons
    labels      the one reader of "Label: value"
    kinds       money, date, year, number or words: it tells which value a record lacks
    links       addresses and pictures
    selectors   the one writer of CSS, for those who learn rules
"""

from tsurube.rules.rule import Field, Rule

__all__ = ["Field", "Rule"]
