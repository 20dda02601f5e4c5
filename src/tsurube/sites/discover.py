"""`discover`: find and rank the search forms of sites, live or saved."""

import asyncio
from collections.abc import Callable, Iterator
from typing import Unpack, cast
from urllib.parse import urlsplit

import msgspec

from tsurube.batch import Bulk, Pages, Problem, map_pages, split_pages
from tsurube.batch.fetch import access_to
from tsurube.batch.pages import log_problem
from tsurube.batch.sources import Saved
from tsurube.errors import InputError, SiteError, UsageError
from tsurube.forms import Form
from tsurube.html import Tree
from tsurube.searching.many_sites.fan_out import MAX_AT_ONCE
from tsurube.searching.to_form.form_hunt import DEFAULT_BUDGET, explore
from tsurube.searching.to_form.search_forms import score, search_forms
from tsurube.web.access import Access, Fetching
from tsurube.web.address import typed_url
from tsurube.web.loop import run
from tsurube.web.obstacles import check_status, obstacle


class Found(msgspec.Struct, frozen=True):
    """A search form. `index` is None for one that the page only describes, as OpenSearch does."""

    url: str
    index: int | None
    labels: list[str]
    score: float


# What makes a form the same one on another page, and the form.
_Sighting = tuple[tuple[str, ...], Found]


def discover(pages: Pages, *, budget: int = DEFAULT_BUDGET, **options: Unpack[Bulk]) -> list[Found]:
    """The search forms, best first and each once. Up to `budget` pages are read from each URL."""
    if budget < 1:
        raise UsageError(f"the budget is {budget}. Give 1 page or more.")
    urls, saved = split_pages(pages)
    found: dict[tuple[str, ...], Found] = {}
    for identity, form in _sightings(urls, saved, budget, options):
        if identity not in found or form.score > found[identity].score:
            found[identity] = form
    distinct = [form for identity, form in found.items() if not _narrows(identity, form, found)]
    return sorted(distinct, key=lambda form: -form.score)


def _narrows(identity: tuple[str, ...], form: Found, found: dict[tuple[str, ...], Found]) -> bool:
    """Whether a form is the site's own, sent below each page: /a/search, /b/search, /search."""
    host, path, *keys = identity
    own = path.removeprefix(urlsplit(form.url).path.rstrip("/"))
    wide = found.get((host, own, *keys)) if own and own != path else None
    return wide is not None and wide.labels == form.labels


def _sightings(
    urls: list[str], saved: list[Saved], budget: int, options: Bulk
) -> Iterator[_Sighting]:
    if urls:
        fetching = {key: value for key, value in options.items() if key in Fetching.__annotations__}
        access = access_to(urls, cast(Fetching, fetching))
        outcomes = run(_walk_all(urls, access, budget, options.get("progress")))
        problems = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
        # If every input failed, the last failure is the job's own.
        fatal = problems.pop() if len(problems) == len(outcomes) and not saved else None
        for problem in problems:
            (options.get("on_problem") or log_problem)(problem)
        if fatal:
            raise fatal.error
        yield from (seen for outcome in outcomes if isinstance(outcome, list) for seen in outcome)
    if saved:
        yield from map_pages(saved, _on_saved_page, **options)


def _on_saved_page(source: str, tree: Tree) -> list[_Sighting]:
    return [_sighting(tree.url or source, tree, form) for form in search_forms(tree)]


async def _walk_all(
    urls: list[str], access: Access, budget: int, tell: Callable[[str], None] | None
) -> list[list[_Sighting] | Problem]:
    turns = asyncio.Semaphore(MAX_AT_ONCE)

    async def walk(line: str) -> list[_Sighting] | Problem:
        seen: list[_Sighting] = []
        try:
            async with turns, access.session() as session:
                start = await session.fetch(typed_url(line))
                check_status(start)
                async for page, forms in explore(session, start, budget):
                    seen += (_sighting(page.url, page.tree, form) for form in forms)
                    if tell:
                        tell(f"read {page.url}")
                if not seen and (blocked := obstacle(start, login=False)):
                    raise blocked
        except (SiteError, InputError, UsageError) as error:
            fault = InputError(str(error)) if isinstance(error, UsageError) else error
            return Problem(line.rpartition("@")[2], fault)  # Without a user name and password.
        return seen

    return await asyncio.gather(*map(walk, urls))


def _sighting(url: str, tree: Tree, form: Form) -> _Sighting:
    page, action = urlsplit(tree.url or ""), urlsplit(form.action)
    # A form with no action of its own is the same form on every page that has it.
    path = action.path.partition(";")[0] if form.source.attr("action").strip("#") else ""
    identity = (action.netloc or page.netloc, path, *(p.key for p in form.parameters))
    index = form.index if form.source.tree is tree else None
    return identity, Found(url, index, [p.label for p in form.parameters], round(score(form), 2))
