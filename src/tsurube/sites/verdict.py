"""Is this page an answer? Results, an honest "no results", or something passed off as one."""

import logging
import re

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError
from tsurube.html import fold, text
from tsurube.records import Listing
from tsurube.sites.offered import search_forms
from tsurube.sites.sitefile import Query
from tsurube.sites.visit import Answer, Opened, Visit
from tsurube.web.obstacles import has_room_for_scripts, needs_scripts, obstacle, script_error
from tsurube.web.response import Response

log = logging.getLogger(__name__)

# No site has this word, and every encoding and search syntax can carry it.
NONSENSE = "qzxjvkwq"
# Records mostly show what was searched for. If fewer than this share do, the site is put to a test.
_ECHO_SHARE = 0.75
_PASSWORD = "input[type=password i]"


async def judge(visit: Visit, answer: Answer) -> Listing:
    """The answer's records, or none if the site really has none. Raises for anything else."""
    listing = answer.listing
    if _echoed(answer):
        return listing
    # A page that was refused its data says "no results" all the same.
    lacks = answer.page.missed or (None if listing.says_empty else answer.page.doubt)
    if lacks and (listing.says_empty or not listing.records):
        raise lacks
    if visit.site.no_results and visit.site.no_results in lines(answer):
        return replace(listing, records=[], says_empty=True)
    if blocked := stands_in(answer.page, listing, answer.opened):
        raise blocked
    if listing.says_empty and not listing.records:
        return listing
    control = await ask_nonsense(visit, answer)
    if listing.records:
        return _checked(answer, control)
    return _without_records(visit, answer, control)


def stands_in(page: Response, listing: Listing, opened: Opened) -> SiteError | None:
    """The challenge, login or error that came in place of a page of results, if any."""
    blocked = obstacle(page, login=not opened.page.tree.body.select_one(_PASSWORD))
    # Beside the search form, such words belong to a record, a side box or a refused query.
    answered = blocked and (listing.says_empty or len(listing.records) > 1)
    return None if answered and search_forms(page.tree) else blocked


async def ask_nonsense(visit: Visit, answer: Answer) -> Answer | None:
    """What the site shows when a word that matches nothing is typed instead. None if unknown."""
    query, words = answer.query, set(answer.typed.values())
    fields = tuple((name, NONSENSE if value in words else value) for name, value in query.fields)
    nonsense = Query(query.text and NONSENSE, fields)
    if nonsense == query:
        return None
    log.info("checking the answer against one for a word that matches nothing")
    try:
        return await visit.ask_afresh(answer.opened, nonsense, answer.listing.rule)
    except (QueryError, SiteError) as error:
        log.info("%s", error)
        return None


def lines(answer: Answer) -> list[str]:
    """The page's short lines of text, with "…" for whatever was typed."""
    blocks = answer.page.tree.body.select(":is(p, div, td, li, h1, h2, h3, h4, span, b, font)")
    shown = (text(e) for e in blocks if not e.select_one("p, div, td, li, form"))
    return [_masked(line, answer) for line in shown if 0 < len(line) <= 200]


def _echoed(answer: Answer) -> bool:
    """Whether the records plainly answer the query: they show its words."""
    words = [word for typed in answer.typed.values() for word in re.findall(r"\w+", fold(typed))]
    texts = [fold(record.text) for record in answer.listing.records]
    showing = sum(any(word in text for word in words) for text in texts)
    # A lone "record" that shows the query may be the site's message about it.
    lone = len(texts) == 1 and not answer.listing.records[0].url
    return bool(texts) and not lone and showing >= _ECHO_SHARE * len(texts)


def _checked(answer: Answer, control: Answer | None) -> Listing:
    """Records that don't show the query stand if another query doesn't bring them too."""

    def shown(one: Answer) -> list[str]:
        return [_masked(record.text, answer, control) for record in one.listing.records]

    if control and shown(control) == shown(answer):
        if answer.page.missed:
            raise answer.page.missed
        if answer.listing.says_empty:
            return replace(answer.listing, records=[])
        if needs_scripts(answer.page.tree) or has_room_for_scripts(answer.page.tree):
            raise script_error(answer.page.url, "results")
        raise _ignored(answer)
    return answer.listing


def _without_records(visit: Visit, answer: Answer, control: Answer | None) -> Listing:
    page, tree = answer.page, answer.page.tree
    shown = text(tree.body)
    scripted = not visit.session.settings.browser and needs_scripts(tree)
    same_as_form = shown == text(answer.opened.page.tree.body)
    # A script's hole beside the site's own new words about the search is no sign that it is needed.
    if scripted and (same_as_form or not control or _alike(answer, control)):
        raise script_error(page.url, "results")
    if same_as_form and has_room_for_scripts(tree):
        raise script_error(page.url, "results")
    if same_as_form and not _keeps_query(answer) and not visit.session.settings.browser:
        raise _ignored(answer)
    if _alike(answer, control) if control else _keeps_query(answer) or search_forms(tree):
        return replace(answer.listing, says_empty=True)
    raise SiteError(
        f"{page.url} shows neither records nor a sign that there are none. If it has records, "
        "name them with --records SELECTOR; --save-pages DIR keeps the page."
    )


def _alike(answer: Answer, control: Answer) -> bool:
    """Whether two pages say the same, but for the query and for counters and clocks."""
    one, other = (_masked(text(a.page.tree.body), answer, control) for a in (answer, control))
    return re.sub(r"\d+", "", one) == re.sub(r"\d+", "", other)


def _masked(shown: str, *answers: Answer | None) -> str:
    typed = {text for answer in answers if answer for text in answer.typed.values() if text.strip()}
    for words in sorted(typed, key=len, reverse=True):
        shown = re.sub(rf"(?<![a-z]){re.escape(words.strip())}(?![a-z])", "…", shown, flags=re.I)
    return shown


def _keeps_query(answer: Answer) -> bool:
    boxes = answer.page.tree.body.select("input[value], textarea")
    return any((box.attr("value") or box.text) in answer.typed.values() for box in boxes)


def _ignored(answer: Answer) -> SiteError:
    return SiteError(
        f"{answer.page.url} ignored the query: it shows the same whatever is asked. "
        "Try another form with --form, or --browser."
    )
