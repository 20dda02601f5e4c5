"""Learn a site by trying a few polite queries."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

from msgspec.structs import replace

from tsurube.errors import (
    BlockedError,
    ChangedError,
    QueryError,
    ScriptError,
    SiteError,
    TsurubeError,
)
from tsurube.forms.naming import further_names
from tsurube.pager import find_next
from tsurube.records.reading import corrected
from tsurube.records.unread import with_skipped
from tsurube.rules import Field
from tsurube.rules.edits import with_columns
from tsurube.searching.first_page.visit import Answer, Opened, Visit
from tsurube.searching.judging.column_names import column_for, echo_names, is_unnamed, renamed
from tsurube.searching.judging.probe_queries import guesses, probe_query, takes_words, typed_in
from tsurube.searching.judging.relearn import fits, relearned
from tsurube.searching.judging.verdict import (
    ask_instead,
    ask_nonsense,
    echoed,
    judge,
    no_results_line,
)
from tsurube.searching.memory.known_layouts import PLENTY
from tsurube.searching.one_site.browser_fallback import with_browser_if_needed
from tsurube.searching.query import Query
from tsurube.searching.site import SavedForm, Site
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.searching.translate import follow_renames
from tsurube.sites.field_columns import with_probed_columns
from tsurube.sites.shortcut import learn_shortcut
from tsurube.sites.survey import surveyed
from tsurube.web.access import Access

log = logging.getLogger(__name__)

# With these, learning a site takes about half a minute at most, at the default pace.
_MAX_PROBES, _MAX_ECHO_PROBES = 6, 4


async def learn_site(
    access: Access, site: Site, words: Sequence[str] = (), columns: Sequence[Field] = ()
) -> Site:
    """The site as it is today. What was saved of it, a user's edits too, stays where it fits."""
    return await with_browser_if_needed(
        access, site, lambda tried: _learn(access, tried, words, columns)
    )


def with_form(site: Site, opened: Opened) -> Site:
    """The site with today's form, whose fields keep the labels that they had."""
    form = opened.form
    saved = site.fields
    live = follow_renames(site.form, opened.parameters)
    labels = {live[old.key].key: old.label for old in saved if old.key in live}
    fields = tuple(replace(p, label=labels.get(p.key, p.label)) for p in opened.parameters)
    action = form.action.partition("?")[0].partition(";")[0]  # The rest may be a session's id.
    shown = {parameter.key: parameter.label for parameter in opened.parameters}
    echoes = site.form.columns.items() if site.form else ()
    columns = {live[key].key: column for key, column in echoes if key in live}
    further = tuple(further_names(form.targets))
    probe = site.probe and probe_query(site, opened)
    return replace(
        site,
        url=opened.address,
        steps=opened.steps,
        form=SavedForm(form.index, form.method, action, fields, shown, columns, further),
        probe=probe,
    )


async def _learn(
    access: Access, site: Site, words: Sequence[str], columns: Sequence[Field]
) -> Site:
    async with Visit(access, site) as visit:
        opened = await surveyed(visit, await visit.open(Query()))
        if site.rule and columns:
            # They may be the very correction that the saved rule needs.
            site = replace(site, rule=with_columns(site.rule, columns))
        visit.site = site = with_form(site, opened)
        best = await _best_answer(visit, opened, words)
        if best is None:
            return site
        if site.rule is None:
            best = renamed(best, await _echo_names(visit, best))
            visit.site = await with_probed_columns(visit, best)
        elif not fits(site, best.listing):
            try:
                best = relearned(site, best)
            except ChangedError:
                best = await visit.ask_afresh(opened, best.query, None)
        listing = corrected(best.page.tree, best.listing, columns, best.hints)
        return await with_answer(visit, replace(best, listing=listing))


