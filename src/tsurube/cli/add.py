"""tsurube add"""

import re
from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.options import column_option, fetch_options, pairs, verbose_option
from tsurube.cli.terminal import counted, exit_status, say

if TYPE_CHECKING:
    from tsurube.searching.site import Site


@click.command("add")
@click.argument("path", metavar="SITES.json")
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option(
    "--probe", multiple=True, metavar="WORD", help="A word that finds records. May be repeated."
)
@click.option("--name", help="What to call the site. Default: its host.")
@click.option(
    "--field",
    "-f",
    "fields",
    multiple=True,
    metavar="LABEL=VALUE",
    callback=pairs,
    help="Answer a page that asks for a choice before the form. May be repeated.",
)
@column_option
@verbose_option
@fetch_options
def command(path: str, urls: tuple[str, ...], **options: Any) -> int:
    """Learn sites and save them in a site file."""
    from tsurube.client import add
    from tsurube.sites.file import load_sites

    if "://" in path:
        raise click.UsageError("the site file comes first: tsurube add SITES.json URL...")
    outcomes = add(path, urls, **options)
    for outcome in outcomes:
        if outcome.saved:
            say(_learned(outcome.saved))
        if outcome.message:
            say(f"{outcome.site}: {outcome.message}", "warning" if outcome.saved else "error")
    if any(outcome.saved for outcome in outcomes):
        file = load_sites(path)
        names = ", ".join(f"{field.name} ({len(field.members)})" for field in file.fields)
        say(
            f"{path} has {counted(len(file.sites), 'site')}. Fields (sites that have them): {names}"
        )
    return exit_status([outcome.saved is not None for outcome in outcomes])


def _left_to_browser(site: "Site") -> str | None:
    """The fields that have no place in a site's learned request."""
    if not (site.endpoint and site.form):
        return None
    placed = {site.endpoint.box, *(re.split("[<>]?=", key)[0] for key in site.endpoint.fields)}
    labels = [field.label for field in site.form.fields if field.key not in placed]
    return f"needed for {', '.join(labels)}" if labels else None


def _learned(site: "Site") -> str:
    probe, endpoint = site.probe, site.endpoint
    words = [probe.text or "", *(value for _, value in probe.fields)] if probe else []
    needs_browser = site.settings.browser and not endpoint
    facts = {
        "form": f"{site.url} (needs a browser)" if needs_browser else site.url,
        "request": endpoint and f"{endpoint.request['method']} {endpoint.request['url']}",
        "steps": " > ".join(map(str, site.steps)),
        "fields": ", ".join(field.label for field in site.form.fields) if site.form else None,
        "browser": _left_to_browser(site),
        "columns": site.rule and ", ".join(site.rule.names),
        "probe": f'"{"".join(words)}"' if probe else None,
        "sample": " | ".join(site.known[0].values())[:200] if site.known else None,
        "pager": site.pager,
        "if empty": site.no_results,
    }
    return "\n".join([site.name, *(f"  {name:9}{fact}" for name, fact in facts.items() if fact)])
