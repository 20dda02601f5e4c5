"""Walk a site for its search forms, following the likeliest links first."""

import heapq
import logging
import re
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from itertools import count
from urllib.parse import unquote, urlsplit

from tsurube.errors import SiteError
from tsurube.forms import Form
from tsurube.html import Element, Tree, fold, text
from tsurube.safety import readable_links
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.obstacles import check_status
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.words import vocabulary

log = logging.getLogger(__name__)

DEFAULT_BUDGET = 15
# How promising a link is. Each step away from the first page costs one.
_PROMISE = {"advanced": 6, "search": 4, "collection": 2, "unlikely": -4}
_FRAME, _DESCRIPTION = 7, 3
# Links that differ only in their numbers lead to one kind of page, and one or two show its forms.
_MAX_ALIKE = 2
_MAX_LINK_TEXT = 40
_NO_PAGE = r"\.(pdf|zip|gz|jpe?g|png|gif|svg|css|js|json|csv|rss|atom|txt|docx?|xlsx?|mp[34]|db)$"


async def explore(
    session: Session, start: Response, budget: int = DEFAULT_BUDGET
) -> AsyncGenerator[tuple[Response, list[Form]], None]:
    """Each page visited, `start` first, with its search forms. `budget` counts requests."""
    queue: list[tuple[float, int, str, int]] = []
    seen, shapes, order = {start.url}, Counter[str](), count()
    page: Response | None = start
    depth = 0
    for left in reversed(range(budget)):
        if page:
            yield page, search_forms(page.tree)
            for promise, url in sorted(_links(page.tree), key=lambda link: -link[0]):
                shape = re.sub(r"\d+|(?<==)[^&]*", "", url) if promise < _PROMISE["search"] else url
                if url not in seen and shapes[shape] < _MAX_ALIKE:
                    seen.add(url)
                    shapes[shape] += 1
                    heapq.heappush(queue, (depth - promise, next(order), url, depth + 1))
        if not queue or not left:
            return
        _, _, url, depth = heapq.heappop(queue)
        page = await _visit(session, url, start)


async def _visit(session: Session, url: str, start: Response) -> Response | None:
    log.info("looking for a search form at %s", url)
    try:
        page = await session.fetch(url, start)
        check_status(page)
        return page if page.tree else None
    except SiteError as error:
        log.info("%s", error)
        return None


def _links(tree: Tree) -> Iterator[tuple[float, str]]:
    host = (urlsplit(tree.url or "").hostname or "").removeprefix("www.")
    places = "a[href], area[href], frame[src], iframe[src], link[rel~=search][href]"
    found = ((e, tree.link(e.attr("href") or e.attr("src"))) for e in tree.document.select(places))
    for element, url in readable_links((e, to.partition("#")[0]) for e, to in found if to):
        label = _label(element)
        parts = urlsplit(url)
        if not parts.hostname or re.search(_NO_PAGE, parts.path.lower()):
            continue
        said = _promise(label) if len(label) <= _MAX_LINK_TEXT else 0
        promise = said + _promise(unquote(f"{parts.path} {parts.query}")) / 2
        promise += {"frame": _FRAME, "iframe": _FRAME / 2, "link": _DESCRIPTION}.get(element.tag, 0)
        # A catalogue often lives on a vendor's host, so a plain "Search" may lead off the site.
        on_site = f".{parts.hostname}".endswith(f".{host}")
        if promise >= 0 and (on_site or said >= _PROMISE["search"] or element.tag == "frame"):
            yield promise - bool(parts.query) / 4, url


def _label(link: Element) -> str:
    image = link.select_one("img[alt]")
    return text(link) or (image or link).attr("alt") or link.attr("title") or ""


def _promise(words: str) -> int:
    folded, known = fold(words).replace("_", " "), vocabulary("discover")
    return next((worth for sense, worth in _PROMISE.items() if known[sense].find(folded)), 0)
