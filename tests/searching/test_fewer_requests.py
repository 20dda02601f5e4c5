"""Larger pages, a saved site's own request, and the site's own sort."""

import json
from html import escape
from urllib.parse import urlencode

import pytest
from pages import FORM, listing, page

import tsurube
from tsurube.demo.server import Reply

SIZES = (10, 25, 100)
OPTIONS = "".join(f"<option>{size}" for size in SIZES)
SORTS = (
    '<option value="">Relevance<option value=d>Price: high to low<option value=u>Price: low to high'
)


def price(number):
    return 5 + number * 37 % 120


class Shop:
    """120 records for "lamp", ten to a page. Its parts may be swapped by keyword."""

    box, hidden, in_form, method, echoes = "q", "", "", "get", True

    def __init__(self, **parts):
        vars(self).update(parts)

    def beside(self, link):
        return ""

    def order(self, numbers, asked):
        way = asked.get("sort")
        return sorted(numbers, key=price, reverse=way in ("d", "-price")) if way else numbers

    def on_page(self, numbers, asked):
        return numbers

    def __call__(self, call):
        asked = call.form() if call.path == "/find" else {}
        word = asked.get(self.box, "")
        form = (
            f'<form action="/find" method="{self.method}">{self.hidden}<label>Keyword <input '
            f'name="{self.box}" value="{escape(word)}"></label>{self.in_form}'
            "<button>Search</button></form>"
        )
        if call.path != "/find":
            return page(form=form)
        if word not in ("lamp", "灯 & co"):
            return page("<p>No results were found.</p>", form)
        size, number = int(asked.get("per_page", 10)), int(asked.get("page", 1))
        assert size in SIZES

        def link(text, **changes):
            return f'<a href="/find?{escape(urlencode(asked | {"page": 1} | changes))}">{text}</a>'

        shown = self.order(list(range(120)), asked)[(number - 1) * size :][:size]
        name = escape(word) if self.echoes else "x" * len(word)
        rows = "".join(
            f'<li><a href="/item/{n}">Fine {name} model {n}</a> '
            f'<span class="price">${price(n)}.00</span></li>'
            for n in self.on_page(shown, asked)
        )
        more = link("Next page", page=number + 1) * (number * size < 120)
        return page(f"<p>120 results</p>{self.beside(link)}<ul>{rows}</ul><p>{more}</p>", form)


def numbers(results):
    return [int(record.title.split()[-1]) for record in results]


def search(site, query="lamp", **options):
    return tsurube.search(site, query, delay=0, **options)


def sizes_sent(site):
    return [int(call.form().get("per_page", 10)) for call in site.calls if call.path == "/find"]


IN_FORM = {"in_form": f"<label>Results per page <select name=per_page>{OPTIONS}</select></label>"}
MENU = f'<form action="/find">Show <select name="per_page">{OPTIONS}</select></form>'
OFFERS = {
    "links": lambda link: f"<p>Show {' '.join(link(n, per_page=n) for n in SIZES)}</p>",
    "pull-down": lambda link: MENU,
}


@pytest.mark.parametrize(
    ("options", "count", "sent"),
    [
        ({}, 120, [100, 100]),
        ({"limit": 20}, 20, [25]),
        ({"limit": 10}, 10, [10]),
        ({"pages": 2}, 20, [10, 10]),
        ({"fields": {"Results per page": 25}}, 120, [25] * 5),
    ],
)
def test_forms_page_size_fits_what_is_wanted(serve, options, count, sent):
    site = serve(Shop(**IN_FORM))
    assert (numbers(search(site, **options)), sizes_sent(site)) == (list(range(count)), sent)


@pytest.mark.parametrize("beside", OFFERS.values(), ids=OFFERS)
def test_page_size_that_the_results_offer(serve, beside):
    site = serve(Shop(beside=beside))
    results = search(site)
    assert (numbers(results), sizes_sent(site)) == (list(range(120)), [10, 100, 100])
    assert results.sites[0].complete


