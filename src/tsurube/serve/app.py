"""The REST API and the web page, as an ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from importlib.resources import files
from typing import Unpack

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from tsurube import store
from tsurube.errors import TsurubeError, UsageError
from tsurube.files import StrPath
from tsurube.formulas import FORMULA
from tsurube.searching.events import SiteStatus
from tsurube.searching.many_sites.partial_answer import Draft
from tsurube.searching.many_sites.shared_feeds import CACHE_SECONDS
from tsurube.serve import atom
from tsurube.serve.ask import Ask, checked, read_ask
from tsurube.serve.collecting import Collector
from tsurube.serve.collection_routes import collection_routes
from tsurube.serve.corrections import Correction
from tsurube.serve.finding import Find, found
from tsurube.serve.keeper import Keeper, NewSite
from tsurube.serve.openapi import document
from tsurube.serve.overview import overview
from tsurube.serve.refusal import Problem, RefusedError, refusal, unknown
from tsurube.serve.requests import FIELD, body, parameters
from tsurube.serve.service import Answer, Search, Service
from tsurube.serve.shield import Shield, json_response
from tsurube.web.access import Fetching

# Shorter ones can be guessed.
MIN_TOKEN = 16

_SEARCH = (
    "q",
    f"{FIELD}NAME",
    "where",
    "sort",
    "merge",
    "limit",
    "pages",
    "cursor",
    "skip",
    "format",
)
_FORMATS = ("json", "atom")
_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def create_app(
    path: StrPath,
    *,
    db: StrPath | None = None,
    token: str | None = None,
    queue: int | None = None,
    cache_seconds: float = CACHE_SECONDS,
    **fetching: Unpack[Fetching],
) -> Starlette:
    """The ASGI application for a site file. Without a `token` it answers only this machine."""
    if token and not (len(token) >= MIN_TOKEN and all("!" <= c <= "~" for c in token)):
        raise UsageError(
            f"the token must be {MIN_TOKEN} or more ASCII characters, with no space. "
            "Make one with: openssl rand -hex 16"
        )
    if db:
        store.attributes(db)  # So that a wrong path stops the start.
    service = Service(path, queue, cache_seconds, **fetching)
    api, collector = _Api(service, db, bool(token)), Collector(service)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        await collector.close()
        await service.close()

    routes = [
        Route("/api/search", api.search),
        Route("/api/sites/{site:path}/search", api.search),
        Route("/api/sites/{site:path}/preview", api.preview),
        Route("/api/sites/{site:path}", api.site, methods=["PATCH", "DELETE"]),
        Route("/api/sites", api.sites, methods=["GET", "POST"]),
        *collection_routes(collector),
        Route("/api/find", api.find),
        Route("/openapi.json", api.openapi),
        Route("/static/{name}", api.static),
        Route("/", api.static),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Shield, token)],
        exception_handlers=dict.fromkeys((TsurubeError, HTTPException, Exception), _error),
        lifespan=lifespan,
    )


class _Api:
    def __init__(self, service: Service, db: StrPath | None, has_token: bool) -> None:
        self._service, self._db, self._has_token = service, db, has_token
        self._catalogue, self._keeper = service.catalogue, Keeper(service.catalogue)
        self._static = {f.name: f.read_bytes() for f in (files(__package__) / "static").iterdir()}
        self._static["formula.js"] = f"export const FORMULA = /{FORMULA}/;".encode()

    async def search(self, request: Request) -> Response:
        given = parameters(request, _SEARCH)
        cursor, query = given.pop("cursor", None), given.pop("q", "")
        if (kind := given.pop("format", "") or "json") not in _FORMATS:
            raise unknown("format", kind, _FORMATS)
        ask = read_ask(given | {"query": query, "site": request.path_params.get("site")})
        search = self._service.search(ask, cursor)
        if kind == "atom":
            return _feed(request, ask, await search.answer())
        if "text/event-stream" in request.headers.get("accept", ""):
            unbuffered = {"X-Accel-Buffering": "no"}
            return StreamingResponse(_events(search), 200, unbuffered, "text/event-stream")
        return json_response(await search.answer())

    async def sites(self, request: Request) -> Response:
        if request.method == "POST":
            return json_response(await self._keeper.add(await body(request, NewSite)), 201)
        return json_response(overview(self._catalogue, self._db))

    async def site(self, request: Request) -> Response:
        name = request.path_params["site"]
        if request.method == "DELETE":
            await self._keeper.remove(name)
        else:
            await self._keeper.correct(name, await body(request, Correction))
        return Response(status_code=204)

    async def preview(self, request: Request) -> Response:
        word = parameters(request, ["probe"]).get("probe")
        return json_response(await self._keeper.preview(request.path_params["site"], word))

    async def find(self, request: Request) -> Response:
        if not self._db:
            raise RefusedError(404, "this server has no database. Start it with --db FILE.")
        find = checked(parameters(request, Find.__struct_fields__), Find)
        return json_response(await asyncio.to_thread(found, self._db, find))

    async def openapi(self, request: Request) -> Response:
        root = request.scope.get("root_path") or "/"
        return json_response(document(self._catalogue.now(), root, bool(self._db), self._has_token))

    async def static(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._static:
            raise HTTPException(404)
        return Response(self._static[name], media_type=_MEDIA.get(name.rpartition(".")[2]))


def _feed(request: Request, ask: Ask, answer: Answer) -> Response:
    asked = [ask.query, *(f"{name}: {value}" for name, value in ask.fields), *ask.where]
    title = f"{', '.join(filter(None, asked)) or 'Everything'} at {ask.site or 'all sites'}"
    failures = [f"{site.site}: {site.message}" for site in answer.sites if site.failed]
    document = atom.feed(str(request.url), title, answer.records, failures)
    return Response(document, media_type=atom.MEDIA_TYPE)


async def _events(search: Search) -> AsyncIterator[bytes]:
    try:
        async with aclosing(search.events()) as events:
            async for event in events:
                match event:
                    case [_, *_]:
                        yield _event("records", event)
                    case Draft():
                        yield _event("draft", event.records)
                    case SiteStatus():
                        yield _event("site", event)
                    case Answer():
                        wider = {"wider": event.wider} if event.wider else {}
                        cursors = {"next": event.next, "again": search.again, **wider}
                        yield _event("done", {"sites": event.sites, **cursors})
    except TsurubeError as error:
        yield _event("failed", refusal(error).problem)


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), msgspec.json.encode(data))


async def _error(request: Request, error: Exception) -> Response:
    if isinstance(error, TsurubeError):
        refused = refusal(error)
        return json_response(refused.problem, refused.code)
    if not isinstance(error, HTTPException):
        return json_response(Problem("tsurube failed. Please report it, with its log."), 500)
    problem = Problem(f"{error.detail.lower()}. /openapi.json lists what can be asked.")
    response = json_response(problem, error.status_code)
    response.headers.update(error.headers or {})
    return response
