"""What a page says about itself for machines: its JSON-LD and its microdata, in one form."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

import msgspec
from turbohtml import Element

from tsurube.html import squeeze, text
from tsurube.html.tree import Tree
from tsurube.patterns import pattern

# Real items nest three or four deep: a product, its offer, the seller, the seller's address.
_MAX_DEPTH = 8
# Types that describe the site or the page's frame, and not what the page is about.
_FRAME = frozenset(
    (
        "BreadcrumbList",
        "ImageObject",
        "ReadAction",
        "SearchAction",
        "SiteNavigationElement",
        "WPFooter",
        "WPHeader",
        "WPSideBar",
        "WebSite",
    )
)
# Types that stand beside the subject on many pages, as its publisher or its container.
_SECONDARY = frozenset(("CollectionPage", "ItemPage", "Organization", "Person", "WebPage"))
# Types for a page or a clip about something. Blogs put one around every recipe and product.
_ABOUT_IT = frozenset(("Article", "BlogPosting", "FAQPage", "NewsArticle", "VideoObject"))
_DESCRIBED = 4
_VALUE_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    **dict.fromkeys(("data", "meter"), "value"),
    "object": "data",
    "time": "datetime",
}
_ADDRESSES = pattern(r"url|image|logo|sameAs|^item$|availability|mainEntity", re.IGNORECASE)


class Thing(msgspec.Struct, frozen=True):
    """One item, such as a Product. Types and properties are named without their vocabulary."""

    types: tuple[str, ...]
    properties: "dict[str, list[str | Thing]]"

    def things(self, name: str) -> "list[Thing]":
        """The items under a property, such as an ItemList's `itemListElement`."""
        return [value for value in self.properties.get(name, ()) if isinstance(value, Thing)]

    def fields(self) -> dict[str, list[str]]:
        """Every text by its path: `name`, `offers.price`, `author.name`."""
        found: dict[str, list[str]] = {}
        for name, values in self.properties.items():
            for value in values:
                if isinstance(value, str):
                    found.setdefault(name, []).append(value)
                    continue
                for path, texts in value.fields().items():
                    found.setdefault(f"{name}.{path}", []).extend(texts)
        return found


def things(tree: Tree) -> list[Thing]:
    """A page's outermost items: those of its JSON-LD, then those of its microdata.

    A block that is not valid is left out, as search engines leave it out. Addresses are as the
    page wrote them; `tree.link` resolves one. Microdata's `itemref` is not followed.
    """
    nodes = list(_outermost(tree.document.json_ld()))
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
    found = [_from_json(node, by_id, 0) for node in nodes]
    scopes = tree.document.select("[itemscope]:not([itemscope] [itemprop])")
    return found + [_from_microdata(scope, 0) for scope in scopes]


def subject(tree: Tree) -> Thing | None:
    """The item that a page is about. None if it has none, or lists several of one type."""
    found = [thing for thing in things(tree) if _FRAME.isdisjoint(thing.types)]
    stated = [main for thing in found for main in thing.things("mainEntity")]
    primary = [thing for thing in found if _SECONDARY.isdisjoint(thing.types)]
    # A person is the subject of a profile. Beside other items, it is only the page's author.
    alone = [thing for thing in found if len(found) == 1 and "Person" in thing.types]
    particular = [one for one in primary if one.types and _ABOUT_IT.isdisjoint(one.types)]
    # An article may name its subject's maker or venue in passing, but a subject is described.
    described = [one for one in particular if len(one.properties) >= _DESCRIBED]
    candidates = (stated if len(stated) == 1 else []) or described or primary or alone
    if not candidates:
        return None
    best = max(candidates, key=lambda thing: len(thing.properties))
    name = best.properties.get("name")
    for other in candidates:
        # Related items say less than the page's own. The rows of a list all say about as much.
        as_full = len(other.properties) >= len(best.properties) - 1
        if other.types == best.types and as_full and other.properties.get("name") != name:
            return None
    return best


def _outermost(blocks: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for block in blocks:
        if isinstance(block, list):
            yield from _outermost(block)
        elif isinstance(block, dict):
            if "@graph" in block:
                yield from _outermost([block["@graph"]])
            if "@type" in block or "@graph" not in block:
                yield block


def _from_json(node: dict[str, Any], by_id: dict[str, dict[str, Any]], depth: int) -> Thing:
    properties: dict[str, list[str | Thing]] = {}
    for name, given in node.items():
        if name.startswith("@"):
            continue
        values: list[str | Thing] = []
        for value in _json_values(given):
            if not isinstance(value, dict):
                values.append(_plain(value))
            elif depth < _MAX_DEPTH:
                # {"@id": …} stands for the node of that id. Its own references are not followed,
                # since nodes refer to each other in circles.
                target = by_id.get(str(value.get("@id"))) if len(value) == 1 else None
                values.append(_from_json(target or value, {} if target else by_id, depth + 1))
        if values := [value for value in values if value != ""]:
            properties[_short(name)] = values
    return Thing(tuple(_short(str(one)) for one in _json_values(node.get("@type"))), properties)


def _json_values(given: Any) -> Iterator[Any]:
    """The values of a property, out of the lists and value objects that may hold them."""
    if isinstance(given, list):
        for one in given:
            yield from _json_values(one)
    elif isinstance(given, dict) and (keys := given.keys() & {"@value", "@list", "@set"}):
        yield from _json_values(given[min(keys)])
    elif given is not None:
        yield given


def _plain(value: object) -> str:
    """Many sites leave their entities and tags in the strings of their JSON."""
    if not isinstance(value, str):
        return msgspec.json.encode(value).decode()
    if "://" in value[:8]:  # In an address, "&copy=1" is no entity.
        return value.strip().replace("&amp;", "&")
    if "</" in value or "<br" in value:
        return text(Tree(value).body)
    return squeeze(unescape(value))


def _from_microdata(scope: Element, depth: int) -> Thing:
    """The parser has a reader too, but it ignores `content` outside `meta`, where sites use it."""
    properties: dict[str, list[str | Thing]] = {}
    for element in scope.select("[itemprop]"):
        if element.parent is None or element.parent.closest("[itemscope]") != scope:
            continue
        if element.attr("itemscope") is None:
            value: str | Thing = _microdata_text(element)
        else:
            value = _from_microdata(element, depth + 1) if depth < _MAX_DEPTH else ""
        if value != "":
            for name in (element.attr("itemprop") or "").split():
                properties.setdefault(_short(name), []).append(value)
    return Thing(tuple(map(_short, (scope.attr("itemtype") or "").split())), properties)


def _microdata_text(element: Element) -> str:
    stated = element.attr("content")
    # A link's value is its address, but a site that marks one as an author means its text.
    is_worded = element.tag == "a" and not _ADDRESSES.search(element.attr("itemprop") or "")
    if stated is None and element.tag in _VALUE_ATTRIBUTES and not (is_worded and text(element)):
        stated = element.attr(_VALUE_ATTRIBUTES[element.tag])
    return text(element) if stated is None else squeeze(stated)


def _short(name: str) -> str:
    """The last part, "Product", of "https://schema.org/Product" or "schema:Product"."""
    return name.rstrip("/").replace("#", "/").replace(":", "/").rpartition("/")[2]
