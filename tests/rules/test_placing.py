"""A record that lacks one of a row of unlabelled values gives no column another's value."""

import pytest
from record_pages import BOOKS, fields, linked

from tsurube.html import Tree
from tsurube.rules import Field, Rule
from tsurube.rules.records import apply_rule

NAMES = [book[1] for book in BOOKS]
TOWNS = ["Oslo", "Lyon", "Nara", "Kiev"]


def last_record(seconds, last):
    """The values of a record that has only one, after four that have a name and another."""
    rows = [f"<p>{name}<br>{second}</p>" for name, second in zip(NAMES, seconds, strict=False)]
    records = fields(linked(*rows, f"<p>{last}</p>"))
    columns = {value: name for name, value in records[0].items()}
    return [records[-1].get(columns[value]) for value in (NAMES[0], seconds[0])]


@pytest.mark.parametrize(
    ("seconds", "last"),
    [
        (["Heron Press", "Kite Press", "Tern Press", "Lark Press"], "Well Press"),
        (["Shelf A1", "Box 22", "Case 7b", "Bay 9"], "Rack 4"),
        (TOWNS, "Lyon"),
    ],
)
def test_value_goes_where_the_complete_records_have_its_like(seconds, last):
    assert last_record(seconds, last) == [None, last]
    assert last_record(seconds, NAMES[1]) == [NAMES[1], None]


def test_value_that_could_be_either_columns_is_in_neither():
    assert last_record(TOWNS, "Graz") == [None, None]


def test_second_value_that_few_records_have_leaves_the_first_in_place():
    rows = [f"<p>{name}{'<br>Translator' * (n == 2)}</p>" for n, name in enumerate(NAMES)]
    assert [row["text"] for row in fields(linked(*rows))] == NAMES


@pytest.mark.parametrize(("strict", "expected"), [(False, {"x": "Graz"}), (True, {})])
def test_only_a_strict_field_leaves_out_a_value_in_doubt(strict, expected):
    field = Field("x", split=("|",), position=1, among=("words", "words"), strict=strict)
    tree = Tree("<ul><li>Ann | Oslo<li>Graz</ul>")
    records = apply_rule(tree, Rule("li", fields=(field, Field("all")))).records
    assert records[1].fields == {**expected, "all": "Graz"}


def test_one_trait_of_several_places_no_value():
    shelves = ["Shelf A1", "Shelf B2", "Shelf C3", "Shelf D4"]
    assert last_record(shelves, "Studio 54") == [None, None]


@pytest.mark.parametrize(
    ("last", "expected"),
    [("Ed | Flo | Lyon", {"name": "Ed | Flo", "town": "Lyon"}), ("Ed | Flo | Graz", {})],
)
def test_record_with_a_value_too_many_is_cut_only_where_that_is_plain(last, expected):
    row = {"split": ("|",), "among": ("words", "words"), "strict": True}
    columns = (Field("name", position=1, **row), Field("town", position=2, **row), Field("all"))
    items = [*(f"{name} | {town}" for name, town in zip(NAMES, TOWNS, strict=False)), last]
    records = apply_rule(Tree("<li>" + "<li>".join(items)), Rule("li", fields=columns)).records
    assert records[-1].fields == {**expected, "all": last}


@pytest.mark.parametrize(("flag", "flagged"), [("Sponsored", {2}), ("Verein", {1, 3, 5})])
def test_flag_before_a_few_records_values_takes_no_others(flag, flagged):
    names = [*NAMES, "Flo Berg", "Gil Marsh"]
    row = {"take": "lines", "among": ("words", "words")}
    columns = (Field("flag", position=1, **row), Field("name", position=2, **row))
    items = [f"<li>{f'{flag}<br>' * (n in flagged)}{name}" for n, name in enumerate(names)]
    records = apply_rule(Tree("".join(items)), Rule("li", fields=columns)).records
    assert [record.fields.get("name") for record in records] == names


def test_line_above_a_landmark_is_not_one_of_those_below_it():
    rows = [
        f'{"<div>Signed copy</div>" * (n % 2)}<div class="price">{book[3]}</div>'
        f"<div>{book[1]}</div><div>{town}</div>"
        for n, (book, town) in enumerate(zip(BOOKS, [*TOWNS, "Graz"], strict=True))
    ]
    records = fields(linked(*rows))
    assert [row["text"] for row in records] == NAMES
    assert [row["text 2"] for row in records] == [*TOWNS, "Graz"]
