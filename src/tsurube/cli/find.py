"""tsurube find"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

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
    from tsurube.cli.output import write
    from tsurube.store import find, find_json

    with values_output(format) as output:
        as_stored = output.format == "jsonl"
        rows: Iterator[Any] = (find_json if as_stored else find)(
            db, conditions, sort=sort, limit=limit
        )
        while some := list(islice(rows, _ROWS_A_WRITE)):
            if as_stored:
                write(b"\n".join([*some, b""]))
                output.count += len(some)
            else:
                output.add(*some)
    if not output.count:
        say("no page matches.")
