import gzip
import itertools
import ssl
import threading
from email.utils import formatdate

import pytest
import trustme

from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, SiteError, SiteTimeoutError
from tsurube.request import Request
from tsurube.web import pace
from tsurube.web.access import Access
from tsurube.web.address import origin_of
from tsurube.web.loop import run
from tsurube.web.robots import MAX_ROBOTS_BYTES, Robots


def fetch(url, *then, **options):
    """Fetch a URL, then each further request from the page before it."""

    async def go():
        async with Access([url], **{"delay": 0, **options}).session() as session:
            page = await session.fetch(url)
            for request in then:
                page = await session.fetch(request, page)
            return page

    return run(go())


def redirect(to, status=302):
    return Reply("", status, {"Location": to})


@pytest.fixture
def waits(monkeypatch):
    """A clock that only the limiter's sleeps move; the list of those sleeps."""
    slept = []

    class Clock:
        monotonic = staticmethod(lambda: sum(slept))
        time = staticmethod(lambda: 1_800_000_000)

    class Sleeper:
        @staticmethod
        async def sleep(seconds):
            slept.append(seconds)

    monkeypatch.setattr(pace, "time", Clock)
    monkeypatch.setattr(pace, "asyncio", Sleeper)
    return slept


def test_user_agent_is_honest(serve):
    site = serve({"/": "hello"})
    fetch(site)
    assert all(call.headers["User-Agent"].startswith("tsurube/") for call in site.calls)


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_robots_refusal_quotes_the_rule_and_the_way_out(serve, start):
    rules = "User-agent: *\nDisallow: /f\n\nUser-agent: other\nDisallow: /find"
    site = serve({"/robots.txt": start + rules})
    with pytest.raises(BlockedError, match=r'"Disallow: /f".*ignore_robots=True'):
        fetch(f"{site}/find?q=a")
    assert site.paths == []


@pytest.mark.parametrize(("agent", "allowed"), [("tsu", False), ("Tsurube/1.0", True)])
def test_robots_group_is_ours_only_by_our_whole_name(agent, allowed):
    rules = f"User-agent: {agent}\nAllow: /\n\nUser-agent: *\nDisallow: /".encode()
    url = "https://a.example/find"
    assert Robots(origin_of(url), 200, rules).allows(url) == allowed


@pytest.mark.parametrize(("path", "allowed"), [("/", False), ("/index.html?a", True)])
def test_robots_that_allows_the_index_page_allows_no_more(path, allowed):
    rules = b"User-agent: *\r\nDisallow: /\r\nAllow: /index.html # only\r\n"
    url = f"https://a.example{path}"
    assert Robots(origin_of(url), 200, rules).allows(url) == allowed


def test_robots_rule_that_the_size_limit_cuts_is_left_out():
    rules = b"User-agent: *\nDisallow: /\n".ljust(MAX_ROBOTS_BYTES - 10) + b"\nAllow: /find-more"
    url = "https://a.example/find-more"
    assert not Robots(origin_of(url), 200, rules).allows(url)


