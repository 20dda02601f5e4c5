import gzip
import secrets
import subprocess
import sys
import threading
from base64 import b32encode
from collections import Counter
from hashlib import sha1
from itertools import product
from urllib.parse import urlsplit

import pytest
from warcio.archiveiterator import ArchiveIterator

from tsurube.crawling import crawl
from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, InputError, SiteError, UsageError

NAMES = ["".join(letters) for letters in product("bcdfg", "aeiou", "xyz")]


def links(*paths, text=""):
    return f"<p>{text}</p>" + "".join(f'<a href="{path}">link</a>' for path in paths)


def archived(path):
    """The paths in an archive, as another reader sees them with every digest checked."""
    found = []
    with path.open("rb") as file:
        for record in ArchiveIterator(file, check_digests="raise"):
            record.content_stream().read()
            if record.rec_type == "response":
                url = urlsplit(record.rec_headers["WARC-Target-URI"])
                found.append(url.path + f"?{url.query}" * bool(url.query))
    return found


@pytest.fixture
def warc(tmp_path):
    return tmp_path / "pages.warc.gz"


@pytest.fixture
def run(warc):
    def start(site, **options):
        crawl(site, warc, delay=0, **options)
        return archived(warc)

    return start


def test_each_page_of_the_host_once(serve, run):
    other = serve({"/": "other"})
    site = serve(
        {
            "/": links(
                "/a", "/a#top", "/old", "/b?x=1&y=2", "/b?y=2&x=1", other, "/i.png", "/data"
            ),
            "/old": Reply("", 301, {"Location": "/a"}),
            "/a": '<frameset><frame src="/frame"></frameset>',
            "/b": links("/", "/gone", "mailto:a@b.test"),
            "/data": Reply("{}", 200, {"Content-Type": "application/json"}),
            "/frame": "frame",
        }
    )
    assert run(site) == ["/", "/a", "/b?x=1&y=2", "/frame"]
    assert not other.calls
    assert "/i.png" not in site.paths


def test_archived_address_is_escaped_as_a_uri(serve, run):
    site = serve(lambda call: links("/a|b[1]?x={1|2}^&y=100%&z=%E5%8D%B5", text=call.path))
    assert run(site)[1] == "/a%7Cb%5B1%5D?x=%7B1%7C2%7D%5E&y=100%25&z=%E5%8D%B5"


def test_first_url_may_redirect_to_another_host(serve, run):
    new = serve({"/": links("/a"), "/a": "a"})
    old = serve({"/": Reply("", 301, {"Location": f"{new}/"})})
    assert run(old, allow_hosts=[new.removeprefix("http://")]) == ["/", "/a"]


def test_limits_and_raising_them(serve, run):
    site = serve(lambda call: links(f"/{int(call.path[1:].strip('robts.xiemapl') or 0) + 1}"))
    assert run(f"{site}/0", depth=1) == ["/0", "/1"]
    assert run(f"{site}/0", limit=4) == ["/0", "/1", "/2", "/3"]
    assert max(Counter(site.paths).values()) == 1


def test_scope_and_exclusions(serve, run):
    site = serve(lambda call: links("/in/a", "/in/print/a", "/in/料理", "/out", text=call.path))
    assert run(site, scope=f"{site}/in/", exclude=["/print/", "料理"]) == ["/", "/in/a"]
    with pytest.raises(UsageError, match="regular expression"):
        run(site, exclude="*.pdf")


def test_sitemaps_and_robots_txt(serve, warc):
    def index(call):
        return f"<sitemapindex><sitemap><loc>{site}/more.xml.gz</loc></sitemap></sitemapindex>"

    def more(call):
        urls = ["/a?x=1&amp;copy=2", "/private", "/logout"]
        listing = "".join(f"<url><loc>\n{site}{url}</loc></url>" for url in urls)
        return Reply(gzip.compress(f"<urlset>{listing}</urlset>".encode()))

    robots = "Sitemap: /index.xml\nUser-agent: *\nDisallow: /private"
    site = serve(
        {"/robots.txt": robots, "/index.xml": index, "/more.xml.gz": more, "/": "", "/a": "a"}
    )
    assert crawl(site, warc, delay=0, sitemaps=False).stored == 1
    warc.unlink()
    assert crawl(site, warc, delay=0).disallowed == 1
    assert archived(warc) == ["/", "/a?x=1&copy=2"]
    assert not {"/private", "/logout"} & set(site.paths)


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/logout">Bye</a>',
        '<a href="/x?action=delete&id=1">1</a>',
        '<a href="/x">Log out</a><a href="/x"><img src="door.png"></a>',
        '<a href="/x"><img alt="削除"></a>',
        '<a href="/x" title="Delete">×</a>',
        '<a href="/x" data-method="delete">Go</a>',
        '<a href="/x" onclick="return confirm(\'Sure?\')">Go</a>',
        '<a href="/x" rel="nofollow">Go</a>',
    ],
)
def test_action_link_is_never_followed(serve, run, link):
    site = serve({"/": link})
    run(site, sitemaps=False)
    assert site.paths == ["/"]


def test_product_is_kept_though_a_buy_link_leads_to_it_too(serve, run):
    site = serve({"/": '<a href="/p">Kokoro</a> <a href="/p">Buy now</a>', "/p": "p"})
    assert run(site) == ["/", "/p"]


@pytest.mark.parametrize("mark", ["?PHPSESSID={}", ";jsessionid={}", "?visit={}"])
def test_session_ids_double_no_page(serve, run, mark):
    def app(call):
        token = mark.format("a1" + secrets.token_hex(12))
        name = call.path.partition(";")[0]
        return links(*(f"/{to}{token}" for to in ["", *NAMES[:12]]), text=name)

    site = serve(app)
    stored = [path.partition("?")[0] for path in run(site, limit=100)]
    assert sorted(stored) == ["/", *(f"/{name}" for name in NAMES[:12])]
    assert len(site.paths) < 30


