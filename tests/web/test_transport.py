import asyncio
import gzip
import socket
import socketserver
import ssl
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime

import pytest
import trustme

from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, SiteError
from tsurube.web import guard, session
from tsurube.web.access import Access
from tsurube.web.loop import run
from tsurube.web.network import Network

PAGE = b"<p>hello</p>" * 20
OK = b"HTTP/1.1 200 OK\r\n"
LENGTH = b"Content-Length: %d\r\n" % len(PAGE)


async def visit(url, network=None, named=None, **options):
    access = Access(
        [url] if named is None else named, network=network, ignore_robots=True, delay=0, **options
    )
    async with access.session() as visitor:
        return await visitor.fetch(url)


def fetch(*arguments, **options):
    return run(visit(*arguments, **options))


def coded(coding, body):
    return OK + b"Content-Encoding: %s\r\nContent-Length: %d\r\n\r\n" % (coding, len(body)) + body


@pytest.fixture
def raw(monkeypatch):
    """Start a server that answers with these bytes in turn, and hangs up after the last."""
    monkeypatch.setattr(session, "_BACK_OFF_SECONDS", 0)

    def start(*answers):
        connections = []

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                connections.append(received := [])
                for answer in answers:
                    received.append(self.request.recv(65536))
                    self.request.sendall(answer)

        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        server.daemon_threads = True
        threading.Thread(target=stack.enter_context(server).serve_forever, args=(0.01,)).start()
        stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_address[1]}/", connections

    with ExitStack() as stack:
        yield start


SLOPPY = {
    "length twice": OK + LENGTH * 2 + b"\r\n" + PAGE,
    "bytes after the body": OK + LENGTH + b"\r\n" + PAGE + b"<!-- 2 ms -->",
    "space in a name": OK + b"Cache Control: no\r\n" + LENGTH + b"\r\n" + PAGE,
    "bare line feeds": b"HTTP/1.0 200 OK\nServer: old\n\n" + PAGE,
    "no reason": b"HTTP/1.1 200\r\n\r\n" + PAGE,
    "early hints": b"HTTP/1.1 103 Early\r\nContent-Encoding: deflate\r\n\r\n" + OK + b"\r\n" + PAGE,
    "many headers": OK + b"Link: </a.js>\r\n" * 400 + b"\r\n" + PAGE,
    "x-gzip": coded(b"x-gzip", gzip.compress(PAGE)),
    "gzip with a tail": coded(b"gzip", gzip.compress(PAGE) + b"\r\n"),
    "gzip with no checksum": coded(b"gzip", gzip.compress(PAGE)[:-8]),
    "gzip in two members": coded(b"gzip", gzip.compress(PAGE[:9]) + gzip.compress(PAGE[9:])),
    "gzip twice": coded(b"gzip, gzip", gzip.compress(gzip.compress(PAGE))),
    "deflate": coded(b"deflate", zlib.compress(PAGE)),
    "bare deflate": coded(b"deflate", zlib.compress(PAGE)[2:-4]),
    "a charset for a coding": coded(b"UTF-8", PAGE),
}


@pytest.mark.parametrize("kind", SLOPPY)
def test_a_sloppy_answer_is_read(raw, kind):
    assert fetch(raw(SLOPPY[kind])[0]).body == PAGE


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (OK + LENGTH + b"\r\n" + PAGE[:9], "broke off"),
        (coded(b"gzip", gzip.compress(PAGE)[:-14]), "broke off"),
        (OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n", "broke off"),
        (OK + b"Warning from a script\r\n\r\n" + PAGE, "without colon"),
        (OK + b"X: " + b"x" * 200_000 + b"\r\n\r\n", "over the limit"),
        (OK + b"Transfer-Encoding: 8bit\r\n\r\n" + PAGE, "Transfer-Encoding"),
        (b"220 mail.example ready\r\n", "not valid HTTP"),
    ],
    ids=range(7),
)
def test_an_answer_that_cannot_be_read_has_its_cause_named(raw, answer, cause):
    with pytest.raises(SiteError, match=cause):
        fetch(raw(answer)[0])


