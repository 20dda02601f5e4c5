"""The REST API, the web page and the MCP tools. They hold no search logic of their own.

ask, requests            what a client sent, checked; cursors
catalogue, visited       the sites of a site file; sites named by URL alone
service                  a client's search, handed to the engine
refusal, advice          errors as a client gets them

app, shield, listening   the routes; who may ask; the socket
openapi, schemas         the API's description, made from the site file
overview                 what the web page draws its forms from
keeper, preview,         adding, reviewing and correcting sites
  corrections
finding, atom            searching a database; a search as a feed
static/                  the web page

tools, tool_schemas,     MCP
  tool_results
"""
