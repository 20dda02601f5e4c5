"""Map a function over pages. Every bulk job is this and a function."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar, Unpack

from tsurube.batch.shards import UTF_16, Note, Problem, RawPage, Shard, unreadable
from tsurube.batch.sources import Pages, shards_of
from tsurube.batch.workers import map_tasks
from tsurube.errors import InputError, SiteError, UsageError
from tsurube.html import Tree, named_encoding, overriding, resolve
from tsurube.option_names import worded

if TYPE_CHECKING:
    from tsurube.web.access import Fetching
else:
    from typing import TypedDict as Fetching  # Reading a file needs nothing of the network.

R = TypeVar("R")
Work = Callable[[str, Tree], list[R]]
Done = list[R] | Problem | Note

# Of a million pages, thousands have a stray byte. So many are named, and the rest are counted.
_MAX_NOTES = 5


class Bulk(Fetching, total=False):
    """The options of every job that reads PAGEs, beside those for fetching."""

    url: str | None
    """The address of saved pages, against which their links resolve."""
    workers: int | None
    """By default all cores, once the job has proved long enough."""
    cluster: str | None
    on_problem: Callable[[Problem], None] | None
    """Told of each page that is left out. By default it is logged as a warning."""
    on_note: Callable[[str], None] | None
    """Told of what loses no page, such as text that may be garbled. By default it is logged."""
    on_doubt: Callable[[str], None] | None
    """Told of each page whose rows may be wrong. By default it is as for `on_note`."""
    progress: Callable[[str], None] | None


class Doubted(list[R]):
    """A page's rows, which may be wrong for the reason given."""

    def __init__(self, rows: Iterable[R], doubt: str) -> None:
        super().__init__(rows)
        self.doubt = doubt


def map_pages(
    pages: Pages, work: Work[R], lists: bool = False, **options: "Unpack[Bulk]"
) -> Generator[R, None, None]:
    """The rows of `work(source, tree)` for each page, lazily and in the order of the input.

    A page that can't be read, or for which `work` raises, is a problem and doesn't stop the rest.
    If no page at all could be read, that raises. `work` and its rows must be picklable.
    Work that reads `lists` is given JSON too, and of a HAR file only the pages of results.
    """
    url, tell = options.pop("url", None), options.pop("progress", None)
    workers, cluster = options.pop("workers", None), options.pop("cluster", None)
    report = options.pop("on_problem", None) or log_problem
    note = options.pop("on_note", None) or log_problem
    doubt = options.pop("on_doubt", None) or note
    if encoding := options.get("encoding"):
        named_encoding(encoding)
    if url is not None and not resolve("?", url):
        from tsurube.web.address import typed_url

        url = typed_url(url)
    shards = shards_of(pages, options)
    job: Callable[[Shard], list[Done[R]]] = partial(_work_on_shard, work, lists, url, encoding)
    done: Iterator[list[Done[R]]] = map_tasks(job, shards, _lost, workers, cluster)
    outcomes = _without_notes(chain.from_iterable(done), note, doubt)
    for count, rows in enumerate(_succeeded(outcomes, report), 1):
        yield from rows
        if tell:
            tell(f"read {count:,} pages")


def log_problem(problem: Problem | str) -> None:
    import logging

    logging.getLogger("tsurube").warning("%s", problem)


def _without_notes(
    outcomes: Iterable[Done[R]], tell: Callable[[str], None], doubt: Callable[[str], None]
) -> Iterator[list[R] | Problem]:
    notes: set[int] = set()
    for outcome in outcomes:
        if not isinstance(outcome, Note):
            yield outcome
        elif hash(outcome) not in notes:  # Each span of an archive may say the same of it.
            notes.add(hash(outcome))
            if outcome.is_doubt:
                doubt(worded(f"{outcome.source}: {outcome.message}"))
            elif len(notes) <= _MAX_NOTES:
                tell(worded(f"{outcome.source}: {outcome.message}"))
    if len(notes) > _MAX_NOTES:
        tell(f"there are {len(notes) - _MAX_NOTES:,} more such warnings.")


def _succeeded(
    outcomes: Iterable[list[R] | Problem], report: Callable[[Problem], None]
) -> Iterator[list[R]]:
    """The first problem waits for what follows: if it is all there is, it is the job's error."""
    held: Problem | None = None
    count = failed = 0
    for count, outcome in enumerate(outcomes, 1):
        if held:
            report(held)
            held = None
        if not isinstance(outcome, Problem):
            yield outcome
            continue
        failed += 1
        if count == 1:
            held = outcome
        else:
            report(outcome)
    if held:
        raise held.error
    if not count:
        raise InputError("the input holds no HTML page. Check that it is the right file.")
    if failed == count:
        raise InputError(f"none of the {count:,} pages could be read.")


def _work_on_shard(
    work: Work[R], lists: bool, url: str | None, encoding: str | None, shard: Shard
) -> list[Done[R]]:
    done: list[Done[R]] = []
    for page in shard.pages():
        if not isinstance(page, RawPage):
            done.append(page)
        elif page.is_results in (None, lists):
            done += _work_on(page, work, lists, url, encoding)
    return done


def _work_on(
    page: RawPage, work: Work[R], lists: bool, url: str | None, encoding: str | None
) -> list[Done[R]]:
    try:
        tree = Tree(page.data, page.url or url, overriding(encoding, page.data, page.encoding))
        if _is_binary(page.data, tree):
            raise InputError("this is binary data, not an HTML page. Give the page's HTML.")
        if tree.is_json and not lists:
            raise InputError(
                "this is JSON or XML data, not an HTML page. `tsurube records` reads its records."
            )
        rows = work(page.source, tree)
        notes = [Note(page.source, tree.garbled)] if tree.garbled else []
        if isinstance(rows, Doubted):
            return [*notes, Note(page.source, rows.doubt, is_doubt=True), list(rows)]
        return [*notes, rows]
    except UsageError:
        raise
    except SiteError as error:
        return [Problem(page.source, error)]
    except InputError as error:
        return [Problem(page.source, type(error)(f"cannot read {page.source}: {error}"))]
    except Exception as error:  # One odd page in a million must not cost the other rows.
        bug = f"{error!r}. This is a bug: please report it with the page."
        return [unreadable(page.source, bug)]


def _is_binary(data: bytes, tree: Tree) -> bool:
    head = data[:1024]
    wide = head.startswith(UTF_16) or (tree.declared or "").lower().startswith("utf-16")
    return b"\0" in head and not wide and not head.lstrip(b"\xef\xbb\xbf\0\t\r\n ").startswith(b"<")


def _lost(shard: Shard) -> list[Done[R]]:
    return [unreadable(shard.name, "each worker that tried died. Give the workers more memory.")]