def test_a_folded_header_is_one_value(raw):
    url, _ = raw(OK + b"Content-Type: text/html;\r\n charset=euc-jp\r\n\r\n")
    assert fetch(url).charset == "euc-jp"


def test_visits_on_any_loop_share_a_networks_connection(raw):
    url, connections = raw(*[OK + LENGTH + b"\r\n" + PAGE] * 3)
    network = Network()
    fetch(url, network)
    asyncio.run(visit(url, network))
    assert len(connections) == 1
    network.close()
    assert fetch(url, network).body == PAGE
    assert len(connections) == 2


def test_a_kept_connection_that_drops_costs_one_of_the_three_tries(raw):
    url, connections = raw(OK + LENGTH + b"\r\n" + PAGE, b"")
    network = Network()
    fetch(url, network)
    assert fetch(url, network).body == PAGE
    assert sum(bool(request) for received in connections for request in received) == 3


def test_many_threads_use_one_network(serve):
    site, network = serve(lambda call: call.query), Network()
    with ThreadPoolExecutor(8) as threads:
        pages = threads.map(lambda n: asyncio.run(visit(f"{site}/?{n}", network)), range(24))
        assert [int(page.body) for page in pages] == list(range(24))


def test_the_connection_goes_to_the_address_that_the_guard_saw(serve, monkeypatch):
    async def look_up(host, port):
        return ["127.0.0.1"]

    monkeypatch.setattr(guard, "look_up", look_up)
    site = serve(lambda call: call.headers["Host"]).replace("127.0.0.1", "library.example")
    assert fetch(site).body.startswith(b"library.example:")


def test_a_connection_that_another_visit_opened_is_checked_again(serve, monkeypatch):
    site, network = serve({"/": "secret"}), Network()
    fetch(site, network)
    verdicts = iter([True, False])  # Public when it is looked up, and private when connected.
    monkeypatch.setattr(guard, "is_public", lambda address: next(verdicts))
    with pytest.raises(BlockedError, match="private address"):
        fetch(site, network, named=[])
    assert site.paths == ["/"]


@pytest.fixture
def secure(serve, monkeypatch, tmp_path):
    def start(name="127.0.0.1", ciphers=None, **dates):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name, **dates).configure_cert(context)
        if ciphers:
            context.maximum_version = ssl.TLSVersion.TLSv1_2
            context.set_ciphers(ciphers)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        return serve({"/": "hello"}, context)

    return start


def test_an_old_cipher_that_browsers_accept_works(secure):
    assert fetch(secure(ciphers="ECDHE-ECDSA-AES128-SHA")).body == b"hello"


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [({"name": "other.example"}, "another name"), ({"not_after": datetime(2020, 1, 1)}, "date")],
)
def test_a_certificates_flaw_is_named(secure, flaw, cause):
    site = secure(**flaw)
    with pytest.raises(SiteError, match=cause):
        fetch(site)
    assert site.calls == []


def test_a_site_without_tls_gets_the_advice_to_use_http(raw):
    url, _ = raw(b"HTTP/1.1 400 Bad Request\r\n\r\n")
    with pytest.raises(SiteError, match="use http://"):
        fetch(url.replace("http", "https"))


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_login_is_named(raw, serve, monkeypatch, scheme):
    proxy, _ = raw(b"HTTP/1.1 407 Denied\r\nContent-Length: 0\r\n\r\n")
    monkeypatch.setenv("all_proxy", proxy.replace("//", "//me:secret@"))
    with pytest.raises(SiteError, match="the proxy wants a login") as refusal:
        fetch(serve({}).replace("http", scheme))
    assert "secret" not in str(refusal.value)


def test_a_proxy_that_is_down_is_named(serve, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(SiteError, match="through the proxy"):
            fetch(serve({}))


def test_no_proxy_takes_a_range(serve, monkeypatch):
    monkeypatch.setenv("http_proxy", serve({"/": Reply("", 403)}))
    monkeypatch.setenv("no_proxy", "intranet.example, 127.0.0.0/8")
    assert fetch(serve({"/": "direct"})).body == b"direct"
