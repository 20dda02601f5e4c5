import pytest

from tsurube.html import Tree
from tsurube.html.markup import Regions

PROSE = "<p>" + "The well is deep and its water is cold. " * 5


@pytest.mark.parametrize(
    ("markup", "regions"),
    [
        (f"<nav><a></a></nav>{PROSE}", {"navigation"}),
        (
            f"<div id=leftnav><ul class=facetList><a></a></ul></div>{PROSE}",
            {"navigation", "facets"},
        ),
        (f"<div role=dialog><a></a></div>{PROSE}", {"dialog"}),
        (f"<div class=has-sidebar><a></a></div>{PROSE}", set()),
        (f"<div class=sidebar-left><a></a>{PROSE}</div>", set()),
        (f"<div class=menu-open><main><a></a></main></div>{PROSE}", {"main"}),
        ("<article><header><a></a></header></article>", {"items"}),
    ],
)
def test_regions_around_an_element(markup, regions):
    body = Tree(markup).body
    assert Regions(body).around(body.select_one("a")) == regions
