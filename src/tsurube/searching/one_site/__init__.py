"""One site's whole search.

- `site_pages` picks the way to the first page, has it judged, and follows the pager.
  `by_endpoint` does the same by a scripted site's own request.
- `details` and `item_data` read the records' own pages.
- `site_search` runs these, with a `browser_fallback`, and tells how the search ended.
- `saved_pages` keeps the pages for a bug report.
"""
