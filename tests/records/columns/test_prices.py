import pytest
from record_pages import find, linked

PLAIN = "<p><b>${}</b></p>"
AMOUNT = '<span class="amount"><bdi><span class="sign">$</span>{}</bdi></span>'
BOXED = '<p class="{}-price"><span class="box"><span class="price">${{}}</span></span></p>'
# The markup of a price that is not reduced, and of one that is.
REDUCED = {
    "del around the markup of any price": (AMOUNT, f"<del>{AMOUNT}</del> <ins>{AMOUNT}</ins>"),
    "a style": (PLAIN, '<p><span style="text-decoration:line-through">${}</span> <b>${}</b></p>'),
    "a utility class": (PLAIN, '<p><span class="gray line-through">${}</span> <b>${}</b></p>'),
    "a font inside strike": ("<p>${}</p>", "<p><strike><font>${}</font></strike> ${}</p>"),
    "a class further out": (BOXED.format("regular"), BOXED.format("old") + BOXED.format("sale")),
    "an arrow": ("<p>${}</p>", "<p>${} → ${}</p>"),
    "a class that says discount": (PLAIN, '<p><s>${}</s> <b class="price discount">${}</b></p>'),
    "labels": ("<p>Our Price: ${}</p>", "<p>List Price: ${}<br>Our Price: ${}</p>"),
    "a list price on all": ("<p>List Price: ${}</p>", "<p>List Price: ${}<br>Our Price: ${}</p>"),
    "Japanese labels": ("<p>定価：{}円</p>", "<p>定価：{}円<br>販売価格：{}円</p>"),
}


def amounts(page, name):
    typed = [record.typed.get(name) for record in find(page).records]
    return [money and int(money.amount) for money in typed]


@pytest.mark.parametrize("style", REDUCED)
def test_price_is_what_the_buyer_pays(style):
    plain, reduced = REDUCED[style]
    page = linked(reduced.format(20, 15), plain.format(11), reduced.format(30, 25))
    assert amounts(page, "price") == [15, 11, 25]
    assert amounts(page, "old price") == [20, None, 30]


def test_arrow_leads_to_the_new_price():
    page = linked(*(f"<p>通常価格 {n}80円 → 特価 {n}00円</p>" for n in (3, 4, 5)))
    assert amounts(page, "price") == [300, 400, 500]


def test_struck_price_in_a_few_cells_of_a_table_is_set_apart():
    prices = ["$11", "<s>$20</s> $15", "$12", "$13"]
    rows = "".join(f"<tr><td><a href=/{n}>Book {n}</a><td>{p}" for n, p in enumerate(prices))
    assert amounts(f"<table><tr><th>Title<th>Price{rows}</table>", "price") == [11, 15, 12, 13]


def test_list_price_is_the_price_where_there_is_no_other():
    page = linked(*(f'<p class="list-price">${n}</p>' for n in (5, 6, 7)))
    assert amounts(page, "price") == [5, 6, 7]


def test_shipping_is_not_the_price_though_it_comes_first():
    page = linked(*(f"<p>送料 500円</p><p>{n},000円</p>" for n in (1, 2, 3)))
    assert amounts(page, "price") == [1000, 2000, 3000]
    assert amounts(page, "shipping") == [500] * 3


def test_price_that_includes_shipping_is_the_price():
    page = linked(*(f"<p>{n},000円 送料込</p><p>{n}0円</p>" for n in (1, 2, 3)))
    assert amounts(page, "price") == [1000, 2000, 3000]


@pytest.mark.parametrize("shown", ["${}.00 (save 10%)", "${}.00 incl. VAT 19%"])
def test_remark_after_the_only_price_does_not_rename_it(shown):
    page = linked(*(f"<p class=price>{shown.format(n)}</p>" for n in (5, 6, 7)))
    assert all("saving" not in record.fields for record in find(page).records)


def test_cheaper_offer_further_on_does_not_make_the_price_an_old_one():
    row = "<p class=price>${0}0</p><p class=stock>In stock</p><p>Used for</p><p>${1}5</p>"
    page = linked(*(row.format(n, n - 1) for n in (3, 4, 5)))
    assert amounts(page, "price") == [30, 40, 50]


def test_amount_labelled_as_a_sale_is_the_price():
    row = "<p>Sale: ${0}0</p><p class='price regular'>Reg. Price: ${0}9</p>"
    page = linked(*map(row.format, (3, 4, 5)))
    assert (amounts(page, "price"), amounts(page, "old price")) == ([30, 40, 50], [39, 49, 59])


def test_saving_beside_the_price_is_not_the_price():
    row = "<p class=price>{0}95円<br>{0}08円（38%）おトク</p>"
    assert amounts(linked(*map(row.format, (3, 4, 5))), "price") == [395, 495, 595]


def test_deposit_that_equals_the_rent_leaves_the_price():
    row = '<p class="price price--rent">${0}00</p><p class="price price--deposit">${0}00</p>'
    page = linked(*map(row.format, (3, 4, 5)))
    assert amounts(page, "price") == amounts(page, "deposit") == [300, 400, 500]
