import pytest

from tsurube.errors import InputError
from tsurube.serve.app import create_app


def test_pages_are_found_sorted_counted_and_paged(api, database):
    client, asked = api(db=database), {"where": "ingredients~ナス", "sort": "price", "limit": 1}
    first = client.get("/api/find", params=asked).json()
    second = client.get("/api/find", params=asked | {"cursor": first["next"]}).json()
    names = [page["values"]["name"] for page in first["pages"] + second["pages"]]
    assert names == [["Grilled aubergine"], ["Mapo aubergine"]]
    assert (first["total"], second["next"]) == (2, None)
    assert first["commonest"]["ingredients"][0] == {
        "value": "ナス",
        "count": 2,
        "where": "ingredients=ナス",
    }


def test_an_unknown_attribute_lists_the_known_ones(api, database):
    response = api(db=database).get("/api/find?where=colour=red")
    assert response.status_code == 400
    assert "ingredients" in response.json()["error"]


def test_a_missing_database_stops_the_start(site_file, tmp_path):
    with pytest.raises(InputError, match="no database"):
        create_app(site_file, db=tmp_path / "none.db")
