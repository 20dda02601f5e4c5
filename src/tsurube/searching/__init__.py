"""Search sites. In the order in which a search passes through the files and packages:

- `query`: what is asked. `site`: what a site file says of a site. `translate` puts a query in a
  saved site's own terms, and `search_job` holds it with the options for every site.
- `to_form/`: from a site's address to the form that can take the query.
- `first_page/`: submit it, or do without it, and reach the first page of results.
- `judging/`: is that page an answer to all that was asked?
- `later_pages/`: the rest of the pages, and whether they were all.
- `one_site/`: runs those four, and gives `events`: records and a status.
- `many_sites/`: many sites at once, and one filtered, sorted and merged list of their records.
- `results`: a whole search, as Python and the command line hold it, and the `keeping` of it in
  files. `each` and `each_output` make a batch of searches.

`memory` has what a client has learned in earlier searches.
"""
