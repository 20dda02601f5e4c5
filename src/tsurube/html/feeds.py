"""An Atom or RSS feed, in the shape of a JSON reply. Many catalogues answer a search with one."""

import re
from typing import Any

from turbohtml import parse
from turbohtml.extract import feed

from tsurube.html.layout import text

_NEXT = r"""<(?:\w+:)?link\b[^>]*\brel=["']next["'][^>]*>"""


def feed_as_json(source: str) -> dict[str, Any] | None:
    """The entries under `results`, with the total and the next page. None if it is no feed."""
    found = feed(source)
    if not found or not (found.title or found.entries):
        return None
    results = [
        {
            "title": entry.title,
            "url": entry.link,
            "author": entry.author,
            "date": entry.published or entry.updated,
            "description": _shown(entry.summary or entry.content),
        }
        for entry in found.entries
    ]
    return {"results": results} | _paging(source, len(results))


def _shown(markup: str | bytes | None) -> str | None:
    root = parse(markup).root if isinstance(markup, str) else None
    return text(root) if root else None


def _paging(source: str, count: int) -> dict[str, Any]:
    """What OpenSearch's elements and RFC 5005's link say. The library reads neither."""
    said: dict[str, Any] = {}
    if total := re.search(r"<\w+:totalResults\b[^>]*>\s*(\d{1,15})", source):
        said["total"] = int(total[1])
    if start := re.search(r"<\w+:startIndex\b[^>]*>\s*(\d{1,15})", source):
        # Most count from 1. For one that counts from 0, this may ask for a page too many.
        said["hasMore"] = max(int(start[1]) - 1, 0) + count < said.get("total", float("inf"))
    if link := re.search(_NEXT, source):
        element = parse(f"<link {link[0].split(maxsplit=1)[1]}").select_one("link")
        said["next"] = element and element.attr("href")
    return said
