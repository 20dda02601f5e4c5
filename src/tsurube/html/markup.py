"""What tags, classes and ids say about an element, whatever the site.

This is the one judge of a page's regions: whether an element is in a menu, a sidebar or the like.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from turbohtml import Element, Node

from tsurube.patterns import pattern
from tsurube.words import name_words

Region = Literal[
    "navigation", "footer", "side", "facets", "extras", "comments", "dialog", "cart", "carousel",
    "pager", "main", "results", "items",
]  # fmt: skip
# The regions that stand around a page's own content.
ASIDE: frozenset[Region] = frozenset(
    {"navigation", "footer", "side", "facets", "extras", "comments", "dialog", "cart", "carousel"}
)

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LIST_TAGS = frozenset({"ul", "ol", "table", "tbody"})
CELLS = frozenset({"td", "th"})
RESULT_WORDS = frozenset(
    "result results hit hits searchresult searchresults resultlist hitlist serp treffer".split()  # noqa: SIM905
)
ITEM_WORDS = frozenset(
    """item items product products record records entry entries post posts listing listings card
    book books doc document documents article topic thread offer tile teaser""".split()  # noqa: SIM905
)

_REGION_WORDS: dict[Region, str] = {
    "navigation": """nav navi navbar navigation menu menus submenu megamenu dropdown breadcrumb
        breadcrumbs tabs toolbar gnav masthead topbar""",
    "footer": "footer foot copyright contentinfo",
    "side": "sidebar side aside widget sidenav complementary",
    "facets": "facet facets filter filters refine refinement refinements narrow categories",
    "extras": """related recommend recommended recommendation recommendations similar popular recent
        recently featured promo banner sponsored sponsor ad ads advert upsell ranking suggest
        suggestion suggestions help tips social share newsletter""",
    "comments": "comment comments reviews",
    "dialog": "dialog modal popup cookie cookies consent",
    "cart": "cart minicart basket bag wishlist compare",
    "carousel": "carousel slider slide slides slick swiper lightbox",
    "pager": "pager pagination paging pagenav",
    "main": "main content contents",
    "results": " ".join(RESULT_WORDS),
    "items": " ".join(ITEM_WORDS),
}
_REGION_OF_WORD = {word: name for name, words in _REGION_WORDS.items() for word in words.split()}
_REGION_OF_TAG: dict[str, Region] = {
    "nav": "navigation", "header": "navigation", "menu": "navigation", "footer": "footer",
    "aside": "side", "main": "main", "article": "items", "dialog": "dialog",
}  # fmt: skip
# Names such as `leftnav` and `searchresults` run their words together.
_TELLING_ENDS = ("menu", "nav", "navi", "footer", "sidebar", "results", "result", "item")
# `has-sidebar` and `no-ads` tell what is beside an element, and not what it is.
_ABOUT_OTHERS = pattern(r"(?<!\S)(?:\S*[-_])?(?:has|with|without|no)[-_]\S*")
# A wrapper of this share of the page's text is the page, whatever its name.
_MOST_OF_THE_PAGE = 0.7
_BIG_MENU, _MENU_CHARS_A_LINK = 12, 24
_NOWHERE: frozenset[Region] = frozenset()

_PLAIN_NAME = pattern(r"[A-Za-z_][A-Za-z_-]*")
# Generated names (`sc-bdVaJa`, `kXzQpw`) change with every build of a site.
_GENERATED = pattern(r"^(?:css|sc|jsx|svelte|ng)-|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]|[a-z][A-Z]$")
# Classes with these words differ between the records of one list, or say only how it is laid out.
_PASSING = frozenset(
    """odd even first last alt alternate alternating active selected current open closed new unread
    read visited hover focus has is no not with without clearfix clear cf left right center flex
    hidden visible dark light sticky featured""".split()  # noqa: SIM905
)
_STRIPES = ("oddrow", "evenrow", "oddline", "evenline", "altrow", "rowodd", "roweven")
# A page has a few hundred class attributes; the next page of the site has the same ones.
_REMEMBERED = 4096


class Regions:
    """The regions of one page. Keep it while you ask about many elements: it remembers."""

    def __init__(self, body: Element, plain_text: Callable[[Element], int] | None = None) -> None:
        """`plain_text` gives the amount of text outside links, if the caller has measured that."""
        self._body = body
        self._plain_text = plain_text or _plain_text
        self._known: dict[Element, frozenset[Region]] = {body: _NOWHERE}
        self._page_text: int | None = None

    def around(self, element: Element) -> frozenset[Region]:
        """Every region that an element is, or is in."""
        found = self._known.get(element)
        if found is None:
            parent = element.parent
            found = self.around(parent) if type(parent) is Element else _NOWHERE
            if own := own_regions(element):
                found = self._entered(element, own, found)
            self._known[element] = found
        return found

    def is_aside(self, element: Element) -> bool:
        """Whether an element is outside the page's own content."""
        return not ASIDE.isdisjoint(self.around(element))

    def _entered(
        self, element: Element, own: frozenset[Region], above: frozenset[Region]
    ) -> frozenset[Region]:
        if element.tag == "main" or own >= {"main", "side"}:
            return (above | own) - {"side", "navigation"}
        if element.tag in ("header", "footer") and "items" in above:
            return above  # An article has a header and a footer of its own.
        if not own <= above and not ASIDE.isdisjoint(own) and self._is_the_page(element):
            own -= ASIDE
        return above | own

    def _is_the_page(self, element: Element) -> bool:
        if element.tag in _REGION_OF_TAG:
            return False
        if self._page_text is None:
            self._page_text = self._plain_text(self._body)
        return self._plain_text(element) > _MOST_OF_THE_PAGE * self._page_text


