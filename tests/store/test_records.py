import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from pages import answering, next_link, page

import tsurube
from tsurube.demo.server import Reply
from tsurube.store import column_values

WOODS = "Alder Birch Cedar Elm Fir Hazel"


class Shop:
    """Each visit has another token in its links, and each row its number and its age."""

    def __init__(self, link="/item?id={id}&amp;v={token}"):
        self.goods = {
            40 + 3 * n: (f"{w} garden bench", f"${n + 5}.50") for n, w in enumerate(WOODS.split())
        }
        self.link, self.visits, self.more = link, count(1), ""

    def __call__(self, call):
        if "page" in call.form():
            return Reply("", 500)
        visit, rows = next(self.visits), ""
        for row, (number, (title, price)) in enumerate(self.goods.items(), 1):
            href = self.link.format(id=number, token=f"{visit:04}a1b2c3d4e5f6a7b8", row=row)
            named = f'<a href="{href}">{title}</a>' if href else title
            rows += f"<tr><td>{row}<td>{named}<td>{price}<td>{visit + row} hours ago"
            rows += f"<td>Stall {title[0]}"
        return page(
            f"<table><tr><th>No.<th>Title<th>Price<th>Listed<th>Stall{rows}</table>{self.more}"
        )


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


def sql(db, query):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(query).fetchall()


def watch(cli, serve, db, shop):
    command = "search", serve(answering(shop)), "garden", "--db", db, "--changes", "--delay", "0"
    return lambda *more: cli(*command, *more)


def told(ran):
    return [(row["change"], row["title"].split()[0], row.get("before")) for row in ran.rows]


@pytest.mark.parametrize(
    "link",
    [
        "/item?id={id}&amp;v={token}",
        "/{token}/item/{id}",
        "/item/{id};jsessionid={token}",
        "/show?n={row}",
        "",
    ],
)
def test_only_what_has_really_changed_is_told(cli, serve, db, link):
    shop = Shop(link)
    run = watch(cli, serve, db, shop)
    assert [row["change"] for row in run().rows] == ["new"] * 6
    assert tuple(run()) == (0, "", "")
    del shop.goods[43]
    shop.goods = {
        99: ("Oak garden bench", "$1.00"),
        **shop.goods,
        49: ("Elm garden bench", "$2.00"),
    }
    expected = [
        ("new", "Oak", None),
        ("changed", "Elm", {"price": "$8.50"}),
        ("gone", "Birch", None),
    ]
    assert told(run()) == expected
    assert tuple(run()) == (0, "", "")
    assert sql(db, "SELECT count(*), count(gone) FROM kept_records") == [(7, 1)]


def test_nothing_is_gone_after_an_incomplete_run(cli, serve, db):
    shop = Shop()
    run = watch(cli, serve, db, shop)
    run()
    del shop.goods[43]
    shop.more = next_link(2)
    ran = run()
    assert (ran.status, ran.out) == (3, "")
    shop.more = ""
    assert told(run("--limit", "2")) == []
    assert told(run()) == [("gone", "Birch", None)]


def test_a_new_title_is_a_change_and_a_namesake_is_new(cli, serve, db):
    shop = Shop()
    run = watch(cli, serve, db, shop)
    run()
    shop.goods[40] = ("Ash garden bench", "$5.50")
    shop.goods = {7: shop.goods[46], **shop.goods}
    assert [change[:2] for change in told(run())] == [("new", "Cedar"), ("changed", "Ash")]


def test_the_user_sets_the_key_and_it_is_remembered(cli, serve, db):
    shop = Shop()
    run = watch(cli, serve, db, shop)
    run()
    for more in (["--key", "stall"], []):
        shop.goods = {number + 1: goods for number, goods in shop.goods.items()}
        assert told(run(*more)) == []
    assert "no record has a field" in run("--key", "shelf").err


def test_changes_that_were_not_delivered_are_told_again(serve, db):
    results = tsurube.search(serve(answering(Shop())), "garden", db=db, changes=True, delay=0)
    with closing(iter(results)) as cut_short:
        next(cut_short)
    assert (results.run(), results.run()) == (6, 0)


def test_two_runs_at_once_double_nothing(serve, db):
    site = serve(answering(Shop()))
    with ThreadPoolExecutor() as pool:
        runs = [
            pool.submit(tsurube.search(site, "garden", db=db, changes=True, delay=0).run)
            for _ in "ab"
        ]
    assert sorted(run.result() for run in runs) == [0, 6]
    assert sql(db, "SELECT count(*) FROM kept_records") == [(6,)]


