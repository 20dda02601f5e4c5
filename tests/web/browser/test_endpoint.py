"""`add` learns the request behind a scripted search, and later searches send only that."""

import json
import secrets
from urllib.parse import parse_qsl, unquote

import pytest

import tsurube
from tsurube.demo.server import Reply, serving

KINDS = ["Amber", "Broken", "Crimson", "Distant", "Hollow"]
THINGS = ["Garden", "Lantern", "Harbor", "Orchard", "Café", "Atlas", "River"]
BOOKS = [
    {"id": 7 * n, "name": f"{KINDS[n % 5]} {THINGS[n % 7]}", "cents": 995 + 4321 * n}
    | {"by": {"last": ["Okafor", "Marsh", "Vance"][n % 3]}, "shelf": "AB"[n % 2]}
    for n in range(35)
]
ROW = """const row = (b) => `<li><a href="/book/${b.id}">${b.name}</a>
  <i class="author">${b.by.last}</i> <span class="price">$${(b.cents / 100).toFixed(2)}</span>`;
const show = (books) => (out.innerHTML = books.map(row).join("") || "<p>No results found.</p>");"""
FORM = """<form id="f"><input id="q" aria-label="Search"><label>Shelf <select id="shelf">
<option value="">Any<option>A<option>B</select></label><button>Search</button></form>
<ul id="out"></ul><button id="more" hidden>Next</button>"""
ASKING = """const ask = async (after) => {
  const body = JSON.stringify({ find: { words: q.value, shelf: shelf.value || undefined }, after });
  const headers = { "X-Token": document.querySelector("meta[name=csrf]").content };
  const reply = await (await fetch(API, { method: "POST", headers, body })).json();
  show(reply[LIST]); more.hidden = !reply.next; more.onclick = () => ask(reply.next);
};
f.onsubmit = (event) => (event.preventDefault(), ask());"""


def matching(words):
    return [b for b in BOOKS if words.lower() in f"{b['name']}\n{b['by']['last']}".lower()]


def as_json(data, status=200):
    return Reply(json.dumps(data), status, {"Content-Type": "application/json"})


class Shop:
    """A site with a token and a cursor, whose parts a test can move."""

    def __init__(self):
        self.api, self.list, self.words, self.tokens = "/api", "books", "words", set()
        self.shelf = "shelf"

    def __call__(self, call):
        if call.path == "/":
            self.tokens.add(token := secrets.token_hex(8))
            names = f"const API = '{self.api}', LIST = '{self.list}';"
            script = ASKING.replace("words:", f"{self.words}:")
            return (
                f'<meta name="csrf" content="{token}">{FORM}<script>{names}{ROW}{script}</script>'
            )
        if call.path != self.api:
            return Reply("", 404)
        if call.headers["X-Token"] not in self.tokens:
            return Reply("", 403)
        sent = json.loads(call.body)
        found = matching(sent["find"].get(self.words, ""))
        found = [book for book in found if sent["find"].get(self.shelf) in (None, book["shelf"])]
        start = len(sent.get("after", ""))
        following = "x" * (start + 3) if start + 3 < len(found) else None
        return as_json({self.list: found[start : start + 3], "next": following})


def titles(path, query, fields=(), **options):
    results = tsurube.search(path, query, fields, **{"delay": 0, "browser": False, **options})
    found = [record.title for record in results]
    assert results.sites[0].complete, results.sites[0].message
    return found


def added(path, url):
    (outcome,) = tsurube.add(path, url, probe="amber", delay=0)
    return outcome


@pytest.fixture(scope="module")
def learned(chromium, tmp_path_factory):
    shop, calls = Shop(), []
    with serving(lambda call: calls.append(call) or shop(call)) as url:
        path = tmp_path_factory.mktemp("endpoint") / "sites.json"
        assert added(path, url).message is None
        yield shop, calls, path.read_text()


