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
