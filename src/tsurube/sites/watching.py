"""Make searches in the browser and keep all that each one fetched and showed."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing

from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.watches import Watch
from tsurube.records import Record
from tsurube.searching.first_page.visit import Visit
from tsurube.searching.later_pages.paging import Paging
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.web.access import Access

log = logging.getLogger(__name__)

# Three pages show how a page number or an offset moves.
_PAGES = 3
_MAX_WORDS = 7
# After so many words that brought few pages, a part of a word is tried, which may bring more.
_WHOLE_WORDS = 3
# Japanese has no spaces, and two of its characters make a word.
_WORD, _PART = r"[^\W\d_\u3000-\uffff]{4,}|[\u3041-\u9fff]{2}", r"[^\W\d_]{2}"


class Watcher:
    """Each search is a new visitor's. `box` is the field that words go in."""

    def __init__(self, access: Access, site: Site) -> None:
        if not (site.form and site.probe):
            raise UnlearnedError("no probe has found records.")
        typed = dict(site.probe.fields)
        boxes = [field for field in site.form.fields if field.main]
        boxes += [field for field in site.form.fields if field.key in typed]
        if not boxes:
            raise UnlearnedError("its form has no box for words.")
        self.box = boxes[0]
        self.other_fields = [field for field in site.form.fields if field is not self.box]
        self._access, self._site = access, site
        self._probe = site.probe.text or typed.get(self.box.key, "")
        self._asked: set[str] = set()
        self._titles: set[str] = set()

    async def watch(
        self, word: str, fields: Sequence[tuple[str, str]] = (), pages: int = _PAGES
    ) -> Watch:
        if self.box.main or not word:
            query = Query(word or None, tuple(fields))
        else:
            query = Query(None, ((self.box.key, word), *fields))
        said = [word, *(f"{name}={value}" for name, value in fields)]
        log.info("probing %s with %s", self._site.name, ", ".join(filter(None, said)) or "no words")
        records: list[Record] = []
        async with Visit(self._access, self._site) as visit:
            exchanges = visit.session.exchanges = []
            opened = await visit.open(query)
            if doubt := opened.form.doubt:
                raise UnlearnedError(f"its form is not surely a search: {doubt}")
            answer = await visit.ask(opened, query, self._site.rule)
            listing, ended = answer.listing, True
            if listing.records and not listing.reinferred:
                paging = Paging(visit.session, answer.page, answer.hints, listing)
                async with aclosing(paging.pages()) as results:
                    async for page in results:
                        records += page.records
                        ended = not (page.more or page.cut)
                        if not (pages := pages - 1):
                            break
        self._asked.add(word.lower())
        self._titles.update((record.title or record.text).lower() for record in records)
        anchor = listing.elements[0][0] if listing.elements and listing.elements[0] else None
        return Watch(word, answer.page, anchor, records, len(listing.records), ended, exchanges)

    async def first_watches(self) -> list[Watch]:
        """Searches for two words or more, the longest first. It has several pages if any can."""
        probe = await self.watch(self._probe)
        watches = [probe] if probe.word and probe.records else []
        for _ in range(_MAX_WORDS):
            is_long = any(not watch.ended for watch in watches)
            if len(watches) > (1 if is_long else _WHOLE_WORDS):
                break
            if word := self.new_word(short=len(watches) == _WHOLE_WORDS):
                watch = await self.watch(word)
                if watch.records:
                    watches.append(watch)
        if len(watches) < 2:
            raise UnlearnedError("no second word found records.")
        return sorted(watches, key=lambda watch: -len(watch.records))

    def new_word(self, short: bool = False) -> str | None:
        """The commonest word of the titles seen that has not been asked for, or a part of one."""
        for pattern in (_PART,) if short else (_WORD, _PART):
            each = (dict.fromkeys(re.findall(pattern, title)) for title in sorted(self._titles))
            counts = Counter[str](
                word for words in each for word in words if word not in self._asked
            )
            if counts:
                return counts.most_common(1)[0][0]
        return None
