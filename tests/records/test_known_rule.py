from unittest.mock import patch

import pytest

from tsurube.html import Tree
from tsurube.records import Hints, find_records

BOOKS = "".join(
    f'<li class="hit"><a href="/book/{n}">Garden book {n}</a> <span>by Ann Reed {n}</span></li>'
    for n in range(12)
)


def page(above: str) -> Tree:
    return Tree(f"<h1>Search</h1>{above}<ul class=results>{BOOKS}</ul>", "https://books.example/")


def by_rule(learned_on: str, applied_to: str):
    rule = find_records(page(learned_on)).rule
    return find_records(page(applied_to), Hints(("garden",), rule=rule))


@pytest.mark.parametrize(
    "above",
    [
        "Your search found <b>{}</b> documents<br>",
        "<div><h2>Books of 1990</h2><span>Showing 12 of {}</span></div>",
        "<p>{} results</p><p>Show: <a href=?n=24>24</a></p><p>In stock only</p>",
        "<p>{} results</p><p>Free delivery over 50 euros</p>",
    ],
)
def test_a_rule_reads_the_total_and_infers_nothing(above):
    rule = find_records(page(above.format(57))).rule
    with patch("tsurube.records.find.choose", side_effect=AssertionError("inferred")):
        listing = find_records(page(above.format(83)), Hints(("garden",), rule=rule))
    assert (len(listing.records), listing.total, listing.capped) == (12, 83, False)


@pytest.mark.parametrize(
    "remark",
    ["Only the first <b>100</b> results are shown.", "Your search returned over 100 records."],
)
def test_a_cap_is_noticed_on_a_page_that_a_rule_fits(remark):
    assert by_rule("<p class=n>57 results</p>", f"<p class=n>100 results</p><p>{remark}").cap == 100
