from decimal import Decimal

import pytest

from tsurube.values import Amounts, Money, name_amounts, parse_column, parse_value, reads_as_price


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("Was $30.00 Now $9.00", "9"),
        ("Now $9.00, was $30.00", "9"),
        ("$9.00 (RRP $30.00)", "9"),
        ("statt 30,00 € nur 9,00 €", "9"),
        ("通常価格 380円 特価 300円", "300"),
        ("$30 → $9", "9"),
        ("$8.00 20% off", "8"),
        ("$8.00 Save $2.00", "8"),
        ("$8.00 ($2.00 off)", "8"),
        ("$8.00 + $3.00 shipping", "8"),
        ("$20.00 ($0.50/oz)", "20"),
        ("2,49 € (4,98 € / 1 kg)", "2.49"),
        ("$240.00 or $24.00/mo", "240"),
        ("R$ 240,00 ou 10x de R$ 24,00", "240"),
        ("£10.00 ex VAT £12.00 inc VAT", "12"),
        ("10,00 € HT 12,00 € TTC", "12"),
        ("1,980円（税抜1,800円）", "1980"),
        ("送料無料 1,980円", "1980"),
        ("$1,200/month", "1200"),
        ("99p", "0.99"),
        ("3 990 Ft", "3990"),
        ("Free", "0"),
        ("無料", "0"),
    ],
)
def test_the_price_in_a_text_is_what_a_buyer_pays(text, amount):
    assert parse_value(text, "price").amount == Decimal(amount)


@pytest.mark.parametrize(
    "text",
    [
        "Save $5",
        "$5 off",
        "Free shipping",
        "Free shipping on orders over $49",
        "3 for $10",
        "$9 $5",
    ],
)
def test_what_is_not_surely_the_price_is_absent(text):
    assert parse_value(text, "price") is None


def test_a_column_of_shipping_costs_holds_them():
    assert parse_value("Shipping $3", "shipping cost").amount == 3


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("$5.00 - $8.00", 5, 8),
        ("$5–8", 5, 8),
        ("5 bis 8 €", 5, 8),
        ("500円～800円", 500, 800),
        ("$50-60k", 50_000, 60_000),
        ("£50k to £60k per year", 50_000, 60_000),
    ],
)
def test_a_range_keeps_both_ends(text, low, high):
    value = parse_value(text, "price")
    assert (value.amount, value.up_to) == (low, high)


def test_free_is_in_the_currency_of_its_column():
    assert parse_column(["Gratis", "5 €"])[0] == Money(Decimal(0), "EUR")
    assert parse_column(["Free", "Busy"], "status") == [None, None]


def test_words_in_the_place_of_a_price_are_none():
    assert [reads_as_price(t) for t in ("£5", "Free", "Unavailable")] == [True, True, False]


@pytest.mark.parametrize(
    ("other", "said", "role"),
    [
        ("£10.00 ex VAT", {}, "price before tax"),
        ("10,00 €", {"label": "Netto"}, "price before tax"),
        ("or $1.00/mo", {}, "instalment"),
        ("12x $1.00", {}, "instalment"),
        ("$0.30/oz", {}, "unit price"),
        ("(24,00 € pro kg)", {}, "unit price"),
        ("$0.30", {"classes": "unit price"}, "unit price"),
        ("Was $15.00", {}, "old price"),
        ("$15.00", {"struck": True}, "old price"),
        ("+ $3.00 shipping", {}, "shipping"),
        ("Save $3.00", {}, "saving"),
        ("$15.00", {}, "old price"),
        ("$15.00", {"label": "Hardback"}, "price"),
        ("$99.00", {}, "price"),
    ],
)
def test_another_amount_beside_the_price_gets_its_role(other, said, role):
    assert name_amounts([Amounts({0: other}, **said), Amounts({0: "12.00"})]) == [role, "price"]


def test_the_amount_with_tax_is_the_price():
    columns = [Amounts({0: "1,800円"}), Amounts({0: "(税込1,980円)"})]
    assert name_amounts(columns) == ["price before tax", "price"]


@pytest.mark.parametrize("text", ["£10.00 ex VAT", "$900/month", "$2.00/lb", "List price $5"])
def test_the_only_amount_is_the_price(text):
    assert name_amounts([Amounts({0: text})]) == ["price"]
