import pytest

from tsurube.wrappers import Attribute
from tsurube.wrappers.doubled import first_copy

FOODS = ["flour", "sugar", "butter", "milk", "rice", "oats", "honey", "cream", "beans", "figs"]


def amounts(n, unit):
    return [f"{n + len(unit) + at} {unit} {FOODS[(3 * n + at) % 10]}" for at in range(4 + n % 2)]


def items(texts):
    return "".join(f"<li>{text}" for text in texts)


def in_two_lists(n):
    return f"<ul class=a>{items(amounts(n, 'g'))}</ul><ul class=a>{items(amounts(n, 'oz'))}</ul>"


def item_by_item(n):
    pairs = zip(amounts(n, "g"), amounts(n, "oz"), strict=True)
    return f"<ul>{''.join(map(items, pairs))}</ul>"


def on_some_pages(n):
    return in_two_lists(n) if n % 3 == 0 else f"<ul class=a>{items(amounts(n, 'g'))}</ul>"


@pytest.mark.parametrize("body", [in_two_lists, item_by_item, on_some_pages])
def test_a_list_that_is_given_twice_comes_once(learned, body):
    pages = [f"<h1>Dish {n}</h1><h2>Ingredients</h2>{body(n)}" for n in range(10)]
    result = learned(pages[:9], Attribute("ingredients", FOODS[:6]))
    assert result.values(pages[9])["ingredients"] in (amounts(9, "g"), amounts(9, "oz"))


def test_a_third_copy_is_left_out_too():
    assert first_copy([*amounts(0, "g"), *amounts(0, "oz"), *amounts(0, "cups")]) == amounts(0, "g")


@pytest.mark.parametrize(
    "texts",
    [
        [f"Track {n}" for n in range(6)],
        ["100 g flour", "50 g sugar", "1 egg", "20 g flour", "10 g sugar", "2 figs"],
        ["100 g flour", "50 g sugar", "20 g flour", "10 g sugar"],
        ["red wine", "olive oil", "brown rice", "red onion", "sesame oil", "brown sugar"],
        ["1", "2", "3", "4", "5", "6"],
    ],
)
def test_items_that_only_resemble_each_other_all_stay(texts):
    assert first_copy(texts) == texts
