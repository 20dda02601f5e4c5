"""The OpenAPI 3.1 document for a site file."""

from functools import partial
from typing import Any, get_args
from urllib.parse import quote

import msgspec

from tsurube import __version__
from tsurube.searching.site import SiteFile
from tsurube.serve import atom, schemas
from tsurube.serve.advice import Cause
from tsurube.serve.catalogue import Edition
from tsurube.serve.collecting import Changes, Collection, Collections, Wanted
from tsurube.serve.collection_routes import XLSX
from tsurube.serve.corrections import Correction
from tsurube.serve.finding import Find, Found
from tsurube.serve.keeper import Added, NewSite
from tsurube.serve.overview import Overview
from tsurube.serve.preview import Preview
from tsurube.serve.requests import FIELD
from tsurube.serve.schemas import TEXT, Schema, array, closed

_REFERENCE = "#/components/schemas/{name}"
_ERRORS = {
    400: "A parameter is wrong, or the query fits no site",
    404: "There is no such site or collection",
    409: "There are no sites yet, or the name is taken",
    410: "The sites have changed since the cursor was made",
    422: "The site could not be learned",
    429: "The queue is full",
    502: "No site could be searched",
    503: "The site file or the database cannot be read",
    504: "No site answered in time",
}
# Client generators make a type of each branch.
_VALUE = {
    "anyOf": [
        {"type": "number"},
        TEXT | {"format": "date"},
        {"$ref": _REFERENCE.format(name="Money")},
    ]
}
_COLLECTING = (Wanted, Collection, Collections, Changes)
_RETRY = {"Retry-After": {"description": "Seconds to wait", "schema": {"type": "integer"}}}
_STREAM = (
    "With `Accept: text/event-stream`: the events `records`, `draft` and `site` as sites answer, "
    "then `done` or `failed`."
)


def document(edition: Edition, root: str, has_database: bool, has_token: bool) -> dict[str, Any]:
    """Each site's search has a path of its own. `root` is where the application is mounted."""
    shapes = [
        Overview,
        NewSite,
        Added,
        Preview,
        Correction,
        *_COLLECTING,
        *([Found] if has_database else []),
    ]
    _, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    problem = {"error": TEXT, "choices": array(TEXT), "sites": array(_named("SiteStatus"))}
    problem["cause"] = TEXT | {"enum": list(get_args(Cause))}
    components |= {
        "Money": schemas.MONEY,
        "SiteStatus": schemas.SITE_STATUS,
        "Problem": closed(problem, optional=("choices", "sites", "cause")),
    }
    paths: Schema = {}
    for name, site in schemas.operations(edition.file).items():
        file, stem = edition.only(site), name.title().replace("_", "")
        while f"{stem}Record" in components:
            stem += "X"
        components[f"{stem}Record"] = schemas.record_schema(file, _VALUE)
        answer = schemas.answer_schema(_named(f"{stem}Record"), _named("SiteStatus"))
        answer["properties"]["wider"] = schemas.TEXT | {
            "description": "Pass it as `cursor` for this sorted or merged list over more pages"
        }
        components[f"{stem}Answer"] = answer
        path = f"/api/sites/{quote(site, safe=':')}/search" if site else "/api/search"
        paths[path] = {"get": _search(name, site, file, f"{stem}Answer")}
    paths |= _upkeep() | _collections() | (_find() if has_database else {})
    bearer = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "tsurube",
            "version": __version__,
            "description": "Web sites' search forms as an API. Records are the sites' own text.",
        },
        "servers": [{"url": quote(root)}],
        "paths": paths,
        "components": {"schemas": components, **(bearer if has_token else {})},
        "security": [{"token": []}] if has_token else [],
    }


def _search(name: str, site: str | None, file: SiteFile, answer: str) -> Schema:
    fields = {f"{FIELD}{key}": schema for key, schema in schemas.field_schemas(file).items()}
    taken = {"q": schemas.QUERY, **fields, **schemas.option_schemas(file)}
    taken["format"] = TEXT | {"enum": ["json", "atom"], "description": "`atom` gives a feed"}
    if not site:
        taken["skip"] = array(TEXT) | {"description": "Sites to leave out"}
    responses = _responses(200, answer, 400, 404, 409, 410, 429, 502, 504)
    responses["200"]["content"]["text/event-stream"] = {"schema": TEXT}
    responses["200"]["content"][atom.MEDIA_TYPE] = {"schema": TEXT}
    return {
        "operationId": name,
        "summary": f"Search {site or 'all sites at once'}",
        "description": _STREAM,
        "tags": ["search"],
        "parameters": [_parameter(key, schema) for key, schema in taken.items()],
        "responses": responses,
    }