def test_ignore_robots_does_not_even_read_it(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": "hello"})
    assert fetch(site, ignore_robots=True).body == b"hello"
    assert [call.path for call in site.calls] == ["/"]


def test_robots_holds_on_a_redirects_later_hop(serve):
    site = serve({"/robots.txt": "User-agent: tsurube\nDisallow: /b", "/": redirect("/b")})
    with pytest.raises(BlockedError):
        fetch(site)
    assert site.paths == ["/"]


def test_a_failing_robots_txt_forbids_everything(serve):
    site = serve({"/robots.txt": Reply("", 500), "/": "hello"})
    with pytest.raises(BlockedError, match="HTTP 500"):
        fetch(site)


def test_crawl_delay_is_kept_even_with_no_delay_of_our_own(serve, waits):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 7", "/": "hello"})
    fetch(site, site)
    assert waits == [7, 7]


def test_default_pace_is_a_burst_then_one_a_second(serve, waits):
    site = serve({"/": "hello"})
    fetch(site, *[site] * 5, delay=None)
    assert waits == [1, 1]


@pytest.mark.parametrize("header", ["9", formatdate(1_800_000_009, usegmt=True)])
def test_both_forms_of_retry_after_are_kept(serve, waits, header):
    answers = iter([Reply("", 429, {"Retry-After": header}), "hello"])
    assert fetch(serve({"/": lambda _: next(answers)})).body == b"hello"
    assert waits == [9]


def test_a_long_retry_after_is_reported_not_waited_for(serve, waits):
    with pytest.raises(BlockedError, match="3600 seconds"):
        fetch(serve({"/": Reply("", 429, {"Retry-After": "3600"})}))
    assert waits == []


def test_retries_are_bounded(serve, waits):
    site = serve({"/": Reply("", 503)})
    assert fetch(site).status == 503
    assert site.paths == ["/"] * 3


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_redirect_to_another_loopback_port_is_refused(serve, host):
    other = serve({"/": "secret"})
    with pytest.raises(BlockedError, match="allow_hosts"):
        fetch(serve({"/": redirect(other.replace("127.0.0.1", host))}))
    assert other.calls == []


def test_allow_host_opens_a_port_or_a_whole_host(serve):
    other = serve({"/": "hello"})
    site = serve({"/": redirect(other)})
    for allowed in (other.removeprefix("http://"), "127.0.0.1"):
        assert fetch(site, allow_hosts=[allowed]).body == b"hello"


def test_redirect_to_a_file_is_refused(serve, tmp_path):
    with pytest.raises(BlockedError, match="only http and https"):
        fetch(serve({"/": redirect(tmp_path.as_uri())}))


def test_redirect_loop_ends(serve):
    with pytest.raises(SiteError, match="20 redirects"):
        fetch(serve({"/": redirect("/")}))


def test_raw_shift_jis_in_location_is_passed_on(serve):
    site = serve({"/": redirect("/a?q=" + "本日".encode("cp932").decode("latin-1")), "/a": ""})
    assert fetch(site).url == f"{site}/a?q=%96{{%93%FA"


@pytest.mark.parametrize(("status", "sent"), [(303, ("GET", b"")), (307, ("POST", b"q=a"))])
def test_redirect_after_post(serve, status, sent):
    site = serve({"/": "", "/a": redirect("/b", status), "/b": ""})
    fetch(site, Request("POST", f"{site}/a", "application/x-www-form-urlencoded", b"q=a"))
    assert (site.calls[-1].method, site.calls[-1].body) == sent


def test_a_scripts_headers_follow_a_redirect_within_the_origin_only(serve):
    other = serve({"/": ""})
    site = serve({"/": "", "/a": redirect("/b"), "/b": redirect(other)})
    fetch(site, Request("GET", f"{site}/a", headers=(("X-Token", "7"),)), allow_hosts="127.0.0.1")
    assert [served.calls[-1].headers["X-Token"] for served in (site, other)] == ["7", None]


@pytest.mark.parametrize(
    ("content", "lands"),
    [
        ("0; URL='/b'", "/b"),
        ("0;url=/logout", "/"),
        ("1800;url=/b", "/"),
        ("0", "/"),
        ("0;url=/b?it's", "/b?it%27s"),
    ],
)
def test_meta_refresh_is_followed_only_as_a_redirect(serve, content, lands):
    site = serve({"/": f'<META HTTP-EQUIV=Refresh CONTENT="{content}">', "/b": "there"})
    assert fetch(site).url == site + lands


def test_response_that_never_ends_meets_the_deadline(serve):
    pause = threading.Event().wait
    drip = (b"x" for _ in range(200) if not pause(0.05))
    with pytest.raises(SiteTimeoutError, match="timeout="):
        fetch(serve({"/": Reply(drip)}), timeout=0.3, ignore_robots=True)


def test_flood_is_cut_at_the_size_limit(serve):
    with pytest.raises(SiteError, match="32 MB"):
        fetch(serve({"/": Reply(itertools.repeat(b"x" * 2**20, 200))}))


def test_gzip_bomb_is_cut_at_the_size_limit(serve):
    bomb = gzip.compress(bytes(64 * 2**20), 1)
    with pytest.raises(SiteError, match="32 MB"):
        fetch(serve({"/": Reply(bomb, headers={"Content-Encoding": "gzip"})}))


def test_referer_and_origin_are_a_browsers(serve):
    other = serve({"/": ""})
    site = serve({"/form": "", "/": ""})
    post = Request("POST", f"{other}/", "text/plain", b"")
    fetch(f"{site}/form?a=1#b", f"{site}/", post, allow_hosts="127.0.0.1")
    same, across = site.calls[-1].headers, other.calls[-1].headers
    assert (same["Referer"], same["Origin"]) == (f"{site}/form?a=1", None)
    assert (across["Referer"], across["Origin"]) == (f"{site}/", site)


RAW_COOKIES = [
    "名=本日 表".encode(codec).decode("latin-1") for codec in ("cp932", "euc_jp", "utf-8")
]


@pytest.mark.parametrize(
    "cookie", ["id=a/b==", 'id="a/b=="', r'id="a\054b"', "id=%41", 'a[b]={"c": 1}', *RAW_COOKIES]
)
def test_each_session_has_its_own_cookies_and_sends_them_as_set(serve, cookie):
    site = serve({"/": Reply(headers={"Set-Cookie": f"{cookie}; Path=/"})})
    fetch(site, site)
    fetch(site)
    sent = [call.headers["Cookie"] for call in site.calls if call.path == "/"]
    assert sent == [None, cookie, None]


@pytest.mark.parametrize("body", [b"", b"q=a" * 50_000])
def test_a_shift_jis_cookie_leaves_the_body_of_a_post_as_it_is(serve, body):
    site = serve({"/": Reply(headers={"Set-Cookie": RAW_COOKIES[0]})})
    fetch(site, *[Request("POST", f"{site}/", None, body)] * 2)
    sent = {(c.headers["Cookie"], c.headers["Content-Type"], c.body) for c in site.calls[-2:]}
    assert sent == {(RAW_COOKIES[0], None, body)}


def test_a_cookie_with_a_control_character_is_ignored(serve):
    site = serve({"/": Reply(headers={"Set-Cookie": "id=a\x01b"})})
    fetch(site, site)
    assert site.calls[-1].headers["Cookie"] is None


def test_a_cookie_keeps_to_its_path_and_can_be_taken_back(serve):
    paths = {"/a/set": "id=1; Path=/a", "/a/unset": "id=; Path=/a; Max-Age=0"}
    site = serve({path: Reply(headers={"Set-Cookie": cookie}) for path, cookie in paths.items()})
    fetch(f"{site}/a/set", f"{site}/b", f"{site}/a/unset", f"{site}/a/", ignore_robots=True)
    assert [call.headers["Cookie"] for call in site.calls] == [None, None, "id=1", None]


@pytest.fixture
def secure(serve):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return serve({"/": "hello"}, context), authority


def test_bad_certificate_is_refused(secure):
    with pytest.raises(SiteError, match=r"certificate.*SSL_CERT_FILE"):
        fetch(secure[0])
    assert secure[0].calls == []


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_usual_variables_name_an_authority(secure, monkeypatch, variable):
    with secure[1].cert_pem.tempfile() as path:
        monkeypatch.setenv(variable, path)
        assert fetch(secure[0]).body == b"hello"


def test_proxy_is_used_and_its_targets_are_still_checked(serve, monkeypatch):
    site, other = serve({}), serve({})
    proxy = serve({f"{site}/": "from the proxy", f"{site}/away": redirect(other)})
    monkeypatch.setenv("http_proxy", proxy)
    assert fetch(site).body == b"from the proxy"
    with pytest.raises(BlockedError):
        fetch(f"{site}/away")
    assert not any(call.path.startswith(f"{other}/") for call in proxy.calls)


def test_no_proxy_is_obeyed(serve, monkeypatch):
    monkeypatch.setenv("http_proxy", serve({}))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert fetch(serve({"/": "direct"})).body == b"direct"


def test_credentials_stay_with_their_origin(serve, tmp_path):
    other = serve({"/": ""})
    site = serve({"/": redirect(other)})
    jar = tmp_path / "cookies.txt"
    jar.write_text("#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tsecret\r\n")
    login = site.replace("//", "//reader:pass@")
    fetch(login, cookies=jar, headers=["X-Key: 1"], allow_hosts="127.0.0.1")
    names = ("Cookie", "X-Key", "Authorization")
    assert [site.calls[-1].headers[n] for n in names] == [
        "sid=secret",
        "1",
        "Basic cmVhZGVyOnBhc3M=",
    ]
    assert [call.headers[name] for call in other.calls for name in names] == [None] * 6


def test_cookie_that_the_site_renews_replaces_the_saved_one(serve, tmp_path):
    site = serve({"/": Reply(headers={"Set-Cookie": "sid=new"})})
    jar = tmp_path / "cookies.txt"
    jar.write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\told\n127.0.0.1\tFALSE\t/\tFALSE\t0\tb\t2")
    fetch(site, site, cookies=jar, ignore_robots=True)
    assert sorted(site.calls[-1].headers["Cookie"].split("; ")) == ["b=2", "sid=new"]


@pytest.mark.parametrize("renewed", ["sid=new", "session=new; HttpOnly"])
@pytest.mark.parametrize("login", ["file", "Cookie: sid=old", "Authorization: Bearer old"])
def test_a_renewed_login_stays_on_its_port(serve, tmp_path, login, renewed):
    other = serve({"/": Reply(headers={"Set-Cookie": "own=1"})})
    site = serve({"/": Reply(headers={"Set-Cookie": renewed})})
    jar = tmp_path / "cookies.txt"
    jar.write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\told")
    given = {"cookies": jar} if login == "file" else {"headers": [login]}
    fetch(site, other, other, site, allow_hosts="127.0.0.1", ignore_robots=True, **given)
    assert [call.headers["Cookie"] for call in other.calls] == [None, "own=1"]
    assert "=new" in site.calls[-1].headers["Cookie"]


def test_without_a_login_cookies_cross_ports_as_in_a_browser(serve):
    other, site = serve({"/": ""}), serve({"/": Reply(headers={"Set-Cookie": "sid=7"})})
    fetch(site, other, allow_hosts="127.0.0.1")
    assert other.calls[-1].headers["Cookie"] == "sid=7"


@pytest.mark.parametrize("cookie", RAW_COOKIES)
def test_saved_cookie_is_sent_byte_for_byte(serve, tmp_path, cookie):
    site, jar = serve({"/": ""}), tmp_path / "cookies.txt"
    jar.write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\t" + cookie.replace("=", "\t"), "latin-1")
    fetch(site, cookies=jar)
    assert site.calls[-1].headers["Cookie"] == cookie
