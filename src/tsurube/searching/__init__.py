"""Search sites. In the order in which a search passes through the files:

- `query`, `site`: what is asked, and what is known of a site. `translate` puts one in the
  other's terms.
- `visit`: one visitor at one site. It picks a `form`, or looks for one (`form_hunt`), submits it,
  and takes the `steps` that lead on to the results.
- `verdict`: is that page an answer? `ignored_conditions`: to all that was asked? Both may send
  `probe_queries` to find out.
- `relearn`, `shifted_columns`, `column_names`: does the saved rule still read the page?
- `paging`, `repeats`, `details`: the later pages, and the records' own pages.
- `site_search`: all of the above for one site. It gives `events`: records, and a status.
- `fan_out`: many sites at once, with `filter_sort` and `merge`.
- `results`: what the caller holds. `each` and `each_output` make a batch of searches of it.
"""
