import threading
import time
from io import BytesIO

import openpyxl
import pytest

from tsurube.demo.server import Reply

MOSS = {"site": "shelf", "query": "moss"}


def collected(client, wanted=MOSS):
    path = f"/api/collections/{client.post('/api/collections', json=wanted).json()['id']}"
    while (collection := client.get(path).json())["state"] == "running":
        time.sleep(0.02)
    return path, collection


def column(response, name):
    head, *rows = openpyxl.load_workbook(BytesIO(response.content)).active.values
    return [row[head.index(name)] for row in rows]


def test_a_collection_has_every_record_and_outlives_the_server(shelf, api):
    shelf()
    path, collection = collected(api())
    assert (collection["state"], collection["count"], collection["since"]) == ("complete", 9, None)
    later = api()
    assert later.get("/api/collections").json() == {"collections": [collection]}
    assert column(later.get(f"{path}/xlsx"), "price")[:2] == [7.5, 4.5]
    assert later.delete(path).status_code == 204
    assert later.get(f"{path}/xlsx").status_code == 404


def test_many_collections_run_at_once(shelf, api):
    shelf()
    client, wanted = api(), [MOSS | {"query": f"moss{letter}"} for letter in "abcdefgh"]
    for one in wanted:
        client.post("/api/collections", json=one)
    while "running" in (listed := client.get("/api/collections")).text:
        time.sleep(0.02)
    assert [one["state"] for one in listed.json()["collections"]] == ["complete"] * 8


def test_collecting_again_tells_what_has_changed(shelf, api):
    site, client = shelf(), api()
    collected(client)
    assert collected(client)[1]["changes"] == {}
    site.suffix = " revised"
    path, collection = collected(client)
    assert collection["changes"] == {"changed": 9}
    assert client.get(f"{path}/changes").json()["records"][0]["before"] == {
        "title": "moss volume 1"
    }


def test_a_run_that_is_stopped_or_fails_leaves_the_complete_one(shelf, api):
    site, client, release = shelf(), api(), threading.Event()
    path, _ = collected(client)
    site.before = lambda asked: asked.get("page") == "2" and release.wait(30) and None
    client.post("/api/collections", json=MOSS)
    while client.get(path).json()["count"] < 3:
        time.sleep(0.02)
    assert client.post(f"{path}/stop").json()["state"] == "stopped"
    release.set()
    assert len(column(client.get(f"{path}/xlsx"), "title")) == 3
    site.before = lambda asked: Reply("<h1>Server error</h1>", 500)
    assert collected(client)[1]["state"] in ("failed", "incomplete")
    assert len(column(client.get(f"{path}/xlsx?whole=true"), "title")) == 9


@pytest.mark.parametrize(
    ("wanted", "status"),
    [({"site": "other"}, 404), (MOSS | {"fields": [["colour", "red"]]}, 400), ({}, 400)],
)
def test_a_wrong_collection_is_refused_before_any_request(shelf, api, wanted, status):
    site = shelf()
    assert api().post("/api/collections", json=wanted).status_code == status
    assert site.url.calls == []
