"""Search sites. In the order in which a search passes through the files:

- `query`, `site`: what is asked, and what is known of a site. `translate` puts one in the
  other's terms.
- `visit`: one visitor at one site. It takes the `way` to a `form`, past any `terms` and `steps`,
  or looks for one (`form_hunt`). It submits that, and goes `onward` through any pages `between`
  it and the results. `pasted` starts at the results instead.
- `verdict`, `complaints`, `false_results`: is that page an answer? `ignored_conditions`: to all
  that was asked? They may send `probe_queries` to find out.
- `page_size`, `own_order`: fewer pages, by what the form or a page's `offers` allow. `shortcut`:
  a saved site with no form page.
- `relearn`, `shifted_columns`, `column_names`: does the saved rule still read the page?
- `paging`: the later pages, less their `repeats`. `continuity` checks each, and `ending`,
  `standing` and `silent_caps` judge whether they were all.
  `details` reads the records' own pages.
- `site_search`: all of the above for one site, with `browser_fallback` where that fails. It gives
  `events`: records, and a status. `memory` and `saved_pages` keep what it has seen.
- `feed`, `reader`: a site's pages as they are asked for, and one caller's place in them.
- `fan_out`: many readers at once, and the `shaping` of their records by `filter_sort` and `merge`.
- `results`: a whole search, as Python and the command line hold it. `each` and `each_output` make
  a batch of them.
- `instalment`, `shared_feeds`: a search a part at a time, as a server answers many clients.
"""
