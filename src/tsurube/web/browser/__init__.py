"""Fetching with Chromium, for forms and results that exist only after scripts have run."""
