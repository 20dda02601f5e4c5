"""Learn the request that a form sends for any words, so that searches can skip the form's page."""

import logging
import re
from urllib.parse import parse_qsl

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError
from tsurube.forms import Form, fill
from tsurube.forms.submit import URLENCODED, form_encoding
from tsurube.records import Hints
from tsurube.request import Request
from tsurube.searching.first_page.form_changes import unsent_fields
from tsurube.searching.first_page.page_size import size_menu, size_offers
from tsurube.searching.first_page.shortcut import is_as_saved, request_for
from tsurube.searching.first_page.visit import Answer, Visit, read_page
from tsurube.searching.judging.probe_queries import takes_words
from tsurube.searching.site import Shortcut, Site

log = logging.getLogger(__name__)

# A token, a session's id, or a date or a year that the form fills in anew each day.
_PASSING_VALUE = r"\d{4}|\d\d?[-/.]\d\d?[-/.]\d\d|[\w+/=-]{16}"
_PASSING_NAME = r"(?i)token|csrf|nonce|sess|sid$|state|stamp|sig|auth|key$"
# It has each kind of character that a script might send otherwise than a form does.
_AWKWARD = "a B&c+/~"


async def learn_shortcut(visit: Visit, site: Site, answer: Answer) -> Shortcut | None:
    """A shortcut that has brought a new visitor the same records as the form did, if any does."""
    form = answer.opened.form
    if form.doubt or visit.session.settings.browser:
        return None
    # A page of results shows a box as it was sent, so nothing would tell that it is ticked no more.
    if any(c.type == "checkbox" and c.checked and c.name for c in form.source.controls):
        return None
    boxes = [p for p in form.parameters if takes_words(p)]
    main = [box.key for box in boxes if box.main]
    shortcut = _template(form, [box.key for box in boxes]) or _template(form, main)
    if shortcut is None:
        return None
    typed = dict(answer.query.fields)
    if answer.query.text and main:
        typed[main[0]] = answer.query.text
    shortcut = replace(shortcut, page=answer.opened.address)
    for tried in dict.fromkeys((_with_sizes(shortcut, answer), shortcut)):
        if working := await _put_to_the_test(visit, site, tried, typed, answer):
            return working
    return None


def is_stale(shortcut: Shortcut, form: Form) -> bool:
    """Whether a form now sends something else than its shortcut does, such as a new default."""
    alone = ({key: _AWKWARD} for key in re.findall(r"\{([^{}]+)\}", shortcut.sends))
    return any(request_for(shortcut, typed, None) != _filled(form, typed) for typed in alone)


def _template(form: Form, keys: list[str]) -> Shortcut | None:
    """What the form sends, with a hole for each of some boxes. None if that is not all to it."""
    marks = {key: f"mark{chr(ord('a') + n)}z" for n, key in enumerate(keys[:26])}
    if not marks or not (request := _filled(form, marks)) or request.update or request.headers:
        return None
    action, _, sends = request.url.partition("?")
    if request.method == "POST":
        if request.content_type != URLENCODED:
            return None
        action, sends = request.url, request.body.decode("latin-1")
    constants = [*parse_qsl(sends), *parse_qsl(action.partition("?")[2])]
    for name, value in constants:
        is_passing = re.search(_PASSING_NAME, name) or re.search(_PASSING_VALUE, value)
        if is_passing and value not in marks.values():
            return None
    for key, mark in marks.items():
        sends = sends.replace(f"={mark}", f"={{{key}}}")
    shortcut = Shortcut("", request.method, action, sends, form_encoding(form.source))
    is_exact = all(f"{{{key}}}" in sends for key in marks) and not is_stale(shortcut, form)
    return shortcut if is_exact and ";" not in action else None


def _filled(form: Form, typed: dict[str, str]) -> Request | None:
    try:
        return fill(form, None, list(typed.items())).request
    except (QueryError, SiteError):
        return None


def _with_sizes(shortcut: Shortcut, answer: Answer) -> Shortcut:
    """With the page sizes that the form offers, or else the page of results. The usual is first."""
    if menu := size_menu(answer.opened.form):
        name, now = menu[0].key, menu[2]
        offered = [size for size, value in menu[1].items() if value == str(size)]
    else:
        found = {size: o for size, o in size_offers(answer.page).items() if o.value == str(size)}
        name = next((offer.name for offer in found.values()), "")
        now = len(answer.listing.records)
        offered = [size for size, offer in found.items() if offer.name == name and offer.request()]
    larger = sorted(size for size in offered if size > now)
    return replace(shortcut, size=name, sizes=(now, *larger)) if larger else shortcut


async def _put_to_the_test(
    visit: Visit, site: Site, shortcut: Shortcut, typed: dict[str, str], answer: Answer
) -> Shortcut | None:
    """The shortcut, if it brings a new visitor the probe's records, as a search would believe."""
    if not (request := request_for(shortcut, typed, max(shortcut.sizes, default=None))):
        return None
    log.info("probing %s with its form's request alone", site.name)
    hints = Hints(tuple(typed.values()), None, site.rule, None, site.known)
    try:
        async with Visit(visit.access, site) as other:
            page = await other.session.fetch(request)
        listing = read_page(page, hints)
    except SiteError as error:
        log.info("%s", error)
        return None
    shortcut = replace(shortcut, unsent=tuple(sorted(unsent_fields(shortcut, page))))
    old, new = ([record.text for record in one.records] for one in (answer.listing, listing))
    works = new[: len(old)] == old and is_as_saved(site, shortcut, typed, page, hints, listing)
    return shortcut if works else None
