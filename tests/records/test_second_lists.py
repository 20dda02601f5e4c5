import pytest

from tsurube.html import Tree
from tsurube.records import Hints, find_records

WOODS = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple"]


def cards(subject, count):
    items = (
        f'<div class="item"><h3><a href="/book/{len(subject)}{n}">{wood} {subject}</a></h3>'
        f'<span class="author">Ann {wood}son</span> <span class="price">${n + 4}.50</span></div>'
        for n, wood in enumerate(WOODS[:count])
    )
    return f'<div class="list">{"".join(items)}</div>'


def page(content):
    return Tree(f"<div id=content><h1>Search results</h1>{content}</div>", "https://a.example/s")


def found(content, query="garden", by_rule=True):
    rule = find_records(page(cards("garden", 8)), Hints(("garden",))).rule if by_rule else None
    return find_records(page(content), Hints((query,), rule=rule))


@pytest.mark.parametrize("by_rule", [True, False])
@pytest.mark.parametrize("heading", ["Our bestsellers", "Recently added"])
@pytest.mark.parametrize("count", [1, 5])
def test_extras_in_the_results_markup_are_left_out(count, heading, by_rule):
    listing = found(
        f"{cards('garden', count)}<h2>{heading}</h2>{cards('boat', 8)}", by_rule=by_rule
    )
    assert [record.title for record in listing.records] == [f"{w} garden" for w in WOODS[:count]]


@pytest.mark.parametrize("by_rule", [True, False])
def test_records_that_match_fewer_words_are_left_out(by_rule):
    rest = f"<h2>Results matching fewer words</h2>{cards('garden', 6)}"
    listing = found(cards("quiet garden", 3) + rest, "quiet garden", by_rule)
    assert (len(listing.records), listing.doubt) == (3, None)


def test_list_under_an_unknown_heading_is_never_passed_on_in_silence():
    listing = found(f"{cards('garden', 3)}<h2>Ann's shelf</h2>{cards('boat', 4)}")
    assert len(listing.records) == 3 or "Ann's shelf" in listing.doubt


@pytest.mark.parametrize(
    "content",
    [
        f"<h2>Books</h2>{cards('garden', 3)}<h2>Maps</h2>{cards('boat', 4)}",
        f"<h2>Books</h2>{cards('garden', 3)}<h2>Reviews</h2>{cards('boat', 4)}",
        f"{cards('garden', 3)}<h2>Other results</h2>{cards('boat', 4)}",
        f"{cards('garden', 3)}<h2>Featured</h2>{cards('rose garden', 4)}",
    ],
    ids=range(4),
)
def test_groups_of_the_results_are_kept(content):
    listing = found(content)
    assert (len(listing.records), listing.doubt) == (7, None)
