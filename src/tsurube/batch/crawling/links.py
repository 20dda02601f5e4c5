"""The links on a page that are safe to follow, and the URLs in a sitemap."""

import html
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from tsurube.actions import is_action
from tsurube.batch.crawling.addresses import REMEMBERED, may_be_page
from tsurube.batch.shards import GZIP
from tsurube.html import Element, Tree, resolve, text
from tsurube.web.address import bare_url

# The sitemap protocol's own limit.
_MAX_SITEMAP_BYTES = 50 * 2**20
_LINKS = "a[href], area[href], frame[src], iframe[src], link[rel~=next][href]"
# A script asks first, or sends it with another method: the plain link was never meant to be got.
_GUARDED = (
    "[data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), "
    "[data-confirm], [data-turbo-confirm], [onclick*=confirm i], [hx-post], [hx-delete]"
)
# A label this long is a title, and reading it again for each link around it would be slow.
_MAX_LABEL = 200

_is_action = lru_cache(REMEMBERED)(is_action)


def page_links(tree: Tree, obey_nofollow: bool) -> list[str]:
    """In the order of the page. A URL is dropped if its links say no more than "Delete"."""
    if obey_nofollow and tree.document.select_one("meta[name=robots i][content*=nofollow i]"):
        return []
    guarded = set(tree.document.select(_GUARDED))
    found: dict[str, None] = {}
    titled, commanded, unsafe = set[str](), set[str](), set[str]()
    for link in tree.document.select(_LINKS):
        url = _web_url(tree.link(link.attr("href") or link.attr("src")))
        if not url or not may_be_page(url):
            continue
        if not (obey_nofollow and "nofollow" in (link.attr("rel") or "").lower()):
            found[url] = None
        labels = _labels(link)
        if link in guarded:
            unsafe.add(url)
        elif any(_is_action(None, label) for label in labels if 0 < len(label) < _MAX_LABEL):
            commanded.add(url)
        elif any(map(str.isalnum, labels[0])):
            titled.add(url)  # "Buy now" often leads to the same page as the product's name.
    unsafe |= commanded - titled
    return [url for url in found if url not in unsafe and not _is_action(url)]


def sitemap_links(data: bytes, url: str) -> tuple[list[str], list[str]]:
    """The pages that a sitemap lists, and the further sitemaps. No entity is ever expanded."""
    if data.startswith(GZIP):
        with suppress(zlib.error):
            data = zlib.decompressobj(31).decompress(data, _MAX_SITEMAP_BYTES)
    source = data.decode("utf-8-sig", "replace")
    urls = [found for href in _locations(source) if (found := _web_url(resolve(href, url)))]
    safe = [found for found in urls if not is_action(found)]
    return ([], safe) if "<sitemapindex" in source else (list(filter(may_be_page, safe)), [])


def _locations(source: str) -> Iterator[str]:
    if "<" not in source:
        yield from (line for line in source.splitlines() if line.startswith("http"))
    for raw, escaped in re.findall(r"<loc>\s*+(?:<!\[CDATA\[([^<>]*)]]>|([^<]*))", source):
        # Not html.unescape on the whole, which would read the "&copy" of a careless "&copy=1".
        yield raw or re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), escaped)


def _labels(link: Element) -> list[str]:
    image = link.select_one("img[alt]")
    named = (link.attr("title"), link.attr("aria-label"), (image or link).attr("alt"))
    return [text(link), *filter(None, named)]


@lru_cache(REMEMBERED)
def _web_url(url: str | None) -> str | None:
    return bare_url(url) if url and url.startswith(("http://", "https://")) else None
