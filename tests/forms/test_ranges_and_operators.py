"""What a form holds at first must not change the meaning of the conditions."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from tsurube.forms import fill, find_forms
from tsurube.html import Tree


def sent(markup, *fields, query=None):
    form = find_forms(Tree(f"<form>{markup}</form>", "https://lib.example/"))[0]
    url = fill(form, query, [field.partition("=")[::2] for field in fields]).request.url
    return " ".join(f"{name}={value}" for name, value in parse_qsl(urlsplit(url).query))


def menu(name, options, chosen=None):
    tags = (f"<option{' selected' * (option == chosen)}>{option}" for option in options)
    return f"<select name={name}>{''.join(tags)}</select>"


def radios(first, second):
    return (
        f"<label><input type=radio name=j value=0 checked>{first}</label>"
        f"<label><input type=radio name=j value=1>{second}</label>"
    )


BOXES = "<h2>Find a book</h2><p>Title <input name=t><p>Author <input name=a>"
GENRES = "<p>Genre <input type=checkbox name=g value=1>Poetry <input type=checkbox name=g>Drama"


@pytest.mark.parametrize(
    "ways",
    [
        ("OR", "AND"),
        ("Match any", "Match all"),
        ("OR検索", "AND検索"),
        ("いずれかの条件", "全ての条件"),
    ],
)
def test_conditions_are_joined_by_and(ways):
    markup = f"{BOXES}<p>Combine {radios(*ways)}{GENRES}"
    assert sent(markup, "Title=x", "Author=y") == "t=x a=y j=1"
    assert sent(markup, "Title=x") == "t=x j=0"
    assert sent(markup, "Title=x", "Author=y", "j=0") == "t=x a=y j=0"


@pytest.mark.parametrize(
    "other",
    [
        f"<p>Audience {radios('Any', 'All ages')}",
        f"{GENRES}<p>Genre match {radios('Any', 'All')}",
        f"{GENRES} {radios('OR', 'AND')}",
    ],
)
def test_other_choices_of_any_or_all_are_left(other):
    assert sent(BOXES + other, "Title=x", "Author=y") == "t=x a=y j=0"


def test_the_size_of_a_page_is_no_second_condition():
    markup = f"{BOXES}<p>Combine {radios('OR', 'AND')}<p>Show {menu('n', (10, 50))}"
    assert sent(markup, "Title=x y", "Show=50") == "t=x y j=0 n=50"


FILED = "Filed from <input name=a value=01/01/2024> to <input name=b value=31/12/2024>"


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        (["Filed=..2019-04-10"], "b=10/04/2019"),
        (["Filed=2019-04-10.."], "a=10/04/2019"),
        (["Filed (to)=2019-04-10"], "b=10/04/2019"),
        (["Filed=2019..", "Filed=..2020"], "a=01/01/2019 b=31/12/2020"),
        ([], "a=01/01/2024 b=31/12/2024"),
    ],
)
def test_an_open_end_is_emptied(fields, wanted):
    assert sent(FILED, *fields) == wanted


@pytest.mark.parametrize(
    ("years", "low", "high"),
    [
        ((2020, 2021, 2022), "a=2020 b=2021", "a=2021 b=2022"),
        ((2022, 2021, 2020), "a=2020 b=2021", "a=2021 b=2022"),
        ((2020, 2021, 2022, ""), "b=2021", "a=2021"),
    ],
)
def test_an_open_end_in_a_pull_down_goes_as_far_as_it_can(years, low, high):
    markup = f"Year {menu('a', years, 2021)} to {menu('b', years, 2021)}"
    assert (sent(markup, "Year=..2021"), sent(markup, "Year=2021..")) == (low, high)


def test_an_open_end_of_a_split_date_goes_as_far_as_it_can():
    ends = (
        f"{menu(f'{end}y', (2022, 2023, 2024), 2023)}年{menu(f'{end}m', range(1, 13), 6)}月"
        for end in "ab"
    )
    markup = "刊行 " + "～".join(ends)
    assert sent(markup, "刊行=..2022-03") == "ay=2022 am=1 by=2022 bm=3"
    assert sent(markup, "刊行=2024-03..") == "ay=2024 am=3 by=2024 bm=12"


@pytest.mark.parametrize(
    ("label", "hint", "wanted"),
    [
        ("Filed", "(dd/mm/yyyy)", "a=04/03/2020 b=31/12/2021"),
        ("Filed", "<small>e.g. 31/01/2020</small>", "a=04/03/2020 b=31/12/2021"),
        ("Filed", "(example: 1/31/2020)", "a=03/04/2020 b=12/31/2021"),
        ("受付日", "（例：20240401）", "a=20200304 b=20211231"),
        ("受付日", "例 2024/4/1", "a=2020/03/04 b=2021/12/31"),
        ("Filed", "e.g. 01/02/2020", "a=2020-03-04 b=2021"),
        ("Number", "e.g. 20240401", "a=2020-03-04 b=2021"),
    ],
)
def test_a_layout_or_an_example_holds_for_both_ends(label, hint, wanted):
    markup = f"{label} <input name=a> ～ <input name=b> {hint}"
    assert sent(markup, f"{label}=2020-03-04..2021") == wanted


@pytest.mark.parametrize("text", ["Last updated 31/01/2020", "e.g. tea, 31/01/2020"])
def test_a_date_among_other_words_makes_no_date_box(text):
    assert sent(f"Keywords <input name=q> {text}", query="2020-03-04") == "q=2020-03-04"
