"""What each key of a rule means on a page of records."""

import pytest

from tsurube.errors import UsageError
from tsurube.html import Tree
from tsurube.rules import Field, Rule
from tsurube.rules.edits import check_rule
from tsurube.rules.records import apply_rule

TITLE = Field("title", "title", selector="h3")


def record(html, *fields, labels=()):
    page = Tree(f"<ul><li data-id=7><h3><a href=/1>Kokoro</a></h3>{html}</ul>", "https://s.test/")
    (found,) = apply_rule(page, Rule("li", fields=(TITLE, *fields), labels=labels)).records
    return found


@pytest.mark.parametrize(
    ("html", "keys", "value"),
    [
        ("<p>a</p><div><p>b</p></div>", {"selector": "> p"}, "a"),
        ("", {"attribute": "data-id"}, "7"),
        ("", {"selector": "li", "attribute": "data-id"}, "7"),
        ("", {"selector": "a", "attribute": "href"}, "https://s.test/1"),
        ("<p>a <i>b</i> c</p>", {"selector": "p", "without": "i"}, "a c"),
        ("<p>a<br>b<br>c</p>", {"selector": "p", "take": "lines", "nth": 2}, "b"),
        ("<p>Dear Ann,<br>hello</p>", {"selector": "p", "take": "lines"}, "Dear Ann, hello"),
        ("<p>a <i>b</i> c</p>", {"selector": "p", "take": "nodes", "position": -1}, "c"),
        ("<p hidden>a</p>", {"selector": "p"}, None),
        ("<p hidden>a</p>", {"selector": "p", "hidden": True}, "a"),
        ("<p>x (a) y</p>", {"selector": "p", "left": "(", "right": ")"}, "a"),
        ("<p>x (a y</p>", {"selector": "p", "left": "(", "right": ")"}, None),
        ("<p>a | b / c</p>", {"selector": "p", "split": ("|", "/"), "position": 2}, "b"),
        ("<p>Out in 1914, at last</p>", {"selector": "p", "extract": "year"}, "1914"),
        ("<a>Tags</a><a>a</a><a>b</a>", {"selector": "> a", "ignore": ("Tags",)}, "a, b"),
        ("<p>Shelf: A-1 Year: 1914</p>", {"selector": "p", "label": "shelf"}, "A-1"),
        ("<dl><dt>Shelf<dd>A<dd>B<dt>Room<dd>C</dl>", {"selector": "dd", "label": "Shelf"}, "A, B"),
        ("<dl><dd>A tale. Shelf: A<dd>2 kB</dl>", {"selector": "dd", "label": "Shelf"}, "A"),
        ("<div><b>Shelf:</b> <a href=/a>A</a></div><p>B</p>", {"label": "Shelf"}, "A"),
        ("<p>A tale. Author: Ann</p>", {"selector": "p", "unlabelled": True}, "A tale."),
    ],
)  # fmt: skip
def test_key(html, keys, value):
    assert record(html, Field("x", **keys)).fields.get("x") == value


@pytest.mark.parametrize(
    ("lines", "price"),
    [
        ("Ann<br>$5<br>1914", "$5"),
        ("Ann<br>1914", None),
        ("$5", "$5"),
        ("Ann<br>Bo<br>$5<br>1914", "$5"),
    ],
)
def test_kinds_place_the_values_of_a_record_that_has_fewer_or_more(lines, price):
    field = Field("x", selector="p", take="lines", position=2, among=("words", "money", "year"))
    assert record(f"<p>{lines}</p>", field).fields.get("x") == price


def test_value_ends_at_the_label_of_a_deleted_column():
    field = Field("x", selector="p", label="Shelf")
    assert record("<p>Shelf: A Bay: 3</p>", field, labels=("Bay",)).fields["x"] == "A"


@pytest.mark.parametrize(
    ("line", "label", "value"),
    [
        ("<b>Shelf:</b> Upper left <b>Bay number:</b> 3", "Shelf", "Upper left"),
        ("Shelf: Upper left | Bay number: 3", "Shelf", "Upper left"),
        ("Author: Ann Reed Translated by: Bo Lind", "Author", "Ann Reed"),
        ("Year: 1990 Binding: cloth", "Year", "1990"),
        ("Series: Star Wars: A New Hope", "Series", "Star Wars: A New Hope"),
        ("Series: <b>Dune:</b> Messiah", "Series", "Dune: Messiah"),
        ("Shelf: East / Tokyo : Heron", "Shelf", "East / Tokyo : Heron"),
        ("Author: Ann Reed: editor", "Author", "Ann Reed: editor"),
        ("Title: Either / Or: A Fragment", "Title", "Either / Or: A Fragment"),
        ("Date: 3 May 10:30", "Date", "3 May 10:30"),
    ],
)
def test_value_ends_at_an_unknown_label_only_if_something_shows_it_to_be_one(line, label, value):
    field = Field("x", selector="p", label=label)
    assert record(f"<p>{line}</p>", field).fields["x"] == value


@pytest.mark.parametrize(
    ("html", "price"),
    [
        ("<p><span class=was>$99</span> $8</p>", "$8"),
        ("<p><span class=now>$8</span> <span class=price-old>$99</span></p>", "$8"),
        ("<p class=oldPrice>$99</p><p>$8</p>", "$8"),
        ("<p><span class=regular>$99</span> each</p>", "$99 each"),
        ("<p><span class=font-regular>$8</span> <span>$99</span></p>", "$8 $99"),
        ("<p><span class=regular>$8</span> <span class=shipping>$3</span></p>", "$8 $3"),
    ],
)
def test_price_skips_a_higher_amount_whose_class_calls_it_the_former_one(html, price):
    assert record(html, Field("pay", "price", selector="p")).fields["pay"] == price


