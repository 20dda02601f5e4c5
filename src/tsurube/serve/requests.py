"""An HTTP request's parameters and body, checked."""

from collections.abc import Collection
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from starlette.requests import Request

from tsurube.errors import UsageError
from tsurube.serve.refusal import RefusedError, unknown

T = TypeVar("T")

FIELD = "field."
# A correction of a form with a thousand fields fits.
MAX_BODY_BYTES = 256 * 2**10


def parameters(request: Request, names: Collection[str]) -> dict[str, Any]:
    """`where` and `skip` are lists, and `fields` has a pair for each `field.NAME`."""
    try:
        pairs = parse_qsl(request.scope["query_string"].decode(), True, errors="strict")
    except UnicodeDecodeError:
        raise UsageError("the query string is not UTF-8. Percent-encode it as UTF-8.") from None
    given: dict[str, Any] = {}
    for name, value in pairs:
        if name.startswith(FIELD) and f"{FIELD}NAME" in names:
            given.setdefault("fields", []).append((name.removeprefix(FIELD), value))
        elif name not in names:
            raise unknown("parameter", name, names)
        elif name in ("where", "skip"):
            given.setdefault(name, []).append(value)
        elif name in given:
            raise UsageError(f'the parameter "{name}" is given twice. Give it once.')
        else:
            given[name] = value
    return given


async def body(request: Request, kind: type[T]) -> T:
    """Only JSON is taken: a form on another site cannot send that."""
    media_type = request.headers.get("content-type", "").partition(";")[0]
    if media_type.strip().lower() != "application/json":
        raise RefusedError(415, "send JSON, with Content-Type: application/json.")
    data = b""
    async for chunk in request.stream():
        if len(data := data + chunk) > MAX_BODY_BYTES:
            raise RefusedError(413, f"the body is over the limit of {MAX_BODY_BYTES >> 10} KB.")
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"the body is wrong: {error}.".replace("$.", "")) from None
