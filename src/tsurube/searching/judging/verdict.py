"""Is this page an answer? Results, an honest "no results", or something passed off as one."""

import logging
from contextlib import suppress
from itertools import chain, islice

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError
from tsurube.html import fold, text
from tsurube.records import Hints, Listing
from tsurube.searching.first_page.visit import Answer, Visit
from tsurube.searching.judging.complaints import complaint
from tsurube.searching.judging.echo import echoes, is_like_the_probes, keeps_query, showing
from tsurube.searching.judging.false_results import (
    is_furniture,
    is_unchanged,
    only_counts,
    only_searches,
    respelled,
)
from tsurube.searching.judging.probe_queries import box_named, guesses, nonsense_for, probe_query
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.news import masked, without_digits
from tsurube.web.obstacles import (
    check_status,
    has_room_for_scripts,
    needs_scripts,
    obstacle,
    perhaps_scripted,
    script_error,
)
from tsurube.web.response import Response
from tsurube.words import vocabulary

log = logging.getLogger(__name__)

_MAX_QUOTE = 200
_MAX_GUESSES = 3
_MORE_TO_COME = "frame, iframe, meta[http-equiv=refresh i]"


async def judge(visit: Visit, answer: Answer) -> Listing:
    """The answer's records, or none if the site really has none. Raises for anything else."""
    page, hints, listing = answer.page, answer.hints, answer.listing
    # A site may list records in spite of a field that it rejects, but not of the only words sent.
    is_plain = not answer.query.fields and len(listing.records) > 1
    if not is_plain and (said := complaint(page.tree, hints, listing)):
        rejection = QueryError(f'{answer.opened.address} rejected the query. It says "{said}"')
        raise stands_in(page, listing, hints) or rejection
    if only_searches(listing, hints.query, page.url) or await _is_another_list(visit, answer):
        return _empty(listing, None)
    if only_counts(listing, hints.query):
        counts = SiteError(
            f"{page.url} only counts its results, and the way on to them was not found. "
            "Open one of its lists in your browser, and give that address."
        )
        raise perhaps_scripted(counts, page.tree)
    if echoed(answer):
        return listing
    if is_furniture(listing, hints):
        listing = replace(listing, records=[])
    return await _put_to_the_test(visit, replace(answer, listing=listing))


async def _put_to_the_test(visit: Visit, answer: Answer) -> Listing:
    """Judge a page that has no records, or whose records don't show the query."""
    page, listing, no_results = answer.page, answer.listing, visit.site.no_results
    # A page that was refused its data says "no results" all the same.
    lacks = page.missed or (None if listing.says_empty else page.doubt)
    if lacks and (listing.says_empty or not listing.records):
        raise lacks
    if blocked := stands_in(page, listing, answer.hints):
        raise blocked
    if listing.says_empty and not listing.records:
        if _said_so_before(visit, answer) and not await _finds_anything(visit, answer):
            raise _ignored(answer)
        return listing
    if no_results and no_results in answer.news().lines:
        return _empty(listing, no_results)
    # The site has been seen to say that it finds nothing, and here it doesn't.
    is_as_probed = listing.records and _is_as_probed(visit.site, answer)
    if is_as_probed and _was_heard(visit, answer):
        return _with_any_respelling(listing, answer)
    control = await ask_nonsense(visit, answer)
    if not listing.records:
        return await _without_records(visit, answer, control)
    _refuse_unproved(answer)
    if answer.typed and not control and _is_the_form_again(visit, answer):
        raise _ignored(answer)
    return _with_any_respelling(_checked(answer, control), answer)


def _with_any_respelling(listing: Listing, answer: Answer) -> Listing:
    if word := respelled(answer.page.tree, listing, answer.hints.query):
        return replace(listing, doubt=f'the site changed the query: its records are for "{word}".')
    return listing


def _is_as_probed(site: Site, answer: Answer) -> bool:
    """Whether `add` saw nonsense in these same boxes find nothing, where this same list stands."""
    if not (site.no_results and answer.hints.rule) or answer.listing.reinferred:
        return False
    if not is_like_the_probes(site, answer.listing, answer.hints.query):
        return False
    probe = probe_query(site, answer.opened)
    keys = {key for key, _ in probe.fields}
    probed = (p for p in answer.opened.form.parameters if p.key in keys or (p.main and probe.text))
    return {box.label for box in probed}.issuperset(answer.typed)