@pytest.mark.parametrize(("bound", "sent"), [("max=100", [100, 100]), ("", [10] * 12)])
def test_box_for_the_page_size_offers_only_the_most_that_it_names(serve, bound, sent):
    box = f"<label>Results per page <input name=per_page type=number value=10 {bound}></label>"
    site = serve(Shop(in_form=box))
    assert (numbers(search(site)), sizes_sent(site)) == (list(range(120)), sent)


def test_users_own_page_size_stands_though_the_results_offer_more(serve):
    site = serve(Shop(**IN_FORM, beside=OFFERS["links"]))
    list(search(site, fields={"Results per page": 25}))
    assert set(sizes_sent(site)) == {25}


def test_larger_page_that_is_another_list_is_passed_over(serve):
    def order(numbers, asked):
        return numbers[::-1] if "per_page" in asked else numbers

    site = serve(Shop(beside=OFFERS["links"], order=order))
    assert numbers(search(site)) == list(range(120))


def test_larger_page_that_fails_costs_nothing_but_a_request(serve):
    shop = Shop(**IN_FORM)
    site = serve(lambda call: Reply("", 500) if "per_page=100" in call.query else shop(call))
    assert numbers(search(site)) == list(range(120))


@pytest.mark.parametrize("field", ["Size <select name=size>", "Max price <select name=limit>"])
def test_a_things_own_size_is_left_alone(serve, field):
    site = serve(Shop(in_form=f"<label>{field}{OPTIONS}</select></label>"))
    list(search(site))
    assert not any("=100" in call.query for call in site.calls)


@pytest.fixture
def saved(serve, tmp_path):
    def add(shop):
        site, path = serve(shop), tmp_path / "sites.json"
        tsurube.add(path, site, probe="lamp", delay=0)
        site.calls.clear()
        return site, path

    return add


@pytest.mark.parametrize(
    "parts",
    [
        IN_FORM,
        IN_FORM | {"method": "post"},
        IN_FORM | {"echoes": False},
        IN_FORM | {"hidden": '<input type="hidden" name="lang" value="en">'},
        {"beside": OFFERS["links"]},
    ],
)
@pytest.mark.parametrize("word", ["lamp", "灯 & co"])
def test_saved_site_needs_only_its_pages_of_results(saved, parts, word):
    site, path = saved(Shop(**parts))
    assert (numbers(search(path, word)), site.paths) == (list(range(120)), ["/find"] * 2)


def test_saved_site_finds_nothing_in_one_request(saved):
    site, path = saved(Shop())
    results = search(path, "vase")
    assert (list(results), results.sites[0].status, site.paths) == ([], "empty", ["/find"])


@pytest.mark.parametrize(
    "value", ["name=csrf value=x", "name=t value=9f8e7d6c5b4a39281", "name=y value=2024"]
)
def test_form_with_a_token_or_a_date_is_read_each_time(saved, value):
    site, path = saved(Shop(hidden=f"<input type=hidden {value}>"))
    list(search(path, limit=1))
    assert site.paths == ["/", "/find"]


@pytest.mark.parametrize(
    "change", [{"box": "words"}, {"hidden": '<input type="hidden" name="shelf" value="new">'}]
)
def test_change_to_a_saved_sites_form_is_noticed(saved, change):
    shop = Shop(hidden='<input type="hidden" name="shelf" value="old">')
    site, path = saved(shop)
    vars(shop).update(change)
    assert numbers(search(path, limit=3)) == [0, 1, 2]
    assert site.paths == ["/find", "/", "/find"]


TICK = '<label><input type="checkbox" name="shelf" value="new" {}> New books only</label>'


@pytest.mark.parametrize(
    ("before", "after", "sent"),
    [
        (TICK.format("checked"), TICK.format(""), None),
        (TICK.format(""), TICK.format("checked"), "new"),
        ("", TICK.format("checked"), "new"),
        ("", "<label>Shelf <select name=shelf><option>new<option>old</select></label>", "new"),
        ("", '<input type="hidden" name="shelf" value="new">', "new"),
    ],
)
def test_saved_site_sends_what_its_form_sends_today(saved, before, after, sent):
    shop = Shop(in_form=before)
    site, path = saved(shop)
    shop.in_form = after
    list(search(path, limit=3))
    assert site.calls[-1].form().get("shelf") == sent


