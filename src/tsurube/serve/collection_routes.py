"""The REST endpoints of `collecting`."""

import asyncio
from typing import Annotated

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tsurube.serve.ask import checked
from tsurube.serve.collecting import Collector, Wanted
from tsurube.serve.requests import body, parameters
from tsurube.serve.shield import json_response

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class _Options(msgspec.Struct, frozen=True):
    whole: bool = False
    cursor: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 0


def collection_routes(collector: Collector) -> list[Route]:
    async def every(request: Request) -> Response:
        if request.method == "POST":
            return json_response(collector.start(await body(request, Wanted)), 202)
        return json_response(collector.all())

    async def one(request: Request) -> Response:
        if request.method == "DELETE":
            await collector.remove(request.path_params["id"])
            return Response(status_code=204)
        return json_response(collector.get(request.path_params["id"]))

    async def stop(request: Request) -> Response:
        return json_response(await collector.stop(request.path_params["id"]))

    async def xlsx(request: Request) -> Response:
        whole = checked(parameters(request, ["whole"]), _Options).whole
        workbook = await asyncio.to_thread(collector.workbook, request.path_params["id"], whole)
        return Response(workbook, media_type=XLSX)

    async def changes(request: Request) -> Response:
        offset = checked(parameters(request, ["cursor"]), _Options).cursor
        return json_response(collector.changes(request.path_params["id"], offset))

    return [
        Route("/api/collections", every, methods=["GET", "POST"]),
        Route("/api/collections/{id}", one, methods=["GET", "DELETE"]),
        Route("/api/collections/{id}/stop", stop, methods=["POST"]),
        Route("/api/collections/{id}/xlsx", xlsx),
        Route("/api/collections/{id}/changes", changes),
    ]
