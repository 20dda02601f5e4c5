import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from tsurube.client import search
from tsurube.demo.server import Reply
from tsurube.html import Tree
from tsurube.searching.many_sites import partial_answer, shared_feeds


def titles(answer):
    return [record["title"] for record in answer["records"]]


def volumes(word, *numbers):
    return [f"{word} volume {number}" for number in numbers]


def follow(client, url, **asked):
    answers = [client.get(url, params=asked).raise_for_status().json()]
    while cursor := answers[-1]["next"]:
        answers.append(client.get(url, params={"cursor": cursor}).raise_for_status().json())
    return answers


def held(site):
    """Makes a site's searches wait. Gives a semaphore that counts them, and the event to set."""
    arrived, release = threading.Semaphore(0), threading.Event()
    site.before = lambda asked: arrived.release() or (release.wait(20) and None)
    return arrived, release


def test_a_search_gives_each_sites_first_page(shelf, api):
    shelf("one"), shelf("two")
    answer = api().get("/api/search?q=moss").json()
    assert titles(answer) == volumes("moss", 1, 2, 3) * 2
    assert answer["records"][0]["typed"]["price"]["amount"] == "7.50"
    assert answer["sites"] == [
        {"site": name, "status": "ok", "count": 3, "complete": False, "stopped": True}
        for name in ("one", "two")
    ]


def test_a_sites_endpoint_asks_no_other_site(shelf, api):
    one, two = shelf("one"), shelf("図書館 2")
    answer = api().get("/api/sites/図書館 2/search?q=moss&field.Format=Hardcover").json()
    assert {record["site"] for record in answer["records"]} == {"図書館 2"}
    assert next(call for call in two.url.calls if call.path == "/search").form() == {
        "q": "moss",
        "f": "2",
    }
    assert one.url.calls == []


def test_merging_and_sorting_give_what_python_gives(shop_file, shop_api):
    asked = {"field.author": "Soseki", "merge": True, "sort": "price", "where": "year>=1908"}
    records = shop_api.get("/api/search", params=asked).json()["records"]
    own = search(
        shop_file, fields={"author": "Soseki"}, merge=True, sort="price", where="year>=1908"
    )
    assert records == msgspec.json.decode(msgspec.json.encode(list(own)))
    assert max(len(record["sources"]) for record in records) == 3


@pytest.mark.parametrize(
    "asked",
    [{}, {"limit": 1}, {"limit": 4}, {"limit": 18}, {"pages": 2}, {"limit": 4, "sort": "-price"}],
)
def test_cursors_give_every_record_once_and_fetch_every_page_once(shelf, api, asked):
    sites = shelf("one"), shelf("two")
    answers = follow(api(), "/api/search", q="moss", **asked)
    found = [title for answer in answers for title in titles(answer)]
    assert sorted(found) == sorted(volumes("moss", *range(1, 10)) * 2)
    assert all(0 < len(answer["records"]) <= asked.get("limit", 12) for answer in answers)
    assert [(site["count"], site["complete"]) for site in answers[-1]["sites"]] == [(9, True)] * 2
    assert all(site.searches == [("moss", 1), ("moss", 2), ("moss", 3)] for site in sites)


def test_a_limit_is_shared_among_the_sites_and_filled_past_a_filter(shelf, api):
    shelf("one"), shelf("two")
    answer = api().get("/api/search?q=moss&limit=4&where=author=Writer B").json()
    assert titles(answer) == volumes("moss", 1, 1, 4, 4)


@pytest.mark.parametrize("asked", [{"limit": 4}, {"limit": 4, "sort": "price"}])
def test_a_cursor_outlives_its_server(shelf, api, asked):
    shelf()
    first, second, _ = follow(api(), "/api/search", q="moss", **asked)
    again = api().get("/api/search", params={"q": "moss", "cursor": first["next"]})
    assert again.json() == second


