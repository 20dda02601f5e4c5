"""Print a search as it runs, and say how each site ended."""

from collections.abc import Iterator
from contextlib import closing

from msgspec.structs import replace

from tsurube.cli.cells import LINKS, record_cells
from tsurube.cli.output import Cells, Output
from tsurube.cli.terminal import FAILED, PARTIAL, counted, progress, say
from tsurube.errors import SiteError
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.results import Results
from tsurube.web.loop import iterate


def print_results(results: Results, format: str | None, quiet: bool = False) -> int:
    """Returns the exit status. With `quiet`, the records go to a file and are only counted."""
    several, failure = len(results.names) > 1, None
    output: Output[Result] = Output(
        format, lambda record: _cells(record, several, output.format), LINKS
    )
    with output, closing(iterate(results.events())) as events:
        try:
            for event in events:
                if isinstance(event, list) and not quiet:
                    output.add(*event)
                done = f", {len(results.sites)} done" if results.sites else ""
                progress(f"searching: {counted(results.read, 'record')}{done}")
        except SiteError as error:
            failure = error
    if failure:
        say(str(failure), "error")
    else:
        _report(results.sites, several)
    if not any(site.failed for site in results.sites):
        return 0
    return PARTIAL if any(s.count or s.status in ("ok", "empty") for s in results.sites) else FAILED


def _report(sites: list[SiteStatus], several: bool) -> None:
    batch = len({site.site for site in sites}) < len(sites)
    if not sites:
        say("there are no rows left to search for.", "note")
    for site in sites:
        outcome = {"ok": counted(site.count, "record"), "empty": "no results"}.get(site.status)
        line = f"{site.site}: {outcome or site.status}" + (f"; {site.message}" * bool(site.message))
        if site.failed:
            say(line, "warning")
        elif not batch and (several or site.message or not site.count):
            say(line)
    if any(site.stopped for site in sites):
        say("there are more results. --all gets every page.", "note")


def _cells(record: Result, several: bool, format: str) -> Iterator[Cells]:
    """A merged record has a line for each source in CSV, and one line in a table."""
    first = {
        f"input.{k}": str(v) for k, v in (record.input or {}).items() if isinstance(v, str | int)
    }
    sources = record.sources or []
    if sources and format == "table":
        others = (" ".join(filter(None, (s.site, s.fields.get("price")))) for s in sources[1:])
        yield record_cells(record, **first, site=record.site) | {"also at": ", ".join(others)}
        return
    offers = [replace(record, site=s.site, url=s.url, fields=s.fields) for s in sources]
    for offer in offers or [record]:
        yield record_cells(offer, **first, **({"site": offer.site} if several else {}))
