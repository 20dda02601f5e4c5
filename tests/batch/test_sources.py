import gzip
import io
import os
import sys
from pathlib import Path

import pytest

from tsurube.batch import is_url, map_pages, split_pages
from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, InputError, LimitError, UsageError
from tsurube.html import MAX_PAGE_BYTES, text


def words(source, tree):
    return [(source, text(tree.body))]


def read(pages, **options):
    problems = []
    rows = list(map_pages(pages, words, on_problem=problems.append, **options))
    return rows, [str(problem) for problem in problems]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(name, content="<p>x"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return make


@pytest.mark.parametrize(
    "page", ["https://a.test/x.html", "a.test", "a.test/x.html", "localhost:80", "127.0.0.1:8/a"]
)
def test_reads_as_url(page):
    assert is_url(page)


@pytest.mark.parametrize(
    "page", ["pages", "pages/", "a.html", "A.HTM", "pages/a.test", "./a.test", "x.warc.gz", ""]
)
def test_reads_as_path(page):
    assert not is_url(page)


def test_folder_gives_its_pages_in_order_and_nothing_else(write):
    for name in ("b.html", "a/z.HTM", "a_files/own.html", "item.php?id=3"):
        write(f"p/{name}")
    for name in ("b_files/ad.html", "b-Dateien/ad.html", ".git/x.html", "._b.html"):
        write(f"p/{name}")
    write("p/logo.png", b"\x89PNG")
    write("p/app.js", "document.write('<div>')")
    write("p/feed.xml", "<?xml version='1.0'?><rss><title>x</title></rss>")
    write("p/urls.txt", "http://127.0.0.1:9/\n")
    Path("p/a/up").symlink_to("..")
    rows, problems = read("p")
    found = [source for source, _ in rows]
    assert found == ["p/a/z.HTM", "p/a_files/own.html", "p/b.html", "p/item.php?id=3"]
    assert not problems


def test_file_named_like_a_host_is_the_file(write):
    assert read(write("shop.test")) == ([("shop.test", "x")], [])


def test_name_that_is_not_utf8_can_be_printed(write):
    write(os.fsdecode(b"p/\x96{.html"))
    assert read("p")[0] == [("p/\\x96{.html", "x")]


MHTML = """From: <Saved by Blink>
MIME-Version: 1.0
Content-Type: multipart/related; boundary="b"

--b
Content-Type: text/html; charset=shift_jis
Content-Transfer-Encoding: quoted-printable

<p>=96=7B
--b--
"""


@pytest.mark.parametrize(
    "content", ["<p>本".encode("utf-16"), gzip.compress("<p>本".encode()), MHTML], ids=range(3)
)
def test_page_as_people_save_it(write, content):
    assert read(write("page", content)) == ([("page", "本")], [])


@pytest.mark.parametrize(
    ("content", "why"),
    [(b"", "empty"), (b"%PDF-1.4", "a PDF"), (b"\1\0\2", "binary"), (b"\x1f\x8b\x08x", "damaged")],
)
def test_unreadable_page_is_reported_and_the_rest_are_read(write, content, why):
    rows, (problem,) = read([write("a.html", content), write("b.html")])
    assert rows == [("b.html", "x")]
    assert "a.html" in problem
    assert why in problem


def test_lone_failure_is_raised_and_not_reported_too(write):
    os.truncate(write("big.html"), MAX_PAGE_BYTES + 1)
    with pytest.raises(LimitError, match=r"big\.html"):
        list(map_pages("big.html", words, on_problem=pytest.fail))


def test_nothing_readable_raises_after_each_report(write):
    Path("empty").mkdir()
    problems = []
    with pytest.raises(InputError, match="none of the 2"):
        list(map_pages(["gone.html", "empty"], words, on_problem=problems.append))
    assert [problem.source for problem in problems] == ["gone.html", "empty"]


def test_problems_are_logged_by_default(write, caplog):
    list(map_pages([write("a.html"), "gone.html"], words))
    assert "gone.html" in caplog.text


def test_a_bug_on_one_page_spares_the_rest(write):
    problems = []
    pages = [write("a.html", "<p>0"), write("b.html", "<p>2")]
    rows = map_pages(pages, lambda _, t: [4 // int(text(t.body))], on_problem=problems.append)
    assert list(rows) == [2]
    assert "ZeroDivisionError" in str(problems[0])


def test_no_pages_is_wrong_usage():
    with pytest.raises(UsageError):
        read([])


def test_stdin_is_a_page_or_a_list(monkeypatch, serve):
    site = serve({"/": "<p>home"})
    for given, row in (("<p>本", ("-", "本")), (f"{site}/\n", (f"{site}/", "home"))):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        assert read("-") == ([row], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line", ["{}", " {} ", '"{}",', "7\t{}\tname"])
def test_url_list_as_people_save_it(write, encoding, line):
    urls = ["http://127.0.0.1:9/a?x=1,2", "http://127.0.0.1:9/b"]
    lines = ["URL", "# a comment", line.format(urls[0]), "", line.format(urls[1])]
    assert split_pages(write("list.txt", "\r\n".join(lines).encode(encoding))) == (urls, [])


def test_url_list_with_a_heading_may_have_other_columns(write):
    table = 'name,url,note\nA,http://127.0.0.1:9/a,x\nB,"http://127.0.0.1:9/b,c",y\n'
    assert split_pages(write("a.csv", table))[0] == [
        "http://127.0.0.1:9/a",
        "http://127.0.0.1:9/b,c",
    ]


def test_urls_come_in_order_with_failures_reported(write, serve):
    pages = {f"/{n}": f"<p>{n}" for n in range(20)}
    site = serve(pages | {"/pdf": Reply("", 200, {"Content-Type": "application/pdf"})})
    lines = [f"{site}{path}" for path in ("/gone", "/pdf", *pages)]
    lines[5] = lines[5].removeprefix("http://")
    given = [write("list.txt", "\n".join([*lines, "not a url"])), write("z.html")]
    rows, problems = read(given, delay=0)
    assert [body for _, body in rows] == [*map(str, range(20)), "x"]
    assert len(problems) == 3


def test_header_is_not_sent_to_every_site_of_a_list(write, serve):
    one, other = serve({"/": "<p>1"}), serve({"/": "<p>2"})
    with pytest.raises(UsageError, match="several sites"):
        read(write("list.txt", f"{one}/\n{other}/"), headers=["Authorization: secret"])
    assert not one.calls


def test_robots_txt_holds(serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": "<p>x"})
    with pytest.raises(BlockedError):
        read(site)
    assert not site.paths


def test_what_split_pages_keeps_can_be_mapped(write):
    urls, saved = split_pages([write("a.html"), "localhost:9"])
    assert urls == ["http://localhost:9/"]
    assert read(saved)[0] == [("a.html", "x")]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "text", ["# price < 9\n{}\n{}", "{} {}", "{},{}", "<{}>\n{} # b", "{}\t{}"]
)
def test_no_url_of_a_list_is_lost(write, pack, text):
    urls = ["http://127.0.0.1:9/a", "http://127.0.0.1:9/b"]
    assert split_pages(write("list", pack(text.format(*urls).encode()))) == (urls, [])


def test_garbled_pages_are_named_and_an_encoding_mends_them(write):
    notes, page = [], write("a.html", "<meta charset=utf-8><p>財布".encode("cp932"))
    list(map_pages([page], words, on_note=notes.append))
    assert ["encoding=NAME" in note for note in notes] == [True]
    assert list(map_pages(page, lambda _, tree: [tree.body.text], encoding="cp932")) == ["財布"]
