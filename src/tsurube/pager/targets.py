"""Where the controls of a page lead, as seen from that page."""

import re
from collections.abc import Iterator
from functools import cached_property

import msgspec

from tsurube.html import Element, Tree
from tsurube.pager.address import (
    Address,
    address,
    advances,
    differs_by_a_number,
    enlarges,
    has_offset,
    repeats,
    retreats,
    same_list,
    steps,
)
from tsurube.patterns import pattern
from tsurube.request import Request

# With one of these on it or around it, a link may send something other than its address.
_SCRIPTED = "[onclick*=return], [hx-get], [hx-post], [data-hx-get], [data-hx-post]"
_TURBO = "turbo-frame, [data-turbo-frame], [data-turbo-stream]"
# A call that is given a number, and nothing of the element that it is on.
_SAME_ANYWHERE = pattern(r"(?!.*(?:this|event)).*\(.*[1-9].*")
# Short names and these may number a page, though they are too vague to be taken for one.
_MAY_NUMBER = r"(?i)pag|idx|index|argument|no$|num|^\w{1,2}$"


class Target(msgspec.Struct, frozen=True):
    """A request, and the signs in its address. It `leads_back` to this page or an earlier one."""

    request: Request
    place: Address
    signs: frozenset[str]
    leads_back: bool


class Origin:
    """The page being read.

    A live search knows its number, the request that gave it, and how many records it has.
    """

    def __init__(self, tree: Tree, page: int | None, previous: Request | None, size: int) -> None:
        self.tree, self.page, self.size = tree, page, size
        self._previous = previous
        # "Next", the next number and their twins below the list all lead to one place.
        self._targets: dict[Request, Target] = {}
        self._unread: set[str] = set()

    @cached_property
    def here(self) -> Address:
        return address(self._previous or Request("GET", self.tree.url or ""))

    @cached_property
    def heres(self) -> set[Address]:
        """After a redirect or a partial update, the request and the page's own address differ."""
        if self._previous and self.tree.url:
            return {self.here, address(Request("GET", self.tree.url))}
        return {self.here}

    def request(self, element: Element) -> Request | None:
        """What a click sends, or None if only JavaScript knows."""
        url = self.tree.link((element.attr("href") or "").strip() or None)
        if url and not element.matches(_SCRIPTED) and not element.closest(_TURBO):
            return Request("GET", url.partition("#")[0])
        # Slow to import, and most pagers are plain links.
        from tsurube.forms.gestures import click
        from tsurube.forms.transactions import posts_a_transaction

        # A script that could not be read for "Next" cannot be read for its twins either.
        code = "".join(f"{element.attr('onclick') or ''} {element.attr('href') or ''}".split())
        request = None if code in self._unread else click(self.tree, element)
        if not request and _SAME_ANYWHERE.fullmatch(code):
            self._unread.add(code)
        if request:
            return None if posts_a_transaction(self.tree, request) else request
        url = self.tree.link(element.attr("data-href") or element.attr("data-next-url"))
        return Request("GET", url.partition("#")[0]) if url else None

    def target(self, request: Request) -> Target:
        if request not in self._targets:
            there = address(request)
            back = any(retreats(here, there) for here in self.heres)
            back = back and not self._presses_again(request, there)
            signs = frozenset(self._signs(request, there))
            self._targets[request] = Target(request, there, signs, back)
        return self._targets[request]

    def _signs(self, request: Request, there: Address) -> Iterator[str]:
        heres, page = self.heres, self.page
        known = [here for here in heres if here.host]
        if goes_on := all(advances(here, there) for here in heres):
            yield "advances"
            if steps(self.here, there, page):
                yield "adds one to the page number"
        if page and self.size > 1 and has_offset(there, page * self.size):
            yield "starts after the records shown"
        # Any form that posts to the page's own address has that address's query in it.
        inherits = request.method == "POST" and "?" in request.url and request.url == self.tree.url
        if page and repeats(self.here, there) and not inherits:
            yield "repeats the search"
        if known and all(there.host != here.host for here in known):
            yield "other host"
        elif any(same_list(here, there, page) for here in known or heres):
            yield "same list"
            if not goes_on and any(differs_by_a_number(here, there) for here in heres):
                yield "differs by a number"
            elif page and any(enlarges(here, there) for here in heres):
                yield "enlarges"
        elif known and (page or 1) > 1:
            yield "unlike the pages so far"

    def _presses_again(self, request: Request, there: Address) -> bool:
        """A site that keeps the position in its session has the same button on every page."""
        numbered = there.positions or any(
            value == str(self.page) and re.search(_MAY_NUMBER, key)
            for key, value in there.parameters
        )
        again = request.method == "POST" and there == self.here
        return again and (self.page or 1) > 1 and not numbered
