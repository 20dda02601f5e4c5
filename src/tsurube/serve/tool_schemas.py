"""The MCP tools and their schemas, kept small: a client hands all of them to its model."""

from typing import Any

import msgspec
from mcp import types

from tsurube.forms import Parameter
from tsurube.searching.site import SavedForm, Site, SiteFile
from tsurube.serve import schemas
from tsurube.serve.catalogue import Edition
from tsurube.serve.schemas import MAYBE_TEXT, TEXT, Schema, array, closed
from tsurube.serve.tool_results import MAX_MESSAGE, NOTICE, clipped
from tsurube.web.address import origin_of

# Past either of these, sites get no tools of their own, and `describe_sites` tells their fields.
MAX_SITE_TOOLS, MAX_LISTING_BYTES = 4, 18_000
# A list of every country would crowd the model's context. An error names the options.
_MAX_ENUM = 100
_MAX_NAMED_SITES = 100
_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=True
)
_TEXTS: Schema = {"type": "object", "additionalProperties": TEXT}
_RECORD: Schema = {
    "type": "object",
    "properties": {
        "site": TEXT,
        "title": MAYBE_TEXT,
        "url": MAYBE_TEXT,
        "fields": _TEXTS,
        "sources": array({"type": "object"}) | {"description": "With `merge`: each site's offer"},
    },
}
_ANSWER = closed({"notice": TEXT, **schemas.answer_schema(_RECORD)["properties"]})
_FULL = {"type": "boolean", "description": "Also give each record's `text` and `typed` values"}
_ANY_FIELDS: Schema = {
    "type": "object",
    "description": 'Conditions for the search form, as in {"year": "1900..1950"}',
}
_URL = TEXT | {"description": "The site's home page or its search page"}
_PAGING = f"Gives records, a status, and `next` to pass as `cursor` for more. {NOTICE}"


def site_tools(edition: Edition) -> list[types.Tool]:
    """The fullest set of tools that is small enough."""
    file, names = edition.file, schemas.operations(edition.file)
    if len(file.sites) <= MAX_SITE_TOOLS:
        tools = [_search(name, edition.only(site), site) for name, site in names.items()]
        if _is_small(tools):
            return tools
    describe = _tool(
        "describe_sites",
        "List the sites that `search` covers or, given `site`, that site's fields and columns.",
        {"site": TEXT},
    )
    tools = [_search("search", file, None), describe]
    if _is_small(tools):
        return tools
    return [_tool("search", f"Search all sites. {_PAGING}", arguments(None), _ANSWER), describe]


def url_tools() -> list[types.Tool]:
    taken = {name: schema for name, schema in arguments(None).items() if name != "site"}
    details = {"type": "boolean", "description": "Add the fields of each record's own page"}
    return [
        _tool(
            "describe_url",
            f"Find a public web site's search form, and list its fields and options. {NOTICE}",
            {"url": _URL},
            required=("url",),
        ),
        _tool(
            "search_url",
            f"Search any public web site through its own search form. {_PAGING}",
            {"url": _URL, **taken, "details": details},
            _ANSWER,
        ),
    ]


def arguments(file: SiteFile | None) -> dict[str, Schema]:
    """What a search takes. With no file, they say nothing of any site."""
    fields = _ANY_FIELDS | {"properties": field_schemas(file)} if file else _ANY_FIELDS
    return {
        "query": schemas.QUERY,
        "site": TEXT | {"description": "Search only the site of this name"},
        "fields": fields,
        **schemas.option_schemas(file or SiteFile()),
        "full": _FULL,
    }


def field_schemas(file: SiteFile) -> Any:
    return clipped(_short_enums(schemas.field_schemas(file)), MAX_MESSAGE)


def form_schemas(fields: list[Parameter]) -> Any:
    """The same for a form that is in no site file. Its fields go by their labels."""
    form = SavedForm(0, "get", "", tuple(fields))
    return field_schemas(SiteFile(sites=(Site("site", "", form=form),)))


def _search(name: str, file: SiteFile, site: str | None) -> types.Tool:
    named = [f"{s.name} ({origin_of(s.url).name})" for s in file.sites[:_MAX_NAMED_SITES]]
    hosts = ", ".join(named) or "none yet"
    if len(file.sites) > len(named):
        hosts += " and more"
    what = f"the web site {hosts}" if site else f"all of these web sites at once: {hosts}"
    taken = {key: schema for key, schema in arguments(file).items() if not (site and key == "site")}
    tool = _tool(name, f"Search {what}. {_PAGING}", taken, _ANSWER)
    tool.title = f"Search {site or 'all sites'}"
    return tool


def _tool(
    name: str,
    description: str,
    taken: dict[str, Schema],
    output: Schema | None = None,
    required: tuple[str, ...] = (),
) -> types.Tool:
    optional = tuple(key for key in taken if key not in required)
    return types.Tool(
        name=name,
        description=description,
        input_schema=closed(taken, optional),
        output_schema=output,
        annotations=_READ_ONLY,
    )


def _is_small(tools: list[types.Tool]) -> bool:
    listed = [tool.model_dump(exclude_none=True) for tool in tools]
    return len(msgspec.json.encode(listed)) <= MAX_LISTING_BYTES


def _short_enums(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_short_enums(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {k: v for k, v in schema.items() if k != "enum" or len(v) <= _MAX_ENUM}
    return {key: _short_enums(part) for key, part in kept.items()}
