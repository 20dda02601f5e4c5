"""tsurube harvest"""

import sys
from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.options import (
    fetch_options,
    format_option,
    keeping_options,
    query_options,
    shaping_options,
    verbose_option,
)
from tsurube.cli.terminal import say
from tsurube.harvesting import DEFAULT_BUDGET

if TYPE_CHECKING:
    from tsurube.harvesting.results import Harvest


@click.command("harvest")
@query_options
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help=f"Send at most N requests. Default: {DEFAULT_BUDGET:,}.",
)
@shaping_options
@keeping_options
@format_option
@verbose_option
@fetch_options
def command(
    site: str,
    query: tuple[str, ...],
    every: bool,
    budget: int | None,
    format: str | None,
    **options: Any,
) -> int:
    """Get every record behind a form, however many queries that takes.

    It exits 0 only if it can show that it has them all. With --db or --output, running it again
    resumes a harvest that was killed or ran out of its budget.
    """
    from tsurube.cli.results import check_format, print_results
    from tsurube.client import harvest

    check_format(format, options)
    results = harvest(site, " ".join(query), budget=budget or DEFAULT_BUDGET, **options)
    if not budget and (not options["changes"] or sys.stderr.isatty()):
        say(
            f"harvesting in at most {results.budget:,} requests. --budget sets another limit.",
            "note",
        )
    return print_results(results, format, options, lambda: _progress(results))


def _progress(results: "Harvest") -> str:
    expected = f" of about {size:,}" if (size := results.expected) else ""
    again = "resumed; " if results.resumed else ""
    return f"harvesting: {again}{results.read:,}{expected} records in {results.sent:,} requests"
