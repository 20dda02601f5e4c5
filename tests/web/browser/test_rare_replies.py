"""A learned request meets a reply of a kind that `add` never saw."""

import json

import pytest

import tsurube
from tests.web.browser.test_endpoint import BOOKS, FORM, ROW, added, as_json, matching
from tsurube.demo.server import serving

SCRIPT = """const ask = async (page) => {
  const sent = new URLSearchParams({ q: q.value, page });
  const reply = await (await fetch("/api?" + sent)).json();
  show(reply.fallback ? [] : reply.books.filter((b) => b.active !== false));
  more.hidden = page >= reply.pages; more.onclick = () => ask(page + 1);
};
f.onsubmit = (event) => (event.preventDefault(), ask(1));"""
ODD = {"id": 1, "name": "Odd Volume", "cents": 500, "by": {"last": "Lee"}}
RARE = {
    "alone": {"books": ODD | {"name": "Alone"}, "pages": 1},
    "busy": {"books": [], "pages": 0, "error": "Rate limit exceeded"},
    "broad": {"books": [], "pages": 0, "status": "narrow it"},
    "jump": {"books": [], "pages": 0, "redirect": "/book/1"},
    "part": {"books": [ODD | {"name": "Part"}], "pages": 1, "errors": ["One shelf is down"]},
    "odd": {"books": [ODD | {"active": False}], "pages": 1},
    "volume": {"books": [ODD | {"sale_cents": 100}], "pages": 1},
    "lee": {"books": [ODD | {"weight": 3, "sale_cents": None}], "pages": 1},
}


def site(call):
    if call.path != "/api":
        return f"{FORM}<script>{ROW}{SCRIPT}</script>"
    words, page = call.form().get("q", ""), int(call.form()["page"])
    if words in RARE:
        return as_json(RARE[words])
    if words == "okafor" and page > 2:
        return as_json({"books": [], "ok": False, "error": "Slow down"})
    if found := matching(words):
        return as_json({"books": found[3 * page - 3 :][:3], "pages": -(-len(found) // 3)})
    return as_json({"books": BOOKS[len(words) :][:3], "pages": 0, "fallback": True})


@pytest.fixture(scope="module")
def path(chromium, tmp_path_factory):
    with serving(site) as url:
        path = tmp_path_factory.mktemp("rare") / "sites.json"
        assert added(path, url).saved.endpoint
        yield path


@pytest.mark.parametrize(
    ("query", "status", "count", "says"),
    [
        ("alone", 0, 1, ""),
        ("lee", 0, 1, ""),
        ("zeppelin", 0, 0, ""),
        ("busy", 1, 0, "Rate limit exceeded"),
        ("broad", 1, 0, "narrow it"),
        ("jump", 1, 0, "redirect"),
        ("okafor", 3, 6, "Slow down"),
        ("part", 3, 1, "One shelf is down"),
        ("odd", 3, 1, "active=false"),
        ("volume", 3, 1, "sale_cents"),
    ],
)
def test_rare_reply_is_read_rightly_or_not_passed_for_an_answer(
    path, cli, query, status, count, says
):
    ran = cli("search", path, query, "--all", "--no-browser")
    assert (ran.status, len(ran.rows)) == (status, count)
    assert says in ran.err


def test_browser_shows_what_the_page_does_with_a_rare_item(path):
    assert list(tsurube.search(path, "odd", delay=0)) == []


def test_page_that_says_no_results_for_an_error_is_not_believed(path):
    with pytest.raises(tsurube.SiteError, match="Rate limit exceeded"):
        list(tsurube.search(path, "busy", delay=0, browser=True))


def test_site_file_with_no_traits_is_not_doubted(path, tmp_path, cli):
    file = json.loads(path.read_text())
    del file["sites"][0]["endpoint"]["traits"]
    (older := tmp_path / "sites.json").write_text(json.dumps(file))
    assert cli("search", older, "volume", "--no-browser").status == 0
