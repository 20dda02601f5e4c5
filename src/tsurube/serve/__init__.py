"""A site file as a service: REST and a web page (`app`), and MCP tools (`tools`)."""
