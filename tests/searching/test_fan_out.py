import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pages import FORM, listing, page, paged

import tsurube
from tsurube.demo.catalogue import matching, shelf
from tsurube.demo.server import Reply
from tsurube.rules import Field, Rule
from tsurube.searching.many_sites.filter_sort import column_named
from tsurube.sites.file import load_sites


@pytest.fixture
def books(shops, tmp_path):
    outcomes = tsurube.add(tmp_path / "books.json", shops, delay=0)
    assert [outcome.status for outcome in outcomes] == ["ok"] * 3
    return tmp_path / "books.json"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def offers(**asked):
    return [book for shop in range(3) for book in matching(shelf(shop), **asked)]


def in_stock_first(**asked):
    """By price, but for what two of the shops show to be sold out."""
    books = [(shop, book) for shop in range(3) for book in matching(shelf(shop), **asked)]
    return sorted(((s != 1 and not b.copies, b.price, b) for s, b in books), key=lambda o: o[:2])


def test_fields_are_unified_across_languages_and_layouts(books):
    shared = {field.name: list(field.members.values()) for field in load_sites(books).fields}
    assert shared["author"] == ["t2", "writer", "in:author"]
    assert shared["title"] == ["t1", "book", "in:title"]


@pytest.mark.parametrize("name", ["author", "著者名", "Written by", "Verfasser"])
def test_cheapest_shop_for_each_book(books, name):
    found = list(tsurube.search(books, fields={name: "Soseki"}, merge=True, sort="price"))
    prices = {}
    for _, _, book in in_stock_first(author="Soseki"):
        prices.setdefault(book.title, []).append(book.price)
    assert {r.title: [s.typed["price"].amount for s in r.sources] for r in found} == prices
    assert [r.typed["price"].amount for r in found] == [offered[0] for offered in prices.values()]


def test_where_and_limit_come_after_sorting(books):
    found = tsurube.search(books, "Soseki", where="year>=1909", sort="-price", limit=3)
    prices = sorted((b.price for b in offers(words="Soseki") if b.year >= 1909), reverse=True)
    assert [record.typed["price"].amount for record in found] == prices[:3]


def test_unknown_field_is_refused_with_the_choices(books):
    with pytest.raises(tsurube.QueryError, match=r'(?s)Did you mean "author".*title'):
        tsurube.search(books, fields={"auther": "Soseki"})


@pytest.mark.parametrize("options", [{"sort": "prize"}, {"where": "prize<1"}])
def test_sort_or_filter_on_a_field_that_no_record_has_is_refused(books, options):
    with pytest.raises(tsurube.QueryError, match="prize"):
        list(tsurube.search(books, "Soseki", **options))


def test_condition_that_no_form_takes_filters_the_records(books):
    found = tsurube.search(books, "Soseki", {"year": "1906..1908"})
    wanted = [book.title for book in offers(words="Soseki") if 1906 <= book.year <= 1908]
    assert sorted(record.title for record in found) == sorted(wanted)


def test_two_conditions_on_a_form_with_one_box(books):
    found = tsurube.search(books, fields={"author": "Kafka", "title": "The"})
    assert sorted(r.title for r in found) == sorted(
        b.title for b in offers(author="Kafka", title="The")
    )


def test_site_that_can_neither_take_nor_filter_a_condition_is_left_out(books, serve):
    site = serve(paged(1))
    tsurube.add(books, site, probe="garden", name="plain", delay=0)
    results = tsurube.search(books, "garden", {"author": "Burnett"})
    assert {record.title for record in results} == {"The Secret Garden"}
    (left_out,) = [site for site in results.sites if site.failed]
    assert left_out.site == "plain"
    assert "left out" in left_out.message


def test_dead_and_slow_sites_do_not_sink_the_rest(books, serve, cli):
    dead, slow = paged(1), paged(1)
    tsurube.add(books, [serve(dead), serve(slow)], probe="garden", delay=0)
    release = threading.Event()
    dead["/"], slow["/"] = Reply("", 500), lambda _: release.wait(5) and ""
    ran = cli("search", books, "Kafka", "--all", "--timeout", 1)
    release.set()
    assert (ran.status, len(ran.rows)) == (3, len(offers(words="Kafka")))
    assert "HTTP 500" in ran.err
    assert "timeout" in ran.err


