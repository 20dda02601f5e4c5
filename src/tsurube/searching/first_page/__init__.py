"""Get a site's first page of results.

- `visit`: one visitor, who opens the form and submits it.
- `whole_reply`: what a JSON or XML reply says beside its list.
- `interim_pages`: what may come in place of the results, such as a "please wait" or a page of
  counts. `follow_interim` goes on from there.
- `pasted` and `shortcut`: the ways that need no form. `form_changes` tells when it is needed again.
- `page_size` and `own_order`: fewer pages to read, by what the form or a page's `offers` allow.
  `sort_evidence` tells when a site's own order can be believed.
"""
