import re

import pytest
from pages import answering, listing, next_link, page, paged

import tsurube


def search(site):
    results = tsurube.search(site, "garden", delay=0)
    return [int(record.title.rpartition(" ")[2]) for record in results], results.sites[0]


@pytest.mark.parametrize(
    ("line", "complete", "says"),
    [
        ("40 results", False, "incomplete: it states 40 results, but shows 3."),
        ("Results 1-3 of 1,234", False, "states 1,234"),
        ("40件中 1～3件を表示", False, "states 40"),
        ("About 4 results", True, "states 4"),
        ("About 40 results", False, "states 40"),
        ("約5件", True, "states 5"),
        ("3 results", True, None),
        ("Copyright 2020 Town Books", True, None),
    ],
)
def test_pager_that_ends_far_short_of_an_exact_total_is_incomplete(serve, line, complete, says):
    _, ending = search(serve(answering(page(f"<p>{line}</p>{listing([1, 2, 3])}"))))
    assert (ending.count, ending.complete, ending.failed) == (3, complete, not complete)
    assert says in ending.message if says else not ending.message


def test_total_that_is_a_little_high_gets_only_a_note(serve):
    _, ending = search(serve(answering(page(f"<p>21 results</p>{listing(range(20))}"))))
    assert (ending.complete, "states 21" in ending.message) == (True, True)


@pytest.mark.parametrize(
    ("second", "total", "complete"),
    [
        ([9, *range(11, 20)], 20, False),  # Volume 10 never comes.
        ([9, *range(10, 20)], 21, True),  # A new record has pushed volume 9 over the edge.
        ([0, *range(11, 20)], 20, True),  # Volume 0 is pinned, and the total a little high.
    ],
)
def test_record_that_comes_twice_in_place_of_another_leaves_the_search_short(
    serve, second, total, complete
):
    first = page(f"<p>20 results</p>{listing(range(10))}{next_link(2)}")
    site = paged(2, {1: first, 2: page(f"<p>{total} results</p>{listing(second)}")})
    _, ending = search(serve(site))
    assert (ending.complete, "overlap" in ending.message) == (complete, not complete)


@pytest.mark.parametrize(("step", "complete"), [(10, True), (30, False)])
def test_link_that_steps_by_more_records_than_a_page_has_skips_some(serve, step, complete):
    link = f'<a rel="next" href="/find?q=garden&page=2">-{step}</a>'
    site = paged(2, {1: page(listing(range(10)) + link), 2: page(listing([40, 41, 42]))})
    assert search(serve(site))[1].complete == complete


def test_total_that_the_site_corrects_on_its_last_page_is_met(serve):
    first = page(f"<p>40 results</p>{listing([1, 2, 3])}{next_link(2)}")
    site = paged(2, {1: first, 2: page(f"<p>6 results</p>{listing([4, 5, 6])}")})
    _, ending = search(serve(site))
    assert (ending.count, ending.complete, ending.message) == (6, True, None)


def test_total_that_the_forms_page_has_too_is_not_the_querys(serve):
    line = "<p>5,000 records</p>"
    _, ending = search(serve({"/": page(line), "/find": page(line + listing([1, 2, 3]))}))
    assert ending.complete


ITSELF = '<p class="pager"><a rel="next" href="/find?q=garden">Next page</a>'


@pytest.mark.parametrize(
    ("changed", "count", "complete"),
    [
        ({1: listing([1, 2, 3]) + ITSELF}, 3, False),
        ({1: "<p>3 results</p>" + listing([1, 2, 3]) + ITSELF}, 3, True),
        ({2: listing([1, 2, 3]) + next_link(3)}, 3, False),
        ({2: listing([4, 5, 6]) + next_link(2)}, 6, False),
        ({2: listing([4, 5]) + next_link(2)}, 5, True),
        ({2: listing([4, 5, 6]) + next_link(2).replace("<a", "Page 2 <a")}, 6, False),
        ({2: listing([4, 5, 6]) + next_link(2).replace("<a", "Page 2 of 2 <a")}, 6, True),
        ({3: listing([1, 2, 3]) + next_link(4)}, 6, False),
        ({2: listing([4, 5]) + next_link(3), 3: listing([1, 2, 3])}, 5, True),
    ],
)
def test_pager_that_loops_is_complete_only_after_a_short_page_or_the_total(
    serve, changed, count, complete
):
    volumes, ending = search(serve(paged(9, {n: page(html) for n, html in changed.items()})))
    assert (volumes, ending.complete) == (list(range(1, count + 1)), complete)


