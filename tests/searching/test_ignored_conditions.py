import pytest
from msgspec.structs import replace
from pages import FORM, next_link, page

import tsurube

OPTIONS = "<option value=0>All<option value=1>Book<option value=2>DVD<option value=3>Map"
FIELDS = (
    f"<label>Format <select name=f>{OPTIONS}</select></label> <label>Author <input name=a></label>"
    "<label>Sort by <select name=s><option>Title<option>Date</select></label>"
)
STOCK = [(n, ("Book", "DVD")[n > 4], ("Kafka", "Verne")[n % 2]) for n in range(1, 9)]


def library(heeds, shown=("Format", "Author"), fields=FIELDS):
    form = FORM.replace("<button", f"{fields}<button")

    def find(call):
        asked = {"f": "0", "a": ""} | {k: v for k, v in call.form().items() if k in heeds}
        formats = {"0": "Book DVD", "1": "Book", "2": "DVD", "3": ""}[asked["f"]]
        found = [book for book in STOCK if book[1] in formats and asked["a"] in book[2]]
        if call.form()["q"] != "garden" or not found:
            return page("<p>No results were found.", form)
        second = "page" in call.form()
        rows = "".join(
            f"<tr><td><a href=/b/{n}>The garden {n}</a><td>{n}00 yen"
            + f"<td>{format}" * ("Format" in shown)
            + f"<td>{author}" * ("Author" in shown)
            for n, format, author in (found[4:] if second else found[:4])
        )
        more = next_link(2) * (len(found) > 4 and not second)
        head = "".join(f"<th>{name}" for name in ("Title", "Price", *shown))
        return page(f"<table><tr>{head}{rows}</table>{more}", form)

    return {"/": page(form=form), "/find": find}


def search(site, **fields):
    results = tsurube.search(site, "garden", fields, delay=0)
    return [int(record.title[-1]) for record in results], results.sites[0]


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"Format": "DVD"}, [5, 6, 7, 8]),
        ({"Format": "Book"}, [1, 2, 3, 4]),
        ({"f": "3"}, []),
        ({"Author": "Kafka"}, [2, 4, 6, 8]),
        ({"Author": "Kafka", "Format": "DVD"}, [6, 8]),
    ],
)
def test_records_are_filtered_by_a_condition_that_the_site_ignores(serve, fields, wanted):
    found, ending = search(serve(library(heeds="")), **fields)
    assert (found, ending.complete) == (wanted, True)
    assert "filtered" in ending.message


def test_ignored_box_that_the_records_do_not_show_is_an_error(serve):
    with pytest.raises(tsurube.SiteError, match='ignored the condition on "Author"'):
        search(serve(library(heeds="", shown=())), Author="Kafka")


def test_ignored_box_of_no_known_meaning_is_an_error(serve):
    fields = FIELDS.replace("Author", "Fonds")
    with pytest.raises(tsurube.SiteError, match='ignored the condition on "Fonds"'):
        search(serve(library(heeds="", shown=(), fields=fields)), Fonds="Kafka")
    assert search(serve(library("a", (), fields)), Fonds="Kafka")[0] == [2, 4, 6, 8]


@pytest.mark.parametrize(("third", "complete"), [("<option value=3>Map", False), ("", True)])
def test_two_choices_may_find_the_same_but_three_leave_a_doubt(serve, third, complete):
    fields = FIELDS.replace("<option value=3>Map", third)
    found, ending = search(serve(library(heeds="", shown=(), fields=fields)), Format="DVD")
    assert (len(found), ending.complete) == (8, complete)
    assert "may ignore Format" in ending.message


@pytest.mark.parametrize(("heeds", "complete"), [("", False), ("f", True)])
def test_pull_down_of_no_known_meaning_is_tested_too(serve, heeds, complete):
    site = serve(library(heeds, shown=(), fields=FIELDS.replace("Format", "Fonds")))
    assert search(site, Fonds="DVD")[1].complete == complete


@pytest.mark.parametrize(
    "options",
    [
        ("All words", "Any word", "Exact phrase"),
        ("contains", "begins with", "equals"),
        ("Anywhere", "Title", "Subject"),
        ("すべてを含む", "いずれかを含む", "完全一致"),
    ],
)
def test_choice_of_how_to_search_may_find_the_same_each_way(serve, options):
    menu = f"<label>Mode <select name=m><option>{'<option>'.join(options)}</select></label>"
    site = serve(library(heeds="", fields=FIELDS + menu))
    assert search(site, m=options[-1])[1].message is None


def test_heeded_conditions_that_the_records_do_not_show_stand(serve):
    site = serve(library(heeds="fa", shown=()))
    assert search(site, Format="DVD")[0] == [5, 6, 7, 8]
    assert search(site, Author="Kafka")[0] == [2, 4, 6, 8]


