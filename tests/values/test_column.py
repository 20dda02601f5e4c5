from datetime import date
from decimal import Decimal

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsurube.values import ColumnType, Money, find_values, parse_column, parse_value, type_column

MARCH_1 = date(2024, 3, 1)


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("3,380 yen", "3380", "JPY"),
        ("１，９８０円", "1980", "JPY"),
        ("1万2000円", "12000", "JPY"),
        ("1.5万円", "15000", "JPY"),
        ("1億2,000万円", "120000000", "JPY"),
        ("¥1,980（税込）", "1980", "JPY"),
        ("税込 1,980円", "1980", "JPY"),
        ("本体1,800円＋税", "1800", "JPY"),
        ("1,800円（税込1,980円）", "1980", "JPY"),
        ("1.234,56 €", "1234.56", "EUR"),
        ("1\u202f234,50\u00a0€", "1234.50", "EUR"),
        ("1.234 €", "1234", "EUR"),
        ("EUR 12,-", "12", "EUR"),
        ("ab 9,99 € inkl. MwSt.", "9.99", "EUR"),
        ("$1,234.56", "1234.56", "USD"),
        ("$12 CAD", "12", "CAD"),
        ("-$5.00", "-5.00", "USD"),
        ("R$ 1.299,00", "1299.00", "BRL"),
        ("CHF 1'234.50", "1234.50", "CHF"),
        ("₹1,23,456", "123456", "INR"),
        ("KWD 1.250", "1.250", "KWD"),
        ("12,000원", "12000", "KRW"),
        ("一万二千円", "12000", "JPY"),
        ("五百円（税込）", "500", "JPY"),
        ("3万5千円", "35000", "JPY"),
        ("（1,980円）", "1980", "JPY"),
        ("199 kr", "199", None),
        ("323.9 万円", "3239000", "JPY"),
        ("$.35", "0.35", "USD"),
        ("Rs.35", "35", None),
        ("479€95", "479.95", "EUR"),
        ("1.479 € 95", "1479.95", "EUR"),
        ("$24⁹⁹", "24.99", "USD"),
        ("45¢", "0.45", None),
        ("$5M", "5000000", "USD"),
        ("₹ 1.2 Cr", "12000000", "INR"),
        ("₹48 Lakh", "4800000", "INR"),
        ("1,5 Mio. €", "1500000", "EUR"),
        ("3,5 млн руб.", "3500000", "RUB"),
        ("Rp 2,5 juta", "2500000", "IDR"),
        ("\u200f149.90\xa0\u200f₪", "149.90", "ILS"),
        ("١٢٫٥٠ ر.س", "12.50", "SAR"),
    ],
)
def test_prices(text, amount, currency):
    assert parse_value(text) == Money(Decimal(amount), currency)


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-01",
        "2024/3/1 12:30",
        "2024-03-01T23:30:00+09:00",
        "2024年3月1日(金)",
        "令和6年3月1日",
        "R6.3.1",
        "令和六年三月一日",
        "二〇二四年三月一日（金）",
        "二千二十四年三月一日",
        "2024년 3월 1일",
        "01.03.2024",
        "1. März 2024",
        "1er mars 2024",
        "1 de marzo de 2024",
        "1 марта 2024 г.",
        "March 1st, 2024",
        "01-Mar-2024",
        "2024年03月01日09:40",
        "2024년 3월 1일 오후 3시 30분",
        "2024. március 1.",
        "1 มี.ค. 2567",
        "1 Μαρτίου 2024",
        "sexta-feira, 1 de março de 2024 14:52",
        "Fri Mar 1 12:00:00 UTC 2024",
        "Fri, 01 Mar 2024 10:00:00 GMT",
    ],
)
def test_dates(text):
    assert parse_value(text) == MARCH_1


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1925", 1925),
        ("1925年", 1925),
        ("(12)", 12),
        ("1,234 views", 1234),
        ("-4.5", -4.5),
        ("二〇二四年", 2024),
        ("昭和四十五年", 1970),
        ("平成元年", 1989),
        ("大正3", 1914),
    ],
)
def test_numbers(text, value):
    assert parse_value(text) == value
    assert type(parse_value(text)) is type(value)


