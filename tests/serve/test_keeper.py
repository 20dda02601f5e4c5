import threading

import pytest

from tsurube.demo.server import Reply
from tsurube.html import Tree
from tsurube.serve import keeper
from tsurube.sites.file import load_sites
from tsurube.web import guard

OPEN = {"allow_hosts": ["127.0.0.1"], "delay": 0}


def test_a_site_is_added_searched_and_removed(shelf, api, site_file):
    site, client = shelf(None), api(**OPEN)
    added = client.post("/api/sites", json={"url": site.url, "name": "new"})
    assert (added.status_code, added.json()["status"]) == (201, "ok")
    assert len(client.get("/api/sites/new/search?q=moss").json()["records"]) == 3
    assert client.delete("/api/sites/new").status_code == 204
    assert (load_sites(site_file).sites, load_sites(site_file).fields) == ((), ())


def test_a_site_that_hangs_is_not_added(shelf, api, site_file, monkeypatch):
    monkeypatch.setattr(keeper, "ADD_SECONDS", 0.2)
    site, release = shelf(None), threading.Event()
    site.before = lambda asked: release.wait(20) and None
    response = api(**OPEN).post("/api/sites", json={"url": site.url})
    release.set()
    assert (response.status_code, site_file.exists()) == (504, False)


def test_a_private_address_is_not_added_even_if_a_saved_site_is_on_it(shelf, api):
    site = shelf()
    response = api().post("/api/sites", json={"url": f"{site.url}/other"})
    assert response.status_code == 422
    assert "--allow-host" in response.json()["error"]
    assert site.url.calls == []


def test_an_added_site_whose_address_turns_private_is_no_longer_fetched(shelf, api, monkeypatch):
    site, client = shelf(None), api(delay=0)
    with monkeypatch.context() as patch:
        patch.setattr(guard, "is_public", lambda address: True)
        assert client.post("/api/sites", json={"url": site.url}).status_code == 201
    site.url.calls.clear()
    assert client.get("/api/search?q=moss").json()["sites"][0]["status"] == "blocked"
    assert site.url.calls == []


def test_one_saved_site_cannot_redirect_to_anothers_private_address(shelf, api):
    inner = shelf("inner")
    shelf("outer").before = lambda asked: Reply("", 302, {"Location": f"{inner.url}/search"})
    assert api().get("/api/sites/outer/search?q=moss").json()["sites"][0]["status"] == "blocked"
    assert inner.url.calls == []


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"headers": {"Origin": "https://other.example"}}, 403),
        ({"headers": {"Content-Type": "text/plain"}}, 415),
        ({"json": {"url": "file:///sites.json"}}, 400),
        ({"json": {"address": "x"}}, 400),
        ({"json": {"url": "x" * 300_000}}, 413),
    ],
)
def test_a_wrong_request_adds_nothing(shelf, api, site_file, sent, status):
    site = shelf(None)
    response = api(**OPEN).post("/api/sites", **{"json": {"url": site.url}} | sent)
    assert response.status_code == status
    assert (site.url.calls, site_file.exists()) == ([], False)


def test_a_name_that_is_taken_does_not_replace_its_site(shelf, api):
    shelf()
    new = {"url": shelf(None).url, "name": "shelf"}
    assert api(**OPEN).post("/api/sites", json=new).status_code == 409


def test_a_site_with_a_slash_in_its_name_can_be_removed(shelf, api, site_file):
    shelf("town-library")
    site_file.write_text(site_file.read_text().replace("town-library", "town/library"))
    assert api().delete("/api/sites/town%2Flibrary").status_code == 204
    assert not load_sites(site_file).sites


def test_the_preview_marks_fields_and_records_in_the_pages(shop_api):
    preview = shop_api.get("/api/sites/tsubame/preview").json()
    field, (chosen, *_) = preview["fields"][2], preview["lists"]
    marked = Tree(preview["form_page"]).body.select(f"[data-mark~={field['mark']}]")
    assert [(element.tag, element.text) for element in marked] == [("td", "著者名"), ("input", "")]
    rows = Tree(preview["result_page"]).body.select(f"[data-mark~={chosen['mark']}]")
    assert [row.select_one("a").text for row in rows] == [r["title"] for r in chosen["records"]]


def test_a_relabelled_field_joins_the_fields_of_that_meaning(shop_file, site_file, api):
    site_file.write_bytes(shop_file.read_bytes())
    swapped = {"labels": {"book": "Author", "writer": "Title"}}
    assert api().patch("/api/sites/harbour", json=swapped).status_code == 204
    members = {field.name: field.members for field in load_sites(site_file).fields}
    assert (members["author"]["harbour"], members["title"]["harbour"]) == ("book", "writer")


def test_a_reworded_label_stays_with_its_fields(shop_file, site_file, api):
    site_file.write_bytes(shop_file.read_bytes())
    api().patch("/api/sites/harbour", json={"labels": {"writer": "Who penned it"}})
    assert load_sites(site_file).fields == load_sites(shop_file).fields


def test_corrections_show_in_the_next_search(shelf, api):
    site, client = shelf(), api()
    client.get("/api/search?q=moss")
    client.patch("/api/sites/shelf", json={"labels": {"f": "Cover"}, "columns": {"author": "by"}})
    assert "by" in client.get("/api/search?q=moss").json()["records"][0]["fields"]
    client.get("/api/search?q=moss&field.Cover=Paperback").raise_for_status()
    assert "1" in [call.form().get("f") for call in site.url.calls]


@pytest.mark.parametrize(
    "correction",
    [
        {"labels": {"f": " "}},
        {"labels": {"f": "keyword"}},
        {"labels": {"none": "x"}},
        {"columns": {"author": "price"}},
        {"list": "ul > li"},
    ],
)
def test_a_wrong_correction_changes_nothing(shelf, api, site_file, correction):
    shelf()
    before = site_file.read_bytes()
    assert api().patch("/api/sites/shelf", json=correction).status_code == 400
    assert site_file.read_bytes() == before
