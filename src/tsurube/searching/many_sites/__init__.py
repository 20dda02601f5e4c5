"""Many sites at once, and one list of their records.

- `feed` and `reader`: a site's pages as they are asked for, and one caller's place in them.
- `fan_out`: many readers at once, and the `shaping` of their records by `filter_sort` and `merge`.
- `open_dates`: records wait for a page that shows whether the day or the month comes first.
- `partial_answer` and `shared_feeds`: a search a part at a time, as a server answers many clients.
"""