def calendar(call):
    month = int(call.form().get("y", 2024)) * 12 + int(call.form().get("m", 1)) - 1
    near = (f"/c?y={n // 12}&m={n % 12 + 1}" for n in (month - 1, month + 1, month + 12))
    days = (f"/d/{month // 12}-{month % 12 + 1:02}-{day:02}" for day in range(1, 29))
    return links(*near, *days, text=f"{call.path} {month}: no events")


def empty_pages(call):
    return links(f"/list?page={int(call.form().get('page', 0)) + 1}", text="Nothing here")


@pytest.mark.parametrize("trap", [calendar, empty_pages, lambda call: links("a/", "b/", "c/")])
def test_trap_ends_and_the_real_pages_are_kept(serve, warc, trap):
    def app(call):
        if call.path.startswith("/news/"):
            at = int(call.path.rpartition("/")[2])
            return links(f"/news/2020/05/{min(at + 1, 59)}", text=NAMES[at])
        return links("/trap/", "/news/2020/05/0") if call.path == "/" else trap(call)

    done = crawl(serve(app), warc, delay=0, limit=400)
    assert done.traps
    assert done.stored < 200
    assert sum(path.startswith("/news") for path in archived(warc)) == 60


def test_pages_that_differ_only_in_numbers_are_no_trap(serve, run):
    site = serve(lambda c: links(f"/?n={(int(c.form().get('n', 0)) + 1) % 80}", text=c.query))
    assert len(run(f"{site}/?n=0")) == 80


def test_failed_page_is_reported_and_tried_again_next_time(serve, run):
    pages, problems = {"/": links("/a"), "/a": Reply("", 500)}, []
    site = serve(pages)
    assert run(site, on_problem=problems.append) == ["/"]
    assert [problem.source for problem in problems] == [f"{site}/a"]
    pages["/a"] = "back"
    assert run(site) == ["/", "/a"]


@pytest.mark.parametrize(
    ("pages", "error"),
    [({}, SiteError), ({"/robots.txt": "User-agent: *\nDisallow: /"}, BlockedError)],
)
def test_crawl_that_gets_nothing_raises_and_leaves_no_files(serve, run, warc, pages, error):
    with pytest.raises(error):
        run(serve(pages))
    assert not list(warc.parent.iterdir())


def test_login_is_not_written_and_its_expiry_is_reported(serve, warc):
    site = serve(
        {
            "/": Reply(links("/a"), 200, {"Set-Cookie": "id=secret", "X-Token": "secret"}),
            "/a": Reply("", 302, {"Location": "/login"}),
            "/login": "<form><input type=password></form>",
        }
    )
    problems, plain = [], warc.with_suffix("")
    crawl(site.replace("//", "//me:secret@"), plain, delay=0, on_problem=problems.append)
    assert [type(problem.error) for problem in problems] == [BlockedError]
    assert archived(plain) == ["/"]
    assert all(b"secret" not in file.read_bytes() for file in warc.parent.iterdir())


def test_page_has_the_digest_of_its_payload(serve, run, warc):
    run(serve({"/": "home\r\n\r\nsweet home"}))
    with warc.open("rb") as file:
        digests = [
            (record.rec_headers["WARC-Payload-Digest"], sha1(record.raw_stream.read()).digest())
            for record in ArchiveIterator(file, check_digests="raise")
            if record.rec_type == "response"
        ]
    ((written, actual),) = digests
    assert written == f"sha1:{b32encode(actual).decode()}"


def test_another_file_is_never_overwritten(serve, run, warc):
    site = serve({"/": "home"})
    for message in ("no crawl to resume", "has changed"):
        warc.write_bytes(b"precious" * 999)
        with pytest.raises(InputError, match=message):
            run(site)
        assert warc.read_bytes() == b"precious" * 999
        warc.unlink()
        run(site)


def test_an_archive_that_was_joined_on_is_not_cut_off(serve, run, warc):
    site = serve({"/": "home"})
    run(site)
    warc.write_bytes(joined := warc.read_bytes() * 2)
    with pytest.raises(InputError, match="has changed"):
        run(site)
    assert warc.read_bytes() == joined


def test_resumes_after_a_kill_with_nothing_lost_or_doubled(serve, run, warc):
    reached, killed = threading.Event(), threading.Event()

    def app(call):
        if call.path == f"/{NAMES[20]}":
            reached.set()
            killed.wait(60)
        return links(*(f"/{name}" for name in NAMES[:40]), text=call.path)

    site = serve(app)
    command = [sys.executable, "-m", "tsurube", "crawl", site, "-o", warc, "--delay", "0"]
    with subprocess.Popen(command) as process:
        try:
            assert reached.wait(60)
            with pytest.raises(InputError, match="Another program"):
                run(site)
        finally:
            process.kill()
    killed.set()
    with warc.open("ab") as file:
        file.write(gzip.compress(b"WARC/1.1\r\n" * 99)[:20])  # As if it had died while writing.
    assert run(site) == ["/", *(f"/{name}" for name in NAMES[:40])]
    assert [path for path, times in Counter(site.paths).items() if times > 1] == [f"/{NAMES[20]}"]


def test_links_that_are_refused_are_counted(serve, tmp_path):
    links = '<a href="/remove?id=1">Delete</a> <a href="/a">About us</a>'
    site = serve({"/": links, "/a": "<p>About"})
    done = crawl(site, tmp_path / "a.warc", delay=0)
    assert (done.stored, done.refused) == (2, 1)
