"""A site that was saved from a page whose groups each had one record."""

import pytest

import tsurube
from tests.records.test_groups import EVENTS, LARGE, SORTS, page

FORM = '<form action="/s"><input type="search" name="q"><button>Search</button></form>'


@pytest.mark.parametrize("layout", ["dividers", "wrappers", "rows"])
def test_a_search_with_larger_groups_gives_every_record(serve, tmp_path, layout):
    def site(call):
        word = call.form().get("q")
        if word == "river":
            return page(layout, SORTS, (1,) * 6)
        if word == "pond":
            return page(layout, SORTS, LARGE).replace("river", word)
        return FORM + ("<p>No results found.</p>" if word else "")

    path = tmp_path / "sites.json"
    tsurube.add(path, serve(site), probe="river", delay=0)
    found = tsurube.search(path, "pond", delay=0)
    assert [record.title for record in found] == [one.replace("river", "pond") for one in EVENTS]
    assert found.sites[0].complete
