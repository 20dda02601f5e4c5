"""Jobs on live sites: search one or many, discover forms, keep a site file in repair."""
