"""Add to each record the fields of the page that it links to."""

import asyncio

from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.html import Tree, fold, text
from tsurube.records import Record, column_name
from tsurube.searching.one_site.item_data import stated_fields
from tsurube.values import parse_column
from tsurube.web.obstacles import check_status, needs_scripts, obstacle, script_error
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.wrappers import Attribute, Extractor, labelled_values, learn

_AT_ONCE = 4
# Pages from earlier lists that are learned from again, so that a short last list has company.
_KEPT_PAGES = 5
_CUT_SHORT = ("…", "...")


class Details:
    """Reads the linked pages of one search. `failures` are the errors met on the way."""

    def __init__(self, session: Session) -> None:
        self.failures: list[SiteError] = []
        self._session, self._turns = session, asyncio.Semaphore(_AT_ONCE)
        self._earlier: list[tuple[Record, Tree]] = []

    async def add(self, records: list[Record], listed_on: Response) -> list[Record]:
        titles = {r.url.partition("#")[0]: r.title or "" for r in records if r.url}
        titles.pop(listed_on.url, None)
        trees = dict(await asyncio.gather(*(self._fetch(*t, listed_on) for t in titles.items())))
        linked = ((record, trees.get((record.url or "").partition("#")[0])) for record in records)
        read = [(record, tree) for record, tree in linked if tree]
        examples = [*read, *self._earlier]
        self._earlier = examples[:_KEPT_PAGES]
        found = dict(zip((id(r) for r, _ in examples), _values(examples), strict=True))
        return _typed([_joined(record, found.get(id(record), {})) for record in records])

    async def _fetch(self, url: str, title: str, listed_on: Response) -> tuple[str, Tree | None]:
        try:
            async with self._turns:
                page = await self._session.fetch(url, listed_on)
            check_status(page)
            if page.is_json:
                return url, page.tree
            if not page.is_html:
                return url, None  # A record may be a PDF, which has no fields to add.
            is_its_page = title and fold(title).rstrip(". ") in fold(text(page.tree.body))
            if not is_its_page and (blocked := obstacle(page, before=listed_on.tree)):
                raise blocked
            is_plain = not self._session.settings.browser
            if (
                not is_its_page
                and is_plain
                and needs_scripts(page.tree)
                and not stated_fields(page.tree)
            ):
                raise script_error(page.url, "details")
        except SiteError as error:
            self.failures.append(error)
            return url, None
        return url, page.tree


def _values(examples: list[tuple[Record, Tree]]) -> list[dict[str, str]]:
    """Each page's labelled and stated values, and what wrappers find of the list's own columns."""
    if not examples:
        return []
    words: dict[str, list[str]] = {}
    for record, _ in examples:
        for name, value in record.fields.items():
            if name != record.name_of("image"):
                words.setdefault(name, []).append(value)
    trees = [tree for _, tree in examples]
    found = [{column_name(k): v for k, v in page.items()} for page in labelled_values(trees)]
    for values, tree in zip(found, trees, strict=True):
        for name, value in stated_fields(tree).items():
            values.setdefault(name, value)
    wanting = [name for name in words if any(_lacks(record, name) for record, _ in examples)]
    if wanting:
        attributes = [Attribute(name, tuple(words[name])) for name in wanting]
        extractor = Extractor(learn(((t.url or "", t) for t in trees), attributes).wrappers)
        for values, tree in zip(found, trees, strict=True):
            for name, texts in (extractor.extract(tree) or {}).items():
                if len(texts) == 1:
                    values.setdefault(name, texts[0])
    return found


def _lacks(record: Record, name: str) -> bool:
    return record.fields.get(name, "…").endswith(_CUT_SHORT)


def _joined(record: Record, values: dict[str, str]) -> Record:
    """What the list said stands, unless the list cut it short."""
    fields = dict(record.fields)
    for name, value in values.items():
        name = record.name_of(name)
        start = fold(fields.get(name, "")).rstrip(". ")
        if _lacks(record, name) and fold(value).startswith(start):
            fields[name] = value
    return replace(record, title=fields.get(record.name_of("title"), record.title), fields=fields)


def _typed(records: list[Record]) -> list[Record]:
    typed = [dict(record.typed) for record in records]
    for name in dict.fromkeys(name for record in records for name in record.fields):
        column = parse_column([record.fields.get(name) for record in records], name)
        for values, value in zip(typed, column, strict=True):
            if value is not None and name != records[0].name_of("title"):
                values.setdefault(name, value)
    return [replace(record, typed=values) for record, values in zip(records, typed, strict=True)]
