"""tsurube records"""

from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.bulk import PAGE_HELP, Problems, bulk_options, pages_argument, url_option
from tsurube.cli.cells import LINKS, record_cells, request_cells
from tsurube.cli.options import format_option
from tsurube.cli.terminal import say

if TYPE_CHECKING:
    from tsurube.batch.records import PageRecord


@click.command("records", epilog=PAGE_HELP)
@pages_argument
@url_option
@click.option("--records", metavar="SELECTOR", help="The records are these elements.")
@click.option("--next", "following", is_flag=True, help="Print each page's next page instead.")
@format_option
@bulk_options
def command(
    pages: tuple[str, ...], records: str | None, following: bool, format: str | None, **options: Any
) -> int:
    """Extract the records of result pages."""
    from tsurube.batch.records import read_next_pages, read_records
    from tsurube.cli.output import Output, flat

    problems = Problems()
    options |= problems.callbacks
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
        for record in read_records(pages, records=records, **options):
            output.add(record)
    if not output.count:
        advice = "Check the selector." if records else "If there are some, pass --records SELECTOR."
        say(f"found no records. {advice}", "note")
    return problems.status
