import re

import pytest
from pages import listing, page

import tsurube

PARTS = {"books": range(1, 8), "maps": range(11, 18)}
EVERY = [n for part in PARTS.values() for n in part]


def search(serve, first, parts=PARTS):
    def find(call):
        if call.form()["q"] != "garden":
            return page("<p>No results were found.</p>")
        part = call.form().get("part")
        return page(listing(parts[part]) if part else first)

    site = serve({"/": page(), "/find": find})
    results = tsurube.search(site, "garden", delay=0)
    volumes = sorted(int(record.title.rpartition(" ")[2]) for record in results)
    followed = [call.form()["part"] for call in site.calls if "part" in call.form()]
    return volumes, results.sites[0], followed


def link(part, label, query="garden"):
    return f'<a href="/find?q={query}&amp;part={part}">{label}</a>'


@pytest.mark.parametrize("label", ["View all results", "すべて見る"])
def test_preview_goes_on_behind_its_link_to_all_results(serve, label):
    first = f"{listing([1, 2, 3])}<p>{link('every', label)}</p>"
    volumes, ending, _ = search(serve, first, {"every": EVERY})
    assert (volumes, ending.complete) == (EVERY, True)


def test_each_section_goes_on_behind_its_own_link(serve):
    first = "".join(
        f"<section><h2>{name}</h2>{listing(part[:4])}{link(name, f'More {name}')}</section>"
        for name, part in PARTS.items()
    )
    volumes, ending, _ = search(serve, first)
    assert (volumes, ending.complete) == (EVERY, True)


@pytest.mark.parametrize(("opening", "followed"), [("<b>T</b>", ["u", "v"]), ("<b>All</b>", [])])
def test_letter_tabs_are_read_in_turn_unless_they_filter_a_whole_list(serve, opening, followed):
    first = f"<p>{opening} {link('u', 'U')} {link('v', 'V')}</p>{listing([1, 2, 3])}"
    assert search(serve, first, {"u": [4, 5], "v": [6, 7]})[2] == followed


@pytest.mark.parametrize(
    "first",
    [
        f"{listing([1, 2, 3])}<p>{link('books', 'View all results', query='roses')}</p>",
        f"{listing([1, 2, 3])}<p>{link('books', 'Books')}</p>",
        f"<p>3 results</p>{listing([1, 2, 3])}<p>{link('books', 'Show all')}</p>",
        f"{listing([1, 2, 3])}<p>Prices include tax.</p><p>{link('books', 'All branches')}</p>",
    ],
)
def test_other_searches_and_filters_are_not_followed(serve, first):
    volumes, ending, followed = search(serve, first)
    assert (volumes, ending.complete, followed) == ([1, 2, 3], True, [])


@pytest.mark.parametrize(("own", "said"), [("Books (3)", True), ("All (3)", False)])
def test_tabs_that_count_other_results_are_named(serve, own, said):
    tabs = f"<ul><li class=active>{link('books', own)}<li>{link('maps', 'Maps (2)')}</ul>"
    _, ending, followed = search(serve, tabs + listing([1, 2, 3]))
    assert ('not "Maps (2)"' in (ending.message or ""), followed) == (said, [])


def test_record_comes_once_though_the_longer_list_adds_a_parameter_to_its_link(serve):
    def find(call):
        shown = listing([1, 2, 3])
        if "part" in call.form():
            return page(re.sub(r"/books/\d", r"\g<0>?from=every", shown))
        return page(f"{shown}<p>{link('every', 'View all')}</p>")

    site = serve({"/": page(), "/find": find})
    assert len(list(tsurube.search(site, "garden", delay=0))) == 3
    assert "part" in site.calls[-1].form()
