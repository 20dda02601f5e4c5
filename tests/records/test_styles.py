"""Every style of list, on pages of many results and of one, with and without a live search."""

import msgspec
import pytest
from record_pages import BOOKS, FRAME, STYLES, find, styled, titles

from tsurube.html import Tree
from tsurube.rules import Rule

LIVE = {"query": ("moon",), "before": Tree(FRAME.format(""))}
TITLES = [book[0] for book in BOOKS]

pytestmark = pytest.mark.parametrize("style", STYLES)


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("live", [False, True])
def test_titles_and_links_are_found(style, count, live):
    listing = find(styled(style, range(count), count=count < 5), **(LIVE if live else {}))
    assert titles(listing) == TITLES[:count]
    assert listing.records[1].url == "https://site.test/book/2"


@pytest.mark.parametrize("hints", [{}, LIVE], ids=["stated", "live"])
def test_one_result_is_one_record(style, hints):
    listing = find(styled(style, [2], count=not hints), **hints)
    assert titles(listing) == [TITLES[2]]
    assert not listing.single_item


def test_saved_rule_reads_other_pages_as_it_read_its_own(style):
    whole = find(styled(style, range(5)), **LIVE)
    rule = msgspec.json.decode(msgspec.json.encode(whole.rule), type=Rule)
    for numbers in ([0, 1, 2, 3, 4], [3, 4], [1]):
        later = find(styled(style, numbers), rule=rule)
        assert [r.fields for r in later.records] == [whole.records[n].fields for n in numbers]
        assert (later.reinferred, later.total) == (False, len(numbers))


def test_rule_from_a_page_of_one_result_does_not_hide_many(style):
    rule = find(styled(style, [2]), **LIVE).rule
    assert titles(find(styled(style, range(5)), rule=rule, **LIVE)) == TITLES


def test_rule_finds_nothing_on_a_page_of_no_results(style):
    rule = find(styled(style, range(5))).rule
    listing = find(FRAME.format("<p>Sorry, nothing matched your search.</p>"), rule=rule)
    assert (listing.records, listing.says_empty, listing.reinferred) == ([], True, False)
