import asyncio
import json
from urllib.parse import parse_qs

import pytest
from pages import FORM, answering, listing, next_link, page, paged

import tsurube
from tsurube.demo.catalogue import matching, shelf
from tsurube.demo.server import Reply
from tsurube.searching.later_pages import paging

LOGIN = (
    '<form method="post" action="/login">User <input name="user"> Password '
    '<input type="password" name="password"><button>Log in</button></form>'
)


def search(site, query="garden", fields=(), **options):
    return tsurube.search(site, query, fields, delay=0, **options)


def volumes(results):
    return [int(record.title.rpartition(" ")[2]) for record in results]


def ending(results):
    (site,) = results.sites
    return site.status, site.count, site.complete


@pytest.mark.parametrize("shop", range(3))
@pytest.mark.parametrize("query", ["Soseki", "the", "夏目", "Kokoro", "Emma", "xylophone"])
def test_each_sample_shop_gives_exactly_its_books(shops, shop, query):
    results, books = search(shops[shop], query), matching(shelf(shop), query)
    found = [(r.title, r.fields["author"], r.typed["price"].amount) for r in results]
    assert found == [(book.title, book.author, book.price) for book in books]
    assert ending(results) == ("ok" if books else "empty", len(books), True)


@pytest.mark.parametrize(
    ("shop", "label"), [(0, "著者名："), (1, "WRITTEN BY"), (2, "ａｕｔｈｏｒ")]
)
def test_field_is_named_by_its_label(shops, shop, label):
    found = [record.title for record in search(shops[shop], None, {label: "Mansfield"})]
    assert found == [book.title for book in matching(shelf(shop), author="Mansfield")]


def test_pages_are_fetched_only_as_they_are_read(serve):
    site = serve(paged(5))
    results = search(site)
    assert site.calls == []
    next(iter(results))
    assert site.paths == ["/", "/find"]


def test_async_for_and_plain_for_both_work_inside_a_running_loop(serve):
    site = serve(paged(2))

    async def notebook():
        return volumes([record async for record in search(site)]), volumes(search(site))

    assert asyncio.run(notebook()) == ([1, 2, 3, 4, 5, 6],) * 2


def test_limit_fetches_no_more_than_it_needs(serve):
    site = serve(paged(5))
    results = search(site, limit=4)
    assert volumes(results) == [1, 2, 3, 4]
    assert ending(results) == ("ok", 4, False)
    assert not results.sites[0].failed
    assert site.paths == ["/", "/find", "/find"]


def test_stated_total_is_only_a_hint(serve):
    first = page("<p>Results 1-3 of about 4</p>" + listing([1, 2, 3]) + next_link(2))
    assert volumes(search(serve(paged(3, {1: first})))) == list(range(1, 10))


def test_failure_on_page_three_raises_after_the_first_two(serve):
    results, found = search(serve(paged(5, {3: Reply("oops", 500)}))), []
    with pytest.raises(tsurube.SiteError, match="HTTP 500"):
        found.extend(results)
    assert volumes(found) == [1, 2, 3, 4, 5, 6]
    assert ending(results) == ("error", 6, False)


def test_challenge_on_a_later_page_is_not_the_end(serve):
    results = search(serve(paged(5, {2: "<title>Just a moment...</title>"})))
    with pytest.raises(tsurube.BlockedError):
        list(results)
    assert ending(results) == ("blocked", 3, False)


def test_endless_pager_stops_at_the_cap(serve, monkeypatch):
    monkeypatch.setattr(paging, "MAX_PAGES", 4)
    results = search(serve(paged(10**9)))
    assert len(list(results)) == 12
    assert "limit of 4 pages" in results.sites[0].message


def test_pager_that_needs_a_script_makes_the_answer_incomplete(serve):
    more = '<div class="pager"><button onclick="app.more()">Next page</button></div>'
    results = search(serve(paged(1, {1: page(listing([1, 2, 3]) + more)})))
    assert volumes(results) == [1, 2, 3]
    assert ending(results) == ("ok", 3, False)
    assert "pip install" in results.sites[0].message


def test_equal_records_on_one_page_are_all_kept(serve):
    assert volumes(search(serve(answering(page(listing([1, 1, 2])))))) == [1, 1, 2]