@pytest.mark.parametrize("fields", [{"Format": "DVD"}, {"Format": "All"}, {"Sort by": "Date"}])
def test_nothing_more_is_asked_if_nothing_is_in_doubt(serve, fields):
    site = serve(library(heeds="fa"))
    assert search(site, **fields)[1].message is None
    assert site.paths.count("/") == 1


def test_condition_that_leaves_records_out_but_finds_none_to_leave_out_stands(serve):
    site = library(heeds="a")
    find = site["/find"]

    def excluding(call):
        others = {"Kafka": "Verne", "Verne": "Kafka"}.get(call.form().get("a"), "")
        return find(replace(call, query=f"{call.query}&a={others}"))

    assert search(serve(site | {"/find": excluding}), Author="Austen")[0] == list(range(1, 9))


def test_column_that_holds_a_choices_options_is_its_field_whatever_its_name(serve):
    site = library(heeds="")
    renamed = site | {"/": site["/"].replace("Format", "Flavour")}
    assert search(serve(renamed), Flavour="DVD")[0] == [5, 6, 7, 8]


CHECKED_FORM = """<form action="/find"><label>Keyword <input name="q"></label>
<label>Year <input name="year"></label><label>Max price <input name="max"></label>
<label>Date <input type="date" name="from"></label> to <input type="date" name="to">
<label><input type="checkbox" name="stock" value="1"> In stock only</label>
<label><input type="checkbox" name="gone" value="1"> Include sold out</label>
<label><input type="checkbox" name="hide" value="1"> Hide sold out</label>
<label>Rating <input name="stars"></label><label>Min price <select name="least"><option value="">Any
<option>12<option>15</select></label><button>Search</button></form>"""
HEEDED = {
    "hide": lambda n, asked: n % 2 == 0,
    "least": lambda n, asked: 10 + n >= int(asked),
    "year": lambda n, asked: str(1990 + n) == asked,
    "max": lambda n, asked: 10 + n <= float(asked),
    "from": lambda n, asked: f"2024-03-1{n}" >= asked,
    "to": lambda n, asked: f"2024-03-1{n}" <= asked,
    "stock": lambda n, asked: n % 2 == 0,
}


def shop(*heeded):
    def find(call):
        asked = call.form()
        if asked["q"] != "garden":
            return page("<p>No results were found.</p>")
        rows = "".join(
            f"<tr><td><a href=/i/{n}>Garden lamp {n}</a><td>{1990 + n}<td>${10 + n}.00"
            f"<td>2024-03-1{n}<td>{'Sold out' if n % 2 else 'In stock'}"
            for n in range(8)
            if all(HEEDED[name](n, asked[name]) for name in heeded if asked.get(name))
        )
        head = "<tr><th>Title<th>Year<th>Price<th>Date<th>Stock"
        return page(f"<table>{head}{rows}</table>", CHECKED_FORM)

    return {"/": page(form=CHECKED_FORM), "/find": find}


@pytest.mark.parametrize("heeded", [(), ("from",), tuple(HEEDED)])
@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        ({"Year": 1991}, "1"),
        ({"Max price": 12}, "012"),
        ({"Date": "2024-03-12..2024-03-14"}, "234"),
        ({"In stock only": True}, "0246"),
        ({"Hide sold out": True}, "0246"),
        ({"Min price": 15}, "567"),
        ({"In stock only": False}, "01234567"),
        ({"Include sold out": True}, "01234567"),
    ],
)
def test_every_condition_that_a_column_can_check_holds(serve, heeded, fields, wanted):
    site = serve(shop(*heeded))
    results = tsurube.search(site, "garden", fields, delay=0)
    assert "".join(record.title[-1] for record in results) == wanted
    assert results.sites[0].complete
    if len(heeded) > 1:
        assert site.paths == ["/", "/find"]


def joining(by):
    """A library whose box for the author is joined to the query by `by`, and says nothing of it."""
    form = FORM.replace("<button", "<label>Author <input name=a></label><button")
    books = [(n, ("garden", "river")[n > 6], ("Kafka", "Verne")[n % 2]) for n in range(1, 10)]

    def find(call):
        asked = call.form()
        rows = "".join(
            f"<tr><td><a href=/b/{n}>The {word} {n}</a><td>{author}"
            for n, word, author in books
            if by(asked["q"] == word, asked["a"] == author)
        )
        table = f"<table><tr><th>Title<th>Author{rows}</table>"
        return page(table if rows else "<p>No results were found.", form)

    return {"/": page(form=form), "/find": find}


def test_a_site_that_joins_conditions_by_or_is_not_believed(serve):
    with pytest.raises(tsurube.SiteError, match="as an alternative"):
        search(serve(joining(lambda word, author: word or author)), Author="Kafka")


def test_a_box_for_what_to_leave_out_is_no_alternative(serve):
    found, ending = search(serve(joining(lambda word, author: word and not author)), Author="Kafka")
    assert (found, ending.complete) == ([1, 3, 5], True)
