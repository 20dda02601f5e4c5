import msgspec
import pytest

from tsurube.unify import FieldRow, FormRow, OptionRow, concept
from tsurube.unify.fields import unify

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
DAYS = " ".join(map(str, range(1, 32)))


def form(source, *fields):
    """A field is "label", or ("label", "its options"). Names are opaque: a0, a1 and so on."""
    rows = []
    for at, field in enumerate(fields):
        label, options = (field, "") if isinstance(field, str) else field
        choices = [OptionRow(option, option) for option in options.split()]
        rows.append(FieldRow(f"{source}{at}", "select" if choices else "text", label, choices))
    return FormRow(source, 0, rows)


def groups(*forms):
    return {u.name: " ".join(member.name for member in u.members) for u in unify(forms)}


def test_fields_meet_across_languages_under_english_names():
    assert groups(
        form("a", "Title:", "Author"), form("b", "Verfasser", "Titel"), form("c", "著者名", "書名")
    ) == {"title": "a0 b1 c1", "author": "a1 b0 c0"}


def test_fields_of_different_meanings_stay_apart_even_with_no_rival():
    found = groups(*(form(s, "Keyword") for s in "abcdef"), *(form(s, "Title") for s in "uvwxyz"))
    assert found == {"query": "a0 b0 c0 d0 e0 f0", "title": "u0 v0 w0 x0 y0 z0"}


def test_unrelated_boxes_in_the_same_place_stay_apart():
    assert groups(form("a", "Grape"), form("b", "Winery")) == {"Grape": "a0", "Winery": "b0"}


def test_the_ends_of_a_range_stay_apart():
    found = groups(form("a", "Min price", "Max price"), form("b", "Preis bis", "Preis von"))
    assert found == {"price_min": "a0 b1", "price_max": "a1 b0"}


def test_twins_pair_off_in_order():
    found = groups(
        form("a", ("Sowing", MONTHS), ("Sowing", DAYS), ("Harvest", MONTHS), ("Harvest", DAYS)),
        form("b", ("Plant", DAYS), ("Plant", MONTHS), ("Reap", DAYS), ("Reap", MONTHS)),
    )
    assert set(found.values()) == {"a0 b1", "a1 b0", "a2 b3", "a3 b2"}


def test_a_subject_that_no_word_list_covers():
    found = groups(
        form("a", "Grape variety", "Winery", ("Taste", "dry sweet medium")),
        form("b", ("Sweetness", "sweet medium dry"), "Winery name", "Grapes"),
    )
    assert found == {"Grape variety": "a0 b2", "Winery": "a1 b1", "Taste": "a2 b0"}


def test_a_match_mode_is_not_its_box():
    found = groups(form("a", ("Title", "exact contains"), "Title"), form("b", "Title"))
    assert found == {"title": "a1 b0", "title_mode": "a0"}


def test_more_forms_than_are_compared_in_full_still_make_whole_groups():
    forms = [form(f"s{n}-", "Title", "Author", *["Vintage"][: n in (3, 50)]) for n in range(90)]
    assert [len(unified.members) for unified in unify(forms)] == [90, 90, 2]


def test_rows_decode_from_what_forms_prints():
    line = b"""{"source": "a", "index": 0, "kind": "search", "fields": [
        {"name": "x", "type": "text", "label": null, "options": null, "required": false},
        {"name": null, "type": "text"}, {"name": "token", "type": "hidden"}]}"""
    row = msgspec.json.decode(line, type=FormRow)
    assert groups(row, row, FormRow("b", 0, [])) == {"x": "x"}


def test_no_forms():
    assert unify([]) == []


@pytest.mark.parametrize(
    ("label", "meaning"),
    [
        ("Author(s):", "author"),
        ("Author name", "author"),
        ("著者名：", "author"),
        ("ＩＳＢＮ", "isbn"),
        ("Editeur", "publisher"),
        ("Author's birthplace", None),
        ("Title or author", None),
        ("日本", None),
        ("", None),
    ],
)
def test_concept(label, meaning):
    assert concept(label) == meaning


@pytest.mark.parametrize("label", ["Destination", "City", "目的地"])
def test_where_meets_the_only_place_of_another_form(label):
    assert "a0 b1" in groups(form("a", "Where", "Price"), form("b", "Price", label)).values()


def test_a_location_does_not_take_a_city_from_a_form_that_has_both():
    found = groups(form("a", "Location", "City"), form("b", "City"))
    assert found == {"city": "a1 b0", "location": "a0"}


def live(source, *fields):
    """A field is (label, its type of value, the column that it comes back in)."""
    rows = [
        FieldRow(f"{source}{at}", "text", label, data_type=kind, column=column)
        for at, (label, kind, column) in enumerate(fields)
    ]
    return FormRow(source, 0, rows)


def test_a_field_of_unknown_name_means_what_its_column_means():
    found = groups(
        form("a", "Author", "Title"),
        live("b", ("Otsake", None, "title"), ("Laatija", None, "author")),
    )
    assert found == {"author": "a0 b1", "title": "a1 b0"}


def test_fields_that_come_back_in_one_column_are_one():
    ours = live("a", ("Rotu", None, "breed"), ("Väri", None, "coat"))
    theirs = live("b", ("Pelsfarge", None, "coat"), ("Slag", None, "breed"))
    assert set(groups(ours, theirs).values()) == {"a0 b1", "a1 b0"}


def test_a_plain_date_matches_the_only_date_and_a_date_is_no_number():
    ours = live("a", ("Datum", "date", None), ("Sale number", "integer", None))
    theirs = live("b", ("Lot", None, None), ("Sale", "date", None))
    assert "a0 b1" in groups(ours, theirs).values()


def test_a_car_is_returned_or_dropped_off():
    found = groups(
        form("a", "Pick-up date", "Return date", "Car type"),
        form("b", "Vehicle class", "Pickup date", "Drop-off date"),
    )
    assert set(found.values()) == {"a0 b1", "a1 b2", "a2 b0"}


def test_by_is_no_author_in_a_form():
    assert [concept(label) for label in ("By", "Sort by", "Written by")] == [None, "sort", "author"]
