"""From a site's address to the form that can take a query.

- `search_forms`: which of a page's forms are searches, and which of those is meant.
- `terms` and `steps`: what may stand before the form, such as a disclaimer, a choice or a tab.
- `form_hunt`: look for a form behind a page's links.
- `route`: takes those steps, until a form fits.
"""
