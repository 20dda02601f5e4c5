"""Run the application on a port."""

import socket

import uvicorn
from starlette.types import ASGIApp

from tsurube.errors import InputError

# Open streams get this long to end after Ctrl-C.
_GRACE_SECONDS = 2
# Longer than clients keep an idle connection, or we would close one just as it is used again.
_KEEP_ALIVE_SECONDS = 120


def listen(host: str, port: int) -> socket.socket:
    """A socket that clients can connect to at once. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(
            f"cannot listen on {host}, port {port}: {reason}. Choose another --port or --host."
        ) from error
    # Headers and body are sent apart, and the body must not wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """The URL at which this machine reaches a socket."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def server(app: ASGIApp) -> uvicorn.Server:
    """Queries are private, so there is no access log."""
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)
