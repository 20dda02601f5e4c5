"""What `add` and `check` share: work at many sites, and save what is no worse than before."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import msgspec
from msgspec.structs import replace

from tsurube.errors import Status, TsurubeError
from tsurube.files import StrPath
from tsurube.searching.many_sites.fan_out import MAX_AT_ONCE
from tsurube.searching.site import Site, site_at
from tsurube.searching.translate import follow_renames
from tsurube.sites.file import editing
from tsurube.sites.shared_fields import with_sites
from tsurube.web.access import Access


class Outcome(msgspec.Struct, frozen=True):
    """How a site came out of `add` or `check`. `saved` is its new entry, if it got one."""

    site: str
    status: Status
    message: str | None = None
    saved: Site | None = None


def would_lose(old: Site, new: Site) -> str | None:
    """What a site would lose by being saved as it is today, when it may only be out of order."""
    # Learning keeps the very samples that it was given, unless a probe finds records.
    if new.samples is not old.samples:
        return None
    if old.probe:
        return "no probe finds records now"
    live = follow_renames(old.form, new.form.as_shown if new.form else ())
    gone = [field.label for field in old.fields if field.key not in live]
    return f'its field "{gone[0]}" is gone, and no probe finds records' if gone else None


async def with_any_endpoint(access: Access, site: Site) -> tuple[Site, str | None]:
    """A site that needs a browser, with the request behind its search or the reason for none."""
    if not site.settings.browser:
        return replace(site, endpoint=None), None
    from tsurube.sites.endpoint import with_endpoint  # Few sites need it.

    site, why = await with_endpoint(access, site)
    return site, why and f"each search will use a browser: {why}"


async def for_each(
    sites: Sequence[Site], work: Callable[[Site], Awaitable[Outcome]]
) -> list[Outcome]:
    turns = asyncio.Semaphore(MAX_AT_ONCE)

    async def one(site: Site) -> Outcome:
        try:
            async with turns:
                return await work(site)
        except TsurubeError as error:
            return Outcome(site.name, error.status, str(error))

    return await asyncio.gather(*map(one, sites))


def save(path: StrPath, before: tuple[Site, ...], outcomes: list[Outcome]) -> list[Outcome]:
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
