"""From the elements of some records to the fields of a rule.

It works on a sample of the records, and with the applier's own functions, so that the values which
it judges are the very ones that the rule will give.

    sample        picks the records to learn from
    template      lays the records over each other: a *place* is the same element in each
    siblings      says which children are one place, and `locating` writes a place's selector
    cutting       picks the places that are *sources* of values: not mere emphasis, nor the parts
                  of one of the `wholes`
    labelling     finds the labels among their texts
    aligning      lines each source's texts up by label, and then by `separators` and `positions`,
                  which gives each `column`
    cells         does those steps for a table's rows, whose cells are mostly whole values
    titles        chooses the column of titles
    offers        finds each other column a name: `markup_names`, `value_names`, `forms`, `captions`
    amounts       tells the price from the other amounts
    rejoining     makes a cell or a line whole again where its parts got no names
    junk          leaves out `commands`, captions, counters and `copies`
    names         settles which column gets a name that several want, and numbers the nameless
    fields        writes the columns as fields
    attributes    adds the record's own link, its picture, and values that have no text
    group_headings  adds the headings under which the records are grouped
    learning      runs these steps
"""
