"""Start from a page of results that was given by its address, with no form to fill in."""

from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec.structs import replace

from tsurube.errors import QueryError, SiteError
from tsurube.records import Hints
from tsurube.searching.first_page.visit import Start, Visit, read_page
from tsurube.searching.judging.complaints import complaint
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.obstacles import needs_scripts, obstacle, perhaps_scripted, script_error
from tsurube.web.response import Response


async def open_list(visit: Visit) -> Start:
    """The list at the site's address, whatever it is a list of."""
    page, hints, listing = await _read(visit)
    if listing.records or listing.says_empty:
        return page, hints, listing
    if blocked := obstacle(page) or page.missed:
        raise blocked
    if needs_scripts(page.tree):
        raise script_error(page.url, "records")
    advice = "Check the selector." if visit.records else "If it has some, pass --records SELECTOR."
    raise perhaps_scripted(SiteError(f"found no records at {page.url}. {advice}"), page.tree)


async def open_pasted_search(visit: Visit) -> Start | None:
    """The results at the site's address, if that is the address of a search already made."""
    address = urlsplit(visit.site.url)
    if not (address.query or address.path.strip("/")):
        return None
    page, hints, listing = await _read(visit)
    answers = listing.records or listing.says_empty
    if hints.query and not answers and needs_scripts(page.tree):
        raise script_error(page.url, "results")
    if hints.query and not answers:
        advice = f'Give its words as the query, as in: "{hints.query[0]}".'
        unknown = SiteError(f"found no records at {page.url}, nor a sign of none. {advice}")
        raise perhaps_scripted(unknown, page.tree)
    if hints.query:
        return page, hints, listing
    # With nothing typed, it may be a form's page that shows some news or bestsellers beside it.
    forms = search_forms(page.tree)
    sent = {name for name, value in parse_qsl(address.query) if value}
    chosen = any(parameter.key in sent for form in forms for parameter in form.parameters)
    if chosen and answers:
        return page, hints, listing
    if len(listing.records) < 2 or (forms and not address.query):
        return None
    is_paged = listing.total or await visit.session.find_next(page, 1, listing.elements)
    return (page, hints, listing) if is_paged or (sent and not forms) else None


async def _read(visit: Visit) -> Start:
    page = await visit.session.fetch(visit.site.url)
    hints = Hints(selector=visit.records)
    if page.is_html or page.is_json:
        hints = replace(hints, query=_typed(page, visit.site.url))
    listing = read_page(page, hints)
    # With no form's page to compare with, a login box or a notice may be on every page.
    is_bare = len(listing.records) < 2 and not search_forms(page.tree)
    if is_bare and (blocked := obstacle(page, login=False, own=hints.query)):
        raise blocked
    said = hints.query and not listing.records and complaint(page.tree, hints, listing)
    if said and listing.says_empty:
        raise QueryError(f'{page.url} rejected the query. It says "{said}"')
    return page, hints, listing


def _typed(page: Response, url: str) -> tuple[str, ...]:
    """The words in an address that were typed in one of its page's search boxes."""
    sent = parse_qsl(urlsplit(url).query, encoding=page.charset or "utf-8")
    spelled = unquote(url).replace("+", " ")
    typed = []
    for form in search_forms(page.tree):
        for box in form.fields:
            if box.usable and box.data_type == "string" and isinstance(box.default, str):
                named = [value for name, value in sent if name == box.name]
                is_held = box.default and (named or box.default in spelled)
                typed += [box.default] if is_held else named
    return tuple(dict.fromkeys(typed))
