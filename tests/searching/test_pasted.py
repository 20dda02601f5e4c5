"""Starting from a page of results, with `search URL` and `records URL --all`."""

import pytest
from pages import FORM, listing, next_link, page, paged

import tsurube


def volumes(rows):
    return [int(row["title"].rpartition(" ")[2]) for row in rows]


@pytest.mark.parametrize("command", ["search", "records"])
def test_pasted_search_goes_on_and_fetches_each_page_once(serve, cli, command):
    site = serve(paged(3))
    ran = cli(command, f"{site}/find?q=garden", "--all", "--delay", 0)
    assert (ran.status, volumes(ran.rows)) == (0, list(range(1, 10)))
    assert site.paths == ["/find"] * 3


def test_pasted_search_that_found_nothing_is_empty(serve, cli):
    site = serve(paged(3))
    ran = cli("search", f"{site}/find?q=tulip", "--delay", 0)
    assert (ran.status, ran.rows, site.paths) == (0, [], ["/find"])


def test_a_query_replaces_the_pasted_one(serve, cli):
    assert len(cli("search", f"{serve(paged(3))}/find?q=tulip", "garden").rows) == 3


def test_later_page_reads_on_and_says_so(serve, cli):
    pages = {
        n: page(f"<p>9 results</p>{listing(range(3 * n - 2, 3 * n + 1))}{next_link(3) * (n < 3)}")
        for n in (2, 3)
    }
    ran = cli("search", f"{serve(paged(3, pages))}/find?q=garden&page=2", "--all", "--delay", 0)
    assert (ran.status, volumes(ran.rows)) == (0, [4, 5, 6, 7, 8, 9])
    assert "pages before" in ran.err


def test_short_last_page_that_says_where_it_stands_is_the_end(serve, cli):
    last = page("<p>Showing 21-23 of 23 results</p>" + listing([21, 22, 23]))
    assert cli("search", f"{serve(paged(3, {3: last}))}/find?q=garden&page=3", "--all").status == 0


@pytest.mark.parametrize(
    ("path", "html"),
    [
        ("/s/garden", page(listing([1, 2, 3]), FORM.replace('"q"', '"q" value="garden"'))),
        ("/list?shelf=4", page(listing([1, 2, 3]), "")),
        ("/shelves/4", page("<p>3 results</p>" + listing([1, 2, 3]), "")),
    ],
)
def test_other_addresses_of_results(serve, path, html):
    site = serve({path.partition("?")[0]: html})
    assert len(list(tsurube.search(site + path, delay=0))) == 3


@pytest.mark.parametrize("path", ["/", "/catalogue", "/catalogue?lang=en"])
def test_news_beside_a_form_is_no_pasted_search(serve, path):
    home = page(listing([7, 8, 9], "new"))
    site = serve({"/": home, "/catalogue": home, "/find": page(listing([1, 2]))})
    assert [r.title[-1] for r in tsurube.search(site + path, delay=0)] == ["1", "2"]


def test_records_follows_a_list_with_no_form_and_shapes_it(serve, cli):
    def shelf(call):
        n = int(call.form().get("page", 1))
        more = f'<a rel=next href="/?page={n + 1}">Next page</a>' * (n < 3)
        return page(listing(range(3 * n - 2, 3 * n + 1)) + more, "")

    site = serve({"/": shelf})
    ran = cli("records", site, "--where", "price<108", "--sort=-price", "--limit", 2, "--delay", 0)
    assert (ran.status, volumes(ran.rows)) == (0, [7, 6])
    assert [row["source"] for row in ran.rows] == [f"{site}/?page=3", f"{site}/?page=2"]


def test_records_shapes_saved_pages_too(cli, tmp_path):
    for name, numbers in {"a": [1, 5, 3], "b": [4, 2, 6]}.items():
        (tmp_path / f"{name}.html").write_text(page(listing(numbers)))
    ran = cli("records", tmp_path, "--sort", "price", "--where", "price>101")
    assert (ran.status, volumes(ran.rows)) == (0, [2, 3, 4, 5, 6])
    assert ran.rows[0]["source"].endswith("b.html")


def test_page_with_no_list_is_an_error(serve, cli):
    ran = cli("records", serve({"/": page("<p>Welcome.</p>")}), "--all", "--delay", 0)
    assert (ran.status, "found no records" in ran.err) == (1, True)