def test_a_visit_that_was_closed_for_room_is_taken_up_again(shelf, api, monkeypatch):
    monkeypatch.setattr(shared_feeds, "MAX_OPEN", 0)
    site = shelf()
    answers = follow(api(), "/api/search", q="moss")
    assert [t for answer in answers for t in titles(answer)] == volumes("moss", *range(1, 10))
    assert site.searches.count(("moss", 1)) == 3


def test_a_cursor_is_refused_for_another_search_or_other_sites(shelf, api):
    shelf()
    client = api()
    cursor = client.get("/api/search?q=moss").json()["next"]
    assert client.get(f"/api/search?q=fern&cursor={cursor}").status_code == 400
    assert client.get(f"/api/sites/shelf/search?cursor={cursor}").status_code == 400
    shelf("two")
    assert client.get(f"/api/search?cursor={cursor}").status_code == 410


def test_a_failed_site_sinks_no_other_and_stays_failed_on_later_pages(shelf, api):
    shelf("one")
    shelf("two").before = lambda asked: Reply("<h1>Server error</h1>", 500)
    answers = follow(api(), "/api/search", q="moss")
    assert [len(answer["records"]) for answer in answers] == [3, 3, 3]
    assert [answer["sites"][1]["status"] for answer in answers] == ["error"] * 3
    assert "500" in answers[0]["sites"][1]["message"]


def test_a_later_page_that_fails_leaves_the_earlier_records(shelf, api):
    shelf().before = lambda asked: "page" in asked and Reply("<h1>Server error</h1>", 500)
    answer = api().get("/api/search?q=moss&sort=title").json()
    assert titles(answer) == volumes("moss", 1, 2, 3)
    assert (answer["sites"][0]["status"], answer["next"]) == ("error", None)


def test_when_every_site_fails_so_does_the_request_and_nothing_is_cached(shelf, api):
    site, client = shelf(), api()
    site.before = lambda asked: Reply("<h1>Server error</h1>", 500)
    response = client.get("/api/search?q=moss")
    assert (response.status_code, response.json()["sites"][0]["status"]) == (502, "error")
    site.before = None
    assert client.get("/api/search?q=moss").status_code == 200


def test_a_site_that_is_too_slow_is_a_gateway_timeout(shelf, api):
    _, release = held(shelf())
    assert api(timeout=0.2).get("/api/search?q=moss").status_code == 504
    release.set()


@pytest.mark.parametrize(
    ("asked", "choices"),
    [
        ("field.format=Scroll", ["Paperback", "Hardcover"]),
        ("q=moss&field.FORMAT=Scroll", ["Paperback", "Hardcover"]),
        ("q=moss&sort=prise", ["title", "author", "price"]),
    ],
)
def test_a_wrong_name_gets_the_choices(shelf, api, asked, choices):
    shelf()
    assert api().get(f"/api/search?{asked}").json()["choices"] == choices


def test_a_column_may_be_named_by_its_heading(shelf, api):
    shelf()
    client = api()
    client.patch("/api/sites/shelf", json={"columns": {"author": "poet"}}).raise_for_status()
    answer = client.get("/api/search?q=moss&where=Author~B").json()
    assert titles(answer) == volumes("moss", 1)


def test_a_failed_search_keeps_no_parsed_page(shelf, api):
    site, client = shelf(), api()
    site.before = lambda asked: Reply("<h1>Server error</h1>", 500)
    assert client.get("/api/search?q=moss").status_code == 502
    gc.collect()
    kept = [tree.url for tree in gc.get_objects() if type(tree) is Tree]
    assert not any("q=moss" in url for url in kept if url and url.startswith(site.url))


def test_nothing_found_is_an_answer(shelf, api):
    shelf()
    answer = api().get("/api/search?q=nothing").json()
    assert (answer["records"], answer["sites"][0]["status"], answer["next"]) == ([], "empty", None)


