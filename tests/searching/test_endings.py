"""`complete` needs evidence. Each way of falling short stands beside a site that doesn't."""

from contextlib import suppress
from math import ceil

import pytest
from pages import FORM, answering, listing, page

import tsurube
from tsurube.demo.server import Reply
from tsurube.html import Tree
from tsurube.records import Hints, Listing
from tsurube.searching.judging.false_results import is_furniture
from tsurube.searching.later_pages.tally import Tally

NOTHING = "<p>No results were found.</p>"


def search(site, query="garden", **options):
    results = tsurube.search(site, query, delay=0, **options)
    return list(results), results.sites[0]


def site_of(*pages, links=None, form=FORM):
    """Pages in a row. `links` are the query strings of their Next links."""
    links = links or [f"q=garden&page={n}" for n in range(2, len(pages) + 1)]
    nexts = [f'<p class=pager><a rel=next href="/find?{link}">Next page</a>' for link in links]
    shown = dict(zip(["q=garden", *links], map(str.__add__, pages, [*nexts, ""]), strict=True))
    return answering(lambda call: page(shown.get(call.query, NOTHING), form))


def ten(number, word="garden", total=""):
    return f"<p>{total}</p>" + listing(range(10 * number - 10, 10 * number), word)


@pytest.mark.parametrize(
    ("pages", "count", "complete"),
    [
        ([ten(1, total="500 results"), ten(2), NOTHING], 20, False),
        ([ten(1, total="20 results"), ten(2), NOTHING], 20, True),
        ([ten(1), ten(2), NOTHING], 20, True),
        ([ten(1, total="5,000 results"), listing(range(10, 14))], 14, False),
        ([ten(1, total="15 results"), listing(range(10, 14))], 14, True),
        ([ten(1, total="About 5,000 results"), ten(2)], 20, False),
        ([ten(1, total="About 30 results"), ten(2)], 20, True),
        ([ten(n, total="120 results") for n in range(1, 12)], 110, False),
        ([ten(1, total="30 results"), ten(2), listing(range(15, 25))], 25, False),
    ],
)
def test_total_against_what_came(serve, pages, count, complete):
    _, ending = search(serve(site_of(*pages)))
    assert (ending.count, ending.complete, ending.failed) == (count, complete, not complete)


@pytest.mark.parametrize(
    ("stated", "count", "short"),
    [
        (Listing(capped=True), 20, True),
        (Listing(capped=True, cap=20), 20, True),
        (Listing(capped=True, cap=20, total=20), 20, True),
        (Listing(capped=True, cap=500), 7, False),
        (Listing(capped=True, cap=500, total=90), 7, True),
    ],
)
def test_stated_cap_counts_once_it_is_reached(stated, count, short):
    tally = Tally()
    tally.add(stated, count)
    assert bool(tally.shortfall()) == short


def register(stock, size=10, cap=None, total=False, numbered=False):
    """Every other one of its `stock` records is about gardens. It lists `cap` of them at most."""

    def find(call):
        asked = call.form()
        found = range(0, stock, 2 if asked.get("q") == "garden" else 1)[:cap]
        n = int(asked.get("page", 1))
        rows = (listing([m], "yard" if m % 2 else "garden") for m in found[(n - 1) * size :][:size])
        content = "".join(rows).replace('</ul><ul class="results">', "")
        if total:
            content = f"<p>{len(found)} results</p>{content}"
        if n * size < len(found):
            link = f'<a href="/find?q={asked["q"]}&page={{0}}">{{0}}</a> '
            numbers = "".join(map(link.format, range(1, ceil(len(found) / size) + 1))) * numbered
            following = f'<a rel=next href="/find?q={asked["q"]}&page={n + 1}">Next page</a>'
            content += f"<p>{numbers}{following}</p>"
        return page(content)

    return answering(find)


