"""Apply wrappers to many pages, and store the values."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Unpack, overload

import msgspec

from tsurube.batch.pages import Bulk, log_problem, map_pages
from tsurube.batch.shards import Problem
from tsurube.batch.sources import Pages
from tsurube.errors import InputError
from tsurube.files import StrPath, load_json
from tsurube.html import Tree
from tsurube.store import Entry, Extracted, entry, stored
from tsurube.wrappers import FORMAT, VERSION, Extractor, Wrappers
from tsurube.wrappers.signatures import Signatures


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
        wrappers = load_json(wrappers, Wrappers, name=FORMAT, version=VERSION)
    work = _Work(wrappers, typed=db is not None, folder=Path.cwd())
    work.extractor  # noqa: B018 (A broken wrapper is refused before any page is read.)
    entries = _fitting(map_pages(pages, work, **options), options.get("on_problem") or log_problem)
    if db is None:
        return (one.page for one in entries)
    names = [*wrappers.attributes, *(name for t in wrappers.templates for name in t.wrappers)]
    return stored(db, list(dict.fromkeys(names)), entries)


class _Work:
    def __init__(self, wrappers: Wrappers, typed: bool, folder: Path) -> None:
        self._wrappers, self._typed, self._folder = wrappers, typed, folder

    def __reduce__(self) -> tuple[object, ...]:
        """Each worker builds its own indexes."""
        return _Work, (self._wrappers, self._typed, self._folder)

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self._wrappers)

    @cached_property
    def _known(self) -> Signatures:
        return Signatures([s for template in self._wrappers.templates for s in template.signatures])

    def __call__(self, source: str, tree: Tree) -> list[Entry | Unfit]:
        if (values := self.extractor.extract(tree)) is None:
            familiar = self._known.find(tree) is not None
            why = "holds none of the values" if familiar else "is of a template that wasn't learned"
            return [Unfit(source, InputError(f"no wrapper fits {source}: it {why}."), familiar)]
        page = Extracted(source, values)
        return [entry(page, self._location(page, tree)) if self._typed else Entry(page, "", {}, {})]

    def _location(self, page: Extracted, tree: Tree) -> str:
        if page.source == "-":
            from hashlib import sha256

            return tree.url or f"stdin:{sha256(msgspec.json.encode(page.values)).hexdigest()[:32]}"
        if "://" in page.source:
            return page.source
        return str((self._folder / page.source).resolve()).encode(errors="replace").decode()


def _fitting(rows: Iterable[Entry | Unfit], report: Callable[[Problem], None]) -> Iterator[Entry]:
    for row in rows:
        if isinstance(row, Unfit):
            report(row)
        else:
            yield row
