"""The MCP server: read-only tools for the sites in a site file or, with none, for any URL."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any, Unpack

import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from tsurube import __version__
from tsurube.errors import TsurubeError, UsageError
from tsurube.files import StrPath
from tsurube.serve import schemas, tool_schemas
from tsurube.serve.advice import advised
from tsurube.serve.ask import read_ask
from tsurube.serve.refusal import refusal, unknown
from tsurube.serve.service import Service
from tsurube.serve.tool_results import MAX_MESSAGE, MAX_URL, NOTICE, Budget, clipped
from tsurube.serve.visited import describe
from tsurube.web.access import Fetching
from tsurube.web.address import origin_of

# A client that hears of progress keeps waiting.
PROGRESS_SECONDS = 2.0

Arguments = dict[str, Any]


def mcp_server(path: StrPath | None = None, **fetching: Unpack[Fetching]) -> Server[None]:
    """A server of the `mcp` package, to run on any of its transports.

    With a site file its tools reach only those sites. With none they reach any public address.
    """
    if path is None and (fetching.get("cookies") or fetching.get("headers")):
        raise UsageError(
            "with no site file the model chooses the addresses, so they get no login. "
            "Leave out --cookies and --header, or give a site file."
        )
    service = Service(path, **fetching)
    tools = _UrlTools(service) if path is None else _SiteTools(service)

    @asynccontextmanager
    async def lifespan(_: Server[None]) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await service.close()

    async def list_tools(
        _: ServerRequestContext[None], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools.listed())

    async def call_tool(
        context: ServerRequestContext[None], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        given = {key: value for key, value in (params.arguments or {}).items() if value is not None}
        reporting = asyncio.create_task(_report_progress(context))
        try:
            answer = {"notice": NOTICE} | await tools.call(params.name, given)
        except TsurubeError as error:
            problem = msgspec.to_builtins(refusal(error, of_url=path is None).problem)
            said = _text({"notice": NOTICE} | clipped(problem, MAX_URL))
            return types.CallToolResult(content=[said], is_error=True)
        finally:
            reporting.cancel()
        return types.CallToolResult(content=[_text(answer)], structured_content=answer)

    return Server(
        "tsurube",
        version=__version__,
        instructions=f"These tools search web sites through their own search forms. {NOTICE}",
        lifespan=lifespan,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def speak(server: Server[None]) -> None:
    """Serve on stdin and stdout until the client closes them."""
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


class _SiteTools:
    def __init__(self, service: Service) -> None:
        self._service = service

    def listed(self) -> list[types.Tool]:
        return tool_schemas.site_tools(self._service.catalogue.now())

    async def call(self, tool: str, given: Arguments) -> Arguments:
        if tool == "describe_sites":
            _check_names(given, ["site"])
            return self._describe(given.get("site"))
        # A site's own tool works even when there are too many to list.
        sites = schemas.operations(self._service.catalogue.now().file)
        if tool not in sites:
            raise _no_such_tool(tool, self.listed())
        _check_names(given, tool_schemas.arguments(None))
        return await _search(self._service, given | ({"site": sites[tool]} if sites[tool] else {}))

    def _describe(self, name: object) -> Arguments:
        edition = self._service.catalogue.now()
        if name is None:
            hosts = {site.name: origin_of(site.url).name for site in edition.file.sites}
            return {"sites": clipped(hosts, MAX_MESSAGE)}
        file = edition.only(str(name))
        columns = clipped(schemas.columns(file), MAX_MESSAGE)
        return {"fields": tool_schemas.field_schemas(file), "columns": columns}


class _UrlTools:
    def __init__(self, service: Service) -> None:
        self._service = service

    def listed(self) -> list[types.Tool]:
        return tool_schemas.url_tools()

    async def call(self, tool: str, given: Arguments) -> Arguments:
        taken = {each.name: each.input_schema["properties"] for each in self.listed()}
        if tool not in taken:
            raise _no_such_tool(tool, self.listed())
        _check_names(given, taken[tool])
        goes_on = tool == "search_url" and "cursor" in given
        if not (isinstance(given.get("url"), str) and given["url"].strip()) and not goes_on:
            raise UsageError("give the site's address as `url`.")
        if tool == "search_url":
            answer = await _search(self._service, given)
            for site in answer["sites"]:
                site |= {"message": advised(site["message"]).message} if "message" in site else {}
            return answer
        form = await describe(self._service.catalogue.public_access(), given["url"])
        fields = tool_schemas.form_schemas(form.fields)
        return {"url": form.url, "takes_query": form.takes_query, "fields": fields}


async def _search(service: Service, given: Arguments) -> Arguments:
    cursor, fields = given.pop("cursor", None), given.pop("fields", {})
    if not isinstance(fields, dict) or not isinstance(cursor, str | None):
        raise UsageError('`fields` is an object such as {"author": "Kafka"}; `cursor` is a string.')
    budget = Budget(full=given.pop("full", False) is True)
    ask = read_ask(given | {"fields": _pairs(fields)})
    answer = await service.search(ask, cursor, budget.fits).answer()
    sites = clipped(msgspec.to_builtins(answer.sites), MAX_URL if ask.url else MAX_MESSAGE)
    return {"records": budget.records, "sites": sites, "next": answer.next}


async def _report_progress(context: ServerRequestContext[None]) -> None:
    """How much there is to read is never known, so progress is the seconds spent."""
    for step in itertools.count(1):
        await asyncio.sleep(PROGRESS_SECONDS)
        await context.session.report_progress(step * PROGRESS_SECONDS, None, "Waiting for sites")


def _check_names(given: Arguments, known: Collection[str]) -> None:
    if strange := given.keys() - set(known):
        raise unknown("argument", min(strange), known)


def _no_such_tool(tool: str, listed: list[types.Tool]) -> MCPError:
    """The specification makes this an error of the protocol, not of a tool."""
    error = unknown("tool", tool, [each.name for each in listed])
    return MCPError(types.INVALID_PARAMS, clipped(str(error), MAX_URL))


def _pairs(fields: dict[str, Any]) -> list[tuple[str, object]]:
    """A pair for each value. A model may give a list of them, a number or a boolean."""
    pairs = []
    for name, given in fields.items():
        values = given if isinstance(given, list) else [given]
        pairs += [(name, _as_typed(value)) for value in values if value is not None]
    return pairs


def _as_typed(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) else value


def _text(data: Arguments) -> types.TextContent:
    return types.TextContent(type="text", text=msgspec.json.encode(data).decode())
