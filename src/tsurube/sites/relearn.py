"""After a redesign, learn a site's record rule again from the values that it showed before."""

import logging

from msgspec.structs import replace

from tsurube.errors import ChangedError, QueryError
from tsurube.records import Listing, RecordRule, find_records
from tsurube.sites.columns import has_shifted, old_names, renamed
from tsurube.sites.sitefile import Query, Site
from tsurube.sites.translate import follow_renames
from tsurube.sites.visit import Answer, Opened, Visit

log = logging.getLogger(__name__)


def fits(site: Site, listing: Listing) -> bool:
    """Whether the saved rule read this page as it read the site when it was saved."""
    if not (site.rule and listing.records):
        return True
    return not listing.reinferred and not has_shifted(site.known, listing)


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
    rule: RecordRule | None = None
    if site.probe and site.known:
        try:
            probed = await visit.ask_afresh(
                answer.opened, probe_query(site, answer.opened), site.rule
            )
        except QueryError as error:
            raise ChangedError(f"{site.name} has changed: {error}") from error
        if probed.listing.records and fits(site, probed.listing):
            # The site is as it was; this page is just of another kind, such as one item's own.
            return answer
        rule = relearned(site, probed).listing.rule
    log.warning(
        "%s has changed. Its rule was learned afresh; `check --repair` saves it.", site.name
    )
    return replace(answer, listing=find_records(answer.page.tree, replace(answer.hints, rule=rule)))
