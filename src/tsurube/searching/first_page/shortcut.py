"""Search a saved site without fetching its form, by the request that the form always sends.

The answer has to show that the site is as it was. Where it doesn't, the form is read after all,
and is sent only if its request has changed.
"""

import logging
import re

from tsurube.errors import SiteError
from tsurube.forms.submit import URLENCODED, urlencoded
from tsurube.html import lines, output_encoding
from tsurube.html.encoding import missing_characters
from tsurube.records import Hints, Listing
from tsurube.request import Request
from tsurube.safety import address_changes
from tsurube.searching.first_page.form_changes import has_changed
from tsurube.searching.first_page.offers import with_parameter
from tsurube.searching.first_page.page_size import best_size
from tsurube.searching.first_page.visit import Start, Visit, read_page
from tsurube.searching.judging.complaints import complaint
from tsurube.searching.judging.echo import echoes, is_like_the_probes, keeps_query, shows
from tsurube.searching.judging.relearn import fits
from tsurube.searching.judging.shifted_columns import may_have_swapped
from tsurube.searching.many_sites.filter_sort import column_named
from tsurube.searching.query import Query
from tsurube.searching.site import Shortcut, Site, SiteFile
from tsurube.searching.translate import saved_field
from tsurube.web.address import origin_of
from tsurube.web.news import masked
from tsurube.web.response import Response

log = logging.getLogger(__name__)


async def by_shortcut(visit: Visit, file: SiteFile, query: Query, wanted: float) -> Start | None:
    """The first page of results. None if the form has to be read."""
    site, shortcut = visit.site, visit.site.shortcut
    if not (shortcut and site.rule and shortcut.page == site.url) or visit.session.settings.browser:
        return None
    if site.edited or not (typed := _typed(file, site, query)):
        return None
    size = best_size(shortcut.sizes, min(shortcut.sizes, default=0), wanted)
    if not (request := request_for(shortcut, typed, size)):
        return None
    if address_changes(request.url):
        return None
    log.info("sending the saved request: %s %s", request.method, request.url)
    hints = Hints(tuple(typed.values()), None, site.rule, None, site.known)
    try:
        page = await visit.session.fetch(request, _form_page(site, request))
        listing = read_page(page, hints)
    except SiteError as error:
        if error.status == "timeout":
            raise
        log.info("%s", error)
        return None
    if not is_as_saved(site, shortcut, typed, page, hints, listing):
        log.info("its answer leaves a doubt, so reading the form")
        if listing.records or listing.says_empty:
            visit.sent_already = request, page
        return None
    return page, hints, listing


def _form_page(site: Site, request: Request) -> Response | None:
    """What the form's page would send its own site as the Referer, without fetching it."""
    if origin_of(request.url) != origin_of(site.url):
        return None
    return Response(Request("GET", site.url), 200, {}, b"")


def request_for(shortcut: Shortcut, typed: dict[str, str], size: int | None) -> Request | None:
    """The request for some words, by their boxes' keys. None if the shortcut can't carry them."""
    if not typed.keys() <= set(re.findall(r"\{([^{}]+)\}", shortcut.sends)):
        return None
    if output_encoding(shortcut.encoding) is None:
        return None
    if any(missing_characters(words, shortcut.encoding) for words in typed.values()):
        return None

    def filled(hole: re.Match[str]) -> str:
        return urlencoded([("", typed.get(hole[1], ""))], shortcut.encoding).removeprefix("=")

    query = re.sub(r"\{([^{}]+)\}", filled, shortcut.sends)
    if size and shortcut.size:
        query = with_parameter(query, shortcut.size, str(size))
    if shortcut.method == "POST":
        return Request("POST", shortcut.action, URLENCODED, query.encode())
    return Request("GET", f"{shortcut.action}?{query}")


def _typed(file: SiteFile, site: Site, query: Query) -> dict[str, str] | None:
    """What goes in which box, if each part of a query has a box of its own."""
    main = next((p for p in site.form.fields if p.main), None) if site.form else None
    parts = [(main, query.text)] if query.text else []
    parts += [(saved_field(file, site, name), value) for name, value in query.fields]
    typed = {box.key: value for box, value in parts if box and value and value.isprintable()}
    return typed if len(typed) == len(parts) else None


def is_as_saved(
    site: Site,
    shortcut: Shortcut,
    typed: dict[str, str],
    page: Response,
    hints: Hints,
    listing: Listing,
) -> bool:
    """Whether the site plainly took the whole query, and answered in the way that was learned."""
    if page.status != 200 or has_changed(shortcut, page):
        return False
    # As in `verdict`: a site lists no records for the only words sent, if it rejects them.
    is_plain = len(typed) == 1 and echoes(listing.records, hints.query) and len(listing.records) > 1
    if not is_plain and complaint(page.tree, hints, listing):
        return False
    was_heard = all(keeps_query(page, [words]) for words in typed.values())
    if not listing.records:
        said = (masked(line, hints.query) for line in lines(page.tree.body))
        return was_heard and any(line == site.no_results for line in said)
    if not fits(site, listing) or may_have_swapped(site, listing) or listing.says_empty:
        return False
    for box in site.fields:
        if box.key not in typed:
            continue
        words = [typed[box.key]]
        if box.main:
            holds = is_plain or echoes(listing.records, words)
            if not holds and was_heard and site.no_results:
                holds = is_like_the_probes(site, listing, words)
        else:
            column = column_named(site.rule, box.label) or ""
            holds = all(shows(record.fields.get(column, ""), words) for record in listing.records)
        if not holds:
            return False
    return True
