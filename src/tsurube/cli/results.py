"""Print a search as it runs, and say how each site ended."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tsurube.cli.cells import LINKS, record_cells
from tsurube.cli.output import Cells, Output
from tsurube.cli.terminal import FAILED, PARTIAL, clear_progress, counted, progress, say
from tsurube.errors import SiteError
from tsurube.searching.events import Result, SiteStatus
from tsurube.searching.results import Results
from tsurube.web.loop import iterate


def check_format(format: str | None, options: Mapping[str, Any]) -> None:
    if options["output"] and format:
        from tsurube.exporting.output import FORMATS

        if format != FORMATS.get(Path(options["output"]).suffix.lower(), "jsonl"):
            raise click.UsageError("the ending of --output chooses its format. Leave --format out.")


def print_results(
    results: Results,
    format: str | None,
    options: Mapping[str, Any] = {},
    state: Callable[[], str] | None = None,
) -> int:
    """Returns the exit status. `state` gives the line that shows progress."""
    several, failure, given = len(results.names) > 1, None, 0
    path, changes = options.get("output"), options.get("changes")
    # A table of a whole database is of no use to the eye, and would have to be held in memory.
    only_stored = options.get("db") and not (changes or format) and sys.stdout.isatty()
    output: Output[Result] = Output(
        "jsonl" if path else format, lambda record: _cells(record, several, output.format), LINKS
    )
    with output, closing(iterate(results.events())) as events:
        try:
            for event in events:
                if isinstance(event, list):
                    given += len(event)
                    if not (path or only_stored):
                        output.add(*event)
                elif changes:
                    # The changes have all come, and count as told once the search goes on.
                    clear_progress()
                    output.flush()
                progress(state() if state else _progress(results))
        except SiteError as error:
            failure = error
    if failure:
        say(str(failure), "error")
    else:
        # With --changes, only what is wrong is said, so that cron sends no mail on a quiet day.
        told = [site for site in results.sites if site.failed or not changes]
        if told or not changes:
            _report(told, several, options.get("limit"))
    _report_files(results, options, given, bool(only_stored))
    if not any(site.failed for site in results.sites):
        return 0
    return PARTIAL if any(s.count or s.status in ("ok", "empty") for s in results.sites) else FAILED


def _progress(results: Results) -> str:
    done = f", {len(results.sites)} done" if results.sites else ""
    return f"searching: {counted(results.read, 'record')}{done}"


def _report_files(
    results: Results, options: Mapping[str, Any], given: int, only_stored: bool
) -> None:
    path, records = options.get("output"), counted(given, "record")
    if path and results.written and results.written != Path(path):
        say(f"{path} is unchanged. What this run found is in {results.written}.", "warning")
    elif results.written and sys.stderr.isatty():
        say(f"wrote {records} to {path}.")
    if only_stored and given:
        say(f"stored {records} in {options['db']}.")


def _report(sites: list[SiteStatus], several: bool, limit: int | None) -> None:
    batch = len({site.site for site in sites}) < len(sites)
    if not sites:
        say("there are no rows left to search for.", "note")
    for site in sites:
        outcome = {"ok": counted(site.count, "record"), "empty": "no results"}.get(site.status)
        line = f"{site.site}: {outcome or site.status}"
        if site.message:
            line += f"; {site.message}"
        if site.failed:
            say(line, "warning")
        elif not batch and (several or site.message or not site.count):
            say(line)
    if any(site.stopped for site in sites):
        more = " beyond --limit." if limit else ". --all gets every page."
        say(f"there are more results{more}", "note")


def _cells(record: Result, several: bool, format: str) -> Iterator[Cells]:
    """A merged record has a line for each source in CSV, and one line in a table."""
    first = {
        f"input.{k}": str(v) for k, v in (record.input or {}).items() if isinstance(v, str | int)
    }
    if record.change:
        first["change"] = record.change
    last = {}
    if record.before:
        last["before"] = "; ".join(f"{name}: {text or ''}" for name, text in record.before.items())
    if record.files:
        last["files"] = "\n".join(record.files)
    sources = record.sources or []
    if sources and format == "table":
        others = (
            " ".join(filter(None, (s.site, s.fields.get(s.roles.get("price", "price")))))
            for s in sources[1:]
        )
        yield record_cells(record, **first, site=record.site) | {"also at": ", ".join(others)}
        return
    offers = [replace(record, site=s.site, url=s.url, fields=s.fields) for s in sources]
    for offer in offers or [record]:
        yield record_cells(offer, **first, **({"site": offer.site} if several else {})) | last
