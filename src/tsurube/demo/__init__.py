"""Sample sites and pages, so that every command can be tried with no network."""