@pytest.mark.parametrize(
    ("answer", "error", "says"),
    [
        ("<h1>Checking your browser</h1><p>This takes a moment.", "BlockedError", "challenge"),
        (
            Reply("<h1>Are you a robot?</h1>", 503, {"Retry-After": "0"}),
            "BlockedError",
            "challenge",
        ),
        ("<p>私はロボットではありません</p>", "BlockedError", "challenge"),
        (Reply("No.", 403), "BlockedError", "403"),
        (LOGIN, "BlockedError", "login"),
        (
            "<p>Terms of use.<form method=post><button>I agree</button></form>",
            "BlockedError",
            "agree",
        ),
        (page("<p>Database error: could not connect.</p>"), "SiteError", "error page"),
        (page(listing([1, 2, 3], "popular")), "SiteError", "ignored the query"),
        (page(listing([1], "garden") + listing([2, 3, 4], "other")), "SiteError", "ignored"),
        (page(), "SiteError", "ignored the query"),
        (page("<p>Come back after six.</p>"), "SiteError", "Come back after six"),
        (page("<p>該当件数が多すぎます。</p>"), "SiteError", "Narrow the query"),
        (page("<p>23 results found.</p>"), "SiteError", "neither"),
        (page("<form><button>I agree</button></form>"), "BlockedError", "agree"),
        (Reply("{}", headers={"Content-Type": "application/json"}), "SiteError", "ignored"),
        (Reply("", 204), "SiteError", "neither"),
        (
            page('<div id="results"></div><script src="/a.js"></script>'),
            "ScriptError",
            "pip install",
        ),
        (
            Reply("%PDF-1.4", headers={"Content-Type": "application/pdf"}),
            "SiteError",
            "(?i)pdf",
        ),
    ],
)
def test_what_is_no_answer_is_never_results_or_empty(serve, answer, error, says):
    with pytest.raises(getattr(tsurube, error), match=says):
        list(search(serve(answering(answer))))


def test_records_that_do_not_show_the_query_stand_if_another_query_differs(serve):
    site = paged(1, {1: page(listing([1, 2, 3], "orchard"))})
    assert volumes(search(serve(site))) == [1, 2, 3]


def test_no_results_in_words_that_we_do_not_know(serve):
    results = search(serve(answering(lambda call: page(f"<p>Hakuna {call.form()['q']}.</p>"))))
    assert list(results) == []
    assert ending(results) == ("empty", 0, True)


def test_silent_page_is_empty_if_the_site_can_find_other_things(serve):
    site = answering(lambda call: page(listing([1, 2, 3]) if call.form()["q"] == "" else "Hakuna."))
    results = search(serve(site))
    assert list(results) == []
    assert (ending(results), results.sites[0].message) == (("empty", 0, True), 'it says "Hakuna."')


def test_tip_about_too_many_results_is_no_refusal(serve):
    said = "<p>該当する文書はありませんでした。<p>結果が多すぎるときは、語を足してください。"
    assert list(search(serve(answering(page(said))))) == []


def test_no_results_said_by_an_alert(serve):
    results = search(
        serve(answering("<script>alert('該当するデータがありません');history.back()</script>"))
    )
    assert list(results) == []
    assert ending(results) == ("empty", 0, True)


def test_suggestions_that_share_a_word_with_the_query_are_not_results(serve):
    answer = page("<p>No results found.</p><h2>You may also like</h2>" + listing(range(5)))
    assert list(search(serve(answering(answer)), "garden hose")) == []


def test_list_that_rotates_whatever_is_asked_is_refused(serve):
    site = serve(answering(lambda _: page(listing(range(n := len(site.calls), n + 4), "popular"))))
    with pytest.raises(tsurube.SiteError, match="ignored the query"):
        list(search(site))


@pytest.mark.parametrize("notice", [LOGIN, "<p>Please log in to continue.<button>I agree</button>"])
def test_what_every_page_has_is_no_obstacle(serve, notice):
    site = serve({"/": page(notice), "/find": page(f"{notice}<p>No results were found.</p>")})
    assert list(search(site)) == []


def test_expired_login_is_blocked_though_every_page_has_a_login_box(serve):
    site = serve({"/": page(LOGIN), "/find": page(f"<h1>Sign in</h1>{LOGIN}")})
    with pytest.raises(tsurube.BlockedError, match="login"):
        list(search(site))


def test_results_in_a_frame(serve):
    frames = '<frameset><frame src="/menu"><frame src="/list"></frameset>'
    site = answering(frames) | {"/menu": listing([7, 8], "menu"), "/list": listing([1, 2, 3])}
    assert volumes(search(serve(site))) == [1, 2, 3]


def test_next_that_is_always_the_same_request_goes_on_while_records_are_new(serve):
    more = '<p class="pager"><a rel="next" href="/find?cmd=next">Next page</a>'
    pages = iter(page(listing(range(n, n + 3)) + more * (n < 7)) for n in (1, 4, 7))
    assert volumes(search(serve(answering(lambda _: next(pages))))) == list(range(1, 10))


def test_no_results_sent_with_404(serve):
    results = search(serve(answering(Reply(page("<p>No results were found.</p>"), 404))))
    assert list(results) == []
    assert ending(results) == ("empty", 0, True)


