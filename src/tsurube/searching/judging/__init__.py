"""Is a first page an answer to what was asked?

- `verdict`: results, an honest "no results", or neither. It looks for an `echo` of the query,
  `complaints` and `false_results`, and may send `probe_queries` to find out.
- `ignored_conditions`: did the site heed every field?
- `shifted_columns` and `relearn`: does a saved rule still read the page?
- `column_names`: what the typed values say of the columns.
"""
