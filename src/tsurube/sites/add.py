"""`add`: learn sites, and put them in a site file."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from tsurube.errors import QueryError, UsageError
from tsurube.files import StrPath
from tsurube.rules import Field
from tsurube.searching.query import Step
from tsurube.searching.site import Site, site_at
from tsurube.sites.file import editing, load_or_start
from tsurube.sites.learn import learn_site
from tsurube.sites.outcomes import Outcome, for_each, save, with_any_endpoint, would_lose
from tsurube.web.access import Access
from tsurube.web.address import bare_url


async def add_sites(
    path: StrPath,
    urls: Sequence[str],
    access: Access,
    words: Sequence[str] = (),
    name: str | None = None,
    choices: Sequence[tuple[str, str]] = (),
    columns: Sequence[Field] = (),
) -> list[Outcome]:
    """`choices` answer the pages that ask for one on the way to the form."""
    if name is not None and (len(urls) != 1 or not name.strip() or "/" in name):
        raise UsageError("--name is for one URL, and takes a name with no slash in it.")
    saved = load_or_start(path).sites

    async def learn(start: Site) -> Outcome:
        same = [s for s in saved if s.url == start.url] or [s for s in saved if s.name == name]
        old = same[0] if same else None
        site = replace(old, url=start.url) if old else start
        site = replace(site, steps=(Step("", tuple(choices)),)) if choices else site
        site = await learn_site(access, site, words, columns)
        made = {choice for step in site.steps for choice in step.fields}
        if spare := [field for field, value in choices if (field, value) not in made]:
            advice = "Give it with each search instead."
            raise QueryError(f'no page before its form asks for "{spare[0]}". {advice}')
        # A home page may lead to the very search page that is saved already.
        if not old and (old := next((s for s in saved if s.url == site.url), None)):
            site = await learn_site(access, old, words, columns)
        if old and (loss := would_lose(old, site)):
            advice = "If it is working, add it with a --probe that finds records."
            return Outcome(old.name, "error", f"{loss}, so it stays as it was saved. {advice}")
        site = replace(site, name=old.name if old else name or site.name)
        site = replace(site, settings=access.settings.over(site.settings))
        if site.rule:
            site, why = await with_any_endpoint(access, site)
            return Outcome(site.name, "ok", why, site)
        advice = "no probe found records, so its columns are unknown. Give a word with --probe."
        return Outcome(site.name, "empty", advice, site)

    starts = [site_at(url, saved) for url in dict.fromkeys(map(bare_url, urls))]
    outcomes = await asyncio.to_thread(save, path, saved, await for_each(starts, learn))
    if name and outcomes[0].saved and outcomes[0].site != name:
        return [await asyncio.to_thread(_rename, path, outcomes[0], name)]
    return outcomes


def _rename(path: StrPath, outcome: Outcome, name: str) -> Outcome:
    """A URL that is saved already was added under a new name."""
    old = outcome.site
    with editing(path) as edit:
        if any(site.name == name for site in edit.file.sites):
            return replace(outcome, message=f'it keeps its name, as another site is "{name}".')
        sites = [replace(s, name=name) if s.name == old else s for s in edit.file.sites]
        fields = [
            replace(field, members={name if s == old else s: k for s, k in field.members.items()})
            for field in edit.file.fields
        ]
        edit.file = replace(edit.file, sites=tuple(sites), fields=tuple(fields))
    return replace(outcome, site=name, saved=outcome.saved and replace(outcome.saved, name=name))
