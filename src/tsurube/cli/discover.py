"""tsurube discover"""

from typing import Any

import click

from tsurube.cli.bulk import PAGE_HELP, Problems, bulk_options, pages_argument, url_option
from tsurube.cli.options import format_option, verbose_option
from tsurube.cli.terminal import say


@click.command("discover", epilog=PAGE_HELP)
@pages_argument
@click.option(
    "--budget",
    type=click.IntRange(1),
    default=15,
    show_default=True,
    metavar="N",
    help="The most pages to read from each URL.",
)
@url_option
@format_option
@verbose_option
@bulk_options
def command(pages: tuple[str, ...], format: str | None, **options: Any) -> int:
    """Find and rank the search forms of sites."""
    from msgspec.structs import asdict

    from tsurube.cli.output import Output, flat
    from tsurube.sites.discover import discover

    problems = Problems()
    with Output(format, flat) as output:
        output.add(*map(asdict, discover(pages, **options | problems.callbacks)))
    if not output.count:
        say("found no search form. Try a larger --budget, or --browser.", "note")
    return problems.status
