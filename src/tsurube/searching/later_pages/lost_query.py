"""Has a site lost the query between two pages, and gone on to list all that it has?"""

import logging
import re
from collections import Counter
from urllib.parse import parse_qsl, quote, unquote

from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.forms.submit import urlencoded
from tsurube.html import fold, text
from tsurube.pager import Next
from tsurube.pager.address import address
from tsurube.records import Hints, Listing
from tsurube.request import Request
from tsurube.searching.first_page.visit import read_page
from tsurube.searching.judging.echo import keeps_query, showing
from tsurube.searching.judging.probe_queries import NONSENSE
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.words import text_words

log = logging.getLogger(__name__)

# Where a ranking runs out of close matches, it does so in the middle of a page. A fall from
# nearly all records showing the query to nearly none, between two pages, is another list.
_NEARLY_ALL, _NEARLY_NONE = 0.9, 0.25
# A fall to this share may be either, and the site is put to a test.
_FEW = 0.7
# An estimate may be revised by half, but a total that grows this much counts something else.
_TOTAL_JUMP = 3


def forgot_query(
    page: Response, listing: Listing, before: Response, earlier: Listing, typed: tuple[str, ...]
) -> bool:
    """Whether a page lists something other than what the page before it listed."""
    if not listing.records:
        return False
    if listing.total and earlier.total:
        if listing.total == earlier.total:
            return False
        if listing.total > _TOTAL_JUMP * earlier.total and not earlier.estimated:
            return showing(listing.records, typed) < _NEARLY_ALL
    if not typed or _showing_any(listing, typed) > _NEARLY_NONE:
        return False
    if keeps_query(page, typed) and not (earlier.total and not listing.total):
        return False
    if keeps_query(before, typed) and search_forms(page.tree) and not _mentions(page, typed):
        return True  # Its box has gone blank, and nothing else speaks of the query.
    fell = showing(earlier.records, typed) >= _NEARLY_ALL
    return fell and len(listing.records) > 2


def has_fallen(listing: Listing, earlier: Listing, typed: tuple[str, ...]) -> bool:
    """Whether most records lack the query, where nearly all on the page before showed it."""
    if not listing.records or showing(listing.records, typed) > _FEW:
        return False
    return showing(earlier.records, typed) >= _NEARLY_ALL


def went_blank(
    page: Response, listing: Listing, before: Response, earlier: Listing, typed: tuple[str, ...]
) -> bool:
    """Whether a page's box has lost the query, and no total shows that the list is the same."""
    if listing.total and listing.total == earlier.total:
        return False
    return keeps_query(before, typed) and not keeps_query(page, typed)


async def lists_the_same(session: Session, urls: list[str], listing: Listing, hints: Hints) -> bool:
    """Whether any of some addresses, which know nothing of the query, brings a page's records."""
    for url in urls:
        log.info("probing %s", url)
        try:
            if texts_of(read_page(await session.fetch(url), hints)) == texts_of(listing):
                return True
        except SiteError as error:
            log.info("%s", error)
    return False


def with_other_words(page: Response, listing: Listing, hints: Hints) -> list[str]:
    """A page's address with other words in place of the query, if it has the query."""
    place, _, query = page.url.partition("?")
    encoding = page.tree.encoding
    pairs = parse_qsl(query, keep_blank_values=True, encoding=f"whatwg-{encoding}")
    # A site may check that a word is known before it loses it, so a real one is tried too.
    others = [NONSENSE, *_rare_word(listing, hints)]
    if any(value in hints.query for _, value in pairs):
        return [
            place
            + "?"
            + urlencoded([(n, w if v in hints.query else v) for n, v in pairs], encoding)
            for w in others
        ]
    site, path = place.split("/")[:3], place.split("/")[3:]
    if any(unquote(step) in hints.query for step in path):
        paths = ([quote(w) if unquote(s) in hints.query else s for s in path] for w in others)
        return [f"{'/'.join(site + steps)}?{query}".removesuffix("?") for steps in paths]
    return []


def has_only_a_position(page: Response) -> bool:
    """Anything else in a page's address may name a search that the site has kept."""
    here = address(page.request)
    return len(here.parameters) == len(here.positions) > 0 and not re.search(r"\d", here.path)


def _rare_word(listing: Listing, hints: Hints) -> list[str]:
    """A word that few of a page's records have, so that a search for it would bring others."""
    each = (dict.fromkeys(re.findall(r"[^\W\d_]{3,}", fold(r.text))) for r in listing.records)
    counts = Counter[str](word for words in each for word in words)
    asked = fold(" ".join(hints.query))
    return [word for word, _ in reversed(counts.most_common()) if word not in asked][:1]


def with_query(following: Next, first: Response) -> Next | None:
    """A link that has only a page number, with the first page's query put back in."""
    request, query = following.request, first.url.partition("?")[2]
    if not (request and request.method == first.request.method == "GET"):
        return None
    here, there = address(first.request), address(request)
    if here.path != there.path or here.positions or not here.parameters:
        return None
    if not there.positions or len(there.parameters) > len(there.positions):
        return None
    url = f"{request.url}{'&' if '?' in request.url else '?'}{query}"
    return replace(following, request=Request("GET", url))


def texts_of(listing: Listing) -> list[str]:
    return [record.text for record in listing.records]


def _showing_any(listing: Listing, typed: tuple[str, ...]) -> float:
    """The share of records with even one word of the query."""
    words = text_words(" ".join(typed))
    texts = [fold(record.text) for record in listing.records]
    return sum(any(word in shown for word in words) for shown in texts) / len(texts)


def _mentions(page: Response, typed: tuple[str, ...]) -> bool:
    shown = fold(text(page.tree.body))
    return any(fold(words) in shown for words in typed)
