import csv
import io
import json
import signal
import socket
import subprocess
import sys
import threading

import pytest
from pages import answering, listing, next_link, page, paged
from rich.cells import cell_len

from tsurube.demo.catalogue import matching, shelf
from tsurube.demo.server import Reply


@pytest.fixture
def search(cli):
    return lambda *arguments: cli("search", *arguments, "--delay", 0)


def test_row_has_the_documented_keys(search, serve):
    site = serve(paged(1))
    assert search(site.removeprefix("http://"), "garden").rows[0] == {
        "site": site.removeprefix("http://"),
        "title": "The garden book, volume 1",
        "url": f"{site}/books/1",
        "text": "The garden book, volume 1 101 yen",
        "fields": {"title": "The garden book, volume 1", "price": "101 yen"},
        "typed": {"price": {"amount": "101", "currency": "JPY"}},
        "links": {"title": f"{site}/books/1"},
    }


@pytest.mark.parametrize(
    ("options", "count", "more"), [((), 3, True), (("--limit", 5), 5, True), (("--all",), 9, False)]
)
def test_first_page_by_default_with_a_note(search, serve, options, count, more):
    ran = search(serve(paged(3)), "garden", *options)
    assert (ran.status, len(ran.rows), "more results" in ran.err) == (0, count, more)


def test_no_results_is_success(search, serve):
    ran = search(serve(paged(1)), "tulip", "--format", "json")
    assert (ran.status, json.loads(ran.out)) == (0, [])
    assert "no results" in ran.err


@pytest.mark.parametrize(
    ("format", "count"),
    [("jsonl", str.splitlines), ("json", json.loads), ("csv", lambda out: out.splitlines()[1:])],
)
def test_records_are_written_though_a_later_page_fails(search, serve, format, count):
    ran = search(serve(paged(5, {3: Reply("", 500)})), "garden", "--all", "--format", format)
    assert (ran.status, len(count(ran.out))) == (3, 6)


def test_unreachable_site_is_status_1(search):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ran = search(f"127.0.0.1:{unused.getsockname()[1]}", "garden")
    assert ran.status == 1
    assert ran.err.startswith("error: cannot connect")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (("--field", "Keywrd=a"), "Keyword"),
        (("--field", "Keyword"), "LABEL=VALUE"),
        (("--form", 7), "no form 7"),
        (("--records", "li["), "selector"),
        (("--where", "price"), "operator"),
        (("--timeout", "nan"), "timeout"),
        (("--allow-host", "a b"), "not a host"),
    ],
)
def test_wrong_usage_is_status_2(search, serve, arguments, says):
    ran = search(serve(paged(1)), *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert says in ran.err


def test_missing_site_file_is_named(search):
    ran = search("boks.json", "garden")
    assert ran.status == 1
    assert "cannot read boks.json" in ran.err


def test_dry_run_sends_nothing(search, serve):
    site = serve(paged(1))
    assert search(site, "庭 a", "--dry-run").rows[0]["url"] == f"{site}/find?q=%E5%BA%AD+a"
    assert site.paths == ["/"]


def test_verbose_shows_form_field_and_pager(search, serve):
    err = search(serve(paged(2)), "garden", "--all", "-v").err
    assert all(part in err for part in ("form 0", "garden", "next page"))


def test_csv_has_a_column_that_first_appears_on_a_later_page(search, serve):
    second = listing([4, 5, 6]).replace("</li>", ' <span class="author">Jane Austen</span></li>')
    ran = search(serve(paged(2, {2: page(second)})), "garden", "--all", "--format", "csv")
    authors = [row["author"] for row in csv.DictReader(io.StringIO(ran.out))]
    assert authors == [""] * 3 + ["Jane Austen"] * 3


@pytest.mark.parametrize("format", ["csv", "table", "jsonl"])
def test_a_sites_text_stays_text(search, serve, format):
    html = listing([1, 2, 3]).replace("The ", "=1+1 \x1b[2J\x9b\u202e")
    out = search(serve(answering(page(html))), "garden", "--format", format).out
    assert not set(out) & set("\x1b\x9b\u202e")
    assert ("'=1+1" in out) == (format == "csv")


@pytest.mark.parametrize("width", [30, 60, 100])
def test_table_fits_the_width_with_japanese_text(search, shops, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    out = search(shops[0], "の", "--format", "table").out
    assert max(map(cell_len, out.splitlines())) <= width
    assert "芥川龍之介" in out


def started(site):
    command = [sys.executable, "-m", "tsurube", "search", site, "garden", "--all", "--delay", "0"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_head_ends_it_quietly(serve):
    with started(serve(paged(1000))) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_ctrl_c_ends_it_cleanly(serve):
    release = threading.Event()

    def find(call):
        if "page" in call.form():
            release.wait(30)
        return page(listing([1, 2, 3]) + next_link(2))

    with started(serve(answering(find))) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"interrupted\n", 130)
    release.set()


def test_demo_shows_the_cheapest_shop_first_even_behind_a_proxy(cli, serve, monkeypatch):
    monkeypatch.setenv("http_proxy", serve({}))
    monkeypatch.setenv("no_proxy", "")
    # Two of the shops show what is sold out, and that is not the cheapest.
    books = [b for s in range(3) for b in matching(shelf(s), "Kafka") if s == 1 or b.copies]
    cheapest = {b.title: str(b.price) for b in sorted(books, key=lambda book: -book.price)}
    ran = cli("demo", "Kafka")
    assert ran.status == 0
    assert {row["title"]: row["typed"]["price"]["amount"] for row in ran.rows} == cheapest


def test_filter_on_an_unknown_field_is_refused_before_anything_is_printed(search, serve):
    ran = search(serve(paged(2)), "garden", "--all", "--where", "prize!=1")
    assert (ran.status, ran.out) == (2, "")
    assert "price" in ran.err


def test_filter_on_a_field_that_first_appears_on_a_later_page_loses_nothing(search, serve):
    second = listing([4, 5, 6]).replace("</li>", ' <span class="author">Jane Austen</span></li>')
    site = serve(paged(2, {2: page(second)}))
    assert len(search(site, "garden", "--all", "--where", "author!=Kafka").rows) == 6


def test_title_column_is_known_by_its_heading_too(search, serve):
    rows = "".join(f"<tr><td><a href=/b/{n}>The garden {n}</a><td>{n}00 yen" for n in "2314")
    site = serve(answering(page(f"<table><tr><th>Name<th>Price{rows}</table>")))
    ran = search(site, "garden", "--sort=-name", "--where", "Name!~3")
    assert [row["fields"]["title"][-1] for row in ran.rows] == ["4", "2", "1"]
