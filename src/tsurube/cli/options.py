"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from tsurube.cli.terminal import say

F = TypeVar("F", bound=Callable[..., Any])

format_option = click.option(
    "--format",
    type=click.Choice(("table", "jsonl", "json", "csv"), case_sensitive=False),
    help="Default: a table on a terminal, JSON Lines in a pipe.",
)


def _show_log(context: click.Context, option: click.Parameter, verbose: bool) -> None:
    import logging

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(self.format(record), "warning" if record.levelno > logging.INFO else "")

    logger, handler = logging.getLogger("tsurube"), Handler()
    logger.setLevel(logging.INFO if verbose else logging.WARNING)
    logger.addHandler(handler)
    context.call_on_close(lambda: logger.removeHandler(handler))


verbose_option = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    expose_value=False,
    callback=_show_log,
    help="Show which form, fields and pager were chosen.",
)

_FETCH_OPTIONS = (
    click.option(
        "--delay",
        type=float,
        metavar="SECONDS",
        help="Gap between requests to a host. Default: a short burst, then a second.",
    ),
    click.option("--ignore-robots", is_flag=True, help="Fetch even what robots.txt disallows."),
    click.option("--agree", is_flag=True, help="Accept the terms on the way to a site's search."),
    click.option(
        "--allow-host",
        "allow_hosts",
        multiple=True,
        metavar="HOST[:PORT]",
        help="A private address that requests may go to. May be repeated.",
    ),
    click.option(
        "--browser/--no-browser",
        default=None,
        help="Always run the site's JavaScript in Chromium, or never. Default: if a search must.",
    ),
    click.option(
        "--timeout", type=float, metavar="SECONDS", help="Deadline for each request. Default: 30."
    ),
    click.option(
        "--encoding", metavar="NAME", help="The encoding of pages or files that come out garbled."
    ),
    click.option("--cookies", metavar="FILE", help="Your login's cookies, as a cookies.txt file."),
    click.option(
        "--header",
        "headers",
        multiple=True,
        metavar="'[ORIGIN] NAME: VALUE'",
        help="A header for one site only. May be repeated.",
    ),
)


def fetch_options(function: F) -> F:
    """The options of a command that fetches. They arrive as the keywords of `Fetching`."""
    for option in reversed(_FETCH_OPTIONS):
        function = option(function)
    return function


_SHAPING_OPTIONS = (
    click.option("--all", "every", is_flag=True, help="Read every page, not just the first."),
    click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after N records."),
    click.option(
        "--where",
        multiple=True,
        metavar="CONDITION",
        help="Keep the records that pass, as in 'price<=1000'. May be repeated.",
    ),
    click.option("--sort", metavar="FIELD", help="Sort by a field; --sort=-FIELD descends."),
    click.option("--merge", is_flag=True, help="One record for each thing, with all its sources."),
    click.option("--details", is_flag=True, help="Add the fields of each record's own page."),
)


def shaping_options(function: F) -> F:
    """How much of a list is read, and what is made of it. --all arrives as `every`."""
    for option in reversed(_SHAPING_OPTIONS):
        function = option(function)
    return function


def pages_to_read(every: bool, options: dict[str, Any]) -> int | None:
    """The first page, unless some option asks for more. None is all of them."""
    from tsurube.exporting.target import resumes

    # A first page must not take the place of a fuller file. A batch that resumes replaces nothing.
    output = options["output"]
    replaces = output and not (options.get("each") and resumes(output))
    reads_on = any(options[name] for name in ("limit", "sort", "merge", "changes"))
    return None if every or replaces or reads_on else 1


def pairs(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[tuple[str, str]]:
    """A callback that reads a repeated NAME=VALUE."""
    found = []
    for text in given:
        name, mark, value = text.partition("=" if "=" in text else "＝")
        if not mark or not name.strip():
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}.")
        found.append((name.strip(), value))
    return found


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=pairs,
    metavar="NAME=SELECTOR[@ATTRIBUTE]",
    help="Add or replace a column, by CSS within a record. May be repeated.",
)

_QUERY_OPTIONS = (
    click.argument("site"),
    click.argument("query", nargs=-1, metavar="[QUERY]"),
    click.option(
        "--field",
        "-f",
        "fields",
        multiple=True,
        callback=pairs,
        metavar="LABEL=VALUE",
        help="Fill in a field, named by its label or its control. May be repeated.",
    ),
    click.option(
        "--site",
        "sites",
        multiple=True,
        metavar="NAME",
        help="Search only this site of the file. May be repeated.",
    ),
    click.option("--form", type=int, metavar="N", help="Use this form, as `forms` numbers them."),
    click.option("--records", metavar="SELECTOR", help="The records are these elements."),
    column_option,
    click.option("--save-pages", metavar="DIR", help="Keep the pages, for a bug report."),
)


def query_options(function: F) -> F:
    """Which sites are asked what, and how their answers are read."""
    for option in reversed(_QUERY_OPTIONS):
        function = option(function)
    return function


_KEEPING_OPTIONS = (
    click.option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the records to a .csv, .xlsx, .json or .jsonl file.",
    ),
    click.option("--db", metavar="FILE", help="Keep the records in this SQLite database."),
    click.option(
        "--changes",
        is_flag=True,
        help="With --db, give only what is new, changed or gone since the last run of this search.",
    ),
    click.option(
        "--key",
        multiple=True,
        metavar="FIELD",
        help="With --db, the field that identifies a record. May be repeated. Default: inferred.",
    ),
    click.option(
        "--download",
        metavar="DIR",
        help="Save the documents that records link to, each of up to 256 MB.",
    ),
)


def keeping_options(function: F) -> F:
    """Where the records go beside, or instead of, standard output."""
    for option in reversed(_KEEPING_OPTIONS):
        function = option(function)
    return function