def test_records_stream_in_while_a_site_still_waits(books, serve):
    slow, release = paged(1), threading.Event()
    tsurube.add(books, serve(slow), probe="garden", name="slow", delay=0)
    slow["/"] = lambda _: page() if release.wait(10) else Reply("", 500)
    results = tsurube.search(books, "garden")
    for _ in results:
        release.set()
    assert {site.site: site.status for site in results.sites}["slow"] == "ok"


def test_a_users_edits_survive_add_and_repair(books, shops):
    edit(books, '"label": "著者名"', '"label": "Penned by"')
    edit(books, '"name": "author"', '"name": "writer"')
    tsurube.add(books, shops)
    assert [outcome.status for outcome in tsurube.check(books, repair=True)] == ["ok"] * 3
    for name in ("writer", "penned by"):
        found = list(tsurube.search(books, fields={name: "Kafka"}))
        assert [record.fields["writer"] for record in found] == ["Franz Kafka"] * len(
            offers(author="Kafka")
        )
    assert len(load_sites(books).sites) == 3


def test_labels_that_a_user_swapped_are_not_taken_for_a_redesign(books):
    for old, new in (("Book title", "x"), ("Written by", "Book title"), ("x", "Written by")):
        edit(books, f'"label": "{old}"', f'"label": "{new}"')
    assert [outcome.status for outcome in tsurube.check(books)] == ["ok"] * 3
    request = dict(tsurube.search(books, fields={"author": "Kafka"}).requests())
    assert any(b"writer=Kafka" in sent.body for sent in request.values())


def test_site_that_the_user_did_not_name_must_be_public(books):
    edit(books, '"delay": 0', '"public_only": true')
    results = tsurube.search(books, "Kafka")
    assert list(results) == []
    assert [site.status for site in results.sites] == ["blocked"] * 3


def test_two_writers_at_once_lose_no_site(shops, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda url: tsurube.add(tmp_path / "s.json", url, delay=0), shops))
    assert {site.url for site in load_sites(tmp_path / "s.json").sites} == set(shops)


def test_add_keeps_the_good_sites_and_no_credential(shops, serve, tmp_path, cli):
    path, login = tmp_path / "s.json", shops[2].replace("//", "//reader:secret@")
    ran = cli("add", path, login, serve({}), "--delay", 0, "--header", f"{shops[2]} X-Key: secret")
    assert ran.status == 3
    assert [site.url for site in load_sites(path).sites] == [shops[2]]
    assert "secret" not in path.read_text() + ran.err


def test_add_names_a_column_after_the_field_that_it_echoes(serve, tmp_path):
    form = FORM.replace("<button", '<label>Publisher <input name="p"></label><button')
    stock = [(f"The garden, part {n}", ("Iwanami", "Penguin")[n % 2]) for n in range(6)]

    def find(call):
        asked = call.form()
        found = [(t, p) for t, p in stock if asked["q"] in t.lower() and asked["p"] in p]
        rows = "".join(f'<tr><td><a href="/b/{t[-1]}">{t}</a><td>{p}' for t, p in found)
        return page(f"<table>{rows}</table>" if found else "<p>No results were found.", form)

    tsurube.add(tmp_path / "s.json", serve({"/": page(form=form), "/find": find}), delay=0)
    found = tsurube.search(tmp_path / "s.json", "garden")
    assert [record.fields["publisher"] for record in found] == [p for _, p in stock]


def test_suggestions_on_a_known_empty_page_are_not_results(serve, tmp_path):
    def find(call):
        if call.form()["q"] == "garden":
            return page(listing(range(4)))
        return page("<p>Sorry, no results were found.</p>" + listing(range(4), "popular"))

    tsurube.add(tmp_path / "s.json", serve({"/": page(), "/find": find}), probe="garden", delay=0)
    results = tsurube.search(tmp_path / "s.json", "tulip")
    assert list(results) == []
    assert results.sites[0].status == "empty"


def test_site_file_of_version_1_opens():
    file = load_sites(Path(__file__).parents[1] / "formats/sites-1.json")
    (site,) = file.sites
    assert (site.name, site.settings.delay, site.probe.text) == ("tsubame", 0, "の")
    assert site.known[0]["author"] == "芥川龍之介"
    assert {field.name for field in file.fields} >= {"title", "author"}


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"version": 3}, "Upgrade tsurube"),
        ({"format": "tsurube-wrappers"}, "not a tsurube-sites file"),
        ({"sites": [{"name": "a", "url": "a.example", "ruel": {}}]}, "unknown field `ruel`"),
        ({"sites": [{"name": "a", "url": "a.example"}] * 2}, 'named "a"'),
        ({"sites": [{"name": "a", "url": "a.example", "settings": {"delay": -1}}]}, "delay"),
    ],
)
def test_bad_site_file_is_refused_and_left_as_it_is(tmp_path, shops, change, says):
    path, content = (
        tmp_path / "s.json",
        json.dumps({"format": "tsurube-sites", "version": 1} | change),
    )
    path.write_text(content)
    with pytest.raises(tsurube.InputError, match=says):
        tsurube.add(path, shops[0], delay=0)
    assert path.read_text() == content


