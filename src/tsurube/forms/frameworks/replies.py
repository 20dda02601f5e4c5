"""The page as it stands once a script has put a reply into it.

What follows can then read that page as any other: records, pager and forms alike.
"""

import re
from collections.abc import Iterable, Mapping

from tsurube.forms.frameworks import faces, htmx, richfaces, turbo, webforms
from tsurube.html import Element, Tree
from tsurube.html.editing import Draft
from tsurube.patterns import pattern
from tsurube.request import Request, Update

_WHOLE_PAGE = pattern(r"<(?:html|body)[\s>]|<!doctype", re.IGNORECASE)


def updated_page(
    page: Tree, update: Update, reply: str, headers: Mapping[str, str], read: Iterable[Element] = ()
) -> bytes | Request | None:
    """The changed page; or the request that the reply redirects to; or None if it is a page itself.

    `read` are records that are dealt with. They are dropped, so that "load more" doesn't make each
    page longer than the last.
    """
    if moved := htmx.redirect(headers) or richfaces.redirect(headers):
        return Request("GET", page.link(moved) or moved)
    draft = Draft(page)
    target = None if update.target is None else draft.at(update.target)
    also = [(draft.at(path), swap, html) for path, swap, html in update.also]
    old = {e: e.text for e in draft.copies(read)}
    for path, values in update.held:
        if control := draft.at(path):
            draft.hold(control, values)
    adds = False
    if webforms.is_delta(reply):
        moved = webforms.apply_delta(draft, reply)
    elif faces.is_partial_response(reply):
        moved = faces.apply_partial_response(draft, reply)
    elif richfaces.is_ajax_response(reply):
        moved = richfaces.apply_ajax_response(draft, reply)
    elif not (adds := _swap_html(draft, target, update, reply, headers)):
        return None
    if moved:
        return Request("GET", page.link(moved) or moved)
    for element, swap, html in also:
        if element and swap == htmx.SPENT:
            htmx.spend(element)
        elif element:
            draft.put(element, swap, html)
    for record, text in old.items():
        if adds and record.text == text:  # Otherwise the new records went inside it.
            draft.put(record, "delete", "")
    return draft.finished()


def _swap_html(
    draft: Draft, target: Element | None, update: Update, reply: str, headers: Mapping[str, str]
) -> bool:
    """Put in a reply of htmx or Turbo. False if it is better taken as the whole page."""
    if turbo.is_stream(reply):
        turbo.apply_streams(draft, reply)
        return True
    if target is None:
        return False
    if update.select == "turbo-frame":
        return turbo.swap_frame(draft, target, update.swap, reply)
    if not update.select and _WHOLE_PAGE.search(reply):
        return False
    htmx.swap_in(draft, target, update.swap, update.select, reply, headers)
    return True
