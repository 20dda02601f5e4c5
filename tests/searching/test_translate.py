"""A saved site takes the names that its page takes, and filters as its form would."""

import pytest
from pages import page

import tsurube

KINDS = ("Book", "Audiobook", "Map")
STOCK = [(n, KINDS[n % 3], n * 100) for n in range(1, 10)]
PRICES = "<p>Min price <input name=lo><p>Max price <input name=hi>"
TICKS = "<fieldset><legend>Format</legend>{}</fieldset>".format(
    "".join(f"<label><input type=checkbox name={kind}>{kind}</label>" for kind in KINDS)
)
MENU = "<p>Format <select name=f><option value=''>All<option>Book<option>Audiobook</select>"


def shop(fields=""):
    form = f"<form action=/find><input type=search name=q>{fields}<button>Search</button></form>"

    def find(call):
        asked = call.form()
        kinds = [kind for kind in KINDS if kind in asked or kind == asked.get("f")] or KINDS
        low, high = int(asked.get("lo") or 0), int(asked.get("hi") or 999)
        rows = "".join(
            f"<tr><td><a href=/b/{n}>The garden {n}</a><td>{kind}<td>{price} yen"
            for n, kind, price in STOCK
            if asked["q"] == "garden" and kind in kinds and low <= price <= high
        )
        table = f"<table><tr><th>Title<th>Format<th>Price{rows}</table>"
        return page(table if rows else "<p>No results were found.", form)

    return {"/": page(form=form), "/find": find}


@pytest.fixture
def search(serve, tmp_path):
    def searched(forms, fields):
        for n, form in enumerate(forms):
            tsurube.add(tmp_path / "s", serve(shop(form)), probe="garden", name=str(n), delay=0)
        results = tsurube.search(tmp_path / "s", "garden", fields)
        found = [[] for _ in forms]
        for record in results:
            found[int(record.site)].append(int(record.title[-1]))
        assert all(site.complete for site in results.sites)
        filtered = sorted(int(s.site) for s in results.sites if "filtered" in (s.message or ""))
        return found, filtered

    return searched


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"Min price": "700"}, [7, 8, 9]),
        ({"Maximum price": "200"}, [1, 2]),
        ({"Min price": "300", "Max price": "400"}, [3, 4]),
        ({"Price": "300"}, [3]),
    ],
)
def test_one_end_of_a_range_is_that_end_on_every_site(search, fields, wanted):
    forms = [PRICES, "<p>Price <input name=lo> to <input name=hi>", ""]
    assert search(forms, fields) == ([wanted] * 3, [2])


def test_a_lone_box_for_one_end_is_no_exact_price_elsewhere(search):
    forms = ["<p>Max price <input name=hi>", "<p>Price <input name=lo> to <input name=hi>", ""]
    assert search(forms, {"Max price": "200"})[0] == [[1, 2]] * 3


def test_any_of_several_values_will_do(search):
    found = search([TICKS, MENU, ""], {"Format": ["Book", "Map"]})
    assert found == ([[2, 3, 5, 6, 8, 9]] * 3, [1, 2])


def test_several_words_of_a_title_must_all_be_there(search):
    assert search([""], {"Title": ["The", "garden 4"]})[0] == [[4]]


def test_an_end_of_no_field_is_still_refused(search):
    with pytest.raises(tsurube.QueryError, match='no site has a field "Min weight"'):
        search([PRICES], {"Min weight": "3"})


def test_a_box_for_one_end_is_not_given_the_other(search):
    forms = ["<p>Max price <input name=hi>", "<p>Min price <input name=lo>"]
    assert search(forms, {"Max price": "200"}) == ([[1, 2]] * 2, [1])
