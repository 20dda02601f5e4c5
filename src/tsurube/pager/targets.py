"""Where the controls of a page lead, as seen from that page."""

import msgspec

from tsurube.html import Element, Tree
from tsurube.pager.address import (
    Address,
    address,
    advances,
    commands,
    differs_by_a_number,
    enlarges,
    retreats,
    same_list,
)
from tsurube.request import Request
from tsurube.safety import danger

_ADDRESSES = ("href", "data-href", "hx-get", "data-hx-get")


class Target(msgspec.Struct, frozen=True):
    """A request, and what its address says. It is `barred` if it leads back or is an action."""

    request: Request
    place: Address
    signs: frozenset[str]
    barred: bool


def click_request(tree: Tree, element: Element) -> Request | None:
    """What a click sends. A handler that cancels it stands before the link's own address."""
    urls = (tree.link((element.attr(name) or "").strip() or None) for name in _ADDRESSES)
    link = next((Request("GET", url.partition("#")[0]) for url in urls if url), None)
    if link and "return" not in (element.attr("onclick") or ""):
        return link
    # Slow to import, and most pagers are links.
    from tsurube.pager.buttons import button_request

    return button_request(tree, element, cautious=bool(link)) or link


class Origin:
    """The page being read. A live search knows its number and the request that gave it."""

    def __init__(self, tree: Tree, page: int | None, previous: Request | None) -> None:
        self.tree, self.page = tree, page
        own = Request("GET", tree.url or "")
        self.here = address(previous or own)
        # After a redirect, the request and the page's own address differ.
        self._heres = {self.here, address(own)} if previous and tree.url else {self.here}
        # "Next", the next number and their twins below the list all lead to one place.
        self._targets: dict[object, Target | None] = {}

    def target(self, element: Element) -> Target | None:
        """Where a click leads, or None if only JavaScript knows."""
        if danger(element):
            return None
        markup = tuple(map(element.attr, (*_ADDRESSES, "onclick")))
        key = markup if element.tag in ("a", "link") else element
        if key not in self._targets:
            request = self.request(element)
            self._targets[key] = self._judge(request) if request else None
        return self._targets[key]

    def request(self, element: Element) -> Request | None:
        return click_request(self.tree, element)

    def _judge(self, request: Request) -> Target:
        there, heres = address(request), self._heres
        known = [here for here in heres if here.host]
        signs = {"advances"} if all(advances(here, there) for here in heres) else set()
        if known and all(there.host != here.host for here in known):
            signs.add("other host")
        elif any(same_list(here, there, self.page) for here in known or heres):
            signs.add("same list")
            if "advances" not in signs and any(differs_by_a_number(h, there) for h in heres):
                signs.add("differs by a number")
            elif self.page and any(enlarges(here, there) for here in heres):
                signs.add("enlarges")
        elif known and (self.page or 1) > 1:
            signs.add("unlike the pages so far")
        back = any(retreats(h, there) for h in heres) and not self._presses_again(request, there)
        barred = back or all(commands(h, there) for h in heres)
        return Target(request, there, frozenset(signs), barred)

    def _presses_again(self, request: Request, there: Address) -> bool:
        """A site that keeps the position in its session has the same button on every page."""
        numbered = there.positions or any(value == str(self.page) for _, value in there.parameters)
        again = request.method == "POST" and there == self.here
        return again and (self.page or 1) > 1 and not numbered
