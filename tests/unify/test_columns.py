from tsurube.unify.columns import unify_columns


def test_columns_meet_by_the_meaning_of_their_names():
    shared = unify_columns({"a": {"Preis": ["5 €"], "Autor": ["Kafka"]}, "b": {"価格": ["500円"]}})
    assert shared == {"a": {"Preis": "price", "Autor": "author"}, "b": {"価格": "price"}}


def test_an_unnamed_column_is_known_by_its_values():
    shared = unify_columns(
        {
            "a": {"author": ["Kafka", "Soseki", "Woolf"], "price": ["$5"], "year": ["1925"]},
            "b": {"field_1": ["¥400"], "field_2": ["WOOLF", "Kafka"], "field_3": ["1906"]},
        }
    )
    assert shared["b"] == {"field_1": "price", "field_2": "author", "field_3": "year"}


def test_numbers_that_coincide_and_names_that_only_count_join_nothing():
    shared = unify_columns(
        {
            "a": {"stock": ["1", "2"], "field_1": ["Oslo"]},
            "b": {"floor": ["1", "2"], "field_1": ["blue"]},
        }
    )
    assert len({*shared["a"].values(), *shared["b"].values()}) == 4


def test_two_columns_of_one_site_never_share_a_name():
    shared = unify_columns({"a": {"Cost": ["$4"], "price": ["$5"]}, "b": {"price": ["$6"]}})
    assert shared == {"a": {"Cost": "price_2", "price": "price"}, "b": {"price": "price"}}


def test_a_location_meets_a_city_unless_its_site_has_a_city_too():
    city = {"City": ["Oslo"]}
    shared = unify_columns({"a": {"Location": ["Kyoto"]}, "b": city})
    assert shared["a"]["Location"] == shared["b"]["City"]
    shared = unify_columns({"a": {"Location": ["Hall 2"], "Town": ["Kyoto"]}, "b": city})
    assert shared["a"]["Town"] == shared["b"]["City"] != shared["a"]["Location"]
