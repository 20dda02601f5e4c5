"""Each sample shop is added, redesigned, and then searched and repaired."""

import re

import pytest
from msgspec.structs import replace
from pages import answering, page

import tsurube
from tsurube.demo.server import Reply
from tsurube.demo.shops import Harbour, Lantern, Tsubame

ROW = r'<tr><td>(<a href="/books.*?)</td>' + r"<td>(.*?)</td>" * 4 + "</tr>"
HEADER = r"<tr><th>書名.*?</tr>"
CARD = (
    r'<article class="card"><h3>(.*?)</h3><p class="author">(.*?)</p><p class="year">(.*?)</p>'
    r'<p class="price">(.*?)</p><p class="stock">(.*?)</p>(.*?)</article>'
)
ENTRY = (
    r'<dt>(<a href="/books.*?)</dt><dd class="about">Author: (.*?)<br>Year: (.*?)'
    r'<br>ISBN: (.*?)</dd><dd class="offer">Price: (.*?)</dd>'
)

# A shop, the changes to its markup, and the controls that it renames.
REDESIGNS = {
    "classes renamed": (Lantern, {r'class="(\w)(\w+)"': r'class="x\2-\1"'}, {}),
    "cards to a table with no header": (
        Lantern,
        {
            CARD: r"<tr><td>\4<td>\1<td>\3<td>\2<td>\5<td>\6</tr>",
            r'(?s)<div class="grid">(.*?)</div>': r"<table>\1</table>",
        },
        {},
    ),
    "classes swapped": (
        Lantern,
        {CARD: r'<article class="card"><h3>\1</h3><p class="stock">\2</p><p class="price">\3</p>'
         r'<p class="year">\4</p><p class="author">\5</p>\6</article>'},
        {},
    ),
    "wrapped in more layers": (
        Lantern,
        {r'<p class="(\w+)">(.*?)</p>': r'<div><span class="\1">\2</span></div>',
         "article": "section"},
        {},
    ),
    "table to cards": (
        Tsubame,
        {
            ROW: r'<div class="b"><h3>\1</h3><p class="c">\2</p><i>\3</i> <b>\4</b><p>\5</p></div>',
            HEADER: "",
            r'(?s)<table border="1">(.*?)</table>': r"<div>\1</div>",
        },
        {},
    ),
    "columns reordered": (
        Tsubame,
        {
            ROW: r"<tr><td>\5</td><td>\1</td><td>\4</td><td>\3</td><td>\2</td></tr>",
            HEADER: "<tr><th>在庫<th>書名<th>価格<th>出版年<th>著者名</tr>",
        },
        {},
    ),
    "headers reworded and a column added": (
        Tsubame,
        {
            ROW: r"<tr><td>\1</td><td>文庫</td><td>\2</td><td>\3</td><td>\4</td><td>\5</td></tr>",
            HEADER: "<tr><th>おなまえ<th>かたち<th>かいたひと<th>いつ<th>おいくら<th>ある？</tr>",
        },
        {},
    ),
    "controls renamed": (Tsubame, {}, {"kw": "free", "t1": "s9", "t2": "s4"}),
    "controls renamed and labels reworded": (
        Harbour,
        {"Written by": "Author's name", "Book title": "Title", "Any words": "Keywords"},
        {"words": "f1", "book": "f2", "writer": "f3"},
    ),
    "labelled entries to a plain list": (
        Harbour,
        {
            ENTRY: r"<li><b>\5</b> \1<p><em>\2</em> <span>\3</span> <code>\4</code></p></li>",
            r'(?s)<dl class="found">(.*?)</dl>': r"<ol>\1</ol>",
        },
        {},
    ),
    "form moved to a page of its own": (Lantern, {}, {}),
}  # fmt: skip


def redesigned(shop, changes, controls, moved):
    def app(call):
        query, body = call.query, call.body.decode()
        for old, new in controls.items():
            query, body = (re.sub(rf"\b{new}=", f"{old}=", sent) for sent in (query, body))
        if moved and call.path == "/":
            return Reply('<h1>Welcome</h1><a href="/about">About</a> <a href="/look">Search</a>')
        path = "/" if call.path == "/look" else call.path
        reply = shop(replace(call, path=path, query=query, body=body.encode()))
        if reply.status != 200:
            return reply
        html = reply.body.decode(shop.encoding)
        for pattern, replacement in changes.items():
            html = re.sub(pattern, replacement, html)
        for old, new in controls.items():
            html = re.sub(rf'(?<=name="){old}(?=")|(?<=[?;]){old}(?==)', new, html)
        return replace(reply, body=html.encode(shop.encoding))

    return app


