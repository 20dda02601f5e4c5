"""The REST API, the web page and the MCP tools. They hold no search logic of their own.

For every face:
- `ask`, `requests`: what a client sent, checked; cursors.
- `catalogue`, `visited`: the sites of a site file; sites that are named by URL alone.
- `service`: a client's search, handed to the engine.
- `refusal`, `advice`: errors as a client gets them.

REST and the web page, which is in `static/`:
- `app`, `shield`, `listening`: the routes; who may ask; the socket.
- `openapi`, `schemas`, `overview`: what can be asked, made from the site file.
- `keeper`, `preview`, `corrections`: adding, reviewing and correcting sites.
- `collecting`, `collection_routes`: harvests that run in the server.
- `finding`, `facets`, `atom`: searching a database; its commonest values; a search as a feed.

MCP: `tools`, `tool_schemas` and `tool_results`.
"""