def stands_in(page: Response, listing: Listing, hints: Hints) -> SiteError | None:
    """The challenge, login or error that came in place of a page of results, if any."""
    records, own = listing.records, list(hints.query)
    # Beside the search form, such words may be a record's own.
    if records and (len(records) > 1 or records[0].url) and search_forms(page.tree):
        if len(records) > 1:
            return None
        own += records[0].fields.values()
    return obstacle(page, before=hints.before, own=own)


def no_results_line(control: Answer | None) -> str | None:
    """The line in which a site says that it found nothing, with "…" for the query."""
    if not (control and control.listing.says_empty and control.listing.reason):
        return None
    reason = fold(masked(control.listing.reason, control.typed.values()))
    said = (line for line in control.news().lines if len(line) <= _MAX_QUOTE)
    return next((line for line in said if reason in fold(line)), None)


async def ask_nonsense(visit: Visit, answer: Answer) -> Answer | None:
    """What the site shows when a word that matches nothing is typed instead. None if unknown."""
    query, form = answer.query, answer.opened.form
    fields = tuple(
        (name, nonsense_for(box_named(form, name, value), value) or value)
        for name, value in query.fields
    )
    main = next((parameter for parameter in form.parameters if parameter.main), None)
    nonsense = Query(query.text and (nonsense_for(main, query.text) or query.text), fields)
    if nonsense == query:
        return None
    log.info("checking the answer against one for a word that matches nothing")
    return await ask_instead(visit, answer, nonsense)


async def ask_instead(visit: Visit, answer: Answer, query: Query) -> Answer | None:
    """What the site shows for another query. None if it refuses or fails."""
    if doubt := answer.opened.form.doubt:
        log.info("sending no probe to this form: %s", doubt)
        return None
    try:
        return await visit.ask_afresh(answer.opened, query, answer.listing.rule)
    except (QueryError, SiteError) as error:
        log.info("%s", error)
        return None


def echoed(answer: Answer) -> bool:
    return echoes(answer.listing.records, answer.hints.query)


async def _is_another_list(visit: Visit, answer: Answer) -> bool:
    """Whether a saved site's own list is absent, and what was found instead is there for any word.

    Such a list is adverts, or one that a user has rejected. After a redesign the saved rule finds
    nothing either, but then it fails on the saved probe too.
    """
    site, listing = visit.site, answer.listing
    if not (site.probe and listing.records and listing.reinferred) or listing.single_item:
        return False
    control = await ask_nonsense(visit, answer)
    if not control or not control.listing.records or control.listing.reinferred:
        return False
    with suppress(QueryError, SiteError):
        probed = await visit.ask_afresh(answer.opened, probe_query(site, answer.opened), site.rule)
        return bool(probed.listing.records) and not probed.listing.reinferred
    return False


def _said_so_before(visit: Visit, answer: Answer) -> bool:
    """Whether the form's page said "no results" too, as a template that no script filled does."""
    reason = answer.listing.reason
    said = bool(reason and reason in text(answer.opened.page.tree.body))
    return said and not _was_heard(visit, answer)


def _is_the_form_again(visit: Visit, answer: Answer) -> bool:
    return is_unchanged(answer.page.tree, answer.hints) and not _was_heard(visit, answer)


def _was_heard(visit: Visit, answer: Answer) -> bool:
    """Whether the site put the query back in its box. In a browser, it is there anyway."""
    return not visit.session.settings.browser and keeps_query(answer.page, answer.hints.query)


def _refuse_unproved(answer: Answer) -> None:
    """A form that may be sent no probe has only its records to show that it searched."""
    if (
        answer.opened.form.doubt
        and answer.typed
        and not showing(answer.listing.records, answer.hints.query)
    ):
        raise SiteError(
            f"no record at {answer.page.url} shows the query, and its form is not surely a search, "
            "so it was not tested further. Choose another with --form."
        )


