"""From a site's address to the form that can take a query.

- `search_forms`: which of a page's forms are searches, and which of those is meant.
- `terms`, `steps` and `tabs`: what may stand before the form: a disclaimer, a choice or a tab.
- `form_hunt`: look for a form behind a page's links.
- `route`: takes those steps until a form fits. It gives that form `opened`, or one of the errors in
  `dead_ends`.
"""
