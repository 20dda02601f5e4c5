import pytest

from tsurube.conditions import Condition, parse_condition, sort_key
from tsurube.errors import UsageError
from tsurube.values import parse_value


@pytest.mark.parametrize(
    ("written", "condition"),
    [
        ("ingredients~ナス", Condition("ingredients", "~", "ナス")),
        ("価格　＜＝　１０００", Condition("価格", "<=", "１０００", 1000)),
        ("list price != a=b", Condition("list price", "!=", "a=b")),
        ("weight≥1.250", Condition("weight", ">=", "1.250", 1.25)),
    ],
)
def test_parsing(written, condition):
    assert parse_condition(written) == condition


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("price", "no operator"),
        ("<5", "no field"),
        ("price<", "no value"),
        ("price=<5", "unknown operator"),
        ("price<cheap", "not clearly a number"),
        ("date>01/02/2024", "2024-03-01"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(written, cause):
    with pytest.raises(UsageError, match=cause):
        parse_condition(written)


@pytest.mark.parametrize(
    ("written", "text", "holds"),
    [
        ("f~garden", "The ＧＡＲＤＥＮ", True),
        ("f!~garden", "The Garden", False),
        ("f=garden", "The Garden", False),
        ("f=ﾅｽ", "ナス", True),
        ("f=007", "7", False),
        ("f=19.99", "$19.99", True),
        ("f<=10000", "1万円", True),
        ("f<10000", "1万円", False),
        ("f<20 USD", "$5", True),
        ("f<20 USD", "¥5", False),
        ("f!=20 USD", "¥5", False),
        ("f>=1990", "1990-05-01", True),
        ("f>1990", "1990-05-01", False),
        ("f<2024-03-02", "令和6年3月1日", True),
        ("f<5", "Sold out", False),
        ("f<5", None, False),
        ("f~a", None, False),
        ("f!~a", None, True),
    ],
)
def test_holds(written, text, holds):
    assert parse_condition(written).holds(text, parse_value(text or "")) is holds


def test_sorting_keeps_kinds_and_currencies_apart():
    texts = ["9", "10", "€2", "€30", "$1", "$20", "2020-01-01", "apple", "Banana"]
    backwards = texts[::-1]
    assert sorted(backwards, key=lambda text: sort_key(text, parse_value(text))) == texts


@pytest.mark.parametrize(
    ("written", "text", "holds"),
    [
        ("f<10", "$5 - $15", True),
        ("f>10", "$5 - $15", True),
        ("f>20", "$5 - $15", False),
        ("f<$20", "CA$5", True),
        ("f<$20", "€5", False),
        ("f<$20 USD", "CA$5", False),
        ("f=9784101010137", "ISBN 978-4-10-101013-7", True),
        ("f~978-4-10-101013-7", "9784101010137", True),
        ("f=4101010137", "978-4-10-101013-7", False),
    ],
)
def test_ranges_shared_signs_and_codes(written, text, holds):
    assert parse_condition(written).holds(text, parse_value(text)) is holds


def test_one_day_is_sorted_by_its_times():
    texts = ["May 1, 2024 12:05 AM", "May 1, 2024 9:00 AM", "May 1, 2024 1:00 PM"]
    assert (
        sorted(texts[1:] + texts[:1], key=lambda text: sort_key(text, parse_value(text))) == texts
    )
