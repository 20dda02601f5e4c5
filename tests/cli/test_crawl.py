from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

from tsurube.crawling import run
from tsurube.demo.catalogue import shelf
from tsurube.demo.server import Reply

AUTHORS = """Natsume Soseki, Jane Austen, Virginia Woolf, Jules Verne, 夏目漱石, 宮沢賢治,
Mark Twain, Charles Dickens, Herman Melville, 森鴎外"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_crawl_the_shops_learn_from_ten_words_extract_and_find(cli, shops):
    books = {f"{url}books/{book.number}": book for n, url in enumerate(shops) for book in shelf(n)}
    assert cli("crawl", *shops, "-o", "shops.warc.gz", "--delay", 0).status == 0
    with Path("shops.warc.gz").open("rb") as file:
        urls = [record.rec_headers["WARC-Target-URI"] for record in ArchiveIterator(file)]
    assert sorted(url for url in urls if url and "/books/" in url) == sorted(books)

    Path("authors.txt").write_text(AUTHORS.replace(",", "\n"), encoding="utf-8")
    wanted = ("--dict", "author=authors.txt", "--type", "price=money")
    assert cli("learn", "shops.warc.gz", *wanted, "-o", "w.json").status == 0
    assert cli("extract", "w.json", "shops.warc.gz", "--db", "books.db").status == 0

    rows = cli("find", "books.db", "author=Franz Kafka", "price<=1400", "--sort", "price").rows
    kafka = {url for url, b in books.items() if b.author == "Franz Kafka" and b.price <= 1400}
    assert {row["source"] for row in rows} == kafka != set()
    prices = [books[row["source"]].price for row in rows]
    assert prices == sorted(prices)


def test_own_limit_is_success_and_the_built_in_cap_is_not(cli, shops, monkeypatch):
    monkeypatch.setattr(run, "MAX_PAGES", 3)
    command = ("crawl", shops[0], "-o", "a.warc", "--delay", 0)
    assert cli(*command, "--limit", 2).status == 0
    ran = cli(*command)
    assert ran.status == 3
    assert "3 pages (1 new)" in ran.err


@pytest.mark.parametrize(("answer", "status"), [(404, 0), (500, 3)])
def test_broken_link_is_normal_and_a_failure_is_not(cli, serve, answer, status):
    site = serve({"/": '<a href="/a">a</a>', "/a": Reply("", answer)})
    assert cli("crawl", site, "-o", "a.warc.gz", "--delay", 0).status == status
