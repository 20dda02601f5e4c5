"""The links on a page that are safe to follow, and the URLs in a sitemap."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from tsurube.compression import gunzip_start
from tsurube.crawling.addresses import REMEMBERED, may_be_page
from tsurube.html import Tree, resolve
from tsurube.safety import address_changes, readable_links
from tsurube.web.address import bare_url

# The sitemap protocol's own limit.
_MAX_SITEMAP_BYTES = 50 * 2**20
_LINKS = "a[href], area[href], frame[src], iframe[src], link[rel~=next][href]"


def page_links(tree: Tree, obey_nofollow: bool) -> tuple[list[str], list[str]]:
    """The links that pass the guard, in the order of the page, and those that it refuses."""
    if obey_nofollow and tree.document.select_one("meta[name=robots i][content*=nofollow i]"):
        return [], []
    links = []
    for link in tree.document.select(_LINKS):
        url = _web_url(tree.link(link.attr("href") or link.attr("src")))
        if url and may_be_page(url):
            links.append((link, url))
    readable = readable_links(links)
    followed = (
        url
        for link, url in readable
        if not (obey_nofollow and "nofollow" in (link.attr("rel") or "").lower())
    )
    refused = {url for _, url in links} - {url for _, url in readable}
    return list(dict.fromkeys(followed)), sorted(refused)


def sitemap_links(data: bytes, url: str) -> tuple[list[str], list[str]]:
    """The pages that a sitemap lists, and the further sitemaps. No entity is ever expanded."""
    source = gunzip_start(data, _MAX_SITEMAP_BYTES).decode("utf-8-sig", "replace")
    urls = [found for href in _locations(source) if (found := _web_url(resolve(href, url)))]
    safe = [found for found in urls if not address_changes(found)]
    return ([], safe) if "<sitemapindex" in source else (list(filter(may_be_page, safe)), [])


def _locations(source: str) -> Iterator[str]:
    if "<" not in source:
        yield from (line for line in source.splitlines() if line.startswith("http"))
    for raw, escaped in re.findall(r"<loc>\s*+(?:<!\[CDATA\[([^<>]*)]]>|([^<]*))", source):
        # Not html.unescape on the whole, which would read the "&copy" of a careless "&copy=1".
        yield raw or re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), escaped)


@lru_cache(REMEMBERED)
def _web_url(url: str | None) -> str | None:
    return bare_url(url) if url and url.startswith(("http://", "https://")) else None
