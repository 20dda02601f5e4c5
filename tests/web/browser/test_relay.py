"""The guard, robots.txt, the limiter and logins hold for all that a page asks for."""

import socket
from contextlib import closing

import pytest

import tsurube
from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, SiteError
from tsurube.web import pace
from tsurube.web.session import USER_AGENT

SCRIPT = {"Content-Type": "text/javascript"}


def asking(url):
    """A page that, like many, shows "no results" when its request fails."""
    return f"""go.onclick = async () => out.innerHTML = list(
      await fetch(`{url}?q=${{q.value}}`).then((r) => r.json()).catch(() => []))"""


def redirect(url):
    return Reply("", 302, {"Location": url})


def test_nothing_reaches_a_private_address_that_was_not_named(library):
    with (
        closing(socket.create_server(("127.0.0.1", 0))) as tcp,
        closing(socket.socket(type=socket.SOCK_DGRAM)) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        host, stun = (f"127.0.0.1:{listener.getsockname()[1]}" for listener in (tcp, udp))
        url = f"http://{host}/"
        markup = f"""{library.form}<img src="{url}"><iframe src="{url}"></iframe>
        <link rel="preconnect" href="{url}"><link rel="prefetch" href="{url}">
        <link rel="stylesheet" href="{url}"><script src="{url}"></script><object data="{url}"></object>
        <script type="speculationrules">{{"prefetch": [{{"urls": ["{url}"]}}]}}</script>
        <a id="popup" href="{url}" target="_blank"></a>"""  # noqa: E501
        script = f"""fetch("{url}"); fetch("/hop"); navigator.sendBeacon("{url}");
        new WebSocket("ws://{host}/"); new EventSource("{url}"); popup.click();
        new Worker("/worker.js"); new SharedWorker("/worker.js");
        navigator.serviceWorker.register("/worker.js");
        const call = new RTCPeerConnection({{iceServers: [{{urls: "stun:{stun}"}},
          {{urls: "turn:{host}?transport=tcp", username: "a", credential: "b"}}]}});
        call.createDataChannel("d"); call.setLocalDescription();
        go.onclick = () => out.innerHTML = list(hits(q.value))"""
        worker = Reply(f'fetch("{url}")', headers=SCRIPT)
        site = library.site(script, markup, hop=redirect(url), worker_js=worker)
        assert library.titles(site) == library.gardens
        assert "/hop" in site.paths
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@pytest.mark.parametrize("script", [asking("/hop"), "go.onclick = () => location = '/hop'"])
def test_results_behind_a_redirect_to_a_private_address_are_blocked(library, serve, script):
    private = serve({})
    with pytest.raises(BlockedError, match="allow_hosts"):
        library.titles(library.site(script, hop=redirect(f"{private}/api?q=garden")))
    assert not private.calls


def test_an_allowed_host_may_give_the_results(library, serve):
    def api(call):
        return Reply(library.api(call).body, headers={"Access-Control-Allow-Origin": "*"})

    other = serve({"/api": api})
    site = library.site(asking(f"{other}/api"))
    assert library.titles(site, allow_hosts=other.removeprefix("http://")) == library.gardens


def test_results_that_robots_txt_disallows_are_blocked_and_not_empty(library):
    site = library.site(asking("/api"), robots_txt="User-agent: *\nDisallow: /api")
    with pytest.raises(BlockedError, match="Disallow: /api"):
        library.titles(site)
    assert "/api" not in site.paths
    assert library.titles(site, ignore_robots=True) == library.gardens


def test_an_index_that_robots_txt_disallows_is_blocked_and_not_empty(library):
    script = "go.onclick = () => out.innerHTML = list(window.index ?? [])"
    markup = f'{library.form}<script src="/index.js"></script>'
    site = library.site(script, markup, robots_txt="User-agent: *\nDisallow: /index.js")
    with pytest.raises(BlockedError, match="Disallow"):
        library.titles(site)


def test_a_refused_later_page_is_reported_after_the_first(library):
    script = """go.onclick = () => { out.innerHTML = list(hits(q.value).slice(0, 6)); m.hidden = false };
    m.onclick = () => fetch('/more').catch(() => m.hidden = true)"""  # noqa: E501
    markup = f'{library.form}<button id="m" hidden>Load more</button>'
    site = library.site(script, markup, robots_txt="User-agent: *\nDisallow: /more")
    titles = []
    with pytest.raises(BlockedError):
        titles.extend(r.title for r in tsurube.search(site, "garden", browser=True, delay=0))
    assert titles == library.gardens[:6]


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (Reply("", 401), BlockedError),
        (Reply("", 403), BlockedError),
        (redirect("/login"), BlockedError),
        (Reply("", 500), SiteError),
    ],
)
def test_a_failed_request_for_the_results_is_not_empty(library, answer, error):
    site = library.site(asking("/find"), find=answer, login='<form><input type="password"></form>')
    with pytest.raises(error):
        library.titles(site)


