"""Fields in words that no list has are joined by what the live sites show of them."""

import json

import tsurube

DOGS = [
    ("Aki", "Shiba"),
    ("Bess", "Collie"),
    ("Cato", "Beagle"),
    ("Dot", "Corgi"),
    ("Eir", "Husky"),
]


def kennel(fields, header):
    form = f"<form action=/find><input type=search name=q>{fields}<button>Search</button></form>"

    def find(call):
        asked = call.form()
        dogs = [] if asked.get("q") == "qzxjvkwq" else DOGS
        rows = [
            f"<tr><td><a href=/dog/{name}>{name} of the valley</a><td>{kind}" for name, kind in dogs
        ]
        table = f"<p>{len(dogs)} results</p><table><tr><th>Name<th>{header}{''.join(rows)}</table>"
        return form + (table if dogs else "<p>No results were found.</p>")

    return {"/": form, "/find": find}


def test_fields_whose_columns_hold_the_same_values_are_one(serve, tmp_path):
    path = tmp_path / "sites.json"
    first = kennel("<p>Rotu <input name=a><p>Kasvattaja <input name=b>", "Rotu")
    second = kennel("<p>Oppdretter <input name=c><p>Hundeslag <input name=d>", "Hundeslag")
    for pages in (first, second):
        tsurube.add(path, serve(pages), delay=0)
    groups = [sorted(field["members"].values()) for field in json.loads(path.read_text())["fields"]]
    assert ["a", "d"] in groups


BOOKS = [
    ("Kokoro", "Soseki"),
    ("Rashomon", "Akutagawa"),
    ("Botchan", "Soseki"),
    ("Maihime", "Ogai"),
]


def library(label, heeds=True):
    form = (
        f"<form action=/find><input type=search name=q><p>{label} <input name=by>"
        "<p>Hylly <input name=at><button>Search</button></form>"
    )

    def find(call):
        asked = call.form()
        if asked.get("q") == "qzxjvkwq" or asked.get("at"):
            return form + "<p>No results were found.</p>"
        books = [book for book in BOOKS if not heeds or asked.get("by", "") in book[1]]
        rows = "".join(f"<tr><td><a href=/b/{title}>{title}</a><td>{by}" for title, by in books)
        return f"{form}<p>{len(books)} results</p><table><tr><th>Title<th>Author{rows}</table>"

    return {"/": form, "/find": find}


def members(path, name):
    fields = json.loads(path.read_text())["fields"]
    return [key for field in fields if field["name"] == name for key in field["members"].values()]


def test_a_box_whose_value_comes_back_as_the_author_is_the_author(serve, tmp_path):
    path = tmp_path / "sites.json"
    for label in ("Laatija", "Author"):
        tsurube.add(path, serve(library(label)), delay=0)
    assert members(path, "author") == ["by", "by"]


def test_a_box_that_the_site_ignores_is_given_no_column(serve, tmp_path):
    path = tmp_path / "sites.json"
    tsurube.add(path, serve(library("Laatija", heeds=False)), delay=0)
    assert members(path, "author") == []
