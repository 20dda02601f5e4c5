"""tsurube find"""

from itertools import islice

import click

from tsurube.cli.options import format_option
from tsurube.cli.terminal import say
from tsurube.cli.values import values_output

# Writing each row by itself would cost more than finding it.
_ROWS_A_WRITE = 500


@click.command("find")
@click.argument("db")
@click.argument("conditions", nargs=-1, metavar="[CONDITION]...")
@click.option("--sort", metavar="FIELD", help="Sort by an attribute; --sort=-FIELD descends.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after N pages.")
@format_option
def command(
    db: str, conditions: tuple[str, ...], sort: str | None, limit: int | None, format: str | None
) -> None:
    """Find pages by their values, in a database that `extract --db` made.

    A CONDITION is an attribute, one of ~ (contains) !~ = != < <= > >=, and a value, in quotes:
    'ingredients~ナス' or 'price<=10000'. A page must pass them all.
    """
    from tsurube.store import find

    rows = find(db, conditions, sort=sort, limit=limit)
    with values_output(format) as output:
        while some := list(islice(rows, _ROWS_A_WRITE)):
            output.add(*some)
    if not output.count:
        say("no page matches.")