def test_slip_in_an_edited_site_file_is_named_by_its_line(books):
    edit(books, '"version": 2,', '"version": 2,,')
    with pytest.raises(tsurube.InputError, match="line 3"):
        load_sites(books)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_site_file_as_an_editor_saves_it(books, encoding):
    clean = load_sites(books)
    text = books.read_text().replace("›", "&gt;").replace("“", "").replace("”", "")
    books.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_sites(books).sites[0] == clean.sites[0]


def test_columns_own_name_wins_over_one_that_means_the_same():
    rule = Rule("tr", fields=(Field("subject"), Field("category", header="Genre")))
    named = [column_named(rule, name) for name in ("Category:", "genre", "Subjects", "price")]
    assert named == ["category", "category", "subject", None]


def test_sites_that_lack_the_field_of_a_filter_leave_the_search_incomplete(serve, tmp_path):
    bare = page(listing(range(3)).replace('class="price"', "").replace("yen", "pages"))
    for name, site in {"shop": paged(1), "library": paged(1, {1: bare})}.items():
        tsurube.add(tmp_path / "s", serve(site), probe="garden", name=name, delay=0)
    results = tsurube.search(tmp_path / "s", "garden", where="price<900")
    assert {record.site for record in results} == {"shop"}
    assert {s.site: s.complete for s in results.sites} == {"shop": True, "library": False}
    assert any('no record has "price"' in site.message for site in results.sites)
    others = tsurube.search(tmp_path / "s", "garden", where="price!=900")
    assert list(others)
    assert all(site.complete for site in others.sites)


FULL_FORM = "<form action=/find>{}<button>Search</button></form>".format(
    "".join(
        f"<div class=row><label for={key}>Search by {name}</label><input id={key} name={key}>"
        f"<p class=help>Type a part of the {name}, or leave this box empty.</p></div>"
        for key, name in {"q": "keyword", "a": "author", "t": "title", "s": "subject"}.items()
    )
)


@pytest.mark.parametrize("unasked", [page(FULL_FORM), Reply("Give a word.", 403)])
def test_probes_go_on_if_a_search_for_nothing_is_not_answered(serve, tmp_path, unasked):
    def find(call):
        answers = {"": unasked, "the": page(listing(range(3)))}
        return answers.get(call.form().get("q", ""), page("<p>No results were found.</p>"))

    (added,) = tsurube.add(tmp_path / "s", serve({"/": page(), "/find": find}), delay=0)
    assert added.saved.probe.text == "the"


def test_one_japanese_title_does_not_make_the_probes_japanese(serve, tmp_path):
    front = page("<p>京都の記憶<p>The books that came in this week are listed here.")
    site = serve({"/": f"<html lang=en>{front}", "/find": page("<p>No results were found.</p>")})
    tsurube.add(tmp_path / "s", site, delay=0)
    assert next(call.form()["q"] for call in site.calls if call.path == "/find") == "new"


def test_the_rule_is_learned_from_results_and_not_from_the_front_page(serve, tmp_path):
    news = "".join(f'<h2><a href="/{n}">The garden in week {n}</a></h2><p>Rain.' for n in range(5))

    def find(call):
        return paged(1)["/find"](call) if call.form().get("q") else page(news)

    (added,) = tsurube.add(tmp_path / "s", serve({"/": page(), "/find": find}), delay=0)
    assert "price" in added.saved.rule.names


def test_a_form_shown_for_an_empty_query_is_no_list_to_filter(serve, tmp_path):
    def find(call):
        return paged(1)["/find"](call) if call.form().get("q") else page(FULL_FORM)

    tsurube.add(tmp_path / "s", serve({"/": page(), "/find": find}), probe="garden", delay=0)
    with pytest.raises(tsurube.QueryError, match="lists nothing unasked"):
        list(tsurube.search(tmp_path / "s", fields={"price": "100..200"}))
