import pytest
from msgspec.structs import replace
from pages import listing, page

from tsurube.html import Tree
from tsurube.records import Hints, find, find_records


@pytest.mark.parametrize(("reason", "count"), [(None, 1), ("Nothing was found.", 0)])
def test_only_a_sentence_makes_a_page_empty_whose_record_shows_the_query(
    monkeypatch, reason, count
):
    rule, choose = find_records(Tree(page(listing(range(5))))).rule, find.choose

    def mistaken(*given):
        return replace(choose(*given), keeps_rule=False, says_empty=True, reason=reason)

    monkeypatch.setattr(find, "choose", mistaken)
    found = find_records(Tree(page(listing([7]))), Hints(("garden",), rule=rule))
    assert (len(found.records), found.says_empty) == (count, not count)
    assert reason or found.doubt
