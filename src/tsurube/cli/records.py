"""tsurube records"""

from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.bulk import PAGE_HELP, Problems, bulk_options, pages_argument, url_option
from tsurube.cli.cells import LINKS, record_cells, request_cells
from tsurube.cli.options import (
    column_option,
    format_option,
    keeping_options,
    pages_to_read,
    shaping_options,
    verbose_option,
)
from tsurube.cli.terminal import say

if TYPE_CHECKING:
    from tsurube.batch.records import PageRecord

_SHAPING = (
    "limit",
    "where",
    "sort",
    "merge",
    "details",
    "output",
    "db",
    "changes",
    "key",
    "download",
)


@click.command("records", epilog=PAGE_HELP)
@pages_argument
@url_option
@click.option("--records", metavar="SELECTOR", help="The records are these elements.")
@column_option
@click.option("--next", "following", is_flag=True, help="Print each page's next page instead.")
@shaping_options
@keeping_options
@format_option
@verbose_option
@bulk_options
def command(
    pages: tuple[str, ...],
    records: str | None,
    columns: list[tuple[str, str]],
    following: bool,
    every: bool,
    format: str | None,
    **options: Any,
) -> int:
    """Extract the records of result pages.

    With --all, --limit, --sort or --merge it follows each URL's pager, as `search` does.
    """
    shaping = {name: options.pop(name) for name in _SHAPING}
    if every or any(shaping.values()):
        if following or options.pop("cluster") or options.pop("workers"):
            raise click.UsageError(
                "--next, --workers and --cluster don't go with options that shape or keep a list."
            )
        return _print_lists(
            pages, every, format, {"records": records, "columns": columns} | shaping | options
        )

    from tsurube.batch.records import read_next_pages, read_records
    from tsurube.cli.output import Output, flat

    problems = Problems()
    options |= problems.callbacks | {"on_doubt": problems}
    if following:
        with Output(format, flat) as steps:
            for page in read_next_pages(pages, **options):
                url = page.request and page.request.url
                steps.add({"source": page.source, "next": url} | request_cells(page.request))
        return problems.status

    def cells(record: "PageRecord") -> list[dict[str, str]]:
        obvious = output.format == "table" and pages == (record.source,)
        return [record_cells(record, **({} if obvious else {"source": record.source}))]

    output: Output[PageRecord] = Output(format, cells, LINKS)
    with output:
        for record in read_records(pages, records=records, columns=columns, **options):
            output.add(record)
    if not output.count:
        advice = "Check the selector." if records else "If there are some, pass --records SELECTOR."
        say(f"found no records. {advice}", "note")
    return problems.status


def _print_lists(
    pages: tuple[str, ...], every: bool, format: str | None, options: dict[str, Any]
) -> int:
    from tsurube.cli.results import check_format, print_results
    from tsurube.client import search

    check_format(format, options)
    results = search(pages, as_list=True, pages=pages_to_read(every, options), **options)
    return print_results(results, format, options)
