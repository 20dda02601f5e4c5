"""After a redesign, learn a site's record rule again from the values that it showed before."""

import logging

from msgspec.structs import replace

from tsurube.errors import ChangedError, QueryError, SiteError
from tsurube.records import Listing, find_records
from tsurube.rules import Rule
from tsurube.searching.column_names import renamed
from tsurube.searching.query import Query
from tsurube.searching.shifted_columns import has_shifted, looks_swapped, old_names
from tsurube.searching.site import Site
from tsurube.searching.translate import follow_renames
from tsurube.searching.visit import Answer, Opened, Visit

log = logging.getLogger(__name__)


def fits(site: Site, listing: Listing) -> bool:
    """Whether the saved rule read this page as it read the site when it was saved."""
    if not (site.rule and listing.records):
        return True
    return not (listing.reinferred or has_shifted(site, listing))


def probe_fits(site: Site, listing: Listing) -> bool:
    """The same for the probe's own answer, whose values should also look as they did."""
    return fits(site, listing) and not looks_swapped(site, listing)


def probe_query(site: Site, opened: Opened) -> Query:
    """The saved probe, for the form as it is today."""
    probe = site.probe or Query()
    live = follow_renames(site.form, opened.form.parameters)
    fields = tuple((live[key].key if key in live else key, value) for key, value in probe.fields)
    return Query(probe.text, fields)


def relearned(site: Site, probed: Answer) -> Answer:
    """The probe's answer under a new rule, whose columns have the names that they had."""
    listing = find_records(probed.page.tree, replace(probed.hints, rule=None))
    names = old_names(site.known, listing.records)
    if not names:
        raise ChangedError(
            f"{site.name} has changed, and no longer shows the records that it showed. "
            f"Learn it again with: tsurube add SITES.json {site.url}"
        )
    return renamed(replace(probed, listing=listing), names)


async def mended(visit: Visit, answer: Answer) -> Answer:
    """An answer that the saved rule didn't fit, read with a rule learned for this search alone."""
    site = visit.site
    if not (site.probe and site.known):
        return _read_anew(site, answer, None)
    try:
        probed = await _probed(visit, answer)
    except QueryError as error:
        raise ChangedError(f"{site.name} has changed: {error}") from error
    if probed.listing.records and probe_fits(site, probed.listing):
        return answer  # The site is as it was; this page is of another kind, such as an item's own.
    return _read_anew(site, answer, relearned(site, probed).listing.rule)


async def verified(visit: Visit, answer: Answer) -> Answer:
    """An answer whose columns may have swapped, mended if the probe shows that they have."""
    site = visit.site
    try:
        probed = await _probed(visit, answer) if site.probe else answer
    except (QueryError, SiteError) as error:
        log.info("%s", error)
        probed = answer
    if probe_fits(site, probed.listing if probed.listing.records else answer.listing):
        return answer
    return _read_anew(site, answer, relearned(site, probed).listing.rule)


async def _probed(visit: Visit, answer: Answer) -> Answer:
    log.info("checking the columns against the saved probe")
    query = probe_query(visit.site, answer.opened)
    return await visit.ask_afresh(answer.opened, query, visit.site.rule)


def _read_anew(site: Site, answer: Answer, rule: Rule | None) -> Answer:
    log.warning(
        "%s has changed. Its rule was learned afresh; `check --repair` saves it.", site.name
    )
    return replace(answer, listing=find_records(answer.page.tree, replace(answer.hints, rule=rule)))
