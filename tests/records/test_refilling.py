"""A saved shop whose records get markup that its probe never showed."""

from unittest.mock import patch

import pytest
from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.records import Hints, find_records
from tsurube.records.unread import with_skipped
from tsurube.records.widening import widened
from tsurube.searching.site import Site

WOODS = ["Alder", "Birch", "Cedar", "Maple", "Rowan", "Willow"]
PLAIN = "<p class=price>${n}4.50</p>"


def page(usual: str, odd: str | None = None) -> Tree:
    """The third record has `odd` in place of the `usual` markup."""
    cards = (
        f"<li class=item><h3><a href=/b/{n}>{wood} garden bench</a></h3>"
        + (odd if odd is not None and n == 3 else usual).format(n=n)
        for n, wood in enumerate(WOODS, 1)
    )
    return Tree(f"<ul class=goods>{''.join(cards)}</ul>", "https://shop.example/")


def saved(tree: Tree) -> Site:
    return Site("shop", "").reading(with_skipped(find_records(tree)))


def read(site: Site, tree: Tree):
    """Each record's fields but for its title, and the doubts."""
    hints, doubts = Hints(rule=site.rule, known=site.known), []
    listing = find_records(tree, hints)
    listing = widened(
        tree, listing, None, hints, site.is_unseen, site.is_learned, on_doubt=doubts.append
    )
    return [{n: v for n, v in r.fields.items() if n != "title"} for r in listing.records], doubts


def with_fields(site: Site, change) -> Site:
    fields = tuple(filter(None, map(change, site.rule.fields)))
    return replace(site, rule=replace(site.rule, fields=fields))


@pytest.mark.parametrize(
    ("usual", "odd", "price", "old"),
    [
        (PLAIN, "<p class=price><s>$34.50</s></p><p class=special>$29.00</p>", "$29.00", "$34.50"),
        (PLAIN, "<p class=sale-price>$29.00</p>", "$29.00", None),
        (PLAIN, PLAIN + "<p class=flash>Today $29.00</p>", "Today $29.00", "$34.50"),
        ("<dl><dt>Price<dd>${n}4.50</dl>", "<dl><dt>Sale price<dd>$29.00</dl>", "$29.00", None),
        (
            "<p class=regular-price><span class=price>${n}4.50</span></p>",
            "<p class=old-price><span class=price>$34.50</span></p>"
            "<p class=special-price><span class=price>$29.00</span></p>",
            "$29.00",
            "$34.50",
        ),
    ],
)
def test_a_reduced_price_in_new_markup_is_the_price(usual, odd, price, old):
    rows, doubts = read(saved(page(usual)), page(usual, odd))
    assert (rows[2]["price"], rows[2].get("old price"), doubts) == (price, old, [])
    assert rows[1] == {"price": "$24.50"}


@pytest.mark.parametrize(
    "odd", ["", "<p>Ask us</p>", "<p class=postage>Shipping $5.00</p>", "<p><s>$34.50</s></p>"]
)
def test_an_item_with_no_price_gets_none_and_leaves_no_doubt(odd):
    rows, doubts = read(saved(page(PLAIN)), page(PLAIN, odd))
    assert ("price" in rows[2], doubts) == (False, [])


def test_another_amount_does_not_take_the_place_of_the_price():
    odd = PLAIN + "<p class=note>Used from $19.00</p><p>Shipping <b>$9.00</b></p>"
    odd += "<p>Gift wrap only $9.50</p>"
    rows, doubts = read(saved(page(PLAIN)), page(PLAIN, odd))
    assert (rows[2]["price"], doubts) == ("$34.50", [])


def test_a_reduction_that_no_reading_can_place_is_told():
    _, (doubt,) = read(saved(page(PLAIN)), page(PLAIN, PLAIN + "<p>20% off: $27.60</p>"))
    assert "$27.60" in doubt


def test_a_renamed_price_keeps_its_name_and_a_deleted_one_stays_deleted():
    site, sale = saved(page(PLAIN)), page(PLAIN, "<p class=sale-price>$29.00</p>")
    renamed = replace(site, rule=site.rule.renamed({"price": "cost"}))
    assert read(renamed, sale)[0][2] == {"cost": "$29.00"}
    deleted = with_fields(site, lambda field: field.role != "price" and field)
    assert read(deleted, sale) == ([{}] * len(WOODS), [])


def test_a_price_that_the_user_placed_is_not_filled_but_its_lack_is_told():
    site = with_fields(
        saved(page(PLAIN)), lambda f: replace(f, selector=".price") if f.role == "price" else f
    )
    rows, (doubt,) = read(site, page(PLAIN, "<p class=sale-price>$29.00</p>"))
    assert rows[2] == {}
    assert "Cedar garden bench" in doubt
    assert "$29.00" in doubt


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("<p class=in-stock>In stock</p>", "<p class=gone>Sold out</p>"),
        ("<button>Add to cart</button>", "<button disabled>Sold out</button>"),
        ("<img src=/cart.gif alt='Add to cart'>", "<img src=/no.gif alt='Sold out'>"),
        ("", "<input type=submit disabled value='Sold out'>"),
    ],
)
def test_selling_out_is_stock_however_it_is_shown(usual, odd):
    rows, _ = read(saved(page(PLAIN + usual)), page(PLAIN + usual, PLAIN + odd))
    assert [row.get("stock") == "Sold out" for row in rows] == [n == 2 for n in range(len(WOODS))]


@pytest.mark.parametrize(
    "usual",
    [
        "<img src=/no.gif alt='Sold out'>",
        "<button>Add to cart <span class=other>Sold out</span></button>",
        "<span hidden>Sold out</span>",
    ],
)
def test_a_notice_that_every_record_holds_in_reserve_is_no_stock(usual):
    rows, _ = read(saved(page(PLAIN + usual)), page(PLAIN + usual))
    assert not any("stock" in row for row in rows)


def test_a_deleted_stock_stays_deleted():
    usual = PLAIN + "<p class=in-stock>In stock</p>"
    site = with_fields(saved(page(usual)), lambda field: field.role != "stock" and field)
    rows, _ = read(site, page(usual, PLAIN + "<button>Sold out</button>"))
    assert rows[2] == {"price": "$34.50"}


def test_nothing_is_learned_for_an_item_that_shows_nothing_more():
    site = saved(page(PLAIN))
    with patch("tsurube.records.widening.learned_rule", side_effect=AssertionError("learned")):
        assert read(site, page(PLAIN, ""))[0][2] == {}


@pytest.mark.parametrize("odd", range(12))
def test_the_one_reduced_record_of_a_long_list_is_read_wherever_it_stands(odd):
    cards = (
        f"<li class=item><h3><a href=/b/{n}>{WOODS[n % 6]} garden bench {n}</a></h3>"
        f"<p class={'sale-price' if n == odd else 'price'}>${n + 10}.50</p>"
        for n in range(12)
    )
    tree = Tree(f"<ul class=goods>{''.join(cards)}</ul>", "https://shop.example/")
    rows, doubts = read(saved(page(PLAIN)), tree)
    assert (rows[odd], doubts) == ({"price": f"${odd + 10}.50"}, [])
    unsaved = widened(tree, find_records(tree), None, Hints())
    assert unsaved.records[odd].fields["price"] == f"${odd + 10}.50"
