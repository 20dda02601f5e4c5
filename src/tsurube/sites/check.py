"""`check`: tell whether saved sites still work, and repair those that have changed."""

import asyncio

from msgspec.structs import replace

from tsurube.errors import ChangedError
from tsurube.files import StrPath
from tsurube.searching.first_page.visit import Opened, Visit
from tsurube.searching.judging.probe_queries import probe_query
from tsurube.searching.judging.relearn import probe_fits, relearned
from tsurube.searching.judging.verdict import judge
from tsurube.searching.one_site.browser_fallback import browser_advice
from tsurube.searching.query import Query
from tsurube.searching.site import Site, SiteFile
from tsurube.searching.translate import follow_renames
from tsurube.sites.learn import learn_site, with_answer, with_form
from tsurube.sites.outcomes import Outcome, for_each, save, with_any_endpoint, would_lose
from tsurube.sites.shortcut import is_stale
from tsurube.sites.survey import surveyed
from tsurube.web.access import Access, has_browser
from tsurube.web.settings import Settings


async def check_sites(path: StrPath, file: SiteFile, access: Access, repair: bool) -> list[Outcome]:
    outcomes = await for_each(file.sites, lambda site: _check(access, site, repair))
    return await asyncio.to_thread(save, path, file.sites, outcomes)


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


async def _check_endpoint(access: Access, site: Site, repair: bool) -> Outcome:
    """Checking needs no browser. Repairing does."""
    from tsurube.searching.one_site.by_endpoint import check_endpoint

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
        if loss := would_lose(site, learned):
            return Outcome(site.name, "changed", f"{error} And {loss}. Add it again with --probe.")
        learned, why = await with_any_endpoint(access, learned)
        return Outcome(site.name, "ok", f"repaired: {error} {why or ''}".rstrip(), learned)
    return Outcome(site.name, "ok")


async def _check_unlearned(access: Access, site: Site, repair: bool) -> Outcome:
    """With no probe saved, only finding one can show that the site works."""
    learned = await learn_site(access, site)
    if not learned.probe:
        why = would_lose(site, learned) or "no probe has found records"
        return Outcome(site.name, "empty", f"{why}, so it cannot be checked. Add it with --probe.")
    if repair:
        return Outcome(site.name, "ok", "repaired: its records are learned now.", learned)
    return Outcome(site.name, "ok", "its records are not learned yet. Pass --repair.")


def _form_changes(site: Site, opened: Opened) -> list[str]:
    changes = [f"its form has moved to {opened.address}"] if opened.address != site.url else []
    saved = site.fields
    live = follow_renames(site.form, opened.parameters)
    changes += [
        f'its field "{old.label}" is {"renamed" if old.key in live else "gone"}'
        for old in saved
        if old.key not in live or live[old.key].key != old.key
    ]
    if not changes and site.shortcut and is_stale(site.shortcut, opened.form):
        return ["its form sends another request now"]
    return changes
