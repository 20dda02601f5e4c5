"""The pages after the first, and whether they were all.

- `paging` follows the pager. `continuity` checks that each page is the next of the same list, and
  `lost_query` that the site still knows what was asked. `repeats` takes out what came before,
  and `promoted` the advertisements.
- `json_pages` turns the pages of a JSON or XML reply, by trial if it doesn't say how.
- `tally` counts the records against the stated total, and `stated_position` reads "Page 3 of 40".
- `other_lists`: results that no pager leads to, as behind "View all".
- `silent_caps`: a list that is cut off with no word of it.
"""
