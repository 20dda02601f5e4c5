"""From the elements of some records to the fields of a rule.

It works on a sample of the records, and with the applier's own functions, so that the values which
it judges are the very ones that the rule will give.

    sample        picks the records to learn from
    template      lays the records over each other: a *place* is the same element in each
    cutting       picks the places that are *sources* of values, and not mere emphasis
    labelling     finds the labels among their texts
    aligning      lines each source's texts up in *columns*, by label, separator and position
    cells         does those steps for a table's rows, whose cells are mostly whole values
    titles        chooses the column of titles
    names         names the others, from `markup_names`, `value_names` and `captions`
    rejoining     makes a cell or a line whole again where its parts got no names
    junk          leaves out commands, captions, counters and copies
    attributes    finds the record's own link, its picture, and values that have no text
    learning      runs these steps, and writes the fields
"""
