"""Word lists that don't belong to the pages, and places that only look like the attribute's."""

import pytest

from tsurube.wrappers import Attribute

TOWNS = ["Ashby", "Brindle", "Calder", "Dunmore", "Elwick", "Farley", "Garside", "Holt"]
INNS = ["The Plough", "Red Kite", "Old Forge", "The Anchor", "Three Tuns", "Bell Inn"]
HERBS = ["Wild Thyme", "Green Sage", "Lemon Balm", "Sweet Basil", "Bay Leaves", "Fresh Dill"]


def failure(result):
    return result.report.templates[0].attributes[0].failure


@pytest.mark.parametrize("menu", ["<ul class=town>{}</ul>", "<h3>Town</h3><div>{}</div>"])
def test_known_values_that_are_on_every_page_are_a_menu(learned, menu):
    links = menu.format("".join(f"<li><a href=/{town}>{town}</a></li>" for town in TOWNS))
    pages = [
        f"{links}<div><h1>{inn}</h1><p><i>{town}</i></p><p>Rooms: {len(inn)}</p></div>"
        for inn, town in zip(INNS, TOWNS, strict=False)
    ]
    assert learned(pages[:5], Attribute("town", TOWNS)).values(pages[5]) == {"town": ["Farley"]}


def test_words_of_another_subject_that_hit_by_chance_teach_nothing(learned):
    def recipe(at):
        items = "".join(f"<li>{at + n} tsp {HERBS[(at + n) % 6]}" for n in range(1, 5))
        return f"<h1>Broth {at}</h1><h2>Ingredients</h2><ul>{items}</ul><p>Boil for {at} hours."

    brands = Attribute("brand", ["Sage", "Lemon", "Bosch", "Miele", "Kenwood", "Smeg", "Braun"])
    result = learned([recipe(at) for at in range(6)], brands)
    assert result.values(recipe(7)) is None
    assert "add" in failure(result)


def test_a_label_and_the_shape_together_need_no_known_value(learned):
    pages = [f"<h1>{inn}</h1><b>ISBN:</b> <i>978-030726999{len(inn)}</i>" for inn in INNS]
    result = learned(pages[:3], Attribute("isbn", ["9783161484100", "9780596520687"]))
    assert result.values(pages[5]) == {"isbn": ["978-0307269998"]}


def test_the_only_text_with_the_words_shape_needs_no_label(learned):
    def inn(at):
        return f"<h1>{INNS[at]}</h1><p class=a>{TOWNS[at]}<p class=b>0163{at} 96{at}125<p>{at} beds"

    result = learned(map(inn, range(5)), Attribute("x", ["01234 567890", "01987 654321"]))
    assert result.values(inn(5)) == {"x": ["01635 965125"]}


def test_a_date_is_no_publisher_whatever_its_label(learned):
    pages = [f"<h1>Part {n}</h1><b>Published</b> <i>April {n}, 2021</i>" for n in (1, 2, 3)]
    result = learned(pages, Attribute("publisher", ["Knopf", "Tor Books", "Faber"]))
    assert result.values(pages[0]) is None