@pytest.mark.parametrize(
    ("html", "value"),
    [
        ("<b>Autoren:</b> <a href=/a>Ann</a> und <a href=/b>Bo</a>", "Ann, Bo"),
        ("<b>Autor:</b> <span><a href=/a>Ann</a></span> <span><a href=/b>Bo</a></span>", "Ann, Bo"),
        ("<b>Autor:</b> <a href=/a>Ann</a> in <a href=/n>News</a>", "Ann"),
    ],
)
def test_a_label_holds_for_the_links_that_continue_its_row(html, value):
    field = Field("x", selector="p a", label="Autor")
    assert record(f"<p>{html}</p>", field).fields.get("x") == value


@pytest.mark.parametrize(("label", "price"), [("Price", "$12"), ("Deposit", None)])
def test_price_keeps_its_label_across_a_crossed_out_one(label, price):
    field = Field("x", "price", selector="p", take="lines", without="> b", label="Price")
    assert record(f"<p><b>{label}:</b> <del>$21</del> $12</p>", field).fields.get("x") == price


@pytest.mark.parametrize(("opening", "value"), [("<ul>", "Ann, Bo"), ("<ul class=tags>", None)])
def test_a_bare_list_in_place_of_a_line_is_its_value(opening, value):
    page = Tree(f"<article><h3>Kokoro</h3><div>{opening}<li>Ann<li>Bo</ul></div></article>")
    rule = Rule("article", fields=(TITLE, Field("x", selector="div", take="lines")))
    assert apply_rule(page, rule).records[0].fields.get("x") == value


def test_a_label_reaches_into_a_list_of_its_values():
    html = "<dl><dt>Author<dd><ul><li>Ann<li>Bo</ul><dt>Year<dd>1990</dl>"
    assert record(html, Field("x", label="Author"), labels=("Year",)).fields["x"] == "Ann, Bo"


def test_fallback_serves_only_where_nothing_was_found():
    fields = Field("x", selector="b"), Field("x", selector="i", fallback=True)
    assert [record(html, *fields).fields["x"] for html in ("<b>a</b><i>b</i>", "<i>b</i>")] == [
        "a",
        "b",
    ]


def test_price_skips_what_is_crossed_out_on_a_later_page():
    field = Field("pay", "price", selector="p")
    assert record("<p><s>$20</s> $15</p>", field).fields["pay"] == "$15"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("$24<sup>99</sup>", "$24.99"),
        ("<b>$</b>24<small>99</small>", "$24.99"),
        ("1.299<sup>95</sup> €", "1.299,95 €"),
        ("479€<sup>95</sup>", "479€95"),
        ("$<b>2499</b>", "$2499"),
        ("$5.50 <span>12</span> left", "$5.50 12 left"),
        ("385<sup>1</sup>", "385"),
        ("385<sup>12</sup>", "385"),
        ("Oslo<sup><a href=#n>[a]</a></sup>", "Oslo"),
        ("10<sup>6</sup> m<sup>2</sup>", "10⁶ m²"),
        ("2<sup>nd</sup>", "2nd"),
        ("425<br>500", "425; 500"),
        ('<i title="Ann Montgomery">Ann Mont…</i>', "Ann Montgomery"),
        ('<i title="Click here">Ann Mont…</i>', "Ann Mont…"),
        ('<span class="sr-only">Cost</span> 5', "5"),
    ],
)
def test_text_of_a_value(html, text):
    assert record(f"<p>{html}</p>", Field("x", selector="p")).fields["x"] == text


@pytest.mark.parametrize(
    ("html", "source"),
    [
        ('<img src="/a.jpg">', "a.jpg"),
        ('<img src="/placeholder.gif" data-src="/a.jpg">', "a.jpg"),
        ('<img src="/x.gif" data-srcset="/w_1,h_1/a.jpg 1x,/w_2,h_2/a.jpg 2x">', "w_2,h_2/a.jpg"),
        ('<picture><source srcset="/a.webp 400w"><img src="data:,"></picture>', "a.webp"),
        ('<img src="/a.gif" width="16">', None),
    ],
)
def test_picture(html, source):
    image = record(html, Field("image", "image", selector="img")).fields.get("image")
    assert image == (source and f"https://s.test/{source}")


def test_links_has_the_fields_that_are_links_and_pass_the_guard():
    html = '<p><a href="/a.pdf">PDF</a></p><i>plain</i><b><a href="/1/delete">Delete</a></b>'
    found = record(html, *(Field(tag, selector=tag) for tag in "pib"))
    assert found.links == {"title": "https://s.test/1", "p": "https://s.test/a.pdf"}


@pytest.mark.parametrize(
    "keys",
    [{"selector": "p["}, {"without": ")"}, {"among": ("year",)}, {"nth": 2}, {"after": "Notes"}],
)
def test_field_that_cannot_work_is_refused_by_name(keys):
    with pytest.raises(UsageError, match='"shelf"'):
        check_rule(Rule("li", fields=(Field("shelf", **keys),)))
