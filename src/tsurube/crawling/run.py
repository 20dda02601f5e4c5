"""The `crawl` call."""

import math
from collections.abc import Callable, Iterable
from typing import Unpack

import msgspec

from tsurube.batch.pages import log_problem
from tsurube.batch.shards import Problem
from tsurube.crawling.addresses import Scope
from tsurube.crawling.archive import opened
from tsurube.crawling.frontier import State
from tsurube.crawling.walk import Plan, Walk
from tsurube.errors import SiteError, UsageError
from tsurube.files import StrPath
from tsurube.web import loop
from tsurube.web.access import Access, Fetching, several
from tsurube.web.address import bare_url, typed_url

# More than a day at the default pace. A larger crawl should be asked for.
MAX_PAGES = 100_000
_REPORTED: tuple[State, ...] = ("waiting", "failed", "missing", "disallowed", "trap", "refused")


class Crawled(msgspec.Struct, frozen=True):
    """Numbers of URLs, over all the runs into one file. `new` are those that this run stored."""

    stored: int
    new: int
    waiting: int
    failed: int
    missing: int
    disallowed: int
    traps: int
    refused: int = 0
    """Links that might change data, and were not followed."""


def crawl(
    urls: str | Iterable[str],
    output: StrPath,
    *,
    scope: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    depth: int | None = None,
    limit: int | None = None,
    sitemaps: bool = True,
    follow_traps: bool = False,
    on_problem: Callable[[Problem], None] | None = None,
    on_note: Callable[[str], None] | None = None,
    progress: Callable[[str], None] | None = None,
    **fetching: Unpack[Fetching],
) -> Crawled:
    """Collect the pages of the sites at `urls` into a WARC file. Calling it again resumes."""
    seeds = [typed_url(url) for url in several(urls)]
    if not seeds or (depth or 0) < 0 or (limit is not None and limit < 1):
        raise UsageError("give at least one URL, a depth of 0 or more and a limit of 1 or more.")
    failures: list[Problem] = []

    def report(problem: Problem) -> None:
        if len(seeds) == 1 and not walk.stored:
            failures.append(problem)
        else:
            (on_problem or log_problem)(problem)

    access, within = Access(seeds, **fetching), Scope(several(scope), several(exclude))
    deepest = math.inf if depth is None else depth
    note = on_note or log_problem
    plan = Plan(within, deepest, limit or MAX_PAGES, sitemaps, follow_traps, report, note, progress)
    with opened(output) as archive:
        walk = Walk(archive, access, plan)
        before = walk.stored
        loop.run(walk.run([bare_url(seed) for seed in seeds]))
        counts = walk.frontier.counts(deepest)
    if not walk.stored:
        raise failures[0].error if failures else SiteError("no page could be fetched.")
    others = (counts.get(state, 0) for state in _REPORTED)
    return Crawled(walk.stored, walk.stored - before, *others)