@pytest.fixture
def saved(learned, tmp_path):
    """The site as it was learned, the calls that it has had since, and its site file."""
    shop, calls, text = learned
    shop.__init__()
    calls.clear()
    (tmp_path / "sites.json").write_text(text)
    return shop, calls, tmp_path / "sites.json"


@pytest.mark.parametrize("query", ["okafor", "Hollow Café", 'a"b\\&{{page}}', "zeppelin"])
def test_a_search_sends_only_the_pages_own_requests(saved, query):
    _, calls, path = saved
    assert titles(path, query) == [book["name"] for book in matching(query)]
    assert {call.path for call in calls} <= {"/robots.txt", "/", "/api"}


def test_the_records_are_those_of_the_browser(saved):
    plain, browsed = (
        [(r.url, r.fields, r.typed) for r in tsurube.search(saved[2], "vance", delay=0, browser=b)]
        for b in (False, True)
    )
    assert plain == browsed
    assert plain[0][1] == {"title": "Crimson Harbor", "author": "Vance", "price": "$96.37"}


def test_a_field_goes_where_the_page_puts_it(saved):
    expected = [book["name"] for book in matching("marsh") if book["shelf"] == "B"]
    assert titles(saved[2], "marsh", {"Shelf": "B"}) == expected


def test_a_field_that_the_server_starts_to_ignore_is_noticed(saved):
    shop, _, path = saved
    shop.shelf = "section"
    with pytest.raises(tsurube.ChangedError, match='now ignores "Shelf"'):
        titles(path, "marsh", {"Shelf": "B"})


def test_a_field_that_every_record_meets_is_no_change(saved):
    assert titles(saved[2], "Amber Garden", {"Shelf": "A"}) == ["Amber Garden"]


SIZED = f"""<form id="f"><input id="q" aria-label="Search"><label>Results per page
<select id="size"><option>3<option>10<option>20<option>50</select></label><button>Search</button>
</form><ul id="out"></ul><button id="more" hidden>Next</button><script>{ROW}
const ask = async (from) => {{
  const sent = new URLSearchParams({{ q: q.value, offset: from, limit: size.value }});
  const books = await (await fetch("/api?" + sent)).json();
  show(books); more.hidden = books.length < size.value;
  more.onclick = () => ask(from + books.length);
}};
f.onsubmit = (event) => (event.preventDefault(), ask(0));</script>"""


def test_the_largest_pages_that_were_seen_to_turn_are_asked_for(chromium, serve, tmp_path):
    most = 50

    def api(call):
        sent = call.form()
        return as_json(matching(sent["q"])[int(sent["offset"]) :][: min(int(sent["limit"]), most)])

    def limits(**options):
        site.calls.clear()
        found = [r.title for r in tsurube.search(path, "r", delay=0, browser=False, **options)]
        assert found == [book["name"] for book in matching("r")][: options.get("limit")]
        return [int(call.form()["limit"]) for call in site.calls if call.path == "/api"]

    site = serve({"/": SIZED, "/api": api})
    added(path := tmp_path / "sites.json", site)
    assert limits() == [20, 20]
    assert limits(limit=2) == [3]
    most = 3
    assert limits()[:3] == [20, 3, 3]


def test_no_token_is_saved_and_a_dry_run_sends_nothing(saved, cli):
    _, calls, path = saved
    assert (
        json.loads(path.read_text())["sites"][0]["endpoint"]["request"]["headers"]["X-Token"]
        == "{{token1}}"
    )
    (row,) = cli("search", path, "tea", "--dry-run").rows
    assert (json.loads(row["body"]), calls) == ({"find": {"words": "tea"}}, [])


def test_a_renamed_column_keeps_its_values(saved):
    path = saved[2]
    path.write_text(path.read_text().replace('"name": "author"', '"name": "writer"'))
    assert (
        next(iter(tsurube.search(path, "vance", delay=0, browser=False))).fields["writer"]
        == "Vance"
    )


def test_an_edit_that_would_change_data_is_not_sent(saved):
    _, calls, path = saved
    path.write_text(path.read_text().replace("/api", "/api/delete"))
    with pytest.raises(tsurube.BlockedError):
        titles(path, "vance")
    assert "/api/delete" not in [call.path for call in calls]