@pytest.mark.parametrize("name", REDESIGNS)
def test_all_records_come_back_under_the_same_names(serve, tmp_path, name):
    kind, changes, controls = REDESIGNS[name]
    path, apps = tmp_path / "shops.json", [kind()]
    tsurube.add(path, serve(lambda call: apps[-1](call)), delay=0)

    def found():
        return [
            (r.url, r.title, r.fields) for r in tsurube.search(path, fields={"author": "Soseki"})
        ]

    def assert_as_before():
        now = found()
        assert len(now) == len(before) > 5
        for (*was, old), (*is_now, new) in zip(before, now, strict=True):
            assert (is_now, {key: new.get(key) for key in old}) == (was, old)

    before = found()
    apps.append(redesigned(apps[0], changes, controls, moved="moved" in name))
    assert_as_before()
    saved = path.read_text()
    # A table's columns are found by their headings, so the rule holds in any order of them.
    status = "ok" if name == "columns reordered" else "changed"
    assert [outcome.status for outcome in tsurube.check(path)] == [status]
    assert path.read_text() == saved
    assert [outcome.status for outcome in tsurube.check(path, repair=True)] == ["ok"]
    assert [(outcome.status, outcome.message) for outcome in tsurube.check(path)] == [("ok", None)]
    assert_as_before()


def test_site_that_lost_its_form_is_changed(serve, tmp_path, cli):
    apps = [Lantern()]
    tsurube.add(tmp_path / "s.json", serve(lambda call: apps[-1](call)), delay=0)
    apps.append(lambda _: "<h1>We have closed</h1>")
    with pytest.raises(tsurube.ChangedError):
        list(tsurube.search(tmp_path / "s.json", "Soseki"))
    ran = cli("check", tmp_path / "s.json", "--repair")
    assert (ran.status, ran.rows[0]["status"]) == (1, "changed")


NAMES = ["Ann Lee", "Bo Park", "Cy Ames", "Di Moss", "Ed Hall", "Flo Kerr", "Gus Orr", "Hal Webb"]
NOTES = [
    "a tale of 3 sisters, retold.",
    "poems on rain, with 12 maps.",
    "how to prune, in 9 steps.",
]


def two_columns(left, right, swapped):
    """A site with two bare columns, whose values are new for each query."""

    def find(call):
        word = call.form()["q"]
        if word not in ("garden", "tulip"):
            return page("<p>No results were found.")
        cells = [(f"{left[n]} {word}", f"{right[-n - 1]} {word}") for n in range(3)]
        rows = (
            f"<tr><td><a href=/b/{n}>The {word} book {n}</a><td>{pair[bool(swapped)]}"
            f"<td>{pair[not swapped]}"
            for n, pair in enumerate(cells)
        )
        return page(f"<table>{''.join(rows)}</table>")

    return {"/": page(), "/find": find}


@pytest.mark.parametrize("right", [NAMES, NOTES])
def test_bare_text_columns_that_swap_keep_their_names(serve, tmp_path, right):
    swapped = []
    tsurube.add(tmp_path / "s", serve(two_columns(NAMES, right, swapped)), probe="garden", delay=0)
    before = [record.fields for record in tsurube.search(tmp_path / "s", "tulip")]
    swapped.append(True)
    assert [record.fields for record in tsurube.search(tmp_path / "s", "tulip")] == before


def test_columns_that_look_as_they_did_cost_no_probe(serve, tmp_path):
    site = serve(two_columns(NAMES, NOTES, swapped=False))
    tsurube.add(tmp_path / "s", site, probe="garden", delay=0)
    site.calls.clear()
    assert len(list(tsurube.search(tmp_path / "s", "tulip"))) == 3
    assert site.paths == ["/find"]


BOOKS = [
    ("Ann Reed", "Heron Press", "1906", "$12.50"),
    ("Bo Lind", "Oak House", "1914", "$8.00"),
    ("Carl Moss", "Tern Books", "1921", "$31.99"),
    ("Dee Park", "Vega Media", "1958", "$5.25"),
]
TRANSLATORS, PAGES = ["Eli Stone", "Fay Wong", "Gus Hale", "Ida Noor"], ["231", "98", "412", "305"]
UNHEADED = {
    "cells": ("table", "<tr><td>{}</td><td>{}</td></tr>", "</td><td>"),
    "spans": ("ul", "<li>{} <span>{}</span></li>", "</span> <span>"),
    "line": ("ul", "<li>{}<div>{}</div></li>", " · "),
}


@pytest.mark.parametrize(
    ("markup", "at", "values", "words"),
    [
        ("cells", 3, PAGES, ("garden", "tulip")),
        ("cells", 3, PAGES, ("tulip",)),
        ("cells", 1, TRANSLATORS, ("tulip",)),
        ("spans", 1, TRANSLATORS, ("garden", "tulip")),
        ("line", 1, TRANSLATORS, ("garden", "tulip")),
    ],
)
def test_value_put_in_among_unheaded_ones_changes_no_column(
    serve, tmp_path, markup, at, values, words
):
    outer, item, between = UNHEADED[markup]
    changed = ()

    def find(call):
        if (word := call.form()["q"]) not in ("garden", "tulip"):
            return page("<p>No results were found.</p>")
        items = ""
        for n, book in enumerate(BOOKS):
            shown = [*book[:at], values[n], *book[at:]] if word in changed else book
            items += item.format(f'<a href="/b/{n}">The {word} book</a>', between.join(shown))
        return page(f"<p>4 results</p><{outer}>{items}</{outer}>")

    tsurube.add(path := tmp_path / "s.json", serve(answering(find)), probe="garden", delay=0)
    before = [record.fields for record in tsurube.search(path, "tulip")]
    changed = words
    after = [record.fields for record in tsurube.search(path, "tulip")]
    assert [{name: fields[name] for name in before[0]} for fields in after] == before