def _checked(answer: Answer, control: Answer | None) -> Listing:
    """Records that don't show the query stand if a word that matches nothing brings none."""
    listing = answer.listing
    if (said := no_results_line(control)) and said in answer.news().lines:
        return _empty(listing, said)  # The records are suggestions.
    if not control or not control.listing.records or control.listing.reinferred:
        return listing
    typed = [*answer.typed.values(), *control.typed.values()]
    texts = [[masked(r.text, typed) for r in one.listing.records] for one in (answer, control)]
    # A site that matches loosely has something for any word, but more for a real one.
    real, by_chance = (
        showing(one.listing.records, answer.hints.query) for one in (answer, control)
    )
    if texts[0] != texts[1] and real > 2 * by_chance:
        return listing
    if answer.page.missed:
        raise answer.page.missed
    if listing.says_empty:
        return _empty(listing, listing.reason)
    # "No exact matches. Showing similar items" is what it says to nonsense too.
    for line in answer.news().lines:
        if vocabulary("records")["empty"].find(fold(line)) and line in control.news().lines:
            return _empty(listing, line[:_MAX_QUOTE])
    if needs_scripts(answer.page.tree) or has_room_for_scripts(answer.page.tree):
        raise script_error(answer.page.url, "results")
    raise _ignored(answer)


async def _without_records(visit: Visit, answer: Answer, control: Answer | None) -> Listing:
    """A page that doesn't say "no results" in words that we know has to prove that it means it."""
    page, tree, news = answer.page, answer.page.tree, answer.news()
    in_browser, alike = visit.session.settings.browser, not control or _alike(answer, control)
    if not in_browser and needs_scripts(tree) and (alike or not news.lines):
        raise script_error(page.url, "results")
    if not news.lines and has_room_for_scripts(tree):
        raise script_error(page.url, "results")
    said = " ".join(news.lines)[:_MAX_QUOTE]
    if alike and not answer.listing.total and not news.has(_MORE_TO_COME):
        # An error page is the same for any query too, but it is not about the query.
        about_query = "…" in said if said else keeps_query(page, answer.hints.query) or in_browser
        # A site that is down may show one notice at every address, with the query back in its box.
        # The form's page had that notice too, so it is no news.
        down = obstacle(page, login=False, own=answer.hints.query)
        is_proved = control and about_query and page.status != 404
        if (is_proved and not (down or visit.site.no_results)) or await _finds_anything(
            visit, answer
        ):
            return _empty(answer.listing, said or None)
        if down:
            raise down
    check_status(page)
    if not said and search_forms(tree):
        raise _ignored(answer)
    neither = SiteError(
        f"{page.url} shows neither records nor a sign that there are none. "
        + (f'It says "{said}"\n' if said else "")
        + "If it has records, name them with --records SELECTOR; --save-pages DIR keeps the page."
    )
    raise perhaps_scripted(neither, tree)


async def _finds_anything(visit: Visit, answer: Answer) -> bool:
    """Whether the search works at all, since some other query brings records."""
    log.info("checking that the site can find anything")
    probe = [probe_query(visit.site, answer.opened)] if visit.site.probe else []
    for query in islice(chain(probe, guesses(answer.opened)), _MAX_GUESSES):
        other = await ask_instead(visit, answer, query)
        if other and len(other.listing.records) > 1 and not _alike(answer, other):
            return True
    return False


def _empty(listing: Listing, reason: str | None) -> Listing:
    return replace(
        listing, records=[], says_empty=True, reason=listing.reason or reason, doubt=None
    )


def _alike(answer: Answer, other: Answer) -> bool:
    """Whether two pages say the same, but for the query and for counters and clocks."""
    typed = [*answer.typed.values(), *other.typed.values()]
    one, two = (without_digits(masked(text(a.page.tree.body), typed)) for a in (answer, other))
    return one == two


def _ignored(answer: Answer) -> SiteError:
    error = SiteError(
        f"{answer.page.url} ignored the query: it shows the same whatever is asked. "
        "Try another form with --form."
    )
    return perhaps_scripted(error, answer.opened.page.tree)
