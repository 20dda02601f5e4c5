import json
from decimal import Decimal
from html import escape

import pytest

import tsurube
from tsurube import Money
from tsurube.demo.server import Reply

WOODS = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Yew"]
BOOKS = [
    {"id": n, "title": f"{wood} garden", "url": f"/book/{n}", "author": {"name": f"A. {wood}"}}
    | {"price": 9.125 + n, "currency": "EUR", "tags": ["trees", wood], "pages": 1000 + n}
    for n, wood in enumerate(WOODS)
]
TITLES = [book["title"] for book in BOOKS]
FACETS = [{"name": f"Subject {n}", "count": n} for n in range(30)]
MENU = [{"title": f"Department {n}", "url": f"/d/{n}"} for n in range(20)]


def parse(data, url="https://a.example/api"):
    return tsurube.parse(data if isinstance(data, str) else json.dumps(data).encode(), url)


def as_json(data, **headers):
    return Reply(json.dumps(data), headers={"Content-Type": "application/json", **headers})


@pytest.mark.parametrize(
    "reply",
    [
        BOOKS,
        {"facets": FACETS, "menu": MENU, "results": BOOKS},
        {"a": FACETS, "b": BOOKS},
        {"hits": {"total": {"value": 11}, "hits": [{"_id": "x", "_source": b} for b in BOOKS]}},
        {"data": {"search": {"edges": [{"node": book} for book in BOOKS]}}},
        {"results": [{"hits": BOOKS, "nbHits": 11}, {"hits": [], "facets": {}}]},
        {f"Book:{book['id']}": book for book in BOOKS},
        "\n".join(map(json.dumps, BOOKS)),
        f")]}}'\n{json.dumps(BOOKS)}",
        f"callback({json.dumps(BOOKS)});",
    ],
    ids=range(10),
)
def test_the_results_are_picked_from_a_reply(reply):
    records = parse(reply).records
    assert [record.title for record in records] == TITLES
    assert records[1].url == "https://a.example/book/1"


def test_values_are_flattened_and_keep_their_types():
    record = parse(BOOKS).records[0]
    assert (record.fields["author.name"], record.fields["tags"]) == ("A. Alder", "trees, Alder")
    assert record.name_of("author") == "author.name"
    assert record.typed == {"id": 0, "price": Money(Decimal("9.125"), "EUR"), "pages": 1000}


def test_rows_take_the_names_beside_them():
    reply = {"columns": ["year", "title"], "rows": [[1900, "Kokoro <b>I</b>"], [1906, "Botchan"]]}
    assert parse(reply).records[0].fields == {"title": "Kokoro I", "year": "1900"}


@pytest.mark.parametrize("reply", [{"results": [], "facets": FACETS}, {"error": "no"}, []])
def test_facets_and_errors_are_no_records(reply):
    assert parse(reply).records == []


def test_a_link_that_changes_data_is_no_records_url():
    books = [{"title": title, "url": f"/books/delete?id={n}"} for n, title in enumerate(TITLES)]
    assert {record.url for record in parse(books).records} == {None}


def test_json_that_is_cut_short_is_refused():
    with pytest.raises(tsurube.InputError, match="JSON that is cut short"):
        tsurube.parse(json.dumps(BOOKS).encode()[:-40])


STATE = json.dumps({"props": {"menu": MENU, "search": {"total": 11, "items": BOOKS}}})
ELEMENTS = [{"@type": "ListItem", "item": {"name": b["title"], "url": b["url"]}} for b in BOOKS]
NUXT = [{"results": 1}, list(range(2, 35, 3))]
for book in BOOKS:
    NUXT += [{"title": len(NUXT) + 1, "url": len(NUXT) + 2}, book["title"], book["url"]]


