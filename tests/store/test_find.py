import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsurube.conditions import parse_condition
from tsurube.errors import QueryError
from tsurube.store import Extracted, attributes, commonest, count, entry, find, stored, where
from tsurube.values import parse_column

PAGES = {
    "mapo": {"ingredients": ["ナス", "ひき肉"], "price": ["1,200円"]},
    "omelette": {"ingredients": ["溶き卵", "ＢＵＴＴＥＲ"], "price": ["９８０円"]},
    "grill": {"ingredients": ["ﾅｽ", "butter"], "price": ["時価"]},
    "cake": {"ingredients": ["卵", "Butter", '100% "cocoa"'], "price": ["1万円"]},
    "water": {"ingredients": ["水"], "price": []},
}


def make(path, pages):
    names = list(dict.fromkeys(name for values in pages.values() for name in values))
    list(stored(path, names, (entry(Extracted(*page)) for page in pages.items())))
    return path


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return make(tmp_path_factory.mktemp("store") / "recipes.db", PAGES)


def sources(*arguments, **options):
    return " ".join(page.source for page in find(*arguments, **options))


@pytest.mark.parametrize("listed", [0, 1000], ids=["testing each page", "listing from the index"])
@pytest.mark.parametrize(
    ("conditions", "found"),
    [
        ("ingredients~ナス", "mapo grill"),
        ("ingredients~卵", "omelette cake"),
        ("ingredients~肉", "mapo"),
        ("ingredients=卵", "cake"),
        ("INGREDIENTS=butter", "omelette grill cake"),
        ("ingredients!~卵", "mapo grill water"),
        ("ingredients!=卵", "mapo omelette grill water"),
        ('ingredients~% "co', "cake"),
        ("ingredients~_", ""),
        ("ingredients~ス ひ", ""),
        ("ingredients~円", ""),
        ("price<=1200", "mapo omelette"),
        ("price=10000", "cake"),
        ("price<2000 USD", ""),
        (["ingredients~ナス", "price>0"], "mapo"),
        ((), "mapo omelette grill cake water"),
    ],
)
def test_conditions(db, monkeypatch, listed, conditions, found):
    monkeypatch.setattr(where, "MAX_LISTED", listed)
    assert sources(db, conditions) == sources(db, conditions, limit=9) == found
    assert count(db, conditions) == len(found.split())


def test_values_come_back_as_they_were_shown(db):
    assert {page.source: page.values for page in find(db)} == PAGES


def test_sort_puts_text_and_missing_values_last_both_ways(db):
    assert sources(db, sort="price") == "omelette mapo cake grill water"
    assert sources(db, sort="-price") == "cake mapo omelette grill water"
    assert sources(db, "ingredients~butter", sort="-price", limit=1, offset=1) == "omelette"


def test_unknown_attribute_lists_the_known(db):
    assert attributes(db) == ["ingredients", "price"]
    for arguments in ({"conditions": "cost<3"}, {"sort": "cost"}):
        with pytest.raises(QueryError, match="ingredients, price"):
            sources(db, **arguments)


def test_commonest_values_among_the_pages_that_pass(db):
    assert commonest(db, "ingredients", limit=2) == [("ＢＵＴＴＥＲ", 3), ("ナス", 2)]
    assert commonest(db, "ingredients", "ingredients~ナス", limit=1) == [("ナス", 2)]


TEXTS = [
    "5",
    "5.5",
    "-2",
    "1999",
    "$5",
    "5 €",
    "5.50 USD",
    "5 kr",
    "1999-03-01",
    "2001-01-01",
    "a5",
]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    pages = {text: {"x": [text]} for text in TEXTS} | {"none": {"x": []}}
    return make(tmp_path_factory.mktemp("store") / "mixed.db", pages)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["~", "!~", "=", "!=", "<", "<=", ">", ">="]), st.sampled_from(TEXTS[:-1]))
def test_sql_agrees_with_the_conditions_of_search(mixed, operator, wanted):
    condition = parse_condition(f"x{operator}{wanted}")
    passing = [text for text in TEXTS if condition.holds(text, parse_column([text], "x")[0])]
    passing += ["none"] * condition.holds(None, None)
    assert [page.source for page in find(mixed, condition)] == passing


def test_month_matches_the_dates_in_it(mixed):
    assert [page.source for page in find(mixed, "x=1999-03")] == ["1999-03-01"]
    assert not list(find(mixed, "x=1999-04"))