@pytest.mark.parametrize("change", [{"api": "/v2"}, {"list": "hits"}, {"words": "text"}])
def test_a_change_is_noticed(saved, change):
    shop, _, path = saved
    vars(shop).update(change)
    with pytest.raises(tsurube.ChangedError, match="check --repair"):
        titles(path, "vance")
    assert tsurube.check(path, delay=0, browser=False)[0].status == "changed"


def test_a_browser_stands_in_until_a_repair(saved):
    shop, _, path = saved
    shop.api, expected = "/v2", [book["name"] for book in matching("garden")]
    assert titles(path, "garden", browser=None) == expected
    assert tsurube.check(path, repair=True, delay=0)[0].status == "ok"
    assert titles(path, "garden") == expected


def filtering(serve, test):
    script = f"""{ROW} fetch("/all.json").then((reply) => reply.json()).then((books) => {{
      q.oninput = () => show(books.filter((b) => {{
        const words = q.value.toLowerCase(); {test} }})); }});"""
    page = f'<input id="q" type="search"><ul id="out"></ul><script>{script}</script>'
    return serve({"/": page, "/all.json": as_json(BOOKS)})


def test_a_page_that_has_all_its_data_is_searched_by_one_fetch(chromium, serve, tmp_path):
    site = filtering(
        serve, "return words.split(' ').every((w) => b.name.toLowerCase().includes(w))"
    )
    added(path := tmp_path / "sites.json", site)
    site.calls.clear()
    assert titles(path, "tern brok") == ["Broken Lantern"]
    assert site.paths == ["/all.json"]
    assert titles(path, "okafor") == []


def test_a_page_that_matches_loosely_keeps_the_browser(chromium, serve, tmp_path):
    site = filtering(serve, "return b.name.toLowerCase().includes(words.replace(/s$/, ''))")
    outcome = added(tmp_path / "sites.json", site)
    assert outcome.saved.endpoint is None
    assert "will use a browser" in outcome.message


def test_a_reply_of_html_is_read_by_the_sites_rule(chromium, serve, tmp_path):
    def rows(call):
        words = dict(parse_qsl(call.query)).get("q", "")
        row = '<tr><td><a href="/book/{id}">{name}</a><td>{by[last]}'
        return as_json({"html": "".join(row.format(**book) for book in matching(words))})

    page = """<input id="q" type="search">
    <table><thead><tr><th>Title<th>Author<tbody id="out"></table>
    <script>q.oninput = async () => {
      const reply = await fetch("/rows?q=" + encodeURIComponent(q.value));
      out.innerHTML = (await reply.json()).html || "<tr><td colspan=2>No results found.";
    };</script>"""
    added(path := tmp_path / "sites.json", serve({"/": page, "/rows": rows}))
    assert titles(path, "crimson") == [book["name"] for book in matching("crimson")]


def test_results_are_told_from_suggestions_and_pages_may_be_in_the_path(chromium, serve, tmp_path):
    script = """q.oninput = () => fetch("/suggest?q=" + q.value);
    const ask = async (page) => {
      const books = await (await fetch(`/s/${encodeURIComponent(q.value)}/${page}`)).json();
      show(books); more.hidden = books.length < 3; more.onclick = () => ask(page + 1);
    };
    f.onsubmit = (event) => (event.preventDefault(), ask(1));"""

    def site(call):
        if call.path.startswith("/s/"):
            *_, words, page = call.path.split("/")
            return as_json(matching(unquote(words))[3 * int(page) - 3 :][:3])
        if call.path == "/suggest":
            return as_json([{"name": book["name"]} for book in matching(call.form()["q"])])
        return f"{FORM}<script>{ROW}{script}</script>" if call.path == "/" else Reply("", 404)

    assert added(path := tmp_path / "sites.json", serve(site)).message is None
    assert titles(path, "okafor") == [book["name"] for book in matching("okafor")]