@pytest.mark.parametrize(
    "markup",
    [
        f'<script id="__NEXT_DATA__" type="application/json">{STATE}</script>',
        f"<script>var a = {{b: 1}}; window.__STATE__ = {STATE};</script>",
        f"<script>start(JSON.parse({json.dumps(STATE)}))</script>",
        f"<script>products = [{''.join(json.dumps(b) + ',' for b in BOOKS)}];</script>",
        f'<div data-page="{escape(STATE)}"></div>',
        f"<script>self.__next_f.push([1,{json.dumps('5:' + STATE[:99])}])</script>"
        f"<script>self.__next_f.push([1,{json.dumps(STATE[99:])}])</script>",
        f'<script id="__NUXT_DATA__" type="application/json">{json.dumps(NUXT)}</script>',
        f'<script type="application/ld+json">{json.dumps({"itemListElement": ELEMENTS})}</script>',
        f"<h1>Book List</h1><pre>HTTP 200 OK\nAllow: GET\n\n{escape(json.dumps(BOOKS))}</pre>",
    ],
    ids=range(9),
)
def test_records_inside_a_page(markup):
    assert [record.title for record in parse(f"<div id=app></div>{markup}").records] == TITLES


def test_a_pages_menus_in_its_state_are_no_records():
    state = json.dumps({"navigation": MENU, "regions": MENU, "facets": FACETS})
    assert parse(f"<div id=app></div><script>state = {state}</script>").records == []


def some(call, name, first=0, step=4):
    start = (int(call.form().get(name, first)) - first) * step
    return start, BOOKS[start : start + 4]


def by_link(call):
    start, books = some(call, "at", step=1)
    return as_json({"results": books, "next": f"?q=garden&at={start + 4}" if start < 8 else None})


def by_header(call):
    start, books = some(call, "at", step=1)
    return as_json(
        books, Link=f'<?q=garden&at={start + 4}>; rel="{"next" if start < 8 else "first"}"'
    )


def by_offset(call):
    start, books = some(call, "skip", step=1)
    return as_json({"products": books, "total": 11, "skip": start, "limit": 4})


