"""A site file of version 1 reads pages as the release that wrote it did, hand edits included."""

import json
from pathlib import Path

import pytest
from record_pages import BOOKS, STYLES, cards, find, styled

import tsurube
from tsurube.demo.server import Reply
from tsurube.errors import InputError
from tsurube.files import save_json
from tsurube.sites.file import load_sites

FORMATS = Path(__file__).parents[1] / "formats"
# The release learned the rules on four books, and read two others by them.
SAVED = FORMATS / "sites-1-styles.json"
ROWS = json.loads((FORMATS / "sites-1-styles-rows.json").read_text())


def read(site):
    listing = find(styled(site.name, [4, 0]), query=("moon",), rule=site.rule)
    assert not listing.reinferred
    return listing.records


def edited(tmp_path, style, change):
    file = json.loads(SAVED.read_text())
    file["sites"] = [site for site in file["sites"] if site["name"] == style]
    change(file["sites"][0]["rule"]["columns"])
    (path := tmp_path / "sites.json").write_text(json.dumps(file))
    return load_sites(path).sites[0]


@pytest.mark.parametrize("style", STYLES)
def test_rule_gives_the_rows_that_it_gave(style):
    (site,) = [site for site in load_sites(SAVED).sites if site.name == style]
    assert [[record.title, record.url, record.fields] for record in read(site)] == ROWS[style]
    assert site.known[0]["title"] == BOOKS[0][0]
    assert (site.edited, site.scope_is_edited) == ([], False)


def test_migrated_file_is_saved_as_version_2_with_nothing_lost(tmp_path):
    save_json(path := tmp_path / "sites.json", file := load_sites(SAVED))
    assert json.loads(path.read_text())["version"] == 2
    assert load_sites(path) == file


def test_renamed_columns_keep_their_names_and_get_their_roles(tmp_path):
    def rename(columns):
        for column in columns:
            column["name"] = {"title": "book", "price": "pay"}.get(column["name"], column["name"])

    site = edited(tmp_path, "shop", rename)
    record = read(site)[0]
    assert (record.title, record.fields["book"]) == (BOOKS[4][0], BOOKS[4][0])
    assert record.fields[record.name_of("price")] == BOOKS[4][3]
    assert site.known[0]["pay"] == BOOKS[0][3]


def test_deleted_column_stays_deleted(tmp_path):
    site = edited(tmp_path, "admin", lambda columns: columns.pop())
    assert list(read(site)[0].fields) == ["title", "author"]


@pytest.mark.parametrize(
    "column", [{"path": "div.meta a"}, {"path": "div.meta > a"}, {"label": "by"}]
)
def test_column_written_by_hand_is_read(tmp_path, column):
    site = edited(tmp_path, "blog", lambda columns: columns.append({"name": "who"} | column))
    assert read(site)[0].fields["who"] == BOOKS[4][1]


def test_unknown_key_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="pth"):
        edited(tmp_path, "blog", lambda columns: columns.append({"name": "who", "pth": "a"}))


FORM = '<form action="/find"><label>Keyword <input name="q"></label><button>Search</button></form>'
TITLE = {"name": "title", "path": "a"}


@pytest.fixture
def search(serve, tmp_path):
    """The first record of a page, read by some of the columns that were learned."""

    def run(details, learned, kept=None, title="Moon {n}"):
        card = f'<a href="/b/{{n}}">{title}</a>{details}'
        page = "<p>4 results</p>" + cards(*(card.format(n=n, who=BOOKS[n][1]) for n in range(4)))
        url = serve(lambda call: Reply(FORM + page * (call.path == "/find")))
        samples = {" ".join([*map(str, c.values())][1:]): ["x"] for c in learned}
        rule = {"selector": "li.result", "columns": kept or learned}
        site = {"name": "a", "url": url, "rule": rule, "samples": samples}
        file = {"format": "tsurube-sites", "version": 1, "sites": [site]}
        (path := tmp_path / "sites.json").write_text(json.dumps(file))
        return next(iter(tsurube.search(path, "moon", delay=0)))

    return run


@pytest.mark.parametrize("title", ["Year of the Moon", "Moons : a history, 1900"])
def test_imprint_is_cut_as_it_was(search, title):
    line = "<div>Notes {n}</div><div>Tokyo : Heron {n} Press, 199{n}.3</div>"
    plain = [TITLE, {"name": "text", "path": "div"}]
    parts = [{"name": f"my {label}", "label": label} for label in ("place", "publisher", "year")]
    rest = {"title": title, "text": "Notes 0"}
    imprint = {"my place": "Tokyo", "my publisher": "Heron 0 Press", "my year": "1990"}
    assert search(line, plain + parts, title=title).fields == rest | imprint
    assert search(line, plain + parts, plain, title).fields == rest


def test_bare_step_does_not_take_an_element_with_an_itemprop(search):
    price = {"name": "price", "path": "span[itemprop=price]", "holds": "money"}
    columns = [TITLE, price, {"name": "text", "path": "span"}]
    record = search('<span itemprop=price>$1{n}.00</span><span class="著者">{who}</span>', columns)
    assert record.fields == {"title": "Moon 0", "price": "$10.00", "text": BOOKS[0][1]}


@pytest.mark.parametrize("name", ["title", "book"])
def test_credit_is_cut_from_the_title_in_any_order_of_columns(search, name):
    credit = [{"name": "author", "label": "… by"}, {"name": "year", "label": "year"}]
    columns = [TITLE | {"name": name}, *credit]
    record = search("", columns, columns[::-1], "Moon by Moon by {who} (199{n})")
    assert record.fields == {name: "Moon by Moon", "author": BOOKS[0][1], "year": "1990"}


def test_column_that_the_probe_lacked_is_added_but_no_deleted_one(search):
    details = '<p class="author">{who}</p><p class="price">$1{n}.00</p>'
    price = {"name": "price", "path": "p.price", "holds": "money"}
    assert list(search(details, [TITLE, price]).fields) == ["title", "price", "author"]
    assert list(search(details, [TITLE, price], [TITLE]).fields) == ["title", "author"]
    author = {"name": "author", "path": "p.author"}
    assert list(search(details, [TITLE, author], [TITLE]).fields) == ["title", "price"]


def test_deleted_title_leaves_the_link_and_no_other_column_becomes_the_title(search):
    text = {"name": "text", "path": "div"}
    record = search("<div>{who}</div>", [TITLE, text], [text], "The moon of {who}")
    assert (record.title, record.fields) == (None, {"text": BOOKS[0][1]})
    assert record.url.endswith("/b/0")


def test_deleted_value_joins_no_other_column(search):
    text = {"name": "text", "path": "div.meta"}
    likes = {"name": "text 2", "path": "div.meta", "position": 1}
    record = search(
        '<div class="meta">{who} | 1{n} comments</div>', [TITLE, text, likes], [TITLE, text]
    )
    assert record.fields == {"title": "Moon 0", "text": BOOKS[0][1]}
