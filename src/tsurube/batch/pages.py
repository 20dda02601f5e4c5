"""Map a function over pages. Every bulk job is this and a function."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar, Unpack

from tsurube.batch.shards import UTF_16, Problem, RawPage, Shard, unreadable
from tsurube.batch.sources import Pages, shards_of
from tsurube.batch.workers import map_tasks
from tsurube.errors import InputError, SiteError, UsageError
from tsurube.html import Tree, resolve

if TYPE_CHECKING:
    from tsurube.web.access import Fetching
else:
    from typing import TypedDict as Fetching  # Reading a file needs nothing of the network.

R = TypeVar("R")
Work = Callable[[str, Tree], list[R]]


class Bulk(Fetching, total=False):
    """The options of every job that reads PAGEs, beside those for fetching."""

    url: str | None
    """The address of saved pages, against which their links resolve."""
    workers: int | None
    """By default all cores, once the job has proved long enough."""
    cluster: str | None
    on_problem: Callable[[Problem], None] | None
    """Told of each page that is left out. By default it is logged as a warning."""
    progress: Callable[[str], None] | None


def map_pages(pages: Pages, work: Work[R], **options: "Unpack[Bulk]") -> Generator[R, None, None]:
    """The rows of `work(source, tree)` for each page, lazily and in the order of the input.

    A page that can't be read, or for which `work` raises, is a problem and doesn't stop the rest.
    If no page at all could be read, that raises. `work` and its rows must be picklable.
    """
    url, tell = options.pop("url", None), options.pop("progress", None)
    workers, cluster = options.pop("workers", None), options.pop("cluster", None)
    report = options.pop("on_problem", None) or log_problem
    if url is not None and not resolve("?", url):
        from tsurube.web.address import typed_url

        url = typed_url(url)
    shards = shards_of(pages, options)
    job: Callable[[Shard], list[list[R] | Problem]] = partial(_work_on_shard, work, url)
    done: Iterator[list[list[R] | Problem]] = map_tasks(job, shards, _lost, workers, cluster)
    for count, rows in enumerate(_succeeded(chain.from_iterable(done), report), 1):
        yield from rows
        if tell:
            tell(f"read {count:,} pages")


def log_problem(problem: Problem) -> None:
    import logging

    logging.getLogger("tsurube").warning("%s", problem)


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


def _work_on_shard(work: Work[R], url: str | None, shard: Shard) -> list[list[R] | Problem]:
    return [p if isinstance(p, Problem) else _work_on(p, work, url) for p in shard.pages()]


def _work_on(page: RawPage, work: Work[R], url: str | None) -> list[R] | Problem:
    try:
        tree = Tree(page.data, page.url or url, page.encoding)
        if _is_binary(page):
            raise InputError("this is binary data, not an HTML page. Give the page's HTML.")
        return work(page.source, tree)
    except UsageError:
        raise
    except SiteError as error:
        return Problem(page.source, error)
    except InputError as error:
        return Problem(page.source, type(error)(f"cannot read {page.source}: {error}"))
    except Exception as error:  # One odd page in a million must not cost the other rows.
        return unreadable(page.source, f"{error!r}. This is a bug: please report it with the page.")


def _is_binary(page: RawPage) -> bool:
    head = page.data[:1024]
    wide = head.startswith(UTF_16) or (page.encoding or "").lower().startswith("utf-16")
    return b"\0" in head and not wide and not head.lstrip(b"\xef\xbb\xbf\0\t\r\n ").startswith(b"<")


def _lost(shard: Shard) -> list[list[R] | Problem]:
    return [unreadable(shard.name, "each worker that tried died. Give the workers more memory.")]
