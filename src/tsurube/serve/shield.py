"""Who may ask, and the headers that keep a browser from doing more than showing the answer."""

from base64 import b64decode
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address

import msgspec
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tsurube.serve.refusal import RefusedError
from tsurube.web.address import is_ip, origin_of

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"x-dns-prefetch-control", b"off"),
    (b"cache-control", b"no-store"),
]
_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "2"}}


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, _ADVICE.get(status), "application/json")


def is_loopback(host: str) -> bool:
    if not is_ip(host):
        return host == "localhost"
    address = ip_address(host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class Shield:
    """Without a token, only this machine is served, and only under its own name."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        app = self._app
        try:
            if scope["type"] == "http":
                self._check(scope)
        except RefusedError as error:
            app = json_response(error.problem, error.code)
        await app(scope, receive, send_guarded)

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._token and not _is_local(host, (scope.get("client") or ("",))[0]):
            raise RefusedError(403, "this server answers only at localhost, unless given a token.")
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        foreign = origin is not None and origin.partition("://")[2] != host
        # An image or a link on another site sends no Origin, but would still start a search.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (embedded and path.startswith("/api/")):
            raise RefusedError(403, "requests from other sites' pages are refused.")
        # The page's own files hold no data, and it must load before it can ask for the token.
        is_open = not self._token or path == "/" or path.startswith("/static/")
        given = _token_in(headers.get("authorization", ""))
        if not is_open and not compare_digest(given, (self._token or "").encode()):
            raise RefusedError(401, "send the server's token: Authorization: Bearer TOKEN")


def _token_in(authorization: str) -> bytes:
    """A feed reader can send only a user name and a password, so the token may be that password."""
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(given).partition(b":")[2]
    return given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""


def _is_local(host: str, client: str) -> bool:
    """A page can point its own name at 127.0.0.1, so the name that was asked for counts too."""
    try:
        named = is_loopback(origin_of(f"http://{host}").host)
    except ValueError:
        return False
    return named and (not is_ip(client) or is_loopback(client))
