"""tsurube forms"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import click

from tsurube.cli.bulk import (
    PAGE_HELP,
    Problems,
    bulk_options,
    method_option,
    pages_argument,
    url_option,
)
from tsurube.cli.options import format_option
from tsurube.cli.terminal import say


@click.command("forms", epilog=PAGE_HELP)
@pages_argument
@url_option
@method_option
@click.option("--schema", is_flag=True, help="Add each form's JSON Schema, as `schema`.")
@format_option
@bulk_options
def command(
    pages: tuple[str, ...], method: str, schema: bool, format: str | None, **options: Any
) -> int:
    """Describe each form: its kind, and its fields' labels, types and choices.

    Given one URL, it also shows the forms under its tabs, or behind a first page of choices.
    """
    from tsurube.batch.forms import read_forms
    from tsurube.cli.output import Output

    if schema and format == "csv":
        raise click.UsageError("a schema doesn't fit in CSV. Use --format json.")
    problems, output = Problems(), Output(format, _cells)
    table = output.format == "table"
    parameters = table and method == "default"
    options |= problems.callbacks
    if method == "default" and len(pages) == 1 and pages[0].startswith(("http://", "https://")):
        from tsurube.sites.survey import forms_of_site

        note = partial(say, kind="note")
        rows = forms_of_site(pages[0], note, schema=schema, parameters=parameters, **options)
    else:
        rows = read_forms(pages, method=method, schema=schema, parameters=parameters, **options)
    if table:
        from tsurube.cli.form_table import print_forms

        count = print_forms(rows, pages, options)
    else:
        with output:
            for row in rows:
                output.add(row)
        count = output.count
    if not count:
        hint = "" if options["browser"] else " If scripts make them, give the URL and --browser."
        say(f"found no forms.{hint}", "note")
    return problems.status


def _cells(row: dict[str, Any]) -> Iterator[dict[str, str]]:
    """A line of CSV for each field, or for each of the paper's inputs."""
    form = {key: row[key] for key in ("source", "index", "kind", "method", "action") if key in row}
    for field in row.get("inputs") or row["fields"] or [{}]:
        yield {key: _text(value) for key, value in (form | field).items()}


def _text(value: object) -> str:
    if isinstance(value, list):
        return " | ".join(map(_text, value))
    if isinstance(value, dict):
        return str(value["label"] or value["value"])
    return "" if value is None else str(value)
