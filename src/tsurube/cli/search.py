"""tsurube search"""

from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.cells import request_cells
from tsurube.cli.options import (
    fetch_options,
    format_option,
    keeping_options,
    pages_to_read,
    query_options,
    shaping_options,
    verbose_option,
)
from tsurube.cli.terminal import exit_status, plain, say

if TYPE_CHECKING:
    from tsurube.request import Request
    from tsurube.searching.results import Results


@click.command("search")
@query_options
@shaping_options
@click.option(
    "--each",
    metavar="ROWS",
    help="Search once for each row of a CSV or JSON Lines file, or -, filling in {column}.",
)
@keeping_options
@click.option("--dry-run", is_flag=True, help="Print the request instead of sending it.")
@format_option
@verbose_option
@fetch_options
def command(
    site: str,
    query: tuple[str, ...],
    every: bool,
    dry_run: bool,
    format: str | None,
    **options: Any,
) -> int:
    """Search a site by its URL, or all the sites in a site file.

    Given the URL of a page of results, with no QUERY and no --field, it goes on with that search.
    """
    from tsurube.cli.results import check_format, print_results
    from tsurube.client import search

    check_format(format, options)
    results = search(site, " ".join(query), pages=pages_to_read(every, options), **options)
    if dry_run:
        return _print_requests(results, format)
    return print_results(results, format, options)


def _headers(request: "Request") -> dict[str, Any]:
    """Those that a page's script adds, if any."""
    lines = [f"{name}: {value}" for name, value in request.headers]
    return {"headers": lines} if lines else {}


def _print_requests(results: "Results", format: str | None) -> int:
    from tsurube.cli.output import Output, flat

    rows = [
        {"site": site, "url": request.url} | request_cells(request) | _headers(request)
        for site, request in results.requests()
    ]
    output = Output(format, flat)
    if output.format != "table":
        with output:
            output.add(*rows)
    else:
        for row in rows:
            kind = row["content_type"]
            head = "".join(f"\n{line}" for line in row.get("headers") or ())
            body = f"\nContent-Type: {kind}\n\n{row['body']}" if kind else ""
            click.echo(plain(f"{row['method']} {row['url']}{head}{body}"))
    for site in results.sites:
        say(f"{site.site}: {site.message}", "warning")
    return exit_status([True] * len(rows) + [False] * len(results.sites))