def linked(link, *pages):
    """A site whose links have the book's number, the page's, and the place on it filled in."""

    def html(number, books):
        places = iter(range(len(books)))
        links = re.sub(
            r"/books/(\d+)",
            lambda book: link.format(book=book[1], page=f"9f3a7c{number}e", place=next(places)),
            listing(books),
        )
        return page(links + next_link(number + 1) * (number < len(pages)))

    return paged(len(pages), {n: html(n, books) for n, books in enumerate(pages, 1)})


@pytest.mark.parametrize(
    "link",
    [
        "/books/{book}",
        "/books/{book}?t={page}",
        "/books/{book}?from={page}-{place}",
        "/book?id={book}&amp;k=x{page}",
        "/book?id={book}&amp;csrf_token={page}{place}",
        "/books/{book};jsessionid=A{page}",
        "/s{page}/books/{book}",
    ],
)
def test_pinned_record_comes_once_whatever_token_its_link_has(serve, link):
    volumes, ending = search(serve(linked(link, [9, 1, 2], [9, 3, 4], [9, 5])))
    assert (volumes, ending.complete) == ([9, 1, 2, 3, 4, 5], True)


def test_equal_texts_with_links_of_their_own_are_all_kept(serve):
    volumes, _ = search(serve(linked("/book?id={page}{place}", [9, 1, 2], [9, 3, 4])))
    assert volumes == [9, 1, 2, 9, 3, 4]


def test_links_that_differ_only_by_a_year_are_different_records(serve):
    def year(number):
        shown = listing([1, 2, 3]).replace("/books/", f"/{2026 - number}/")
        return page(shown + next_link(2) * (number == 1))

    assert search(serve(paged(2, {1: year(1), 2: year(2)})))[0] == [1, 2, 3, 1, 2, 3]


def test_loop_is_seen_through_a_token_in_the_path(serve):
    site = linked("/s{page}/books/{book}", [1, 2, 3], [1, 2, 3], [1, 2, 3])
    volumes, ending = search(serve(site))
    assert (volumes, ending.complete) == ([1, 2, 3], False)


def test_short_last_page_does_not_excuse_a_total_far_beyond_it(serve):
    first = page(f"<p>40 results</p>{listing([1, 2, 3])}{next_link(2)}")
    _, ending = search(serve(paged(2, {1: first, 2: page(f"<p>40 results</p>{listing([4, 5])}")})))
    assert (ending.count, ending.complete, "states 40" in ending.message) == (5, False, True)


@pytest.mark.parametrize("count", [2, 11])
def test_more_that_only_makes_the_page_longer_is_followed_until_nothing_is_new(serve, count):
    def longer(size):
        more = f'<p><a href="/find?q=garden&maxcount={size * 2}">more</a></p>'
        return page(listing(range(min(size, count))) + more)

    pages = map(longer, (3, 6, 12, 24))
    volumes, ending = search(serve(answering(lambda _: next(pages))))
    assert (volumes, ending.complete) == (list(range(count)), True)


@pytest.mark.parametrize("in_session", [False, True])
def test_query_that_the_pagers_links_leave_out_is_put_back_if_the_site_forgets_it(
    serve, in_session
):
    def find(call):
        asked = call.form()
        n = 1 if in_session and "q" in asked else int(asked.get("page", 1))
        word = "garden" if "q" in asked else "related" if in_session else "other"
        first = 3 * n - 2 + 100 * (word == "other")
        more = f'<a href="/find?page={n + 1}">Next page</a>' * (n < 3)
        return page(listing(range(first, first + 3), word) + more)

    volumes, ending = search(serve(answering(find)))
    assert (volumes, ending.complete) == (list(range(1, 10)), True)


def test_next_under_two_records_that_brings_them_again_is_no_loop(serve):
    volumes, ending = search(serve(answering(page(listing([1, 2]) + next_link(2)))))
    assert (volumes, ending.complete) == ([1, 2], True)


LINK = '<a href="/find?q=garden&page={}"{}>{}</a>'
GUARDED = "<script>function ok() { if (gone()) { location.href = '/x'; return false } }</script>"


