"""tsurube extract"""

import sys
from collections import deque
from typing import Any

import click

from tsurube.cli.bulk import PAGE_HELP, Problems, bulk_options, pages_argument, url_option
from tsurube.cli.options import format_option
from tsurube.cli.terminal import FAILED, counted, say
from tsurube.cli.values import values_output

# Most sites have indexes and notices beside the pages with values. A few of them show the kind.
_FAMILIAR_NAMED = 10


@click.command("extract", epilog=PAGE_HELP)
@click.argument("wrappers", metavar="WRAPPERS.json")
@pages_argument
@click.option("--db", metavar="FILE", help="Store the values in this SQLite database, for `find`.")
@url_option
@format_option
@bulk_options
def command(
    wrappers: str, pages: tuple[str, ...], db: str | None, format: str | None, **options: Any
) -> int:
    """Apply the wrappers that `learn` made, and print or store each page's values."""
    from tsurube.batch.extraction import Unfit, extracted

    problems, count, empty = Problems(), 0, 0

    def report(problem: object) -> None:
        nonlocal empty
        if not (isinstance(problem, Unfit) and problem.familiar):
            problems(problem)
        elif (empty := empty + 1) <= _FAMILIAR_NAMED:
            say(str(problem), "note")

    bulk: Any = options | problems.callbacks | {"on_problem": report}
    rows = extracted(wrappers, pages, db, bulk)
    quiet = db is not None and format is None and sys.stdout.isatty()
    try:
        with values_output(format) as output:
            for row in rows:
                count += 1
                if not quiet:
                    output.add(row)
    except BrokenPipeError:
        if db is not None:  # Nobody reads the rows any more, but the database still wants them.
            deque(rows, maxlen=0)
        raise
    if not count:
        say("no wrapper fits any of these pages. Run `tsurube learn` on them.", "error")
        return FAILED
    if db is not None or empty or problems.count:
        parts = [f"{'extracted' if db is None else 'stored'} {counted(count, 'page')}"]
        if empty:
            parts.append(f"{empty:,} had no values")
        if problems.count:
            parts.append(f"{problems.count:,} left out")
        say("; ".join(parts) + ".")
    return problems.status
