"""What a reply says beside its list, and what it leaves unsaid."""

import json

import pytest

import tsurube
from tsurube.demo.server import Reply

BOOKS = [{"id": n, "title": f"The garden, part {n}", "url": f"/book/{n}"} for n in range(41)]
OTHERS = [{"id": n, "title": f"The river, part {n}", "url": f"/other/{n}"} for n in range(60)]


def as_json(data, headers=None):
    return Reply(json.dumps(data), headers={"Content-Type": "application/json", **(headers or {})})


def as_xml(source):
    return Reply(f'<?xml version="1.0"?>{source}', headers={"Content-Type": "text/xml"})


def as_feed(books):
    items = (f"<item><title>{b['title']}</title><link>{b['url']}</link></item>" for b in books)
    return as_xml(
        f'<rss version="2.0"><channel><title>Books</title>{"".join(items)}</channel></rss>'
    )


def search(site, query="garden"):
    results = tsurube.search(f"{site}/api?q={query}", delay=0)
    return len(list(results)), results.sites[0].complete


def ten(call, name, first=1, step=10, books=BOOKS):
    start = (int(call.form().get(name, first)) - first) * step
    return books[start : start + 10]


@pytest.mark.parametrize(
    ("beside", "says"),
    [
        ({"status": "OVER_QUOTA", "error_message": "Come back tomorrow."}, "Come back tomorrow"),
        ({"errors": [{"message": "Upstream timed out"}]}, "Upstream timed out"),
        ({"error": {"code": 7, "message": "API key not found"}}, "API key not found"),
        ({"error": "No more credits"}, "No more credits"),
        ({"ok": False}, "ok: False"),
        ({"meta": {"code": 503}}, "code: 503"),
        ({"status": "too_many"}, "too_many"),
    ],
)
def test_error_with_status_200_is_not_no_results(serve, beside, says):
    with pytest.raises(tsurube.SiteError, match=says):
        search(serve({"/api": as_json({"results": [], **beside})}))


@pytest.mark.parametrize(
    "beside",
    [
        {"status": "ZERO_RESULTS"},
        {"error": None, "errors": [], "error_code": 0, "success": True},
        {"error": "none", "errmsg": "ok", "status": 200},
        {"success": False, "message": "No results found"},
        {"params": {"q": "garden", "status": "failed"}},
    ],
)
def test_reply_that_only_found_nothing_has_no_results(serve, beside):
    assert search(serve({"/api": as_json({"results": [], **beside})})) == (0, True)


@pytest.mark.parametrize("beside", [0, 3])
def test_error_on_a_later_page_is_not_the_end(serve, cli, beside):
    def api(call):
        if "page" in call.form():
            return as_json(
                {"results": BOOKS[10:][:beside], "next_page": None, "error": "Slow down"}
            )
        return as_json({"results": BOOKS[:10], "next_page": 2})

    ran = cli("search", f"{serve({'/api': api})}/api?q=garden", "--all", "--delay", 0)
    assert (ran.status, len(ran.rows)) == (3, 10 + beside)
    assert "Slow down" in ran.err


@pytest.mark.parametrize(
    ("headers", "complete"),
    [
        ({"X-Total-Count": "41"}, False),
        ({"X-Shop-Total": "41"}, False),
        ({"X-Shop-TotalPages": "6"}, False),
        ({"Content-Range": "items 0-6/41"}, False),
        ({"X-Pagination": '{"TotalCount": 41}'}, False),
        ({"X-Total-Count": "7"}, True),
        ({"X-Total-Time": "41", "X-RateLimit-Total": "500"}, True),
    ],
)
def test_total_in_a_header_counts(serve, headers, complete):
    assert search(serve({"/api": as_json(BOOKS[:7], headers)})) == (7, complete)


WAYS = [("page", 1, 10), ("page", 0, 10), ("paged", 1, 10), ("from", 0, 1), ("start", 1, 1)]


@pytest.mark.parametrize("way", WAYS)
def test_usual_parameters_are_tried_on_a_feed_as_long_as_a_page(serve, way):
    assert search(serve({"/api": lambda call: as_feed(ten(call, *way))})) == (41, True)


@pytest.mark.parametrize("way", [("page", 1, 10), ("from", 0, 1), ("startRecord", 1, 1)])
def test_usual_parameters_are_tried_for_a_stated_total(serve, way):
    site = serve({"/api": lambda call: as_json(ten(call, *way), {"X-Total": "41"})})
    assert search(site) == (41, True)


@pytest.mark.parametrize("count", [10, 20])
def test_missing_page_that_nothing_promised_is_the_end(serve, count):
    def api(call):
        books = ten(call, "paged", books=BOOKS[:count])
        return as_feed(books) if books else Reply("", 404)

    assert search(serve({"/api": api})) == (count, True)


@pytest.mark.parametrize(("others", "complete"), [(10, False), (60, True)])
def test_full_page_with_no_way_on_is_whole_only_if_another_is_longer(serve, others, complete):
    def api(call):
        return as_json(BOOKS[:10] if call.form().get("q") == "garden" else OTHERS[:others])

    assert search(serve({"/api": api})) == (10, complete)


def test_list_of_an_odd_length_costs_no_more_requests(serve):
    site = serve({"/api": as_json(BOOKS[:13])})
    assert search(site) == (13, True)
    assert site.paths == ["/api"]


def test_feed_with_no_query_is_whole_as_it_stands(serve, cli):
    site = serve({"/feed": as_feed(BOOKS[:10])})
    ran = cli("records", f"{site}/feed", "--all", "--delay", 0)
    assert (ran.status, len(ran.rows), site.paths) == (0, 10, ["/feed"])


def test_parameters_that_a_reply_spells_out_are_sent_back(serve):
    def api(call):
        at = int(call.form().get("hitoffset", 0))
        more = {"continue": {"hitoffset": at + 10, "continue": "-||"}} if at < 40 else {}
        return as_json({"query": {"search": BOOKS[at : at + 10]}, **more})

    assert search(serve({"/api": api})) == (41, True)


def test_xml_that_counts_nothing_has_no_results(serve):
    site = serve({"/api": as_xml("<response><total>0</total><books></books></response>")})
    assert search(site) == (0, True)


@pytest.mark.parametrize(("query", "complete"), [("gardn", False), ("part", True)])
def test_records_for_a_corrected_query_come_with_a_warning(serve, query, complete):
    site = serve({"/api": as_json({"corrected_query": "garden", "results": BOOKS[:3]})})
    assert search(site, query) == (3, complete)