@pytest.mark.parametrize(
    ("url", "status", "said"),
    [
        ("/api/search?qq=a", 400, "cursor"),
        ("/api/search?field.Formt=a", 400, "format"),
        ("/api/search?field.format=Scroll", 400, "Hardcover"),
        ("/api/search?q=moss&sort=prise", 400, 'Did you mean "price"'),
        ("/api/search?q=moss&where=colour=red", 400, "author"),
        ("/api/search?where=price", 400, "operator"),
        ("/api/search?limit=0", 400, "limit"),
        ("/api/search?merge=perhaps", 400, "merge"),
        ("/api/search?q=a&q=b", 400, "twice"),
        ("/api/search?q=%82%CC", 400, "UTF-8"),
        (f"/api/search?q={'a' * 1001}", 400, "1000"),
        ("/api/search?cursor=é", 400, "no cursor"),
        ("/api/search?cursor=AAAA", 400, "no cursor"),
        ("/api/sites/shelve/search", 404, "shelf"),
        ("/api/find", 404, "--db"),
        ("/nowhere", 404, "openapi.json"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_request_is_told_the_way_out(shelf, api, url, status, said):
    shelf()
    response = api().get(url)
    assert response.status_code == status
    assert said.lower() in response.json()["error"].lower()


def test_equal_requests_in_flight_are_fetched_once(shelf, api, events):
    site, client = shelf(), api(cache_seconds=0)
    arrived, release = held(site)
    asked = client.build_request(
        "GET", "/api/search?q=moss", headers={"Accept": "text/event-stream"}
    )
    streams = [client.send(asked, stream=True) for _ in range(5)]
    assert arrived.acquire(timeout=20)
    streams.pop(0).close()  # The one that started the fetch hangs up.
    release.set()
    assert all(b"moss volume 3" in stream.read() for stream in streams)
    assert site.searches == [("moss", 1)]


@pytest.mark.parametrize(("seconds", "fetches"), [(60, 1), (0, 2)])
def test_the_cache_spares_the_site_for_a_while(shelf, api, seconds, fetches):
    site, client = shelf(), api(cache_seconds=seconds)
    client.get("/api/search?q=moss")
    client.get("/api/sites/shelf/search?q=moss&where=price>2")
    assert len(site.searches) == fetches


@pytest.mark.parametrize(("bound", "value"), [("MAX_FEEDS", 2), ("MAX_BYTES", 8000)])
def test_the_cache_drops_what_was_used_longest_ago(shelf, api, monkeypatch, bound, value):
    monkeypatch.setattr(shared_feeds, bound, value)
    site, client = shelf(), api()
    for word in ("moss", "fern", "moss", "reed", "moss", "fern"):
        client.get(f"/api/search?q={word}")
    assert [word for word, _ in site.searches] == ["moss", "fern", "reed", "fern"]


def test_a_search_ends_at_the_cap_on_pages_and_says_so(shelf, api, monkeypatch):
    monkeypatch.setattr(shared_feeds, "MAX_PAGES", 2)
    shelf()
    (status,) = follow(api(), "/api/search", q="moss")[-1]["sites"]
    assert (status["count"], status["complete"]) == (6, False)
    assert "no further" in status["message"]


def test_a_sort_that_runs_out_of_time_is_not_called_complete(shelf, api, monkeypatch):
    site, client, release = shelf(), api(), threading.Event()
    client.get("/api/search?q=moss")
    site.before = lambda asked: release.wait(20) and None
    monkeypatch.setattr(partial_answer, "PATIENCE_SECONDS", 0)
    (status,) = client.get("/api/search?q=moss&sort=price").json()["sites"]
    release.set()
    assert (status["count"], status["complete"]) == (3, False)
    assert "first 1 page" in status["message"]


@pytest.mark.parametrize("asked", [{}, {"limit": 4}])
def test_a_late_site_is_left_to_the_cursor(shelf, api, monkeypatch, asked):
    slow, _, client = shelf("slow"), shelf("quick"), api()
    client.get("/api/sites/quick/search?q=moss&pages=3")
    _, release = held(slow)
    with monkeypatch.context() as hurried:
        hurried.setattr(partial_answer, "PATIENCE_SECONDS", 0)
        first = client.get("/api/search", params={"q": "moss", **asked}).json()
    release.set()
    assert {record["site"] for record in first["records"]} == {"quick"}
    assert "in time" in first["sites"][0]["message"]
    answers = [first, *follow(client, "/api/search", cursor=first["next"])]
    found = [title for answer in answers for title in titles(answer)]
    assert sorted(found) == sorted(volumes("moss", *range(1, 10)) * 2)


def test_a_merged_list_widens_without_searching_again(shelf, api):
    site, client = shelf(), api(cache_seconds=0)
    answers = [client.get("/api/search?q=moss&merge=true&pages=1").json()]
    while wider := answers[-1].get("wider"):
        answers.append(client.get("/api/search", params={"cursor": wider}).json())
    assert [len(answer["records"]) for answer in answers] == [3, 6, 9]
    assert site.searches == [("moss", 1), ("moss", 2), ("moss", 3)]


def test_a_limit_gives_what_python_gives_whichever_site_is_quickest(shelf, api, site_file):
    shelf("slow").before = lambda asked: threading.Event().wait(0.05) and None
    shelf("quick")
    records = api().get("/api/search?q=moss&limit=7").json()["records"]
    own = list(search(site_file, "moss", limit=7))
    assert records == msgspec.json.decode(msgspec.json.encode(own))
    assert [record.site for record in own] == ["slow", "quick"] * 3 + ["slow"]


def test_a_full_queue_refuses_new_work_but_not_the_cache_or_other_sites(shelf, api):
    slow, _ = shelf("slow"), shelf("quick")
    client = api(queue=1)
    client.get("/api/sites/slow/search?q=cached")
    arrived, release = held(slow)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.get, "/api/sites/slow/search?q=moss")
        assert arrived.acquire(timeout=20)
        refused = client.get("/api/sites/slow/search?q=fern")
        cached = client.get("/api/sites/slow/search?q=cached")
        partial = client.get("/api/search?q=fern").json()
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert (cached.status_code, waiting.result().status_code) == (200, 200)
    assert [site["status"] for site in partial["sites"]] == ["error", "ok"]
    later = client.get(f"/api/search?cursor={partial['next']}").json()
    assert titles(later) == volumes("fern", 1, 2, 3, 4, 5, 6)


@pytest.mark.parametrize(("more", "first"), [("", "records"), ("&merge=true", "draft")])
def test_a_stream_gives_a_quick_sites_records_while_a_slow_one_is_out(
    shelf, api, events, more, first
):
    _, release = held(shelf("slow"))
    shelf("quick")
    stream = events(api(), f"/api/search?q=moss&pages=1{more}")
    name, records = next(stream)
    assert (name, [record["site"] for record in records]) == (first, ["quick"] * 3)
    release.set()
    rest = list(stream)
    assert [data["site"] for name, data in rest if name == "site"] == ["quick", "slow"]
    assert rest[-1][0] == "done"


def test_a_stream_that_fails_ends_with_the_reason(shelf, api, events):
    shelf()
    name, data = list(events(api(), "/api/search?field.format=Scroll"))[-1]
    assert name == "failed"
    assert "Paperback" in data["error"]


def test_the_site_file_may_appear_break_and_be_mended_while_serving(shelf, api, site_file):
    client = api()
    assert client.get("/api/search?q=moss").status_code == 409
    shelf()
    good = site_file.read_text()
    site_file.write_text(good[:50])
    assert "Correct it" in client.get("/api/search?q=moss").json()["error"]
    site_file.write_text(good.replace('"author"', '"writer"'))
    assert "writer" in client.get("/api/search?q=moss").json()["records"][0]["fields"]
