"""Search sites. In the order in which a search passes through the files:

What is asked
- `query` and `job`, of a `site`. `translate` puts a query in a saved site's own terms.

The first page of one site (`site_pages` picks the way)
- `visit`: one visitor. It takes the `way` to a `form`, past any `terms` and `steps`, or looks for
  one (`form_hunt`). It submits that, and goes `onward` through any pages `between` it and the
  results.
- `pasted`, `shortcut`, `by_endpoint`: the ways that need no form.
- `page_size`, `own_order`: fewer pages, by what the form or a page's `offers` allow.

Is it an answer?
- `verdict`, with `complaints` and `false_results`. `ignored_conditions`: to all that was asked?
  They may send `probe_queries` to find out.
- `relearn`, `shifted_columns`, `column_names`: does the saved rule still read the page?

The rest of that site
- `paging`: the later pages, less their `repeats`. `continuity` checks each, and `ending`,
  `standing` and `silent_caps` judge whether they were all.
- `details` and `item_data` read the records' own pages.
- `site_search` runs all of this, with a `browser_fallback`, and gives `events`: records and a
  status. `memory` and `saved_pages` keep what it has seen.

Many sites
- `feed`, `reader`: a site's pages as they are asked for, and one caller's place in them.
- `fan_out`: many readers at once, and the `shaping` of their records by `filter_sort` and `merge`.
- `results`: a whole search, as Python and the command line hold it, and the `keeping` of it in
  files. `each` and `each_output` make a batch of searches.
- `instalment`, `shared_feeds`: a search a part at a time, as a server answers many clients.
"""