def test_sites_reason_for_finding_nothing_is_passed_on(serve):
    results = search(serve(answering(page("<p>No results in this archive.</p>"))), "a")
    assert list(results) == []
    assert "in this archive" in results.sites[0].message


def test_page_with_only_a_login_form_is_never_submitted(serve):
    site = serve({"/": LOGIN})
    for options in ({}, {"form": 0}):
        with pytest.raises(tsurube.BlockedError):
            list(search(site, **options))
    assert set(site.paths) == {"/"}


def test_comment_form_is_never_submitted(serve):
    comment = (
        '<form method="post" action="/comments">Name <input name="name"> Email <input name="email">'
        'Comment <textarea name="comment"></textarea><button>Post comment</button></form>'
    )
    site = serve({"/": comment})
    with pytest.raises(tsurube.NoFormError):
        list(search(site))
    assert site.paths == ["/"]


def test_form_action_on_another_private_port_is_refused(serve):
    other = serve(paged(1))
    with pytest.raises(tsurube.BlockedError):
        list(search(serve({"/": FORM.replace("/find", f"{other}/find")})))
    assert other.calls == []


def test_form_whose_only_button_is_a_script(serve):
    form = (
        '<form name="f" action="/find">Keyword <input name="q"><input type="hidden" name="go">'
        '<input type="button" value="Search" onclick="find(1)"></form>'
        "<script>function find(n) { document.f.go.value = n; document.f.submit(); }</script>"
    )
    site = serve(paged(1) | {"/": form})
    assert volumes(search(site)) == [1, 2, 3]
    assert site.calls[-1].query == "q=garden&go=1"


def test_text_that_the_encoding_cannot_carry_is_refused(shops):
    with pytest.raises(tsurube.QueryError, match="😀"):
        list(search(shops[0], "😀"))


def test_value_that_comes_back_in_a_column_names_it(serve):
    form = FORM.replace("<button", '<label>Author <input name="a"></label><button')
    rows = "".join(f"<tr><td><a href=/b/{n}>The long book {n}</a><td>Franz Kafka" for n in "123")
    site = serve({"/": page(form=form), "/find": page(f"<table>{rows}</table>", form)})
    assert [r.fields["author"] for r in search(site, None, {"Author": "kafka"})] == [
        "Franz Kafka"
    ] * 3


def test_records_selector_overrides_inference(serve):
    site = serve(paged(1))
    assert [r.text for r in search(site, records="span.price")] == ["101 yen", "102 yen", "103 yen"]


def test_saved_pages_are_listed_with_their_urls(serve, tmp_path):
    site = serve(paged(2))
    list(search(site, save_pages=tmp_path / "bug"))
    index = [json.loads(line) for line in (tmp_path / "bug/pages.jsonl").read_text().splitlines()]
    assert [row["url"] for row in index][:2] == [f"{site}/", f"{site}/find?q=garden"]
    assert "volume 4" in (tmp_path / "bug" / index[2]["file"]).read_text()


@pytest.mark.parametrize("shop", range(3))
def test_details_join_the_record(shops, shop):
    found = [(r.title, r.fields["isbn"]) for r in search(shops[shop], "Soseki", details=True)]
    assert found == [(book.title, book.isbn) for book in matching(shelf(shop), "Soseki")]


def test_details_learn_a_value_that_the_list_lacks_for_one_record(serve):
    authors = {1: "Jane Austen", 2: "Franz Kafka", 3: "Jules Verne", 4: "Virginia Woolf"}
    items = "".join(
        f'<li><a href="/books/{n}">The garden book {n}</a>'
        + f' <span class="author">{author}</span>' * (n < 4)
        for n, author in authors.items()
    )
    site = answering(page(f"<ul>{items}</ul>")) | {
        f"/books/{n}": page(f'<h1>The garden book {n}</h1><p class="c7">{author}</p><p>Fine.</p>')
        for n, author in authors.items()
    }
    assert [r.fields["author"] for r in search(serve(site), details=True)] == [*authors.values()]


def test_a_missing_detail_page_loses_no_record(serve):
    results = search(serve(paged(1)), details=True)
    assert volumes(results) == [1, 2, 3]
    assert results.sites[0].failed


def test_silent_404_that_keeps_the_query_is_empty_only_where_other_queries_find(serve):
    def reply(asked, finds):
        word = parse_qs(asked.query)["q"][0]
        if finds and word not in ("garden", "qzxjvkwq"):
            return page(listing([1, 2, 3]))
        return Reply(f'<form action="/find"><input name=q value="{word}"></form>', 404)

    results = search(serve(answering(lambda asked: reply(asked, finds=True))))
    assert (list(results), ending(results)) == ([], ("empty", 0, True))
    with pytest.raises(tsurube.SiteError, match="404"):
        list(search(serve(answering(lambda asked: reply(asked, finds=False)))))