def _parameter(name: str, schema: Schema) -> Schema:
    about = ". ".join(schema[key] for key in ("title", "description") if key in schema)
    bare = {key: part for key, part in schema.items() if key not in ("title", "description")}
    # In a query string, one value is a list of one.
    bare = next((one for one in bare.get("anyOf", ()) if one.get("type") == "array"), bare)
    return {"name": name, "in": "query", "description": about, "schema": bare}


def _operation(tag: str, name: str, summary: str, responses: Schema, body: str = "") -> Schema:
    sent = {"requestBody": {"required": True, "content": _json(body)}} if body else {}
    return {"operationId": name, "summary": summary, "tags": [tag], **sent, "responses": responses}


def _collections() -> Schema:
    operation = partial(_operation, "collections")
    key = {"name": "id", "in": "path", "required": True, "schema": TEXT}
    started, workbook = (
        _responses(202, "Collection", 400, 404, 429),
        _responses(200, None, 400, 404),
    )
    # Client generators know only the general type.
    binary = {"schema": TEXT | {"format": "binary"}}
    workbook["200"]["content"] = {"application/octet-stream": binary, XLSX: binary}
    whole = {"type": "boolean", "description": "The last complete run, not the last run"}
    return {
        "/api/collections": {
            "get": operation("list_collections", "List them", _responses(200, "Collections")),
            "post": operation("collect", "Harvest a search of one site", started, "Wanted"),
        },
        "/api/collections/{id}": {
            "parameters": [key],
            "get": operation("get_collection", "Its progress", _responses(200, "Collection", 404)),
            "delete": operation("remove_collection", "Remove it", _responses(204, None, 404)),
        },
        "/api/collections/{id}/stop": {
            "parameters": [key],
            "post": operation("stop_collection", "Stop it", _responses(200, "Collection", 404)),
        },
        "/api/collections/{id}/xlsx": {
            "parameters": [key, _parameter("whole", whole)],
            "get": operation("download_collection", "Its records as a workbook", workbook),
        },
        "/api/collections/{id}/changes": {
            "parameters": [key, _parameter("cursor", TEXT | {"description": "An answer's `next`"})],
            "get": operation("list_changes", "What changed", _responses(200, "Changes", 400, 404)),
        },
    }


def _upkeep() -> Schema:
    operation = partial(_operation, "sites")
    added, changed = _responses(201, "Added", 400, 409, 422, 429), _responses(204, None, 400, 404)
    shown = _responses(200, "Preview", 400, 404, 429, 502, 504)
    site = {"name": "site", "in": "path", "required": True, "schema": TEXT}
    return {
        "/api/sites": {
            "get": operation("list_sites", "List the sites", _responses(200, "Overview")),
            "post": operation("add_site", "Learn a public site and save it", added, "NewSite"),
        },
        "/api/sites/{site}": {
            "parameters": [site],
            "patch": operation("correct_site", "Correct a site", changed, "Correction"),
            "delete": operation("remove_site", "Remove a site", _responses(204, None, 404)),
        },
        "/api/sites/{site}/preview": {
            "parameters": [site, _parameter("probe", TEXT | {"description": "A word to try"})],
            "get": operation("preview_site", "Show a site's labels and its lists", shown),
        },
    }


def _find() -> Schema:
    taken = msgspec.json.schema(Find)["$defs"]["Find"]["properties"]
    # A query string has no null.
    plain = {name: schema.get("anyOf", [schema])[0] for name, schema in taken.items()}
    get = {
        "operationId": "find",
        "summary": "Search extracted pages by their attributes",
        "tags": ["pages"],
        "parameters": [_parameter(name, schema) for name, schema in plain.items()],
        "responses": _responses(200, "Found", 400),
    }
    return {"/api/find": {"get": get}}


def _responses(status: int, schema: str | None, *errors: int) -> Schema:
    described = {str(code): _ERRORS[code] for code in (*errors, 503)}
    responses: Schema = {
        code: {"description": text, "content": _json("Problem")}
        for code, text in (described | {"default": "Any other refusal"}).items()
    }
    if 429 in errors:
        responses["429"]["headers"] = _RETRY
    success = {"description": "Done", **({"content": _json(schema)} if schema else {})}
    return {str(status): success} | responses


def _json(name: str) -> Schema:
    return {"application/json": {"schema": _named(name)}}


def _named(name: str) -> Schema:
    return {"$ref": _REFERENCE.format(name=name)}
