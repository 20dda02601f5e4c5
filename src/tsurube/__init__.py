"""Turn any site's search form into a typed API."""
