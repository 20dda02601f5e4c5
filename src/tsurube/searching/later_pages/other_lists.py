"""Results that no pager leads to: behind "View all", each section's "More", or letter tabs.

Filters stand beside most results, and only narrow them. So a link counts here only if it repeats
the search, and says or shows that the list on the page is just a part.
"""

import logging
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from tsurube.html import Element, encode, fold, is_shown, text
from tsurube.pager.address import address
from tsurube.records import Listing, Record
from tsurube.request import Request
from tsurube.safety import danger
from tsurube.searching.first_page.visit import read_page
from tsurube.searching.later_pages.paging import Paging, ResultPage
from tsurube.web.visitor import Visitor
from tsurube.words import vocabulary

log = logging.getLogger(__name__)

_LONGEST_LABEL = 40
# A link to the rest of a list stands beside it, inside at most this many wrappers of its own.
_WRAPPERS = 3
_COUNTED = r"(\D+?)[ (\[（]*(\d[\d,.]*)件?[)\]）]?"
_OPEN_TAB = ".active, .selected, .current, .is-active, [aria-selected=true], [aria-current]"


class OtherLists:
    """For the search that `paging` reads. It `has_fields` if it asks for more than some words."""

    def __init__(self, paging: Paging, has_fields: bool) -> None:
        self._first, self._listing, self._hints = paging.first, paging.opening, paging.hints
        self._tally, self._has_fields = paging.tally, has_fields
        self._seen: set[int] = set()

    def are_offered(self) -> bool:
        """Ask at the end of the page's own list."""
        return bool(self._links)

    async def pages(
        self, own: AsyncGenerator[ResultPage, None], session: Visitor, wanted: float
    ) -> AsyncGenerator[ResultPage, None]:
        """The list's `own` pages, and then the new records of the other lists."""
        links: dict[str, Element] = {}
        async with aclosing(own):
            async for page in own:
                self._seen.update(*map(_marks, page.records))
                if not (page.more or page.cut):
                    links = self._links
                    page = replace(page, more=bool(links), note=page.note or self._other_tabs())
                yield page
        hints = replace(self._hints, rule=self._listing.rule, selector=None, known=())
        cut = None
        for number, (url, link) in enumerate(links.items(), 1):
            log.info('following "%s"', text(link))
            response = await session.act(self._first, Request("GET", url))
            listing, is_last = read_page(response, hints), number == len(links)
            if listing.reinferred and listing.records:
                cut = f'it has more behind "{text(link)}", laid out otherwise. Search from {url}'
                listing = Listing()
            paging = Paging(session, response, hints, listing, wanted=wanted)
            async with aclosing(paging.pages()) as pages:
                async for page in pages:
                    cut, more = cut or page.cut, page.more or not is_last
                    new = [one for one in page.records if self._seen.isdisjoint(_marks(one))]
                    self._seen.update(*map(_marks, new))
                    yield ResultPage(page.response, new, more, None if more else cut)

    @cached_property
    def _links(self) -> dict[str, Element]:
        """The links to the other results, by their addresses."""
        tally, links = self._tally, self._repeating_the_search
        letters = [(url, link) for url, link, label in links if re.fullmatch("[a-z]", label)]
        if letters and self._is_under_one_letter(letters[0][1]):
            return {url: link for url, link in letters if self._may_follow(url, link)}
        if len(tally.sizes) > 1 or tally.has_all:
            return {}
        words = vocabulary("pager")
        return {
            url: link
            for url, link, label in links
            if any(words[kind].find(label) for kind in ("all", "more", "the rest"))
            and self._is_beside(link)
            if self._may_follow(url, link)
        }

    def _other_tabs(self) -> str | None:
        """A word on the tabs that count other results. Those are mostly of other kinds."""
        tabs = [
            (link, int(re.sub(r"\D", "", found[2])), bool(link.closest(_OPEN_TAB)))
            for _, link, label in self._repeating_the_search
            if (found := re.fullmatch(_COUNTED, label))
        ]
        own = next(
            (link for link, count, is_open in tabs if is_open and count == self._tally.count), None
        )
        if own is None or vocabulary("pager")["all"].find(fold(text(own))):
            return None
        others = ", ".join(f'"{text(link)}"' for link, n, is_open in tabs if n and not is_open)
        return f'only its tab "{text(own)}" was read, and not {others}.' if others else None

    @cached_property
    def _repeating_the_search(self) -> list[tuple[str, Element, str]]:
        """Each link with a short label that asks for all that was asked, with that label."""
        tree, here = self._first.tree, address(self._first.request)
        typed = {encode(words, tree.encoding).decode("latin-1") for words in self._hints.query}
        asked = {pair for pair in here.parameters if pair[1] in typed}
        if not (asked and self._listing.records):
            return []
        found = []
        key = re.sub(r"\W.*", "", min(asked)[0], flags=re.ASCII)
        for link in tree.body.select(f'a[href*="{key}"][href*="="]'):
            url = tree.link(link.attr("href"))
            if len(link.text.strip()) > _LONGEST_LABEL or not url:
                continue
            there = address(Request("GET", url))
            keeps = there.parameters >= (here.parameters if self._has_fields else asked)
            is_turn = there.positions and there.positions != here.positions
            if keeps and there.host == here.host and not is_turn:
                found.append((url, link, fold(link.text)))
        return found

    def _may_follow(self, url: str, link: Element) -> bool:
        is_here = url == self._first.url or link.closest(_OPEN_TAB)
        return not is_here and is_shown(link) and not danger(link, url)

    def _is_under_one_letter(self, link: Element) -> bool:
        """Whether the titles all have one initial, and the row of letters has no "All"."""
        initials = {fold(record.title or "")[:1] for record in self._listing.records}
        row = next((e for e in link.ancestors if len(e.select("a")) > 1), link.parent or link)
        return len(initials) == 1 and not vocabulary("pager")["all"].find(fold(text(row)))

    def _is_beside(self, link: Element) -> bool:
        """Whether a link stands straight above or below some records, and in none."""
        records = {tops[0] for tops in self._listing.elements if tops}
        holders = records.union(*(record.ancestors for record in records))
        for around in islice((link, *link.ancestors), _WRAPPERS + 1):
            if around in holders:
                return False
            for siblings in (around.previous_siblings, around.next_siblings):
                if next((node for node in siblings if node.text.strip()), None) in holders:
                    return True
        return False


def _marks(record: Record) -> set[int]:
    """A record has come before if one of these has.

    A preview may show less of it than its own list does, and each list may add its own parameters
    to the record's link.
    """
    by_text = hash((record.text, (record.url or "").partition("?")[0]))
    return {by_text, hash((record.url, record.title))} if record.url else {by_text}
