"""`add` and `check`: put sites in a site file, and keep them working."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import msgspec
from msgspec.structs import replace

from tsurube.errors import ChangedError, QueryError, Status, TsurubeError, UsageError
from tsurube.files import StrPath
from tsurube.rules import Field
from tsurube.searching.browser_fallback import browser_advice
from tsurube.searching.fan_out import MAX_AT_ONCE
from tsurube.searching.query import Query, Step
from tsurube.searching.relearn import probe_fits, probe_query, relearned
from tsurube.searching.site import Site, SiteFile, site_at
from tsurube.searching.translate import follow_renames
from tsurube.searching.verdict import judge
from tsurube.searching.visit import Opened, Visit
from tsurube.sites.file import editing, load_or_start
from tsurube.sites.learn import learn_site, with_answer, with_form
from tsurube.sites.shared_fields import with_sites
from tsurube.sites.survey import surveyed
from tsurube.web.access import Access, has_browser
from tsurube.web.address import bare_url
from tsurube.web.settings import Settings


class Outcome(msgspec.Struct, frozen=True):
    """How a site came out of `add` or `check`. `saved` is its new entry, if it got one."""

    site: str
    status: Status
    message: str | None = None
    saved: Site | None = None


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
        if old and (loss := _loss(old, site)):
            advice = "If it is working, add it with a --probe that finds records."
            return Outcome(old.name, "error", f"{loss}, so it stays as it was saved. {advice}")
        site = replace(site, name=old.name if old else name or site.name)
        site = replace(site, settings=access.settings.over(site.settings))
        if site.rule:
            site, why = await _with_endpoint(access, site)
            return Outcome(site.name, "ok", why, site)
        advice = "no probe found records, so its columns are unknown. Give a word with --probe."
        return Outcome(site.name, "empty", advice, site)

    starts = [site_at(url, saved) for url in dict.fromkeys(map(bare_url, urls))]
    outcomes = await asyncio.to_thread(_save, path, saved, await _each(starts, learn))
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


def _loss(old: Site, new: Site) -> str | None:
    """What a site would lose by being saved as it is today, when it may only be out of order."""
    # Learning keeps the very samples that it was given, unless a probe finds records.
    if new.samples is not old.samples:
        return None
    if old.probe:
        return "no probe finds records now"
    live = follow_renames(old.form, new.form.as_shown if new.form else ())
    gone = [field.label for field in (old.form.fields if old.form else ()) if field.key not in live]
    return f'its field "{gone[0]}" is gone, and no probe finds records' if gone else None


async def check_sites(path: StrPath, file: SiteFile, access: Access, repair: bool) -> list[Outcome]:
    outcomes = await _each(file.sites, lambda site: _check(access, site, repair))
    return await asyncio.to_thread(_save, path, file.sites, outcomes)


async def _check(access: Access, site: Site, repair: bool) -> Outcome:
    if not site.probe:
        return await _check_unlearned(access, site, repair)
    if site.endpoint:
        return await _check_endpoint(access, site, repair)
    async with Visit(access, site) as visit:
        opened = await surveyed(visit, await visit.open(Query()))
        changes = _form_changes(site, opened)
        answer = await visit.ask(opened, probe_query(site, opened), site.rule)
        answer = replace(answer, listing=await judge(visit, answer))
        if not answer.listing.records:
            raise ChangedError("its probe finds nothing now. Add it again with another --probe.")
        if not probe_fits(site, answer.listing):
            changes.append("its results are laid out differently")
            answer = relearned(site, answer)
        if not changes:
            return Outcome(site.name, "ok")
        if not repair:
            return Outcome(site.name, "changed", f"{'; '.join(changes)}. Pass --repair.")
        visit.site = with_form(site, opened)
        repaired = await with_answer(visit, answer)
        return Outcome(site.name, "ok", f"repaired: {'; '.join(changes)}.", repaired)


async def _with_endpoint(access: Access, site: Site) -> tuple[Site, str | None]:
    """A site that needs a browser, with the request behind its search or the reason for none."""
    if not site.settings.browser:
        return replace(site, endpoint=None), None
    from tsurube.sites.endpoint import with_endpoint  # Few sites need it.

    site, why = await with_endpoint(access, site)
    return site, why and f"each search will use a browser: {why}"


async def _check_endpoint(access: Access, site: Site, repair: bool) -> Outcome:
    """Checking needs no browser. Repairing does."""
    from tsurube.searching.by_endpoint import check_endpoint

    try:
        await check_endpoint(access, site)
    except ChangedError as error:
        if not repair:
            return Outcome(site.name, "changed", f"{error} Pass --repair.")
        if access.forbids_browser or not has_browser():
            advice = browser_advice(access, replace(site, settings=Settings()))
            return Outcome(
                site.name, "changed", f"{error} Only a browser can repair that. {advice}"
            )
        learned = await learn_site(access, site)
        if loss := _loss(site, learned):
            return Outcome(site.name, "changed", f"{error} And {loss}. Add it again with --probe.")
        learned, why = await _with_endpoint(access, learned)
        return Outcome(site.name, "ok", f"repaired: {error} {why or ''}".rstrip(), learned)
    return Outcome(site.name, "ok")


async def _check_unlearned(access: Access, site: Site, repair: bool) -> Outcome:
    """With no probe saved, only finding one can show that the site works."""
    learned = await learn_site(access, site)
    if not learned.probe:
        why = _loss(site, learned) or "no probe has found records"
        return Outcome(site.name, "empty", f"{why}, so it cannot be checked. Add it with --probe.")
    if repair:
        return Outcome(site.name, "ok", "repaired: its records are learned now.", learned)
    return Outcome(site.name, "ok", "its records are not learned yet. Pass --repair.")


def _form_changes(site: Site, opened: Opened) -> list[str]:
    changes = [f"its form has moved to {opened.address}"] if opened.address != site.url else []
    saved = site.form.fields if site.form else ()
    live = follow_renames(site.form, opened.parameters)
    return changes + [
        f'its field "{old.label}" is {"renamed" if old.key in live else "gone"}'
        for old in saved
        if old.key not in live or live[old.key].key != old.key
    ]


async def _each(sites: Sequence[Site], work: Callable[[Site], Awaitable[Outcome]]) -> list[Outcome]:
    turns = asyncio.Semaphore(MAX_AT_ONCE)

    async def one(site: Site) -> Outcome:
        try:
            async with turns:
                return await work(site)
        except TsurubeError as error:
            return Outcome(site.name, error.status, str(error))

    return await asyncio.gather(*map(one, sites))


def _save(path: StrPath, before: tuple[Site, ...], outcomes: list[Outcome]) -> list[Outcome]:
    """Write the sites that were learned, into the file as it is by now."""
    if not any(outcome.saved for outcome in outcomes):
        return outcomes
    with editing(path) as edit:
        learned: dict[int, Site] = {}
        edited = {site.name for site in before if site not in edit.file.sites}
        for at, outcome in enumerate(outcomes):
            if outcome.saved and outcome.site in edited:
                advice = "its entry was edited meanwhile, and stays as it is. Run again."
                outcomes[at] = Outcome(outcome.site, "error", advice)
            elif outcome.saved:
                others = (*edit.file.sites, *learned.values())
                learned[at] = replace(outcome.saved, name=_name(outcome.saved, before, others))
        edit.file = with_sites(edit.file, list(learned.values()))
    final = {site.name: site for site in edit.file.sites}
    return [
        replace(outcome, site=learned[at].name, saved=final[learned[at].name])
        if at in learned
        else outcome
        for at, outcome in enumerate(outcomes)
    ]


def _name(site: Site, before: tuple[Site, ...], others: tuple[Site, ...]) -> str:
    """A new site's name may have been taken while it was being learned."""
    if any(old.name == site.name for old in before):
        return site.name
    if twin := next((other for other in others if other.url == site.url), None):
        return twin.name
    taken = any(other.name == site.name for other in others)
    return site_at(site.url, others).name if taken else site.name
