"""What the commands that read PAGEs share."""

from functools import partial
from typing import Any

import click

from tsurube.cli.options import F, fetch_options
from tsurube.cli.terminal import PARTIAL, progress, say

PAGE_HELP = "A PAGE is a file, a folder, a WARC or HAR file, a URL, a list of URLs, or - for stdin."

pages_argument = click.argument("pages", nargs=-1, required=True, metavar="PAGE...")
url_option = click.option(
    "--url", metavar="URL", help="Where a saved page came from, to make its links absolute."
)
method_option = click.option(
    "--method",
    type=click.Choice(("default", "paper"), case_sensitive=False),
    default="default",
    help="paper is the method as published.",
)
_WORKERS = click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="N",
    help="Processes to use. Default: all cores, if the job is long enough.",
)
_CLUSTER = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")


def bulk_options(function: F) -> F:
    """They arrive as the keywords of `Bulk`."""
    return _WORKERS(_CLUSTER(fetch_options(function)))


class Problems:
    """Reports each page that is left out, and remembers it for the exit status."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, problem: object) -> None:
        self.count += 1
        say(str(problem), "warning")

    @property
    def callbacks(self) -> dict[str, Any]:
        return {"on_problem": self, "progress": progress, "on_note": partial(say, kind="warning")}

    @property
    def status(self) -> int:
        return PARTIAL if self.count else 0