def by_number(call):
    start, books = some(call, "page", first=1)
    return as_json({"data": books, "meta": {"current_page": start // 4 + 1, "last_page": 3}})


def by_number_from_0(call):
    start, books = some(call, "page")
    return as_json({"hits": books, "page": start // 4, "nbPages": 3})


def by_cursor(call):
    start = len(call.form().get("pageToken", ""))
    more = {"nextPageToken": "x" * (start + 4)} if start < 8 else {}
    return as_json({"items": BOOKS[start : start + 4], **more})


def in_state(call):
    start, books = some(call, "page", first=1)
    state = {"search": {"results": books, "page": start // 4 + 1, "totalPages": 3}}
    return f"<div id=app></div><script type=application/json>{json.dumps(state)}</script>"


@pytest.mark.parametrize(
    "site", [by_link, by_header, by_offset, by_number, by_number_from_0, by_cursor, in_state]
)
def test_a_search_follows_every_kind_of_paging(serve, site):
    results = tsurube.search(f"{serve({'/api': site})}/api?q=garden", delay=0)
    assert [record.title for record in results] == TITLES
    assert results.sites[0].complete


def test_a_total_that_cannot_be_reached_is_not_complete(serve):
    site = serve({"/api": as_json({"total": 99, "results": BOOKS})})
    results = tsurube.search(f"{site}/api?q=garden", delay=0)
    assert len(list(results)) == 11
    assert not results.sites[0].complete


def test_an_endpoints_address_takes_other_queries_and_can_be_saved(serve, tmp_path):
    def api(call):
        return as_json({"results": [b for b in BOOKS if call.form()["q"] in b["title"].lower()]})

    url = f"{serve({'/api': api})}/api?lang=en&q=garden"
    assert [record.title for record in tsurube.search(url, "oak", delay=0)] == ["Oak garden"]
    tsurube.add(tmp_path / "sites.json", url, probe="garden", delay=0)
    assert [r.title for r in tsurube.search(tmp_path / "sites.json", "elm", delay=0)] == [TITLES[3]]
    nothing = tsurube.search(tmp_path / "sites.json", "teak", delay=0)
    assert (list(nothing), nothing.sites[0].status) == ([], "empty")


def test_a_user_may_name_the_list_and_a_column(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"results": BOOKS, "menu": MENU}))
    assert next(tsurube.read_records(path, records="menu")).title == "Department 0"
    assert next(tsurube.read_records(path, columns={"wood": "tags.1"})).fields["wood"] == "Alder"


LD = {"@type": "Book", "name": "Alder garden", "isbn": "9780000000002"}
LD |= {"offers": {"price": "12.50", "priceCurrency": "USD"}}


@pytest.mark.parametrize(
    "item",
    [
        f'<h1>Alder garden</h1><script type="application/ld+json">{json.dumps(LD)}</script>',
        '<p itemscope itemtype="//schema.org/Book"><meta itemprop=isbn content=9780000000002>',
        as_json({"data": LD}),
    ],
)
def test_details_come_from_an_items_data(serve, item):
    listed = [{"title": book["title"], "url": book["url"]} for book in BOOKS]
    site = serve({"/api": as_json({"results": listed}), "/book/0": item})
    (record,) = tsurube.search(f"{site}/api?q=garden", details=True, limit=1, delay=0)
    assert record.fields["isbn"] == "9780000000002"


def test_a_har_file_gives_the_results_of_the_search_that_was_made(tmp_path):
    def entry(path, body):
        kind = "text/html" if isinstance(body, str) else "application/json"
        content = {"mimeType": kind, "text": body if isinstance(body, str) else json.dumps(body)}
        response = {"status": 200, "content": content}
        return {"request": {"url": f"https://a.example{path}"}, "response": response}

    entries = [
        entry("/", "<form><input name=q></form>"),
        entry("/menu", MENU),
        entry("/api?q=g", {"results": BOOKS[::-1]}),
        entry("/api?q=garden", {"results": BOOKS[:6]}),
        entry("/api?q=garden&page=2", {"results": BOOKS[6:]}),
    ]
    (path := tmp_path / "visit.har").write_text(json.dumps({"log": {"entries": entries}}))
    assert [record.title for record in tsurube.read_records(path)] == TITLES
    assert [row["source"] for row in tsurube.read_forms(path)] == ["https://a.example/"]


def test_a_form_whose_results_are_in_the_pages_state(serve):
    def find(call):
        words = call.form()["q"]
        books = [book for book in BOOKS if words in book["title"].lower()]
        state = json.dumps({"menu": MENU, "query": words, "total": len(books), "results": books})
        return f"{form}<div id=app></div><script type=application/json>{state}</script>"

    form = '<form action="/find"><input type="search" name="q"><button>Search</button></form>'
    site = serve({"/": form, "/find": find})
    for words, titles in (("garden", TITLES), ("oak", ["Oak garden"]), ("teak", [])):
        results = tsurube.search(site, words, delay=0)
        assert [record.title for record in results] == titles
        assert results.sites[0].complete


def titles_in(reply):
    return [record.title for record in tsurube.parse(json.dumps(reply)).records]


LINES = [{"name": f"Green tea {n}", "price": n} for n in range(4)]


def test_a_list_inside_one_of_a_few_results_is_not_the_results():
    shops = [{"name": name, "id": name, "products": LINES} for name in ("Old Mill", "Leaf House")]
    assert titles_in({"shops": shops}) == ["Old Mill", "Leaf House"]


def test_the_parts_of_one_thing_are_no_results_unless_they_are_counted():
    order = {"id": 7, "name": "Spring order", "status": "sent", "paid": True, "lines": LINES}
    assert titles_in(order) == []
    assert len(titles_in(order | {"total_count": 40})) == 4


def test_a_reply_may_say_much_of_itself_beside_its_results():
    about = {"id": "r1", "query": "tea", "took": 3, "status": "ok", "version": 2}
    assert len(titles_in(about | {"results": LINES})) == 4


@pytest.mark.parametrize(("key", "more"), [("book_count", True), ("shelf_count", False)])
def test_number_that_is_named_after_the_list_is_its_total(key, more):
    assert bool(parse({key: 80, "books": BOOKS}).next_page) == more