def _plain_text(element: Element) -> int:
    """About how much text an element has outside its links."""
    apart = element.select("a, script, style, select")
    return sum(map(len, element.stripped_strings)) - sum([len(e.text.strip()) for e in apart])


def may_be_a_menu(tag: str, classes: str | None) -> bool:
    """A first test for `is_big_menu`, which holds for all elements of one tag and class."""
    if tag in ("nav", "header", "footer"):
        return True
    if not classes or tag not in ("ul", "div"):
        return False
    # A `div` that is named for navigation often holds the count and the pager.
    names = classes.lower()
    return "menu" in names or "footer" in names or (tag == "ul" and "nav" in names)


def is_big_menu(element: Element) -> bool:
    """Whether an element is a menu with many links, and little else."""
    links = len(element.select("a"))
    if links <= _BIG_MENU or element.select_one("main, h1, article"):
        return False
    regions = own_regions(element)
    if regions.isdisjoint(("navigation", "footer")) or not regions <= ASIDE:
        return False
    # A page's wrapper may be called `menu-open`, but a menu leaves the page links of its own.
    if element.tag == "div" and 2 * links > len([*element.ancestors][-1].select("a")):
        return False
    texts = list(element.stripped_strings)
    # A long pager has as many links, and may have the list's total or its cap beside them.
    is_pager = 2 * sum(map(str.isdecimal, texts)) > links
    return not is_pager and sum(map(len, texts)) < links * _MENU_CHARS_A_LINK


def own_regions(element: Element) -> frozenset[Region]:
    """The regions that an element's own tag, classes, id and role name."""
    attr = element.attr
    return _regions_named(element.tag, attr("class"), attr("id"), attr("role"))


@lru_cache(_REMEMBERED)
def _regions_named(tag: str, *names: str | None) -> frozenset[Region]:
    words = name_words(_ABOUT_OTHERS.sub("", " ".join(filter(None, names))))
    for word in words:
        if word.endswith(_TELLING_ENDS):
            words += tuple(filter(word.endswith, _TELLING_ENDS))
    regions = {_REGION_OF_WORD[word] for word in words if word in _REGION_OF_WORD}
    if tag in _REGION_OF_TAG:
        regions.add(_REGION_OF_TAG[tag])
    return frozenset(regions)


def lasting_names(names: str) -> tuple[str, ...]:
    """Those of some class names that other records and later pages can be expected to share."""
    return tuple(filter(_lasts, names.split()))


@lru_cache(_REMEMBERED)
def _lasts(name: str) -> bool:
    return (
        bool(_PLAIN_NAME.fullmatch(name))
        and _PASSING.isdisjoint(name_words(name))
        and not _GENERATED.search(name)
        and not name.startswith(_STRIPES)
    )


@lru_cache(_REMEMBERED)
def kind_of(tag: str, classes: str | None) -> str:
    """A tag with its first lasting class, as in CSS."""
    name = next(filter(_lasts, classes.split()), None) if classes else None
    return f"{tag}.{name}" if name else tag


def kind_of_node(node: Node | None) -> str:
    """An element's kind. Any other node has none."""
    return kind_of(node.tag, node.attr("class")) if type(node) is Element else ""


def ancestor_at(element: Element, height: int) -> Element:
    """The element so many levels above another, or the topmost if there are fewer."""
    for _ in range(height):
        parent = element.parent
        element = parent if type(parent) is Element else element
    return element


def child_elements(element: Element) -> list[Element]:
    return [child for child in element.children if type(child) is Element]
