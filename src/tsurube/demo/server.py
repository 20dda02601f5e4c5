"""A small web server on loopback, for the sample shops and for tests."""

import ssl
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

import msgspec


class Call(msgspec.Struct, frozen=True):
    """A request, as a site receives it."""

    method: str
    path: str
    query: str
    headers: Message
    body: bytes

    def form(self, encoding: str = "utf-8") -> dict[str, str]:
        """The values in the query and in a urlencoded body."""
        sent = f"{self.query}&{self.body.decode('latin-1')}"
        return dict(parse_qsl(sent, keep_blank_values=True, encoding=encoding))


class Reply(msgspec.Struct, frozen=True):
    """A `body` that is neither text nor bytes is streamed, piece by piece."""

    body: str | bytes | Iterable[bytes] = ""
    status: int = 200
    headers: Mapping[str, str] = {}
    encoding: str = "utf-8"


App = Callable[[Call], Reply | str]


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    app: App
    stopped = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with suppress(OSError):  # A client may hang up at any time.
            super().handle()

    def do_GET(self) -> None:
        if self.server.stopped:  # A connection that was kept alive outlives the listening socket.
            self.close_connection = True
            return
        path, _, query = self.path.partition("?")
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        reply = self.server.app(Call(self.command, path, query, self.headers, sent))
        reply = Reply(reply) if isinstance(reply, str) else reply
        body = reply.body.encode(reply.encoding) if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": f"text/html; charset={reply.encoding}", **reply.headers}
        if isinstance(body, bytes):
            headers["Content-Length"], body = str(len(body)), [body]
        else:
            headers["Connection"] = "close"
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in body:
            self.wfile.write(piece)

    do_POST = do_GET  # noqa: N815

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


@contextmanager
def serving(app: App, tls: ssl.SSLContext | None = None) -> Iterator[str]:
    """Run a site on a free port, and give its URL with no closing slash."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.app = app
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.stopped = True
            server.shutdown()