@pytest.mark.parametrize(
    ("site", "count", "complete"),
    [
        (register(300, size=100, cap=100), 100, False),
        (register(200, size=900), 100, True),
        (register(300, cap=50), 50, False),
        (register(100), 50, True),
        (register(300, size=7, cap=70), 70, False),
        (register(140, size=7), 70, True),
        (register(300, size=900, cap=73), 73, False),
        (register(146, size=900), 73, True),
        (register(300, size=900, cap=20), 20, False),
        (register(300, size=50, cap=75), 75, False),
        (register(300, size=50, cap=127), 127, False),
        (register(300, size=7, cap=84), 84, False),
        (register(120), 60, True),
        (register(300, cap=60, numbered=True), 60, False),
        (register(900, size=100, cap=200, total=True), 200, False),
        (register(400, size=100, total=True), 200, True),
        (answering(page(listing(range(50)))), 50, True),
    ],
)
@pytest.mark.parametrize("saved", [False, True])
def test_number_is_a_cap_if_a_broad_query_ends_at_it_too(
    serve, tmp_path, site, count, complete, saved
):
    where = serve(site)
    if saved:
        tsurube.add(tmp_path / "s.json", where, probe="garden", delay=0)
        where = tmp_path / "s.json"
    _, ending = search(where)
    assert (ending.count, ending.complete) == (count, complete)


@pytest.mark.parametrize(("last", "complete"), [("garden", False), ("gardener", True)])
def test_round_number_is_a_cap_if_another_query_finds_what_belongs_in_it(serve, last, complete):
    pages = {"garden": listing(range(50)), "book": listing([7, 8, 70], last)}
    site = serve(answering(lambda call: page(pages.get(call.form().get("q"), NOTHING))))
    assert search(site)[1].complete == complete


def test_broad_query_whose_pager_goes_further_is_not_read_on(serve):
    site = serve(register(120, numbered=True))
    ending = search(site)[1]
    assert (ending.count, ending.complete, site.paths.count("/find")) == (60, True, 7)


def test_short_page_is_no_cap_if_the_forms_page_lists_more(serve):
    site = serve({"/": page(listing(range(25), "yard")), "/find": page(listing(range(20)))})
    assert (search(site)[1].complete, site.paths) == (True, ["/", "/find"])


def test_count_that_is_not_round_costs_no_probe(serve):
    site = serve(register(86))
    assert (search(site)[1].count, len(site.paths)) == (43, 6)


def a_third(number):
    """A page of the whole stock, in which every third record is about gardens."""
    rows = (
        listing([n], "yard" if n % 3 else "garden")[20:-5]
        for n in range(100 * number, 100 * number + 10)
    )
    return f'<ul class="results">{"".join(rows)}</ul>'


@pytest.mark.parametrize("link", ["/find?q={}&page=2", "/find/{}/page/2"])
@pytest.mark.parametrize("forgets", [True, False])
def test_query_that_is_forgotten_where_a_third_of_the_stock_shows_it(serve, link, forgets):
    def site(call):
        word = call.form().get("q") or call.path.partition("/find/")[2].partition("/")[0]
        if call.path == "/" or word == "qzxjvkwq":
            return page(NOTHING if word else "")
        if "page" not in call.path + call.query:
            return page(f'{ten(1)}<a rel=next href="{link.format(word)}">Next page</a>')
        return page(a_third(2) if forgets or word == "garden" else ten(7, word))

    _, ending = search(serve(site))
    assert (ending.count, ending.complete) == ((10, False) if forgets else (20, True))


@pytest.mark.parametrize("forgets", [True, False])
def test_search_that_a_session_holds_or_loses(serve, forgets):
    def site(call):
        if call.method == "POST":
            shown = page(f'{ten(1)}<a rel=next href="/find?page=2">Next page</a>')
            return Reply(shown, headers={"Set-Cookie": "search=1"})
        if call.path != "/find":
            return page(form=FORM.replace("<form", "<form method=post"))
        return page(a_third(2 if "cookie" in map(str.lower, call.headers) and not forgets else 3))

    _, ending = search(serve(site))
    assert (ending.count, ending.complete) == ((10, False) if forgets else (20, True))


@pytest.mark.parametrize(("last_form", "count"), [(FORM, 20), (None, 30)])
def test_box_that_goes_blank_as_the_query_fades(serve, last_form, count):
    links = ["after=x1", "after=x2"]
    pages = {
        "q=garden": page(f'{ten(1)}<a rel=next href="?{links[0]}">Next page</a>', HOLDING),
        links[0]: page(f'{ten(2)}<a rel=next href="?{links[1]}">Next page</a>', HOLDING),
        links[1]: page(a_third(3), last_form or HOLDING),
    }
    _, ending = search(serve(answering(lambda call: pages[call.query])))
    assert (ending.count, ending.complete) == (count, count == 30)


def numbers_up_to(n):
    links = "".join(f'<a href="/find?at=k{m}x">{m}</a> ' for m in range(max(n - 3, 1), n))
    return f"{ten(n)}<p class=pager>{links}<b>{n}</b></p>"


