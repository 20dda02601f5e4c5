import re
from itertools import count

import pytest
from pages import FORM, listing, page

import tsurube
from tsurube.demo.server import Reply
from tsurube.records import find as finding
from tsurube.records import reading
from tsurube.searching.memory import known_forms, recent


def search(site, word):
    return list(tsurube.search(site, word, delay=0))


def results(html, total):
    return page(f'<p class="count">{total} results</p>{html}')


def library(**answers):
    answers["garden"] = results(listing([1, 2, 3]), 3)
    return {
        "/": page(),
        "/find": lambda call: answers.get(call.form()["q"], page("<p>No results were found.</p>")),
    }


def test_later_search_infers_no_form_list_or_column_again(serve, monkeypatch):
    site = serve(library(tulip=results(listing(range(5), "tulip"), 5)))
    search(site, "garden")
    monkeypatch.delattr(known_forms, "search_forms")
    monkeypatch.delattr(reading, "with_fields")
    monkeypatch.delattr(finding, "choose")
    assert len(search(site, "tulip")) == 5


TULIPS = listing(range(4), "tulip")


@pytest.mark.parametrize(
    "answer",
    [
        results(TULIPS.replace("price", "author").replace("yen", "Kafka"), 4),
        results(TULIPS.replace("ul", "ol", 1).replace("results", "new"), 4),
        results(TULIPS + listing(range(4, 9), "tulip").replace("results", "films"), 9),
        results(listing([7], "tulip"), 1),
        results(TULIPS.replace("</a>", ' <span class="badge">New</span></a>', 1), 4),
        results(TULIPS.replace("</li>", ' <span class="author">Ann Reed</span></li>'), 4),
        results(re.sub(r'<a href="/books/(\d)">', r'<img src="/\1.jpg">\g<0>', TULIPS), 4),
        page(TULIPS + listing(range(4, 9), "tulip").replace("ul", "ol", 1)),
        results(TULIPS.replace("ul", "ol", 1).replace("results", "new") + listing(range(4)), 4),
        page("<p>No results were found.</p><h2>You may also like</h2>" + listing(range(3))),
    ],
)
def test_earlier_search_changes_no_result(serve, answer):
    site = serve(library(tulip=answer))
    alone = search(site, "tulip")
    client = tsurube.Client(delay=0)
    list(client.search(site, "garden"))
    assert list(client.search(site, "tulip")) == alone


@pytest.mark.parametrize(
    "form",
    [
        FORM.replace("<button", '<input type="hidden" name="t" value="{}"><button'),
        FORM.replace("<form", '<form id="f"')
        + '<input form="f" type="hidden" name="t" value="{}">',
        "<table>" + FORM.replace("</form>", "<tr><td><input type=hidden name=t value={}></table>"),
    ],
)
def test_token_is_fresh_for_each_search(serve, form):
    tokens = count(1)
    site = serve(library() | {"/": lambda _: page(form=form.format(next(tokens)))})
    for _ in range(4):
        search(site, "garden")
    assert [call.form()["t"] for call in site.calls if call.query] == ["1", "2", "3", "4"]


def accustomed(serve, pages):
    """A site that has been searched twice, with no calls yet beyond those."""
    site = serve(pages)
    search(site, "garden")
    search(site, "garden")
    site.calls.clear()
    return site


def test_form_that_came_twice_alike_is_not_fetched_again(serve):
    clock = count()
    site = accustomed(
        serve, library() | {"/": lambda _: page(f"<script nonce={next(clock)}></script>")}
    )
    assert len(search(site, "garden")) == 3
    assert site.paths == ["/find"]


def test_form_is_fetched_again_after_some_minutes(serve, monkeypatch):
    site = accustomed(serve, library())
    monkeypatch.setattr(recent, "LIFE_SECONDS", 0)
    search(site, "garden")
    assert site.paths == ["/", "/find"]


def test_form_that_comes_with_a_cookie_is_fetched_each_time(serve):
    site = accustomed(serve, library() | {"/": Reply(page(), headers={"Set-Cookie": "s=1"})})
    search(site, "garden")
    assert site.paths == ["/", "/find"]


def test_form_that_anyone_was_shown_is_not_used_under_a_login(serve):
    site = accustomed(serve, library())
    list(tsurube.search(site, "garden", delay=0, headers={"Authorization": "Bearer x"}))
    assert site.paths == ["/", "/find"]


@pytest.mark.parametrize(
    "stale", [page("<p>No results were found.</p>"), Reply("", 404), results(listing(range(9)), 9)]
)
def test_form_that_changes_between_searches_is_noticed(serve, stale):
    pages = library()
    site = accustomed(serve, pages)
    pages |= {"/": page(form=FORM.replace("/find", "/new")), "/find": stale}
    pages["/new"] = results(TULIPS, 4)
    assert len(search(site, "tulip")) == 4