@pytest.mark.parametrize(
    "text",
    [
        "1.234",
        "$1.234",
        "数千円",
        "一、五〇〇円",
        "01/03/2024",
        "2024-02-30",
        "007",
        "9784101010137",
        "03-1234-5678",
        "1.2.3",
        "192.168.0.1",
        "$10 $20",
        "Rp 5M",
        "Rp 1.250 juta",
        "1403/01/15",
        "21/03/2567",
        "The $100 Startup",
        "PHP 8",
        "500 g",
        "($5.00)",
        "百年の孤独",
        "万年",
    ],
)
def test_what_is_ambiguous_or_no_quantity_stays_text(text):
    assert parse_value(text) is None


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1.234", "5,5"], [1234, 5.5]),
        (["1.234", "5.5"], [1.234, 5.5]),
        (["1,234", "5,5"], [1.234, 5.5]),
        (["1.234", None, "56"], [1234, None, 56]),
        (["01/03/2024", "25/03/2024"], [MARCH_1, date(2024, 3, 25)]),
        (["03/01/2024", "03/25/2024"], [MARCH_1, date(2024, 3, 25)]),
        (
            ["平成三十一年四月三十日", "昭和元年十二月廿五日"],
            [date(2019, 4, 30), date(1926, 12, 25)],
        ),
        (["12345", "01234"], [None, None]),
        (["1984", "Emma", "Kokoro"], [None, None, None]),
        (["Sold out", "Sold out", "¥5"], [None, None, Money(Decimal(5), "JPY")]),
    ],
)
def test_the_column_decides(texts, values):
    assert parse_column(texts) == values


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("price", Money(Decimal(1984), None)),
        ("販売価格", Money(Decimal(1984), None)),
        ("year", 1984),
        ("title", None),
        ("postal_code", None),
        ("price code", None),
    ],
)
def test_the_name_decides(name, value):
    assert parse_value("1984", name) == value


def test_money_is_written_as_a_decimal_string():
    assert msgspec.json.encode(parse_value("$12.50")) == b'{"amount":"12.50","currency":"USD"}'


@pytest.mark.parametrize(
    ("kind", "text", "found"),
    [
        ("money", "特価１，９８０円、was $25.00 in 2020", ["１，９８０円", "$25.00"]),
        ("money", "Kokoro 1914 $5", ["$5"]),
        ("date", "From 1 May 2020 to 2021-06-02.", ["1 May 2020", "2021-06-02"]),
        ("number", "1,234 hits in 0.5 s", ["1,234", "0.5"]),
    ],
)
def test_values_inside_a_text(kind, text, found):
    assert [text[start:end] for start, end in find_values(kind, text)] == found


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text("0123４٣²,. '-/万円$€年月日()R〇二十千令和", max_size=12), max_size=3))
def test_any_column_gets_one_answer_for_each_text(texts):
    assert len(parse_column(texts, "price")) == len(parse_column(texts)) == len(texts)


@pytest.mark.parametrize("text", ["▲1,200円", "△1,200円"])
def test_an_amount_after_a_triangle_has_no_clear_sign_and_stays_text(text):
    assert parse_column([text, "300円"]) == [None, Money(Decimal(300), "JPY")]


@pytest.mark.parametrize("loss", ["($5.00)", "$(5.00)", "(5.00)", "(5.00 USD)"])
def test_brackets_among_plain_amounts_mean_minus(loss):
    assert [price.amount for price in parse_column([loss, "$3.00"], "price")] == [-5, 3]


def test_lines_of_details_settle_a_column_as_text_but_short_ages_do_not():
    lines = [f"Case {n}, filed in the county court of Lyon" for n in range(4)]
    assert type_column(lines)[0] == ColumnType("text")
    assert type_column([f"{n} years, 3 months ago" for n in range(2, 6)])[0] is None


@pytest.mark.parametrize(
    ("name", "texts", "values"),
    [
        ("出版年月", ["2024.10", "2024.1", "2023"], [None, None, 2023]),
        ("", ["1969.57", "2001.3"], [None, None]),
        ("", ["1969.57", "12.5"], [1969.57, 12.5]),
    ],
)
def test_a_year_with_a_month_or_a_serial_number_is_no_fraction(name, texts, values):
    assert parse_column(texts, name) == values