def test_field_that_only_the_results_form_has_is_no_change(saved):
    def answer(call):
        state = '<input type="hidden" name="view" value="list">' * (call.path == "/find")
        return Shop(hidden=state)(call)

    site, path = saved(answer)
    assert (numbers(search(path, limit=3)), site.paths) == ([0, 1, 2], ["/find"])


def test_new_default_of_a_saved_form_is_noticed_and_repaired(saved):
    menu = "<label>Shelf <select name=shelf><option>{}<option>{}</select></label>"
    shop = Shop(in_form=menu.format("old", "new"))
    site, path = saved(shop)
    shop.in_form = menu.format("new", "old")
    list(search(path, limit=3))
    assert site.calls[-1].form()["shelf"] == "new"
    assert [outcome.status for outcome in tsurube.check(path)] == ["changed"]
    tsurube.check(path, repair=True)
    site.calls.clear()
    list(search(path, limit=3))
    assert [call.form()["shelf"] for call in site.calls] == ["new"]


@pytest.mark.parametrize(
    ("titled", "count", "instead"),
    [
        ("lamp", "", listing(range(7, 10), "vase")),
        ("light", "<p>4 results</p>", listing(range(7, 10), "vase")),
        ("light", "", listing(range(4), "light")),
    ],
)
def test_saved_site_whose_search_is_down_passes_off_no_other_list(saved, titled, count, instead):
    is_down = False

    def answer(call):
        word = call.form().get("q", "")
        form = f'<form action="/find"><input name="q" value="{word}"><button>Search</button></form>'
        if call.path == "/":
            return page(form=form)
        if is_down:
            return page(instead, form)
        found = count + listing(range(4), titled)
        return page(found if word == "lamp" else "<p>No results were found.</p>", form)

    _, path = saved(answer)
    is_down = True
    with pytest.raises(tsurube.SiteError, match="ignored the query"):
        list(search(path, "table"))


@pytest.mark.parametrize("cookie", [{}, {"Set-Cookie": "visitor=1"}])
def test_saved_request_in_doubt_is_sent_again_only_with_a_cookie(saved, cookie):
    def find(call):
        word = call.form()["q"]
        found = {"lamp": listing(range(4), "lamp"), "light": listing(range(3), "lamp")}
        return page(found.get(word, "<p>No results were found.</p>"))

    site, path = saved({"/": Reply(page(), headers=cookie), "/find": find})
    assert len(list(search(path, "light"))) == 3
    assert [call.query for call in site.calls].count("q=light") == (2 if cookie else 1)


def test_edited_url_is_obeyed(saved, serve):
    old, path = saved(Shop())
    file = json.loads(path.read_text())
    file["sites"][0]["url"] = serve(Shop())
    path.write_text(json.dumps(file))
    assert (numbers(search(path, limit=1)), old.paths) == ([0], [])


SORTING = {
    "form": {"in_form": f"<label>Sort by <select name=sort>{SORTS}</select></label>"},
    "pull-down": {
        "beside": lambda link: f'<form action="/find"><select name=sort>{SORTS}</select></form>'
    },
    "links": {"beside": lambda link: link("Cheapest", sort="u") + link("価格の高い順", sort="d")},
    "heading": {"beside": lambda link: link("Price", sort="price") + link("Price", sort="-price")},
}


@pytest.mark.parametrize("order", ["price", "-price"])
@pytest.mark.parametrize("parts", SORTING.values(), ids=SORTING)
def test_sites_own_sort_spares_the_other_pages(serve, parts, order):
    site = serve(Shop(**parts))
    results = search(site, sort=order, limit=3)
    assert numbers(results) == sorted(range(120), key=price, reverse=order != "price")[:3]
    assert (len(sizes_sent(site)), results.sites[0].failed) == (2, False)
    assert "by its own sort" in results.sites[0].message


