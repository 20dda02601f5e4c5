"""The other ways in which a page of results offers to show itself: larger, or in another order."""

from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, quote_plus, urlsplit

import msgspec

from tsurube.forms.controls import Control, FormTree, read_forms
from tsurube.html import Element, text
from tsurube.request import Request
from tsurube.safety import address_may_change, danger
from tsurube.web.response import Response


class Offer(msgspec.Struct, frozen=True):
    """A link or an option. It sets the parameter `name` to `value`, and `label` is its text."""

    name: str
    value: str
    label: str
    element: Element
    request: Callable[[], Request | None]
    """What taking it sends. None if that takes a script, or is not surely a read."""


def offers(page: Response, wanted: Callable[[str, Element], bool]) -> list[Offer]:
    """The offers of the pull-downs, and of the links that vary this page's own address.

    `wanted` is asked of each parameter's name, with the element that sets it.
    """
    return [*_of_pull_downs(page, wanted), *_of_links(page, wanted)]


def with_parameter(query: str, name: str, value: str) -> str:
    """A query string with one parameter set. The others keep their bytes and their order."""
    key = quote_plus(name)
    pairs = query.split("&") if query else []
    new = f"{key}={quote_plus(value)}"
    changed = [new if pair.partition("=")[0] in (key, name) else pair for pair in pairs]
    return "&".join(changed if new in changed else [*changed, new])


def _of_links(page: Response, wanted: Callable[[str, Element], bool]) -> list[Offer]:
    here, found = urlsplit(page.url), []
    sent = set(parse_qsl(here.query))
    for link in page.tree.body.select("a[href*='='], option[value*='?']"):
        written = link.attr("href") or link.attr("value") or ""
        if not (written.startswith("?") or here.path.rpartition("/")[2] in written):
            continue
        there = urlsplit(url := page.tree.link(written) or "")
        if (there.netloc, there.path) != (here.netloc, here.path):
            continue
        found += [
            Offer(name, value, text(link), link, partial(_followed, link, url))
            for name, value in parse_qsl(there.query)
            if (name, value) not in sent and wanted(name, link)
        ]
    return found


def _followed(link: Element, url: str) -> Request | None:
    return None if danger(link, url) else Request("GET", url.partition("#")[0])


def _of_pull_downs(page: Response, wanted: Callable[[str, Element], bool]) -> list[Offer]:
    menus = page.tree.body.select("select[name]")
    if not any(wanted(menu.attr("name") or "", menu) for menu in menus):
        return []
    return [
        Offer(
            menu.name, o.value, o.label, menu.element, partial(_chosen, page, form, menu, o.value)
        )
        for form in read_forms(page.tree)
        for menu in form.controls
        if menu.type == "select" and not menu.disabled and wanted(menu.name, menu.element)
        for o in menu.choices
        if [o.value] != menu.initial and not o.disabled and "?" not in o.value
    ]


def _chosen(page: Response, form: FormTree, menu: Control, value: str) -> Request | None:
    from tsurube.forms import gestures

    values = {menu: [value]}
    by_itself = gestures.change(page.tree, menu, values)
    request = by_itself or gestures.send(form, values, form.default_button)
    if request is None or danger(menu.element) or address_may_change(request.url):
        return None
    if request.method != "GET":
        # A form that is posted may do anything, unless the pull-down alone posts it.
        return by_itself
    here, there = urlsplit(page.url), urlsplit(request.url)
    if page.request.method == "GET" and here[:3] == there[:3] and request.update is None:
        # Such a form often forgets the search that it stands beside. The address has it.
        query = with_parameter(here.query, menu.name, value)
        return Request("GET", here._replace(query=query, fragment="").geturl())
    return request
