"""When a saved rule doesn't fit: learn it again from the values that the site showed before.

That is for a site that has changed. Where it is a user's edit that doesn't fit, it is an error.
"""

import logging

from msgspec.structs import replace

from tsurube.errors import ChangedError, InputError, QueryError, SiteError
from tsurube.html import Element
from tsurube.records import Hints, Listing, find_records
from tsurube.records.reading import unfilled, with_names_of
from tsurube.rules import Field, Rule
from tsurube.rules.edits import finds_nothing, with_columns
from tsurube.rules.records import idle_fields, matches
from tsurube.rules.rule import URL
from tsurube.searching.first_page.visit import Answer, Visit
from tsurube.searching.judging.probe_queries import probe_query
from tsurube.searching.judging.shifted_columns import (
    has_lost_a_column,
    has_shifted,
    looks_swapped,
    may_have_swapped,
    mistyped,
    old_names,
)
from tsurube.searching.site import Site

log = logging.getLogger(__name__)


def fits(site: Site, listing: Listing) -> bool:
    """Whether the saved rule read this page as it read the site when it was saved."""
    if not (site.rule and listing.records):
        return True
    return not (listing.reinferred or has_shifted(site, listing) or _idle_edits(site, listing))


def _idle_edits(site: Site, listing: Listing) -> list[Field]:
    edits = [field for field in site.edited if not field.optional]
    return [] if listing.single_item else unfilled(edits, listing.records)


def check_edits(site: Site, answer: Answer) -> None:
    """Raise if something that a user wrote finds nothing on a page that has records."""
    rule, tree = site.rule, answer.page.tree
    if not rule or not answer.listing.records or answer.listing.single_item:
        return
    if site.scope_is_edited and not matches(tree, rule):
        raise InputError(
            f'the rule of {site.name} can\'t work: its "scope", "{rule.scope}", finds none of the '
            "page's records. Correct it, or delete the rule to have it learned again."
        )
    edits = [field for field in site.edited if not field.optional]
    if edits and (idle := idle_fields(tree, rule, edits)):
        raise InputError(
            f"in the rule of {site.name}, {finds_nothing(idle[0])} "
            'If only other results have this column, give it "optional": true.'
        )


def probe_fits(site: Site, listing: Listing) -> bool:
    """The same for the probe's own answer, whose values should also look as they did."""
    return fits(site, listing) and not (
        looks_swapped(site, listing) or has_lost_a_column(site, listing)
    )


def relearned(site: Site, probed: Answer) -> Answer:
    """The probe's answer under a new rule, whose columns have the names that they had."""
    check_edits(site, probed)
    listing = find_records(probed.page.tree, replace(probed.hints, rule=None))
    names = old_names(site.known, listing.records)
    if not names:
        raise ChangedError(
            f"{site.name} has changed, and no longer shows the records that it showed. "
            f"Learn it again with: tsurube add SITES.json {site.url}"
        )
    return _as_named(site, probed, listing, names)


def _as_named(site: Site, answer: Answer, fresh: Listing, names: dict[str, str]) -> Answer:
    """An answer under the rule that was inferred for it, with the saved names and edits."""
    assert site.rule
    assert fresh.rule
    rule = _with_edits(site, with_names_of(site.rule, fresh.rule.renamed(names)), answer, fresh)
    hints = replace(answer.hints, rule=rule, selector=None)
    return replace(answer, listing=find_records(answer.page.tree, hints))


def _with_edits(site: Site, new: Rule, probed: Answer, listing: Listing) -> Rule:
    """A new rule with what the user made of the old: its roles, its own columns and no others."""
    assert site.rule
    old = {field.name: field for field in reversed(site.rule.fields)}
    kept = [replace(f, role=old[f.name].role) if f.name in old else f for f in new.fields]
    # The user's own columns stay wherever they still find something.
    own = [
        field for field in site.rule.fields if field.name not in new.names or field in site.edited
    ]
    own = [field for field in own if field in site.edited or not (field.among or field.column)]
    new = replace(new, fields=tuple(kept))
    idle = idle_fields(probed.page.tree, with_columns(new, own), own)
    new = with_columns(new, [field for field in own if field not in idle or field.optional])
    # A column that the old rule lacked was deleted, unless it may be one that has gone missing.
    if set(site.rule.names) <= set(new.names):
        return replace(new, fields=tuple(f for f in new.fields if f.name in old or f.role == URL))
    deleted = site.deleted_values
    unwanted = {n for r in listing.records for n, v in r.fields.items() if v in deleted} - set(old)
    return replace(new, fields=tuple(field for field in new.fields if field.name not in unwanted))


async def with_a_fitting_rule(visit: Visit, answer: Answer) -> Answer:
    """An answer that a saved rule has read, or read again if that rule no longer fits."""
    if not fits(visit.site, answer.listing):
        return await mended(visit, answer)
    if may_have_swapped(visit.site, answer.listing):
        return await verified(visit, answer)
    return answer


async def mended(visit: Visit, answer: Answer) -> Answer:
    """An answer that the saved rule didn't fit, read with a rule learned for this search alone."""
    site = visit.site
    if not (site.probe and site.known):
        check_edits(site, answer)
        return _read_anew(site, answer, None)
    try:
        probed = await _probed(visit, answer)
    except QueryError as error:
        raise ChangedError(f"{site.name} has changed: {error}") from error
    if probed.listing.records and probe_fits(site, probed.listing):
        # The site is as it was. This page lacks the results, or is of another kind: an item's own.
        if _is_beside_results(answer.listing, probed):
            return replace(answer, listing=Listing(says_empty=True))
        return _in_its_own_columns(site, answer)
    return _read_anew(site, answer, relearned(site, probed).listing.rule)


def _in_its_own_columns(site: Site, answer: Answer) -> Answer:
    """An answer read afresh, if that finds values of the right kind where the saved rule didn't.

    A site may show a column more for some of its stock. But "ask for the price" is no such case.
    """
    listing = answer.listing
    if listing.reinferred or not (wrong := mistyped(site, listing)):
        return answer
    fresh = find_records(answer.page.tree, replace(answer.hints, rule=None))
    if not fresh.rule or fresh.elements != listing.elements:
        return answer
    anew = _as_named(site, answer, fresh, old_names(site.known, fresh.records))
    typed = {name for record in anew.listing.records for name in record.typed}
    return anew if wrong & (typed - mistyped(site, anew.listing)) else answer


def _is_beside_results(listing: Listing, probed: Answer) -> bool:
    """Whether a list stands on the probe's page too, apart from the results, as adverts do."""
    if not listing.rule or listing.single_item:
        return False
    there = find_records(probed.page.tree, Hints(rule=listing.rule, selector=listing.rule.scope))
    results = {element for run in probed.listing.elements for element in run}
    others = {element for run in there.elements for element in run}
    return bool(there.records) and _are_outside(others, results) and _are_outside(results, others)


def _are_outside(elements: set[Element], others: set[Element]) -> bool:
    return all(others.isdisjoint([element, *element.ancestors]) for element in elements)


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