@pytest.mark.parametrize(
    "pager",
    [
        lambda n: "{} of {} {}".format(*map(LINK.format, (1, 4, n + 1), "   ", "14›")),
        lambda n: LINK.format(n + 1, ' onclick="return ok()"', "Next") + GUARDED,
        lambda n: LINK.format(4, "", "»"),
    ],
)
def test_no_page_is_skipped_for_the_last_pages_number_or_a_handler(serve, pager):
    shown = {n: f"<div class=pager>{pager(n)}</div>" * (n < 4) for n in range(1, 5)}
    pages = {n: page(listing(range(3 * n - 2, 3 * n + 1)) + shown[n]) for n in shown}
    assert search(serve(paged(4, pages)))[0] == list(range(1, 13))


@pytest.mark.parametrize(
    "other",
    [
        '<form method=post action="/find?q=garden"><textarea name=comment></textarea>'
        "<input type=submit name=go value=Next></form>",
        '<a href="/find?cat=sale&page=2"><img src="/banner.gif"></a>',
    ],
)
def test_comment_form_and_banner_are_no_pagers(serve, other):
    site = serve(answering(page(listing([1, 2, 3]) + other)))
    search(site)
    assert sum(call.path.startswith("/find") for call in site.calls) == 1


@pytest.mark.parametrize(("total", "complete"), [(6, True), (9, False)])
def test_a_pager_that_goes_one_page_past_the_stated_total(serve, total, complete):
    def stating(numbers, following):
        return page(f"<p>{total} results</p>{listing(numbers)}{next_link(following)}")

    tips = "".join(f"<li>Tip {n}: write the garden page yourself, and save it" for n in range(6))
    pages = {1: stating([1, 2, 3], 2), 2: stating([4, 5, 6], 3)}
    pages[3] = page(f"<ul class=hits>{tips}</ul>")
    results = tsurube.search(serve(paged(3, pages)), "garden", delay=0)
    if complete:
        assert (results.run(), results.sites[0].complete) == (6, True)
    else:
        with pytest.raises(tsurube.SiteError, match="unlike"):
            results.run()


def adverts(*items):
    """Each is a volume, its badge, and optionally a subject other than the one searched for."""
    rows = (
        f'<li class="ad">{badge and f"<span class=badge>{badge}</span>"} '
        f'<h3><a href="/ad/{n}">{subject[0] if subject else "Garden"} chair {n}</a></h3>'
        f"<p>Sold by a neighbour in street {n}.</p></li>"
        for n, badge, *subject in items
    )
    return f"<ul>{''.join(rows)}</ul>"


def test_featured_record_comes_once_whichever_page_has_its_usual_place(serve):
    first = adverts((2, "Featured"), (5, "Featured"), (1, ""), (2, ""), (3, ""))
    site = paged(2, {1: page(first + next_link(2)), 2: page(adverts((4, ""), (5, ""), (6, "")))})
    assert sorted(search(serve(site))[0]) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("top", "last", "kept"),
    [
        ((9, "Sponsored", "Office"), (4, ""), False),
        ((9, "Sponsored"), (4, ""), True),
        ((9, "Featured", "Office"), (4, ""), True),
        ((9, "Sponsored", "Office"), (4, "", "Patio"), True),
    ],
)
def test_advertisement_is_left_out_only_if_it_alone_lacks_the_query(serve, top, last, kept):
    shown = page(adverts(top, (1, ""), (2, ""), (3, ""), (5, ""), (6, ""), (7, ""), last))
    volumes, ending = search(serve(answering(shown)))
    assert (9 in volumes, "advertisements" in (ending.message or "")) == (kept, not kept)


def test_list_that_loses_a_record_while_it_is_read_is_incomplete(serve):
    first = page(f"<p>20 results</p>{listing(range(10))}{next_link(2)}")
    site = paged(2, {1: first, 2: page(f"<p>19 results</p>{listing(range(11, 20))}")})
    ending = search(serve(site))[1]
    assert (ending.complete, "changed while" in ending.message) == (False, True)


def test_event_that_recurs_under_another_day_is_no_repeat(serve):
    def days(*numbers):
        events = "".join(
            f'<div class="event"><a href="/e/{n}">Garden walk {n}</a> <i>Gate {n}</i></div>'
            for n in (1, 2, 3)
        )
        return "".join(f"<h3>{day} March 2027</h3>{events}" for day in numbers)

    site = serve(paged(2, {1: page(days(1, 2) + next_link(2)), 2: page(days(8, 9))}))
    results = tsurube.search(site, "garden", delay=0)
    assert [record.typed["date"].day for record in results][::3] == [1, 2, 8, 9]
