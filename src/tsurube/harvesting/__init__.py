"""Get every record behind a form, past its caps, and show that none is missing.

A *cell* is what is put in the form beside the user's own query, and a *region* is the records that
match it. A region that the site won't list whole is split into narrower ones until each is.

- `results`: `Harvest`, which a caller reads like any search. `site_harvest` runs one site.
- `register`: asks the site, and gives each answer's pages. `journal` keeps them, to resume from.
- `openings`: the widest queries that a form allows, and the ways in which it can split them.
- `identities`: knows a record again under another query.
- `region`, `limits`: one query's records; what the site's cap is, and whether a list was cut.
- `coverage`: what has been seen, and when a region is proved whole.
- `by_range`, `by_option`, `by_prefix`, `by_word`: the ways to split, from the cheapest. `scales`
  and `word_choice` serve the first and the last.
"""

# Under three hours at the default pace, and enough for 200,000 records at 25 to a page.
DEFAULT_BUDGET = 10_000
