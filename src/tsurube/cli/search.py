"""tsurube search"""

from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.cells import request_cells
from tsurube.cli.options import (
    column_option,
    fetch_options,
    format_option,
    pages_to_read,
    pairs,
    shaping_options,
    verbose_option,
)
from tsurube.cli.terminal import exit_status, plain, say

if TYPE_CHECKING:
    from tsurube.searching.results import Results


@click.command("search")
@click.argument("site")
@click.argument("query", nargs=-1, metavar="[QUERY]")
@click.option(
    "--field",
    "-f",
    "fields",
    multiple=True,
    callback=pairs,
    metavar="LABEL=VALUE",
    help="Fill in a field, named by its label or its control. May be repeated.",
)
@click.option(
    "--site",
    "sites",
    multiple=True,
    metavar="NAME",
    help="Search only this site of the file. May be repeated.",
)
@shaping_options
@click.option(
    "--each",
    metavar="ROWS",
    help="Search once for each row of a CSV or JSON Lines file, or -, filling in {column}.",
)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    help="With --each, write JSON Lines here. Running again resumes.",
)
@click.option("--form", type=int, metavar="N", help="Use this form, as `forms` numbers them.")
@click.option("--records", metavar="SELECTOR", help="The records are these elements.")
@column_option
@click.option("--dry-run", is_flag=True, help="Print the request instead of sending it.")
@click.option("--save-pages", metavar="DIR", help="Keep the pages, for a bug report.")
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
    from tsurube.cli.results import print_results
    from tsurube.client import search

    if options["output"] and format not in (None, "jsonl"):
        raise click.UsageError("--output writes JSON Lines. Leave --format out.")
    results = search(site, " ".join(query), pages=pages_to_read(every, options), **options)
    if dry_run:
        return _print_requests(results, format)
    return print_results(results, format, quiet=bool(options["output"]))


def _print_requests(results: "Results", format: str | None) -> int:
    from tsurube.cli.output import Output, flat

    rows = [
        {"site": site, "url": request.url} | request_cells(request)
        for site, request in results.requests()
    ]
    output = Output(format, flat)
    if output.format != "table":
        with output:
            output.add(*rows)
    else:
        for row in rows:
            kind = row["content_type"]
            body = f"\nContent-Type: {kind}\n\n{row['body']}" if kind else ""
            click.echo(plain(f"{row['method']} {row['url']}{body}"))
    for site in results.sites:
        say(f"{site.site}: {site.message}", "warning")
    return exit_status([True] * len(rows) + [False] * len(results.sites))