def ranked(n):
    rows = ten(n)
    for rank in range(10 * n - 9, 10 * n + 1):
        rows = rows.replace("<li><a", f"<li>{rank}. <a", 1)
    return rows


SIGNS_OF_PLACE = {
    "current number": numbers_up_to,
    "previous link": lambda n: f'{ten(n)}<a href="/find?q=garden&page={n - 1}">Previous</a>',
    "ranks": ranked,
    "list start": lambda n: ten(n).replace("<ul", f"<ol start={10 * n - 9}").replace("ul>", "ol>"),
}


@pytest.mark.parametrize("last", [3, 9])
@pytest.mark.parametrize("shown", SIGNS_OF_PLACE.values(), ids=SIGNS_OF_PLACE)
def test_site_that_jumps_to_a_later_page_by_itself(serve, shown, last):
    _, ending = search(serve(site_of(shown(1), shown(2), shown(last))))
    assert (ending.count, ending.complete) == (30, last == 3)


HOLDING = FORM.replace('name="q"', 'name="q" value="garden"')
MIXED = listing(range(10, 15)).replace("</ul>", "") + listing(range(15, 20), "yard")[20:]


@pytest.mark.parametrize(
    ("pages", "form", "count", "complete"),
    [
        ([ten(1), ten(2), ten(3, "other")], FORM, 20, False),
        ([ten(1), ten(2, "other"), ten(3, "other")], FORM, 10, False),
        ([ten(1, "yard", "30 results"), ten(2, "other", "9,000 results")], FORM, 10, False),
        # The best matches come first, and the rest have the word only on their own pages.
        ([ten(1), MIXED, ten(3, "yard")], FORM, 30, True),
        ([ten(1, total="20 results"), ten(2, "yard", "20 results")], FORM, 20, True),
        ([ten(1), ten(2, "yard")], HOLDING, 20, True),
    ],
)
def test_query_that_is_forgotten_on_a_later_page(serve, pages, form, count, complete):
    records, ending = search(serve(site_of(*pages, form=form)))
    assert (len(records), ending.complete) == (count, complete)
    assert complete or "forgot the query" in ending.message


def test_query_is_put_back_in_a_link_that_drops_it_on_page_three(serve):
    def find(call):
        asked = call.form()
        n = int(asked.get("page", 1))
        link = f"/find?{'q=garden&' * (n == 1)}page={n + 1}"
        more = f'<a rel=next href="{link}">Next page</a>' * (n < 4)
        return page(ten(n, asked.get("q", "other")) + more)

    records, ending = search(serve(answering(find)))
    assert (sum("garden" in r.title for r in records), ending.complete) == (40, True)


def test_calendar_is_no_sign_of_a_jump(serve):
    days = "".join(
        f'<a href="/day/{n}">{n}</a> ' if n != 15 else "<b>15</b> " for n in range(12, 16)
    )
    _, ending = search(
        serve(site_of(f"<aside>{days}</aside>{ten(1)}", f"<aside>{days}</aside>{ten(2)}"))
    )
    assert (ending.count, ending.complete) == (20, True)


@pytest.mark.parametrize(
    ("key", "numbers", "complete"),
    [
        ("page", (2, 9), False),
        ("page", (5, 6), False),
        ("start", (10, 80), False),
        ("offset", (11, 21), True),
        ("page", (1, 2), True),
        ("start", (4711, 9002), True),
    ],
)
def test_pager_that_jumps(serve, key, numbers, complete):
    links = [f"q=garden&{key}={number}" for number in numbers]
    pages = [ten(1), ten(2), ten(3)]
    site = site_of(*pages, links=links)
    _, ending = search(serve(site))
    assert ending.complete == complete


