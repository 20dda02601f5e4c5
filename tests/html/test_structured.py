import json

import pytest

from tsurube.html import Tree
from tsurube.html.structured import subject, things


def page(*blocks):
    scripts = (b if isinstance(b, str) else json.dumps(b) for b in blocks)
    return Tree("".join(f'<script type="application/ld+json">{s}</script>' for s in scripts))


KETTLE = {"name": ["Kettle"], "offers.price": ["19.5"], "color": ["red", "blue"]}


def test_json_ld_and_microdata_read_alike():
    block = {
        "@context": "https://schema.org",
        "@type": "schema:Product",
        "name": {"@value": "Kettle"},
        "offers": [{"@type": "Offer", "price": 19.5}],
        "color": ["red", None, "", "blue"],
    }
    marked = Tree(
        '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name> Kettle </h1>'
        "<p itemprop=offers itemscope><span itemprop=price content=19.5>$19.50</span></p>"
        "<i itemprop=color>red</i><i itemprop=color>blue</i></div>"
    )
    for tree in (page(block), marked):
        (thing,) = things(tree)
        assert (thing.types, thing.fields()) == (("Product",), KETTLE)


def test_a_graph_is_opened_and_its_references_are_followed_once():
    graph = [
        {"@type": "WebSite", "name": "Kitchen"},
        {"@type": "Person", "@id": "#ann", "name": "Ann", "knows": {"@id": "#soup"}},
        {"@type": "Recipe", "@id": "#soup", "name": "Soup", "author": {"@id": "#ann"}},
    ]
    assert subject(page({"@graph": graph})).fields() == {"name": ["Soup"], "author.name": ["Ann"]}


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("salt &amp; pepper", "salt & pepper"),
        ("<p>One</p><p>two</p>", "One two"),
        ("a < b", "a < b"),
        ("https://a.example/?a=1&copy=2", "https://a.example/?a=1&copy=2"),
        (True, "true"),
    ],
)
def test_values_are_plain_text(written, read):
    assert things(page({"name": written}))[0].fields() == {"name": [read]}


def test_a_broken_block_loses_only_itself():
    assert subject(page("{oops", "3", {"@type": "Book", "name": "Kokoro"})).types == ("Book",)


def test_a_list_has_no_subject_but_a_page_with_related_items_has():
    rows = [{"@type": "Product", "name": name} for name in ("Pan", "Pot")]
    assert subject(page(rows)) is None
    own = {"@type": "Product", "name": "Kettle", "sku": "1", "color": "red"}
    assert subject(page([*rows, own])).fields()["name"] == ["Kettle"]


def test_a_recipe_is_the_subject_of_the_article_around_it():
    article = {"@type": "Article", **dict.fromkeys("abcdefgh", "x")}
    recipe = {
        "@type": "Recipe",
        "name": "Dal",
        "recipeYield": 2,
        "author": "Ann",
        "cookTime": "PT9M",
    }
    assert subject(page([article, recipe])).types == ("Recipe",)
    assert subject(page([article, {"@type": "Place", "name": "Leeds"}])).types == ("Article",)


def test_the_frame_of_a_site_is_no_subject():
    frame = [{"@type": name, "name": "Shop"} for name in ("WebPage", "Organization", "WebSite")]
    assert subject(page(frame)) is None
    assert subject(page(frame[1:])) is None
    assert subject(page({"@type": "Person", "name": "Ann"})).types == ("Person",)
