"""The part of a page that an element is in (menu, sidebar, results ...), by the markup's names."""

from functools import lru_cache

from tsurube.records.boxes import Box
from tsurube.records.markup import ITEM_WORDS, RESULT_WORDS, hides, name_words

_ZONE_WORDS = {
    "navigation": """nav navi navbar navigation menu menus submenu megamenu dropdown breadcrumb
        breadcrumbs tabs toolbar gnav masthead topbar""",
    "footer": "footer foot copyright",
    "side": "sidebar side aside widget sidenav",
    "facets": "facet facets filter filters refine refinement refinements narrow categories",
    "extras": """related recommend recommended recommendations similar popular recent recently
        featured promo carousel slider slide slides swiper banner sponsored sponsor ad ads advert
        upsell ranking suggest suggestions help tips cookie modal popup comments social share""",
    "pager": "pager pagination paging pagenav",
    "main": "main content contents",
    "results": " ".join(RESULT_WORDS),
    "items": " ".join(ITEM_WORDS),
}
_ZONE_OF_WORD = {word: zone for zone, words in _ZONE_WORDS.items() for word in words.split()}
_ZONE_OF_TAG = {
    "nav": "navigation", "header": "navigation", "menu": "navigation", "footer": "footer",
    "aside": "side", "main": "main", "article": "items", "dialog": "extras",
}  # fmt: skip
_TELLING_ENDS = ("menu", "nav", "navi", "footer", "sidebar", "results", "result", "item")
# Classes such as `has-sidebar` on a wrapper of the whole page say nothing about one part of it.
_MOST_OF_THE_PAGE = 0.7


class Zones:
    """The zones of one page."""

    def __init__(self, page: Box) -> None:
        self._page = page
        self._zones: dict[Box, frozenset[str]] = {}

    def around(self, box: Box) -> frozenset[str]:
        if box not in self._zones:
            page, own = self._page, own_zones(box) if box.parent else frozenset()
            above = self.around(box.parent) if box.parent else frozenset()
            if box.chars - box.link_chars > _MOST_OF_THE_PAGE * (page.chars - page.link_chars):
                own &= {"main", "results"}
            if box.tag == "main" or own >= {"main", "side"}:
                above, own = above - {"side", "navigation"}, own - {"side"}
            self._zones[box] = above | own
        return self._zones[box]


def own_zones(box: Box) -> frozenset[str]:
    element = box.element
    return _zones_named(box.tag, box.classes or "", element.attr("id"), element.attr("role"))


@lru_cache(1024)
def _zones_named(tag: str, classes: str, *others: str | None) -> frozenset[str]:
    words = name_words(" ".join([classes, *filter(None, others)]))
    # Names such as `leftnav` and `searchresults` run their words together.
    words += tuple(end for word in words for end in _TELLING_ENDS if word.endswith(end))
    zones = {_ZONE_OF_WORD[word] for word in words if word in _ZONE_OF_WORD}
    if tag in _ZONE_OF_TAG:
        zones.add(_ZONE_OF_TAG[tag])
    return frozenset(zones | {"hidden"} if hides(classes) else zones)