@pytest.mark.parametrize(("limit", "status"), [(5, 0), (10, 0), (11, 3)])
@pytest.mark.parametrize(
    "end", ["<p>900 results</p>", '<p class=pager><button onclick="app.on()">Next page</button>']
)
def test_a_limit_that_is_met_exits_0(serve, cli, end, limit, status):
    site = serve(answering(page(ten(1) + end)))
    assert cli("search", site, "garden", "--limit", limit, "--delay", 0).status == status


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ('<ul class="errorlist"><li>{}</li></ul>' + NOTHING, "Enter a valid date."),
        ('<div class="invalid-feedback">{}</div>' + NOTHING, "Anna kelvollinen päivä."),
        ('<span id="ctl00_Validator1" style="color:Red">{}</span>', "Date is invalid"),
        ("<font color=red>{}</font>", "日付が正しくありません"),
        ('<p role="alert">{}</p>' + listing([1, 2, 3], "any"), "Ungültiges Datum"),
        ('<p class="error">{}</p>' + NOTHING, "Please select a court."),
        ("<p>{}</p>", "Your query is too short."),
        ("<p>{}</p>", "The start date must be before the end date."),
    ],
)
def test_complaint_is_passed_on_and_is_not_no_results(serve, markup, said):
    form = FORM.replace("<button", '<label>Filed <input name="d"></label><button')
    site = {"/": page(form=form), "/find": page(markup.format(said), form)}
    with pytest.raises(tsurube.QueryError, match=said):
        search(serve(site), fields={"Filed": "soon"})


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        ("", '<p class="error">No results were found.</p>', 0),
        ("", f"{NOTHING}<p>Words must be spelled correctly.</p>", 0),
        ("", f'{NOTHING}<span class="error" style="display:none">Date is invalid</span>', 0),
        ("", "<p>該当する資料はありません。別のキーワードを入力してください。</p>", 0),
        ("", listing([1, 2]) + "<p class=warning>A deposit is required.</p>", 2),
        ("", f"{NOTHING}<form><input name=mail><p class=error>Enter a valid address.</form>", 0),
        ("<p class=warning>A name is required.</p>", NOTHING, 0),
        ("", listing([1, 2]).replace("</li>", "<i class=invalid>Pass is invalid</i></li>"), 2),
    ],
)
def test_what_only_looks_like_a_complaint(serve, before, after, count):
    records, ending = search(serve({"/": page(before), "/find": page(before + after)}))
    assert (len(records), ending.complete) == (count, True)


def links(*texts, href="/list?kind={}&q=garden"):
    items = (f'<li><a href="{href.format(n)}">{text}</a></li>' for n, text in enumerate(texts))
    return f"<ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    "counts",
    [
        links("12 results for garden in Books", "3 results for garden in Maps", href="#"),
        "<table><tr><th>Collection<th>Hits<tr><td>Books<td>12<tr><td>Maps<td>3<tr><td>Films<td>40",
        links("Books (23)", "Maps (4)", "Films (110)"),
        links("High Court: 12 documents", "Court of Appeal: 1,204 documents", href="#"),
        links("図書 23件", "雑誌 4件", "地図 11件"),
    ],
)
def test_page_of_counts_that_leads_nowhere_is_no_answer(serve, counts):
    with pytest.raises(tsurube.SiteError):
        search(serve(site_of(counts)))


@pytest.mark.parametrize(("url", "furniture"), [("/", True), (None, True), ("/case/7", False)])
def test_the_sites_own_heading_is_no_lone_record(url, furniture):
    record = tsurube.Record("City case law", url, "City case law. Rulings: 953", {}, {}, {})
    hints = Hints(("garden",), Tree("<h1>City case law</h1>"))
    assert is_furniture(Listing([record]), hints) == furniture


def test_titles_with_a_number_are_no_counts(serve):
    for titles in (
        ["Dune (1965)", "Emma (1815)", "Ulysses (1922)"],
        ["The long walk (2)", "A winter journey (3)", "Letters from home (4)"],
    ):
        assert len(search(serve(site_of(links(*titles, href="/item/{}"))))[0]) == 3


def test_offers_to_search_elsewhere_are_no_records(serve):
    offers = links(*(f"Search for garden in {shelf}" for shelf in ("Books", "Music", "Films")))
    # The scorer may see no list here, which is an error, or one that the search then puts aside.
    with suppress(tsurube.SiteError):
        assert search(serve(site_of(offers)))[0] == []


@pytest.mark.parametrize(("form", "works"), [(HOLDING, False), (FORM, True)])
def test_no_results_that_the_forms_page_says_too_needs_proof(serve, form, works):
    with pytest.raises(tsurube.SiteError, match="ignored the query"):
        search(serve({"/": page(NOTHING), "/find": page(NOTHING)}))

    def find(call):
        return page(ten(1) if works and call.form()["q"] != "garden" else NOTHING, form)

    assert search(serve({"/": page(NOTHING), "/find": find}))[1].status == "empty"


