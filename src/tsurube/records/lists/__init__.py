"""Which elements of a page are its records, or why it has none.

A *reading* is one way to take the page: as some list, as what a known rule matched, as one item's
own page, as "no results", or as no list at all. Every reading is described by *signs*, and one
trained scorer ranks them all.

1. `outline` is the visible page as lines and `boxes`. `measuring` and `skimming` make it, once.
2. `counts` reads a line such as "1-20 of 345" or "No results"; `totals` finds the page's lines.
3. `evidence` gathers those with the query and with what the form's page showed.
4. `like_elements` and `stretches` propose `candidates`, and `joins` adds the records that stand
   apart from one. `proposals` says where to look first, and `loners` finds a page's only record.
5. `list_signs` describes a candidate: first by `place_signs`, which are cheap, and if it still has
   a chance by `content_signs`, `evidence_signs`, and `member_signs` or `lone_signs`.
6. `readings` has those that are no candidate. `page_signs` and `rule_signs` describe them.
7. `rank` scores them with `weights.json`, which `training/records.py` writes.
8. `choice` hands on the best reading with its total and its cap, and `doubts` says how sure it is.

A list that is never proposed is a fault of step 4. One that is proposed and loses needs a sign, or
training pages that show it.
"""