def test_a_site_is_a_view_with_typed_columns_and_find_searches_it(serve, db):
    shop = Shop()
    shop.goods[40] = ("Alder garden bench", "Ask us")
    tsurube.search(serve(answering(shop)), "garden", db=db, delay=0).run()
    [(view,)] = sql(db, "SELECT name FROM sqlite_master WHERE type = 'view'")
    summary = "sum(price), count(*), max(price_currency), min(first_seen = last_seen)"
    assert sql(db, f'SELECT {summary} FROM "{view}"') == [(42.5, 6, "USD", 1)]
    [found] = tsurube.find(db, ["title~elm", "price<9"])
    assert (found.title, "id=49" in found.source) == ("Elm garden bench", True)
    assert sorted(column_values(db, "stall"))[0] == "Stall A"


def test_records_of_a_saved_page_are_kept_too(cli, db, tmp_path):
    saved = tmp_path / "list.html"
    saved.write_text(Shop()(type("Call", (), {"form": dict})))
    assert len(cli("records", saved, "--db", db).rows) == 6
    assert tuple(cli("records", saved, "--db", db, "--changes")) == (0, "", "")


def test_a_database_of_version_1_is_upgraded_and_keeps_its_pages(serve, db):
    with closing(sqlite3.connect(db)) as old:
        old.executescript((Path(__file__).parent / "fixtures/version-1.sql").read_text())
        old.executescript("CREATE TABLE records (mine); INSERT INTO records VALUES (1)")
    tsurube.search(serve(answering(Shop())), "garden", db=db, delay=0).run()
    assert sql(db, "PRAGMA user_version") == [(2,)]
    assert [found.source for found in tsurube.find(db, "ingredients~ナス")] == ["a.html"]
    assert (len(list(tsurube.find(db))), sql(db, "SELECT * FROM records")) == (8, [(1,)])


def test_changes_need_a_database(cli):
    ran = cli("search", "http://127.0.0.1:9/", "--changes")
    assert (ran.status, "--db" in ran.err) == (2, True)


def test_the_url_as_a_key_keeps_an_identifier_that_looks_like_a_token(cli, serve, db):
    shop = Shop("/item/{id}a1b2c3d4e5f6a7b8")
    run = watch(cli, serve, db, shop)
    run("--key", "url")
    shop.goods[7] = ("Oak garden bench", shop.goods.pop(43)[1])
    assert told(run("--key", "url")) == [("new", "Oak", None), ("gone", "Birch", None)]


class Cards:
    """A shop whose second card is `odd`."""

    USUAL = "<h3><a href=/item/{n}>{title}</a></h3><p class=price>${n}.50</p>"

    def __init__(self):
        self.odd = self.USUAL

    def __call__(self, call):
        cards = (
            (self.odd if wood == "Birch" else self.USUAL).format(n=n, title=f"{wood} garden bench")
            for n, wood in enumerate([*WOODS.split(), "Oak", "Pine", "Teak", "Yew"], 11)
        )
        return page(f"<ul class=goods><li class=item>{'<li class=item>'.join(cards)}</ul>")


def test_what_sells_out_and_loses_its_link_is_changed_and_so_is_its_return(cli, serve, db):
    shop = Cards()
    run = watch(cli, serve, db, shop)
    run()
    shop.odd = "<h3>{title}</h3><p class=soldout>Sold out</p>"
    assert told(run()) == [("changed", "Birch", {"price": "$12.50", "stock": None})]
    assert told(run()) == []
    shop.odd = shop.USUAL
    assert told(run()) == [("changed", "Birch", {"price": None, "stock": "Sold out"})]


def test_a_namesake_under_another_link_is_another_record(cli, serve, db):
    shop = Cards()
    run = watch(cli, serve, db, shop)
    run()
    shop.odd = shop.USUAL.replace("/item/", "/item/9")
    assert told(run()) == [("new", "Birch", None), ("gone", "Birch", None)]


def test_before_has_the_old_price_that_a_sale_brings_and_takes_away(cli, serve, db):
    shop = Cards()
    run = watch(cli, serve, db, shop)
    run()
    shop.odd = shop.USUAL.replace("${n}.50", "<s>${n}.50</s> <b>$9.00</b>")
    assert told(run()) == [("changed", "Birch", {"price": "$12.50", "old price": None})]
    shop.odd = shop.USUAL
    assert told(run()) == [("changed", "Birch", {"price": "$9.00", "old price": "$12.50"})]