def test_refusals_that_have_nothing_to_do_with_the_results_leave_them_empty(library, serve):
    tracker = serve({})
    script = f"""fetch('/me'); {asking("/api")};
    go.addEventListener('click', () => fetch('{tracker}/?page=' + encodeURIComponent(location)))"""
    site = library.site(script, me=Reply("", 401))
    assert library.titles(site, "xylophone") == []


def test_a_page_cannot_log_out_or_delete(library):
    script = f"fetch('/logout'); fetch('/book', {{method: 'DELETE'}}); {asking('/api')}"
    site = library.site(script)
    assert library.titles(site) == library.gardens
    assert site.paths == ["/", "/api"]


def test_requests_for_data_are_paced_and_scripts_are_not(library, monkeypatch):
    delays = []

    async def turn(host, delay):
        delays.append(delay)

    monkeypatch.setattr(pace.Pace, "turn", staticmethod(turn))
    markup = f'{library.form}<script src="/app.js"></script><img src="/cover.png">'
    site = library.site(asking("/api"), markup, app_js=Reply("", headers=SCRIPT))
    assert library.titles(site, delay=7) == library.gardens
    assert [(call.path, delay) for call, delay in zip(site.calls, delays, strict=True)] == [
        ("/robots.txt", 7),
        ("/", 7),
        ("/app.js", 0),
        ("/api", 7),
    ]


def test_a_login_stays_with_its_origin(library, serve, tmp_path):
    cookies = tmp_path / "cookies.txt"
    cookies.write_text(
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\ts3cret\n"
        "127.0.0.1\tFALSE\t/\tFALSE\t0\tcsrf\tt0ken\n"
    )
    other = serve({})
    script = f"""document.cookie = "own=1"; fetch("/echo", {{headers: {{Seen: document.cookie}}}});
    fetch("{other}/x", {{credentials: "include"}}); {asking("/api")}"""
    site = library.site(script)
    options = {"cookies": cookies, "headers": "X-Key: k3y", "allow_hosts": "127.0.0.1"}
    assert library.titles(site, **options) == library.gardens
    sent = {call.path: call.headers for call in site.calls}
    assert set(sent["/api"]["Cookie"].split("; ")) == {"own=1", "session=s3cret", "csrf=t0ken"}
    assert sent["/api"]["X-Key"] == "k3y"
    assert sent["/echo"]["Seen"] == "own=1; csrf=t0ken"
    assert other.paths == ["/x"]
    assert not any(s in str(c.headers) for c in other.calls for s in ("s3cret", "t0ken", "k3y"))
    assert {call.headers["User-Agent"] for call in site.calls + other.calls} == {USER_AGENT}


def test_a_shift_jis_cookie_goes_back_as_it_was_set(library):
    cookie = "name=本日".encode("cp932").decode("latin-1")
    site = library.site(
        asking("/api"), start=Reply("", 302, {"Location": "/", "Set-Cookie": cookie})
    )
    assert library.titles(f"{site}/start") == library.gardens
    assert site.calls[-1].headers["Cookie"] == cookie


def test_a_cookie_set_on_a_redirect_can_be_changed_by_a_script(library):
    start = Reply("", 302, {"Location": "/", "Set-Cookie": "state=1"})
    script = f"document.cookie = document.cookie + '2'; {asking('/api')}"
    site = library.site(script, start=start)
    assert library.titles(f"{site}/start") == library.gardens
    assert site.calls[-1].headers["Cookie"] == "state=12"


def test_a_renewed_login_stays_on_its_port(library, serve):
    other = serve({"/api": Reply("", headers={"Access-Control-Allow-Origin": "*"})})
    start = Reply("", 302, {"Location": "/", "Set-Cookie": "sid=new"})
    ask = f"fetch('{other}/api', {{credentials: 'include'}}).catch(() => 0)"
    site = library.site(f"document.cookie = 'token=1'; {ask}; {asking('/api')}", start=start)
    library.titles(f"{site}/start", headers=["Cookie: sid=old"], allow_hosts="127.0.0.1")
    assert {call.headers["Cookie"] for call in other.calls if call.path == "/api"} == {None}
    assert site.calls[-1].headers["Cookie"] == "sid=new; token=1"
