"""What a user writes into a site's rule is obeyed exactly, or refused."""

import json

import pytest
from record_pages import BOOKS

import tsurube
from tsurube.demo.server import Reply

FORM = '<form action="/find"><label>Keyword <input name="q"></label><button>Search</button></form>'
CARD = (
    '<li class="hit" data-sku="S{year}"><h3><a href="/b/{year}">{title}</a></h3>'
    '<p class="author">{author}</p><p class="price">{price}</p>'
    '<a class="file" href="/{year}.txt"><img src="/i/icon.png"></a></li>'
)
REDESIGNED = (
    '<li class="hit"><b class="cost">{price}</b> <a href="/b/{year}">{title}</a>'
    "<div>{author}</div></li>"
)


class Shop:
    card = CARD

    def __call__(self, call):
        if call.path != "/find":
            return Reply(FORM)
        if "moon" not in call.query:
            return Reply(f"{FORM}<p>No results found.</p>")
        keys = ("title", "author", "year", "price")
        cards = "".join(self.card.format(**dict(zip(keys, b, strict=True))) for b in BOOKS)
        return Reply(f'{FORM}<p>5 results</p><ul class="results">{cards}</ul>')


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def path(serve, shop, tmp_path):
    tsurube.add(path := tmp_path / "sites.json", serve(shop), probe="moon", delay=0)
    return path


def edit(path, column, **changes):
    """Change a column's keys, or with no changes delete it."""
    file = json.loads(path.read_text())
    rule = file["sites"][0]["rule"]
    rule["fields"] = [
        field | changes if field["name"] == column else field
        for field in rule["fields"]
        if changes or field["name"] != column
    ]
    path.write_text(json.dumps(file))


def found(path, **options):
    return list(tsurube.search(path, "moon", **options))


def test_deleted_column_stays_deleted_through_add_and_repair(path, shop):
    edit(path, "author")
    assert list(found(path)[0].fields) == ["title", "price"]
    tsurube.add(path, json.loads(path.read_text())["sites"][0]["url"])
    shop.card = REDESIGNED
    assert list(found(path)[0].fields) == ["title", "price"]
    tsurube.check(path, repair=True)
    assert found(path)[0].fields == {"title": BOOKS[0][0], "price": BOOKS[0][3]}


@pytest.mark.parametrize("column", ["title", "author"])
@pytest.mark.parametrize("selector", ["p[", "span.nowhere"])
def test_selector_that_cannot_work_is_an_error(path, column, selector):
    edit(path, column, selector=selector)
    with pytest.raises(tsurube.TsurubeError, match=f'"{column}" can\'t work'):
        found(path)


def test_optional_column_may_find_nothing(path):
    edit(path, "author", selector="span.nowhere", optional=True)
    assert list(found(path)[0].fields) == ["title", "price"]


def test_scope_that_finds_no_record_is_an_error(path):
    path.write_text(path.read_text().replace('"scope": "', '"scope": "#nowhere '))
    with pytest.raises(tsurube.TsurubeError, match="#nowhere"):
        found(path)


@pytest.mark.parametrize("redesign", [False, True])
def test_renamed_columns_still_count_as_the_title_and_the_price(path, shop, redesign):
    edit(path, "title", name="book")
    edit(path, "price", name="pay")
    shop.card = REDESIGNED if redesign else CARD
    cheapest, *others = found(path, sort="price", where="price<20")
    assert (cheapest.title, len(others)) == (BOOKS[4][0], 2)
    assert set(cheapest.fields) == {"book", "author", "pay"}
    assert str(cheapest.typed[cheapest.name_of("price")].amount) == "5.25"


def test_column_option_adds_and_replaces_and_add_saves_it(path):
    columns = {"sku": "@data-sku", "file": "a.file@href", "author": "h3"}
    url = json.loads(path.read_text())["sites"][0]["url"]
    wanted = {
        "title": BOOKS[0][0],
        "author": BOOKS[0][0],
        "price": BOOKS[0][3],
        "sku": "S1994",
        "file": f"{url}1994.txt",
    }
    assert found(url, columns=columns, delay=0)[0].fields == wanted
    tsurube.add(path, url, columns=columns)
    assert found(path)[0].fields == wanted


@pytest.mark.parametrize("written", ["span.nowhere", "p[", ""])
def test_column_option_that_cannot_work_is_an_error(path, written):
    with pytest.raises(tsurube.TsurubeError, match="sku"):
        found(path, columns={"sku": written})


def test_column_that_the_probe_lacked_is_added_but_no_deleted_one(path, shop):
    edit(path, "price")
    tsurube.add(path, json.loads(path.read_text())["sites"][0]["url"])
    shop.card = CARD.replace('<p class="price">', '<p>Shelf: A-{year}</p><p class="sale-price">')
    assert list(found(path)[0].fields) == ["title", "author", "Shelf"]


def test_deleted_title_leaves_the_link(path):
    links = [record.url for record in found(path)]
    edit(path, "title")
    for _ in ("as edited", "as saved again"):
        assert [record.url for record in found(path)] == links
        assert list(found(path)[0].fields) == ["author", "price"]
        tsurube.add(path, json.loads(path.read_text())["sites"][0]["url"])


def test_renamed_title_is_one_column(path, cli, tmp_path):
    edit(path, "title", name="book")
    cli("search", path, "moon", "-o", tmp_path / "out.csv")
    shown = [cli("search", path, "moon", "--format", format).out for format in ("csv", "table")]
    for text in [*shown, (tmp_path / "out.csv").read_text()]:
        assert text.count(BOOKS[4][0]) == 1
        assert "book" in text.splitlines()[0].lower()
