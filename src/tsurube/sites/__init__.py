"""Find sites, learn them, and keep them in a site file.

- `discover` finds search forms, and `unify_forms` groups their fields.
- `learn` probes one site, and finds its `shortcut`. `add` saves what it learned, and checks and
  repairs it later.
- `survey` finds the fields behind a site's tabs and first choices.
- `shared_fields` joins a site's fields and columns to the others'.
- `file` reads and writes the site file, whose contents `searching/site.py` defines.
"""
