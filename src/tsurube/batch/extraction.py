"""Apply wrappers to many pages, and store the values."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Unpack, overload

import msgspec

from tsurube.batch.pages import Bulk, log_problem, map_pages
from tsurube.batch.shards import Problem
from tsurube.batch.sources import Pages
from tsurube.errors import InputError
from tsurube.files import StrPath
from tsurube.html import Tree, squeeze, text
from tsurube.store import Entry, Extracted, entry, stored
from tsurube.wrappers import Extractor, Wrappers
from tsurube.wrappers.migration import load_wrappers

_MAX_TITLE = 200
_HEADINGS_TRIED = 5


class Unfit(Problem, frozen=True):
    """A page that gave no values. It is `familiar` if learning saw pages of its template."""

    familiar: bool


@overload
def extract(
    wrappers: Wrappers | StrPath, pages: Pages, *, db: None = None, **options: Unpack[Bulk]
) -> Iterator[Extracted]: ...


@overload
def extract(
    wrappers: Wrappers | StrPath, pages: Pages, *, db: StrPath, **options: Unpack[Bulk]
) -> int: ...


def extract(
    wrappers: Wrappers | StrPath,
    pages: Pages,
    *,
    db: StrPath | None = None,
    **options: Unpack[Bulk],
) -> Iterator[Extracted] | int:
    """Each page's values, lazily. With `db`, store them all now and return the number of pages."""
    rows = extracted(wrappers, pages, db, options)
    return rows if db is None else sum(1 for _ in rows)


def extracted(
    wrappers: Wrappers | StrPath, pages: Pages, db: StrPath | None, options: Bulk
) -> Generator[Extracted, None, None]:
    """With `db`, a page comes out once it is committed."""
    if not isinstance(wrappers, Wrappers):
        wrappers = load_wrappers(wrappers)
    work = partial(_entries, Extractor(wrappers), None if db is None else Path.cwd())
    entries = _fitting(map_pages(pages, work, **options), options.get("on_problem") or log_problem)
    if db is None:
        return (one.page for one in entries)
    names = [*wrappers.attributes, *(name for t in wrappers.templates for name in t.wrappers)]
    # The title is for the database. A row is the same with `db` as without.
    pages_stored = stored(db, list(dict.fromkeys(names)), entries)
    return _untitled(pages_stored)


def _untitled(pages: Generator[Extracted, None, None]) -> Generator[Extracted, None, None]:
    with closing(pages):
        yield from (Extracted(page.source, page.values) for page in pages)


def _entries(
    extractor: Extractor, folder: Path | None, source: str, tree: Tree
) -> list[Entry | Unfit]:
    """`folder` is the parent's working directory, or None if the values won't be stored."""
    if (values := extractor.extract(tree)) is None:
        template = extractor.template(tree)
        if template is None:
            why = "it is of a template that `learn` did not see"
        elif template.wrappers:
            why = "it holds none of the values"
        else:
            why = f'`learn` found none for its template, "{template.name}"'
        return [Unfit(source, InputError(f"no wrapper fits {source}: {why}."), bool(template))]
    if not folder:
        return [Entry(Extracted(source, values), "", {}, {})]
    page = Extracted(source, values, _title(tree))
    return [entry(page, _location(page, tree, folder))]


def _title(tree: Tree) -> str | None:
    """What to call a page in a list: its heading, unless that is only the site's name or logo."""
    own = tree.document.select_one("title")
    title = squeeze(own.text) if own else ""
    headings = tree.document.select("h1, h2")[:_HEADINGS_TRIED]
    opening = [one for one in map(text, headings) if one and title.startswith(one)]
    main = [text(heading) for heading in headings if heading.tag == "h1"]
    unsigned = [one for one in main if one and not title.endswith(one)]
    return next(iter(opening or unsigned), title)[:_MAX_TITLE] or None


def _location(page: Extracted, tree: Tree, folder: Path) -> str:
    if page.source == "-":
        from hashlib import sha256

        return tree.url or f"stdin:{sha256(msgspec.json.encode(page.values)).hexdigest()[:32]}"
    if "://" in page.source:
        return page.source
    return str((folder / page.source).resolve()).encode(errors="replace").decode()


def _fitting(rows: Iterable[Entry | Unfit], report: Callable[[Problem], None]) -> Iterator[Entry]:
    for row in rows:
        if isinstance(row, Unfit):
            report(row)
        else:
            yield row