async def with_answer(visit: Visit, answer: Answer) -> Site:
    """The site with all that a probe's answer teaches: rule, samples, pager and empty page."""
    following = find_next(
        answer.page.tree, page=1, previous=answer.page.request, records=answer.listing.elements
    )
    nothing = await ask_nonsense(visit, answer)
    said = no_results_line(nothing) if nothing else visit.site.no_results
    said = None if said in answer.news().lines else said
    site = replace(
        visit.site.reading(with_skipped(answer.listing)), probe=answer.query, no_results=said
    )
    # A site that lists something for any word gives no answer that could vouch for a shortcut.
    is_strict = not (nothing and nothing.listing.records and not nothing.listing.reinferred)
    opened = answer.opened
    is_direct = not (opened.steps or opened.agreed or opened.others) and answer.lists == 1
    shortcut = await learn_shortcut(visit, site, answer) if is_strict and is_direct else None
    pager = following and following.label
    return replace(site, pager=pager, shortcut=shortcut)


async def _best_answer(visit: Visit, opened: Opened, words: Sequence[str]) -> Answer | None:
    """The first answer with plenty of records, or else the one with most."""
    site, best = visit.site, None
    failure: TsurubeError | None = None
    own = [query for word in words for query in typed_in(opened.form, word)]
    likely = [site.probe] if site.probe else []
    likely += islice(guesses(opened), _MAX_PROBES)
    if opened.form.doubt and not (own or site.probe):
        raise BlockedError(
            f"the form at {opened.page.url} is not surely a search, so no guess was sent to it. "
            "If it is one, give a word to try with --probe."
        )
    answered = False
    for query in dict.fromkeys(own or likely):
        try:
            answer = await visit.ask_afresh(opened, query, site.rule)
            answer = replace(answer, listing=await judge(visit, answer))
        except (QueryError, SiteError) as error:
            # Some sites that answer words forbid a search for nothing.
            forbidden = error.status == "blocked" and answered and query == Query()
            if error.status != "error" and not forbidden:
                raise
            # A site that gives an error or its form again for one word may well answer the next.
            failure = error if isinstance(error, ScriptError) else failure or error
            continue
        answered = True
        if not answer.typed and _is_a_form(answer):
            continue
        if len(answer.listing.records) > (len(best.listing.records) if best else 0):
            best = answer
            if len(answer.listing.records) >= PLENTY or query == site.probe:
                break
    if failure and (not answered or (isinstance(failure, ScriptError) and not best)):
        raise failure
    if best and not best.typed and best.query != site.probe:
        return await _for_own_word(visit, best) or best
    return best


async def _for_own_word(visit: Visit, unasked: Answer) -> Answer | None:
    """Asked nothing, a site may show its front page. A word from there brings a page of results."""
    titles = (record.title or "" for record in unasked.listing.records)
    words = Counter(word for title in titles for word in re.findall(r"[^\W\d]{4,}", title))
    for word, _ in words.most_common(1):
        for query in typed_in(unasked.opened.form, word):
            with suppress(QueryError, SiteError):
                answer = await visit.ask_afresh(unasked.opened, query, visit.site.rule)
                if echoed(answer) and len(answer.listing.records) >= PLENTY:
                    return answer
    return None


def _is_a_form(answer: Answer) -> bool:
    """Asked nothing, a site may show its full form, whose rows look like records."""
    labels = tuple(p.label for f in search_forms(answer.page.tree) for p in f.parameters if p.label)
    records = answer.listing.records
    return all(record.text.startswith(labels) and not record.url for record in records)


async def _echo_names(visit: Visit, answer: Answer) -> dict[str, str]:
    """Type an unnamed column's value into a field, and see if it comes back in that column."""
    records = answer.listing.records
    fields = records[0].fields
    boxes = [
        p
        for p in answer.opened.form.parameters
        if takes_words(p) and not p.main
        if column_for(p.label) not in fields
    ]
    # A value that every record has would come back even from a box that the site ignores.
    telling = (c for c in fields if not all(fields[c] in r.fields.get(c, "") for r in records))
    unnamed = list(filter(is_unnamed, telling))
    names: dict[str, str] = {}
    open_pairs = (
        (column, box)
        for box, column in product(boxes, unnamed)
        if column not in names and column_for(box.label) not in names.values()
    )
    for column, box in islice(open_pairs, _MAX_ECHO_PROBES):
        echo = await ask_instead(visit, answer, Query(None, ((box.key, fields[column]),)))
        if echo and echo.listing.records and not echo.listing.reinferred:
            names |= echo_names(echo)
    return names
