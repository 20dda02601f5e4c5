"""tsurube check"""

from typing import Any

import click

from tsurube.cli.options import fetch_options, format_option, verbose_option
from tsurube.cli.terminal import exit_status


@click.command("check")
@click.argument("path", metavar="SITES.json")
@click.option("--repair", is_flag=True, help="Relearn the sites that changed, and save them.")
@format_option
@verbose_option
@fetch_options
def command(path: str, format: str | None, **options: Any) -> int:
    """Tell whether each site in a site file still works."""
    from tsurube.cli.output import Output, flat
    from tsurube.client import check

    outcomes = check(path, **options)
    with Output(format, flat) as output:
        for one in outcomes:
            row = {"site": one.site, "status": one.status, "repaired": one.saved is not None}
            output.add(row | {"message": one.message})
    return exit_status([outcome.status == "ok" for outcome in outcomes])
