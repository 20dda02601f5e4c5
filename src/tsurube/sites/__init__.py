"""Find sites, learn them, and keep them in a site file.

- `discover` finds search forms, and `unify_forms` groups their fields.
- `learn` probes one site. It finds its `shortcut` or the `endpoint` behind its scripts, and the
  `field_columns` in which its boxes' values come back. An endpoint is learned by `watching` a
  browser, with its `endpoint_fields` and `endpoint_sizes`.
- `add` and `check` do that for a file's sites, and save their `outcomes`.
- `survey` finds the fields behind a site's tabs and first choices.
- `shared_fields` joins a site's fields and columns to the others'.
- `file` reads and writes the site file, whose contents `searching/site.py` defines.
  `version_1` reads the files of that version.
"""