@pytest.mark.parametrize("beside_results", [True, False])
def test_hidden_value_that_changes_between_searches_is_noticed(serve, beside_results):
    edition = "old"

    def shown(content=""):
        hidden = f'<input type="hidden" name="edition" value="{edition}"><button'
        return page(content, FORM.replace("<button", hidden))

    def find(call):
        found = listing(range(3 if call.form()["edition"] == "old" else 5))
        return shown(found) if beside_results else page(found, form="")

    site = accustomed(serve, {"/": lambda _: shown(), "/find": find})
    edition = "new"
    assert len(search(site, "garden")) == 5


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<input type=hidden name=in value=books>", "<input type=hidden name=in value=all>"),
        (
            "<input type=checkbox name=in value=all>",
            "<input type=checkbox name=in value=all checked>",
        ),
        ("<select name=in><option>books</select>", "<select name=in><option>all</select>"),
        ("", "<select name=in><option>all<option>books</select>"),
    ],
)
def test_default_that_changes_is_noticed_though_the_results_repeat_the_old_one(serve, old, new):
    def with_field(field):
        return FORM.replace("<button", f"{field}<button")

    def find(call):
        if call.form().get("in") == "all":
            return page(listing(range(5)), with_field(new))
        return page(listing(range(3)), with_field(old or default))

    default = old
    site = accustomed(serve, {"/": lambda _: page(form=with_field(default)), "/find": find})
    default = new
    assert len(search(site, "garden")) == 5


@pytest.mark.parametrize("value", ["<span>{}</span> ", "{} · "])
def test_one_value_more_is_not_joined_to_its_neighbour(serve, value):
    def shelf(word, *columns):
        rows = zip(*columns, ("1906", "1914", "1921", "1958"), strict=True)
        lines = ("".join(map(value.format, row)).rstrip(" ·") for row in rows)
        items = (
            f'<li><a href="/books/{n}">The {word} book, volume {n}</a><div>{line}</div></li>'
            for n, line in enumerate(lines)
        )
        return results(f"<ul>{''.join(items)}</ul>", 4)

    authors = ("Ann Reed", "Bo Lind", "Carl Moss", "Dee Park")
    houses = ("Heron Press", "Oak House", "Tern Books", "Vega Media")
    pages = {
        "garden": shelf("garden", authors, houses),
        "tulip": shelf("tulip", authors, authors[::-1], houses),
    }
    site = serve({"/": page(), "/find": lambda call: pages[call.form()["q"]]})
    alone, client = search(site, "tulip"), tsurube.Client(delay=0)
    list(client.search(site, "garden"))
    assert list(client.search(site, "tulip")) == alone


def test_field_that_is_added_between_searches_is_found(serve):
    pages = library()
    site = accustomed(serve, pages)
    box = '<label>Title <input name="t"></label><button'
    pages["/"] = page(form=FORM.replace("<button", box))
    assert len(list(tsurube.search(site, "garden", {"Title": "book"}, delay=0))) == 3


def test_empty_answer_costs_no_more_requests_than_at_first(serve):
    site = accustomed(serve, library(tulip=page("<p>No results were found.</p>")))
    assert search(site, "tulip") == []
    assert sorted(site.paths) == ["/", "/find"]


def by_abstracts(call):
    """Its records never show the query, and it takes no notice of its box for a publisher."""
    sent = call.form()
    form = (
        f'<form action="/find"><label>Keyword <input name="q" value="{sent.get("q", "")}"></label>'
        f'<label>Publisher <input name="by" value="{sent.get("by", "")}"></label>'
        "<button>Search</button></form>"
    )
    if call.path == "/" or sent.get("q", "") not in ("", "plants", "soil"):
        return page("<p>No results were found.</p>" if sent else "", form)
    return page(f'<p class="count">3 results</p>{listing(range(3))}', form)


def test_site_that_begins_to_ignore_the_query_is_noticed(serve):
    is_down = False

    def answer(call):
        usual = by_abstracts(call)
        return (
            usual.replace("<p>No results were found.</p>", listing(range(3))) if is_down else usual
        )

    site = serve(answer)
    search(site, "plants")
    is_down = True
    with pytest.raises(tsurube.SiteError, match="ignored the query"):
        search(site, "tulip")


@pytest.mark.parametrize("saved", [False, True])
def test_probe_of_one_box_says_nothing_of_another(serve, tmp_path, saved):
    site = serve(by_abstracts)
    search(site, "plants")
    if saved:
        tsurube.add(tmp_path / "s.json", site, probe="plants", delay=0)
    found = tsurube.search(
        tmp_path / "s.json" if saved else site, None, {"Publisher": "Heron"}, delay=0
    )
    with pytest.raises(tsurube.SiteError, match="ignored the query"):
        list(found)


def test_site_file_that_is_edited_between_searches_is_read_again(serve, tmp_path):
    tsurube.add(file := tmp_path / "s.json", serve(library()), probe="garden", delay=0)
    assert "price" in search(file, "garden")[0].fields
    file.write_text(file.read_text().replace('"name": "price"', '"name": "costs"'))
    assert "costs" in search(file, "garden")[0].fields


def test_oldest_gives_way_when_there_is_no_room():
    kept = recent.Recent(10)
    for key, size in (("a", 4), ("b", 4), ("too large", 11), ("c", 4)):
        kept.put(key, size, size)
    assert [kept.get(key) for key in ("a", "b", "too large", "c")] == [None, 4, None, 4]