def test_forms_page_that_comes_back_unchanged_is_no_answer_for_a_date(serve):
    form = FORM.replace("<button", '<label>Filed <input type=date name="d"></label><button')
    same = page(ten(1, "latest"), form)
    with pytest.raises(tsurube.SiteError, match="ignored the query"):
        search(serve({"/": same, "/find": same}), None, fields={"Filed": "2024-03-01"})


NUMBERS = "".join(f'<a href="/find?q=garden&page={n}">{n}</a> ' for n in range(1, 9))


@pytest.mark.parametrize(
    ("pages", "complete"),
    [
        ([ten(1) + "<p>Page 1 of 5</p>"], False),
        ([ten(1) + "<p>1 / 5 ページ</p>"], False),
        ([ten(1) + "<p>Page 1 of 1</p>"], True),
        ([ten(1), ten(2) + "<p>Seite 2 von 40</p>"], False),
        ([ten(1), ten(2) + "<p>Page 2 of 2</p>"], True),
        ([ten(1), ten(7) + "<p>Page 7 of 7</p>"], False),
        ([ten(1), "<p>Showing 61-70</p>" + ten(7)], False),
        ([ten(1), "<p>Showing 11-20</p>" + ten(2)], True),
        ([ten(1).replace("</li>", " <i>Page 3 of 200</i></li>")], True),
        ([ten(1) + "<p>© 2015-2024</p>"], True),
        ([ten(1), ten(2) + NUMBERS, NOTHING], False),
    ],
)
def test_where_a_page_says_that_it_stands(serve, pages, complete):
    assert search(serve(site_of(*pages)))[1].complete == complete


@pytest.mark.parametrize(("second", "complete"), [(ten(2), False), (listing([10, 11]), True)])
def test_bare_form_after_a_full_page_is_no_sign_of_the_end(serve, cli, second, complete):
    ran = cli("search", serve(site_of(ten(1), second, "")), "garden", "--all", "--delay", 0)
    assert ran.status == (0 if complete else 3)


def test_page_that_is_the_same_for_nonsense_has_forgotten_the_query(serve):
    def find(call):
        n = int(call.form().get("page", 1))
        more = f'<a rel=next href="/find?q=garden&page={n + 1}">Next page</a>' * (n < 4)
        return page(ten(n, "garden" if n < 3 else "other", "40 results") + more, HOLDING)

    records, ending = search(serve(answering(find)))
    assert (len(records), "forgot the query on page 3" in ending.message) == (20, True)


def test_related_searches_are_no_answer(serve):
    related = "".join(f'<li><a href="/find?q=garden+{w}">garden {w}</a>' for w in "abcde")
    with pytest.raises(tsurube.SiteError, match="neither records nor"):
        search(serve(site_of(f"<ul>{related}</ul>")))


@pytest.mark.parametrize("is_down", [True, False])
def test_notice_at_every_address_is_no_sign_of_no_results(serve, is_down):
    def respond(call):
        query = call.form().get("q", "")
        form = f'<form action=/find><input name=q value="{query}"><button>Search</button></form>'
        works = not is_down and call.path == "/find" and query in ("", "a", "the")
        found = listing(range(5), query) if works else ""
        return page(f"<h2>Scheduled maintenance</h2>{found}", form)

    results = tsurube.search(serve(respond), "garden", delay=0)
    if is_down:
        with pytest.raises(tsurube.SiteError, match="scheduled maintenance"):
            list(results)
    else:
        assert (list(results), results.sites[0].status) == ([], "empty")


def answering_for(answers, otherwise="<p>No results were found.</p>"):
    return {"/": page(), "/find": lambda call: page(answers.get(call.form()["q"], otherwise))}


@pytest.mark.parametrize(("shown", "complete"), [("garden", False), ("orchard", True)])
def test_records_for_the_word_that_a_site_suggests_are_in_doubt(serve, shown, complete):
    asks = '<p>Did you mean <a href="/find?q=garden">garden</a>?</p>'
    site = serve(answering_for({"gardn": asks + listing([1, 2, 3], shown)}))
    results = tsurube.search(site, "gardn", delay=0)
    assert (len(list(results)), results.sites[0].complete) == (3, complete)


def test_similar_items_that_nonsense_gets_too_are_no_results(serve):
    notice = "<p>No exact matches. Showing similar items.</p>"
    answers = {"quokka": notice + listing(range(6), "otter")}
    site = serve(answering_for(answers, notice + listing(range(6), "heron")))
    results = tsurube.search(site, "quokka", delay=0)
    assert (list(results), results.sites[0].status) == ([], "empty")
