from datetime import date

import msgspec
import pytest

from tsurube.html import Tree
from tsurube.values import ColumnType, Locale, type_column

APRIL_3, MARCH_4 = date(2024, 4, 3), date(2024, 3, 4)


def read(text, page="", host="shop.example", name="", known=None):
    return type_column([text], name, known, Locale(Tree(page, f"https://{host}/")))[1][0]


@pytest.mark.parametrize(
    ("text", "page", "host", "currency"),
    [
        ("$5", "<html lang=en>", "a.com", "USD"),
        ("$5", "<html lang=de>", "a.de", "USD"),
        ("$5", "<html lang=en-AU>", "a.com", "AUD"),
        ("$5", "<html lang=en-US>", "a.co.nz", "NZD"),
        ("$5", "<html lang=en>", "a.co", "USD"),
        ("$5", "<html lang=es>", "a.com.mx", "MXN"),
        ("$5", "<html lang=es>", "a.com", None),
        ("$5", "<meta itemprop=priceCurrency content=CAD>", "a.com", "CAD"),
        ("$5", '<script type="application/ld+json">{"priceCurrency":"SGD"}</script>', "", "SGD"),
        ("$5", "<p>All prices are in Australian dollars.", "a.com", "AUD"),
        ("$5", "<p>Prices in USD", "a.ca", "USD"),
        ("$5", "<p>Best prices in all of town", "a.com", "USD"),
        ("US$5", "<html lang=en-CA>", "a.ca", "USD"),
        ("¥5", "<html lang=zh-CN>", "a.com", "CNY"),
        ("5元", "<html lang=zh-Hant-TW>", "a.com", "TWD"),
        ("5 kr", "<html lang=da>", "a.com", "DKK"),
        ("Rs. 5", "", "a.in", "INR"),
    ],
)
def test_a_shared_sign_means_what_the_page_points_to(text, page, host, currency):
    assert read(text, page, host or "a.com").currency == currency


@pytest.mark.parametrize(
    ("page", "host", "day"),
    [
        ("<html lang=en>", "a.com", None),
        ("<html lang=en-GB>", "a.com", APRIL_3),
        ("<html lang=en-US>", "a.com", MARCH_4),
        ("<html lang=en-US>", "a.co.uk", None),
        ("<html lang=en-CA>", "a.ca", None),
        ("<html lang=fr>", "a.com", APRIL_3),
        ("", "a.gov", MARCH_4),
        ("<html lang=en-US><input placeholder=DD/MM/YYYY>", "a.com", APRIL_3),
        ("<form><label>From (mm/dd/yyyy) <input></label></form>", "a.com", MARCH_4),
        ("<p>Updated 25/03/2024", "a.com", APRIL_3),
    ],
)
def test_the_order_of_day_and_month_follows_the_page(page, host, day):
    assert read("03/04/2024", page, host) == day


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("1,250", "de", 1.25),
        ("1.250", "de", 1250),
        ("1.250", "en", 1.25),
        ("1,250 views", "de", 1250),
    ],
)
def test_the_decimal_mark_follows_the_language(text, language, value):
    assert read(text, f"<html lang={language}>") == value


def test_other_calendars_are_converted_or_left():
    assert read("21/03/2567", "<html lang=th>") == date(2024, 3, 21)
    assert read("2080-03-21", "<html lang=ne>") is None


def test_a_month_that_languages_disagree_on_needs_the_language():
    days = [read("5 listopada 2020", f"<html lang={name}>") for name in ("pl", "hr", "en")]
    assert days == [date(2020, 11, 5), date(2020, 10, 5), None]


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [("25/03/2024", "03/04/2024", APRIL_3), ("1,5", "1,250", 1.25), ("00123", "12345", None)],
)
def test_what_one_page_shows_holds_for_the_next(first, later, value):
    assert type_column([later], "", type_column([first])[0])[1] == [value]


def test_a_page_that_shows_nothing_settles_nothing():
    assert type_column(["Sold out"] * 5, "price")[0] is None


def test_a_set_type_is_obeyed():
    assert read("03/04/24", "<html lang=fr>", known=ColumnType("date", order="mdy")) == MARCH_4
    assert read("$5", known=ColumnType("money", currency="CAD")).currency == "CAD"
    assert read("€5", known=ColumnType("money", currency="CAD")).currency == "EUR"
    assert read("$5", name="price", known=ColumnType("text")) is None


def test_a_site_that_writes_both_orders_keeps_its_unclear_dates_as_text():
    found = type_column(["03/25/2024", "03/04/2024"], "", ColumnType("date", order="dmy"))[1]
    assert found == [date(2024, 3, 25), None]


def test_a_heading_gives_the_currency_of_bare_numbers():
    assert type_column(["5"], "price", heading="Price (CAD)")[1][0].currency == "CAD"
    assert type_column(["5"], "price", heading="価格（千円）")[1] == [5]


def test_a_currency_must_be_a_code():
    with pytest.raises(msgspec.ValidationError, match="CAD"):
        msgspec.json.decode('{"kind": "money", "currency": "$"}', type=ColumnType)


@pytest.mark.parametrize(
    ("language", "texts", "first"),
    [
        ("de", ["03.04.24", "25.04.24"], APRIL_3),
        ("de", ["03/04/24", "04/25/24"], None),
        ("ja", ["03.04.24", "25.04.24"], None),
        ("en-US", ["03/04/24"], None),
    ],
)
def test_a_year_of_two_digits_is_read_where_the_day_usually_comes_first(language, texts, first):
    assert type_column(texts, "date", None, Locale(Tree(f"<html lang={language}>")))[1][0] == first


@pytest.mark.parametrize(
    ("name", "text", "amount", "currency"),
    [
        ("Summe in EUR", "98,95", "98.95", "EUR"),
        ("Total (£)", "12.50", "12.50", "GBP"),
        ("給与", "月給26万円～33万円", "260000", "JPY"),
        ("", "Tickets from £46.95", "46.95", "GBP"),
    ],
)
def test_money_is_known_by_its_heading_or_its_remarks(name, text, amount, currency):
    found = read(text, name=name)
    assert (str(found.amount), found.currency) == (amount, currency)


@pytest.mark.parametrize("name", ["Share (%)", "Offices in USA", "Area (SQM)"])
def test_heading_with_another_unit_leaves_a_number_a_number(name):
    assert read("12", name=name) == 12