def as_text(numbers, asked):
    return sorted(numbers, key=lambda n: str(price(n))) if asked.get("sort") else numbers


@pytest.mark.parametrize(
    "lie",
    [
        {"order": lambda numbers, asked: numbers},
        {"order": as_text},
        {"order": lambda numbers, asked: numbers, "on_page": Shop().order},
        {"order": lambda numbers, asked: [7, *Shop().order([n for n in numbers if n != 7], asked)]},
    ],
    ids=["ignored", "as text", "each page by itself", "one record pinned"],
)
def test_sort_that_the_records_do_not_bear_out_is_not_believed(serve, lie):
    site = serve(Shop(**SORTING["form"], **lie))
    assert numbers(search(site, sort="price", limit=3)) == sorted(range(120), key=price)[:3]


def sorting_shop(rows, key):
    """It has `rows` of markup by number, and sorts their numbers by `key` when it is asked to."""
    menu = (
        "<option value=''>Relevance<option value=u>Price: low to high<option value=t>Date: oldest"
    )
    form = FORM.replace(
        "<button", f"<label>Sort by <select name=sort>{menu}</select></label><button"
    )

    def find(call):
        asked = call.form()
        n, order = int(asked.get("page", 1)), sorted(rows, key=key) if asked["sort"] else list(rows)
        items = (
            f'<li><a href="/i/{i}">Fine lamp {i}</a> {rows[i]}' for i in order[10 * n - 10 : 10 * n]
        )
        more = f'<a href="/find?{escape(urlencode(asked | {"page": n + 1}))}">Next page</a>'
        return page(f"<ul>{''.join(items)}</ul>{more if 10 * n < len(rows) else ''}", form)

    return {"/": page(form=form), "/find": find}


def priced(amount):
    return f'<span class="price">${amount}.00</span>'


@pytest.mark.parametrize("honest", [False, True])
def test_sort_as_text_that_the_first_pages_do_not_give_away(serve, honest):
    amounts = {n: 100 + n * 37 % 60 for n in range(60)} | {1: 1500, 50: 20}
    key = amounts.get if honest else lambda n: str(amounts[n])
    site = serve(sorting_shop({n: priced(amount) for n, amount in amounts.items()}, key))
    assert numbers(search(site, sort="price", limit=1)) == [50]
    assert (site.paths.count("/find") == 2) == honest


def test_sort_by_the_price_before_a_discount(serve):
    usual = {n: 100 + n * 37 % 60 for n in range(60)}
    rows = {n: priced(amount) for n, amount in usual.items()}
    rows |= {
        n: f"<del>${usual[n]}.00</del> {priced(now)}" for n, now in ((1, 135), (3, 149), (50, 20))
    }
    assert numbers(search(serve(sorting_shop(rows, usual.get)), sort="price", limit=1)) == [50]


def test_sort_of_dates_as_text(serve):
    days = {n: f"{n * 7 % 9 + 1:02}/{13 + n % 15}/2020" for n in range(60)}
    days |= {2: "05/20/2021", 50: "12/25/2019"}
    rows = {n: f'<span class="date">{day}</span>' for n, day in days.items()}
    assert numbers(search(serve(sorting_shop(rows, days.get)), sort="date", limit=1)) == [50]


def test_sorted_pages_are_read_past_what_is_sold_out(serve):
    amounts = {n: 100 + n * 37 % 60 for n in range(60)}
    stock = {n: "Sold out" if amount < 112 else "In stock" for n, amount in amounts.items()}
    rows = {n: f'{priced(amounts[n])} <span class="stock">{stock[n]}</span>' for n in amounts}
    (best,) = search(serve(sorting_shop(rows, amounts.get)), sort="price", limit=1)
    assert best.fields["price"] == "$112.00"


def test_sorted_pages_are_read_until_enough_records_pass_a_filter(serve):
    site = serve(Shop(**SORTING["form"]))
    found = search(site, sort="price", limit=3, where="price>30")
    assert [record.fields["price"] for record in found] == ["$31.00", "$32.00", "$33.00"]
    assert len(sizes_sent(site)) == 4
